import numpy as np
import pytest

import sim
from tests.places import SAMPLE


def test_workers_may_be_a_numpy_number(tmp_path):
    assert sim.run(league=SAMPLE, seasons=1, workers=np.int64(2), out=tmp_path, quiet=True).complete


@pytest.mark.parametrize("play", [sim.run, sim.compare])
@pytest.mark.parametrize("config", [{"seasons": 1}, 5])
def test_a_config_that_is_no_path_is_bad_input(play, config, tmp_path):
    with pytest.raises(sim.InputError, match="is not the path of a TOML file"):
        play(config, out=tmp_path)
