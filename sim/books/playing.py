"""Playing a journal's steps, and finding how far the next one goes."""

import datetime
import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from sim.books.journal import Step
from sim.kernel.builds import is_compiled
from sim.kernel.ongoing import Ongoing
from sim.kernel.season.calendar import play_seasons
from sim.model.codes import NULL
from sim.model.errors import InputError
from sim.model.moves import apply_moves, find_cards
from sim.model.settings import Move
from sim.model.setup import Setup

FEW_GAMES = 200  # on a fresh install, these are interpreted sooner than the kernel is compiled


def played(setup: Setup, steps: Iterable[Step], last_game: int | None = None, number: int = 1) -> Ongoing:
    """The season after these steps; or as it stood, moves and all, when the game after `last_game` began."""
    few = last_game is not None and last_game <= FEW_GAMES
    season = Ongoing(setup, number, interpret=few and not is_compiled(play_seasons, setup.house))
    _pass_kept_games(season, last_game)
    for step in steps:
        if season.game == last_game and step["step"] != "move":
            break
        take(season, step, last_game)
        if step["step"] == "play" and season.game < step["to"]:
            break
    return season


def take(season: Ongoing, step: Step, last_game: int | None = None) -> None:
    if step["step"] == "play":
        season.play_to(step["to"] if last_game is None else min(step["to"], last_game))
    elif step["step"] == "enter":
        season.enter(step["scoresheet"])
    else:
        _move(season, Move(player=step["player"], to=step["to"], depth=step["depth"]))
    _pass_kept_games(season, last_game)


def _pass_kept_games(season: Ongoing, last_game: int | None) -> None:
    """Rule 14.6. So the next game is always one that is to be played."""
    game, kept = season.game, season.schedule["kept"][:last_game]
    while game < len(kept) and kept[game]:
        game += 1
    if game > season.game:
        season.play_to(game)


def _move(season: Ongoing, move: Move) -> None:
    """Rule 17.3. It takes the place of any earlier move of his."""
    source, settings = season.setup.source, season.setup.settings
    cards = find_cards(source, move.player, "the player")
    others = [each for each in settings.moves if find_cards(source, each.player, "the player") != cards]
    settings = settings.model_copy(update={"moves": [*others, move]})
    try:
        league, _ = apply_moves(source, settings)
    except InputError as error:
        said = re.sub(r"moves\[\d+\]\.| in \w+\.csv", lambda found: "--" * found[0].startswith("moves"), str(error))
        raise InputError(said.replace("after the moves", "after this move")) from None
    season.move(replace(season.setup, league=league, settings=settings), cards)


def play_up_to(season: Ongoing, teams: Collection[str]) -> None:
    """To the next game of one of these teams, or else to the end."""
    numbers = {season.codes.index(team) for team in teams}
    left = season.schedule[season.game :][["visitor", "home", "kept"]].tolist()
    others = next((at for at, (*sides, kept) in enumerate(left) if numbers.intersection(sides) and not kept), len(left))
    season.play_to(season.game + others)
    while not season.finished and set(teams).isdisjoint(season.next_teams()):
        season.play_to(season.game + 1)


def play_through(season: Ongoing, day: datetime.date) -> None:
    """The playoffs have no dates, so this never reaches them."""
    dates = season.schedule["date"]
    if (dates == NULL).all():
        raise InputError("this league's schedule has no dates, so --until cannot be used; use --games")
    season.play_to(next((game for game, date in enumerate(dates) if date > day.toordinal()), len(dates)))


def play_some(season: Ongoing, games: int) -> None:
    """Kept results do not count among them."""
    to_play = [game for game, kept in enumerate(season.schedule["kept"], 1) if game > season.game and not kept]
    beyond = min(games - len(to_play), 1_000_000)
    season.play_to(to_play[games - 1] if beyond <= 0 else max(season.game, len(season.schedule)) + beyond)
