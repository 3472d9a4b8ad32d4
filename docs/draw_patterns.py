"""Draw the patterns of difficulty.md: python docs/draw_patterns.py"""

import re
from pathlib import Path

from minebank.describe.board import as_svg
from minebank.describe.solution import lesson
from minebank.engine.difficulty.patterns import PATTERNS
from minebank.formats.programs.tatham import parse_id

DOCS = Path(__file__).parent
_EXAMPLE = re.compile(r"\((images/patterns/(.+)\.svg)\)\n\n`(.+)`")


def pictures() -> dict[Path, str]:
    """Draw each example on the page, from the board whose ID stands below it."""
    drawn = {}
    for path, pattern, board in _EXAMPLE.findall((DOCS / "difficulty.md").read_text("utf-8")):
        panel = lesson(parse_id(board), PATTERNS[pattern])
        drawn[DOCS / path] = as_svg([panel], with_key=False)
    return drawn


if __name__ == "__main__":
    for path, svg in pictures().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(svg, "utf-8", newline="\n")
