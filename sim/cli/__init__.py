"""The `hockeysim` command. It only parses and prints."""

from sim.cli import commands, seasons  # each adds its commands to the app
from sim.cli.app import main

__all__ = ["commands", "main", "seasons"]
