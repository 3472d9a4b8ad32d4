"""Write the game as static files, with the JavaScript package."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from minebank.api.arguments import PathLike, names_of
from minebank.engine.errors import BadInputError, shown
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.pace.file import load_pace
from minebank.play.page import render_page
from minebank.play.preferences import Preferences
from minebank.web.levels import RESERVED, levels_script, plans_of, read_levels, with_sizes
from minebank.web.packs import Pack, backup_bank, read_pack
from minebank.web.page import build_of, code_files

_PAGE, _SITE, _BACKUP = "index.html", "site.json", "boards/backup.json"
_LONGEST_NAME = 100


@dataclass(frozen=True, kw_only=True)
class Site:
    """What `write_site` wrote, and what its menu offers."""

    page: Path
    package: Path
    levels: tuple[str, ...]
    packs: tuple[str, ...]
    held_back: int  # days of calendars that were left out, since their dates are still to come

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank web --json` prints."""
        paths = {"page": str(self.page), "package": str(self.package)}
        return vars(self) | paths | {"levels": list(self.levels), "packs": list(self.packs)}


def write_site(
    settings: PathLike | Iterable[PathLike] = (),
    *,
    out: PathLike,
    packs: PathLike | Iterable[PathLike] = (),
    future: bool = False,
    name: str | None = None,
    rules: str = "strict",
    pace: PathLike | None = None,
    force: bool = False,
) -> Site:
    """Write `index.html` and the package `minebank/` in the folder `out`, as `minebank web` does.

    Each preset or file of `settings` becomes a level. Each of `packs` is a campaign, a calendar or
    any other boards. Only `future` publishes the days after today, in UTC. A browser keeps progress
    under the game's `name`, or else under its path. The menu opens with `rules`.
    """
    if name is not None and not (isinstance(name, str) and 0 < len(name.strip()) <= _LONGEST_NAME):
        raise BadInputError(
            f"{option('name')} must have 1 to {_LONGEST_NAME} characters, not {shown(name)}"
        )
    opening = Preferences().updated({"rules": rules})
    sources, pack_sources = (list(dict.fromkeys(names_of(each))) for each in (settings, packs))
    asked, paced = read_levels(sources), load_pace(pace)
    levels = with_sizes(asked)
    code, inputs = code_files(), [*sources, *pack_sources, pace]
    files: dict[str, bytes] = {}
    names = [*code, _BACKUP, _SITE, _PAGE]
    with write_folder(out, names, command="web", inputs=inputs, force=force) as new:
        folder = user_path(out)
        last_day = date.max if future else datetime.now(UTC).date()
        taken = [*RESERVED, *(level.key for level in levels.values())]
        read: list[Pack] = []
        for number, source in enumerate(pack_sources, 1):
            path = f"boards/pack-{number}"
            read += [
                read_pack(source, path, taken=taken, last_day=last_day, pace=paced, out=folder)
            ]
            taken.append(read[-1].listing["level"])
            files |= read[-1].files
        if asked:
            opening = replace(opening, level=next(iter(asked.values())).key)
        plans = plans_of(levels)
        code["minebank/levels.js"] = levels_script(plans)
        scripts = [path for path in code if path.endswith(".js")]
        build = build_of(code, render_page("any"))
        site = {
            "name": name and name.strip(),
            "build": build,
            "package": [path for path in scripts if path.startswith("minebank/")],
            "settings": asdict(opening),
            "levels": [level.as_json() for level in levels.values()],
            "plans": plans,
            "packs": [pack.listing for pack in read],
            "backup": _BACKUP,
        }
        files |= code | {_BACKUP: backup_bank()}
        files[_SITE] = json.dumps(site, indent=1).encode() + b"\n"
        files[_PAGE] = render_page(build, scripts).encode()
        put_files(new, files)
    return Site(
        page=folder / _PAGE,
        package=folder / "minebank",
        levels=tuple(levels),
        packs=tuple(pack.listing["level"] for pack in read),
        held_back=sum(pack.held_back for pack in read),
    )
