"""Rule 17.3: finding the man and the team that a move means."""

from sim.books.journal import Step
from sim.books.upcoming import with_their_teams
from sim.kernel.ongoing import Ongoing
from sim.model.errors import InputError, one_of, shown
from sim.model.league import MAX_PLAYERS_A_TEAM
from sim.model.names import by_likeness, meant
from sim.model.rosters import find_team
from sim.model.values import Unfit, whole


def checked_move(season: Ongoing, player: str, to: str, depth: int | None) -> tuple[Step, str]:
    """The step, and a sentence that tells it."""
    league = season.setup.league
    names, teams = {card.person: card.name for card in league.players}, {c.person: c.team for c in league.players}
    found = [player] if player in names else meant(player, names)
    if len(found) > 1:
        fits = one_of(f"{shown(person)} ({names[person]}, {teams[person]})" for person in found[:8])
        raise InputError(f"{shown(player)} fits {len(found)} players; give one of {fits}")
    if not found:
        near = by_likeness(player, names)[0][1]
        raise InputError(f"{shown(player)} is nobody in this league; the nearest is {names[near]} ({teams[near]})")
    try:
        depth = None if depth is None else whole(1, MAX_PLAYERS_A_TEAM)(depth)
    except Unfit as fault:
        raise InputError(f"--depth {shown(depth)} {fault}") from None
    person, name = found[0], names[found[0]]
    sits = to == "out" or (to.lower() == "out" and to not in season.codes)
    team = "out" if sits else find_team(league, to, "--to").team
    now = next(
        (card.team for card in map(league.players.__getitem__, with_their_teams(season)) if card.person == person), None
    )
    if team == now and depth is None:
        raise InputError(f"{name} is with {team} already")
    if sits and all(card.sits_out for card in league.players if card.person == person):
        raise InputError(f"{name} sits out already; to bring him back, move him to a team")
    goes = "sits out" if sits else f"plays for {team}" + f", at depth {depth}" * bool(depth)
    said = f"{name}{f' ({now})' if now else ''} {goes} from game {season.game + 1} on."
    return {"step": "move", "player": person, "to": team, "depth": depth}, said
