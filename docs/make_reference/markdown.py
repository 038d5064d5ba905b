"""Tables, docstrings and signatures as Markdown that is the same under every version of Python."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

WIDTH = 100


def code(*names: object) -> str:
    return ", ".join(f"`{name}`" for name in names)


def prose(text: str | None) -> str:
    """On one line, and with no <word> or star that would be taken for markup."""
    pieces = " ".join((text or "").split()).split("`")
    pieces[::2] = [re.sub(r"([<*])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def docstring(thing: object) -> str:
    return "\n\n".join(map(prose, inspect.cleandoc(thing.__doc__ or "").split("\n\n")))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def grouped(meanings: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Names that follow each other with the same meaning share a row."""
    rows: list[tuple[str, str]] = []
    for name, meaning in meanings:
        together = f"{rows.pop()[0]}, " if rows and rows[-1][1] == meaning else ""
        rows.append((together + code(name), meaning))
    return rows


def type_name(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return type_name(parts[0])
    if origin in (Union, UnionType):
        # Sorted, as Python may give back an equal union that was written in another order.
        return " | ".join(sorted(map(type_name, parts), key=lambda name: (name == "None", name.lower())))
    if origin is Literal:
        return f"Literal{list(parts)}"
    if parts:
        return f"{type_name(origin)}[{', '.join(map(type_name, parts))}]"
    if kind in (None, NoneType):
        return "None"
    if isinstance(kind, str):
        return kind
    return "..." if kind is Ellipsis else getattr(kind, "__forward_arg__", None) or kind.__name__


class _Verbatim(str):
    def __repr__(self) -> str:
        return str(self)


def call(function: Callable[..., Any], types: bool = True) -> inspect.Signature:
    """A function's signature, without `self`, modules' names or its result."""

    def plain(parameter: inspect.Parameter) -> inspect.Parameter:
        typed = types and parameter.annotation is not parameter.empty
        return parameter.replace(
            annotation=_Verbatim(type_name(parameter.annotation)) if typed else parameter.empty,
            default=parameter.default.as_posix() if isinstance(parameter.default, Path) else parameter.default,
        )

    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature([plain(parameter) for parameter in parameters if parameter.name != "self"])


def signature(name: str, function: Callable[..., Any], result: str = "") -> str:
    """As a block of code, with a line for each argument if one line would be too long."""
    arguments, ending = call(function), f" -> {result}" if result else ""
    text = f"{name}{arguments}{ending}"
    if len(text) > WIDTH:
        each = [str(parameter) for parameter in arguments.parameters.values()]
        kinds = [parameter.kind for parameter in arguments.parameters.values()]
        if inspect.Parameter.KEYWORD_ONLY in kinds and inspect.Parameter.VAR_POSITIONAL not in kinds:
            each.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
        if inspect.Parameter.POSITIONAL_ONLY in kinds:
            each.insert(kinds.count(inspect.Parameter.POSITIONAL_ONLY), "/")
        text = f"{name}(\n" + "".join(f"    {argument},\n" for argument in each) + f"){ending}"
    return f"```python\n{text}\n```"
