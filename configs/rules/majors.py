"""Some minors become double minors or majors.

For each minor, roll a d100. Within `major_odds` it is a major: a power play of eight cards, which no goal ends. On the
next `double_minor_odds` numbers it is a double minor, which is two power plays running.
"""

from sim.house import Penalty, event, number, on, roll

major_odds = number(2, 0, 100)
double_minor_odds = number(4, 0, 100)
majors = event()
double_minors = event()


@on.penalty
def there_is_blood(team, penalty):
    if penalty == Penalty.MINOR:
        die = roll(100)
        if die <= major_odds:
            majors.count(team)
            return Penalty.MAJOR
        if die <= major_odds + double_minor_odds:
            double_minors.count(team)
            return Penalty.DOUBLE_MINOR
