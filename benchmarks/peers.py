"""minebank beside other generators, on the same boards in one run."""

import shutil
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean

import ms_toollib
import numpy as np
from measure import MINEBANK, generate, median_run, print_table, run

import minebank
from minebank.formats.reading import read_boards

PEER_SECONDS = 4
CHECKED = 2000  # boards of each generator that the player solves and scores
HEADER = ["board", "generator", "boards per CPU s", "ratio", "mean 3BV", "need a guess", "peak MB"]


@dataclass(frozen=True)
class Level:
    name: str
    width: int
    height: int
    mines: int
    flags: str
    by_rejection: bool = True  # whether ms-toollib's rejection ends in reasonable time


LEVELS = [
    Level("easy", 8, 8, 10, "easy --per-start 15000"),
    Level("normal", 16, 16, 40, "normal --per-start 4000"),
    Level("expert", 30, 16, 99, "expert --per-start 1000"),
    Level("evil", 30, 20, 130, "evil --per-start 200"),
    Level("30x16, 170", 30, 16, 170, "--mines 170 --start 15,8 --per-start 2000", False),
    Level("30x30, 240", 30, 30, 240, "--size 30x30 --mines 240 --per-start 1", False),
]


@dataclass(frozen=True)
class Result:
    generator: str
    rate: float
    sample: list[minebank.Board]
    peak_mb: float | None = None


def by_tatham(level: Level) -> Result:
    program = shutil.which("sgt-mines") or shutil.which("sgt-mines", path="/usr/games")
    if not program:
        sys.exit("The benchmark needs Tatham's Mines: install the sgt-puzzles package.")
    game = f"{level.width}x{level.height}n{level.mines}"
    count = int(PEER_SECONDS * 50 / run(program, "--generate", 50, game).cpu_seconds)
    done = median_run(run(program, "--generate", count, game) for _ in range(3))
    sample = [found.board for found in read_boards(done.output.split()[:CHECKED])]
    return Result("Tatham's Mines", count / done.cpu_seconds, sample)


def by_toollib(level: Level, adjusting: bool) -> Result:
    """Time the calls alone: the peer pays for no start-up and writes nothing."""
    lay = ms_toollib.laymine_solvable_adjust if adjusting else ms_toollib.laymine_solvable
    x, y, boards, began = level.width // 2, level.height // 2, [], time.process_time()
    while (spent := time.process_time() - began) < PEER_SECONDS:
        board, solvable = lay(level.height, level.width, level.mines, y, x)
        boards += [board] * solvable
    sample = [minebank.Board(np.array(board) == -1, (x, y)) for board in boards[:CHECKED]]
    name = "ms-toollib, adjusting" if adjusting else "ms-toollib, rejection"
    return Result(name, len(boards) / spent, sample)


def by_minebank(flags: str, bank: Path) -> Result:
    generate(flags + " --start 0,0 --per-start 1", bank)  # fills the kernel cache
    done = median_run(generate(flags + " --workers 1", bank) for _ in range(3))
    boards = done.json["boards"]
    with minebank.open_bank(bank) as opened:
        sample = list(islice(opened, 0, None, max(boards // CHECKED, 1)))
    name = f"minebank, {done.json['method']}"
    return Result(name, boards / done.cpu_seconds, list(sample), done.peak_mb)


def _row(board: str, result: Result, fastest_peer: float) -> list[str]:
    grades = [minebank.grade(board) for board in result.sample]
    return [
        board,
        result.generator,
        f"{result.rate:,.0f}",
        f"{result.rate / fastest_peer:.3g}",
        f"{fmean(grade.bbbv for grade in grades):.1f}",
        f"{sum(grade.technique == 'guess' for grade in grades)} of {len(grades):,}",
        f"{result.peak_mb:.0f}" if result.peak_mb else "",
    ]


def _rows(folder: Path) -> Iterator[list[str]]:
    bank = folder / "bank.parquet"
    for level in LEVELS:
        ours = by_minebank(level.flags, bank)
        peers = [by_tatham(level), by_toollib(level, adjusting=True)]
        peers += [by_toollib(level, adjusting=False)] if level.by_rejection else []
        fastest = max(peer.rate for peer in peers)
        for result in ours, *peers:
            yield _row(level.name, result, fastest)
        if level.name == "expert":
            shorter = by_minebank("expert --per-start 400", bank)
            yield _row("expert, 400 a start", shorter, fastest)
            run(MINEBANK, "verify", "builtin")
            done = run(MINEBANK, "verify", "builtin", "--workers", 1, "--json")
            rate = done.json["boards"] / done.cpu_seconds
            figures = [f"{rate:,.0f}", f"{rate / fastest:.3g}", "", "", f"{done.peak_mb:.0f}"]
            yield ["expert, built-in bank", "minebank verify", *figures]


def peers(folder: Path) -> None:
    print_table("Beside the peers (ratio: to the fastest of them)", HEADER, _rows(folder))
