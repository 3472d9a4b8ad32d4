"""Judge whether a bank is fit to ship."""

from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank, path_of
from minebank.api.verify import check_no_pace
from minebank.formats.packs import check_pack, is_pack, open_boards
from minebank.formats.programs.own_links import shared_id
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.folder import signed, write_folder
from minebank.pipeline.outputs.rule import Inputs
from minebank.pipeline.pace.file import Pace, load_pace
from minebank.pipeline.report import PAGE, SIGNATURES, default_folder
from minebank.pipeline.report.writing import write_report
from minebank.pipeline.settings.parse import parse_workers


@dataclass(frozen=True, kw_only=True)
class Report:
    """A report that has been written. The bank is fit to ship if it is `ok`."""

    ok: bool
    boards: int
    failed: tuple[str, ...]  # the names of the checks that failed
    page: Path
    _json: dict[str, Any] = field(repr=False)

    def as_json(self) -> dict[str, Any]:
        """Return all the figures, as `minebank report --json` prints them."""
        return deepcopy(self._json)


def report(
    bank: Bank | PathLike,
    *,
    out: PathLike | None = None,
    against: Bank | PathLike | None = None,
    workers: int | None = None,
    pace: PathLike | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Verify a bank, test its fairness, and write report.html and report.json in the folder `out`.

    `against` is an older bank to compare with. A failed check raises nothing: look at `ok`.
    Either may be a pack or a campaign. `pace` is the file at whose pace a pack states its par.
    """
    threads = parse_workers(workers)
    new, old = path_of(bank), None if against is None else path_of(against)
    folder = (
        default_folder(new.resolve() if new.is_dir() else new) if out is None else user_path(out)
    )
    with report_folder(folder, [new, old], force) as draft:
        if is_pack(new):
            summary = _pack_report(new, draft, old, load_pace(pace), progress)
        else:
            check_no_pace(pace)
            older = open_boards(old) if old and is_pack(old) else old
            summary = write_report(new, draft, older, threads, progress, id_of=shared_id)
    return Report(
        ok=summary["ok"],
        boards=summary["boards"],
        failed=tuple(check["name"] for check in summary["checks"] if not check["ok"]),
        page=folder / PAGE,
        _json=summary,
    )


def report_folder(folder: Path, inputs: Inputs, force: bool) -> AbstractContextManager[Path]:
    return write_folder(folder, SIGNATURES, known=signed(SIGNATURES), inputs=inputs, force=force)


def _pack_report(
    pack: Path, folder: Path, old: Path | None, pace: Pace, progress: Progress | None
) -> dict[str, Any]:
    with nullcontext() if old is None else open_boards(old) as older:
        boards, found = check_pack(pack, pace, progress)

        from minebank.pipeline.report.pack_report import write_pack_report  # loads jinja2

        return write_pack_report(boards, found, folder, older, pace)
