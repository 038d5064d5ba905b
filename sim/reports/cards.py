"""`sim.print_cards`: a league's cards, both decks and the charts, laid out to print."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from sim.display.html import page_file
from sim.display.results import Written
from sim.files.config import Config
from sim.kernel.packing.league import power_play_chart
from sim.kernel.packing.rosters import injury_rating
from sim.model.codes import MOST_BEHIND, SHIFTS
from sim.model.errors import a_path
from sim.model.house import Number, RuleFile
from sim.model.league import Charts, Goalie, Player, Skater, Team
from sim.model.rosters import find_teams
from sim.model.settings import FILES, Rules
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS
from sim.model.words import counted, option
from sim.playing import with_its_cards
from sim.replays.narrator import D6_CHARTS, d20_faces
from sim.runs.claims import write_page
from sim.runs.pool import Pool

MAKER = "hockeysim print-cards"

ODDS = {
    "penalty_shot": "A breakaway becomes a penalty shot (5.4)",
    "first_power_play_line": "The first power-play line goes out (8.3)",
    "empty_net": "A chance scores on an empty net (13.2)",
    "big_save": "A goalie on his game stops a goal (13.13)",
}


class Chart(NamedTuple):
    title: str
    rule: str
    headings: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    wide: bool = False


def printed_charts(charts: Charts, rules: Rules) -> list[Chart]:
    return [
        _power_play(power_play_chart(charts, rules), "8.5, 8.6, 13.5" if rules.two_units else "8.5, 8.6"),
        _d6_charts(),
        _settings(rules),
        *_optional_rules(charts, rules),
        Chart(
            "Face-off",
            "4.1",
            ["d20", "Even", "+1", "+2"],
            list(zip(range(1, 21), *(charts["faceoff"][edge] for edge in ("even", "plus_1", "plus_2")), strict=True)),
            "By the gap in the centres' ratings. H home, V visitor; SUP the better centre's team, INF the other.",
        ),
        Chart("Tendency", "5.2", ["Tendency", "Tries on a d20 of"], _tendency(charts["tendency"]["tries"])),
        Chart(
            "Penetration",
            "5.3",
            ["Penetration", *(f"Def {defense}" for defense in range(1, 6))],
            [[rating, *map(_up_to, row)] for rating, row in charts["penetration"].items()],
            "The d20 that gets inside.",
        ),
        Chart(
            "Penalty",
            "8.1",
            ["Rating", *(kind.capitalize() for kind in charts["penalty"]["AA"])],
            [[rating, *_shared_out(row).values()] for rating, row in charts["penalty"].items()],
            "A d20. In Both and Fight the carrier goes too.",
        ),
        Chart(
            "Penalty length",
            "8.1, 8.8",
            ["Penalty", "Minutes", "Cards missed"],
            [
                [kind.capitalize(), row["minutes"], row.get("cards", 0)]
                for kind, row in charts["penalty_length"].items()
            ],
        ),
        Chart("Other odds", "", ["", "d20"], [[ODDS[name], _up_to(top)] for name, top in charts["odds"].items()]),
        Chart("Injured position", "10.1", ["d20", "Position"], _runs(d20_faces(charts["injured_position"]), 1)),
        Chart("Injury length", "10.2", ["2d6", "Out for"], _runs(charts["injury_length"]["rolls"], 2)),
        Chart(
            "Injury rating",
            "1.3, 10.2",
            ["Rating", "Forward", "Defenseman", "Games missed"],
            [[name, row["forward"], row["defenseman"], row["games"]] for name, row in charts["injury_rating"].items()],
            "The fewest games played, of 82, for each rating, and the further games missed on RATING.",
        ),
        Chart("Net approach", "12.2", ["2d6", "Approach"], _runs(charts["net_approach"]["rolls"], 2)),
        Chart(
            "Outcome of a deke or shot",
            "12.2",
            ["SHOT SAVE", *STAR_SPELLINGS.values()],
            [[rating, *map(_up_to, row)] for rating, row in charts["outcome"].items()],
            "The third d6 that scores, with the shooter's SHOT across the top. This and the net approach are David "
            "Gambrill's chart.",
            wide=True,
        ),
    ]


def _span(first: int, last: int) -> str:
    return "none" if last < first else str(first) if last == first else f"{first}-{last}"


def _up_to(highest: int) -> str:
    return _span(1, highest)


def _tendency(tries: list[int]) -> list[tuple[int, str]]:
    return list(enumerate(map(_up_to, tries), 1))


def _runs(results: Iterable[str], first: int) -> list[tuple[str, str]]:
    """Each result beside the run of rolls that gives it."""
    rows = []
    for result, same in groupby(results):
        count = len(list(same))
        rows.append((_span(first, first + count - 1), result))
        first += count
    return rows


def _shared_out(shares: Mapping[str, int]) -> dict[str, str]:
    return dict.fromkeys(shares, "none") | {result: rolls for rolls, result in _runs(d20_faces(shares), 1)}


def _power_play(chart: Mapping[str, Any], rule: str) -> Chart:
    rows = [
        [
            roll,
            f"{row['at_least']} or more rated 4+" if row["test"] == "4s" else f"{row['test']} is {row['at_least']}+",
            row.get("short_handed", ""),
            *(", ".join(row[shots]) or "no shots" for shots in ("strong", "weak")),
        ]
        for roll, row in chart.items()
    ]
    return Chart(
        "Power play",
        rule,
        ["d20", "Killers' PK defense", "If met: short-handed", "If met: shots", "If not met: shots"],
        rows,
        "Where one killer is tested and the chart gives no breakaway, he has one on a d6 within his SH breakaway.",
        wide=True,
    )


def _optional_rules(charts: Charts, rules: Rules) -> Iterator[Chart]:
    """The charts of those that are in force, and a line for each that has none."""
    if rules.shift_chart:
        cards = [_span(5 * shift + 1, 5 * shift + 5) for shift in range(SHIFTS)]
        note = "Each team rolls before a period. 112-13 is line 1's LW and C, line 2's RW, pair 1's LD and pair 3's RD."
        yield Chart(
            "Shifts", "13.4", ["d6", *cards], [[roll, *row] for roll, row in charts["shifts"].items()], note, wide=True
        )
    if rules.score_effect or rules.long_change or rules.matchups or rules.home_push:
        rows = [
            [_score(behind), *(_push(rules.score_effect * behind + extra) for extra in (0, rules.long_change))]
            for behind in range(MOST_BEHIND, -MOST_BEHIND - 1, -1)
        ]
        note = "A d20 for each chance at even strength. Up: OUT and DRIVE become IN. Down: IN becomes OUT."
        yield Chart("The push", "13.6, 13.7", ["The team is", "Other periods", "Second period"], rows, note)
    if rules.pull_goalie and rules.pull_goalie_chart:
        spans = zip(charts["pull_goalie"]["first"], charts["pull_goalie"]["last"], strict=True)
        rows = [[str(behind), _span(31 - first, 31 - max(last, 1))] for behind, (first, last) in enumerate(spans, 1)]
        yield Chart("Pulling the goalie", "13.8", ["Goals behind", "Cards of the third period"], rows)
    if rules.long_absences:
        note = "For a healthy skater who is newly left out, as far as his Games allow."
        yield Chart("Absence", "13.11", ["d6", "Games"], list(enumerate(charts["absence"]["games"], 1)), note)
    lines = [
        (rules.two_units, "13.5", "By PP depth, four forwards play C, LW, RW and RD, and one defenseman LD."),
        (
            rules.play_for_the_point and rules.dump_in,
            "13.9",
            f"Playing for the point, any chance is LOSE on a d20 of {_up_to(rules.dump_in)}.",
        ),
        (rules.rest_goalies, "13.10", "Last night's starter does not start, if another goalie can."),
        (rules.playmakers_first, "13.12", "Skaters with Assist 9 come first on a split card's assists."),
        (rules.goalie_form, "13.13", "Roll a d6 for each starting goalie. On a 6 he is on his game: see Other odds."),
        (
            rules.matchups,
            "13.14",
            f"Add up each five's Defense. For each point of difference, the better five's push is {rules.matchups} up "
            "and the other's as much down.",
        ),
        (rules.regulars_play, "13.15", "Too many Games come off part-time spares, and then a sixth off each skater."),
        (rules.home_push, "13.16", f"Add {rules.home_push} to the home team's push."),
        (
            rules.overtime_push,
            "13.17",
            f"In a regular-season overtime, the only push is that IN becomes "
            f"{'REB' if rules.overtime_push > 0 else 'OUT'} on a d20 of {_up_to(abs(rules.overtime_push))}.",
        ),
    ]
    if in_force := [[rule, text] for is_on, rule, text in lines if is_on]:
        yield Chart("Other optional rules", "", [], in_force, wide=True)


def _score(behind: int) -> str:
    goals = f"{abs(behind)}{'+' if abs(behind) == MOST_BEHIND else ''}"
    return "level" if behind == 0 else f"{goals} {'behind' if behind > 0 else 'ahead'}"


def _push(push: int) -> str:
    return "none" if push == 0 else f"{'up' if push > 0 else 'down'} on {_up_to(min(abs(push), 20))}"


def _d6_charts() -> Chart:
    rows = [[f"{chart.title} ({chart.rule})", *chart.faces] for chart in D6_CHARTS.values()]
    return Chart("One die", "", ["d6", *range(1, 7)], rows, wide=True)


def _settings(rules: Rules) -> Chart:
    cells = [
        f"{name} = {str(value).lower()}" for name, value in rules.model_dump(exclude=set(FILES), mode="json").items()
    ]
    cells += [""] * (-len(cells) % 3)
    return Chart("Rules in force", "", [], [["", *cells[at : at + 3]] for at in range(0, len(cells), 3)], wide=True)


def house_chart(file: RuleFile, numbers: Mapping[str, int]) -> Chart:
    """A user's rule: its numbers as they are set, and what its file says of it."""
    rows = [[name, numbers[name]] for name, it in file.declared.items() if isinstance(it, Number)]
    about = file.about.replace("`", "") or f"{file.file_name} has no docstring to say what it does."
    return Chart(file.name, "house rule", ["Number", "Value"] * bool(rows), rows, about)


def print_cards(
    league: Path | str,
    out: Path | str,
    *,
    teams: Iterable[str] | str = (),
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    overwrite: bool = False,
) -> Written:
    """Lays out a league's charts, decks and cards as a page to print. `teams` are codes or names; all if none."""
    setup, page = Config(config, {"settings": settings, "league": league}, may_refit=True).setup(), a_path("out", out)
    setup = with_its_cards(setup, None, Pool())
    chosen = find_teams(setup.league, teams, option("teams", flag="team")) or setup.league.teams
    write_page(page, _cards_page(setup, chosen), MAKER, overwrite)
    holds = f"the charts, both decks and {counted(len(chosen), 'team')}"
    return Written(page, said=f"Wrote {page}: {holds}. Print it from a browser, at 100%.")


def _cards_page(setup: Setup, teams: Sequence[Team]) -> bytes:
    values = {
        "league": setup.league,
        "rosters": [_roster(setup, team) for team in teams],
        "action_deck": setup.charts["action_deck"]["cards"],
        "split_deck": setup.charts["split_deck"]["cards"],
        "charts": [
            *printed_charts(setup.charts, setup.settings.rules),
            *(house_chart(file, setup.settings.house) for file in setup.house),
        ],
    }
    return page_file("reports/cards.html", MAKER, **values)


def _roster(setup: Setup, team: Team) -> dict[str, Any]:
    """In the order in which rules 2.2 and 2.5 rank them."""
    cards = [card for card in setup.league.players if card.team == team.team and not card.sits_out]
    skaters = sorted((card for card in cards if isinstance(card, Skater)), key=lambda s: (s.is_defenseman, s.depth))
    goalies = sorted((card for card in cards if isinstance(card, Goalie)), key=lambda goalie: -goalie.start_pct)
    return {
        "team": team,
        "skaters": [(card, _skater_ratings(setup, card), _coaching(card)) for card in skaters],
        "goalies": [(card, _goalie_ratings(card), _coaching(card)) for card in goalies],
    }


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
