"""The kernel for a setup: compiled or interpreted, with or without the recorder, and with its house rules."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from sim.kernel.game.coach import WITH_COACH
from sim.kernel.runtime.cache import is_cached
from sim.kernel.runtime.declarations import Replacements
from sim.kernel.runtime.interpreter import interpreted, is_asked_for
from sim.kernel.runtime.loader import Compiled
from sim.kernel.runtime.points import WITH_HOUSE_RULES
from sim.kernel.runtime.recorder import WITHOUT_RECORDER
from sim.model.errors import InputError
from sim.model.house import House, require_trust

_made: dict[Any, Any] = {}
_making = threading.RLock()


class Build(NamedTuple):
    watching: bool  # the recorder is in
    interpret: bool
    debugging: bool  # house rules' print() and breakpoint() work
    coached: bool = False  # that takes the kernel with the recorder and house rules, even if there are none


def kernel(function: Callable[..., Any], house: House, build: Build) -> Callable[..., Any]:
    """`function` is a way in, such as `play_seasons`. What comes back takes the same arguments."""
    return _kept((function, build, _texts(house)), lambda: _build(function, house, *build))


def is_compiled(function: Callable[..., Any], house: House) -> bool:
    """Whether a run would begin without waiting for a kernel to be compiled."""
    return is_cached(_compiled(function, bool(house), watching=False).name)


def check_house_rules(house: House) -> None:
    """Raises any mistake that shows before a game is played, so that a run can be refused before it begins."""
    if house:
        _bound(house, debugging=False).check_types()


def compile_ahead(house: House, watching: bool) -> None:
    """Has rule files checked and compiled now, while the caller gets ready or plays other games."""
    if house and not is_asked_for():
        _bound(house, debugging=False).compile_ahead(watching)


def _build(
    function: Callable[..., Any], house: House, watching: bool, interpret: bool, debugging: bool, coached: bool
) -> Callable[..., Any]:
    if not house:
        return interpreted(function, _ways(coached, watching)) if interpret else _compiled(function, coached, watching)
    check_house_rules(house)  # so that the interpreter takes no rule that the compiler would refuse
    bound = _bound(house, debugging)
    if interpret:
        return bound.interpreted(function, _ways(True, watching))
    return bound.compiled(_compiled(function, True, watching), watching)


def _compiled(function: Callable[..., Any], asking: bool, watching: bool) -> Compiled:
    """Every set of rule files shares the one that is `asking`."""
    return _kept((function, asking, watching), lambda: Compiled(function, _ways(asking, watching)))


def _ways(asking: bool, watching: bool) -> Replacements:
    if not watching:
        return {**(WITH_HOUSE_RULES if asking else {}), **WITHOUT_RECORDER}
    return {**WITH_HOUSE_RULES, **WITH_COACH} if asking else {}


def _bound(house: House, debugging: bool) -> Any:
    from sim.kernel.house.binding import Bound  # only games with house rules wait for this

    require_trust(house)
    try:
        return _kept((debugging, _texts(house)), lambda: Bound(house, debugging))
    except InputError as error:
        raise error.with_traceback(None) from None  # the way down through the rewriter would bury the message


def _texts(house: House) -> tuple[Any, ...]:
    return tuple((file.path, file.trusted, file.edition, *file.sources.items()) for file in house)


def _kept(key: Any, make: Callable[[], Any]) -> Any:
    with _making:
        if key not in _made:
            _made[key] = make()
        return _made[key]
