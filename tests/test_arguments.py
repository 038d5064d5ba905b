import numpy as np

import sim
from tests.places import SAMPLE


def test_workers_may_be_a_numpy_number(tmp_path):
    assert sim.run(league=SAMPLE, seasons=1, workers=np.int64(2), out=tmp_path, quiet=True).complete
