"""host-key.pdf: the answers, and the reasons for them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from reportlab.platypus import CondPageBreak, Paragraph, Spacer

from minebank.engine.board import Board, Technique
from minebank.engine.difficulty.facts import Difficulty
from minebank.engine.drawing import Drawing
from minebank.engine.grids.squares import Square, squares_of
from minebank.pipeline.number_text import counted
from minebank.print.document import (
    BODY,
    CELL,
    HEADING,
    TITLE,
    Flowable,
    Part,
    Sheet,
    grid,
    header,
    render,
    side_by_side,
    table,
)
from minebank.print.page import HEADER, MM
from minebank.print.walkthrough import Step, folded

WARNING = "For the host only. Do not print this key on the back of the players' sheet."

_SQUARE, _SMALL_SQUARE = 14 * MM, 7 * MM
_KEY_HEIGHT = 40 * MM  # a taller grid has smaller squares, to leave room for the walk-through
_COLUMNS = {"Step": 19 * MM, "Why": None, "Then": 27 * MM}
_MOST_LISTED = 36  # squares; on a larger map the grid alone gives the counts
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
    difficulty: Difficulty | None  # None if the map needs a guess
    folded: bool = False

    @property
    def answer(self) -> Drawing:
        return Drawing(self.board.numbers, self.board.start)

    @property
    def level(self) -> str:
        return f"tier {self.difficulty.tier}" if self.difficulty else "needs a hint"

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


def host_key_pdf(keys: Sequence[Key], run_on: bool) -> bytes:
    """Begin a page for each map, or run them on and give the advice for hosts only once."""
    parts = [
        Part(key.sheet.page, _story(key), key.sheet.name) for key in keys[: 1 if run_on else None]
    ]
    if run_on:
        story = parts[0].story + [each for key in keys[1:] for each in _short_story(key)]
        parts = [Part(parts[0].page, story)]
    return render(f"{TITLE}: host's key", WARNING, parts)


def _by_label(squares: Iterable[Square]) -> list[Square]:
    return sorted(squares, key=lambda square: (square[0], -square[1]))


def _top(key: Key, side: float, *notes: str) -> list[Flowable]:
    sheet = key.sheet
    texts = *notes, f"<b>Hazards (H):</b> {key.labels(key.board.mines)}.", _verdict(key)
    picture, answers = grid(sheet, side, key.answer), [Paragraph(text, BODY) for text in texts]
    return [header(sheet, "Host's key"), *side_by_side(sheet.page, picture, answers)]


def _short_story(key: Key) -> list[Flowable]:
    needed = HEADER + key.sheet.height * _SMALL_SQUARE + 50 * MM
    return [
        Spacer(0, 6 * MM),
        CondPageBreak(needed),
        *_top(key, _SMALL_SQUARE),
        Spacer(0, MM),
        _steps(key),
    ]


def _story(key: Key) -> list[Flowable]:
    side = min(_SQUARE, max(_KEY_HEIGHT / key.sheet.height, _SMALL_SQUARE))
    story = _top(key, side, f"<b>{WARNING}</b> It shows through the paper.")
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
        return f"<b>This map is guess-free</b>, at {key.level} of 5. {_NEEDS[key.technique]}"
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
    around = board.grid.neighbours((x, y))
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
    rows: list[list[Flowable]] = []
    shaded, last, last_request = [], 0, key.last_request
    for run in folded(key.steps) if key.folded else [[step] for step in key.steps]:
        first, last = last + 1, last + len(run)
        if len(run) > 1:
            numbers, why, then = f"{first}-{last}", _in_short(key, run), ""
        else:
            [step] = run
            numbers, why, name = str(first), step.sentence, key.sheet.label(step.square)
            then = f"Flag {name}" if step.count is None else f"Open {name}: {step.count}"
        if run[0].technique != Technique.SINGLE:
            shaded.append(len(rows))
        if run[0].technique == Technique.GUESS:
            why = f"<b>{why}</b>"
        if first <= last_request <= last:
            why += " <b>Every safe square is now open.</b>"
        rows.append([numbers, Paragraph(why, CELL), then])
    return table(key.sheet.page, _COLUMNS, rows, shaded=shaded)


def _in_short(key: Key, run: Sequence[Step]) -> str:
    moves = (
        f"{verb} {', '.join(key.sheet.label(step.square) for step in steps)}"
        for verb, steps in groupby(run, lambda step: "flag" if step.count is None else "open")
    )
    return f"<i>One clue at a time:</i> {'; '.join(moves)}."
