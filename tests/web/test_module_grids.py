"""The module's `grid`, by itself: the tables that it refuses, and grids that take turns."""

import struct

import numpy as np
import pytest
from tilings import RING
from wasm_host import Host

import minebank
from minebank import Grid
from minebank.engine.grids.neighbours import table_of

HEX, TORUS, PLAIN = Grid(12, 12, "hex"), Grid(12, 12, wrap=True), Grid(12, 12)
SETTINGS = 12, 12, 20, 0, 2, 2, 65535, 0, 0, 0, -1, 0, -1, -1, 0


@pytest.fixture(scope="module")
def host():
    return Host()


def table_for(grid):
    beside, side_by_side = table_of(grid)
    sides = np.where(grid.cells.ravel(), side_by_side @ (1 << np.arange(beside.shape[1])), -1)
    return np.column_stack([beside, sides]).astype("<i4")


def use(host, grid, table=None):
    if grid.plain and table is None:
        return host("grid", 0, 0, 0, 0)
    table = table_for(grid) if table is None else table
    host.write("results", table.tobytes())
    return host("grid", *grid.size, table.shape[1] - 1, grid.kind == "square")


def board_of(grid, seed=1):
    return minebank.deal((1, 1), grid=grid, mines=20, seed=seed, bank=None, max_wait=280).board


def assert_deals(host, grid, between=lambda: None):
    assert use(host, grid) == host("configure", *SETTINGS) == host("begin", 1, 1, 1.0, 0) == 1
    status = 0
    while not status:
        between()
        status = host("work", 1)
    assert (status, host.read("buffer", 18)) == (1, np.packbits(board_of(grid).layout).tobytes())


@pytest.mark.parametrize(
    ("square", "direction", "value"),
    [
        (30, 0, 144),
        (30, 0, -1),
        (30, 0, 2**31 - 1),
        (30, 0, 100),
        (30, 0, 30),
        (30, 0, 31),
        (30, 6, -1),
    ],
    ids=["past the end", "below 0", "huge", "one-way", "no way back", "doubled", "into a gap"],
)
def test_a_bad_table_is_refused_and_leaves_the_module_sound(host, square, direction, value):
    table = table_for(HEX)
    table[square, direction] = value
    assert use(host, HEX, table) == -1
    assert_deals(host, HEX)


@pytest.mark.parametrize(
    "numbers", [(0, 9, 6, 0), (65, 9, 6, 0), (9, 9, 13, 0), (9, 9, -1, 0), (12, 12, 6, 1)]
)
def test_bad_numbers_are_refused(host, numbers):
    host.write("results", table_for(HEX).tobytes())
    assert host("grid", *numbers) == -1


def test_later_calls_must_fit_the_grid(host):
    assert use(host, Grid(12, 12, gaps=[(5, y) for y in range(12)])) == 1
    assert host("configure", *SETTINGS) == -1  # two parts
    assert use(host, RING) == host("configure", *SETTINGS) == 1
    assert host("begin", 5, 5, 1.0, 0) == host("configure", 12, 13, *SETTINGS[2:]) == -1
    host.write("buffer", np.packbits(~RING.cells).tobytes())
    assert host("rate", 12, 12, 0, 0) == -1
    host.write("buffer", bytes(18))
    assert [host("rate", 12, 12, 5, 5), host("rate", 9, 9, 0, 0)] == [-1, -1]
    host.write("buffer", b"\xff" * 144)
    assert [host("hint", 12, 12, 9, 3, 5, 5, 0), host("odds", 9, 9, 9)] == [-1, -1]


@pytest.mark.parametrize("grid", [HEX, RING, TORUS, PLAIN], ids=str)
def test_a_deal_keeps_its_grid_while_others_are_rated_and_hinted(host, grid):
    boards = [board_of(other, 2) for other in (TORUS, PLAIN, RING, HEX)]

    def others():
        for board in boards:
            assert use(host, board.grid) == 1
            host.write("buffer", np.packbits(board.layout).tobytes())
            assert host("rate", 12, 12, 1, 1) == 1
            assert struct.unpack("<3i", host.read("results", 12))[2] == board.bbbv
            game = minebank.Game(board)
            shown = [int(mark) if mark.isdigit() else -1 for mark in "".join(game.rows)]
            host.write("buffer", np.array(shown, np.int8).tobytes())
            assert host("hint", 12, 12, 20, 3, 1, 1, 0) == 1
            assert (
                divmod(*struct.unpack("<i", host.read("results", 4)), 12)
                == game.hint().square[::-1]
            )

    assert_deals(host, grid, others)
