"""Turns real statistics into cards that replay their season."""
