"""The levels that the static game deals: for its menu, and for the package's levels.js."""

import json
import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from minebank.engine.errors import BadInputError, JobFailedError
from minebank.pipeline.settings.grids import grid_table
from minebank.pipeline.settings.loading import PRESETS, load_settings
from minebank.pipeline.settings.model import Settings
from minebank.play.levels import CUSTOM, FREE_LOGIC, SHARED, level_as_json
from minebank.play.preferences import SIZES

RESERVED = (CUSTOM, SHARED)  # the page gives these keys a meaning of their own

_log = logging.getLogger(__name__)


class Level(NamedTuple):
    settings: Settings
    is_plain: bool  # one of the three sizes, which the package has already

    @property
    def key(self) -> str:
        """What the menu calls it."""
        name = self.settings.name
        return name.capitalize() if name in RESERVED else name

    def as_json(self) -> dict[str, Any]:
        logic_is_free = self.is_plain and self.key in FREE_LOGIC
        listing = level_as_json(self.key, self.settings, logic_is_free)
        return listing | {"settings": self.settings.name}


def read_levels(sources: Iterable[str]) -> dict[str, Level]:
    """Return the levels that were asked for, by name."""
    levels: dict[str, Level] = {}
    origins: dict[str, str] = {}
    for source in sources:
        settings = load_settings(source)
        is_plain = source.strip().lower() in PRESETS and settings.name in SIZES
        level = Level(settings, is_plain)
        if levels.setdefault(settings.name, level) != level:
            raise BadInputError(
                f"{origins[settings.name]} and {source} would both be the level {settings.name}; "
                "rename one"
            )
        origins[settings.name] = source
        if settings.starts or settings.seed is not None:
            _log.warning(
                "%s: a level deals anew for any click, so it uses no start or seed.", source
            )
    return levels


def with_sizes(levels: Mapping[str, Level]) -> dict[str, Level]:
    """Put the three sizes first. A file that is named as one of them takes its place."""
    return {name: Level(load_settings(name), True) for name in SIZES} | dict(levels)


def plans_of(levels: Mapping[str, Level]) -> dict[str, Any]:
    """Return the levels as the package takes them. This may take some seconds."""
    return {name: _options(one.settings) for name, one in levels.items() if not one.is_plain}


def levels_script(planned: Mapping[str, Any]) -> bytes:
    lines = "".join(f"  {json.dumps(name)}: {json.dumps(one)},\n" for name, one in planned.items())
    return f"// Written by `minebank web`.\nexport const LEVELS = {{\n{lines}}};\n".encode()


def _options(settings: Settings) -> dict[str, Any]:
    options = {
        "size": settings.size,
        **grid_table(settings.grid),
        "mines": settings.mines,
        "logic": str(settings.logic),
        **settings.filters.as_options(),
        "method": str(settings.method),
        "rated": settings.rated or None,
        "proposals": _proposals(settings),
    }
    return {name: value for name, value in options.items() if value is not None}


def _proposals(settings: Settings) -> int | None:
    """Return the plan that `deal` uses for every click, or None if each has its own."""
    from minebank.pipeline.generation.plan import make_plan  # loads LLVM

    try:
        anywhere = replace(settings, starts=(), seed=0)
    except BadInputError:  # so many mines that only some starts leave room
        return None
    try:
        return make_plan(anywhere).recipe.proposals or 0
    except JobFailedError as error:
        raise JobFailedError(f"the level {settings.name} cannot be dealt: {error}") from error
