"""A starter who allows three in the first period is replaced.

That is `hook_goals`, in the first `hook_periods` periods. The backup goes in when the card ends.
"""

from sim.house import event, number, on

hook_goals = number(3, 1, 100)
hook_periods = number(1, 0, 3)
quick_hooks = event()


@on.after_goal
def he_has_seen_enough(goalie, period):
    if period <= hook_periods and goalie.is_starter and goalie.goals_against == hook_goals:
        quick_hooks.count(goalie)
        goalie.team.change_goalie()
