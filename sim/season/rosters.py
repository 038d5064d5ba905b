"""Steps that change who plays for whom, and how: moves and trades (rule 17.3), and a manager's orders (17.5)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sim.model.codes import POSITIONS
from sim.model.errors import InputError
from sim.model.league import MAX_PLAYERS_A_TEAM, Goalie, Player, names_of
from sim.model.rosters import FEWEST, find_cards, find_team, group_of
from sim.model.values import Unfit, choice, team_code, whole
from sim.model.words import listed, one_of, option, shown
from sim.season import forms
from sim.season.books import Book, Entry, after_moves
from sim.season.forms import Row
from sim.season.lineups import Names

PLACES = [f"{line}{place}" for line in "1234" for place in POSITIONS[:3]]
PLACES += [f"{pair}{place}" for pair in "123" for place in POSITIONS[3:]]
RANKS = ("pp_depth", "pk_depth", "shootout_order")
NO_ORDERS: dict[str, Any] = {"line": "", **dict.fromkeys(RANKS), "starts": "", "sits": False}


def find_man(book: Book, typed: str) -> tuple[Player, list[int], str | None]:
    """His first card, the `player_id` of each, and the team that he is with today."""
    season = book.season
    cards = find_cards(season.setup.league, str(typed), "the player")
    teams = (season.codes[team] for card in cards if card in season.roster(team := season.team_of[card]))
    return season.setup.league.players[cards[0]], cards, next(teams, None)


def a_move(book: Book, player: str, to: str, depth: int | None = None) -> dict[str, Any]:
    league = book.season.setup.league
    man, cards, now = find_man(book, player)
    try:
        depth = None if depth is None else whole(1, MAX_PLAYERS_A_TEAM)(depth)
    except Unfit as fault:
        raise InputError(f"{option('depth')} {shown(depth)} {fault}") from None
    sits = to == "out" or (to.lower() == "out" and to not in book.codes)
    team = "out" if sits else find_team(league, to, option("to")).team
    if team == now and depth is None:
        raise InputError(f"{man.name} is with {team} already")
    if sits and all(league.players[card].sits_out for card in cards):
        raise InputError(f"{man.name} sits out already; to bring him back, move him to a team")
    return {"player": man.person, "to": team, "depth": depth}


def a_trade(book: Book, players: Iterable[str], to: Mapping[str, str]) -> list[dict[str, Any]]:
    """Men who are given no team are on two teams, and change places."""
    men = [(typed, find_man(book, typed)[2]) for typed in players]
    teams = list(dict.fromkeys(team for _, team in men))
    if not men and not to:
        raise InputError("name the players who are traded")
    if men and (len(teams) != 2 or None in teams):
        where = listed(f"{typed} is with {team or 'no team'}" for typed, team in men)
        advice = f"say where each goes, as in {option('to', {str(men[0][0]): book.codes[0]})}"
        raise InputError(f"a swap is between two teams, and {where}; {advice}")
    goes = [*((typed, teams[team == teams[0]]) for typed, team in men), *to.items()]
    moves = [a_move(book, typed, str(team)) for typed, team in goes]
    for person, times in Counter(move["player"] for move in moves).items():
        if times > 1:
            raise InputError(f"{find_man(book, person)[0].name} is in this trade twice")
    return moves


def moving(book: Book, kind: str, moves: Sequence[Mapping[str, Any]]) -> Entry:
    """The step. The rosters are checked only after all of its moves."""
    earlier = [move for step in book.standing for move in step.get("moves", ())]
    players, made, told = after_moves(book.setup, [*earlier, *moves]).players, [], []
    for move in moves:
        man, cards, now = find_man(book, move["player"])
        made.append({**move, "cards": [[card, players[card].team] for card in cards]})
        depth = f", at depth {move['depth']}" if move["depth"] else ""
        goes = "sits out" if move["to"] == "out" else f"plays for {move['to']}{depth}"
        told.append(f"{man.name}{f' ({now})' if now else ''} {goes}")
    return {"step": kind, "moves": made, "said": f"{listed(told)}."}


def orders_of(book: Book, card: int) -> dict[str, Any]:
    """His manager's, or else what his card says."""
    player = book.season.setup.league.players[card]
    own = {name: getattr(player, name, NO_ORDERS[name]) for name in ("line", "pk_depth", "shootout_order")}
    return book.orders.get(player.team, {}).get(card) or NO_ORDERS | own


def read_orders(book: Book, rows: list[Row]) -> tuple[Entry, list[str]]:
    """The step, and a sentence for each name that had to be guessed. A man who is not listed has no orders."""
    league = book.season.setup.league
    if not rows:
        raise InputError("the sheet of lines has no rows; fill in the workbook that `season teams` writes")
    problems, a_team = rows[0].problems, team_code(names_of(league.teams))
    teams = {team: row for row in rows if (team := row.read("team", a_team))}
    problems.check()
    if len(teams) != 1:
        raise [rows[0], *teams.values()][-1].refusal("team", "these must be the lines of one team, and say which")
    (team,) = teams
    roster = book.season.roster(book.codes.index(team))
    names = Names(league, {team: roster}, book.former_names())
    orders, rows_of = dict.fromkeys(roster, NO_ORDERS), dict[int, Row]()
    for row in rows:
        given = _given(row)
        # One with no orders may be the row of a man who has left since.
        if given == NO_ORDERS or (card := names.who(row, "name", team, needed=True)) is None:
            continue
        if card in rows_of:
            row.fault("name", f"{names.labels[card]} is listed twice")
        else:
            _check_order(row, given, league.players[card], {names.labels[it]: orders[it] for it in rows_of})
            orders[card], rows_of[card] = given, row
    for group, fewest in FEWEST.items():
        men = [card for card in roster if group_of(league.players[card]) == group]
        sitting, placed = ([card for card in men if orders[card][key]] for key in ("sits", "line"))
        if sitting and len(men) - len(sitting) < fewest:
            rows_of[sitting[-1]].fault("sits", f"that leaves {len(men) - len(sitting)} {group}; a team needs {fewest}")
        if placed and len(placed) > getattr(league, group):
            rows_of[placed[-1]].fault("line", f"{len(placed)} {group} have places, and {getattr(league, group)} dress")
    problems.check()
    return {"step": "lines", "team": team, "orders": orders, "said": f"Set {team}'s lines."}, names.notes()


def orders_told(book: Book, step: Entry) -> Iterator[str]:
    """What was read, so that a workbook that was sent back unsaved does not pass for a manager's lines."""
    players, headings = book.season.setup.league.players, forms.HEADINGS["lines"]
    if all(given == NO_ORDERS for given in step["orders"].values()):
        yield "It gives no orders, so all is left to the rules."
    for key in NO_ORDERS:
        men = sorted((given[key], players[card].name) for card, given in step["orders"].items() if given[key])
        if men:
            told = (name if key == "sits" else f"{name} ({order})" for order, name in men)
            yield f"{headings[key]}: {', '.join(told)}."
    yield "They hold from its next game, until it has others."
    handed_out, team = book.handed_out(), book.codes.index(step["team"])
    if out := [str(it.game) for it in book.to_play() if team in it.teams and it.key in handed_out]:
        yield f"The sheet for game {one_of(out)} has the earlier lines, until `season sheet` writes it again."


def _given(row: Row) -> dict[str, Any]:
    also = {"yes": "always", "true": "always", "x": "always", "y": "always", "1": "always", "false": "", "0": ""}
    return {
        "line": row.read("line", choice(PLACES, "a line or pair and a position, such as 1LW, 4C or 2RD")) or "",
        **{name: row.read(name, whole(1, MAX_PLAYERS_A_TEAM)) for name in RANKS},
        "starts": row.read("starts", forms.word(forms.STARTS, also)) or "",
        "sits": bool(row.read("sits", forms.yes)),
    }


def _check_order(row: Row, given: Mapping[str, Any], player: Any, others: Mapping[str, Any]) -> None:
    in_goal, group = isinstance(player, Goalie), group_of(player)
    for key in (key for key in NO_ORDERS if given[key] and key != "sits"):
        rivals = [name for name, his in others.items() if his[key] and (key == "starts" or his[key] == given[key])]
        if in_goal != (key == "starts"):
            row.fault(key, f"{player.name} is {'not ' * (not in_goal)}a goalie")
        elif key == "line" and given[key].endswith("D") != (group == "defensemen"):
            row.fault(key, f"{given[key]} is no place for {player.name}, who is one of the {group}")
        elif key in ("line", "starts") and given["sits"]:
            row.fault("sits", f"{player.name} cannot both sit and play")
        elif key in ("line", "starts", "shootout_order") and rivals:
            row.fault(key, f"{rivals[0]} has that already")
