from collections import Counter

import numpy as np
import oracle
import pytest
import tier_twin
from plain import clashing_clues, deduce, forced
from played import solve_many

from minebank.engine.board import Board, Technique
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grading import grade_packed
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import squares_of
from minebank.engine.packing import pack
from minebank.engine.player import HIDDEN, diagram, solve
from minebank.engine.player.sentences import explain

SINGLE, PAIR, SEARCH, COUNT, GUESS = Technique


def grade(board, hardest=COUNT):
    solution = solve(board, hardest)
    return solution.technique, solution.pair_rounds, solution.search_rounds, solution.count_rounds


def grade_many(boards, hardest=COUNT):
    layouts, starts = map(np.array, zip(*boards, strict=True))
    return solve_many(layouts, *starts.T, hardest).tolist()


def read(*rows):
    """Read a position, in which `.` is hidden and `*` is a known mine."""
    shown = [[int(mark) if mark.isdigit() else HIDDEN for mark in row] for row in rows]
    return np.array(shown, np.int8), np.array([list(row) for row in rows]) == "*"


def rounds(board):
    """Play with `deduce`, and yield each position with its deductions."""
    shown = np.full(board.layout.shape, HIDDEN, np.int8)
    known = np.zeros_like(board.layout)
    shown[board.start[::-1]] = board.numbers[board.start[::-1]]
    while (shown != board.numbers).any() and (found := deduce(shown, board.mine_count, known)):
        yield shown, known, found
        for deduction in found:
            x, y = deduction.square
            shown[y, x], known[y, x] = board.numbers[y, x], deduction.mine


def check_round(shown, known, mine_count, found):
    numbers = {(x, y): int(shown[y, x]) for x, y in squares_of(shown != HIDDEN)}
    undecided, mines = set(squares_of((shown == HIDDEN) & ~known)), set(squares_of(known))
    offered, verdicts = tier_twin.next_step(numbers, undecided, mines, mine_count)
    assert {deduction.square: deduction.mine for deduction in found} == verdicts
    for deduction in found:
        assert str(deduction.pattern) in offered
        clues = [oracle.around(clue, undecided) for clue in deduction.clues]
        assert {*deduction.shared, *sum(deduction.own, ())} == set().union(*clues)
        for own, squares in zip(deduction.own, clues, strict=True):
            assert set(own) == squares - set(deduction.shared)

        def forces(clues, deduction=deduction):
            rules = oracle.rules_of({clue: numbers[clue] for clue in clues}, undecided, mines)
            if deduction.technique == COUNT:
                return oracle.by_count(rules, undecided, mine_count - len(mines))
            return oracle.agreed(rules)

        assert forces(deduction.clues)[deduction.square] == deduction.mine
        for spare in deduction.clues if deduction.technique >= SEARCH else ():
            assert deduction.square not in forces(set(deduction.clues) - {spare})


@pytest.mark.parametrize(
    ("width", "height", "mines", "count"),
    [
        (1, 1, 0, 1),
        (1, 9, range(5), 100),
        (9, 2, range(8), 200),
        (3, 3, range(9), 200),
        (4, 4, range(2, 8), 800),
        (5, 6, range(3, 14), 800),
        (8, 8, range(8, 22), 600),
        (16, 16, range(35, 60), 60),
        (30, 16, 99, 24),
        (30, 16, 200, 12),
        (31, 4, range(12, 28), 30),
        (32, 5, range(15, 35), 30),
        (33, 4, range(12, 28), 30),
        (64, 4, range(25, 50), 20),
        (4, 64, range(25, 50), 20),
    ],
)
def test_the_player_agrees_with_the_oracle(width, height, mines, count):
    boards = [
        *oracle.random_boards(1, count, width, height, mines),
        *oracle.random_boards(2, count // 4, width, height, mines, zero_start=False),
    ]
    expected = [oracle.grade(*board) for board in boards]
    assert [grade(Board(*board)) for board in boards] == expected
    assert grade_many(boards) == expected


@pytest.mark.parametrize("hardest", [SINGLE, PAIR, SEARCH, COUNT])
def test_a_weaker_logic_stops_where_the_oracle_does(hardest):
    boards = list(oracle.random_boards(3, 250, 7, 6, 8))
    expected = [oracle.grade(*board, hardest) for board in boards]
    assert {technique for technique, *_ in expected} == {*range(hardest + 1), GUESS}
    assert [grade(Board(*board), hardest) for board in boards] == expected
    assert grade_many(boards, hardest) == expected


def test_rounds_of_deduce_are_the_oracles_and_end_where_solve_does():
    used = Counter()
    for layout, start in oracle.random_boards(4, 250, 6, 6, range(6, 12)):
        board = Board(layout, start)
        reached = np.zeros_like(layout)
        for shown, known, found in rounds(board):
            check_round(shown, known, board.mine_count, found)
            used[found[0].technique] += 1
            reached |= shown != HIDDEN
            for deduction in found:
                reached[deduction.square[::-1]] = not deduction.mine
        solution = solve(board)
        reached[start[::-1]] = True
        assert np.array_equal(solution.shown, np.where(reached, board.numbers, HIDDEN))
        assert np.array_equal(solution.settled_by != GUESS, reached | solution.known_mines)
        assert not (solution.known_mines & ~layout).any()
        assert solution.technique in (GUESS, solution.settled_by[solution.settled_by < GUESS].max())
    assert min(used[technique] for technique in (SINGLE, PAIR, SEARCH, COUNT)) >= 10


def test_deduce_works_from_scattered_clues():
    draw, used = np.random.default_rng(5), Counter()
    for layout, _ in oracle.random_boards(5, 400, 6, 5, range(8, 16), zero_start=False):
        numbers = Board(layout).numbers
        # A clue that `single` can use would end most of these rounds at once.
        chosen = (draw.random(layout.shape) < 0.35) & (numbers > 0) & (numbers < 5)
        shown, known = np.where(chosen, numbers, np.int8(HIDDEN)), np.zeros_like(layout)
        found = deduce(shown, int(layout.sum()))
        check_round(shown, known, int(layout.sum()), found)
        used[found[0].technique if found else GUESS] += 1
    assert len(used) == len(Technique)


@pytest.mark.parametrize(("side", "mines"), [(64, 820), (100, 2000), (255, 11_000), (255, 14_000)])
def test_large_boards_are_played_until_nothing_follows(side, mines):
    boards = [Board(*board) for board in oracle.random_boards(6, 3, side, side, mines)]
    board = max(boards, key=lambda board: (solve(board).shown != HIDDEN).sum())
    solution = solve(board)
    assert (solution.shown != HIDDEN).mean() > 0.5
    assert grade_many([(board.layout, board.start)]) == [grade(board)]
    assert deduce(solution.shown, mines, solution.known_mines) == []
    if side < 255:
        assert oracle.grade(board.layout, board.start, SEARCH) == grade(board, SEARCH)


def test_a_long_chain_is_followed_to_its_end():
    # Each 1 lies between two hidden squares, so the mines alternate, in one of two ways.
    shown, _ = read(".1" * 127 + ".")
    assert deduce(shown, 64, hardest=SEARCH) == deduce(shown, 64) == []
    shown, _ = read(".1" * 126 + ".")
    for mine_count, first_is_mine in ((64, True), (63, False)):
        found = deduce(shown, mine_count)
        assert [deduction.mine for deduction in found] == [
            (index % 2 == 0) == first_is_mine for index in range(127)
        ]


def lattice(side):
    layout = np.random.default_rng(7).random((side, side)) < 0.5
    layout[1::2, 1::2] = False
    shown = np.full((side, side), HIDDEN, np.int8)
    shown[1::2, 1::2] = Board(layout).numbers[1::2, 1::2]
    shown[np.isin(shown, (0, 1, 7, 8))] = HIDDEN
    return shown, np.zeros_like(layout), int(layout.sum())


def test_a_group_that_outgrows_the_first_room_is_still_searched():
    shown, *_ = lattice(13)
    numbers = {(x, y): int(shown[y, x]) for x, y in squares_of(shown != HIDDEN)}
    rules = oracle.rules_of(numbers, set(squares_of(shown == HIDDEN)), set())
    assert forced(shown, None) == oracle.agreed(rules)


def test_forced_squares_are_those_on_which_all_layouts_agree():
    draw = np.random.default_rng(8)
    # Scattered clues make wide groups, with more half-filled clues than one word holds.
    for side, count in (6, 150), (16, 3):
        for _ in range(count):
            layout = draw.random((side, side)) < 0.4
            shown = np.where(
                draw.random(layout.shape) < 0.6, Board(layout).numbers, np.int8(HIDDEN)
            )
            numbers = {(x, y): int(shown[y, x]) for x, y in squares_of(shown != HIDDEN)}
            hidden, total = set(squares_of(shown == HIDDEN)), int(layout.sum())
            rules = oracle.rules_of(numbers, hidden, set())
            assert forced(shown, None) == oracle.agreed(rules)
            assert side > 6 or forced(shown, total) == oracle.by_count(rules, hidden, total)
            assert clashing_clues(shown, total) is None


@pytest.mark.parametrize(
    ("rows", "mine_count", "clues", "total"),
    [
        ([".2"], None, [(1, 0)], False),
        (["1.0..1."], 5, [(0, 0), (2, 0)], False),
        (["1.1.1.0", "......."], None, None, False),
        ([".1..1...1"], 2, [(1, 0), (4, 0), (8, 0)], True),
        (["1."], 3, [], True),
    ],
)
def test_the_clues_that_clash_are_named(rows, mine_count, clues, total):
    expected = None if clues is None else (tuple(clues), total)
    found = clashing_clues(read(*rows)[0], mine_count)
    assert found == expected


def test_the_step_limit_raises_instead_of_hanging(monkeypatch):
    monkeypatch.setattr(diagram, "MOST_ROOM", diagram.FIRST_ROOM)
    with pytest.raises(TooHardError, match="too tangled"):
        forced(lattice(13)[0], None)


@pytest.mark.parametrize(
    ("rows", "mine_count"),
    [(["2."], 1), (["0*"], 1), (["0.1"], 1), (["1.", ".."], 2), ([".1."], 0), (["*."], 0)],
)
def test_an_impossible_position_is_refused(rows, mine_count):
    shown, known = read(*rows)
    with pytest.raises(BadInputError, match="no layout fits"):
        deduce(shown, mine_count, known)


def test_bad_arguments_are_refused():
    shown, known = read("1.", "..")
    with pytest.raises(BadInputError, match="a number for each square"):
        deduce(shown + 20, 1)
    with pytest.raises(BadInputError, match="hidden squares"):
        deduce(shown, 1, ~known)
    with pytest.raises(BadInputError, match="no start"):
        solve(Board(known))
    for layout, start in ((known, (2, 0)), (~known, (0, 0))):
        x, y = np.array([start]).T
        assert "safe square" in grade_packed(pack(layout[None]), Grid(2, 2), x, y).unplayed[0]


@pytest.mark.parametrize(
    ("rows", "mine_count", "square", "sentence"),
    [
        (["0."], 0, "B1", "A1 shows 0, so B1 is safe."),
        (["*1."], 1, "C1", "B1 shows 1 and already touches the mine at A1, so C1 is safe."),
        (["1."], 1, "B1", "A1 shows 1 and its only unopened neighbour is B1, so B1 is a mine."),
        (
            ["*2."],
            2,
            "C1",
            "B1 shows 2 and its only unopened neighbours are A1 and C1, so C1 is a mine.",
        ),
        (
            ["11.", "..."],
            1,
            "C1",
            "A1 needs 1 mine among A2 and B2, which is all that B1 needs, so C1 is safe.",
        ),
        (
            ["*23*", "....", "...."],
            5,
            "A2",
            "C1 needs 2 more mines and at least 1 of them must lie among B2 and C2, "
            "which is all that B1 still needs, so A2 is safe.",
        ),
        (
            ["*23*", "....", "...."],
            5,
            "D2",
            "C1 needs 2 more mines, but B1 allows only 1 among B2 and C2, "
            "which leaves just D2, so D2 is a mine.",
        ),
        (
            ["2.2.2", "*...*"],
            4,
            "C2",
            "Suppose that C2 is a mine. The 2 at A1 needs at least 1 mine among B1 and B2. With "
            "that and a mine at C2, the 2 at C1 can take no more mines, so D1 and D2 are safe. But "
            "then the 2 at E1 could touch only 1 mine. That cannot be, so C2 is safe.",
        ),
        (
            ["121", "..."],
            2,
            "A2",
            "The 2 at B1 needs 2 mines among A2, B2 and C2, but the 1 at A1 allows only 1 among A2 "
            "and B2, so C2 is a mine. From the other end, the 1 at C1 allows only 1 among B2 and "
            "C2, so A2 is a mine.",
        ),
        (
            ["1221.", "....."],
            2,
            "E2",
            "The 2 at B1 needs 2 mines among A2, B2 and C2, but the 1 at A1 allows only 1 among A2 "
            "and B2, so C2 is a mine. From the other end, the 2 at C1 and the 1 at D1 work the "
            "same way, so B2 is a mine. With these, the 1 at D1 has its mine, so E2 is safe.",
        ),
        (["1*."], 1, "C1", "The board's mines are all found, so C1 is safe."),
        (
            ["1*."],
            2,
            "C1",
            "1 of the 2 mines is found, which leaves 1. "
            "That is just as many as there are undecided squares, so C1 is a mine.",
        ),
        (
            [".1.."],
            1,
            "D1",
            "1 mine is left to find. Suppose that D1 is a mine. The 1 at B1 needs at least 1 mine "
            "among A1 and C1. But with a mine at D1, that makes 1 + 1 = 2 mines, and only 1 mine "
            "is left to find. That cannot be, so D1 is safe.",
        ),
        (
            [".1.1."],
            2,
            "A1",
            "2 mines are left to find. Suppose that A1 is safe. The 1 at D1 allows at most 1 mine "
            "among C1 and E1. But with no mine at A1, that leaves room for only 1 mine, and 2 "
            "mines are left to find. That cannot be, so A1 is a mine.",
        ),
    ],
)
def test_each_kind_of_deduction_is_explained(rows, mine_count, square, sentence):
    def name(square):
        return f"{'ABCDE'[square[0]]}{square[1] + 1}"

    shown, known = read(*rows)
    found = {name(deduction.square): deduction for deduction in deduce(shown, mine_count, known)}
    pattern, why = explain(found[square], name).split(": ")
    assert str(found[square].pattern) in pattern
    assert why.lower() == sentence.lower()
