"""The sampler, written again slowly and plainly. It shares no code with the product."""

import numpy as np

GAMMA = 0x9E3779B97F4A7C15


def mix(state):
    state %= 2**64
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    state = (state ^ state >> 27) * 0x94D049BB133111EB % 2**64
    return state ^ state >> 31


def random_words(seed, start, index):
    state = mix(mix(mix(seed + GAMMA) + (start[1] * 256 + start[0]) * GAMMA) + index * GAMMA)
    while True:
        state += GAMMA
        yield mix(state)


def candidate(width, height, mines, seed, start, index, clear=None):
    """Return the layout of one candidate. On a grid that is not plain, say what stays `clear`."""
    words, row_bits = random_words(seed, start, index), 32 if max(width, height) <= 32 else 64
    allowed = [
        (x, y)
        for y in range(height)
        for x in range(width)
        if ((x, y) not in clear if clear else max(abs(x - start[0]), abs(y - start[1])) > 1)
    ]
    sixteenths, coins = min(16 * mines // len(allowed), 15), 0
    for place in range(0, height * row_bits, 64):
        word = 0
        for digit in range(4):
            word = word | next(words) if sixteenths >> digit & 1 else word & next(words)
        coins |= word << place
    chosen = {(x, y) for x, y in allowed if coins >> y * row_bits + x & 1}
    change = chosen.add if len(chosen) < mines else chosen.discard
    while len(chosen) != mines:
        choice, rest = divmod(next(words) % 2**32 * len(allowed), 2**32)
        if rest >= 2**32 % len(allowed):
            change(allowed[choice])
    layout = np.zeros((height, width), bool)
    for x, y in chosen:
        layout[y, x] = True
    return layout


def copies(layout):
    """Return a layout's mirrored and turned copies of the same shape, as bytes."""
    turned = [np.rot90(side, turns) for side in (layout, layout[::-1]) for turns in range(4)]
    return {copy.tobytes() for copy in turned if copy.shape == layout.shape}
