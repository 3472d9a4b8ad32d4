"""Intervals that an environment variable can change."""

import os

from minebank.pipeline.settings.parse import parse_seconds


def seconds_from(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    return parse_seconds(variable, text) if text else default
