"""Charts and dials that only some rules read, so that changing them can come to nothing."""

from collections.abc import Collection, Iterable, Mapping

from sim.model.setup import Setup

_BY_CHART = {"shootout": "chart", "penalty_shot": "chart"}
# Each is read only if one of these [rules] settings has this value.
READ_ONLY_WITH: dict[str, Mapping[str, object]] = {
    "charts.net_approach": _BY_CHART,
    "charts.outcome": _BY_CHART,
    "charts.odds.empty_net": {"pull_goalie": True},
    "charts.injury_length": {"injuries": True},
    "charts.injury_rating": {"injuries": True},
    "charts.injured_position": {"injuries": True},
    "charts.power_play": {"two_units": False},
    "charts.two_unit_power_play": {"two_units": True},
    "charts.shifts": {"shift_chart": True},
    "charts.pull_goalie": {"pull_goalie_chart": True},
    "charts.absence": {"long_absences": True},
    "rules.pull_goalie_chart": {"pull_goalie": True},
    "rules.dump_in": {"play_for_the_point": True},
    "rules.pull_goalie_cards": {"pull_goalie": True},
    "rules.play_for_the_point_cards": {"play_for_the_point": True},
}


def never_read(names: Collection[str], setups: Iterable[Setup], also_free: Collection[str] = ()) -> list[str]:
    """The end of a sentence on each of these dotted names that none of the setups reads, with what to do about it."""
    unread = {key: needs for key, needs in READ_ONLY_WITH.items() if any(f"{n}.".startswith(f"{key}.") for n in names)}
    unread = {key: needs for key, needs in unread.items() if not any(f"rules.{s}" in also_free for s in needs)}
    for setup in setups:
        rules = setup.settings.rules
        unread = {key: needs for key, needs in unread.items() if all(getattr(rules, s) != needs[s] for s in needs)}
    return [f"{key}, which its games never read. Add {_setting(needs)}." for key, needs in unread.items()]


def _setting(needs: Mapping[str, object]) -> str:
    name, value = next(iter(needs.items()))
    return f"rules.{name} = " + (str(value).lower() if isinstance(value, bool) else f'"{value}"')
