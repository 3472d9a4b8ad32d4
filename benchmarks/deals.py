"""One board a call, as a game's server asks for it, beside ms-toollib in the same run."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import ms_toollib
import numpy as np
from measure import print_table
from peers import LEVELS, Level

import minebank

SECONDS = 2


def _times(call: Callable[[int, int], object], level: Level) -> list[float]:
    """Time warm calls, each for a new click, in microseconds."""
    clicks, times = np.random.default_rng(1), []
    for x, y in (0, 0), (1, 0), (1, 1):
        call(x, y)
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        x, y = clicks.integers((level.width, level.height)).tolist()
        began = time.perf_counter()
        call(x, y)
        times.append(1e6 * (time.perf_counter() - began))
    return times


def _deal(level: Level, x: int, y: int) -> None:
    minebank.deal((x, y), size=(level.width, level.height), mines=level.mines, max_wait=600)


def _lay(lay: Callable[..., tuple[object, bool]], level: Level, x: int, y: int) -> None:
    while not lay(level.height, level.width, level.mines, y, x)[1]:
        pass


def _rows() -> Iterator[list[str]]:
    for level in LEVELS[:5]:
        ours = _times(partial(_deal, level), level)
        lays = [ms_toollib.laymine_solvable_adjust]
        lays += [ms_toollib.laymine_solvable] * level.by_rejection
        peer = min(np.mean(_times(partial(_lay, lay, level), level)) for lay in lays)
        figures = np.mean(ours), np.percentile(ours, 99), peer
        yield [level.name, *(f"{each:,.0f}" for each in figures), f"{peer / np.mean(ours):.3g}"]


def dealing(_: Path) -> None:
    header = ["board", "mean, µs", "99th percentile, µs", "ms-toollib's faster way, µs", "ratio"]
    print_table("Dealing one board, by the clock", header, _rows())
