"""What reviewing an expert game costs, beside making an expert bank."""

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import MINEBANK, generate, median_run, print_table, run

import minebank


def won_without_flags(board: minebank.Board) -> dict[str, Any]:
    """Return the dearest game to review: each square is opened, and so judged, by itself."""
    game, moves = minebank.Game(board), []
    while game.hint(direct=True):
        if (hint := game.hint()) and not hint.mine:
            moves.append(["reveal", *hint.square, 300 * len(moves)])
    assert game.state == "won"
    return game.save() | {"moves": moves}


def cpu_seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.process_time()
    work(*arguments, **options)
    return time.process_time() - began


def reviews(folder: Path) -> None:
    with minebank.open_bank() as bank:
        games = [won_without_flags(bank.pick(seed=seed)) for seed in range(40)]
    assert all(minebank.review(game, out=folder / "page.html").result == "won" for game in games)
    (file := folder / "game.json").write_text(json.dumps(games[0]))
    bank_cost = median_run(generate("expert", folder / "bank.parquet") for _ in range(3))
    rows = {
        "an expert bank, as a process": [bank_cost.cpu_seconds],
        "`review()`": [cpu_seconds(minebank.review, game) for game in games],
        "`review()` with its page": [
            cpu_seconds(minebank.review, game, out=folder / "page.html") for game in games
        ],
        "`minebank review`, as a process": [
            run(MINEBANK, "review", file).cpu_seconds for _ in range(3)
        ],
    }
    print_table(
        "Reviewing an expert game",
        ["job", "median CPU ms", "most", "median over the bank's"],
        (
            [
                name,
                f"{1000 * statistics.median(costs):.0f}",
                f"{1000 * max(costs):.0f}",
                f"{statistics.median(costs) / bank_cost.cpu_seconds:.3f}",
            ]
            for name, costs in rows.items()
        ),
    )
