"""The checks that a bank must pass."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.difficulty.facts import RATED
from minebank.engine.grades import GRADES, SOLVING
from minebank.engine.grading import grade_packed
from minebank.engine.grids.neighbours import table_of
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.packing import MirrorKeys, layout_ids, mirror_keys, pack, safe_starts, unpack
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.bank.rows import Rows, is_rated

CHECKS = {
    "file": "the digest matches, and so does each row's id, size and mine count",
    "coverage": "each start has the boards that the settings and the metadata say, in order",
    "solvability": "each board is solved from its start without a guess, within the bank's logic",
    "repeats": "no layout appears twice, as it is, mirrored or turned",
    "scores": "each row's technique, rounds, 3BV and openings are right, as are any rated facts",
    "filters": "each board has the mines, and passes the filters, that the settings ask for",
}
PACK_CHECKS = {
    "file": "each id that the pack states is right",
    "coverage": "no two boards have the same level or date",
    "solvability": "each board is solved from its start without a guess",
    "repeats": CHECKS["repeats"],
    "scores": "each fact that the pack states of a board is right",
    "filters": "each lesson teaches the pattern that it is said to",
}

_SQUARES_AT_ONCE = 1_000_000
_FROM_LAYOUT = {"mine_count", *(fact.name for fact in GRADES if not fact.needs_start)}


@dataclass(frozen=True)
class Problem:
    """A failed check. `row` counts from 0; it and `id` are None if no one row is at fault."""

    promise: str  # the check's name, under its key in the JSON
    row: int | None
    id: str | None
    message: str

    def __str__(self) -> str:
        return self.message if self.row is None else f"row {self.row} ({self.id}): {self.message}"


def id_text(row: np.void) -> str:
    """Return a row's id in a form that is safe to print, whatever the file holds."""
    return "".join(chr(byte) if 32 <= byte < 127 else "?" for byte in row["id"])


def why_unsolved(too_hard: str | None) -> str:
    return f"it cannot be proved: {too_hard}" if too_hard else "it needs a guess"


def check_starts(metadata: Metadata) -> Iterator[Problem]:
    """Check the metadata's table of starts against itself and the settings."""
    for message in _start_faults(metadata):
        yield Problem("coverage", None, None, message)


def _start_faults(metadata: Metadata) -> Iterator[str]:
    for before, after in pairwise(start.square for start in metadata.starts):
        if before[::-1] >= after[::-1]:
            yield f"start {_name(after)} is listed after {_name(before)}, which is out of order"
    if (settings := metadata.settings) is None:
        return
    wanted, counts = set(settings.start_squares), Counter[Square]()
    for start in metadata.starts:
        counts[start.square] += start.count
        if start.square not in wanted:
            yield f"start {_name(start.square)} is not one that the settings ask for"
        rejected = sum(start.rejected.values()) + start.other_rejected
        if start.candidates != start.count + rejected:
            yield (
                f"start {_name(start.square)} tried {start.candidates:,} candidates, but kept "
                f"{start.count:,} and rejected {rejected:,}"
            )
    for square in settings.start_squares:
        if not settings.per_start.low <= counts[square] <= settings.per_start.high:
            yield (
                f"start {_name(square)} has {counts[square]:,} boards, "
                f"but the settings ask for {settings.per_start}"
            )


class Part(NamedTuple):
    """Rows from number `first` on, and the start that the bank's index gives to each."""

    first: int
    rows: Rows
    starts: NDArray[np.integer[Any]]


def check_parts(metadata: Metadata, parts: list[Part]) -> list[tuple[list[Problem], MirrorKeys]]:
    """The task that workers run. Return each part's problems, and its rows' mirror keys."""
    width, height = metadata.size
    step, results = _SQUARES_AT_ONCE // (width * height), []
    for first, rows, starts in parts:
        problems = []
        for at in range(0, len(rows), step):
            run = Part(first + at, rows[at : at + step], starts[at : at + step])
            problems += RowChecker(metadata, run).problems()
        results.append((problems, mirror_keys(rows["mines"], metadata.grid)))
    return results


class RowChecker:
    """Checks a run of rows. It trusts only their mines."""

    def __init__(self, metadata: Metadata, part: Part) -> None:
        self._metadata, self._filters = metadata, metadata.filters.narrowed()
        self._first, self._rows, self._indexed_starts = part
        self._packed = self._rows["mines"] & pack(metadata.grid.cells[None])  # and no other bits
        x, y = self._rows["start_x"], self._rows["start_y"]
        rated = is_rated(self._rows) or self._filters.rated
        self._facts, self._unplayed = grade_packed(self._packed, metadata.grid, x, y, rated=rated)
        self._solved = self._facts["technique"] != Technique.GUESS
        self._problems: list[Problem] = []

    def problems(self) -> list[Problem]:
        self._check_fields()
        self._check_places()
        self._check_play(self._check_start_squares())
        self._check_scores()
        self._check_filters()
        return self._problems

    def _check_fields(self) -> None:
        packed = self._packed
        ids = layout_ids(packed, self._metadata.grid)
        self._flag("file", self._rows["id"] != ids, lambda i: f"its id should be {ids[i].decode()}")
        for column, side in zip(("width", "height"), self._metadata.size, strict=True):
            self._compare("file", column, np.full(len(packed), side))
        self._compare("file", "mine_count", self._facts["mine_count"])
        stray = packed ^ self._rows["mines"]
        self._flag("file", stray.any(axis=1), lambda i: self._stray(stray[i]))

    def _stray(self, bits: NDArray[np.uint8]) -> str:
        if in_gaps := squares_of(unpack(bits, *self._metadata.size)):
            return f"its mine {_name(in_gaps[0])} is in a gap"
        return "its mines have bits set beyond the last square"

    def _check_places(self) -> None:
        """Check that each row lies where a reader would look for its start."""
        x, y = self._indexed_starts.T
        self._flag(
            "coverage",
            (self._rows["start_x"] != x) | (self._rows["start_y"] != y),
            lambda i: f"its start is {self._start(i)}, but it lies among the rows of {x[i]},{y[i]}",
        )

    def _check_start_squares(self) -> NDArray[np.bool_]:
        """Return which rows have a start that can be clicked."""
        width, height = self._metadata.size
        x, y = self._rows["start_x"], self._rows["start_y"]
        off = (x >= width) | (y >= height)
        playable = safe_starts(self._packed, self._metadata.grid, x, y)
        in_gap = ~off & ~self._metadata.grid.cells[y % height, x % width]
        on_mine = ~off & ~in_gap & ~playable
        self._flag("solvability", in_gap, lambda i: f"its start {self._start(i)} is in a gap")
        self._flag("solvability", off, lambda i: f"its start {self._start(i)} is off the board")
        self._flag("solvability", on_mine, lambda i: f"its start {self._start(i)} is on a mine")
        if self._metadata.settings:
            shows = self._mines_near((y * np.intp(width) + x) * playable)
            self._flag(
                "solvability",
                playable & (shows > 0),
                lambda i: f"its start {self._start(i)} shows {shows[i]}, not 0",
            )
        return playable

    def _mines_near(self, squares: NDArray[np.intp]) -> NDArray[np.int64]:
        """Count each row's mines around a safe square."""
        grid = self._metadata.grid
        y, x = np.divmod(table_of(grid).beside[squares].T, grid.width)
        counts: NDArray[np.int64] = (~safe_starts(self._packed, grid, x, y)).sum(axis=0)
        return counts

    def _check_play(self, playable: NDArray[np.bool_]) -> None:
        techniques, logic = self._facts["technique"], self._metadata.logic
        unsolved = playable & ~self._solved
        self._flag("solvability", unsolved, lambda i: why_unsolved(self._unplayed.get(i)))
        self._flag(
            "solvability",
            self._solved & (techniques > logic.hardest),
            lambda i: f"it needs {Technique(techniques[i])}, which logic {logic} does not allow",
        )

    def _check_scores(self) -> None:
        facts = SOLVING + GRADES + RATED * is_rated(self._rows)
        for name in dict.fromkeys(fact.name for fact in facts):
            truth = np.where(self._known(name), self._facts[name], self._rows[name])
            self._compare("scores", name, truth)

    def _known(self, fact: str | None) -> NDArray[np.bool_]:
        """Return which rows have a true value. An unsolved board fails the solvability check."""
        return np.asarray(self._solved | (fact in _FROM_LAYOUT))

    def _check_filters(self) -> None:
        filters = stated = self._filters
        if settings := self._metadata.settings:
            filters, counts = replace(stated, bbbv=settings.band), self._facts["mine_count"]
            self._flag(
                "filters",
                counts != settings.mines,
                lambda i: f"it has {counts[i]} mines, not the settings' {settings.mines}",
            )
        for each, wanted in filters:
            values = self._facts[each.fact] if each.fact else self._rows
            failed = ~each.test(values, wanted) & self._known(each.fact)
            asked = stated.as_table().get(each.key) or f"{wanted.low} or more"
            asked = asked if each.fact else f"another like {wanted.board.id}"
            for i in np.flatnonzero(failed).tolist():
                self._add(
                    "filters", i, f"{each.describe(values[i])}, but the settings ask for {asked}"
                )

    def _compare(self, check: str, column: str, truth: NDArray[Any]) -> None:
        stored, show = self._rows[column], Technique if column == "technique" else str
        self._flag(
            check,
            stored != truth,
            lambda i: f"its {column} is {show(stored[i])}, but should be {show(truth[i])}",
        )

    def _flag(self, check: str, bad: NDArray[np.bool_], say: Callable[[int], str]) -> None:
        for index in np.flatnonzero(bad).tolist():
            self._add(check, index, say(index))

    def _add(self, check: str, index: int, message: str) -> None:
        row = self._rows[index]
        self._problems.append(Problem(check, self._first + index, id_text(row), message))

    def _start(self, index: int) -> str:
        return _name((self._rows["start_x"][index], self._rows["start_y"][index]))


def _name(square: Square) -> str:
    return "{},{}".format(*square)
