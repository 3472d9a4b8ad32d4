"""A report's verdict in words: the same sentences for the terminal and the page."""

from typing import Any

from minebank.engine.grids.grid import Grid
from minebank.pipeline.number_text import counted, level_list
from minebank.pipeline.settings.parse import parse_size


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


def steepest_step(report: dict[str, Any]) -> str:
    words = "The steepest step is {rise:.1f} points, from level {before} to level {level}."
    return words.format_map(report["steepest"]) if report.get("steepest") else ""


def changed_settings(old: dict[str, Any]) -> str:
    return ", ".join(one["name"] for one in old["settings"] if one["name"] != "version")


def difference(old: dict[str, Any]) -> str:
    """Say how a bank differs from an older one. Changed settings are never put down to chance."""
    if "changed" in old:
        return _changed_boards(old)
    if changed := changed_settings(old):
        boards = "so do the boards" if old["beyond_chance"] else "no change shows in the boards"
        return f"Its settings ({changed}) differ from those of {old['label']}; {boards}"
    same, label = same_settings(old), old["label"]
    if old["beyond_chance"]:
        return f"It has the {same} of {label}, but the boards differ by more than chance"
    return f"Chance could explain how it differs from {label}, which has the same {same}"


def same_settings(old: dict[str, Any]) -> str:
    """Name what is known to be the same, when no setting differs."""
    return "settings" if old["has_settings"] else "size and mines"


def board_words(board: dict[str, Any] | None) -> str:
    if board is None:
        return "none"
    mines = counted(board["mine_count"], "mine")
    grid = Grid.from_json(*parse_size(board["size"]), board.get("grid"))
    return f"{grid}, {mines}, tier {board['tier']}, rating {board['rating']:.1f}"


def _changed_boards(old: dict[str, Any]) -> str:
    by, changed = old["by"], old["changed"]
    others = [one[by] for one in changed if one["old"] and one["new"]]
    verb = "has" if len(others) < 2 else "have"
    count = f"{len(others):,}" if others else "None"
    words = f"{count} of the {counted(old['shared'], by)} that it shares with {old['label']}"
    words += f" {verb} changed" + (f": {level_list(others)}" if others and by == "level" else "")
    for side, what in ("old", "new"), ("new", "gone"):
        if missing := sum(one[side] is None for one in changed):
            words += f"; {counted(missing, by)} {'is' if missing == 1 else 'are'} {what}"
    return words
