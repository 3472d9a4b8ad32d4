"""Draw the patterns of difficulty.md, and those of the game: python docs/draw_patterns.py"""

import json
import re
from pathlib import Path

from minebank.describe.board import as_svg
from minebank.describe.solution import lesson
from minebank.engine.difficulty.patterns import PATTERNS
from minebank.formats.programs.tatham import parse_id

DOCS = Path(__file__).parent
_EXAMPLE = re.compile(r"\((images/patterns/(.+)\.svg)\)\n\n`(.+)`")

SCRIPT = DOCS.parent / "minebank/play/static/patterns.js"
# The game's examples are small enough to read on a phone.
_SMALL = {
    "single": "5x4:0,0,u00623",
    "1-1": "5x4:0,0,u08c0a",
    "1-2": "5x4:0,0,u10054",
    "1-2-1": "5x4:0,0,u08288",
    "1-2-2-1": "5x4:0,0,u010c2",
    "1-1r": "5x4:4,0,u04091",
    "1-2r": "5x4:0,0,u01803",
    "hole": "5x4:0,0,u18408",
    "triangle": "5x4:4,0,u20111",
    "three": "5x4:0,0,u20221",
    "chain": "6x4:0,0,u201103",
    "count": "5x4:1,0,u18801",
}


def pictures() -> dict[Path, str]:
    """Draw each example on the page, from the board whose ID stands below it."""
    drawn = {}
    for path, pattern, board in _EXAMPLE.findall((DOCS / "difficulty.md").read_text("utf-8")):
        panel = lesson(parse_id(board), PATTERNS[pattern])
        drawn[DOCS / path] = as_svg([panel], with_key=False)
    return drawn


def script() -> str:
    lines = []
    for name, pattern in PATTERNS.items():
        board = parse_id(_SMALL[name])
        _, drawing, caption = lesson(board, pattern)
        drawn = {
            "width": board.width,
            "height": board.height,
            "reason": " ".join(caption),
            "shapes": drawing.shapes({"shared": "currentColor"}),
        }
        lines.append(f"  {json.dumps(name)}: {json.dumps(drawn)},\n")
    return (
        "// Written by docs/draw_patterns.py.\n\n"
        "/** @type {Record<string, {width: number, height: number, reason: string, "
        f"shapes: string}}>}} */\nexport const PATTERNS = {{\n{''.join(lines)}}};\n"
    )


if __name__ == "__main__":
    SCRIPT.write_text(script(), "utf-8", newline="\n")
    for path, svg in pictures().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(svg, "utf-8", newline="\n")
