"""Fit par to the times of a game's own players."""

import logging
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from minebank.api.arguments import PathLike, Sources, check_names_a_file, parsed_boards
from minebank.api.banks import Bank
from minebank.api.played import Skip, board_finder, ids_named, sources_of, told_of
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.sources import SourceKind, bank_path, source_kind
from minebank.formats.tables.times import Played, Time, read_times
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.files import user_path
from minebank.pipeline.number_text import counted
from minebank.pipeline.outputs.rule import check_file
from minebank.pipeline.outputs.whole import write_whole
from minebank.pipeline.pace.calibration import FAR_OFF, FEWEST_COMPARISONS, far_off, fit_pace
from minebank.pipeline.pace.fit import GAME, Games, features
from minebank.pipeline.packs.stated import labels_of
from minebank.pipeline.version import VERSION

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """A fitted pace. Correlations are with log time, within each player, on games left out.

    They are None if there are too few games to tell. `margin` is two standard errors of
    `correlation - correlation_3bv`. `skipped` has the lines of the rows not used, by reason.
    """

    games: int
    players: int
    correlation: float | None
    correlation_3bv: float | None
    correlation_default: float | None
    margin: float | None
    weights: Mapping[str, int]
    skipped: Mapping[str, list[int]]
    out: str | None

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank calibrate --json` prints."""
        return asdict(self)

    def __str__(self) -> str:
        lines = [f"Fitted to {counted(self.games, 'game')} of {counted(self.players, 'player')}."]
        if self.correlation is None or self.correlation_3bv is None or self.margin is None:
            lines += [
                "Too few rows to tell if it is better than 3BV: that takes "
                f"{FEWEST_COMPARISONS} games beyond each player's first, on boards that differ.",
                "So this is the default pace, scaled to these players.",
            ]
            return "\n".join(lines)
        gain = self.correlation - self.correlation_3bv
        verdict = f"It is {'better' if gain > 0 else 'worse'} than 3BV"
        if abs(gain) <= self.margin:
            verdict = "Too few rows to tell if it is better than 3BV"
        lines += [
            f"Correlation with a player's log time, on rows left out: {self.correlation:.3f} "
            f"(3BV alone {self.correlation_3bv:.3f}, the default pace "
            f"{self.correlation_default:.3f}).",
            f"{verdict}: the difference is {gain:+.3f}, give or take {self.margin:.3f}.",
        ]
        return "\n".join(lines)


def calibrate(
    times: PathLike, *, bank: Bank | Sources, out: PathLike | None = None, force: bool = False
) -> Calibration:
    """Fit par to a CSV of board id, player and seconds, as `minebank calibrate` does.

    `bank` holds the boards: one bank or pack, or several. `out` is the pace file to write.
    """
    path = user_path(times)
    sources = sources_of(bank)
    target = None if out is None else _target(out, [path, *sources], force)
    read = read_times(path)
    games = _games(read, sources)
    skipped = told_of(read.left_out, path, used=len(games))
    if not read.has_players:
        _log.warning("%s has no player column, so all its games count as one player's.", path)
    fitted = fit_pace(games)
    result = Calibration(
        games=len(games),
        players=len(np.unique(games["player"])),
        **{name: value for name, value in vars(fitted).items() if name != "pace"},
        weights=fitted.pace.weights._asdict(),
        skipped=skipped,
        out=None if target is None else str(target),
    )
    if target is not None:
        remarks = [f"A pace, from minebank calibrate {VERSION}.", *str(result).splitlines()]
        with write_whole(target) as file:
            file.write(fitted.pace.as_toml(remarks).encode())
    return result


def _target(out: PathLike, inputs: list[object], force: bool) -> Path:
    path = user_path(out)
    check_names_a_file(out)
    if out == "-":
        raise BadInputError(f"a pace is a file; name one, such as {option('out', 'pace.toml')}")
    check_file(path, inputs=inputs, force=force)
    return path


def _games(times: Played[Time], sources: list[PathLike | Board]) -> Games:
    """Join the times to their boards, and add the rows that are of no use to `times.left_out`."""
    labelled = list(_boards(sources, ids_named(times.games)))
    find = board_finder([(board.id, labels) for board, labels in labelled])
    played = {find(game.board) for game in times.games}
    boards = {board.id: board for board, _ in labelled if board.id in played}
    counts = {name: features(board) for name, board in boards.items()}
    if len(kinds := sorted({board.grid.kind for board in boards.values()})) > 1:
        _log.warning(
            "These games are on several grids (%s), and one pace is fitted to them all. "
            "For a pace of one grid, give only its boards.",
            ", ".join(kinds),
        )
    names = sorted({game.player for game in times.games})
    players = {name: number for number, name in enumerate(names)}
    joined, lines = [], []
    for game in times.games:
        if isinstance(found := find(game.board), Skip):
            times.left_out[found.why].append(game.line)
        else:
            joined.append((players[game.player], *counts[found], game.seconds))
            lines.append(game.line)
    games = np.array(joined, GAME)
    if (wild := far_off(games)).any():
        why = f"over {FAR_OFF} times slower or faster than is usual for the player"
        times.left_out[why] = np.array(lines)[wild].tolist()
    kept: Games = games[~wild]
    return kept


def _boards(
    sources: list[PathLike | Board], ids: Collection[str]
) -> Iterator[tuple[Board, dict[str, Any]]]:
    """Yield, with their labels, the boards that have one of the ids, or a level or a date."""
    for source in sources:
        kind = SourceKind.BOARD if isinstance(source, Board) else source_kind(source)
        if isinstance(source, Board) or kind not in (SourceKind.BANK, SourceKind.PRESET):
            for one in parsed_boards([source]):
                if (labels := labels_of(one.fields)) or one.board.id in ids:
                    yield one.board, labels
            continue
        with BankFile(bank_path(source)) as file:
            yield from ((board_of(row), {}) for rows in file.with_ids(ids) for row in rows)
