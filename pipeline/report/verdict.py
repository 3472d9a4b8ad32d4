"""A report's verdict in words: the same sentences for the terminal and the page."""

from typing import Any

from minebank.pipeline.number_text import counted


def fitness(report: dict[str, Any]) -> str:
    if not report["ok"]:
        return "not fit to ship"
    if not (missing := report.get("starts_missing")):
        return "fit to ship"
    covered = report["starts_covered"]
    return f"fit to ship for {covered:,} of {covered + missing:,} starts"


def missing_starts(report: dict[str, Any]) -> str:
    """Warn of the first clicks that the bank cannot answer, if there are any."""
    if not (missing := report.get("starts_missing")):
        return ""
    return (
        f"It has no board for a first click on {counted(missing, 'other square')}, "
        "so a game must show the player where to start, or get those boards elsewhere."
    )


def changed_settings(old: dict[str, Any]) -> str:
    return ", ".join(one["name"] for one in old["settings"] if one["name"] != "version")


def difference(old: dict[str, Any]) -> str:
    """Say how a bank differs from an older one. Changed settings are never put down to chance."""
    if changed := changed_settings(old):
        boards = "so do the boards" if old["beyond_chance"] else "no change shows in the boards"
        return f"Its settings ({changed}) differ from those of {old['label']}; {boards}"
    if old["beyond_chance"]:
        return f"It has the settings of {old['label']}, but the boards differ by more than chance"
    return f"Chance could explain how it differs from {old['label']}, which has the same settings"
