"""The user's folder: what is in it, and the bin. It is the working directory, so paths are as a command has them."""

import os
import re
import tempfile
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count, islice
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from sim.files import text
from sim.files.charts import CONFIGS, DATA
from sim.files.league import BUILTIN, folder_of, read_league
from sim.files.writer import Files, refuse_links, write_files
from sim.model.errors import InputError
from sim.model.league import League
from sim.model.settings import Settings, in_words, key_name
from sim.model.values import Unfit
from sim.model.words import shown
from sim.runs.claims import holds_a_season, read_manifest, refuse_if_in_use

BIN, STATISTICS, LEAGUES = Path("deleted"), Path("statistics"), Path("leagues")
DEEPEST, MOST_FOLDERS = 3, 2000  # it may be somebody's whole home
# The file that tells what a folder holds. A season has a run.json too.
KINDS = {f"{kind}.json": kind for kind in ("season", "comparison", "sweep", "tuning", "run", "match")} | {
    "league.toml": "league"
}
BUILT_IN = {"builtin": "The built-in league", "builtin-modern": "The built-in league, under modern rules"}
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)\w[\w ()'&+,-]{0,49}", re.IGNORECASE)
_CONFIG_KEYS = {*Settings.model_fields, "charts", "variants"}


class Found(NamedTuple):
    path: Path
    kind: str  # one of KINDS; or for a config, "rules" or "variants"

    @property
    def name(self) -> str:
        return self.path.name.removesuffix(".toml")

    @property
    def title(self) -> str:
        """A league that the user has named goes by that, as its own name may be only that of its season."""
        if self.kind == "league" and self.path.parent != LEAGUES:
            return title(self.path)
        return in_words(re.sub(r"(?<!\d)-|-(?!\d)", " ", self.name))

    @property
    def manifest(self) -> dict[str, Any]:
        """Nothing, if it is damaged. Opening the folder says why."""
        with suppress(InputError):
            return read_manifest(inside(self.path / f"{self.kind}.json"), {})
        return {}


@contextmanager
def entered(folder: Path) -> Iterator[None]:
    """For good: even temporary files are kept inside it, until the block ends."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; the app needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    text.only_within[:] = (path.resolve() for path in (Path(), DATA, CONFIGS))
    with tempfile.TemporaryDirectory(prefix=".hockeysim-app-", dir=Path.cwd(), ignore_cleanup_errors=True) as scratch:
        tempfile.tempdir = scratch
        yield


def inside(written: Path | str) -> Path:
    """A path that a request gives. It must lead down from the folder, and through no link."""
    path, as_windows = Path(written), PureWindowsPath(written)
    if not path.parts or as_windows.anchor or re.search(r"[:\x00-\x1f]|^~", str(written)) or ".." in as_windows.parts:
        raise InputError(f"{shown(str(written))} is not a place in your folder")
    if len(str(written)) > 240:
        raise InputError(f"{shown(str(written))} is too long a name")
    refuse_links(Path(), [path, *path.parents[:-1]])
    return path


def kind_of(folder: Path) -> str:
    if holds_a_season(folder):  # even in the middle of a step, when its files are being replaced
        return "season"
    return next((kind for file, kind in KINDS.items() if os.path.lexists(folder / file)), "")


def opened(written: Path | str, *kinds: str) -> Found:
    """A folder of one of these kinds, with no link anywhere in it."""
    path = inside(written)
    if (kind := kind_of(path)) not in kinds:
        raise InputError(f"There is no {kinds[0]} in {path}. It may have been deleted.")
    _refuse_links_in(path)
    return Found(path, kind)


def _refuse_links_in(folder: Path) -> None:
    with suppress(FileNotFoundError):  # a writer's drafts come and go
        for entry in os.scandir(folder):
            if entry.is_symlink() or entry.is_dir():
                refuse_links(folder, [entry.name])
                _refuse_links_in(Path(entry))


def found(*kinds: str) -> list[Found]:
    """The newest first."""
    each = [it for it in _contents() if it.kind in kinds]
    return sorted(each, key=lambda it: -changed(it.path))


def _contents() -> Iterator[Found]:
    for top, folders, files in islice(os.walk("."), MOST_FOLDERS):
        here = Path(top)
        if here.parts and (kind := kind_of(here)):
            folders.clear()
            yield Found(here, kind)
            continue
        folders[:] = sorted(name for name in folders if len(here.parts) < DEEPEST and _is_listed(here / name))
        for path in (here / name for name in files if name.endswith(".toml") and _is_listed(here / name)):
            yield Found(path, _kind_of_config(path, changed(path)))


def _is_listed(path: Path) -> bool:
    with suppress(InputError):
        return not path.name.startswith(".") and inside(path) != BIN
    return False


@lru_cache(1000)
def _kind_of_config(path: Path, when: int) -> str:
    try:
        keys = set(map(key_name, text.read_toml(path)))
    except InputError:
        return "rules"  # choosing it says what is wrong
    return "" if keys - _CONFIG_KEYS else "variants" if "variants" in keys else "rules"


def changed(path: Path) -> int:
    with suppress(OSError):
        return path.lstat().st_mtime_ns
    return 0


def stamp(folder: Path) -> tuple[Any, ...]:
    """It is another as soon as a file in the folder, or in a folder of that, is."""
    inner = [path for path in folder.glob("*/*") if path.suffix != ".parquet"]  # a new part changes its folder
    return tuple((path.name, changed(path)) for path in (*folder.glob("*"), *inner))


def leagues() -> dict[str, str]:
    """What to call each league, by the name that a command takes."""
    own = {league_name(it.path): it.title for it in found("league")}
    titles = list(own.values())
    return BUILT_IN | {name: f"{it} ({name})" if titles.count(it) > 1 else it for name, it in own.items()}


def title(folder: Path) -> str:
    """A league's name, without waiting for its cards."""
    with suppress(InputError):
        return str(text.read_toml(folder / "league.toml").get("name") or folder.name)
    return folder.name


def league_name(folder: Path) -> str:
    return "./" * (str(folder).lower() in BUILTIN) + folder.as_posix()


def league(name: str) -> League:
    folder = folder_of(name) if name in BUILTIN else opened(name, "league").path
    return _league(name, stamp(folder))


@lru_cache(16)
def _league(name: str, stamp: Any) -> League:
    return read_league(name)


def a_name(typed: str) -> str:
    """One that can be a file's on any system, and a variant's."""
    name = " ".join(typed.split())
    if not _NAME.fullmatch(name) or name[-1] in "(&,":
        raise Unfit("will not do: use up to 50 letters, digits, spaces and dashes")
    return name


def as_a_name(words: str) -> str:
    """For a folder. Initials such as NHL stay in capitals."""
    parts = (part if part.isupper() else part.lower() for part in re.findall(r"[^\W_]+", words))
    name = "-".join(parts)[:44].strip("-")
    return name if _NAME.fullmatch(name) else f"my-{name or 'own'}"


def unused(path: Path, taken: Container[Any] = ()) -> Path:
    """That place, or else the first with a number that is free."""
    names = (f"{path.stem}-{n}{path.suffix}" if n > 1 else path.name for n in count(1))
    places = (inside(path.parent) / name if path.parent.parts else Path(name) for name in names)
    return next(place for place in places if not os.path.lexists(place) and place.as_posix() not in taken)


def write(path: Path, content: bytes, keep_old: bool = True) -> None:
    """What was there goes to the bin."""
    if not (inside(path).is_file() and path.read_bytes() == content):
        write_all(path.parent, {path.name: content}, keep_old)


def write_all(folder: Path, files: Files, keep_old: bool = True) -> None:
    new = {inside(folder / name): content for name, content in files.items()}
    kept = _place_in_bin()
    old = {kept / path: path.read_bytes() for path in new if keep_old and path.is_file()}
    write_files(Path(), {path.as_posix(): content for path, content in (old | new).items()})


def delete(path: Path) -> None:
    if inside(path).parts[0].lower() == BIN.name:
        raise InputError(f"{path} is deleted already")
    if path.is_dir():
        refuse_if_in_use(path)
    if path.exists():
        _move(path, _place_in_bin() / path)


def _place_in_bin() -> Path:
    return unused(BIN / time.strftime("%Y-%m-%d at %H%M%S"))


def deleted() -> dict[str, Path]:
    """Where each thing in the bin was, by when it was deleted. The latest is first."""
    things = {}
    for moment in sorted(filter(_is_listed, BIN.glob("*")), key=lambda path: -changed(path)):
        path = moment
        while path.is_dir() and not path.is_symlink() and not kind_of(path) and len(own := [*path.iterdir()]) == 1:
            path = own[0]
        if path != moment:
            things[moment.name] = path.relative_to(moment)
    return things


def restore(moment: str) -> None:
    """Whatever has taken its place goes to the bin in turn."""
    if path := deleted().get(moment):
        kept = inside(BIN / moment / path)
        delete(path)
        _move(kept, path)
        with suppress(OSError):
            os.removedirs(kept.parent)


def _move(old: Path, new: Path) -> None:
    new.parent.mkdir(parents=True, exist_ok=True)
    old.rename(new)
