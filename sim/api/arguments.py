"""Checks on arguments that several public functions take."""

from collections.abc import Mapping
from typing import Any

from sim.model.errors import InputError


def overrides(settings: Mapping[str, Any] | None, **named: Any) -> dict[str, Any]:
    if not isinstance(settings, Mapping | None):
        raise InputError('settings must be a dictionary by dotted names, such as {"rules.shootout": "chart"}')
    return {**(settings or {}), **{name: value for name, value in named.items() if value is not None}}
