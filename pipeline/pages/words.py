"""What the words of difficulty mean, and what a page says of a grid."""

from minebank.engine.grids.grid import Grid, other_grid

_NO_BREAK = "\N{NON-BREAKING HYPHEN}"  # keeps a name such as 1-2-1 on one line

TECHNIQUES = (
    "Boards by the hardest technique that they need: one clue (single), two (pair), all the "
    "clues (search), or those and the number of mines left (count)."
)
STALLS = "A stall is a position where no single clue settles a square."
TIERS = (
    "A board's tier is that of the hardest pattern that it needs. 1: single clues. 2: plain pairs "
    "such as 1-1 and 1-2. 3: reduced pairs and holes. 4: triangles, or three clues. "
    "5: longer chains, or counting the mines."
).replace("-", _NO_BREAK)
PATTERNS = (
    "A pattern is a group of clues that ends a stall. 1-1, 1-2: two clues share two squares side "
    "by side; with r, after known mines are taken off. 1-2-1, 1-2-2-1: those numbers in a line. "
    "Hole: the two shared squares are not side by side. Triangle: three or more are shared. "
    "Three, chain: three clues, or more. Count: the number of mines left."
).replace("-", _NO_BREAK)
PAR = "Par is how long a skilled player takes, fitted to real games."
RATING = (
    "The rating orders boards of any size by how hard they are. It rises with par and with the "
    "stalls; the weights for stalls are chosen, not fitted."
)
EXTRAPOLATED = (
    "Par is fitted to games on plain rectangles of squares. On any other grid it is an "
    "extrapolation, and so is the rating."
)


def grid_change(old: Grid, new: Grid) -> tuple[str, str]:
    """Return what changed, `size` or `grid`, and such as `from 8x8 to 8x8 hex`."""
    what = "size" if old.as_json() == new.as_json() else "grid"
    return what, f"from {old} to {other_grid(new, old)}"
