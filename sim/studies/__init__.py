"""Questions that take many seasons to answer."""
