"""Variants set beside a baseline: how surely they differ, and what that comes to in words."""
