"""The compile cache. A kernel of one rule stands in for the real one, with the real `engine` and `compiling`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core.dispatcher import Dispatcher

from sim import kernel
from sim.kernel import engine, source_hash
from sim.kernel.season import calendar as season

KERNEL = Path(kernel.__file__).parent
RULE = """
from stand_in.compiling import rule

@rule
def faces(dice: int) -> int:
    return dice * 6
"""
SEASON = """
import json
from stand_in import engine
from stand_in.compiling import entry_point
from stand_in.dice import faces

def compiled(source_hash):
    def play():
        source_hash
        return faces(2)
    return entry_point(play)

play, unkeyed = compiled(engine()), compiled("the same for ever")
answers = {"answer": play(), "unkeyed": unkeyed()}
print(json.dumps(answers | {"from_cache": bool(play.stats.cache_hits), "folder": play.stats.cache_path}))
"""


@pytest.fixture
def stand_in(tmp_path):
    folder = tmp_path / "stand_in"
    folder.mkdir()
    for name in ("__init__.py", "compiling.py"):
        shutil.copy(KERNEL / name, folder)
    (folder / "dice.py").write_text(RULE)
    (folder / "season.py").write_text(SEASON)
    return folder


def run(stand_in, **variables):
    env = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")} | variables
    command = [sys.executable, "-B", "-m", "stand_in.season"]
    done = subprocess.run(command, cwd=stand_in.parent, env=env, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_the_cache_follows_a_change_in_a_rules_file(stand_in):
    first, again = run(stand_in), run(stand_in)
    (stand_in / "dice.py").write_text(RULE.replace("6", "8"))
    changed = run(stand_in)
    assert [(done["answer"], done["from_cache"]) for done in (first, again, changed)] == [
        (12, False),
        (12, True),
        (16, False),
    ]
    assert changed["unkeyed"] == 12  # so numba alone would have missed it


def test_the_real_entry_points_are_keyed_as_the_stand_in_is():
    entry_points = [value for value in vars(season).values() if isinstance(value, Dispatcher)]
    assert entry_points
    for entry_point in entry_points:
        assert engine() in [cell.cell_contents for cell in entry_point.py_func.__closure__]


def test_a_change_in_any_file_of_the_kernel_makes_another_engine(tmp_path):
    copy = shutil.copytree(KERNEL, tmp_path / "kernel", ignore=shutil.ignore_patterns("__pycache__"))
    files, engines = [file for file in copy.rglob("*") if file.is_file()], {source_hash(copy)}
    assert engines == {source_hash(KERNEL)}
    for file in files:
        file.write_bytes(file.read_bytes() + b"#")
        engines.add(source_hash(copy))
    assert len(engines) == len(files) + 1 > 20


def test_windows_line_ends_make_the_same_engine(stand_in):
    (stand_in / "dice.py").write_bytes(RULE.encode())
    before = source_hash(stand_in)
    (stand_in / "dice.py").write_bytes(RULE.replace("\n", "\r\n").encode())
    assert source_hash(stand_in) == before


@pytest.mark.skipif(sys.platform == "win32", reason="a user's cache folder cannot be moved out of reach there")
def test_it_compiles_with_no_folder_to_write_in(stand_in):
    # Files where folders should be stop even an administrator.
    blocked = stand_in / "__pycache__"
    blocked.touch()
    done = run(stand_in, **dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked)))
    assert (done["answer"], done["folder"]) == (12, None)
