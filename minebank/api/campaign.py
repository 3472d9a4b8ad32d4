"""Make a campaign: levels that rise evenly, with a lesson for each pattern."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from minebank.api.arguments import PathLike, Progress, Sources, listed, parsed_boards, read_boards
from minebank.api.shipping import REPORT_FILE, proved_records, warn
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.parsed_board import ParsedBoard
from minebank.formats.reading import CAMPAIGN_FILE
from minebank.formats.tables.json import write_json
from minebank.formats.tables.records import Record
from minebank.pipeline.files import user_path
from minebank.pipeline.number_text import level_list
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.pace.file import load_pace
from minebank.pipeline.packs.likeness import Taken
from minebank.pipeline.packs.plans import campaign_file, load_campaign
from minebank.pipeline.packs.stated import labels_of
from minebank.pipeline.pool import thread_pool
from minebank.pipeline.settings.parse import parse_workers, seed_or_drawn, show_drawn


@dataclass(frozen=True)
class Campaign:
    """What `campaign` wrote."""

    file: Path  # levels.json
    report: Path
    seed: int
    levels: int
    chapters: int
    correlation: float | None  # Spearman's, of level and rating, without the lessons
    warnings: tuple[str, ...]
    changed: tuple[int, ...] | None = None  # levels that differ from the folder's, if it had any

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank campaign --json` prints."""
        paths = {"file": str(self.file), "report": str(self.report)}
        changed = None if self.changed is None else list(self.changed)
        return vars(self) | paths | {"warnings": list(self.warnings), "changed": changed}


def campaign(
    plan: PathLike | None = None,
    *,
    out: PathLike,
    seed: int | None = None,
    exclude: Sources = (),
    pace: PathLike | None = None,
    compact: bool = False,
    workers: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Campaign:
    """Write `levels.json` and `report.html` in the folder `out`, as `minebank campaign` does.

    With no plan it makes the default one's 200 levels, and with `"tour"` 12 on other grids.
    No level is like a board of `exclude`.
    A chapter that cannot be filled raises JobFailedError, and nothing is written. Once a level is
    replaced, only `[[replace]]` changes those in `out`, and none goes back, unless `force` allows.
    """
    read = load_campaign(plan)
    heading, chapters = read.heading, read.chapters
    given = heading.seed if seed is None else seed
    if read.replacements and given is None:
        raise BadInputError(
            f"{plan} replaces levels, so it needs the seed that made them; give {option('seed')}, "
            f"which is at the foot of the campaign's {REPORT_FILE}"
        )
    seed = seed_or_drawn(given)
    paced, exclude = load_pace(pace), listed(exclude)
    workers = parse_workers(workers) or heading.workers
    names, inputs = [CAMPAIGN_FILE, REPORT_FILE], [campaign_file(plan), pace, *exclude]
    with write_folder(out, names, command="campaign", inputs=inputs, force=force) as new:
        taken = Taken()
        for board in read_boards(exclude):
            taken.add(board.layout, board.grid)
        show_drawn(seed, given)

        # These load LLVM.
        from minebank.pipeline.packs.campaign import fill_chapters
        from minebank.pipeline.packs.curve import Curve
        from minebank.pipeline.packs.pages import campaign_page
        from minebank.pipeline.packs.replacing import replace_levels

        def tell(done: int) -> None:
            if progress:
                progress(done, sum(one.levels for one in chapters) + len(read.replacements))

        with thread_pool(workers) as pool:
            levels, taken = fill_chapters(chapters, seed, taken, pool, tell)
            levels = replace_levels(read, levels, seed, taken, pool, tell)
        levels = [one._replace(row=paced.applied(one.row)) for one in levels]
        records = proved_records((one.row for one in levels), (one.labels for one in levels), paced)
        shipped = _shipped(file := user_path(out) / CAMPAIGN_FILE)
        if not force and (read.replacements or any(map(_earlier_ids, shipped))):
            _check_only_replaced(file, shipped, records)
        write_json(text := io.BytesIO(), records, compact)
        curve = Curve.of([(one.row[0], one.labels) for one in levels], chapters)
        warnings = [*heading.warnings, *curve.climb_warnings(chapters), *curve.warnings()]
        excluded = [_name_of(source) for source in exclude]
        page = campaign_page(heading.name, seed, levels, curve, warnings, excluded)
        put_files(new, {CAMPAIGN_FILE: text.getvalue(), REPORT_FILE: page.encode(errors="replace")})
    warn(warnings)
    return Campaign(
        file,
        user_path(out) / REPORT_FILE,
        seed,
        len(levels),
        len(chapters),
        curve.rank_correlation,
        tuple(warnings),
        _changed(shipped, records) if shipped else None,
    )


def _name_of(source: PathLike | Board) -> str:
    """Name a source without its folder, since a page may be passed on."""
    if isinstance(source, Board):
        return f"the board {source.id}"
    path = user_path(source).absolute()
    return path.parent.name if path.name == CAMPAIGN_FILE else path.name


def _shipped(file: Path) -> list[ParsedBoard]:
    with suppress(BadInputError):
        return list(parsed_boards([file])) if file.is_file() else []
    return []


def _changed(shipped: Sequence[ParsedBoard], records: Sequence[Record]) -> tuple[int, ...]:
    """Return the levels that have another board, or are new, or are gone."""
    pairs = zip_longest((one.board for one in shipped), (one.board for one in records))
    return tuple(level for level, (old, new) in enumerate(pairs, 1) if old != new)


def _check_only_replaced(
    file: Path, shipped: Sequence[ParsedBoard], records: Sequence[Record]
) -> None:
    """Refuse to change a level by anything but a table that was added or edited."""
    firsts = {
        level: (one.columns.get("replaces") or [one.board.id])[0]
        for level, one in enumerate(records, 1)
    }
    others = [
        level
        for level, old in enumerate(shipped, 1)
        if (_earlier_ids(old) or [old.board.id])[0] != firsts.get(level)
    ]
    if others:
        raise BadInputError(
            f"{level_list(others)} of {file} would change, and not by a [[replace]]; use the "
            f"chapters, {option('seed')} and {option('exclude')} that made it, or add "
            f"{option('force', True)}"
        )
    pairs = enumerate(zip(shipped, records, strict=False), 1)
    if undone := [level for level, (old, new) in pairs if new.board.id in _earlier_ids(old)]:
        raise BadInputError(
            f"{level_list(undone)} of {file} would go back to a board that was replaced; keep "
            f"each [[replace]] table in the plan, or add {option('force', True)}"
        )


def _earlier_ids(level: ParsedBoard) -> list[str]:
    return labels_of(level.fields).get("replaces") or []
