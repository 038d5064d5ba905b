"""Real processes, stopped at several moments, lose nothing."""

import os
import shlex
import signal

import pandas as pd
import pytest

import sim
from sim.model.tables import table_names
from tests.places import SAMPLE, hockeysim, slow
from tests.runs.runs import arguments, assert_same_tables, is_complete, parts_in, start, wait_until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these send POSIX signals")

SEASONS = 330  # seven parts
MOMENTS = {
    "before any part": lambda out: (out / "run.json").exists(),
    "as the first part is written": lambda out: parts_in(out, "games") >= 1,
    "between the tables of a later part": lambda out: parts_in(out, "skater_games") >= 3,
}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return sim.run(league=SAMPLE, seasons=SEASONS, out=tmp_path_factory.mktemp("unbroken"), quiet=True)


def assert_partial_and_readable(out, unbroken):
    assert not is_complete(out)
    with pytest.warns(UserWarning, match="partial run"):
        partial = sim.load(out)
    assert len(partial.seasons) < SEASONS
    for name in table_names("box"):
        assert len(pd.read_parquet(out / name)) >= len(partial.table(name))
        if partial.seasons:
            assert partial.table(name).equals(unbroken.table(name, seasons=partial.seasons)), name


@pytest.mark.parametrize("moment", MOMENTS)
def test_kill_9_and_resume(moment, tmp_path, unbroken):
    with start(tmp_path, SEASONS, "--workers", 1) as process:
        wait_until(lambda: MOMENTS[moment](tmp_path), process)
        process.kill()
    assert_partial_and_readable(tmp_path, unbroken)
    sim.run(league=SAMPLE, seasons=SEASONS, out=tmp_path, resume=True, quiet=True)
    assert_same_tables(tmp_path, unbroken.folder)
    assert not list(tmp_path.rglob("*.tmp"))


def hear_ctrl_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it


@pytest.mark.parametrize("moment", [*slow("before any part"), "between the tables of a later part"])
def test_ctrl_c_prints_a_command_that_resumes(moment, tmp_path, unbroken):
    out = tmp_path / "a run"
    with start(out, SEASONS, "--workers", 1, "--overwrite", preexec_fn=hear_ctrl_c) as process:
        wait_until(lambda: MOMENTS[moment](out), process)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130 and "Traceback" not in said
    assert_partial_and_readable(out, unbroken)
    program, *command = shlex.split(said.splitlines()[-1])
    assert program == "hockeysim" and hockeysim(*command).returncode == 0
    assert_same_tables(out, unbroken.folder)


def test_a_full_disk_loses_nothing(tmp_path, unbroken):
    def allow_only_small_files():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    sim.run(league=SAMPLE, seasons=5, out=tmp_path, quiet=True)
    failed = hockeysim(*arguments(tmp_path, SEASONS, "--resume"), preexec_fn=allow_only_small_files)
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "cannot write" in failed.stderr and "--resume" in failed.stderr
    assert_partial_and_readable(tmp_path, unbroken)
    assert set(pd.read_parquet(tmp_path / "games").season) == {1, 2, 3, 4, 5}
    sim.run(league=SAMPLE, seasons=SEASONS, out=tmp_path, resume=True, quiet=True)
    assert_same_tables(tmp_path, unbroken.folder)
