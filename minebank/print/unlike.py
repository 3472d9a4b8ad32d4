"""Choosing maps so that a neighbour's sheet is no help."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.grids.grid import plain_grid
from minebank.engine.packing import mirror_keys, pack

_SWAPS = 3000
_REST = 7  # swaps before a map that was taken out may come back, so the search does not circle
_WORSE = 1024  # one closer pair outweighs all of a map's other pairs
_GRADES = 3  # of closeness; closer pairs than that count the same


def twins(boards: Sequence[Board]) -> int:
    """Count the pairs of maps that differ only in the place of one of several hazards."""
    hazards = [(board.layout.shape, set(board.mines)) for board in boards]
    return sum(
        size == other_size and len(one) == len(other) > 1 and len(one - other) == 1
        for (size, one), (other_size, other) in combinations(hazards, 2)
    )


def are_unlike(boards: Sequence[Board]) -> bool:
    """Say whether no two of these maps, of one size and mine count, share over half their mines."""
    layouts, costs = _flat(boards), _costs(boards[0].mine_count)
    return not any(costs[_shared(layouts[:at], one)].any() for at, one in enumerate(layouts))


def most_unlike(drawn: Sequence[Board], spares: Sequence[Board], seed: int) -> list[Board]:
    """Swap maps that are alike for spares with the same start. Return the best kit that was met.

    Each swap takes out a map that is like another, and puts in the spare that is least like the
    rest. It is a search, not a proof that no kit is better.
    """
    pool = list(dict.fromkeys([*drawn, *spares]))
    layouts, costs = _flat(pool), _costs(pool[0].mine_count)
    height, width = pool[0].layout.shape
    mirrors = mirror_keys(pack(layouts.reshape(-1, height, width)), plain_grid(width, height))
    starts = np.array([board.start for board in pool]) @ [height, 1]
    dice = np.random.PCG64(seed)  # its raw output is the same in every numpy

    chosen = np.arange(len(drawn))
    # What each map of the pool would cost beside the chosen ones. A chosen one counts itself.
    cost = np.sum([costs[_shared(layouts, layouts[at])] for at in chosen], axis=0)
    free_from = np.zeros(len(pool), np.int64)
    best, least = chosen.copy(), (cost[chosen] - costs[-1]).sum()
    for swap in range(_SWAPS):
        if not least:
            break
        alike = np.flatnonzero(cost[chosen] > costs[-1])
        place = alike[int(dice.random_raw()) % len(alike)]
        out = chosen[place]
        cost -= costs[_shared(layouts, layouts[out])]
        allowed = (starts == starts[out]) & (free_from <= swap)
        allowed &= ~np.isin(mirrors, np.delete(mirrors[chosen], place))
        allowed[out] = False
        if allowed.any():
            cheapest = np.flatnonzero(allowed & (cost == cost[allowed].min()))
            chosen[place] = cheapest[int(dice.random_raw()) % len(cheapest)]
            free_from[out] = swap + _REST
        cost += costs[_shared(layouts, layouts[chosen[place]])]
        if (total := (cost[chosen] - costs[-1]).sum()) < least:
            best, least = chosen.copy(), total
    return [pool[at] for at in best]


def _flat(boards: Sequence[Board]) -> NDArray[np.bool_]:
    return np.array([board.layout.ravel() for board in boards])


def _shared(layouts: NDArray[np.bool_], layout: NDArray[np.bool_]) -> NDArray[np.int64]:
    shared: NDArray[np.int64] = layouts[:, layout].sum(axis=1)
    return shared


def _costs(mines: int) -> NDArray[np.int64]:
    """Return the cost of a pair of maps, by the number of mines that they share."""
    shared = np.arange(mines + 1)
    alike = shared > min(mines // 2, max(mines - 2, 0))
    closeness = np.clip(_GRADES - (mines - shared), 0, _GRADES - 1)
    return np.where(alike, _WORSE**closeness, 0)
