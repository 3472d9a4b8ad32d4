import pytest

from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.generation.advice import advice
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.model import Method


@pytest.mark.parametrize(
    ("settings", "reason", "offered", "impossible"),
    [
        ({"mines": 55}, Rejection.OUTSIDE_3BV, "fewer mines", "more mines"),
        ({"mines": 1}, Rejection.OUTSIDE_3BV, "more mines", "fewer mines"),
        ({"mines": 1, "needs": "pair"}, Rejection.OUTSIDE_3BV, "more mines", "fewer mines"),
        ({"mines": 55, "bbbv": "4-5"}, Rejection.OUTSIDE_3BV, "fewer mines", "another number"),
        ({"mines": 1, "per_start": 1}, Rejection.REPEAT, "fewer starts", "lower"),
        ({"mines": 1, "starts": [(0, 0)]}, Rejection.REPEAT, "lower", "fewer starts"),
        ({"mines": 1, "size": "64x64"}, Rejection.REPEAT, "lower", "larger"),
    ],
)
def test_advice_can_be_followed(settings, reason, offered, impossible):
    text = advice(load_settings(**{"size": "8x8"} | settings), Method.WALK, {reason: 9})
    assert offered in text and impossible not in text


def test_a_full_board_is_told_to_lose_mines_and_not_that_no_board_exists(run):
    error = run("generate", "--size", "8x8", "--mines", 55, "--seed", 1, code=1).stderr
    assert "fewer mines" in error and "more mines" not in error and "may exist" in error
