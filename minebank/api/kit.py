"""Print the pencil-and-paper kit."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank
from minebank.engine.board import Board
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs import check_signed_files
from minebank.pipeline.settings.keywords import SettingsOptions, given
from minebank.pipeline.settings.parse import parse_choice
from minebank.print.maps import choose_maps
from minebank.print.page import PAPERS


@dataclass(frozen=True, kw_only=True)
class KitMap:
    """One map of a kit. Its `code` pairs the players' sheet with the host's key."""

    board: Board
    code: str
    technique: str
    first_guess: int | None  # the step of the walk-through; None if the map needs no guess


@dataclass(frozen=True, kw_only=True)
class Kit:
    """The two files, their maps, and the seed that gives those again if chance had a part."""

    players: Path
    host_key: Path
    seed: int | None
    maps: tuple[KitMap, ...]

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank print --json` prints."""
        return {
            "players": str(self.players),
            "host_key": str(self.host_key),
            "seed": self.seed,
            "maps": [{"code": one.code, "technique": one.technique} for one in self.maps],
        }


def print_kit(
    source: Bank | Board | PathLike | None = None,
    *,
    out: PathLike,
    count: int | None = None,
    hazards: str | Sequence[str] | None = None,
    paper: str = "a4",
    force: bool = False,
    progress: Progress | None = None,
    **options: Unpack[SettingsOptions],
) -> Kit:
    """Write players.pdf and host-key.pdf in the folder `out`.

    `source` is a preset, a settings file, a bank, or a board or its file, ID or link. With none,
    the maps are new, or are the one map whose `hazards` are given as labels such as "B2".
    """
    asked = given(options, SettingsOptions.__annotations__)
    paper = parse_choice("paper", paper, PAPERS)
    players, host_key = user_path(out) / "players.pdf", user_path(out) / "host-key.pdf"
    named = source.path if isinstance(source, Bank) else source
    signatures = dict.fromkeys([players.name, host_key.name], b"/Creator (minebank)")
    check_signed_files(user_path(out), signatures, inputs=[named], force=force)
    choice = choose_maps(named, count=count, hazards=hazards, paper=paper, **asked)

    from minebank.print.kit import write_kit  # loads numba and reportlab

    maps = tuple(
        KitMap(
            board=key.board,
            code=key.sheet.code,
            technique=str(key.technique),
            first_guess=next(iter(key.guesses), None),
        )
        for key in write_kit(choice.boards, paper, players, host_key, progress)
    )
    return Kit(players=players, host_key=host_key, seed=choice.seed, maps=maps)
