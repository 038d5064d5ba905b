"""The one worker pool."""

from itertools import count, islice

import pytest

from sim.files.config import read_setup
from sim.model.errors import InputError
from sim.runs.jobs import jobs_for
from sim.runs.pool import Pool
from tests.places import SAMPLE


def test_many_setups_come_back_in_order_each_by_its_own_dice():
    setups = {seed: read_setup(None, {"league": SAMPLE, "seed": seed}) for seed in (1, 2)}
    jobs = [job for key, setup in setups.items() for job in jobs_for(setup, range(3, 8), ["games"], key=key, size=2)]

    def seasons_and_shots(setup, rows):
        return sorted(set(rows["games"]["season"].tolist())), int(rows["games"]["home_shots"].sum())

    three, one = ([(job.key, *found) for job, found in Pool(n).play(jobs, seasons_and_shots)] for n in (3, 1))
    assert [row[:2] for row in three] == [(seed, seasons) for seed in (1, 2) for seasons in ([3, 4], [5, 6], [7])]
    assert three == one and len({row[2] for row in three}) == 6


def test_jobs_are_taken_only_as_there_is_room():
    setup, taken = read_setup(None, {"league": SAMPLE}), count()
    endless = (job for job, _ in zip(jobs_for(setup, range(1, 10**9), ["games"], size=1), taken, strict=False))
    assert len(list(islice(Pool(2).play(endless, lambda setup, rows: None), 5))) == 5
    assert next(taken) <= 5 + 2 * 2


@pytest.mark.parametrize("workers", [0, -1, 1025, 1.5, "2"])
def test_a_bad_number_of_workers_is_refused(workers):
    with pytest.raises(InputError, match="is not a whole number from 1 to 1024"):
        Pool(workers)
