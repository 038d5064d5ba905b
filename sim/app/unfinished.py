"""Some work stores nothing until it ends. Its form is kept meanwhile, so that one click sends it again."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlencode

from sim.app import work, workspace
from sim.app.pages import Action, Ask, Mistaken, on_any_page
from sim.app.work import Work, works
from sim.files.text import read_text
from sim.model.errors import InputError

FORMS = Path("unfinished")

_actions: dict[str, Action] = {}  # a kept form may be anybody's, so it can ask only for these


def may_begin_again(action: Action) -> Action:
    _actions[action.__name__] = action
    return action


def keep(begun: Work, action: Action, ask: Ask) -> None:
    fields = ask.query | ask.form | {"format": ["1"], "form": [action.__name__], "once": [], "title": [begun.title]}
    if begun.state == "busy":
        workspace.write(file := FORMS / f"{begun.id}.txt", urlencode(fields, doseq=True).encode(), keep_old=False)
        begun.when_it_is_over(lambda: file.unlink(missing_ok=True))


def _form(file: Path) -> Ask:
    return Ask("", parse_qs(read_text(workspace.inside(file))))


def listed() -> dict[Path, str]:
    """The title of each that is not in hand."""
    busy, titles = {it.id for it in [*works.values()] if it.state == "busy"}, dict[Path, str]()
    for file in sorted(FORMS.glob("*.txt")):
        with suppress(InputError):  # it has just ended, or is a link
            titles |= {} if file.stem in busy else {file: _form(file)["title"]}
    return titles


@on_any_page
def begin_again(ask: Ask) -> str | None:
    if (file := Path(ask["kept"])) not in listed() or (kept := _form(file))["form"] not in _actions:
        raise InputError("That is no longer waiting to be begun.")
    if stopped := work.with_id(file.stem):
        del works[stopped.key]  # or its name would count as taken
    try:
        address = _actions[kept["form"]](kept)
    except Mistaken:
        raise InputError("\n".join(kept.faults.values())) from None
    if file in listed():  # it has been kept anew if it is in hand under the same name
        file.unlink(missing_ok=True)
    return address
