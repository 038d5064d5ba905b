"""Run and comparison folders: their manifests, their Parquet tables, and opening them again."""
