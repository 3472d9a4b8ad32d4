import numpy as np
import oracle
import pytest
from plain import score

import minebank
from minebank.engine.board import Board, Technique
from minebank.engine.errors import TooHardError
from minebank.engine.grading import grade_packed
from minebank.engine.packing import pack
from minebank.engine.player import diagram


@pytest.fixture
def boards(monkeypatch):
    """Three boards, of which the second needs a search that there is no room for."""
    monkeypatch.setattr(diagram, "FIRST_ROOM", 2)
    monkeypatch.setattr(diagram, "MOST_ROOM", 2)
    drawn = oracle.random_boards(7, 10**4, 7, 6, 7, True)
    return [
        next(Board(*board) for board in drawn if oracle.grade(*board)[0] == technique)
        for technique in (Technique.SINGLE, Technique.SEARCH, Technique.PAIR)
    ]


@pytest.mark.parametrize("rated", [False, True])
def test_a_board_that_cannot_be_played_costs_only_itself(boards, rated):
    starts = [*(board.start for board in boards), boards[0].mines[0], (7, 0)]
    layouts = np.array([board.layout for board in (*boards, boards[0], boards[0])])
    facts, unplayed = grade_packed(
        pack(layouts), boards[0].grid, *np.array(starts).T, rated=rated, islands=True
    )
    assert sorted(unplayed) == [1, 3, 4]
    guess = Technique.GUESS
    assert facts["technique"].tolist() == [Technique.SINGLE, guess, Technique.PAIR, guess, guess]
    scores = [tuple(vars(score(layout)).values()) for layout in layouts]
    assert facts[["bbbv", "openings", "islands"]].tolist() == scores
    assert ("tier" in facts.dtype.names) == rated
    if rated:
        assert np.flatnonzero(facts["tier"]).tolist() == [0, 2]


def test_import_leaves_out_a_board_that_is_too_hard_and_audit_stops(boards, tmp_path):
    result = minebank.import_boards(boards, out=tmp_path / "bank.parquet")
    [left_out] = result.left_out
    assert (result.boards, left_out.reason) == (2, "too_hard")
    with pytest.raises(TooHardError) as caught:
        list(minebank.audit(boards))
    assert str(caught.value).startswith(left_out.origin)


@pytest.mark.parametrize("hardest", [Technique.SINGLE, Technique.SEARCH, Technique.COUNT])
def test_rating_a_board_leaves_its_grade_as_it_is(hardest):
    boards = [Board(*board) for board in oracle.random_boards(3, 600, 9, 8, 13, True)]
    asked = pack(np.array([board.layout for board in boards])), boards[0].grid
    starts = np.array([board.start for board in boards]).T
    plain, rated = (
        grade_packed(*asked, *starts, hardest=hardest, rated=rated, islands=True).facts
        for rated in (False, True)
    )
    assert rated[list(plain.dtype.names)].tolist() == plain.tolist()
    assert set(plain["technique"]) == {*range(hardest + 1), Technique.GUESS}
