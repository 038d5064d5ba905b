"""A run describes its cards several times over, and a comparison's variants mostly share theirs."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Result = TypeVar("Result")


def once_for_the_same_tuples(function: Callable[..., Result]) -> Callable[..., Result]:
    """Keeps the last result. Cards hold dictionaries, so they have no hash for `functools.cache` to go by."""
    last: list[tuple[tuple[Any, ...], Result]] = []

    @wraps(function)
    def remembering(*given: Any) -> Result:
        for earlier, result in last.copy():
            if all(isinstance(one, tuple | int) and one is other for one, other in zip(given, earlier, strict=True)):
                return result
        result = function(*given)
        last[:] = [(given, result)]
        return result

    return remembering
