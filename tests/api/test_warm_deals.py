"""A deal for settings that have dealt before is tried on the caller's thread, to the same end."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import minebank
from minebank.api import deal as api
from minebank.pipeline.generation import deal as dealing
from minebank.pipeline.generation import first_try

STARTS = [(0, 0), (3, 0), (3, 3)]  # one of each kind


@pytest.fixture(autouse=True)
def _nothing_ready(monkeypatch, tmp_path):
    monkeypatch.setattr(api, "_ready", {})
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def slow_deals(monkeypatch):
    """List the starts of the deals that took another thread."""
    starts, deal = [], dealing.deal
    monkeypatch.setattr(dealing, "deal", lambda *args: starts.append(args[1]) or deal(*args))
    return starts


def dealt(seed, preset="easy", **options):
    return minebank.deal(STARTS[seed % 3], preset, seed=seed, **options).board.as_json()


def cold(*args, **options):
    api._ready.clear()
    return dealt(*args, **options)


@pytest.mark.parametrize(
    "options", [{}, {"preset": "expert"}, {"tier": 3}, {"logic": "count", "bbbv": (20, 30)}]
)
def test_a_warm_deal_is_the_cold_one(options, slow_deals):
    warm = [dealt(seed, **options) for seed in range(30)]
    assert slow_deals == STARTS
    assert warm == [cold(seed, **options) for seed in range(30)]


@pytest.mark.parametrize(("limit", "value"), [("_SHARE", 16_000), ("_STEPS", 0)])
def test_what_a_first_try_gives_up_is_dealt_as_ever(limit, value, slow_deals, monkeypatch):
    expected = [dealt(seed, "expert") for seed in range(30)]
    monkeypatch.setattr(first_try, limit, value)
    api._ready.clear(), slow_deals.clear()
    assert [dealt(seed, "expert") for seed in range(30)] == expected
    assert len(slow_deals) > 10


def test_each_argument_is_still_checked():
    asked = {"size": (5, 5), "mines": 3, "opened": (15, 30)}
    minebank.deal((0, 0), seed=1, **asked), dealt(0), dealt(0)
    with pytest.raises(minebank.BadInputError, match="opens at least"):
        minebank.deal((2, 2), seed=1, **asked)
    for wrong in {"seed": -1}, {"seed": 1, "mines": 10**5000}, {"seed": 1, "bank": "none.parquet"}:
        with pytest.raises(minebank.BadInputError):
            minebank.deal((0, 0), "easy", **wrong)
    with pytest.raises(minebank.BadInputError, match="off the 8x8 board"):
        minebank.deal((0, 8), "easy", seed=1)


def test_with_no_wait_a_warm_deal_is_the_banks():
    assert minebank.deal((3, 3)).fresh and minebank.deal((3, 3)).fresh
    assert not minebank.deal((3, 3), max_wait=0).fresh


def test_a_settings_file_is_followed_as_it_changes(slow_deals):
    def deal_by(text):
        Path("level.toml").write_text(text)
        one, other = (minebank.deal((3, 3), "level.toml").board for _ in range(2))
        return other.mine_count, one == other

    assert deal_by('size = "9x9"\nmines = 11\n') == (11, False)
    assert deal_by('size = "9x9"\nmines = 12\n') == (12, False)
    assert deal_by('size = "9x9"\nmines = 12\nseed = 5\n') == (12, True)
    assert len(slow_deals) == 3


def test_many_threads_deal_and_pick_what_one_does():
    def work(seed):
        preset = ("easy", "normal", "expert")[seed // 3 % 3]
        return dealt(seed, preset), bank.pick((seed % 30, seed % 16), seed=seed)

    with minebank.open_bank() as bank:
        expected = list(map(work, range(1500)))
    with minebank.open_bank() as bank, ThreadPoolExecutor(16) as threads:
        assert list(threads.map(work, range(1500))) == expected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_children_deal_by_their_seeds_or_else_each_its_own():
    def child():
        if not (process := os.fork()):
            try:
                ids = dealt(2, "expert")["id"], minebank.deal((3, 3)).board.id
                Path(str(os.getpid())).write_text(" ".join(ids))
            finally:
                os._exit(0)
        os.waitpid(process, 0)
        return Path(str(process)).read_text().split()

    expected, _ = dealt(2, "expert")["id"], minebank.deal((3, 3))
    seeded, drawn = zip(child(), child(), strict=True)
    assert seeded == (expected, expected) and drawn[0] != drawn[1]
