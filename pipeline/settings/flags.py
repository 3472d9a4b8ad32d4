"""How options are spelt in messages, and in the command that makes a bank again."""

import json
import shlex

from minebank.pipeline.settings.filters import FILTERS
from minebank.pipeline.settings.model import Settings

# Any other flag is the API's name for the option, with hyphens.
_FLAGS = {
    **{name: each.key for name, each in FILTERS.items()},
    "exports": "export",
    "folder": "dir",
    "starts": "start",
    "target_bbbv": "target-3bv",
}


def as_flag(name: str, value: object = None) -> str:
    """Spell one of the API's options as a flag."""
    flag = "--" + _FLAGS.get(name, name).replace("_", "-")
    if value is None or value is True:
        return flag
    needs_quotes = set(str(value)) & set("<>&|;()$`\\")
    return f"{flag} {shlex.quote(str(value)) if needs_quotes else value}"


def as_key(name: str, value: object = None) -> str:
    """Spell one of the API's options as a plan has it."""
    key = as_flag(name).removeprefix("--").replace("-", "_")
    if value is None:
        return key
    return f"{key} = {json.dumps(value if type(value) in (int, float, bool) else str(value))}"


def settings_flags(settings: Settings) -> list[str]:
    """Return the flags that decide what boards a bank holds, with the seed."""
    table = settings.as_table()
    if settings.seed is not None:
        table["seed"] = settings.seed
    if isinstance(table.get("grid"), dict):
        table["grid"] = json.dumps(table["grid"], separators=(",", ":"))
    pairs = [("start", f"{x},{y}") for x, y in table.pop("start", [])] + list(table.items())
    words = ([as_flag(key)] + ([] if value is True else [str(value)]) for key, value in pairs)
    return [word for flag in words for word in flag]


def remake_command(original: Settings | str) -> str:
    """Return the command that makes a bank again, from its settings or else from its file."""
    flags = ["--remake", original] if isinstance(original, str) else settings_flags(original)
    return shlex.join(["minebank", "generate", *flags])
