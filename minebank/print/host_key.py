"""host-key.pdf: the answers, and the reasons for them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from reportlab.platypus import CondPageBreak, Paragraph

from minebank.engine.board import Board, Square, Technique, neighbours, squares_of
from minebank.pipeline.number_text import counted
from minebank.print.drawing import (
    BODY,
    CELL,
    HEADING,
    TITLE,
    Flowable,
    Sheet,
    grid,
    header,
    render,
    side_by_side,
    table,
)
from minebank.print.page import MM
from minebank.print.walkthrough import Step

WARNING = "For the host only. Do not print this key on the back of the players' sheet."

_SQUARE = 14 * MM
_COLUMNS = {"Step": 13 * MM, "Why": None, "Then": 31 * MM}
_MOST_LISTED = 100  # squares; on a larger map the grid alone gives the counts
_NEEDS = {
    Technique.SINGLE: "One clue at a time is enough.",
    Technique.PAIR: "At its hardest, it takes two overlapping clues at once.",
    Technique.SEARCH: "At its hardest, it takes three or more clues at once.",
    Technique.COUNT: "At its hardest, it takes the total number of hazards as a clue.",
}


@dataclass(frozen=True)
class Key:
    """A sheet, with what only the host may know."""

    sheet: Sheet
    board: Board
    steps: list[Step]

    @property
    def guesses(self) -> list[int]:
        """The numbers, from 1, of the steps that logic does not give."""
        return [n for n, step in enumerate(self.steps, 1) if step.technique == Technique.GUESS]

    @property
    def technique(self) -> Technique:
        """The hardest technique that is used before the last safe square is open."""
        return max(step.technique for step in self.steps[: self.last_request])

    @property
    def last_request(self) -> int:
        return max(n for n, step in enumerate(self.steps, 1) if step.count is not None)

    def labels(self, squares: Iterable[Square]) -> str:
        return ", ".join(map(self.sheet.label, _by_label(squares))) or "none"


def host_key_pdf(keys: Iterable[Key]) -> bytes:
    return render(f"{TITLE}: host's key", WARNING, ((key.sheet, _story(key)) for key in keys))


def _by_label(squares: Iterable[Square]) -> list[Square]:
    return sorted(squares, key=lambda square: (square[0], -square[1]))


def _story(key: Key) -> list[Flowable]:
    sheet = key.sheet
    answers = [
        Paragraph(f"<b>{WARNING}</b> It shows through the paper.", BODY),
        Paragraph(f"<b>Hazards (H):</b> {key.labels(key.board.mines)}.", BODY),
        Paragraph(_verdict(key), BODY),
    ]
    story = [
        header(sheet, "Host's key"),
        *side_by_side(sheet.page, grid(sheet, _SQUARE, key.board.numbers), answers),
    ]
    sections = {
        "Every count": _counts(key),
        "Worked example": [Paragraph(_example(key), BODY)],
        "Hosting": [Paragraph(_hosting(key), BODY)],
        "Walk-through": [_steps(key)],
    }
    for title, flowables in sections.items():
        if flowables:
            story += [CondPageBreak(25 * MM), Paragraph(title, HEADING), *flowables]
    return story


def _verdict(key: Key) -> str:
    if not key.guesses:
        return f"<b>This map is guess-free.</b> {_NEEDS[key.technique]}"
    first, *later = key.guesses
    done = key.steps[: first - 1]
    opened = [step.square for step in done if step.count is not None]
    shown = key.labels(opened) if len(opened) <= 6 else counted(len(opened), "square")
    more = (
        f" The walk-through needs {counted(len(later), 'more hint')} after that." if later else ""
    )
    return (
        f"<b>This map is not guess-free.</b> The guess comes at step {first}, with {shown} open: "
        f"no other square can be proved safe. Give {key.sheet.label(key.steps[first - 1].square)} "
        f"as the hint.{more}"
    )


def _counts(key: Key) -> list[Flowable]:
    numbers = key.board.numbers
    if numbers.size > _MOST_LISTED:
        return []
    # The spaces in an entry do not break, so no line ends between a square and its count.
    entries = [
        f"{key.sheet.label((x, y))}&nbsp;=&nbsp;{numbers[y, x]}"
        for x, y in _by_label(squares_of(numbers >= 0))
    ]
    return [Paragraph(",&nbsp; ".join(entries) + ".", BODY)]


def _example(key: Key) -> str:
    board, numbers = key.board, key.board.numbers
    y, x = map(int, np.unravel_index(numbers.argmax(), numbers.shape))
    around = list(neighbours((x, y), board.width, board.height))
    hazards = key.labels(square for square in around if board.layout[square[::-1]])
    return (
        f"The solvers ask for {key.sheet.label((x, y))}. It is safe, so look at the squares around "
        f"it: {key.labels(around)}. The hazards among them: {hazards}. You answer "
        f"“{numbers[y, x]}”, and open nothing else. Even a 0 reveals only itself."
    )


def _hosting(key: Key) -> str:
    flags = [number for number, step in enumerate(key.steps, 1) if step.count is None]
    example = f" Step {flags[0]} is such an answer." if flags else ""
    return (
        "Allow one to three solvers 12 to 20 minutes for a small map. When they pencil a flag, ask "
        f"<i>which clue forces that hazard?</i>{example} Ask too <i>what would still be a guess?"
        "</i> Once they have explained where they are stuck, you may give one hint: the first safe "
        "square below that they have not opened. Have them record it."
    )


def _steps(key: Key) -> Flowable:
    rows, last_request = [], key.last_request
    for number, step in enumerate(key.steps, 1):
        name = key.sheet.label(step.square)
        then = f"Flag {name}" if step.count is None else f"Open {name}: {step.count}"
        done = " <b>Every safe square is now open.</b>" if number == last_request else ""
        rows.append([str(number), Paragraph(step.sentence + done, CELL), then])
    return table(key.sheet.page, _COLUMNS, rows, shaded=[number - 1 for number in key.guesses])
