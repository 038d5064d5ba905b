"""Reads a house rule's file and its helpers, without running them."""

import ast
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from sim.files.charts import CONFIGS
from sim.files.text import read_text
from sim.model.errors import InputError
from sim.model.house import DATE_FACTS, DECLARATIONS, Declared, House, Number, RuleFile, house_files
from sim.model.words import did_you_mean

# A run keeps a copy of its rules, and must need nothing else to play them again.
MAY_IMPORT = ("sim.house", "math", "typing", "__future__")
FOLDER = "rules"  # in a run or a league
MOST_FILES, MOST_LETTERS, DEEPEST = 32, 200_000, 200
TOO_DEEP = f"a sum, or a chain of elif, has more than {DEEPEST} parts; split it, or read the figures from a chart"

vouched_for: set[str] = set()  # texts that are trusted wherever they are found, as the app's user has read them


def copies_of(house: House) -> dict[str, bytes]:
    """As a run or a league keeps them."""
    return {f"{FOLDER}/{name}": text.encode() for name, text in house_files(house).items()}


def read_copies(folder: Path, paths: Sequence[str]) -> House:
    """A run's own copies of the files that its settings name."""
    return tuple(read_copy(folder / FOLDER / PurePosixPath(path).name) for path in paths)


def read_copy(path: Path) -> RuleFile:
    file = read_rule_file(path, trusted=False)
    return replace(file, is_a_copy=not file.is_shipped)


def shipped_rules() -> list[str]:
    """Their names, each of which `read_rule_file` takes in place of a path."""
    return sorted(path.stem for path in (CONFIGS / FOLDER).glob("*.py"))


def rule_named(name: str, path: Path) -> Path:
    """`path` is where a file of that name would be. The user's own file comes before a shipped one."""
    stem = name.removesuffix(".py")
    is_shipped = stem in shipped_rules() and not (name != stem and os.path.lexists(path))
    return Path(stem) if is_shipped else path


def read_rule_file(path: Path, *, trusted: bool) -> RuleFile:
    if is_shipped := str(path) in shipped_rules():
        path = CONFIGS / FOLDER / f"{path}.py"
    elif not path.suffix and not path.exists():
        raise InputError(f"no shipped rule is called {path.name}; {did_you_mean(path.name, shipped_rules())}")
    elif path.suffix != ".py":
        raise InputError(f"{path} is not a Python file; a house rule's name ends in .py")
    sources: dict[str, str] = {}
    trees = list(_with_helpers(path, sources))
    decorators = (it for node in trees[0].body for it in getattr(node, "decorator_list", ()))
    attributes = {node.attr for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    return RuleFile(
        path=path.name if is_shipped else path.as_posix(),
        sources=sources,
        about=ast.get_docstring(trees[0]) or "",
        declared=dict(_declarations(path, trees[0])),
        reads_dates=not attributes.isdisjoint(DATE_FACTS),
        points=frozenset(it.attr for it in decorators if isinstance(it, ast.Attribute)),
        trusted=trusted or vouched_for.issuperset(sources.values()),
        is_shipped=is_shipped,
    )


def _with_helpers(path: Path, sources: dict[str, str]) -> Iterator[ast.Module]:
    """A file and, in turn, the files beside it that it imports. Their text goes into `sources`."""
    text = sources[path.name] = read_text(path)
    if len(sources) > MOST_FILES or sum(map(len, sources.values())) > MOST_LETTERS:
        limit = f"{MOST_LETTERS:,} characters in {MOST_FILES} files"
        raise InputError(f"{path} makes its rule too long; with its helpers, a rule has at most {limit}")
    try:
        tree = ast.parse(text)
    except (RecursionError, MemoryError):  # each is how Python's parser says so
        raise InputError(f"{path}: {TOO_DEEP}") from None
    except (SyntaxError, ValueError) as error:
        where = f"{path}, line {getattr(error, 'lineno', None) or 1}"
        raise InputError(f"{where}: this is not Python: {getattr(error, 'msg', error)}") from None
    if line := _line_too_deep(tree):
        raise InputError(f"{path}, line {line}: {TOO_DEEP}")
    yield tree
    for line, module in _imports(tree):
        helper = path.with_name(f"{module.lstrip('.')}.py")
        if module in MAY_IMPORT or helper.name in sources:
            continue
        if not helper.is_file():
            raise InputError(
                f"{path}, line {line}: {module} cannot be imported. A rule may import sim.house, math, and Python "
                f"files in its own folder, and there is no {helper.name} there"
            )
        yield from _with_helpers(helper, sources)


def _line_too_deep(tree: ast.Module) -> int | None:
    """Each term of a sum lies one deeper than the next, and each elif one deeper than the last."""
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST + 1):
        level = [part for node in level for part in ast.iter_child_nodes(node)]
    return next((node.lineno for node in level if hasattr(node, "lineno")), None)


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module not in (None, "sim"):
            yield node.lineno, str(node.module)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.lineno, f"{node.module or ''}.{alias.name}") for alias in node.names)


def _declarations(path: Path, tree: ast.Module) -> Iterator[tuple[str, Declared]]:
    """Lines such as `momentum_cards = number(3, 0, 10)`."""
    for node in tree.body:
        match node:
            case (
                ast.Assign(targets=[ast.Name(name)], value=ast.Call() as call)
                | ast.AnnAssign(target=ast.Name(name), value=ast.Call() as call)
            ) if (word := getattr(call.func, "attr", getattr(call.func, "id", ""))) in DECLARATIONS:
                try:
                    yield name, _declared(name, word, call)
                except ValueError as error:
                    raise InputError(f"{path}, line {node.lineno}: {error}") from None


def _declared(name: str, word: str, call: ast.Call) -> Declared:
    kind, example = DECLARATIONS[word], {"number": "3, 0, 10", "counter": '"team", lasts="season"'}.get(word, "")
    if kind is Number and name != name.lower():
        raise ValueError(f"a number is a setting, so its name is in lower case: {name.lower()}")
    if unknown := [str(given.arg) for given in call.keywords if given.arg not in kind.__match_args__]:
        advice = did_you_mean(unknown[0], kind.__match_args__) if kind.__match_args__ else "it takes nothing"
        raise ValueError(f"{word}() has no {unknown[0]}; {advice}")
    try:
        args = [ast.literal_eval(value) for value in call.args]
        keywords = {str(given.arg): ast.literal_eval(given.value) for given in call.keywords}
    except (ValueError, TypeError):
        raise ValueError(f"write the figures out, as in {name} = {word}({example})") from None
    try:
        return kind(*args, **keywords)
    except TypeError:
        raise ValueError(f"write it as in {name} = {word}({example})") from None
