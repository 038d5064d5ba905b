"""`hockeysim validate`."""

import sim
from sim.cli import options
from sim.cli.terminal import show_result


def validate(run: options.RunFolder, as_json: options.Json = False) -> None:
    """Set a run beside the real statistics that its league was made from."""
    show_result(sim.validate(run), as_json)
