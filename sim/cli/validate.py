"""`hockeysim validate`."""

import sim
from sim.cli import options
from sim.cli.terminal import show, show_json


def validate(run: options.RunFolder, as_json: options.Json = False) -> None:
    """Set a run beside the real statistics that its league was made from."""
    validation = sim.validate(run)
    if as_json:
        show_json(validation.to_dict())
    else:
        show(validation.view())
