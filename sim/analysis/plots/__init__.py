"""A matplotlib plot for each summary."""
