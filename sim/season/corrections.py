"""Rule 17.6: a correction replaces one game and no other result, and says what follows from it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.kernel.ongoing import Changes, Ongoing, Played
from sim.model.codes import ENDINGS
from sim.model.errors import InputError
from sim.model.words import a_few, counted, final_score
from sim.season.books import Book, Entry
from sim.season.entry import read_scoresheet
from sim.season.forms import Form
from sim.season.lineups import as_handed_out, as_it_was_played, upcoming


def corrected(book: Book, old: Played, form: Form) -> tuple[Entry, list[str], list[str]]:
    """The step, which the book now has; what had to be guessed; and what it changed."""
    meeting, was = old.meeting, book.season
    then = book.before(meeting.game, corrected=True)
    that_day = upcoming(then, meeting)
    sheets = [*book.sheets_for(meeting), as_it_was_played(old, book.codes)]
    checked, guesses = read_scoresheet(form, as_handed_out(that_day, sheets), book.former_names())
    new = then.by_hand(meeting, checked)
    new.excused = [card for card in old.excused if card in new.players()]
    said = f"Corrected {book.describe(meeting)}, from {_score(old)} to {_score(new)}."
    step = {"step": "correct", "said": said, "games": [new], "scoresheet": checked}
    add_if_the_playoffs_stand(book, step | {"counters": _counters_today(then, was, old, new)})
    standings = list(changes_in_the_standings(was, book.season)) or ["The standings are as they were."]
    return book.steps[-1], guesses, [*standings, *_for_other_games(was, book.season, meeting.game)]


def add_if_the_playoffs_stand(book: Book, step: Entry) -> None:
    def drawn(season: Ongoing) -> list[set[frozenset[int]]]:
        season.to_play()
        return [set(map(frozenset, pairs)) for pairs in season.rounds]

    begun = drawn(book.season)[: max((game.meeting.playoff_round for game in book.season.games.values()), default=0)]
    book.add(step)
    now = drawn(book.season)
    for number, pairs in enumerate(begun, 1):
        if now[number - 1 : number] != [pairs]:
            raise InputError(
                f"that would change who meets whom in playoff round {number}, which has begun; "
                "first take back that round's games with `season undo`"
            )


def _score(played: Played) -> str:
    game = played.rows["games"][0]
    return final_score(game["visitor_goals"], game["home_goals"], ENDINGS[game["ending"]])


def _counters_today(then: Ongoing, today: Ongoing, old: Played, new: Played) -> Changes:
    """House rules' counters, had the new game been played. `then` stands before it, and is used up.

    The two teams' later games stand, but the rules before and after each are asked what the difference comes to.
    """

    def after(played: Played) -> np.ndarray:
        with then.before(played.meeting):
            then.change(played.changed)
            return then.counters().copy()

    gap = after(new) - after(old)
    differs, games = gap != 0, list(today.games.values())
    for later in games[list(today.games).index(old.meeting.game) :]:
        if not gap.any():
            break
        if later is not old and later.players() and set(later.meeting.teams) & set(old.meeting.teams):
            gap = then.counters_after(later, gap) - then.counters_after(later, 0)
        then.count(later)
    return today.counters_as_changes(today.counters() + gap, differs | (gap != 0))


def changes_in_the_standings(was: Ongoing, now: Ongoing) -> Iterator[str]:
    def line(record: Any) -> str:
        parts = ["wins", "losses", "ot_losses"] + ["ties"] * bool(record["ties"])
        games = "–".join(str(record[name]) for name in parts)
        goals = f"goals {record['goals_for']}–{record['goals_against']}"
        return f"number {record['league_rank']} with {counted(record['points'], 'point')} ({games}, {goals})"

    for code, old, new in zip(now.codes, was.tables()["standings"], now.tables()["standings"], strict=True):
        if line(old) != line(new):
            yield f"{code} was {line(old)}, and is {line(new)}."
    for number, pairs in enumerate(now.rounds, 1):
        for pair in pairs:
            if (wins := now.wins_in(number, pair)) != was.wins_in(number, pair):
                yield f"The series now stands {now.codes[pair[0]]} {wins[0]}, {now.codes[pair[1]]} {wins[1]}."


def _for_other_games(was: Ongoing, now: Ongoing, corrected: int) -> Iterator[str]:
    would: dict[tuple[int, str], list[str]] = {}
    for game in (game for game in now.hurt_for if game != corrected):
        hurt = [set(season.hurt_for[game].tolist()) for season in (was, now)]
        tired = [set(season.tired_for[game]) for season in (was, now)]
        played = set(now.games[game].players())
        differences = {
            "would have missed": (hurt[1] - hurt[0]) & played,
            "could have played in": hurt[0] - hurt[1] - played,
            "would have been fatigued from the start of": tired[1] - tired[0],
            "would not have been fatigued at the start of": tired[0] - tired[1],
        }
        for what, cards in differences.items():
            for card in cards:
                would.setdefault((card, what), []).append(str(game))
    players = now.setup.league.players
    for (card, what), games in would.items():
        yield f"{players[card].name} {what} game{'s' * (len(games) > 1)} {a_few(games, 12)}."
    for card, player in enumerate(players):
        if (left := now.games_hurt(card)) != was.games_hurt(card):
            yield f"{player.name} now has {counted(left, 'game')} to miss."
    yield "Every other game stands as it was played."
