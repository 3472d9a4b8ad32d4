"""Saved games, for the tests of both languages."""

import random
from operator import methodcaller

from oracle import random_boards

from minebank import Board, Game

MINES = [[4, 0], [6, 1], [3, 2], [1, 4], [5, 4]]
BOARD = {"width": 7, "height": 5, "start": [0, 0], "mines": MINES}
MOVES = [["flag", 3, 2, 900], ["reveal", 4, 2, 1400], ["chord", 2, 2, 2100], ["reveal", 6, 1, 3000]]
SAVED = {"kind": "minebank game", "format": 1, "rules": "classic", "board": BOARD, "moves": MOVES}
HINTS = {"near": [0, 0], "proved": [], "thumb_down": False, "mark": None, "taken": False}

# A change to SAVED, and what its error names.
DAMAGED = [
    ({"kind": "bank"}, "minebank game"),
    ({"format": 2}, "format 2"),
    ({"rule": "strict"}, "rule"),
    ({"rules": "lax"}, "lax"),
    ({"rules": ["strict"]}, "rules"),
    ({"logic": "luck"}, "luck"),
    ({"board": None}, "board"),
    ({"board": BOARD | {"start": [4, 0]}}, "4,0 is on a mine"),
    ({"board": BOARD | {"width": 10**9}}, "255"),
    ({"moves": None}, "moves"),
    ({"moves": [*MOVES, ["flag", 0, 4]]}, "move 5 .* lost"),
    ({"moves": [["flag", 3, 2]] * 100_001}, "100,000"),
    ({"given_up": 5000}, "given_up"),
    ({"hints": HINTS}, "hints"),
    *(({"undos": undos}, "undos") for undos in (-1, 1.5, True, "1", None)),
    ({"moves": [], "hints": 1}, "hints"),
    ({"moves": [], "hints": HINTS | {"proved": [[6, 0]]}}, "hints"),
    ({"moves": [], "hints": HINTS | {"mark": [1, 0, 0, True]}}, "hints"),
    *(
        ({"moves": [MOVES[0], move]}, "move 2")
        for move in (
            *(None, "flag", ["flag", 1], ["dig", 1, 1], ["flag", 7, 0], ["flag", -1, 0]),
            *(["flag", 1.5, 1], ["flag", True, 1], ["flag", "1", 1], ["flag", 1, 1, 1000, 1]),
            *(["flag", 1, 1, when] for when in (899, "1000", None, 1e300)),
        )
    ),
]


def played_at_random(seed, undo=0):
    """Yield a game after each move, and that move, as a function."""
    draw = random.Random(seed)
    [(layout, start)] = random_boards(seed, 1, 8, 6, 9)
    logic, rules = draw.choice([None, "simple", "both"]), draw.choice(["strict", "classic"])
    game = Game(Board(layout, start), logic=logic, rules=rules)
    for _ in range(80):
        square = draw.randrange(8), draw.randrange(6)
        moves = {
            methodcaller("hint", direct=draw.random() < 0.5): 50,
            methodcaller("check"): 20,
            methodcaller("toggle_flag", square): 8,
            methodcaller("chord", square): 10,
            methodcaller("reveal", square): 1 if layout[square[::-1]] else 10,
            methodcaller("undo"): undo * (100 if game.loss else 1),
            methodcaller("give_up"): 0.3,
        }
        [move] = draw.choices(list(moves), list(moves.values()))
        move(game)
        yield game, move
        if game.state != "playing" and not (undo and game.loss):
            return
