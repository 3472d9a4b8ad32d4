"""The proof that the module's `hint` writes after its clues. It mirrors engine/player/proofs.py."""

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.links import cell_at, direction_to
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.analysis import Analysis
from minebank.engine.player.position import MINE, UNDECIDED, need_of
from minebank.engine.player.proving import MOST_CLUES, MOST_SQUARES, Prover, write_proof
from minebank.web.memory import State

_THREE, _COUNT = int(Pattern.THREE), int(Pattern.COUNT)


@subkernel
def write_hints_proof(state: State, analysis: Analysis, cell: int) -> None:
    keep_apart()
    keep_loops_plain()
    prover, out, count, steps = state.prover, state.results, analysis.parer.count, 0
    is_hard = analysis.position.pattern[cell] >= _THREE
    if is_hard and 0 < count <= MOST_CLUES and _pose(prover, analysis, cell):
        steps = write_proof(prover, wide(out[0]), wide(out[1]))
    out[4 + count] = steps
    for place in range(prover.length if steps else 0):
        out[5 + count + place] = prover.words[place]


@inlined
def _pose(prover: Prover, analysis: Analysis, target: int) -> bool:
    """Put the question. Return whether it has few enough squares."""
    position, parer, width = analysis.position, analysis.parer, analysis.position.width
    prover.mines_left = analysis.mine_count
    prover.clue_count = prover.square_count = prover.undecided = 0
    for square in range(width * position.height):
        cell = cell_at(width, square % width, square // width)
        prover.mines_left -= position.state[cell] == MINE
        for place in range(parer.count):
            if parer.clues[place] == cell:
                prover.clues[prover.clue_count] = square
                prover.needs[prover.clue_count] = need_of(position, cell)
                prover.around[prover.clue_count] = 0
                prover.clue_count += 1
    for square in range(width * position.height):
        cell = cell_at(width, square % width, square // width)
        if position.state[cell] == UNDECIDED:
            prover.undecided += position.pattern[target] == _COUNT
            wanted = cell == target
            for clue in range(prover.clue_count):
                y, x = divmod(wide(prover.clues[clue]), width)
                touches = direction_to(position.links, cell, cell_at(width, x, y)) != 0
                prover.around[clue] |= touches << prover.square_count
                wanted |= touches
            if wanted:
                if prover.square_count == MOST_SQUARES:
                    return False
                prover.squares[prover.square_count] = square
                prover.square_count += 1
    return True
