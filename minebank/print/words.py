"""Phrases that several parts of the kit share."""

from minebank.engine.options import option
from minebank.pipeline.number_text import counted


def map_name(number: int, code: str) -> str:
    return f"Map {number}, code {code}"


def too_few(holder: str, have: int, noun: str = "map") -> str:
    if not have:
        return f"{holder} no {noun}; ask for less"
    return f"{holder} only {counted(have, noun)}; ask for {option('count', have)} or fewer"
