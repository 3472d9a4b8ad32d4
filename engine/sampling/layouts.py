"""Uniform layouts, each a pure function of (seed, start, index).

The random words are SplitMix64. What is drawn from them decides every bank's rows, so it can
never change.
"""

import numpy as np

from minebank.engine.filter.batch import BATCH
from minebank.engine.links import Links, cell_at, steps_of
from minebank.engine.native.intrinsics import from_index, keep_apart, lowest_bit, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, from_words, size
from minebank.engine.native.scratch import Scratch, array, number
from minebank.engine.native.words import eight_words, set_eight_words
from minebank.engine.sampling.recipe import Recipe

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MAX_WORDS = 64
_DIGITS = 4  # of a coin's chance, each of which takes a random word


class Sampler(Scratch):
    """Here a layout is its plane's rows end to end, in 64-bit words."""

    row_bits = number()
    mines = number()
    room = number()  # how many squares may hold a mine
    words = number()  # how many words hold one of those
    allowed = array(np.int64, _MAX_WORDS)
    ahead = array(np.uint64, _MAX_WORDS + 1)  # how far the state has gone when a word's turn comes
    squares = array(np.uint16, _MAX_WORDS * 64)  # the allowed ones, by their bit numbers

    layouts = array(np.int64, lambda squares: BATCH * squares // 64)
    # A list of those that have too few mines or too many.
    begins = array(np.int64, BATCH)
    missing = array(np.int64, BATCH)
    states = array(np.uint64, BATCH)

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
        sampler.allowed[i], sampler.ahead[i + 1] = 0, np.uint64(_DIGITS * (i + 1)) * _GAMMA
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
def draw_layouts(
    sampler: Sampler, board: Plane, seed: int, x: int, y: int, first: int, count: int
) -> None:
    """Draw the layouts of some candidates, with every layout equally likely.

    Each allowed square gets a mine by a coin of its own. Then random squares are filled or
    cleared until the number is right. No step favours any square, so no layout is favoured.
    """
    keep_apart()
    for place in range(count):
        sampler.states[place] = stream(seed, x, y, first + place)
    wrong = _toss_coins(sampler, _words_in(board), count)
    while wrong:
        wrong = _correct_once(sampler, wrong)


@inlined
def layout_at(sampler: Sampler, board: Plane, place: int) -> Plane:
    """Return one of the layouts that were drawn last."""
    return from_words(board, from_index(sampler.layouts, place * _words_in(board)))


@inlined
def _words_in(plane: Plane) -> int:
    return size(plane | ~plane) // 64


@inlined
def _toss_coins(sampler: Sampler, stride: int, count: int) -> int:
    """Return how many layouts have a wrong number of mines."""
    # The coin leans low, since on most boards a free square is found sooner than a mine.
    sixteenths, wrong = min(16 * sampler.mines // sampler.room, 15), wide(0)
    for place in range(count):
        state, missing = sampler.states[place], sampler.mines
        for word in range(0, stride, 8):
            states = eight_words(sampler.ahead, word) + state
            coins = states ^ states
            for digit in range(_DIGITS):
                states += _GAMMA
                tosses = mix(states)
                coins = coins & tosses | (coins | tosses) & -(sixteenths >> digit & 1)
            coins &= eight_words(sampler.allowed, word)
            set_eight_words(sampler.layouts, place * stride + word, coins)
            missing -= size(coins)
        sampler.begins[wrong], sampler.missing[wrong] = place * stride, missing
        sampler.states[wrong] = state + sampler.ahead[sampler.words]
        wrong += missing != 0
    return wrong


@inlined
def _correct_once(sampler: Sampler, count: int) -> int:
    """Try a square in each such layout, so that no branch waits on one. Return how many remain."""
    room, wrong = sampler.room, wide(0)
    for i in range(count):
        begin, missing = sampler.begins[i], sampler.missing[i]
        state, choice = next_below(sampler.states[i], room)
        square, clearing = sampler.squares[choice], missing >> 63
        word = from_index(sampler.layouts, begin + (square >> 6))
        changes = (~word[0] ^ clearing) >> (square & 63) & 1
        word[0] ^= changes << (square & 63)
        missing -= (changes ^ clearing) - clearing
        sampler.begins[wrong], sampler.missing[wrong] = begin, missing
        sampler.states[wrong] = state
        wrong += missing != 0
    return wrong
