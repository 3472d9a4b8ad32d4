"""The proof of a `three`, `chain` or `count` deduction, as data."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from minebank.engine.board import Technique
from minebank.engine.grids.squares import MAX_SIDE, Square
from minebank.engine.hints import Bound, StepKind
from minebank.engine.native.per_thread import own_scratch
from minebank.engine.player.deductions import Deduction, in_rows
from minebank.engine.player.proving import MOST_CLUES, MOST_SQUARES, NO_CLUE, Prover, prove

KINDS: tuple[StepKind, ...] = "suppose", "force", "too_many", "too_few"  # by the kernel's roles


class Step(NamedTuple):
    """A `ProofStep` before it has words. A break's `result` only counts its clue's mines."""

    kind: StepKind
    depth: int
    clue: Square | None
    given: tuple[Bound, ...]
    result: Bound


def proof_of(it: Deduction) -> list[Step]:
    """Return no steps if one sentence will do, or if no proof is short enough to read."""
    if it.technique < Technique.SEARCH or not 0 < len(it.clues) <= MOST_CLUES:
        return []
    squares = in_rows({it.square, *it.shared, *chain(*it.own)})
    if len(squares) > MOST_SQUARES:
        return []
    prover = own_scratch(Prover)
    prover.square_count, prover.clue_count = len(squares), len(it.clues)
    prover.squares[: len(squares)] = [y * MAX_SIDE + x for x, y in squares]
    prover.clues[: len(it.clues)] = [y * MAX_SIDE + x for x, y in it.clues]
    prover.needs[: len(it.clues)] = it.needs
    for place, near in enumerate(map(it.grid.neighbours, it.clues)):
        prover.around[place] = sum(1 << at for at, square in enumerate(squares) if square in near)
    prover.mines_left, prover.undecided = it.mines_left, it.undecided
    count = prove(prover, it.square[1] * MAX_SIDE + it.square[0], int(it.mine))
    words = iter(prover.words[: prover.length].tolist())
    return [_step(words) for _ in range(count)]


def compile_prover() -> None:
    """Have the kernel ready, so that a game's first hard hint does not wait for it."""
    prove(Prover(), 0, 0)


def _step(words: Iterator[int]) -> Step:
    role, depth, clue, premises = islice(words, 4)
    *given, result = (_bound(words) for _ in range(premises + 1))
    return Step(KINDS[role], depth, None if clue == NO_CLUE else _square(clue), (*given,), result)


def _bound(words: Iterator[int]) -> Bound:
    least, most, size = islice(words, 3)
    return Bound(squares=tuple(map(_square, islice(words, size))), least=least, most=most)


def _square(word: int) -> Square:
    return word % MAX_SIDE, word // MAX_SIDE
