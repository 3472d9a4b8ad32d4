import numpy as np
import pytest
from plain import judge

from minebank import Game, open_bank
from minebank.engine.difficulty.rater import rate_board
from minebank.engine.game import turns


def position(*rows):
    return np.array([[-1 if mark == "#" else int(mark) for mark in row] for row in rows], np.int8)


RUN = position("#####", "#####", "11211", "00000")


@pytest.mark.parametrize(
    ("shown", "mines", "opens", "expected"),
    [
        (RUN, 3, [(2, 1)], ((2, 1), "sure", 0, 2)),
        (RUN, 3, [(1, 1)], ((1, 1), "blunder", 1, None)),
        (RUN, 3, [(1, 0)], ((1, 0), "guess", pytest.approx(0.2), None)),
        (RUN, 2, [(1, 0)], ((1, 0), "sure", 0, 5)),
        (RUN, 2, [(2, 1), (1, 0)], ((1, 0), "sure", 0, 5)),
        (RUN, 3, [(2, 1), (1, 1), (1, 0)], ((1, 1), "blunder", 1, None)),
        (position("01#", "01#"), 1, [(2, 0)], ((2, 0), "forced", 0.5, None)),
        (position("1#1##"), 2, [(3, 0)], ((3, 0), "sure", 0, 1)),
    ],
)
def test_each_verdict(shown, mines, opens, expected):
    found = judge(shown, mines, opens)
    assert (found.square, found.verdict, found.risk, found.tier) == expected
    assert bool(found.offer) == (found.verdict in ("guess", "blunder"))


def test_the_offer_keeps_the_pattern_that_found_the_mine_it_rests_on():
    offer = judge(RUN, 3, [(1, 1)]).offer
    assert offer[0].pattern == "1-2-1" and [step.mine for step in offer] == [True, False]
    assert offer[0].square in offer[1].known_mines


def test_a_game_played_by_hints_is_sure_throughout_and_as_hard_as_its_board():
    with open_bank() as bank:
        for seed in range(3):
            game = Game(bank.pick((15, 8), seed=seed), logic=bank.logic)
            while game.state == "playing":
                game.hint(direct=True)
            found = [judge(turn.shown, 99, turn.opens) for turn in turns(game) if turn.opens]
            assert len(found) > 100 and {each.verdict for each in found} == {"sure"}
            assert max(each.tier for each in found) == rate_board(game.board)["tier"]
