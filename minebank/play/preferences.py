"""What the menu sets, and the file that keeps it for next time."""

import json
import logging
import os
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from platformdirs import user_config_path

from minebank.engine.board import Logic
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.game import RULES
from minebank.pipeline.files import decode, read_bytes, reason
from minebank.pipeline.outputs.whole import write_whole
from minebank.pipeline.settings.loading import DEFAULT_PRESET
from minebank.pipeline.settings.parse import parse_choice, parse_seconds

SIZES = ("easy", "normal", "expert")
LOGICS = (Logic.SIMPLE, Logic.BOTH)
LONGEST_WAIT = 3600

_FILE_LIMIT = 2**16
_CURE = "set MINEBANK_CONFIG_DIR to a folder that you can write"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preferences:
    level: str = DEFAULT_PRESET
    logic: Logic = Logic.BOTH
    max_wait: float = 5
    rules: str = "strict"

    def updated(self, changes: Mapping[str, Any], levels: Collection[str] = SIZES) -> Self:
        """Return these with the changes checked and made."""
        for key in changes:
            parse_choice("setting", key, asdict(self))
        wanted = asdict(self) | {key.strip().lower(): value for key, value in changes.items()}
        max_wait = parse_seconds("the maximum wait", wanted["max_wait"])
        if max_wait > LONGEST_WAIT:
            raise BadInputError(f"the maximum wait goes up to {LONGEST_WAIT:,} seconds")
        return replace(
            self,
            level=parse_choice("level", wanted["level"], levels),
            logic=Logic(parse_choice("logic", wanted["logic"], LOGICS)),
            max_wait=max_wait,
            rules=parse_choice("rules", wanted["rules"], RULES),
        )


def saved_path() -> Path:
    try:
        chosen = os.environ.get("MINEBANK_CONFIG_DIR")
        # An older platformdirs leaves the ~ as it is.
        folder = chosen or user_config_path("minebank", appauthor=False).expanduser()
    except RuntimeError as error:
        raise JobFailedError(f"there is no home folder to keep settings in; {_CURE}") from error
    return Path(folder) / "play.json"


def load_preferences() -> Preferences:
    """Return the saved preferences. A default stands in for whatever cannot be read."""
    try:
        preferences, path = Preferences(), saved_path()
    except JobFailedError:
        return Preferences()
    if not os.path.exists(path):  # noqa: PTH110, since Path's raises in a forbidden folder
        return preferences
    try:
        items = json.loads(decode(read_bytes(path, _FILE_LIMIT)) or "").items()
    except (ValueError, AttributeError, RecursionError):
        _log.warning("Passed over %s, which is damaged; save the settings again.", path)
        return preferences
    for key, value in items:
        try:
            preferences = preferences.updated({key: value})
        except BadInputError as error:
            _log.warning("Passed over a setting in %s: %s", path, error)
    return preferences


def save_preferences(preferences: Preferences) -> Preferences:
    """Return what was saved. A level that only this run has leaves the saved level as it was."""
    if preferences.level not in SIZES:
        preferences = replace(preferences, level=load_preferences().level)
    try:
        with write_whole(saved_path()) as file:
            file.write(json.dumps(asdict(preferences), indent=2).encode() + b"\n")
    except OSError as error:
        raise JobFailedError(f"cannot write {saved_path()}: {reason(error)}; {_CURE}") from error
    return preferences
