"""`refit = true`: a league's cards, fitted again under the rules that they are about to be played by."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from sim.cardmaker.adjustments import Trial
from sim.cardmaker.fit import CardMaker, play_trial
from sim.files.charts import full_charts
from sim.files.config import setup_for
from sim.files.league import league_settings, read_league
from sim.importers.checks import goals_agree
from sim.importers.real import RealGoalie, RealSeason, RealSkater
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError
from sim.model.league import Goalie, League, Player, Skater
from sim.model.setup import Setup, resolved
from sim.runs.folder import RunFolder
from sim.runs.pool import Pool, progress_bar

_SEASONS_TO_MEASURE = 400
_NEEDED = {Skater: {"games", "goals", "assists"}, Goalie: {"games", "goals_against"}}
_EDITED = "The league's cards have been edited, so the refit holds what they do now, and not their real statistics."


def refitted(setup: Setup, baseline: Setup | None, pool: Pool, resume: bool = False, quiet: bool = False) -> Setup:
    """The setup with new cards. Its rules and charts stay as they are.

    A card with no statistics is held to what it does under the rules of `baseline`, or else under its league's own.
    Fitting edited cards to their statistics would undo the edits, so they are held to what they do under its own.
    """
    league = _under_the_rules_of(setup, setup.source)
    before = _under_the_rules_of(baseline, setup.source) if baseline and not setup.source.edited else setup.source
    cards = _kept_cards(setup) if resume else None
    if cards is None:
        check_house_rules(setup.house)
        cards = _fitted(league, before, pool, quiet)
    league = replace(league, skaters=cards.skaters, goalies=cards.goalies).as_fitted()
    notes = (*setup.notes, *[_EDITED] * setup.source.edited)
    return replace(resolved(league, setup.settings, setup.charts, setup.house), notes=notes)


def _under_the_rules_of(setup: Setup, league: League) -> League:
    """It keeps its own season, which is the one that its cards describe."""
    given = {"rules": setup.settings.rules.model_dump(exclude_defaults=True), "house": setup.settings.house}
    usual = full_charts()
    changed = {name: {k: v for k, v in table.items() if v != usual[name][k]} for name, table in setup.charts.items()}
    charts = {name: table for name, table in changed.items() if table}
    return replace(league, settings=league_settings({**league.settings, **given}), charts=charts, house=setup.house)


def _kept_cards(setup: Setup) -> League | None:
    """Those of the run that is being resumed, if they are of the same men."""

    def men(league: League) -> list[Any]:
        return [(card.team, card.name, card.real) for card in league.players]

    with suppress(InputError):  # a fit gives the same cards again, which mends a damaged copy
        if RunFolder(setup.settings.out).manifest()["settings"].get("refit"):
            kept = read_league(setup.settings.out / "league")
            return kept if men(kept) == men(setup.source) else None
    return None


def _fitted(league: League, before: League, pool: Pool, quiet: bool) -> League:
    known = [_has_statistics(league, card) for card in league.players]
    if not any(known) and _under_the_rules_of(setup_for(before), before) == league:
        return league
    trial = None
    if not all(known):
        check_house_rules(before.house)
        with progress_bar("Measuring cards", _SEASONS_TO_MEASURE, quiet=quiet) as advance:
            trial = play_trial(before, 1, _SEASONS_TO_MEASURE, pool, advance)
    maker = CardMaker(_season_of(league, trial), again=league)
    with progress_bar("Fitting cards", maker.seasons, quiet=quiet) as advance:
        return maker.fit(advance, pool)


def _has_statistics(league: League, card: Player) -> bool:
    return not league.edited and _NEEDED[type(card)] <= card.real.keys()


def _season_of(league: League, trial: Trial | None) -> RealSeason:
    """The statistics on the cards. Those that have none are given their figures in the trial."""
    measured = not any(_has_statistics(league, card) for card in league.players)
    teams, stretch = list(league.teams), {}
    if trial:
        for row, team in enumerate(league.teams):
            games = team.real.get("games") or league.season_games
            stretch[team.team] = games / trial.teams["games"][row]
            if measured:
                played = _in_trial(trial.teams, row, stretch[team.team])
                teams[row] = replace(team, real={**played, "pp_chances": played["power_plays"]})

    def player(kind: type, card: Player, row: int, **more: Any) -> Any:
        figures = dict(card.real)
        if trial and not _has_statistics(league, card):
            figures = _in_trial(trial.skaters if kind is RealSkater else trial.goalies, row, stretch[card.team])
        figures = {field.name: figures[field.name] for field in fields(kind) if field.name in figures}
        who = {name: getattr(card, name) for name in ("team", "name", "person", "first_game", "last_game")}
        return kind(**figures | who | more)

    skaters = tuple(player(RealSkater, card, row, positions=card.positions) for row, card in enumerate(league.skaters))
    goalies = tuple(player(RealGoalie, card, row) for row, card in enumerate(league.goalies))
    attempts = trial.shootouts["attempts"] if trial and measured else 0
    return RealSeason(
        name=league.name,
        season_games=league.season_games,
        forwards=league.forwards,
        defensemen=league.defensemen,
        teams=tuple(teams),
        skaters=skaters,
        goalies=goalies,
        short_benches=goals_agree(sum(man.goals for man in skaters), sum(man.goals_against for man in goalies)),
        measured=measured,
        shootout_conversion=float(trial.shootouts["goals"] / attempts) if trial and attempts else None,
    )


def _in_trial(table: dict[str, Any], row: int, stretch: float) -> dict[str, float]:
    """One row, by the names of real statistics. Expected goals stand for goals."""
    figures = {name: float(column[row] * stretch) for name, column in table.items()}
    expected = {name.removeprefix("expected_"): mean for name, mean in figures.items() if name.startswith("expected_")}
    return figures | expected | ({"minutes": figures["toi_s"] / 60} if "toi_s" in figures else {})
