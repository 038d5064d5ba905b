"""How bad input is reported."""


class InputError(ValueError):
    """A file, setting or argument is wrong. The message names it and says what would be right."""
