"""Learn from a game's results which boards play harder or easier than their rating."""

import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank
from minebank.api.played import Skip, board_finder, ids_named, sources_of, told_of
from minebank.api.shipping import REPORT_FILE
from minebank.formats.packs import is_pack, open_boards
from minebank.formats.programs.own_links import shared_id
from minebank.formats.sources import bank_path
from minebank.formats.tables.times import Attempt, Played, read_attempts
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.rows import rated
from minebank.pipeline.feedback.attempts import ATTEMPT, Attempts, seem_reversed
from minebank.pipeline.feedback.page import feedback_page
from minebank.pipeline.feedback.repairs import REPAIRS_FILE, repairs
from minebank.pipeline.feedback.result import Feedback, weigh
from minebank.pipeline.files import user_path
from minebank.pipeline.nightly.nights import BANK, RECORD
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.packs.board_set import Level

_log = logging.getLogger(__name__)


def feedback(
    results: PathLike,
    *,
    bank: Bank | PathLike | Iterable[Bank | PathLike],
    out: PathLike | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Feedback:
    """Judge boards by a CSV of attempts in the order of play, as `minebank feedback` does.

    `bank` holds the boards: a bank, pack, campaign, calendar or nightly folder, or several.
    The folder `out` gets report.html and replace.toml.
    """
    path = user_path(results)
    sources = sources_of(bank)
    names, inputs = [REPORT_FILE, REPAIRS_FILE], [path, *sources]
    with (
        nullcontext()
        if out is None
        else write_folder(out, names, command="feedback", inputs=inputs, force=force) as folder
    ):
        played = read_attempts(path)
        ids = ids_named(played.games)
        boards = [board for source in sources for board in _boards(source, ids, progress)]
        attempts, levels = _joined(played, boards)
        skipped = told_of(played.left_out, path, used=len(attempts))
        if not played.has_players:
            _log.warning("%s has no player column, so skill and retries are not allowed for.", path)
        if seem_reversed(attempts):
            _log.warning(
                "%s has most losses of a board after its win, where they count as replays. "
                "Put the rows in the order of play, with the oldest first.",
                path,
            )
        found = weigh(attempts, levels, skipped, played.has_players)
        if out is None or folder is None:
            return found
        page = feedback_page(found, levels, partial(shared_id, masked=False))
        texts = {REPORT_FILE: page, REPAIRS_FILE: repairs(found)}
        put_files(folder, {name: text.encode() for name, text in texts.items()})
    return replace(
        found, report=user_path(out) / REPORT_FILE, repairs=user_path(out) / REPAIRS_FILE
    )


def _boards(source: PathLike, ids: Collection[str], progress: Progress | None) -> Iterator[Level]:
    """Yield every board of a pack; of a bank, only those that were played."""
    path = bank_path(source)
    nights = sorted(record.with_name(BANK) for record in path.rglob(RECORD))
    if not nights and is_pack(source):
        yield from open_boards(source, progress).levels()
        return
    for each in nights or [path]:
        with BankFile(each) as file:
            yield from (Level(row, {}) for rows in file.with_ids(ids) for row in rated(rows))


def _joined(played: Played[Attempt], boards: list[Level]) -> tuple[Attempts, list[Level]]:
    """Number the boards and players, and add the rows with no one board to `played.left_out`."""
    replaced = {name for _, labels in boards for name in labels.get("replaces") or ()}
    boards = [board for board in boards if board.row["id"].decode() not in replaced]
    distinct: dict[str, Level] = {}
    for board in boards:
        distinct.setdefault(board.row["id"].decode(), board)
    find = board_finder([(row["id"].decode(), labels) for row, labels in boards])
    places = {name: number for number, name in enumerate(distinct)}
    players: dict[str, int] = {}

    def rows() -> Iterator[tuple[float, ...]]:
        for line, name, player, *outcome in played.games:
            if isinstance(found := find(name), Skip):
                played.left_out[found.why].append(line)
            else:
                yield players.setdefault(player, len(players)), places[found], *outcome

    return np.fromiter(rows(), ATTEMPT), list(distinct.values())
