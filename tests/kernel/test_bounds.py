"""numba reads its setting for bounds checks once, as it starts, so these tests have a process of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.places import PROJECT


@pytest.mark.slow
def test_random_leagues_and_hard_cases_with_every_index_checked(tmp_path):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--tb=short",
        "-p",
        "no:cacheprovider",
        "--basetemp",
        tmp_path / "t",
    ]
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTEST_ADDOPTS": ""}
    done = subprocess.run(
        [*command, Path(__file__).with_name("test_hard_cases.py")],
        cwd=PROJECT, env=env, capture_output=True, encoding="utf-8", errors="replace", timeout=900,
    )  # fmt: skip
    assert done.returncode == 0, done.stdout + done.stderr
