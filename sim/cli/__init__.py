"""The `hockeysim` command: argument parsing and printing. One file for each command."""

from sim.cli.app import main

__all__ = ["main"]
