"""What every rule stands on: the record of a game, the dice, the recorder, and the compiler."""
