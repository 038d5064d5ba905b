"""The `hockeysim` command. It only parses and prints."""

from sim.cli.app import main

__all__ = ["commands", "main", "seasons"]
