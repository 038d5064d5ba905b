"""What every area shares: work and its buttons, stored results, files that were written, and the bin."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup
from starlette.responses import FileResponse, Response

from sim.app import unfinished, work, workspace
from sim.app.commands import Command, command_for
from sim.app.pages import Area, Ask, link, on_any_page
from sim.app.wording import as_html
from sim.app.work import Work, works
from sim.app.workspace import Found
from sim.display.blocks import Block, Section
from sim.display.results import Written
from sim.files.rule_files import vouched_for
from sim.model.errors import InputError

RESULTS, DOWNLOADS = Path("results"), Path("downloads")
PLAYED = ("run", "comparison", "sweep", "tuning")
PAGES = {"run": "/seasons/run", "league": "/cards/league", "season": "/league/season", "match": "/play/game"}
# A page in the folder may be anybody's, so it runs no script and loads nothing.
FOR_A_STORED_PAGE = (
    "sandbox allow-same-origin allow-modals; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)

area = Area("Folder", "folder.html")


def address_of(found: Found, **query: str) -> str:
    return link(PAGES.get(found.kind, "/rules/result"), folder=workspace.league_name(found.path), **query)


def new_result(name: str) -> Path:
    return workspace.unused(RESULTS / workspace.as_a_name(name), works)


def play(kind: str, title: str, command: Command, **query: str) -> str:
    """Begins a command that plays into its `out`, and gives the address of the result."""
    out = workspace.inside(command.options["out"])
    return work.begin(out.as_posix(), title, command, address_of(Found(out, kind), **query))


def write(path: Path, title: str, command: Command) -> str:
    """Begins a command that writes a file or a league, and gives the address that shows it."""
    return work.begin(workspace.inside(path).as_posix(), title, command, made.at(path=path))


class Stored(NamedTuple):
    html: Markup
    command: Command | None
    unfinished: Found | None  # if it was stopped
    extra: Any = None


def stored(path: Path, kinds: Iterable[str], part: Hashable, view: Callable[[Found], Any]) -> Work:
    """The work that is playing into a folder, or else the reading of it. `view` gives blocks, and anything else."""
    playing = work.as_it_stands(path.as_posix())
    if playing and (playing.state in ("busy", "failed") or not workspace.kind_of(path)):
        return playing
    found = workspace.opened(path, *kinds)

    def read() -> Stored:
        stopped = found if _is_unfinished(found) else None
        blocks, extra = view(found)
        html = as_html(without_settings(blocks))
        return Stored(html, _command_for(found), stopped, extra)

    stamp = workspace.stamp(path)
    return work.reading((path, playing and playing.begun, part), "Reading the tables", read, stamp=stamp)


def _command_for(found: Found) -> Command | None:
    with suppress(InputError):  # its figures can be read, even if its copy of the league is damaged
        return command_for(found) if found.kind in PLAYED else None
    return None


def _is_unfinished(found: Found) -> bool:
    return found.kind in PLAYED and not found.manifest.get("complete", True)


def without_settings(blocks: Iterable[Block]) -> list[Block]:
    """A report ends with every setting. The command under a result names those that matter."""
    return [block for block in blocks if not (isinstance(block, Section) and block.id == "settings")]


def listed(*kinds: str) -> list[dict[str, Any]]:
    """Rows for a list of results."""
    rows = []
    for found in workspace.found(*kinds):
        manifest, playing = found.manifest, works.get(found.path.as_posix())
        settings = manifest.get("settings")
        seasons = settings.get("seasons") if isinstance(settings, dict) else manifest.get("seasons")
        state = "playing" if playing and playing.state == "busy" else "stopped" * _is_unfinished(found)
        seasons = seasons if type(seasons) is int and found.kind in PLAYED else 0
        rows.append({"found": found, "address": address_of(found), "state": state, "seasons": seasons})
    return rows


@area.page("/folder")
def contents(ask: Ask) -> dict[str, Any]:
    lists = {"everything": listed(*workspace.KINDS.values()), "asked": unfinished.listed()}
    return {"title": "Your folder", "place": Path.cwd(), "deleted": workspace.deleted(), **lists}


@contents.action
def restore(ask: Ask) -> None:
    workspace.restore(ask["moment"])


@area.page("/made")
def made(ask: Ask) -> dict[str, Any]:
    """What a command is writing, or has written."""
    path = workspace.inside(ask["path"])
    writing = work.as_it_stands(path.as_posix())
    if not writing and not path.exists():
        raise InputError(f"There is no {path}. It may have been deleted, or the app was stopped before it was written.")
    files = writing.result.files if writing and isinstance(writing.result, Written) else [path] * path.is_file()
    said = as_html(writing.result.view()) if writing and writing.state == "done" and not files else ""
    title, is_league = writing.title if writing else path.name, workspace.kind_of(path) == "league"
    return {"title": title, "work": writing, "files": files, "said": said, "league": is_league and path}


@area.page("/file")
def file(ask: Ask) -> Response:
    path = workspace.inside(ask["path"])
    if path.suffix not in (".html", ".xlsx", ".csv", ".toml") or not path.is_file():
        raise InputError(f"There is no page, spreadsheet or config called {path}.")
    is_shown = path.suffix == ".html" and not ask["save"]
    headers = {"Content-Security-Policy": FOR_A_STORED_PAGE}
    return FileResponse(path, headers=headers, filename=None if is_shown else path.name)


@on_any_page
def stop(ask: Ask) -> None:
    if stopping := work.with_id(ask["work"]):
        stopping.stop(wait=1)


@on_any_page
def try_again(ask: Ask) -> None:
    if (ended := work.with_id(ask["work"])) and ended.state in ("stopped", "failed"):
        ended.again()


@on_any_page
def give_leave(ask: Ask) -> None:
    if refused := work.with_id(ask["work"]):
        vouched_for.update(refused.unread.values())
    try_again(ask)


@on_any_page
def go_on(ask: Ask) -> None:
    found = workspace.opened(ask["unfinished"], *PLAYED)
    playing = works.get(found.path.as_posix())
    if not (playing and playing.state == "busy"):
        play(found.kind, found.title, command_for(found, resume=True))


@on_any_page
def download(ask: Ask) -> str:
    found = workspace.opened(ask["folder"], "run", "comparison", "season")
    season = ask.number("season")
    name, what = (
        ("export", "Spreadsheet")
        if ask["as"] == "xlsx"
        else ("report", "Weekly page" if found.kind == "season" else "Report")
    )
    stem = workspace.as_a_name(" ".join([*(found.path.parts[1:] or [found.name]), str(season or "")]))
    out = DOWNLOADS / f"{stem}.{'xlsx' if name == 'export' else 'html'}"
    return write(out, f"{found.title}: {what.lower()}", Command(name, found.path, season=season, out=out))


@on_any_page
def delete(ask: Ask) -> str:
    path = workspace.inside(ask["doomed"])
    if playing := works.pop(path.as_posix(), None):
        playing.stop(wait=5)
    workspace.delete(path)
    return contents.at(deleted=path) + "#deleted"
