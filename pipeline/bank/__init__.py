"""A bank: its file, rows and metadata, queries on it, and its verification."""
