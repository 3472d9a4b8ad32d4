"""Print the pencil-and-paper kit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.folder import signed, write_folder
from minebank.pipeline.settings.keywords import SettingsOptions, given
from minebank.pipeline.settings.parse import parse_choice, parse_switch, parse_whole
from minebank.print.maps import choose_maps
from minebank.print.page import PAPERS
from minebank.print.tiles import MOST_PER_PAGE

_FILES = "players.pdf", "host-key.pdf", "teacher-key.pdf"
_MOST_SHEETS = 2000


@dataclass(frozen=True, kw_only=True)
class KitMap:
    """One map of a kit. Its `code` pairs the players' sheet with the host's key."""

    board: Board
    code: str
    technique: str
    first_guess: int | None  # the step of the walk-through; None if the map needs no guess
    tier: int | None = None  # None, like the rating, if it needs one
    rating: float | None = None


@dataclass(frozen=True, kw_only=True)
class Kit:
    """The files, their maps, and the seed that gives those and their codes again."""

    players: Path
    host_key: Path
    seed: int | None
    maps: tuple[KitMap, ...]
    teacher_key: Path | None = None

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank print --json` prints."""
        return {
            "players": str(self.players),
            "host_key": str(self.host_key),
            "teacher_key": self.teacher_key and str(self.teacher_key),
            "seed": self.seed,
            "maps": [
                {
                    "code": one.code,
                    "technique": one.technique,
                    "tier": one.tier,
                    "rating": one.rating,
                }
                for one in self.maps
            ],
        }


def print_kit(
    source: Bank | Board | PathLike | None = None,
    *,
    out: PathLike,
    count: int | None = None,
    hazards: str | Sequence[str] | None = None,
    paper: str = "a4",
    per_page: int = 1,
    copies: int = 1,
    all_steps: bool = False,
    as_drawn: bool = False,
    force: bool = False,
    progress: Progress | None = None,
    **options: Unpack[SettingsOptions],
) -> Kit:
    """Write players.pdf, host-key.pdf and teacher-key.pdf in the folder `out`.

    `source` is a preset, a settings file, a bank, or a board or its file, ID or link. With none,
    the maps are new, or are the one map whose `hazards` are given as labels such as "B2".

    New maps are made unlike, and they and a bank's go from easy to hard. `as_drawn` does neither.
    `all_steps` folds no step of a walk-through.
    """
    asked = given(options, SettingsOptions.__annotations__)
    paper = parse_choice("paper", paper, PAPERS)
    per_page = parse_whole("per_page", per_page, 1, MOST_PER_PAGE)
    copies = parse_whole("copies", copies, 1, _MOST_SHEETS)
    all_steps, as_drawn = parse_switch("all_steps", all_steps), parse_switch("as_drawn", as_drawn)
    players, host_key, teacher_key = [user_path(out) / name for name in _FILES]
    named = source.path if isinstance(source, Bank) else source
    known = signed(dict.fromkeys(_FILES, b"/Creator (minebank)"))
    with write_folder(user_path(out), _FILES, known=known, inputs=[named], force=force) as new:
        choice = choose_maps(
            named, count=count, hazards=hazards, paper=paper, as_drawn=as_drawn, **asked
        )
        if (pages := math.ceil(len(choice.boards) / per_page)) * copies > _MOST_SHEETS:
            raise BadInputError(
                f"a kit holds at most {_MOST_SHEETS:,} players' sheets; "
                f"use {option('copies', _MOST_SHEETS // pages)} or fewer"
            )

        from minebank.print.kit import Printing, write_kit  # loads LLVM and reportlab

        printing = Printing(paper, per_page, copies, all_steps)
        keys = write_kit(choice, printing, [new / name for name in _FILES], progress)
    maps = tuple(
        KitMap(
            board=key.board,
            code=key.sheet.code,
            technique=str(key.technique),
            first_guess=next(iter(key.guesses), None),
            tier=key.difficulty.tier if key.difficulty else None,
            rating=key.difficulty.rating if key.difficulty else None,
        )
        for key in keys
    )
    return Kit(
        players=players, host_key=host_key, teacher_key=teacher_key, seed=choice.seed, maps=maps
    )
