"""Small runs of every kind that a summary, a plot or a page has to cope with."""

import warnings
from dataclasses import replace
from unittest import mock

import sim
from tests.places import SAMPLE

ODD_NAMES = ("<script>alert(1)</script>", "[bold]B[/bold] $x$ $\\no$", "{{ 7 * 7 }} & 山田", "Long " * 15 + "Name")
NOTICE = "Figures by <b>someone</b> else."
TRADED = "Moved Man"


def _sample():
    from sim.files.league import read_league

    return read_league(SAMPLE)


def _traded(league):
    """The best skaters of the first two teams are one man."""
    skaters = list(league.skaters)
    for team in league.teams[:2]:
        best = next(n for n, card in enumerate(skaters) if card.team == team.team and card.depth == 1)
        skaters[best] = replace(skaters[best], name=TRADED, person="moved")
    return replace(league, skaters=tuple(skaters))


def _odd(league):
    def renamed(cards):
        return tuple(replace(card, name=ODD_NAMES[n % len(ODD_NAMES)]) for n, card in enumerate(cards))

    teams, skaters, goalies = map(renamed, (league.teams, league.skaters, league.goalies))
    skaters = tuple(replace(card, real={"games": 60, "goals": n % 30}) for n, card in enumerate(skaters))
    return replace(league, name=ODD_NAMES[0], notice=NOTICE, teams=teams, skaters=skaters, goalies=goalies)


def _scored(league, games):
    """The home team won the first games 9-0."""
    scored = tuple(replace(game, home_goals=9, visitor_goals=0) for game in league.schedule[:games])
    return replace(league, schedule=scored + league.schedule[games:])


def _sized(league, size):
    first, codes = league.teams[0], [f"T{n}" for n in range(size)]

    def copies(cards):
        own = [card for card in cards if card.team == first.team]
        return tuple(replace(card, team=code, person=f"{code} {card.person}") for code in codes for card in own)

    teams = tuple(replace(first, team=code, name=f"Team {code}") for code in codes)
    return replace(league, teams=teams, skaters=copies(league.skaters), goalies=copies(league.goalies), schedule=())


# Each one's league, from the sample, and its settings.
RUNS = {
    "plain": (_traded, {"seasons": 20}),
    "modern": (_traded, {"seasons": 3, "rules.pull_goalie": True, "season.playoff_teams": 6, "detail": "plays"}),
    "no box scores": (_traded, {"seasons": 20, "detail": "seasons"}),
    "ties": (_traded, {"rules.shootout": "none", "rules.overtime_cards": 0, "season.playoffs": "none"}),
    "no fatigue or injuries": (_traded, {"rules.fatigue": False, "rules.injuries": False}),
    "one season": (_traded, {"seasons": 1}),
    "partial": (_traded, {"seasons": 6}),
    "kept": (lambda league: _scored(league, 200), {"season.keep_results": True}),
    "all kept": (lambda league: _scored(league, len(league.schedule)), {"season.keep_results": True}),
    "two teams": (lambda league: _sized(league, 2), {"season.games": 1}),
    "128 teams": (lambda league: _sized(league, 128), {"season.games": 2, "seasons": 2}),
    "odd names": (_odd, {}),
}


def opened(name, folder):
    from sim.files.league import write_league

    out, (change, settings) = folder / name / "run", RUNS[name]
    if not out.exists():
        write_league(change(_sample()), folder / name / "league")
        with mock.patch("sim.runs.jobs.GAMES_A_PART", 1200):  # three seasons, so that a run has several parts
            sim.run(league=folder / name / "league", out=out, workers=1, quiet=True, settings={"seasons": 4} | settings)
        if name == "partial":
            min((out / "games").iterdir()).unlink()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is a partial run")
        return sim.load(out)


def as_odds(share):
    """As a page gives odds that are not certain."""
    return {0: "<0.1%", 1: ">99.9%"}.get(share, f"{share:.1%}")


def compared(folder, variants, **settings):
    return sim.compare(
        out=folder, workers=1, quiet=True, settings={"league": SAMPLE, "seasons": 8, "variants": variants} | settings
    )
