"""How a map's grid fits on paper. Lengths are in points."""

from dataclasses import dataclass

from minebank.engine.errors import BadInputError

MM = 72 / 25.4
PAPERS = {"a4": (210 * MM, 297 * MM), "letter": (612.0, 792.0)}
MARGIN = 13 * MM
FOOTER = 4 * MM
HEADER = 19 * MM  # the title, and a line of facts
LABELS = 6 * MM  # beside and below the grid

SMALLEST_SQUARE = 7 * MM  # a pencilled digit needs this much
ROOMY_SQUARE = 9 * MM  # the page is turned only for squares smaller than this


@dataclass(frozen=True)
class Page:
    width: float
    height: float

    @property
    def text_width(self) -> float:
        return self.width - 2 * MARGIN

    @property
    def text_height(self) -> float:
        return self.height - 2 * MARGIN - FOOTER

    @property
    def grid_room(self) -> tuple[float, float]:
        return self.text_width - LABELS, self.text_height - HEADER - LABELS

    def largest_square(self, width: int, height: int) -> float:
        across, down = self.grid_room
        return min(across / width, down / height)


def page_for(width: int, height: int, paper: str) -> Page:
    """Return the page, upright or turned, for a map of this size, or refuse the size."""
    upright, turned = Page(*PAPERS[paper]), Page(*PAPERS[paper][::-1])
    if upright.largest_square(width, height) >= ROOMY_SQUARE:
        return upright
    best = max(upright, turned, key=lambda page: page.largest_square(width, height))
    if best.largest_square(width, height) < SMALLEST_SQUARE:
        limits = (
            "x".join(str(int(room / SMALLEST_SQUARE)) for room in page.grid_room)
            for page in (turned, upright)
        )
        raise BadInputError(
            f"a {width}x{height} map leaves no room to write in its squares on "
            f"{paper.capitalize()} paper; use one of at most {' or '.join(limits)}"
        )
    return best
