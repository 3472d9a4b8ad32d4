import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import oracle
import pytest

from minebank import open_bank
from minebank.engine import game as rules
from minebank.engine.board import Board, Logic, Technique
from minebank.engine.errors import BadInputError
from minebank.engine.game import Game
from minebank.engine.grids.squares import squares_of
from minebank.engine.player import solve


def drawn(*rows):
    """Read a board, in which `*` is a mine and `S` the start."""
    marks = np.array([list(row) for row in rows])
    return Board(marks == "*", squares_of(marks == "S")[0])


SMALL = drawn(
    "S..*..",
    "......",
    "...*..",
    "*.....",
    "...*.*",
)
OPENED = ["001###", "002###", "111###", "######", "######"]
NEEDS_COUNT = drawn("S..*.", "...*.", "...*.")
NEEDS_GUESS = drawn("S.*", "...")


def small(*flags):
    game = Game(SMALL, logic="both")
    for square in flags:
        game.toggle_flag(square)
    return game


def marked(game, marks):
    return set(squares_of(np.isin([list(row) for row in game.rows], list(marks))))


def frontier(game):
    board, hidden = game.board, marked(game, "#F")
    clues = marked(game, "012345678")
    return hidden & {near for clue in clues for near in board.grid.neighbours(clue)}


def test_the_start_opens_an_area():
    game = small()
    assert (game.rows, game.state, game.mines_left) == (OPENED, "playing", 5)


def test_revealing_every_safe_square_wins_without_flags():
    game = small()
    while safe := frontier(game) - set(SMALL.mines):
        assert game.state == "playing"
        game.reveal(min(safe))
    assert (game.state, game.loss, game.mines_left) == ("won", None, 0)
    assert marked(game, "F") == set(SMALL.mines)


def test_a_mine_loses_and_shows_the_rest():
    game = small((3, 0), (1, 3))
    game.reveal((0, 3))
    assert (game.state, game.loss) == ("lost", "mine")
    assert game.rows == ["001F##", "002###", "111*##", "!X####", "###*#*"]


@pytest.mark.parametrize("square", [(5, 0), (5, 4)], ids=["safe", "mine"])
def test_a_wild_click_finds_a_mine_whatever_lay_there(square):
    game = small((4, 0))  # touching a flag is not touching the revealed area
    game.reveal(square)
    assert (game.state, game.loss, marked(game, "!")) == ("lost", "wild_click", {square})
    assert game.board == SMALL


def test_a_corner_is_enough_to_touch():
    game = small()
    game.reveal((3, 3))
    assert (game.state, game.rows[3][3]) == ("playing", "2")


@pytest.mark.parametrize(
    ("board", "logic", "lose"),
    [
        (SMALL, None, True),
        (SMALL, "pair", True),
        (SMALL, "count", False),
        (NEEDS_COUNT, None, False),
    ],
)
def test_the_wild_click_rule_is_off_where_a_board_may_need_one(board, logic, lose):
    game = Game(board, logic=logic)
    game.reveal((4, 0))
    assert game.wild_clicks_lose == lose == (game.state == "lost")


def test_using_up_the_flags_loses_only_with_a_mine_unflagged():
    game = small(*SMALL.mines[:4], (5, 0))
    assert (game.state, game.loss) == ("lost", "flags")
    assert game.rows == ["001F#X", "002###", "111F##", "F#####", "###F#*"]

    game = small(*SMALL.mines, (5, 0))
    assert (game.state, game.mines_left) == ("playing", -1)
    game.toggle_flag((3, 0))
    assert game.loss == "flags"


def test_a_flag_guards_its_square_and_can_be_cleared():
    game = small((3, 0), (0, 0))
    game.reveal((3, 0))
    assert (game.state, marked(game, "F"), game.mines_left) == ("playing", {(3, 0)}, 4)
    game.toggle_flag((3, 0))
    assert game.rows == OPENED


def test_zeros_spread_through_a_wrong_flag():
    game = Game(drawn("S..*....", "...*...."), logic="count")
    game.toggle_flag((7, 0))
    game.reveal((6, 1))
    assert game.rows == ["002F2000"] * 2


def test_a_chord_needs_just_its_flags_and_is_never_wild():
    game = small()
    for square in (2, 2), (5, 0), (0, 0):
        game.chord(square)
    assert game.rows == OPENED
    game.toggle_flag((3, 2))
    game.chord((2, 2))
    assert (game.state, game.rows[1:4]) == ("playing", ["0022##", "111F##", "#122##"])

    game = small((3, 2), (3, 3))
    game.chord((2, 2))
    assert not marked(game, "012") - marked(small(), "012")


def test_a_chord_on_a_wrong_flag_hits_the_mine():
    game = small((1, 3))
    game.chord((0, 2))
    assert (game.loss, game.rows[3]) == ("mine", "!X####")


def test_giving_up_shows_the_solution_and_nothing_moves_after_the_end():
    game = small((3, 0), (5, 0))
    game.give_up()
    solution = ["001F1X", "002220", "111*10", "*12231", "111*2*"]
    assert (game.state, game.loss, game.rows) == ("given_up", None, solution)
    for move in game.reveal, game.chord, game.toggle_flag:
        move((3, 2))
    game.check()
    assert (game.hint(), game.state, game.rows) == (None, "given_up", solution)


def test_the_clock_stops_at_the_end(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(rules, "time", clock)
    now = 100
    game = small()
    now = 107.5
    assert game.seconds == 7.5
    game.give_up()
    now = 200
    assert game.seconds == 7.5


def test_the_thumb_reports_wrong_flags_only_when_asked():
    game = small((3, 0))
    game.check()
    assert not game.thumb_down
    game.toggle_flag((5, 0))
    game.toggle_flag((5, 1))
    assert not game.thumb_down
    game.check()
    assert (game.thumb_down, game.mines_left) == (True, 2)
    game.check()
    assert (game.thumb_down, marked(game, "F")) == (False, {(3, 0)})


def test_hints_stay_off_until_the_wrong_flag_is_mended():
    game = small()
    assert game.hint()
    game.toggle_flag((5, 0))
    for _ in range(2):
        assert (game.hint(), game.current_hint, game.thumb_down) == (None, None, True)
    assert marked(game, "F") == {(5, 0)}
    game.toggle_flag((5, 0))
    assert not game.thumb_down
    assert game.hint().mine is None


def test_a_hint_tells_nothing_until_its_second_step():
    game = small()
    first = game.hint()
    assert (first.square, first.technique, first.clues) == (
        (3, 0),
        "pair",
        ((2, 0), (2, 1), (2, 2)),
    )
    assert (first.pattern, first.tier, first.shared) == ("1-2-1", 2, ((3, 0), (3, 1), (3, 2)))
    assert (first.mine, first.reason, game.rows, game.current_hint) == (None, None, OPENED, first)
    second = game.hint()
    assert (second.square, second.mine, marked(game, "F")) == ((3, 0), True, {(3, 0)})
    assert second.reason.endswith("so (3,0) is a mine.")
    assert game.hint().technique == "single"


def test_a_mark_lapses_when_the_player_settles_a_square():
    game = small()
    mark = game.hint()
    game.toggle_flag((5, 4))
    assert game.current_hint == mark
    game.toggle_flag(mark.square)
    assert game.current_hint is None
    game.hint()
    game.reveal((2, 3))
    assert game.current_hint is None


def test_a_right_flag_is_no_proof():
    # Trusted, the flag at 0,3 would let one clue clear 1,3.
    assert small((0, 3)).hint().technique == "pair"
    game = Game(NEEDS_GUESS)
    game.toggle_flag((2, 0))
    assert (game.hint(), game.thumb_down) == (None, False)


def test_hints_go_no_further_than_the_logic():
    assert Game(SMALL, logic="simple").hint() is None
    game = Game(NEEDS_COUNT)
    hints = [game.hint() for _ in range(12)]
    assert (game.state, game.current_hint) == ("won", None)
    assert "count" in [hint.technique for hint in hints if hint]


def proved_boards(logic):
    for size in (8, 8, 10), (12, 7, 18):
        boards = (Board(*drawn) for drawn in oracle.random_boards(6, 400, *size))
        needs = [(solve(board).technique, board) for board in boards]
        for technique in range(logic.hardest + 1):
            yield from [board for need, board in needs if need == technique][:4]
    if logic == Logic.BOTH:
        with open_bank() as bank:
            yield bank.pick((0, 0), needs="search", seed=1)


def simplest(game):
    """Return the technique of the oracle's first round that proves no flag."""
    numbers = {(x, y): int(game.rows[y][x]) for x, y in marked(game, "012345678")}
    flags, hidden, proved = marked(game, "F"), marked(game, "#F"), set()
    while True:
        technique, found = oracle.next_round(numbers, hidden - proved, proved, 0, Technique.SEARCH)
        if not flags & found.keys():
            return technique
        proved |= flags & found.keys()


@pytest.mark.parametrize("logic", [Logic.SIMPLE, Logic.BOTH])
def test_after_any_safe_play_a_true_hint_touches_the_revealed_area(logic):
    rng, seen = np.random.default_rng(0), set()
    for board in proved_boards(logic):
        game, mines, luck = Game(board, logic=logic), set(board.mines), rng.choice([0, 0.2, 0.7])
        while game.state == "playing":
            edge = frontier(game)
            if rng.random() < luck:  # a lucky guess beside the area, or a right flag anywhere
                choices = sorted((edge - mines) | mines)
                square = choices[rng.integers(len(choices))]
                (game.toggle_flag if square in mines else game.reveal)(square)
                continue
            hint = game.hint()
            assert hint.square in edge - marked(game, "F")
            assert set(hint.clues) <= marked(game, "12345678")
            if hint.technique != "single":
                assert Technique[hint.technique.upper()] <= min(simplest(game), logic.hardest)
            assert game.hint().mine == (hint.square in mines) == (hint.square in marked(game, "F"))
            assert hint.square not in marked(game, "#")
            seen.add(hint.technique)
        assert game.state == "won"
    assert seen == ({"single"} if logic == Logic.SIMPLE else {"single", "pair", "search"})


@pytest.mark.parametrize("square", [(6, 0), (0, -1), (1.0, 2), "ab", (1, 2, 3), None])
def test_a_bad_square_is_refused(square):
    game = small()
    for move in game.reveal, game.chord, game.toggle_flag:
        with pytest.raises(BadInputError, match="square"):
            move(square)


def test_a_bad_board_or_logic_is_refused():
    with pytest.raises(BadInputError, match="with a start"):
        Game(Board(SMALL.layout))
    with pytest.raises(BadInputError, match="simple, pair, both, count"):
        Game(SMALL, logic="search")


def test_play_without_hints_never_loads_llvm():
    script = """
import sys
from minebank import Board
from minebank.engine.game import Game
game = Game(Board.from_mines(5, 1, [(2, 0)], (0, 0)), logic="both")
game.reveal((4, 0))
print(game.loss, "llvmlite" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "wild_click False\n", done.stderr


def test_undo_takes_back_a_loss_and_the_clock_goes_on(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(rules, "time", clock)
    now = 0
    game = small(*[(x, 4) for x in range(4)])
    now = 3
    game.toggle_flag((4, 4))
    assert game.loss == "flags"
    now = 50
    game.undo()
    now = 52
    assert (game.state, game.loss, game.mines_left, game.seconds) == ("playing", None, 1, 5)
    for _ in range(9):
        game.undo()
    assert (game.rows, game.undos, game.can_undo) == (OPENED, 5, False)
    game.toggle_flag((3, 0))
    game.give_up()
    game.undo()
    assert (game.state, game.undos) == ("given_up", 5)
