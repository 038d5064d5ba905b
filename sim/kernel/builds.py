"""The kernel for a setup: compiled or interpreted, with or without the recorder, and with its house rules in."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from sim.kernel import engine
from sim.kernel.runtime.cache import is_cached, once
from sim.kernel.runtime.declarations import Replacements
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.runtime.loader import Compiled
from sim.kernel.runtime.recorder import WITHOUT_RECORDER
from sim.model.errors import InputError
from sim.model.house import House, require_trust

_made: dict[Any, Any] = {}
_making = threading.RLock()


class Build(NamedTuple):
    watching: bool  # the recorder is in
    interpret: bool
    debugging: bool  # house rules' print() and breakpoint() work


def kernel(function: Callable[..., Any], house: House, build: Build) -> Callable[..., Any]:
    """`function` is a way in, such as `play_seasons`. What comes back takes the same arguments."""
    return _kept((function, build, _texts(house)), lambda: _build(function, house, *build))


def is_compiled(function: Callable[..., Any], house: House) -> bool:
    """Whether a run would begin without waiting for a compile."""
    return is_cached(function.__name__, _source(house))


def check_house_rules(house: House) -> None:
    """Raises any mistake that shows before a game is played, so that a run can be refused before it begins."""
    if house:
        once(f"checked-{_source(house)}", _bound(house, debugging=False).check_types)


def _build(
    function: Callable[..., Any], house: House, watching: bool, interpret: bool, debugging: bool
) -> Callable[..., Any]:
    recorder: Replacements = {} if watching else WITHOUT_RECORDER
    name = f"{function.__name__}{'_watched' * watching}"
    if not house:
        return interpreted(function, recorder) if interpret else Compiled(function, name, engine(), lambda: recorder)
    check_house_rules(house)  # so that the interpreter takes no rule that the compiler would refuse
    bound = _bound(house, debugging)
    if interpret:
        return bound.explaining(interpreted(function, {**recorder, **bound.replacements()}))
    return Compiled(function, name, _source(house), lambda: {**recorder, **bound.replacements()})


def _source(house: House) -> str:
    """Names all the code that is compiled."""
    return f"{engine()}_{_bound(house, debugging=False).source}" if house else engine()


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
