"""Par, and the fit that it came from."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from minebank.engine.difficulty.par import PAR_MILLISECONDS, Weights
from minebank.pipeline.pace import fit
from minebank.pipeline.pace.file import LEAST, MOST, Pace

ROOT = Path(__file__).parents[3]
PLAYED = ROOT.parent / "shared" / "players" / "games.jsonl.gz"


def made_up(weights, count, noise, seed=0):
    rng = np.random.default_rng(seed)
    games = np.zeros(count, fit.GAME)
    games["player"] = rng.integers(3, size=count)
    games["width"] = games["height"] = rng.choice([8, 16, 30], count)
    for name, most in ("bbbv", 60), ("zini", 60), ("openings", 12):
        games[name] = rng.integers(1, most, count)
    logs = fit.log_par(weights, games) + games["player"] - 1 + rng.normal(0, noise, count)
    games["seconds"] = np.exp(logs)
    return games


def test_par_never_changes():
    assert Pace().seconds(30, 16, 170, 116, 14) == 70.85
    assert Pace().seconds(8, 8, 15, 12, 3) == 5.22


def test_par_is_positive_and_fits_int64_at_the_limits():
    assert Pace(LEAST).seconds(1, 1, 0, 0, 0) == 0.01
    rows = np.zeros(1, [(name, "i4") for name in Weights._fields] + [("par_seconds", "f8")])
    rows["bbbv"] = rows["zini"] = rows["openings"] = most = 255 * 255
    paced = Pace(MOST).applied(rows, (255, 255))
    assert paced["par_seconds"][0] == pytest.approx(Pace(MOST).seconds(255, 255, most, most, most))
    assert rows["par_seconds"][0] == 0


def test_the_fit_finds_known_weights():
    true = Weights(base=3000, bbbv=400, zini=150, openings=900, span=12)
    assert fit.fit(made_up(true, 3000, 0.01), PAR_MILLISECONDS) == pytest.approx(true, rel=0.05)


def test_a_game_has_no_say_in_its_own_prediction():
    games = made_up(PAR_MILLISECONDS, 40, 0.2)
    before = fit.left_out(games, PAR_MILLISECONDS)
    games["seconds"][0] *= 5
    moved = fit.left_out(games, PAR_MILLISECONDS) - before
    assert np.ptp(moved[:: fit.FOLDS]) < 1e-9 and np.ptp(moved[1 :: fit.FOLDS]) > 0.01


def test_the_margin_is_two_standard_errors():
    gains, margins = [], []
    for seed in range(300):
        games = made_up(PAR_MILLISECONDS, 150, 0.4, seed)
        par, bbbv = fit.log_par(PAR_MILLISECONDS, games), np.log(games["bbbv"])
        gains.append(fit.correlation(par, games) - fit.correlation(bbbv, games))
        margins.append(fit.margin(par, bbbv, games))
    assert np.mean(margins) == pytest.approx(2 * np.std(gains), rel=0.15)


@pytest.mark.thorough
@pytest.mark.skipif(not PLAYED.exists(), reason="the recorded games are not beside this checkout")
def test_the_script_gives_the_released_weights(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    script = runpy.run_path(str(ROOT / "benchmarks" / "par_fit.py"))
    games = script["read_games"](PLAYED)
    assert fit.fit(games, script["EVEN"]) == PAR_MILLISECONDS
    small = games["width"] == 8
    assert fit.correlation(fit.left_out(games, script["EVEN"])[small], games[small]) > 0.84
