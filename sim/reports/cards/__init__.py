"""`sim.print_cards`: all that a game at the table needs, laid out to print."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim.display.html import page_file
from sim.display.results import Written
from sim.files.config import Config
from sim.files.league import BUILTIN
from sim.kernel.packing.rosters import injury_rating
from sim.model.codes import PERIOD_CARDS
from sim.model.errors import InputError, a_path
from sim.model.house import Number, RuleFile
from sim.model.league import Goalie, Player, Skater, Team
from sim.model.rosters import find_teams
from sim.model.settings import FILES, Rules, as_sentence, title_of
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS
from sim.model.words import counted, option
from sim.playing import with_its_cards
from sim.reports.cards.charts import in_play, printed_charts, up_to
from sim.reports.cards.example import worked_example
from sim.runs.claims import holds_a_season, write_page
from sim.runs.pool import Pool
from sim.season.office import todays_setup

MAKER = "hockeysim print-cards"


def print_cards(
    league: Path | str,
    out: Path | str,
    *,
    teams: Iterable[str] | str = (),
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    overwrite: bool = False,
) -> Written:
    """Lays out a league's rules, charts, decks and cards to print. `teams` are codes or names; all if none.

    `league` may be a league's season, which gives its rules and today's rosters.
    """
    page = a_path("out", out)
    if not isinstance(league, str | Path) or league in BUILTIN or not holds_a_season(Path(league)):
        setup = Config(config, {"settings": settings, "league": league}, may_refit=True).setup()
        setup = with_its_cards(setup, None, Pool())
    elif config or settings:
        raise InputError(f"{league} is a season, which has its own rules; leave out the config and the settings")
    else:
        setup = todays_setup(Path(league))
    chosen = find_teams(setup.league, teams, option("teams", flag="team")) or setup.league.teams
    write_page(page, kit_page(setup, chosen), MAKER, overwrite)
    holds = f"how to play, the charts, a scoresheet, both decks and {counted(len(chosen), 'team')}"
    return Written(page, said=f"Wrote {page}: {holds}. Print it from a browser, at 100%.")


def kit_page(setup: Setup, teams: Sequence[Team]) -> bytes:
    rules = setup.settings.rules
    values = {
        "league": setup.league,
        "rules": rules,
        "season": setup.settings.season,
        "has": in_play(setup),
        "d20": {name: up_to(highest) for name, highest in setup.charts["odds"].items()},
        "major_cards": min(setup.charts["penalty_length"]["major"]["cards"], PERIOD_CARDS),
        "up_to": up_to,
        "unbroken": _unbroken,
        "example": worked_example(setup, teams),
        "unusual": _unusual_settings(rules),
        "house": {file.name: _house_rule(file, setup.settings.house) for file in setup.house},
        "charts": printed_charts(setup),
        "action_deck": setup.charts["action_deck"]["cards"],
        "split_deck": setup.charts["split_deck"]["cards"],
        "rosters": [(team, faces_of(setup, team)) for team in teams],
    }
    return page_file("reports/cards/kit.html", MAKER, **values)


def _unbroken(html: str) -> str:
    """A browser would end a line in the middle of 1-8 or IN-LW."""
    return re.sub(r"\b[A-Z\d]+-[A-Z\d]+\b", r"<span>\g<0></span>", str(html))


def _unusual_settings(rules: Rules) -> list[str]:
    changed = rules.model_dump(exclude=set(FILES), exclude_defaults=True)
    return [as_sentence(f"rules.{name}", value) for name, value in changed.items()]


def _house_rule(file: RuleFile, numbers: Mapping[str, int]) -> list[str]:
    """Its docstring's paragraphs, with the value beside each number that they name, and a sentence for any other."""
    about, others = file.about or f"{file.file_name} has no docstring to say what it does.", ""
    for name in (name for name, it in file.declared.items() if isinstance(it, Number)):
        if f"`{name}`" not in about:
            others += f"{as_sentence(f'house.{name}', numbers[name])} "
        about = about.replace(f"`{name}`", f"{title_of(f'house.{name}').lower()} (here {numbers[name]})")
    return [*about.replace("`", "").split("\n\n"), others.strip()]


class Face(NamedTuple):
    """What card.html prints."""

    card: Skater | Goalie
    team: Team
    ratings: list[tuple[str, Any]]
    coaching: list[str]


def faces_of(setup: Setup, team: Team) -> list[Face]:
    """In the order in which rules 2.2 and 2.5 rank them."""
    cards = [card for card in setup.league.players if card.team == team.team and not card.sits_out]
    skaters = sorted((card for card in cards if isinstance(card, Skater)), key=lambda s: (s.is_defenseman, s.depth))
    goalies = sorted((card for card in cards if isinstance(card, Goalie)), key=lambda goalie: -goalie.start_pct)
    faces = [Face(card, team, _skater_ratings(setup, card), _coaching(card)) for card in skaters]
    return faces + [Face(card, team, _goalie_ratings(card), _coaching(card)) for card in goalies]


def _skater_ratings(setup: Setup, skater: Skater) -> list[tuple[str, Any]]:
    """One for each row of the table that they stand beside."""
    return [
        ("Offense", skater.offense),
        ("Defense (PK)", f"{skater.defense} ({skater.pk_defense or skater.defense})"),
        ("Penetration", skater.penetration),
        ("Tendency", skater.tendency),
        ("Face-off", skater.faceoff),
        ("Assist", f"{skater.assist}{'*' * skater.assist_star}"),
        ("Penalty", skater.penalty),
        ("PIM", skater.pim),
        ("SH breakaway", skater.sh_breakaway),
        ("Point", skater.point or "no"),
        ("Injury", injury_rating(skater, setup.league.season_games, setup.charts)),
        ("SHOT", STAR_SPELLINGS[skater.shot_stars]),
    ]


def _goalie_ratings(goalie: Goalie) -> list[tuple[str, Any]]:
    return [
        ("Start %", f"{goalie.start_pct:g}"),
        ("Fatigue", goalie.fatigue),
        ("SHOT SAVE", STAR_SPELLINGS[goalie.save_stars]),
    ]


def _coaching(card: Player) -> list[str]:
    """Rules 15.1 to 15.3, where the card has them."""
    headings = {
        "line": "Line",
        "pk_depth": "PK depth",
        "shootout_order": "Shooter",
        "first_game": "From game",
        "last_game": "To game",
    }
    return [f"{heading} {value}" for name, heading in headings.items() if (value := getattr(card, name, None))]
