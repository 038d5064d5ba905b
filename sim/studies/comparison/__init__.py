"""Variants set beside a baseline: what is measured, how surely, and what that comes to in words."""
