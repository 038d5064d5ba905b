"""Checks the types of one rule file, and compiles it. This, `figures` and `view_types` run only in the child."""

import re
from functools import partial
from typing import Any

import numba
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError, TypingError

from sim.kernel.house import guards, views
from sim.kernel.house.binding import source_of
from sim.kernel.house.figures import EITHER, parts, teach_calculation
from sim.kernel.house.rewriter import HIDDEN, Program
from sim.kernel.house.source import mistake
from sim.kernel.house.view_types import CLOSES, GAME_TYPE, OPENS, inferred, python_class, result_type, teach
from sim.kernel.runtime.cache import require_same
from sim.kernel.runtime.compiler import call_inside, get_ready, object_file
from sim.kernel.runtime.recorder import WITHOUT_RECORDER
from sim.kernel.runtime.state import CALL
from sim.model.errors import InputError
from sim.model.house import RuleFile

AT_AN_ENTRY = (GAME_TYPE, numba.from_dtype(CALL), types.int64)
AT_A_POINT = (*AT_AN_ENTRY, *[types.int64] * 3)

_spaces: dict[str, dict[str, Any]] = {}  # so that a compile need not work out the types that a check just has


def check_types(program: Program, source: str) -> bool:
    space = _space(program, source)
    for name, line in program.functions.items():
        try:
            with global_compiler_lock:
                result_type(space[name], AT_A_POINT)
        except NumbaError as error:
            raise _wrong_type(program.file, line, str(error)) from None
    return True


def compile_rules(program: Program, source: str, watching: bool) -> bytes:
    """With an entry point named for each point that the file uses."""
    space = _space(program, source)
    entries = {point: space[name] for point, name in program.entries.items()}
    return object_file(entries, AT_AN_ENTRY, {} if watching else WITHOUT_RECORDER)


def _space(program: Program, source: str) -> dict[str, Any]:
    require_same(source_of(program), source)
    key = repr((source, program.file.sources))
    if key not in _spaces:
        _spaces[key] = taught(program)
    return _spaces[key]


def taught(program: Program) -> dict[str, Any]:
    """Its space, with all that is in it made known to numba."""
    space = program.space()
    for name, kept in program.kept.items():
        match kept:
            case bytes() | partial():
                inferred(space[name])
            case guards.Calculation():
                teach_calculation(kept)
            case guards.OfKind():
                _teach_check(kept)
    get_ready()
    return space


def _teach_check(check: guards.OfKind) -> None:
    is_whole = check.kinds == (int,)

    def signature_for(kind: Any) -> Any:
        if complaint := check.fault(python_class(kind)):
            raise TypingError(f"{OPENS}{complaint}{CLOSES}")
        return (types.int64 if is_whole else kind)(kind)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not is_whole:
            return args[0]
        figure = parts(context, builder, *signature.args, *args)
        if signature.args == (EITHER,):
            with builder.if_then(builder.not_(figure.is_whole), likely=False):
                context.call_conv.return_user_exc(builder, InputError, (check.tell(check.fault(float)),))
        return figure.whole

    teach(check, signature_for, emit)


def _teach_word(word: guards.WordOf) -> None:
    kind = numba.typeof(next(iter(word.kind)))
    teach(word, lambda _: kind(types.int64), lambda context, builder, signature, args: args[0])


def _looking_in(kind: Any) -> Any:
    return guards.is_in_range if isinstance(kind, types.RangeType) else guards.is_in_row


def _wrong_type(file: RuleFile, first_line: int, report: str) -> InputError:
    """numba reports the innermost place first."""
    report = re.sub(r"\x1b\[[\d;]*m", "", report)
    places = [(name, int(line)) for name, line in re.findall(r'File "(?:.*?[\\/])?([^"\\/]+)", line (\d+)', report)]
    place = next((place for place in places if place[0] in file.sources), (file.file_name, first_line))
    if ours := re.search(f"{OPENS}(.*?){CLOSES}", report):
        message = ours[1]
    elif unknown := re.search(r"Unknown attribute '(\w+)' of type (\w+)", report):
        message = guards.no_such_fact(getattr(views, unknown[2], float if "float" in unknown[2] else int), unknown[1])
    elif re.search("Can't unify return|Cannot unify|Optional", report):
        message = "a name or a helper gives one kind of value here and another elsewhere; keep each to one kind"
    else:
        message = (
            "these kinds of value do not go together. Compare a word with a word of its own kind, as in "
            "result == Shot.GOAL or result in (Shot.GOAL, Shot.MISS); use <, > and sums only "
            "on numbers; and give every row of a chart the same length and kind"
        )
    return mistake(file, place[0], place[1], message)


teach(
    guards.is_among,
    lambda value, row: result_type(_looking_in(row), (value, row))(value, row),
    lambda context, builder, it, args: call_inside(context, builder, _looking_in(it.args[1]), it, args, inline=True),
)
teach_calculation(guards.whole_part)
for _function in (guards.within, guards.lesser, guards.greater, *map(HIDDEN.get, views.ACTIONS)):
    inferred(_function)
for _hidden in HIDDEN.values():
    if isinstance(_hidden, guards.WordOf):
        _teach_word(_hidden)
