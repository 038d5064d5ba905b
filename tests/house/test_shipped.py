"""What each rule that stands in for a coach or a referee does, with its default numbers, to the sample league."""

import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import sim
from sim.files.config import read_setup, setup_for
from sim.files.league import read_league
from sim.kernel.simulator import Simulator
from sim.model import codes
from sim.model.house import event_names
from sim.model.tables import TABLES
from tests.house.shipped import RULES
from tests.places import SAMPLE

LEAGUE, SEASONS = read_league(SAMPLE), 20
GAME = ["season", "game"]


class Played:
    def __init__(self, *rules):
        setup = setup_for(LEAGUE, {"season.playoffs": "none", "rules.house": list(rules)})
        for name, rows in Simulator(setup).play(1, SEASONS, TABLES).items():
            setattr(self, name, pd.DataFrame(rows))
        counts = self.house_events.groupby("event")["count"].sum()
        self.events = dict(zip(event_names(setup.house), counts, strict=True))
        self.calls = Counter(codes.PENALTIES[kind] for kind in self.penalties.kind)

    def total(self, figure):
        return self.games[f"home_{figure}"].sum() + self.games[f"visitor_{figure}"].sum()


@pytest.fixture(scope="module")
def base():
    return Played()


def about(count, sigmas=4):
    return pytest.approx(count, abs=sigmas * math.sqrt(count))


def test_jailbreak(base):
    """A short-handed goal saves the killers the goal that they would have let in about one time in five."""
    played = Played("jailbreak")
    assert played.events["jailbreaks"] == len(played.goals.query(f"strength == {codes.SHORT_HANDED} and period <= 3"))

    def answered(goals):
        one, then = goals.shift(), goals
        is_quick = (one.game == then.game) & (one.period == then.period) & (then.time_s - one.time_s < 40)
        return (is_quick & (one.strength == codes.SHORT_HANDED) & (then.strength == codes.POWER_PLAY)).sum()

    assert answered(played.goals) < answered(base.goals) / 10


def test_no_escape(base):
    def share_who_stay_on(shifts):
        places = ["lw_id", "c_id", "rw_id", "ld_id", "rd_id"]
        kills = np.flatnonzero((shifts.strength == codes.SHORT_HANDED) & (shifts.time_s > 0))
        killers, before = shifts[places].to_numpy()[kills], shifts[places].to_numpy()[kills - 1]
        return (killers[:, :, None] == before[:, None, :]).sum(axis=(1, 2)).mean() / 4

    # An offending defenseman cannot stay on, and nor can those who have only just gone off.
    assert share_who_stay_on(base.shifts) < 0.5 < 0.75 < share_who_stay_on(Played("no-escape").shifts)


def test_full_power_plays(base):
    played = Played("full-power-plays")
    assert (played.games.home_pp_goals > played.games.home_pp_chances).any()
    assert played.total("pp_goals") > 1.03 * base.total("pp_goals")


def test_five_on_three(base):
    played = Played("five-on-three")
    shots = (played.shots.strength == codes.POWER_PLAY).sum()
    assert played.events["five_on_threes"] / shots == pytest.approx(0.02, abs=0.003)  # less those after the first
    assert played.total("pp_goals") / played.total("pp_chances") > base.total("pp_goals") / base.total("pp_chances")
    assert played.total("pp_chances") > base.total("pp_chances") + played.events["five_on_threes"] / 2


def test_majors():
    calls = Played("majors").calls
    minors = calls["minor"] + calls["major"] + calls["double_minor"]
    assert (calls["major"], calls["double_minor"]) == (about(0.02 * minors), about(0.04 * minors))


def test_penalty_shots(base):
    played = Played("penalty-shots")
    assert not played.calls["minor"] and played.total("pp_chances") <= played.calls["misconduct"]
    assert (played.attempts.kind == codes.IN_PLAY).sum() >= played.calls["penalty_shot"] > base.calls["minor"]


def test_fight_limit():
    played = Played("fight-limit")
    fights = played.penalties.query(f"kind == {codes.FIGHT}")
    a_game = fights.groupby([*GAME, "player_id"]).size()
    assert played.calls["ejection"] == (a_game >= 2).sum() > 0 == (a_game > 2).sum()
    late = fights[fights.groupby(["season", "player_id"]).cumcount() >= 9]
    assert played.events["suspensions"] == len(late) > 0
    games = played.skater_games[[*GAME, "team"]].drop_duplicates()
    games["next"] = games.groupby(["season", "team"]).game.shift(-1)
    following = late.merge(games)[["season", "next", "player_id"]].rename(columns={"next": "game"}).dropna()
    assert len(following.merge(played.skater_games)) < len(following) / 50  # he dresses if his team is short


def test_fight_winner(base):
    def inside_share(played):
        fights = played.penalties.query(f"kind == {codes.FIGHT}").groupby([*GAME, "period"]).time_s.min()
        shots = played.shots.join(fights.rename("fight"), on=[*GAME, "period"])
        return (shots.query("time_s > fight and strength == 0").shot == codes.IN).mean()

    played = Played("fight-winner")
    assert 5 / 6 - 0.02 < played.events["fights_won"] / (played.calls["fight"] / 2) < 8 / 9 + 0.02  # ties aside
    assert inside_share(played) > inside_share(base) + 0.04


def test_coachs_challenge(base):
    def minors_at_goals(played):
        return len(played.penalties.merge(played.goals.query("strength == 0"), on=[*GAME, "period", "time_s"]))

    played = Played("coachs-challenge")
    won, lost = played.events["goals_overturned"], played.events["challenges_lost"]
    challenges = (len(played.goals) + won) / 20
    assert won == (played.shots.overruled == -1).sum()
    assert (won, lost) == (about(challenges * 13 / 20), about(challenges * 7 / 20))
    assert minors_at_goals(played) - minors_at_goals(base) == about(lost * (played.goals.strength == 0).mean())


def test_big_hits(base):
    played = Played("big-hits")
    assert len(played.injuries) - played.events["big_hits"] == about(len(base.injuries))
    assert played.events["big_hits"] > 8 * math.sqrt(len(base.injuries))


def test_line_matching(base):
    def defense_against_the_best(played):
        shots = played.shots.merge(played.games[[*GAME, "visitor"]]).query("team == visitor and strength == 0")
        depth, defense = (np.array([getattr(it, name) for it in LEAGUE.skaters]) for name in ("depth", "defense"))
        ranks = shots.c_id.map(pd.Series(depth))
        best = shots[ranks == ranks.groupby(shots.team).transform("min")]
        return defense[best[["opponent_lw_id", "opponent_c_id", "opponent_rw_id"]]].mean()

    assert defense_against_the_best(Played("line-matching")) > defense_against_the_best(base) + 0.2


def test_short_bench(base):
    def wingers_used(played):
        """By a team that is behind all through the third period."""
        shots = played.shots.query("period == 3 and strength == 0")
        behind = (shots.team_goals < shots.opponent_goals - 1).groupby([shots.season, shots.game, shots.team])
        return shots[behind.transform("all")].groupby([*GAME, "team"]).rw_id.nunique().mean()

    assert wingers_used(Played("short-bench")) < 2.2 < 2.6 < wingers_used(base)


def test_quick_hook():
    played = Played("quick-hook")
    in_the_first = played.goals.query("period == 1").groupby([*GAME, "goalie_id"]).size().rename("early").reset_index()
    starters = played.goalie_games.query("started == 1").rename(columns={"player_id": "goalie_id"}).merge(in_the_first)
    hooked = starters.query("early >= 3")
    assert played.events["quick_hooks"] == len(hooked) > 100
    assert (hooked.toi_s <= 1280).mean() > 0.97 and (hooked.goals_against == 3).mean() > 0.97  # a backup may be hurt


def test_overtime_gamble(base):
    played = Played("overtime-gamble")
    into_empty_nets = played.goals.query(f"goalie_id == {codes.NULL}")
    assert (into_empty_nets.period == 4).all() and (into_empty_nets.time_s > 6 * 40).all()
    handed_out = 2 * len(played.games) + (played.games.ending != codes.REGULATION).sum()
    assert handed_out - played.standings.points.sum() == played.events["points_forfeited"] == len(into_empty_nets) > 0
    assert (played.games.ending == codes.SHOOTOUT).sum() < 0.8 * (base.games.ending == codes.SHOOTOUT).sum()


def test_staged_overtime():
    shots = Played("staged-overtime").shots.query("period == 4 and strength == 0")
    outside = shots[shots.shot == codes.OUT]
    assert 160 <= outside.time_s.max() <= 200 < shots.time_s.max()


def test_a_shipped_rule_is_named_without_a_path_and_the_users_own_file_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "majors.py").write_text((RULES / "majors.py").read_text().replace("number(2,", "number(9,"))
    (tmp_path / "mine.toml").write_text('rules.house = ["jailbreak.py", "majors.py", "no-escape"]')
    setup = read_setup("mine.toml", {"league": SAMPLE})
    assert "House rules: jailbreak.py (as shipped), majors.py, no-escape.py (as shipped)." in setup.notes
    assert (setup.settings.rules.house, setup.settings.house["major_odds"]) == (
        ["jailbreak.py", "majors.py", "no-escape.py"],
        9,
    )
    assert read_setup(None, {"league": SAMPLE, "rules.house": "majors"}).settings.house["major_odds"] == 2
    with pytest.raises(sim.InputError, match="no shipped rule is called jailbrake; did you mean jailbreak"):
        read_setup(None, {"rules.house": "jailbrake"})
