"""SVG: a picture of one board, which holds the board's JSON too, and so can be read back."""

import json
import re

from minebank.engine.board import Board
from minebank.engine.drawing import Drawing
from minebank.engine.grids.grid import grid_field

_OPEN = '<metadata id="minebank">'
_HELD = re.compile(rf"{_OPEN}([^<]*+)</metadata>")


def svg_text(board: Board) -> str:
    grid = grid_field(board.grid)
    fields = {"width": board.width, "height": board.height, "start": board.start}
    held = json.dumps(fields | {"mines": board.mines, "id": board.id} | grid, separators=(",", ":"))
    picture = Drawing.of_board(board).svg(repr(board).strip("<>"))
    return picture.replace(">", f">{_OPEN}{held}</metadata>", 1) + "\n"


def json_in(text: str) -> str | None:
    """Return the JSON of the boards that pictures hold, or None for any other text."""
    if not re.match(r"\s*+<(?:svg|\?xml)", text):
        return None
    return "\n".join(_HELD.findall(text)).replace("&quot;", '"') or None
