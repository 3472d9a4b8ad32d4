"""One board as panels, and panels as text or as an SVG file."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from minebank.describe.svg import Panel, sheet
from minebank.engine.board import Board
from minebank.engine.drawing import Drawing
from minebank.formats.programs.own_links import shared_id
from minebank.pipeline.number_text import counted

_COLOURS = {"shared": "#f6dd8c"}
_WRAPPER = textwrap.TextWrapper(
    96, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
)

_TEXT_KEYS = (
    "S is the start, * a mine and . a zero.",
    "At a stall, ? is undecided, F a proved mine, < marks a clue that is used, O is found to be "
    "safe and X to be a mine.",
)
_SVG_KEYS = (
    "The red ring is the start, and each dot is a mine.",
    "At a stall, flags are proved mines, the clues that are used have a frame, and the squares "
    "that they share are yellow. A green ring is found to be safe, and a cross to be a mine.",
)


def board_panel(board: Board, facts: Mapping[str, Any]) -> Panel:
    """Draw a board above its facts, which are those that `audit` gives as JSON."""
    start = "no start" if board.start is None else "start {},{}".format(*board.start)
    heading = f"Board {board.id}: {board.grid}, {counted(board.mine_count, 'mine')}, {start}"
    lines = [f"3BV {facts['bbbv']}, {counted(facts['openings'], 'opening')}, ZiNi {facts['zini']}."]
    if facts["tier"]:
        counts = facts["patterns"].items()
        offered = ", ".join(name + f" ({count} times)" * (count > 1) for name, count in counts)
        stalls = counted(facts["stalls"], "stall") + f", offering {offered}" * bool(offered)
        lines[0] += f" Par {facts['par_seconds']:.1f} s, rating {facts['rating']:.2f}."
        lines.append(f"Tier {facts['tier']}: {stalls}. The start opens {facts['opened']}%.")
    elif board.start is not None:
        lines.append("It needs a guess.")
    return Panel(heading, Drawing.of_board(board), lines)


def as_text(board: Board, panels: Sequence[Panel]) -> str:
    blocks = []
    for heading, drawing, caption in _with_key(panels, _TEXT_KEYS):
        wrapped = map(_WRAPPER.fill, caption)
        blocks.append("\n".join([heading, drawing.text_with_rulers(), *wrapped]))
    return "\n\n".join([*blocks, f"ID: {shared_id(board, masked=False)}"])


def as_svg(panels: Sequence[Panel], with_key: bool = True) -> str:
    return sheet(panels[0].heading, _with_key(panels, _SVG_KEYS) if with_key else panels, _COLOURS)


def _with_key(panels: Sequence[Panel], keys: Sequence[str]) -> list[Panel]:
    """Explain the marks below the first panel; those of stalls only if there are any."""
    first, *rest = panels
    return [first._replace(caption=[" ".join(keys[: len(panels)]), *first.caption]), *rest]
