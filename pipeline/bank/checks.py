"""The checks that a bank must pass."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Square, Technique
from minebank.engine.difficulty.facts import RATED, RATING
from minebank.engine.errors import TooHardError
from minebank.engine.grades import SOLVING
from minebank.engine.packing import MirrorKeys, layout_ids, mirror_keys, pack, unpack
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
_FROM_SOLVING = {fact.name for fact in SOLVING + RATED}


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
        results.append((problems, mirror_keys(rows["mines"], width, height)))
    return results


class RowChecker:
    """Checks a run of rows. It trusts only their mines."""

    def __init__(self, metadata: Metadata, part: Part) -> None:
        self._metadata = metadata
        self._first, self._rows, self._indexed_starts = part
        self._layouts = unpack(self._rows["mines"], *metadata.size)
        self._packed = pack(self._layouts)  # without any bits beyond the last square
        self._mine_counts = np.bitwise_count(self._packed).sum(axis=1, dtype=np.int64)
        self._problems: list[Problem] = []

    def problems(self) -> list[Problem]:
        # Imported here, so that a file which is no bank is refused without waiting for numba.
        from minebank.engine.scores import score_packed

        self._check_fields()
        self._check_places()
        techniques = self._check_play(self._check_start_squares())
        scores = score_packed(self._packed, *self._metadata.size)
        self._compare("scores", "bbbv", scores["bbbv"])
        self._compare("scores", "openings", scores["openings"])
        facts = {"bbbv": scores["bbbv"], "technique": techniques}
        if is_rated(self._rows) or self._metadata.filters.rated:
            facts |= self._check_ratings(techniques != Technique.GUESS)
        self._check_filters(facts)
        return self._problems

    def _check_ratings(self, solved: NDArray[np.bool_]) -> dict[str, NDArray[Any]]:
        """Rate the boards that were solved, and return a column for each rated fact."""
        from minebank.engine.difficulty.rater import rate_many

        ratings, rows = np.zeros(len(solved), RATING), self._rows[solved]
        if len(rows):
            layouts = self._packed[solved]
            starts = rows["start_x"], rows["start_y"]
            ratings[solved] = rate_many(layouts, *self._metadata.size, *starts)
        if is_rated(self._rows):
            for name in (fact.name for fact in RATED):
                self._compare("scores", name, np.where(solved, ratings[name], self._rows[name]))
        return {fact.name: ratings[fact.name] for fact in RATED}

    def _check_fields(self) -> None:
        packed = self._packed
        ids = layout_ids(packed, *self._metadata.size)
        self._flag("file", self._rows["id"] != ids, lambda i: f"its id should be {ids[i].decode()}")
        for column, side in zip(("width", "height"), self._metadata.size, strict=True):
            self._compare("file", column, np.full(len(packed), side))
        self._compare("file", "mine_count", self._mine_counts)
        spare = packed[:, -1] != self._rows["mines"][:, -1]
        self._flag("file", spare, lambda i: "its mines have bits set beyond the last square")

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
        at = np.arange(len(x)), np.minimum(y, height - 1), np.minimum(x, width - 1)
        on_mine = ~off & self._layouts[at]
        playable: NDArray[np.bool_] = ~off & ~on_mine
        self._flag("solvability", off, lambda i: f"its start {self._start(i)} is off the board")
        self._flag("solvability", on_mine, lambda i: f"its start {self._start(i)} is on a mine")
        if self._metadata.settings:
            shows = self._mines_near(x.astype(np.intp), y.astype(np.intp))
            self._flag(
                "solvability",
                playable & (shows > 0),
                lambda i: f"its start {self._start(i)} shows {shows[i]}, not 0",
            )
        return playable

    def _mines_near(self, x: NDArray[np.intp], y: NDArray[np.intp]) -> NDArray[np.int64]:
        """Count each row's mines on a square and around it."""
        width, height = self._metadata.size
        down, across = np.mgrid[-1:2, -1:2].reshape(2, 9, 1)
        x, y = x + across, y + down
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        mines = self._layouts[np.arange(len(self._rows)), y * inside, x * inside]
        counts: NDArray[np.int64] = (mines & inside).sum(axis=0)
        return counts

    def _check_play(self, playable: NDArray[np.bool_]) -> NDArray[np.uint8]:
        """Play the boards, and return their techniques: GUESS for each that was not solved."""
        from minebank.engine.player.solving import OUTCOME

        outcomes = np.zeros(len(playable), OUTCOME)
        outcomes["technique"] = Technique.GUESS
        played = playable.copy()
        try:
            outcomes[playable] = self._play(np.flatnonzero(playable))
        except TooHardError:
            for index in np.flatnonzero(playable):
                try:
                    outcomes[index] = self._play(np.array([index]))[0]
                except TooHardError as error:
                    played[index] = False
                    self._add("solvability", int(index), f"it cannot be proved: {error}")
        techniques: NDArray[np.uint8] = outcomes["technique"]
        logic, solved = self._metadata.logic, techniques != Technique.GUESS
        self._flag("solvability", played & ~solved, lambda i: "it needs a guess")
        self._flag(
            "solvability",
            solved & (techniques > logic.hardest),
            lambda i: f"it needs {Technique(techniques[i])}, which logic {logic} does not allow",
        )
        for column in OUTCOME.names or ():
            self._compare("scores", column, np.where(solved, outcomes[column], self._rows[column]))
        return techniques

    def _play(self, indices: NDArray[np.intp]) -> NDArray[Any]:
        from minebank.engine.player import solve_many

        rows = self._rows[indices]
        return solve_many(self._layouts[indices], rows["start_x"], rows["start_y"])

    def _check_filters(self, facts: dict[str, NDArray[Any]]) -> None:
        filters = stated = self._metadata.filters
        if settings := self._metadata.settings:
            filters, counts = replace(stated, bbbv=settings.band), self._mine_counts
            self._flag(
                "filters",
                counts != settings.mines,
                lambda i: f"it has {counts[i]} mines, not the settings' {settings.mines}",
            )
        # The logic is the solvability check's business, and so is a board that needs a guess.
        solved = facts["technique"] != Technique.GUESS
        for each, wanted in filters:
            values = facts[each.fact]
            failed = ~each.test(values, wanted) & (solved | (each.fact not in _FROM_SOLVING))
            asked = stated.as_table().get(each.key) or f"{wanted.low} or more"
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
