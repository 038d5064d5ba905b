"""Seasons to workers, rows to Parquet, and run folders that survive being stopped."""
