"""Checks on arguments that several public functions take."""

import os
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from sim.model.errors import InputError, shown


def overrides(settings: Mapping[str, Any] | None, **named: Any) -> dict[str, Any]:
    if not isinstance(settings, Mapping | None):
        raise InputError('settings must be a dictionary by dotted names, such as {"rules.shootout": "chart"}')
    return {**(settings or {}), **{name: value for name, value in named.items() if value is not None}}


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} = {shown(value)} is not a whole number")
    return int(value)


def a_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} = {shown(value)} is not a path")
    return Path(value)
