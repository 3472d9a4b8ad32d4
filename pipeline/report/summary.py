"""A report's numbers: the value in report.json, from which the page takes its figures."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypeAlias

import numpy as np

from minebank.engine.board import Board, Technique
from minebank.engine.difficulty.facts import difficulty_of
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import grid_field
from minebank.engine.grids.tiling import DRAWN
from minebank.engine.packing import game_id
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank.checks import id_text
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.bank.rating import rated_or_blank
from minebank.pipeline.bank.rows import board_of, hard_rounds, unrated
from minebank.pipeline.bank.verify import Verification
from minebank.pipeline.pages.summary import rated_figures
from minebank.pipeline.report.changes import compare
from minebank.pipeline.report.checks import Check, Skipped
from minebank.pipeline.report.examine import Examination
from minebank.pipeline.report.tally import Tally, technique_counts
from minebank.pipeline.settings.flags import remake_command

# Writes the ID of a board that is not plain. That format lies above the pipeline.
IdWriter: TypeAlias = Callable[[Board], str] | None

_MOST_PROBLEMS = 20


def judged(name: str, found: Verification, checks: Sequence[Check | Skipped]) -> dict[str, Any]:
    """Return the keys that every report has, even if no board can be read."""
    made = [check for check in checks if isinstance(check, Check)]
    return {
        "ok": all(check.ok for check in made),
        "name": name,
        "label": name,
        "boards": found.boards,
        "checks": [{"name": check.name, "ok": check.ok} | asdict(check) for check in made],
        "skipped": [asdict(check) for check in checks if isinstance(check, Skipped)],
        "problems": [asdict(problem) for problem in found.problems[:_MOST_PROBLEMS]],
        "bbbv": {"mean": None},
        "techniques": {},
        "fresh_boards": 0,
        "against": None,
    }


def summarise(examination: Examination, id_of: IdWriter = None) -> dict[str, Any]:
    summary = judged(examination.name, examination.verification, examination.checks)
    if tally := examination.tally:
        summary |= _origin(tally.metadata, examination.name) | _contents(tally, id_of)
        if groups := examination.groups:
            summary["fresh_boards"] = groups.fresh.size
        if examination.old and examination.labels:
            summary["label"], old_label = examination.labels
            summary["against"] = compare(tally, examination.old, examination.old_name, old_label)
    return summary


def _origin(metadata: Metadata, name: str) -> dict[str, Any]:
    data, starts = metadata.as_json(), metadata.starts
    rejected = {str(why): sum(start.rejected.get(why, 0) for start in starts) for why in Rejection}
    # Settings cannot give the cut-offs of a time limit, nor the candidates that were skipped.
    # A shape or a tiling does not fit in a one-line command.
    is_drawn = metadata.settings and (metadata.grid.gaps or metadata.grid.kind == DRAWN)
    needs_original = bool(metadata.cut_short or metadata.skipped or is_drawn)
    return {
        **{key: data[key] for key in ("settings", "seed", "method", "proposals", "version")},
        **grid_field(metadata.grid),
        "command": metadata.settings
        and remake_command(name if needs_original else metadata.settings),
        "origin": metadata.origin,
        "needs_original": needs_original,
        "cut_short": metadata.cut_short,
        "candidates": metadata.candidates,
        "acceptance": metadata.boards / metadata.candidates if metadata.candidates else None,
        "rejected": {why: count for why, count in rejected.items() if count},
        "starts": {key: data["starts"][key] for key in ("x", "y", "count", "candidates")},
    }


def _contents(tally: Tally, id_of: IdWriter) -> dict[str, Any]:
    covered = sum(start.count > 0 for start in tally.metadata.starts)
    return {
        "starts_covered": covered,
        "starts_missing": tally.metadata.grid.cell_count - covered,
        "mines": {"min": tally.mine_counts.least, "max": tally.mine_counts.most},
        "bbbv": tally.bbbv.as_json(),
        "openings": tally.openings.as_json(),
        "hard_rounds": tally.hard_rounds.as_json(),
        "techniques": technique_counts(tally.techniques.counts),
        **rated_figures(tally.rated),
        "mine_frequency": (tally.mines / tally.boards).round(6).tolist(),
        "examples": {
            which: _example(row, tally.metadata, id_of) for which, row in tally.examples().items()
        },
    }


def _example(row: np.void, metadata: Metadata, id_of: IdWriter) -> dict[str, Any]:
    rows = np.array([row])
    rows["width"], rows["height"] = metadata.size
    facts, start = rated_or_blank(unrated(rows))[0], [int(row["start_x"]), int(row["start_y"])]
    difficulty, shared = asdict(difficulty_of(facts)), None
    if metadata.grid.plain:
        shared = game_id(row["mines"].tobytes(), *metadata.size, start)
    elif id_of:
        with suppress(BadInputError):  # such as a mine in a gap, which fails a check
            shared = id_of(board_of(rows[0]))
    return {
        "id": id_text(row),
        "start": start,
        "technique": str(Technique(row["technique"])),
        "bbbv": int(row["bbbv"]),
        "hard_rounds": int(hard_rounds(rows)[0]),
        **(difficulty if facts["tier"] else dict.fromkeys(difficulty)),
        "game_id": shared,
    }
