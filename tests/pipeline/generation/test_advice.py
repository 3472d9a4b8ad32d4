import re
from pathlib import Path

import pytest

import minebank
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.generation.advice import advice
from minebank.pipeline.settings.loading import load_settings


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
    text = advice(load_settings(**{"size": "8x8"} | settings), {reason: 9})
    assert offered in text and impossible not in text


def test_a_full_board_is_told_to_lose_mines_and_not_that_no_board_exists(run):
    error = run("generate", "--size", "8x8", "--mines", 55, "--seed", 1, code=1).stderr
    assert "fewer mines" in error and "more mines" not in error and "may exist" in error


TOO_DENSE = (Path(__file__).parents[2] / "formats" / "data" / "too-dense.toml").read_text()
JOBS = {
    "generate": lambda path, out: minebank.generate(path, out=out, seed=1).close(),
    "campaign": lambda path, out: minebank.campaign(path, out=out, seed=1),
    "daily": lambda path, out: minebank.daily(path, first="2031-01-01", days=7, out=out, seed=1),
}
ONE = "per_start = 1\n"
long = pytest.mark.thorough


@pytest.mark.parametrize(
    ("job", "settings", "cures"),
    [
        ("generate", TOO_DENSE.replace("= 10", "= 0.2"), ["mines = 13"]),
        ("generate", ONE + 'size = "3x4"\nmines = 3\nstart = "1,1"', ["mines = 2"]),
        pytest.param("generate", TOO_DENSE.replace("= 10", "= 999"), ["mines = 13"], marks=long),
        pytest.param("campaign", TOO_DENSE, ["mines = 13"], marks=long),
        pytest.param("daily", TOO_DENSE, ["mines = 13"], marks=long),
        pytest.param("campaign", TOO_DENSE + 'max_opened = "100%"', ["mines = 13"], marks=long),
        pytest.param("campaign", TOO_DENSE + 'method = "walk"', ["mines = 13"], marks=long),
        pytest.param(
            "generate",
            ONE + 'mines = 170\nstart = "9,9"\nmethod = "uniform"',
            ["mines = 96", 'method = "walk"'],
            marks=long,
        ),
    ],
    ids=lambda value: re.sub(r"\W+", " ", str(value)),
)
def test_each_piece_of_advice_works(job, settings, cures, tmp_path):
    def attempt(cure=""):
        key = cure.partition(" ")[0]
        kept = [line for line in settings.splitlines() if line.partition(" ")[0] != key]
        chapter = ["[[chapter]]", "levels = 3"] * (job == "campaign")
        (tmp_path / "a.toml").write_text("\n".join([*kept, cure, *chapter]))
        JOBS[job](tmp_path / "a.toml", tmp_path / f"out{key}")

    with pytest.raises(minebank.JobFailedError) as failure:
        attempt()
    pieces = re.split(", | or ", str(failure.value).split("Try ")[1])
    for piece, cure in zip(pieces, cures, strict=True):
        # A plan has no flags or arguments, so its advice names keys.
        assert (cure.replace(" ", "").replace('"', "'") if job == "generate" else cure) in piece
        attempt(cure)
