"""Boards as named fields: JSON, CSV, SQLite and Parquet."""
