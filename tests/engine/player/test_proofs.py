"""Each step of a hint's proof holds, by a checker that shares no code with the prover."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import oracle
import pytest
from plain import deduce
from pysat.solvers import Solver

import minebank
from minebank.engine.grids.squares import BLANK, squares_of
from minebank.engine.hints import hint_of
from minebank.engine.player.deductions import solution_rounds

NAME = re.compile(r"\((\d+),(\d+)\)")


def can_hold(*rules):
    """Whether some layout meets all of these: (squares, the least mines, the most)."""
    variable = {}
    with Solver(name="minicard") as solver:
        for squares, least, most in rules:
            mines = [variable.setdefault(square, len(variable) + 1) for square in squares]
            if least > min(most, len(mines)) or most < 0:
                return False
            solver.add_atmost(mines, most)
            solver.add_atmost([-mine for mine in mines], len(mines) - least)
        return solver.solve()


def as_rule(bound):
    return bound.squares, bound.least, bound.most


def follows(bound, *rules):
    squares, least, most = as_rule(bound)
    outside = (squares, 0, least - 1), (squares, most + 1, len(squares))
    return not any(can_hold(rule, *rules) for rule in outside)


def check(hint, shown, known, mine_count):
    mines, undecided = set(squares_of(known)), set(squares_of((shown < 0) & ~known))

    def rule_of(clue):
        if clue is None:
            assert hint.technique == "count"
            return undecided, mine_count - len(mines), mine_count - len(mines)
        assert clue in hint.clues
        need = int(shown[clue[::-1]]) - len(oracle.around(clue, mines))
        return oracle.around(clue, undecided), need, need

    def refute(facts, depth):
        """Read a case, from its supposition until it breaks. Return the supposition."""
        supposed = steps.pop(0)
        assert (supposed.kind, supposed.depth) == ("suppose", depth)
        facts = [*facts, supposed.result]
        while steps[0].kind != "suppose":
            step = steps.pop(0)
            assert step.depth == depth
            for given in step.given:
                assert any(follows(given, as_rule(fact)) for fact in facts)
            clue, given = rule_of(step.clue), list(map(as_rule, step.given))
            if step.kind != "force":
                squares, need, _ = clue
                eased = (0, need) if step.kind == "too_many" else (need, len(squares))
                assert not can_hold((squares, *eased), *given)
                return supposed.result
            assert can_hold(clue, *given) and follows(step.result, clue, *given)
            if "every square left" in step.text:
                left = set(clue[0]).difference(*(each.squares for each in step.given))
                assert not can_hold((left, 0, len(left) - 1), clue, *given)
            facts.append(step.result)
        first, second = refute(facts, depth + 1), refute(facts, depth + 1)
        assert first.squares == second.squares and first.most == len(first.squares)
        assert (second.least, second.most) == (0, first.least - 1)
        return supposed.result

    steps, opposite = list(hint.proof), int(not hint.mine)
    assert as_rule(refute([], 0)) == ((hint.square,), opposite, opposite)
    assert not steps


def check_words(hint, shown):
    for step in hint.proof:
        named = {(int(x), int(y)) for x, y in NAME.findall(step.text)}
        assert named >= set(step.result.squares if step.result else ())
        assert step.text[1:] in hint.reason
        if step.clue:
            number = shown[step.clue[::-1]]
            assert "he {} at ({},{})".format(number, *step.clue) in step.text
            if touched := re.search(r"touch (?:only )?(\d)", step.text):
                assert np.sign(int(touched[1]) - number) == (1 if step.kind == "too_many" else -1)
        elif total := re.search(r"([\d +]+) = (\d+)", step.text):
            assert sum(map(int, total[1].split("+"))) == int(total[2])
            assert (int(total[2]) > hint.mines_to_find) == (step.kind == "too_many")


def hard_hints(boards):
    for board in boards:
        for shown, known, found in solution_rounds(board):
            for each in found:
                if str(each.pattern) in ("three", "chain", "count") and each.clues:
                    yield hint_of(each), shown, known, board.mine_count


def scattered(seed, count):
    """Numbers strewn over a board tangle far more than those of a game, and need more cases."""
    draw = np.random.default_rng(seed)
    for layout, start in oracle.random_boards(seed, count, 7, 7, range(10, 20), False):
        board, known = minebank.Board(layout, start), np.zeros_like(layout)
        shown = np.where(~layout & (draw.random(layout.shape) < 0.5), board.numbers, np.int8(-1))
        while found := deduce(shown, board.mine_count, known):
            for each in found:
                if each.pattern.tier == 5 and each.clues:
                    yield hint_of(each), shown.copy(), known.copy(), board.mine_count
            for each in found:
                known[each.square[::-1]] = each.mine
                shown[each.square[::-1]] = -1 if each.mine else BLANK


@cache
def cases(count):
    boards = [
        minebank.deal((4, 4), size=(9, 9), mines=18, teaches=lesson, seed=seed).board
        for lesson in ("three", "chain", "count")
        for seed in range(count)
    ]
    return [*hard_hints(boards), *scattered(1, 10 * count)]


@pytest.mark.parametrize("count", [15, pytest.param(300, marks=pytest.mark.thorough)])
def test_every_step_of_every_proof_holds(count):
    proved = [case for case in cases(count) if case[0].proof]
    assert len(proved) > 0.99 * len(cases(count))
    for hint, shown, *rest in proved:
        check(hint, shown, *rest)
        check_words(hint, shown)
    steps = [step for hint, *_ in proved for step in hint.proof]
    assert {hint.pattern for hint, *_ in proved} == {"three", "chain", "count"}
    assert len({(step.kind, step.clue is None) for step in steps}) == 6
    assert any(step.depth for step in steps)


def test_most_proofs_use_each_clue_just_once():
    spare = Counter(
        len(hint.proof) - len(hint.clues) - 1 - (hint.pattern == "count") for hint, *_ in cases(15)
    )
    assert spare[0] > 0.8 * spare.total()


def test_the_checker_refuses_a_proof_with_a_step_missing():
    for hint, *position in cases(15)[::20]:
        for gone in range(len(hint.proof)):
            with pytest.raises((AssertionError, IndexError)):
                check(replace(hint, proof=hint.proof[:gone] + hint.proof[gone + 1 :]), *position)


def test_a_count_shows_the_mines_that_it_takes_as_found():
    for hint, _, known, mine_count in cases(15):
        if hint.pattern != "count":
            assert (hint.found_mines, hint.mines_to_find) == ((), None)
            continue
        assert list(hint.found_mines) == squares_of(known)
        assert hint.mines_to_find == mine_count - known.sum()
        assert known.sum() < 1 or f"{known.sum()} of the {mine_count} mines" in hint.reason


def test_a_proof_that_nobody_would_read_is_left_out():
    def hint_on(width):
        # Mines and safe squares take turns between the 1s, and only the total says which is first.
        row = np.resize(np.int8([-1, 1]), (1, width))
        found = deduce(row, (width + 3) // 4)
        return hint_of(found[0])

    short, long = hint_on(21), hint_on(201)
    assert short.proof and not long.proof
    assert long.pattern == "count" and "left to find" in long.reason


def test_the_first_step_does_not_give_the_proof_away():
    board = minebank.deal((4, 4), size=(9, 9), mines=14, teaches="chain", seed=0).board
    game = minebank.Game(board)
    while (marked := game.hint()).pattern != "chain":
        pass
    assert marked.proof == () and game.hint().proof
