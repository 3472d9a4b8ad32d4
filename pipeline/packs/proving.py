"""Prove each board of a pack, and each fact that it states, from the mines and starts alone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from minebank.engine.board import Board, Technique
from minebank.engine.difficulty.facts import RATED
from minebank.engine.grades import GRADES, plain_facts
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys, pack
from minebank.pipeline.bank.checks import Problem, why_unsolved
from minebank.pipeline.bank.held import HeldBank
from minebank.pipeline.bank.rows import graded_rows, join
from minebank.pipeline.bank.verify import PackVerification, add_problems
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.packs import stated
from minebank.pipeline.packs.board_set import BoardSet

_SQUARES_AT_ONCE = 250_000


class Entry(NamedTuple):
    """A pack's board, where in the pack it was read, and its fields."""

    board: Board
    origin: str
    fields: Mapping[str, object]


def prove_pack(
    path: Path,
    entries: Sequence[Entry],
    pace: Pace,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[BoardSet, PackVerification]:
    """Return the boards that need no guess, with their true facts, and all that is wrong.

    The pack's par is expected at `pace`.
    """
    proof, banks, done = _Proof(entries, pace), [], 0
    by_grid = defaultdict(list)
    for place, entry in enumerate(entries):
        by_grid[entry.board.grid].append(place)
    for grid, places in by_grid.items():
        kept: dict[int, np.void] = {}
        step = _SQUARES_AT_ONCE // (grid.width * grid.height)
        for first in range(0, len(places), step):
            kept |= proof.check_boards(grid, part := places[first : first + step])
            done += len(part)
            if progress:
                progress(done, len(entries))
        if kept:
            rows = join([np.frombuffer(row.tobytes(), row.dtype) for row in kept.values()])
            banks.append(HeldBank(path, rows, np.array(list(kept))))
    labels = [stated.labels_of(entry.fields) for entry in entries]
    proof.check_labels(labels)
    proof.check_repeats()
    found = PackVerification(len(entries), len(entries))
    add_problems(found, sorted(proof.problems, key=lambda problem: problem.row or 0))
    names = dict.fromkeys(name for entry in entries for name in entry.fields)
    rated = all(entry.fields.get("tier") for entry in entries)
    unread = tuple(name for name in names if name not in stated.KNOWN)
    return BoardSet(path, banks, rated, labels, unread), found


class _Proof:
    def __init__(self, entries: Sequence[Entry], pace: Pace) -> None:
        self._entries, self._pace = entries, pace
        self._keys = np.zeros(len(entries), np.uint64)
        self.problems: list[Problem] = []

    def check_boards(self, grid: Grid, places: list[int]) -> dict[int, np.void]:
        """Check some boards of one grid, and return the rows of those that need no guess."""
        layouts = np.stack([self._entries[place].board.layout for place in places])
        self._keys[places] = mirror_keys(pack(layouts), grid)
        started = []
        for place in places:
            if self._entries[place].board.start is None:
                self._add("solvability", place, "it has no start")
            else:
                started.append(place)
        return dict(self._play(started)) if started else {}

    def check_labels(self, labels: Iterable[Mapping[str, Any]]) -> None:
        firsts: dict[tuple[str, object], int] = {}
        for place, own in enumerate(labels):
            for message in stated.wrong_labels(own):
                self._add("coverage", place, message)
            for name in ("level", "date"):
                first = firsts.setdefault((name, own.get(name)), place)
                if own.get(name) is not None and first != place:
                    self._add("coverage", place, f"it has the same {name} as row {first}")

    def check_repeats(self) -> None:
        firsts: dict[int, int] = {}
        for place, key in enumerate(self._keys.tolist()):
            if (first := firsts.setdefault(key, place)) != place:
                one, other = (self._entries[at].board.layout for at in (first, place))
                how = "" if np.array_equal(one, other) else ", mirrored or turned"
                self._add("repeats", place, f"it repeats the layout of row {first}{how}")

    def _play(self, places: list[int]) -> Iterator[tuple[int, np.void]]:
        boards = [self._entries[place].board for place in places]
        rows, (facts, unplayed) = graded_rows(boards, rated=True, islands=True)
        paced = self._pace.applied(rows)
        for at, place in enumerate(places):
            if rows[at]["technique"] == Technique.GUESS:
                self._add("solvability", place, why_unsolved(unplayed.get(at)))
                continue
            if fields := self._entries[place].fields:
                truth = plain_facts(GRADES + RATED, paced[at])
                truth |= {"id": rows[at]["id"].decode(), "islands": int(facts[at]["islands"])}
                for check, message in stated.wrong_facts(fields, truth):
                    self._add(check, place, message)
            yield place, rows[at]

    def _add(self, check: str, place: int, message: str) -> None:
        board, origin, _ = self._entries[place]
        self.problems.append(Problem(check, place, board.id, f"{message} ({origin})"))
