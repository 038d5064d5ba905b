"""What a team needs to dress a lineup, and trades and benchings, which leave every `player_id` as it is."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sim.model.errors import InputError, Problems
from sim.model.league import (
    MAX_GAMES_A_TEAM,
    MAX_PLAYERS_A_TEAM,
    MIN_DEFENSEMEN,
    MIN_FORWARDS,
    Goalie,
    League,
    Skater,
    Team,
    names_of,
    once_for_the_same_tuples,
)
from sim.model.names import Finder
from sim.model.settings import Move, Rules, Settings
from sim.model.values import Unfit, team_code
from sim.model.words import a_few, option, shown

FEWEST = {"forwards": MIN_FORWARDS, "defensemen": MIN_DEFENSEMEN, "goalies": 1}

Card = Skater | Goalie


def group_of(player: Skater | Goalie) -> str:
    return "goalies" if isinstance(player, Goalie) else "defensemen" if player.is_defenseman else "forwards"


def find_team(league: League, written: str, where: str) -> Team:
    """By its code or its name."""
    teams = {team.team: team for team in league.teams}
    try:
        return teams[team_code(names_of(league.teams))(str(written))]
    except Unfit as fault:
        raise InputError(f"{where} {shown(written)} {fault}") from None


def find_teams(league: League, written: Iterable[str] | str, where: str) -> list[Team]:
    """Each once, in the order given."""
    found = (find_team(league, each, where) for each in ([written] if isinstance(written, str) else written))
    return list({team.team: team for team in found}.values())


def check_rosters(league: League, where: str, in_files: bool = True) -> None:
    """Every team must be able to dress a lineup."""
    signed = Counter(player.team for player in league.players)
    ready = Counter((player.team, group_of(player)) for player in league.players if not player.sits_out)
    with Problems() as problems:
        for code in (team.team for team in league.teams):
            for group, fewest in FEWEST.items():
                if ready[code, group] < fewest:
                    file = f" in {'goalies' if group == 'goalies' else 'skaters'}.csv" if in_files else ""
                    problems.add(f"{where}: {code} has {ready[code, group]} {group}{file}; a team needs {fewest}")
            if signed[code] > MAX_PLAYERS_A_TEAM:
                problems.add(f"{where}: {code} has {signed[code]} players; the limit is {MAX_PLAYERS_A_TEAM} a team")


def apply_moves(league: League, settings: Settings, in_a_season: bool = False) -> tuple[League, list[str]]:
    """The league after the moves, and sentences on how each fits the teams' usage (rules 2.1 and 2.5).

    `in_a_season`, a fault is told as that of the step's own arguments, and not of a setting or a file.
    """
    if not settings.moves:
        return league, []
    players = list(league.players)
    made: dict[int, tuple[Move, list[int]]] = {}  # by the card that moves: its move, and all of that man's cards
    with Problems() as problems:
        for number, move in enumerate(settings.moves, 1):
            with problems.gathered():
                where = f"moves[{number}]"
                cards = find_cards(league, move.player, f"{where}.player")
                main = max(cards, key=lambda card: _workload(league.players[card]))
                if main in made:
                    raise InputError(f"{where}: {players[main].name} is moved twice; give only where he ends up")
                made[main] = move, cards
                for card in cards:
                    players[card] = replace(players[card], sits_out=True, **_unplaced(players[card]))
                if team := _destination(
                    league, move, players[main], option("depth") if in_a_season else f"{where}.depth", where
                ):
                    players[main] = _traded([league.players[card] for card in cards], league.players[main], team)
    _slot_in(players, {main: move.depth for main, (move, _) in made.items() if move.depth})
    moved = replace(
        league,
        skaters=tuple(player for player in players if isinstance(player, Skater)),
        goalies=tuple(player for player in players if isinstance(player, Goalie)),
    )
    check_rosters(moved, "after this move" if in_a_season else "after the moves", in_files=not in_a_season)
    return moved, [_describe(league, moved, main, len(cards), settings.rules) for main, (_, cards) in made.items()]


def find_cards(league: League, who: str, where: str) -> list[int]:
    """The `player_id` of each card of the one man that a `person` or a name means."""
    players = league.players
    finder = _finder(league.skaters, league.goalies)
    men = {players[card].person: players[card] for card in finder.find(who)}
    if len(men) == 1:
        return [card for card, player in enumerate(players) if player.person in men]
    if men:
        fits = a_few(f"{shown(man.person)} ({man.name}, {man.team})" for man in men.values())
        raise InputError(f"{where} = {shown(who)} fits {len(men)} players; give one's person: {fits}")
    near = a_few(f"{players[card].name} ({players[card].team})" for card in finder.nearest(who, 3))
    raise InputError(f"{where} = {shown(who)} is nobody in this league; the nearest are {near}")


@once_for_the_same_tuples
def _finder(skaters: tuple[Skater, ...], goalies: tuple[Goalie, ...]) -> Finder[int]:
    cards = list(enumerate(skaters + goalies))
    return Finder({card: man.name for card, man in cards}, {card: man.person for card, man in cards})


def _workload(player: Card) -> float:
    return player.start_pct if isinstance(player, Goalie) else player.games


def _unplaced(player: Card) -> dict[str, Any]:
    return {"first_game": None, "last_game": None} | ({"line": ""} if isinstance(player, Skater) else {})


def _destination(league: League, move: Move, player: Card, depth: str, where: str) -> str | None:
    """The team that he goes to, or None if he sits out."""
    names = names_of(league.teams)
    sits = move.to == "out" or (move.to.lower() == "out" and move.to not in names)
    if move.depth and (sits or isinstance(player, Goalie)):
        why = "he sits out" if sits else "goalies rank by start_pct"
        raise InputError(f"{depth} = {move.depth} means nothing for {player.name}, as {why}; leave it out")
    try:
        return None if sits else team_code(names)(move.to)
    except Unfit as fault:
        raise InputError(f'{where}.to = {shown(move.to)} is not "out", and {fault}') from None


def as_one_card(cards: list[Card]) -> Card:
    """A man's main card, with no span and the workload of all his cards."""
    main = max(cards, key=_workload)
    return _traded(cards, main, main.team)


def _traded(cards: list[Card], main: Card, team: str) -> Card:
    """A man is in one place at a time, so his main card goes, with the games or starts of all his cards."""
    workload = sum(_workload(card) for card in cards if type(card) is type(main))
    main = replace(main, **_unplaced(main))
    if isinstance(main, Goalie):
        return replace(main, team=team, start_pct=min(workload, 100.0))
    if team != main.team:
        main = replace(main, pk_depth=None, shootout_order=None)
    return replace(main, team=team, games=min(int(workload), MAX_GAMES_A_TEAM))


def _slot_in(players: list[Any], depths: dict[int, int]) -> None:
    """Put each of some cards at its rank among its team's forwards or defensemen, and number the group afresh."""
    for team, group in dict.fromkeys((players[card].team, group_of(players[card])) for card in depths):
        members = _depth_chart(players, team, group)
        order = [card for card in members if card not in depths]
        for card in sorted(set(members) - set(order), key=lambda card: (depths[card], card)):
            order.insert(depths[card] - 1, card)
        for depth, card in enumerate(order, 1):
            players[card] = replace(players[card], depth=depth)


def _depth_chart(players: Any, team: str, group: str) -> list[int]:
    """The cards of a team's forwards, defensemen or goalies, best first, without any who sit out."""
    members = [card for card, p in enumerate(players) if p.team == team and group_of(p) == group and not p.sits_out]
    return sorted(members, key=lambda card: -players[card].start_pct if group == "goalies" else players[card].depth)


def _describe(before: League, after: League, card: int, cards: int, rules: Rules) -> str:
    was, now = before.players[card], after.players[card]
    usage = _starts if isinstance(now, Goalie) else _games
    if now.sits_out:
        said = [f"{now.name} ({was.team}) sits out the season."]
    else:
        goes = f"stays with {now.team}" if was.team == now.team else f"moves from {was.team} to {now.team}"
        said = [f"{now.name} {goes}."]
        if cards > 1:
            said.append(f"He has {cards} cards: this one takes on the workload of all, and the rest sit out.")
        said.append(usage(after, card, rules))
    if now.sits_out or was.team != now.team:
        said.append(_gap(after, was, rules))
    return " ".join(filter(None, said))


def _games(league: League, card: int, rules: Rules) -> str:
    skater = league.skaters[card]
    group = group_of(skater)
    order = _depth_chart(league.players, skater.team, group)
    rank = f"He is number {order.index(card) + 1} of its {len(order)} {group} by Depth"
    places = getattr(league, group)
    if not rules.skater_usage:
        return f"{rank}, and the best {places} who are healthy dress (rule 2.1)."
    room = places * league.season_games
    total = sum(league.skaters[other].games for other in order)
    if total <= room:
        return f"{rank}, and there is room for all his {skater.games} games (rule 2.1)."
    ahead = sum(league.skaters[other].games for other in order[: order.index(card)])
    return (
        f"{rank}. Their Games add up to {total - room} more than there is room for, which come off the last by Depth, "
        f"so he is paced for {min(skater.games, max(0, room - ahead))} of his {skater.games} games (rule 2.1)."
    )


def _starts(league: League, card: int, rules: Rules) -> str:
    players: Any = league.players
    order = _depth_chart(players, players[card].team, "goalies")
    rank = f"He is number {order.index(card) + 1} of its {len(order)} goalies by Start %"
    if not rules.goalie_usage:
        return f"{rank}, and the first who is not fatigued starts (rule 2.5)."
    own, total = players[card].start_pct, sum(players[other].start_pct for other in order)
    share = own * 100 / total if total > 100 else own + (100 - total) * (order[0] == card)
    return (
        f"{rank}. Their Start % adds up to {total:.0f}, so with his {own:.0f} "
        f"he starts about {share:.0f}% of its games (rule 2.5)."
    )


def _gap(league: League, gone: Card, rules: Rules) -> str:
    """How the team that he left makes up for him, if it has to."""
    group = group_of(gone)
    left = [league.players[card] for card in _depth_chart(league.players, gone.team, group)]
    total = sum(map(_workload, left))
    if isinstance(gone, Goalie):
        if not rules.goalie_usage or total >= 100:
            return ""
        return f"{gone.team}'s goalies are left with {total:.0f}% of its starts, and {left[0].name} takes the rest."
    places = getattr(league, group)
    if len(left) < places:
        return f"{gone.team} is left with {len(left)} {group} for {places} places, and plays with a short bench."
    if not rules.skater_usage or total >= places * league.season_games:
        return ""
    return f"{gone.team}'s other {group} play {places * league.season_games - total:.0f} games more than their Games."
