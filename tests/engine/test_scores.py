import json

import numpy as np
import oracle
import pytest
from plain import opening_labels, score
from scipy import ndimage

from minebank.engine.board import Board
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack
from minebank.engine.scores import Scores, score_packed

ALL_AROUND = np.ones((3, 3))


def twin(layout):
    zeros = ~ndimage.binary_dilation(layout, ALL_AROUND)
    lonely = ~layout & ~ndimage.binary_dilation(zeros, ALL_AROUND)
    labels, openings = ndimage.label(zeros, ALL_AROUND)
    return Scores(openings + lonely.sum(), openings, ndimage.label(lonely, ALL_AROUND)[1]), labels


def test_scores_match_every_recorded_board(shared_boards):
    lines = (shared_boards / "recorded.jsonl").read_text().splitlines()
    compared = set()
    for record in map(json.loads, lines):
        scores = score(Board.from_mines(record["width"], record["height"], record["mines"]).layout)
        ours = {"3bv": scores.bbbv, "openings": scores.openings, "islands": scores.islands}
        for key in ours.keys() & record.keys():
            assert ours[key] == record[key], record
            compared.add(key)
    assert compared == {"3bv", "openings", "islands"}


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 9), (9, 1), (5, 4), (33, 7), (64, 20)])
def test_scores_and_labels_match_their_twin(width, height):
    mines = range(width * height // 3 + 1)
    layouts = [layout for layout, _ in oracle.random_boards(1, 40, width, height, mines)]
    for layout, bulk in zip(
        layouts, score_packed(pack(np.array(layouts)), Grid(width, height)), strict=True
    ):
        scores, labels = twin(layout)
        assert score(layout) == scores
        assert bulk.item()[:2] == (scores.bbbv, scores.openings)
        assert np.array_equal(opening_labels(layout), labels)


def test_the_largest_board_may_be_empty_or_full():
    assert score(np.zeros((255, 255), bool)) == Scores(bbbv=1, openings=1, islands=0)
    assert score(np.ones((255, 255), bool)) == Scores(bbbv=0, openings=0, islands=0)
