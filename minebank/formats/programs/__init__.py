"""A file for each other program's format."""
