"""Reads and checks settings, charts and leagues, and explains what is wrong with them."""
