"""Make puzzles for one solver, on paper and as links."""

import json
import logging
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from minebank.api.arguments import PathLike, Progress
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.puzzles.givens import Solved, clues_of
from minebank.formats.programs.puzz_link import PUZZLES_FILE, puzzle_link
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.puzzles.settings import load_puzzle_settings
from minebank.pipeline.settings.parse import parse_choice, parse_whole
from minebank.print.page import PAPERS
from minebank.print.puzzle_page import MOST_A_PAGE, arrange

_SHEETS, _ANSWERS = "puzzles.pdf", "answers.pdf"


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    """A puzzle: `clues` are its given numbers, as (x, y, number), and `mines` are its answer."""

    number: int
    width: int
    height: int
    mines: tuple[Square, ...]
    clues: tuple[tuple[int, int, int], ...]
    tier: int
    stalls: int
    patterns: Mapping[str, int] = field(hash=False)  # the stalls that offer each
    url: str

    def as_json(self) -> dict[str, Any]:
        """Return one object of puzzles.json."""
        return dict(json.loads(json.dumps(vars(self))))


@dataclass(frozen=True, kw_only=True)
class Booklet:
    """Puzzles from easy to hard, the seed that gives them again, and the files written."""

    puzzles: tuple[Puzzle, ...]
    seed: int
    files: tuple[Path, ...]

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank puzzles --json` prints."""
        return {
            "seed": self.seed,
            "files": [str(path) for path in self.files],
            "puzzles": [one.as_json() for one in self.puzzles],
        }


def puzzles(
    settings: PathLike | None = None,
    *,
    out: PathLike | None = None,
    count: int | None = None,
    size: tuple[int, int] | None = None,
    mines: int | None = None,
    tier: int | tuple[int, int] | None = None,
    teaches: str | None = None,
    seed: int | None = None,
    per_page: int | None = None,
    paper: str = "a4",
    steps: bool = False,
    svg: bool = False,
    max_seconds: float | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Booklet:
    """Make puzzles with one solution each: by default 12 of tier 3, on 7x7 with 12 mines.

    `settings` is a preset or a settings file. With `out`, write puzzles.pdf, answers.pdf and
    puzzles.json in that folder. `steps` adds each first hard step to the answers, and `svg` adds
    a file for each puzzle.
    """
    asked = {"size": size, "mines": mines, "tier": tier, "teaches": teaches, "seed": seed}
    wanted = load_puzzle_settings(settings, count, max_seconds=max_seconds, **asked)
    paper = parse_choice("paper", paper, PAPERS)
    if per_page is not None:
        per_page = parse_whole("per-page", per_page, 1, MOST_A_PAGE)
    arrangement = arrange(wanted.size, per_page, paper)
    digits = max(len(str(wanted.count)), 3)
    images = [f"puzzle-{number + 1:0{digits}}.svg" for number in range(wanted.count * bool(svg))]
    names = [_SHEETS, _ANSWERS, PUZZLES_FILE, *images]
    with (
        nullcontext()
        if out is None
        else write_folder(out, names, command="puzzles", inputs=[settings], force=force)
    ) as new:
        from minebank.pipeline.puzzles.booklet import make_booklet  # loads LLVM

        solved = make_booklet(wanted, progress)
        made = tuple(_public(number, one) for number, one in enumerate(solved, 1))
        if out is None or new is None:
            return Booklet(puzzles=made, seed=wanted.seed, files=())

        from minebank.print.puzzles import Sheet, answers_pdf, puzzles_pdf  # loads reportlab

        sheets = [Sheet(n, one.givens, wanted.mines, one.tier) for n, one in enumerate(solved, 1)]
        lines = ",\n".join(json.dumps(vars(one)) for one in made)
        files = {
            _SHEETS: puzzles_pdf(sheets, arrangement),
            _ANSWERS: answers_pdf(solved, paper, wanted.seed, bool(steps)),
            PUZZLES_FILE: f"[\n{lines}\n]\n".encode(),
            **{name: sheet.svg() for name, sheet in zip(images, sheets, strict=False)},
        }
        put_files(new, files)
    if stale := sorted({path.name for path in user_path(out).glob("puzzle-*.svg")} - {*images}):
        logging.getLogger(__name__).warning(
            "%s is not of this booklet, and stays in %s%s.",
            *(stale[0], out, f", with {len(stale) - 1:,} more like it" * bool(stale[1:])),
        )
    return Booklet(puzzles=made, seed=wanted.seed, files=tuple(user_path(out) / n for n in files))


def _public(number: int, puzzle: Solved) -> Puzzle:
    height, width = puzzle.givens.shape
    return Puzzle(
        number=number,
        width=width,
        height=height,
        mines=tuple(squares_of(puzzle.layout)),
        clues=tuple(clues_of(puzzle.givens)),
        tier=puzzle.tier,
        stalls=puzzle.stalls,
        patterns={str(pattern): stalls for pattern, stalls in puzzle.patterns.items()},
        url=puzzle_link(puzzle.givens),
    )
