"""Advice for a job that needs an optional dependency."""

from pathlib import Path


def how_to_add(extra: str) -> str:
    checkout = Path(__file__).resolve().parents[1]
    folder = checkout if (checkout / "pyproject.toml").is_file() else "/path/to/minebank"
    return f'add it from minebank\'s source folder with: python -m pip install "{folder}[{extra}]"'
