"""Uniform layouts, each a pure function of (seed, start, index).

The random words are SplitMix64. What is drawn from them decides every bank's rows, so it can
never change.
"""

import numpy as np

from minebank.engine.links import Links, cell_at, steps_of
from minebank.engine.native.intrinsics import lowest_bit, ones
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.scratch import Scratch, array, number
from minebank.engine.sampling.recipe import Recipe

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MAX_WORDS = 64


class Sampler(Scratch):
    """Here a layout is its plane's rows end to end, in 64-bit words."""

    row_bits = number()
    mines = number()
    room = number()  # how many squares may hold a mine
    words = number()  # how many words hold one of those
    allowed = array(np.int64, _MAX_WORDS)
    layout = array(np.int64, _MAX_WORDS)
    squares = array(np.uint16, _MAX_WORDS * 64)  # the allowed ones, by their bit numbers

    def follow(self, recipe: Recipe) -> None:
        self.row_bits, self.mines = self.shape.width, recipe.mines


@inlined
def mix(state: np.uint64) -> np.uint64:
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)


@inlined
def stream(seed: int, x: int, y: int, index: int) -> np.uint64:
    """Return the state from which one candidate's random words come."""
    start = mix(mix(np.uint64(seed) + _GAMMA) + np.uint64(y << 8 | x) * _GAMMA)
    return mix(start + np.uint64(index) * _GAMMA)


@inlined
def next_word(state: np.uint64) -> tuple[np.uint64, int]:
    state += _GAMMA
    return state, int(np.int64(mix(state)))


@inlined
def next_below(state: np.uint64, limit: int) -> tuple[np.uint64, int]:
    """Draw from 0 to `limit` - 1, each exactly as likely: the few odd words are drawn again."""
    while True:
        state, word = next_word(state)
        product = (word & 0xFFFFFFFF) * limit
        if product & 0xFFFFFFFF >= limit or product & 0xFFFFFFFF >= (1 << 32) % limit:
            return state, product >> 32


@subkernel
def allow_squares(sampler: Sampler, links: Links, start_x: int, start_y: int) -> None:
    """Allow mines everywhere but on the start and its neighbours."""
    sampler.room, sampler.words = 0, (links.height * sampler.row_bits + 63) // 64
    for i in range(_MAX_WORDS):
        sampler.allowed[i] = sampler.layout[i] = 0
    for y in range(links.height):
        first = y * sampler.row_bits
        sampler.allowed[first >> 6] |= ~(-2 << links.width - 1 | links.gaps[y]) << (first & 63)
    start = cell_at(links.width, start_x, start_y)
    for direction in range(links.degree + 1):
        step = steps_of(links, start)[direction] if direction < links.degree else 0
        y, x = divmod(start + step, links.width + 2)
        if 0 < x <= links.width and 0 < y <= links.height:
            square = (y - 1) * sampler.row_bits + x - 1
            sampler.allowed[square >> 6] &= ~(1 << (square & 63))
    for i in range(sampler.words):
        word = sampler.allowed[i]
        while word:
            sampler.squares[sampler.room] = 64 * i + lowest_bit(word)
            sampler.room, word = sampler.room + 1, word & word - 1


@subkernel
def draw_layout(sampler: Sampler, state: np.uint64) -> None:
    """Draw a layout, with every one equally likely.

    Each allowed square gets a mine by a coin of its own. Then random squares are filled or
    cleared until the number is right. No step favours any square, so no layout is favoured.
    """
    # The coin leans low, since on most boards a free square is found sooner than a mine.
    sixteenths = min(16 * sampler.mines // sampler.room, 15)
    missing = sampler.mines
    for i in range(sampler.words):
        coins = 0
        for digit in range(4):
            state, word = next_word(state)
            coins = coins & word | (coins | word) & -(sixteenths >> digit & 1)
        sampler.layout[i] = coins & sampler.allowed[i]
        missing -= ones(sampler.layout[i])
    clearing, changes = -(missing < 0), abs(missing)
    while changes:
        state, choice = next_below(state, sampler.room)
        square = sampler.squares[choice]
        before, bit = sampler.layout[square >> 6], 1 << (square & 63)
        after = sampler.layout[square >> 6] = (before | bit) ^ bit & clearing
        changes -= after != before
