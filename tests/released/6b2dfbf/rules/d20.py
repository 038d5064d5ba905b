from sim.house import roll


def within(odds):
    return roll(20) <= odds
