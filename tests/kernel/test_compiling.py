"""Compiling: the cache, and the process that does it. A kernel of one rule stands in for the real one."""

import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from sim.kernel.runtime import cache, declarations, loader
from sim.kernel.runtime.child import child
from sim.kernel.runtime.declarations import rule
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.runtime.loader import Compiled
from sim.model.errors import RunError
from tests.places import PROJECT, SAMPLE

SIDES = 6


@rule
def faces(dice: int) -> int:
    return dice * SIDES


def eight_sided(dice):
    return dice * 8


def ten_sided(dice):
    return dice * 10


def play(dice):
    return faces(dice)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def answer(instead=None):
    """What a fresh process would get, and whether it had to compile."""
    compiled = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loader, "before_compiling", [lambda: compiled.append(True)])
        return Compiled(play, {faces: instead} if instead else {})(2), bool(compiled)


def test_a_kernel_is_compiled_once_for_each_source():
    assert [answer(), answer(), answer(eight_sided), answer(), answer(eight_sided)] == [
        (12, True),
        (12, False),
        (16, True),
        (12, False),
        (16, False),
    ]


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[: len(old) // 2], lambda old: old[:-99] + b"x" + old[-98:]]
)
def test_a_damaged_file_is_compiled_again(folder, damage):
    answer()
    [file] = folder.glob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert [answer(), answer()] == [(12, True), (12, False)]


def test_after_a_failed_write_no_old_kernel_runs_under_the_new_name(monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    answer()
    with monkeypatch.context() as patch:
        patch.setattr(cache, "write_whole", full_disk)
        assert answer(eight_sided) == (16, True)
    assert answer(eight_sided) == (16, True)


def test_it_compiles_with_no_folder_to_write_in(folder):
    folder.touch()  # a file where the folder should be stops even an administrator
    assert [answer(), answer()] == [(12, True), (12, True)]


def test_only_the_latest_are_kept_and_rule_files_do_not_push_out_a_kernel(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_KEPT", {"kernel": 2, "rule": 3})
    for instead in (None, eight_sided, ten_sided):
        answer(instead)
    for number in range(10):
        cache.cached(f"kept-{number}", "rule", (), lambda: b"code")
        with pytest.raises(ZeroDivisionError):
            cache.cached(f"failed-{number}", "rule", (), lambda: 1 / 0)
    assert [answer(ten_sided), answer()] == [(20, False), (12, True)]
    assert [len(list(folder.glob(f"*.{kind}"))) for kind in ("kernel", "rule")] == [2, 3]
    assert len(list(folder.iterdir())) <= 10  # with their locks


def test_of_numbas_settings_only_those_that_change_the_code_count(monkeypatch):
    answer()
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert answer() == (12, False)
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    assert answer() == (12, True)
    with pytest.raises(IndexError):
        Compiled(entry_of, {})(np.zeros((2, 3), np.int32), 3)


def entry_of(table, column):
    return table[1, column]


def test_an_array_of_rows_is_read_where_it_lies():
    assert Compiled(entry_of, {})(np.arange(6, dtype=np.int32).reshape(2, 3), 1) == 4


def test_code_is_not_kept_under_the_name_of_other_code(monkeypatch, folder):
    """As when hockeysim is upgraded while a notebook is open: the child reads what is on the disk."""
    monkeypatch.setitem(globals(), "SIDES", 20)
    with pytest.raises(RunError, match="have changed since this program began"):
        answer()
    assert not list(folder.glob("*.kernel"))


NAMES = f"""
from pathlib import Path
from sim.files.rule_files import read_rule_file
from sim.kernel import builds, simulator
print(*(builds._compiled(simulator.play_seasons, asking, False).name for asking in (False, True)))
file = read_rule_file(Path({str(PROJECT / "configs/rules/referees.py")!r}), trusted=False)
print(*builds._bound((file,), False).sources)
"""


def test_an_edit_to_hockeysim_compiles_again_only_what_it_changes(tmp_path):
    ours = shutil.copytree(PROJECT / "sim", tmp_path / "sim", ignore=shutil.ignore_patterns("data"))

    def names():
        return np.array(subprocess.check_output([sys.executable, "-c", NAMES], cwd=tmp_path, text=True).split())

    def changed_by(file, old, new):
        """Whether there is now another kernel without rule files, another with them, and other code for a file."""
        text = (ours / file).read_text(encoding="utf-8")
        assert old in text
        (ours / file).write_text(text.replace(old, new), encoding="utf-8")
        seen.append(names())
        return list(seen[-1] != seen[-2])

    seen = [names()]
    for file in ("kernel/simulator.py", "kernel/packing/league.py", "kernel/house/top_level.py", "model/codes.py"):
        with (ours / file).open("a", encoding="utf-8") as text:
            text.write("UNUSED = 1\n")
    compiler = ours / "kernel/runtime/compiler.py"
    compiler.write_bytes(compiler.read_bytes().replace(b"\r", b"").replace(b"\n", b"\r\n"))
    assert changed_by("kernel/game/puck.py", '"""Rule 4.1."""', '"""Rule 4.1!"""  # so') == [False, False, False]
    assert changed_by("model/house.py", "32, 1_000_000_000", "32, 1_000_000_001") == [False, False, True]
    assert changed_by("kernel/game/puck.py", "NULL, 20, edge", "NULL, 19, edge") == [True, True, False]
    assert changed_by("kernel/runtime/state.py", "MOMENTS = 300_000", "MOMENTS = 300_001") == [True] * 3


OWN_PROGRAM = f"""
import sys, sim
from tests.kernel.test_compiling import Compiled, play
sim.try_rules({str(PROJECT / "configs/rules/home-ice.py")!r}, league={str(SAMPLE)!r})
assert Compiled(play, {{}})(2) == 12
assert not [name for name in sys.modules if name.startswith("numba") or name.endswith(".compiler") and "sim" in name]
import numba, numpy
assert numba.njit(lambda row, place: row[place])(numpy.arange(5), -1) == 4
print("once")
"""


def test_a_script_with_no_guard_keeps_numba_to_itself_and_nothing_in_its_folder_is_run(tmp_path):
    (league := tmp_path / "league").mkdir()
    (league / "queue.py").write_text("raise SystemExit(1)")
    (tmp_path / "script.py").write_text(f"import queue, sys; sys.path.insert(0, ''){OWN_PROGRAM}", encoding="utf-8")
    env = os.environ | {"PYTHONPATH": str(PROJECT)}
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], cwd=league, env=env, text=True) == "once\n"


LIVES_ON = f"""
import signal, sys, time, sim
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    sim.run(league={str(SAMPLE)!r}, seasons=2000, workers=2, out=sys.argv[1], quiet=True)
except KeyboardInterrupt:
    time.sleep(1)  # in which another worker could begin a compile
    print("stopped", flush=True)
    sys.stdin.read()
"""


def soon(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it never came about")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_ctrl_c_in_a_notebook_or_a_kill_leaves_no_compile_behind(tmp_path, folder, stop):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", LIVES_ON, tmp_path / "run"]
    with subprocess.Popen(command, cwd=PROJECT, text=True, **pipes) as parent:
        [compiling] = soon(psutil.Process(parent.pid).children)
        soon(lambda: compiling.cpu_times().user > 1)
        parent.send_signal(getattr(signal, stop))
        if stop == "SIGINT":
            assert parent.stdout.readline() == "stopped\n" and not psutil.Process(parent.pid).children()
        soon(lambda: has_ended(compiling))
        assert parent.communicate()[1] == ""
    assert not list(folder.glob("*.kernel"))


def test_a_child_that_dies_is_told_of_and_the_next_compile_has_another(monkeypatch):
    monkeypatch.setattr("sim.kernel.runtime.child.IDLE_SECONDS", 3)  # as it is outside the tests
    with pytest.raises(RunError, match="could not be compiled: its process ended with status 3"):
        child.ask("os:_exit", 3, since=child.interruptions)
    pid = child.ask("os:getpid", since=child.interruptions)
    assert pid != os.getpid() and child.ask("os:getpid", since=child.interruptions) == pid
    soon(lambda: not psutil.pid_exists(pid))  # with nothing more to do


def no_hint(dice, sides: int) -> int: ...
def no_result(dice: int): ...
def text(dice: str) -> int: ...
def default(dice: int = 2) -> int: ...


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (no_hint, "annotate dice"),
        (no_result, "annotate its result"),
        (text, "annotate dice"),
        (default, "dice must be a plain argument"),
    ],
)
def test_a_rule_that_is_declared_wrongly_is_named(function, message):
    with pytest.raises(TypeError, match=f"the rule {function.__name__} in .*test_compiling.py: {message}"):
        rule(function)


def by_keyword():
    return faces(dice=2)


def too_many():
    return faces(2, 3)


@pytest.mark.parametrize(
    ("caller", "message"), [(by_keyword, "by position, not as dice="), (too_many, "takes 1 arguments, not 2")]
)
def test_a_rule_that_is_called_wrongly_is_named(caller, message):
    with pytest.raises(RuntimeError, match=f"the rule faces .*{message}"):
        Compiled(caller, {})()
    with pytest.raises(TypeError, match=f"the rule faces .*{message}"):
        interpreted(caller, {})()


def test_a_fraction_is_never_dropped_on_the_way_into_a_rule():
    with pytest.raises(RuntimeError, match="the rule faces would drop the fraction of argument 1"):
        Compiled(play, {})(1.5)


def after_a_write_elsewhere(table, other):
    first = table[0]
    first.shots = first.goals = first.lines[0] = first.pairs[0] = 1
    table[other].game_bytes[0] = table[other].game_bytes[4] = 0
    table[other].goals, table[other].pairs[other] = 2, 3
    return 1000 * first.shots + 100 * first.lines[0] + 10 * first.goals + first.pairs[0]


def test_compiled_code_sees_a_write_that_reaches_a_field_by_another_way():
    kind = declarations.state(
        game={"shots": np.int32, "lines": (np.int16, 2)}, scratch={"goals": int, "pairs": (int, 2)}
    )
    compiled = Compiled(after_a_write_elsewhere, {})
    assert [compiled(np.zeros(2, kind), other) for other in (0, 1)] == [23, 1111]
