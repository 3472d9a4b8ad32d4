"""Odds beside ms-toollib's, and judging a whole game. All is CPU time, once warm."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ms_toollib
import numpy as np
from measure import print_table

import minebank
from minebank.engine.game import turns
from minebank.engine.verdicts import judge

GAMES, TURNS = 200, 5


def played(bank: minebank.Bank, seed: int, safe_left: int) -> minebank.Game:
    game = minebank.Game(bank.pick((15, 8), seed=seed), logic=bank.logic)
    while game.state == "playing" and sum(map(str.isdigit, "".join(game.rows))) < 381 - safe_left:
        game.hint(direct=True)
    return game


def seconds_of(calls: list[Callable[[], object]]) -> float:
    began = time.process_time()
    for call in calls:
        call()
    return (time.process_time() - began) / len(calls)


def judge_all(saved: dict[str, object]) -> list[str]:
    moves = turns(game := minebank.Game.restore(saved))
    return [
        judge(game.board.grid, turn.shown, 99, turn.opens).verdict for turn in moves if turn.opens
    ]


def odds(_: Path) -> None:
    with minebank.open_bank() as bank:
        games = [played(bank, seed, 190) for seed in range(GAMES)]
        saves = [played(bank, seed, 0).save() for seed in range(20)]
    views = [[[int(c) if c.isdigit() else 10 for c in row] for row in game.rows] for game in games]
    ours = [game.odds for game in games]
    theirs = [partial(ms_toollib.cal_probability_onboard, view, 99) for view in views]
    for one, other in zip(ours, theirs, strict=True):
        assert np.nanmax(abs(np.array(one(), float) - other()[0])) < 1e-9
    own, peer = np.median([(seconds_of(ours), seconds_of(theirs)) for _ in range(TURNS)], axis=0)
    assert all(set(judge_all(saved)) == {"sure"} for saved in saves)
    judging = seconds_of([partial(judge_all, saved) for saved in saves])
    rows = [
        ["`Game.odds()`, half played", f"{1e3 * own:.3f}"],
        ["ms-toollib's `cal_probability_onboard`", f"{1e3 * peer:.3f} ({peer / own:.1f}x)"],
        ["Judging each move of a won game", f"{1e3 * judging:.0f}"],
    ]
    print_table("Odds in expert games", ["job", "CPU ms a game"], rows)
