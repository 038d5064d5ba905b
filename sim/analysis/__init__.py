"""Summaries of a run, as tidy pandas frames."""
