"""Compiling rules, and the cache. A kernel of one rule stands in for the real one."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import TypingError

from sim import kernel
from sim.kernel import source_files, source_hash
from sim.kernel.runtime import cache, declarations
from sim.kernel.runtime.declarations import rule
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.runtime.loader import Compiled


@rule
def faces(dice: int) -> int:
    return dice * 6


def eight_sided(dice):
    return dice * 8


def play(dice):
    return faces(dice)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def answer(source, **instead):
    """What a fresh process would get, and whether it had to compile."""
    compiled = []

    def replacements():
        compiled.append(True)
        return dict.fromkeys([faces], *instead.values()) if instead else {}

    return Compiled(play, "stand_in", source, replacements)(2), bool(compiled)


def test_a_kernel_is_compiled_once_for_each_source():
    assert [answer("a"), answer("a"), answer("b", rule=eight_sided), answer("a"), answer("b")] == [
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
    answer("c")
    [file] = folder.glob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert [answer("c"), answer("c")] == [(12, True), (12, False)]


def test_after_a_failed_write_no_old_kernel_runs_under_the_new_name(monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    answer("old")
    with monkeypatch.context() as patch:
        patch.setattr(cache, "write_whole", full_disk)
        assert answer("new", rule=eight_sided) == (16, True)
    assert answer("new", rule=eight_sided) == (16, True)


def test_it_compiles_with_no_folder_to_write_in(folder):
    folder.touch()  # a file where the folder should be stops even an administrator
    assert [answer("d"), answer("d")] == [(12, True), (12, True)]


def test_only_the_latest_kernels_are_kept(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_KEPT", 2)
    for source in "efg":
        answer(source)
    assert [answer("g"), answer("e")] == [(12, False), (12, True)]
    assert len(list(folder.glob("*.kernel"))) == 2


def test_a_change_in_any_file_of_the_kernel_makes_another_engine(tmp_path):
    assert set(Path(kernel.__file__).parent.rglob("*.py")) < set(source_files())
    files = [Path(shutil.copy(file, tmp_path / f"{number}.py")) for number, file in enumerate(source_files())]
    engines = {source_hash(files)}
    for file in files:
        file.write_bytes(file.read_bytes() + b"#")
        engines.add(source_hash(files))
    assert len(engines) == len(files) + 1


def test_windows_line_ends_make_the_same_engine(tmp_path):
    file = tmp_path / "dice.py"
    file.write_bytes(b"one\ntwo\n")
    before = source_hash([file])
    file.write_bytes(b"one\r\ntwo\r\n")
    assert source_hash([file]) == before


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
    with pytest.raises(TypingError, match=f"the rule faces .*{message}"):
        Compiled(caller, "wrong", caller.__name__)()
    with pytest.raises(TypeError, match=f"the rule faces .*{message}"):
        interpreted(caller, {})()


def test_a_fraction_is_never_dropped_on_the_way_into_a_rule():
    with pytest.raises(TypingError, match="the rule faces would drop the fraction of argument 1"):
        Compiled(play, "wrong", "fraction")(1.5)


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
    compiled = Compiled(after_a_write_elsewhere, "labels", "labels")
    assert [compiled(np.zeros(2, kind), other) for other in (0, 1)] == [23, 1111]
