"""Fit par to recorded games, and judge it on games left out: par_fit.py GAMES.jsonl.gz

Each line is a won game, with `width`, `height`, `mines` as pairs, `player` and `seconds`.
The released weights come from 4,321 replays in github.com/eee555/video_storage (MIT).
"""

import gzip
import json
import sys

import numpy as np
from measure import print_table

from minebank.engine.board import Board
from minebank.engine.difficulty.par import PAR_MILLISECONDS, Weights
from minebank.pipeline.pace.fit import GAME, Games, correlation, features, fit, left_out

# A first guess that favours no feature.
EVEN = Weights(base=100, bbbv=100, zini=100, openings=100, span=10)


def read_games(path: str) -> Games:
    games = []
    with gzip.open(path, "rt") as lines:
        for game in map(json.loads, lines):
            board = Board.from_mines(game["width"], game["height"], game["mines"])
            games.append((game["player"], *features(board), game["seconds"]))
    return np.array(games, GAME)


def main(path: str) -> None:
    games = read_games(path)
    print(f"fitted:   {fit(games, EVEN)}\nreleased: {PAR_MILLISECONDS}")
    predicted = left_out(games, EVEN)
    rows = []
    for width, height in np.unique(games[["width", "height"]]).tolist():
        of_size = (games["width"] == width) & (games["height"] == height)
        some, par = games[of_size], predicted[of_size]
        error = np.median(np.abs(np.exp(par) / some["seconds"] - 1))
        fits = (f"{correlation(each, some):.3f}" for each in (par, np.log(some["bbbv"])))
        medians = (f"{np.median(each):.1f} s" for each in (some["seconds"], np.exp(par)))
        rows.append([f"{width}x{height}", len(some), *fits, *medians, f"{error:.0%}"])
    header = ["size", "games", "par", "3BV alone", "median time", "median par", "median error"]
    print_table("Correlation with log time, on games left out", header, rows)


if __name__ == "__main__":
    main(sys.argv[1])
