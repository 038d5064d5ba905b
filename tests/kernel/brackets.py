"""Leagues whose standings are settled beforehand, for tests of ranks and of who meets whom."""

from itertools import combinations, groupby

from sim.model.league import Team
from tests.kernel.tabletop import GOAL, result, seasons


def table(scores, count=1, **options):
    """The standings after kept results such as "A3-2B" and "A3-2B/OT"."""
    games = [score.partition("/") for score in scores.split()]
    schedule = [result(game[0], int(game[1]), game[4], int(game[3]), ending) for game, _, ending in games]
    options = {"teams": sorted({team for game, *_ in games for team in game[::4]})} | options
    return seasons(count=count, schedule=schedule, keep_results=True, **options)


def playoffs(divisions, upsets=(), **settings):
    """Plays the playoffs of teams named 1, 2, 3 and so on, which finished in that order.

    `divisions` gives each one's conference and division, as in "Ea Wb Ea". The home team wins every game, so the
    higher seed wins every series, except that teams in `upsets`, which must not meet, beat anyone anywhere.
    """
    names = [str(rank) for rank in range(1, len(divisions.split()) + 1)]
    teams = [
        Team(team=name, name=name, conference=where[0], division=where[1])
        for name, where in zip(names, divisions.split(), strict=True)
    ]
    teams = teams[1::2] + teams[::2]  # so that file order is no help
    schedule = [result(worse, 0, better, 1) for better, worse in combinations(names, 2)]
    cards = {"*": {"inside": "GOALIE RATING", "rolls": "GOAL", "defending": "TAKE"}}
    cards |= {f"{name} *": {"rolls": "X-C", "defending": "TAKE-IN"} for name in upsets}
    # Half the cards are shots for the home team, and on the others it meets the visitors' Defense column.
    deck = [{"play": "LOSE", "home": GOAL}, {"play": "LOSE", "home": "DEFENSE"}] * 15
    settings = {"best_of": 1, "keep_results": True, "playoff_teams": len(names)} | settings
    return seasons(deck, teams=teams, schedule=schedule, cards=cards, **settings)


def series(played):
    """For each round, its series as in "1v4 2v3", with the home team of the first game first."""
    rounds = []
    for _, games in groupby((game for game in played.games if game.playoff_round), lambda game: game.playoff_round):
        openers = {}
        for game in games:
            openers.setdefault(frozenset([game.home, game.visitor]), f"{game.home}v{game.visitor}")
        rounds.append(" ".join(sorted(openers.values(), key=lambda pair: int(pair.split("v")[0]))))
    return rounds
