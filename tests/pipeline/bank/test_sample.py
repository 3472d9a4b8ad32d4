import numpy as np
import pytest

from minebank.pipeline.bank import sample as sampling
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.query import Query
from minebank.pipeline.bank.sample import at_random, sample


@pytest.mark.parametrize("held", [0, 10**6])
@pytest.mark.parametrize("starts", [[], ["24,0"], ["3,3", "29,15"]])
@pytest.mark.parametrize("bbbv", [None, "150-170", "900"])
def test_a_sample_is_the_choice_among_the_rows_that_match(starts, bbbv, held, monkeypatch):
    monkeypatch.setattr(sampling, "_ROWS_HELD", held)
    wanted, choose = Query.parse(starts, bbbv=bbbv), at_random(9, seed=1)
    with BankFile(builtin_path()) as bank:
        rows = bank.read(0, len(bank))
        rows = rows[wanted.matches(rows)]
        assert sample(bank, wanted, choose).tobytes() == rows[choose(len(rows))].tobytes()


def test_one_at_random_is_the_board_that_a_deal_has_always_fallen_back_on():
    for seed, among in enumerate([1, 2, 3, 50, 80, 9_999, 10_001, 10**6] * 20):
        assert at_random(1, seed)(among).tolist() == [np.random.default_rng(seed).integers(among)]
