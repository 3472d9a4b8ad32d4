"""The settings as keyword arguments, for every function that takes them with `Unpack`."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypedDict

from minebank.engine.board import Board
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square


class FilterOptions(TypedDict, total=False):
    """The fields of `Filters`, as a caller writes them. A test holds the two together."""

    bbbv: int | tuple[int, int] | None
    needs: str | tuple[str, str] | None
    tier: int | tuple[int, int] | None
    stalls: int | tuple[int, int] | None
    rating: tuple[float, float] | None
    teaches: str | None
    opened: tuple[float, float] | None
    par: tuple[float, float] | None
    like: Board | Mapping[str, Any] | str | os.PathLike[str] | None


class GridOptions(TypedDict, total=False):
    """With the size, these give the grid."""

    grid: str | os.PathLike[str] | Mapping[str, Any] | Grid | None
    wrap: bool | None
    shape: str | os.PathLike[str] | None


class SharedOptions(FilterOptions, GridOptions, total=False):
    """The settings that mean the same to every function."""

    size: tuple[int, int] | None
    per_start: int | tuple[int, int] | None
    method: str | None
    seed: int | None
    max_seconds: float | None
    workers: int | None
    scheduler: str | None


class SettingsOptions(SharedOptions, total=False):
    """All the settings. Tuning takes several mine counts and logics in place of one."""

    mines: int | None
    logic: str | None
    starts: Sequence[Square | str] | None


class BankOptions(SettingsOptions, total=False):
    """The settings of a function that writes banks."""

    rated: bool | None


def given(options: Mapping[str, object], known: Collection[str]) -> dict[str, Any]:
    """Return the options that are not None. Refuse an unknown one, as a plain signature would."""
    for name in options:
        if name not in known:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
    return {name: value for name, value in options.items() if value is not None}
