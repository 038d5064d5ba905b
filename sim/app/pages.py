"""How a function becomes a page, and another the answer to one of its forms."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, TypeVar, cast
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from sim.app import work
from sim.app.wording import TEMPLATES
from sim.app.workspace import as_a_name
from sim.files.text import MAX_FILE_BYTES
from sim.model.errors import InputError, Message
from sim.model.values import Unfit
from sim.model.words import shown

Value = TypeVar("Value")
MOST_FIELDS, MOST_FILES = 5000, 8
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".json", ".html", ".htm")
STATIC = {"app.css": "text/css", "app.js": "text/javascript"}

_acting = threading.Lock()  # one form at a time, however many tabs there are
_answered: dict[str, str] = {}  # where each form that has been acted on led


def link(path: str, /, **query: Any) -> str:
    given = {name: it.as_posix() if isinstance(it, Path) else it for name, it in query.items() if it or it == 0}
    return f"{path}?{urlencode(given, doseq=True, safe='/')}" if given else path


TEMPLATES.globals.update(link=link, most_bytes=MAX_FILE_BYTES, started=secrets.token_hex(4))


class Upload(NamedTuple):
    name: str
    content: bytes

    @property
    def safe_name(self) -> str:
        """It may say which season the file is of. The readers go by what is in a file, and not by its suffix."""
        name = PureWindowsPath(self.name)
        return as_a_name(name.stem) + (name.suffix.lower() if name.suffix.lower() in TABLES else ".csv")


class Mistaken(Exception):
    """What was typed has faults, which `Ask.faults` names."""


@dataclass
class Ask:
    """A request. `ask["name"]` is a field of its form, or else of its address, and is blank if there is none."""

    path: str
    query: dict[str, list[str]]
    form: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, Upload] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # by field; those of the whole form are under ""
    drawing: str = ""  # the action of the form that the template is in

    def __getitem__(self, name: str) -> str:
        return [*self.every(name), ""][0].strip()

    def every(self, name: str) -> list[str]:
        return self.form.get(name) or self.query.get(name, [])

    def number(self, name: str) -> int | None:
        """Of a field that the app's own links fill in. Anything else counts as blank."""
        return int(self[name]) if self[name].isdecimal() and len(self[name]) < 20 else None

    @property
    def here(self) -> str:
        return link(self.path, **self.query)

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """What is wrong in the block is shown beside that field, and the rest of the form is still looked at."""
        try:
            yield
        except Unfit as fault:
            self.faults[name] = f"{shown(self[name]) if self[name] else 'A blank'} {fault}."
        except InputError as error:
            self.faults[name] = error.text

    def read(self, name: str, reader: Callable[[str], Value]) -> Value:
        """Call `check` before using what it gives."""
        with self.blaming(name):
            return reader(self[name])
        return cast(Value, None)

    def check(self) -> None:
        if self.faults:
            raise Mistaken

    def begin_form(self, action: str) -> str:
        """Gives the word by which a second sending of the form is known."""
        self.drawing = action
        return secrets.token_urlsafe(12)

    @property
    def is_drawing_what_was_sent(self) -> bool:
        return bool(self.form) and self.drawing == self["form"]


Action = Callable[[Ask], str | None]


@dataclass
class Page:
    """`view` gives the values for the macro of its name, with the page's `title`. It must change nothing."""

    area: "Area"
    path: str
    tab: str
    view: Callable[[Ask], dict[str, Any] | Response]
    actions: dict[str, Action] = field(default_factory=dict)

    def action(self, function: Action) -> Action:
        """It answers the page's form of its name, and gives the address to go to, if that is another."""
        self.actions[function.__name__] = function
        return function

    def at(self, **query: Any) -> str:
        return link(self.path, **query)


@dataclass
class Area:
    """An entry of the menu, which leads to its first page. Pages with a `tab` are listed under it."""

    title: str
    template: str
    pages: list[Page] = field(default_factory=list)

    def page(self, path: str, tab: str = "") -> Callable[[Callable[[Ask], Any]], Page]:
        def register(view: Callable[[Ask], Any]) -> Page:
            self.pages.append(Page(self, path, tab, view))
            return self.pages[-1]

        return register


everywhere: dict[str, Action] = {}  # the actions that any page's forms may name
_menu: list[Area] = []


def on_any_page(function: Action) -> Action:
    everywhere[function.__name__] = function
    return function


def routes(areas: Sequence[Area]) -> list[Route]:
    _menu[:] = areas
    pages = [Route(it.path, partial(_answer, it), methods=["GET", "POST"]) for area in areas for it in area.pages]
    return [*pages, *(Route(f"/{name}", partial(_static, name)) for name in STATIC)]


async def _answer(page: Page, request: Request) -> Response:
    ask = _asked(request)
    if request.method != "POST":
        return await run_in_threadpool(_show, page, ask)
    async with request.form(max_fields=MOST_FIELDS, max_files=MOST_FILES) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                ask.form.setdefault(name, []).append(value)
            elif value.filename:
                ask.files[name] = Upload(value.filename, await value.read())
    return await run_in_threadpool(_act, page, ask)


def _asked(request: Request) -> Ask:
    return Ask(request.url.path, {name: request.query_params.getlist(name) for name in request.query_params})


def _act(page: Page, ask: Ask) -> Response:
    """A form is acted on once, and then the browser is sent on, so that nothing is done again by reloading."""
    action = (everywhere | page.actions).get(ask["do"] or ask["form"])
    with _acting:
        try:
            if action is None:
                raise InputError("This page has no such button.")
            address = _answered.get(ask["once"]) or action(ask) or ask.here
            if ask["once"]:
                _answered[ask["once"]] = address
            return RedirectResponse(address, 303)
        except Mistaken:
            pass
        except (Message, OSError) as error:
            ask.faults[""] = work.explained(error)
    return _show(page, ask, 422)


def _show(page: Page, ask: Ask, status: int = 200) -> Response:
    try:
        values = page.view(ask)
        return values if isinstance(values, Response) else _framed(page, ask, values, status)
    except (Message, OSError) as error:
        return _framed(page, ask, {"title": "This cannot be shown", "trouble": work.explained(error)}, 404)


def _framed(page: Page | None, ask: Ask, values: dict[str, Any], status: int) -> Response:
    frame = {"ask": ask, "page": page, "menu": _menu, "in_hand": work.in_hand()}
    html = TEMPLATES.get_template("app/templates/frame.html").render(frame | values)
    return HTMLResponse(html.encode(errors="replace"), status)


def not_found(request: Request, error: Exception) -> Response:
    return _framed(
        None, _asked(request), {"title": "There is no such page", "trouble": "Choose one from the menu."}, 404
    )


def went_wrong(request: Request, error: Exception) -> Response:
    return _framed(None, _asked(request), {"title": "Sorry", "trouble": work.explained(error)}, 500)


async def _static(name: str, request: Request) -> Response:
    return Response(_put_together(name), media_type=STATIC[name], headers={"Cache-Control": "private, max-age=86400"})


@cache
def _put_together(name: str) -> str:
    return str(TEMPLATES.get_template(f"app/templates/{name}").render())
