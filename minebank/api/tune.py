"""Measure what settings feel like and cost, before a bank is made."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from minebank.api.arguments import PathLike, Progress
from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.folder import signed, write_folder
from minebank.pipeline.outputs.rule import check_file
from minebank.pipeline.pace.file import load_pace
from minebank.pipeline.settings.grids import grid_files
from minebank.pipeline.settings.keywords import SharedOptions, given
from minebank.pipeline.settings.loading import DEFAULT_PRESET
from minebank.pipeline.tune import NUMBERS, PAGE
from minebank.pipeline.tune.request import make_request, parse_target
from minebank.pipeline.tune.result import Estimate
from minebank.pipeline.tune.saving import save_best

_SIGNATURES = {PAGE: b"Made by minebank", NUMBERS: b'"bank_boards"'}


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """An estimate for each mine count and logic that was measured."""

    rows: tuple[Estimate, ...]
    best: Estimate | None  # the one that reaches the target, or the only one measured
    closest: Estimate | None  # to the target, even if it is far off
    seed: int
    cut_short: bool
    _json: dict[str, Any] = field(repr=False)

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank tune --json` prints."""
        return deepcopy(self._json)


def tune(
    settings: PathLike = DEFAULT_PRESET,
    *,
    mines: int | tuple[int, int] | range | None = None,
    logic: str | Sequence[str] | None = None,
    starts: Sequence[Square] | None = None,
    target_bbbv: int | None = None,
    target_par: float | None = None,
    target_rating: float | None = None,
    pace: PathLike | None = None,
    save: PathLike | None = None,
    out: PathLike | None = None,
    force: bool = False,
    progress: Progress | None = None,
    **options: Unpack[SharedOptions],
) -> Tuning:
    """Measure each mine count with each logic, or find the count whose mean meets one target.

    `target_par` is in seconds. `pace` names a file from `calibrate`, at whose pace par is given.
    `save` names a settings file, which is written if there is a `best`. `out` names a folder for
    tune.html and tune.json. `progress` is called with the settings measured and expected.
    """
    shared = given(options, SharedOptions.__annotations__)
    target = parse_target(bbbv=target_bbbv, par=target_par, rating=target_rating)
    request = make_request(os.fspath(settings), mines, logic, target, starts, **shared)
    request = replace(request, pace=load_pace(pace))
    file, folder = (None if path is None else user_path(path) for path in (save, out))
    if file and not request.target and (count := len(request.mines) * len(request.logics)) > 1:
        raise BadInputError(
            f"{option('save')} writes one setting, but this sweep has {count}; "
            f"add a target such as {option('target_bbbv')}, or name one mine count and one logic"
        )
    request.pace.warn_of(request.settings.filters)
    # A search reads a shape before the settings do, and passes on its text.
    inputs = [settings, pace, *request.settings.files, *grid_files(shared)]
    known = signed(_SIGNATURES)
    if file:
        check_file(file, inputs=inputs, force=force)
    with (
        write_folder(folder, _SIGNATURES, known=known, inputs=inputs, force=force)
        if folder
        else nullcontext()
    ) as new:
        from minebank.pipeline.tune import sweep  # loads LLVM

        result = sweep.tune(request, progress)
        if new:
            from minebank.pipeline.tune.page import write_page  # loads jinja2

            write_page(new, result)
    if file and result["best"]:
        save_best(file, request, result)
    return Tuning(
        rows=tuple(Estimate(**row) for row in result["rows"]),
        best=result["best"] and Estimate(**result["best"]),
        closest=result["closest"] and Estimate(**result["closest"]),
        seed=result["seed"],
        cut_short=result["cut_short"],
        _json=deepcopy(result),
    )
