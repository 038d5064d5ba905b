"""How a failure that is not the input's fault is reported."""


class RunError(RuntimeError):
    """The run could not go on. The message says why; what was finished is kept."""
