"""Reading a TOML file as people save it, without losing a line: settings, and plans."""

import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from minebank.engine.errors import BadInputError
from minebank.pipeline.files import decode, read_bytes

_FILE_LIMIT = 2**20
_FENCE = re.compile(r"\s*```\w*\s*")
_WORDS = re.compile(r"[\W_]*([^\W_][\w-]*)((?: [^\W\d_]+)?)[\"']?\s*(:|->|\u2192)?\s*(.*)")
_BARE_VALUE = re.compile(r"[^\w]*\d+(?: ?[x\u00d7,-] ?\d+)*[^\w]*", re.IGNORECASE)
_YEAR_OR_DATE = re.compile(r"\W*(?:19|20)\d\d(?:-\d\d){0,2}\W*")
_UNQUOTED = re.compile(r"(?m)^ *[\w-]+ *= *([a-zA-Z\u201c\u2018]|\d+[x×-])")
_SHOWN = 40  # characters of a user's line in a message


def read_toml(path: Path, keys: Iterable[str], example: str = "mines = 99") -> dict[str, Any]:
    """Return a file's table. Prose above the first key is a title, unless it is nearly a setting.

    `keys` are the names that the file may use, in any of its tables. A pair such as `bbbv=3bv`
    gives another spelling, and the one to suggest. `example` is a line for an empty file's message.
    """
    text = decode(read_bytes(path, _FILE_LIMIT))
    if text is None:
        raise BadInputError(f"{path} is not a text file; settings are written in TOML")
    names = {_plain(key.partition("=")[0]): key.rpartition("=")[2] for key in keys}
    lines = [
        "" if _FENCE.fullmatch(line) else line for line in text.replace("\xa0", " ").split("\n")
    ]
    for number, line in enumerate(lines):
        if line.lstrip().startswith("#"):
            continue
        if line.lstrip().startswith("[") or re.search(r"[^=\s]\s*=|=\s*[^=\s]", line):
            break
        if fault := _near_setting(line, names):
            raise BadInputError(f"{path}, line {number + 1}: this is not valid TOML: {fault}")
        lines[number] = ""
    try:
        table = tomllib.loads("\n".join(lines))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(
            f"{path} is not valid TOML: {error}{_cure(error, lines, names)}"
        ) from error
    if not table:
        raise BadInputError(f"{path}: it sets nothing; write lines such as {example}")
    return table


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]", "", key.lower())


def _near_setting(line: str, names: dict[str, str]) -> str | None:
    """Say what is wrong with a line that was meant to set something. For prose, return None."""
    shown = repr(line.strip()[:_SHOWN])
    if _BARE_VALUE.fullmatch(line) and not _YEAR_OR_DATE.fullmatch(line):
        return f"{shown} is a value with no key; write key = value, or put # before a remark"
    if not (match := _WORDS.fullmatch(line.strip())):
        return None
    first, second, mark, rest = match.groups()
    guesses = [(first + second, rest), (first, f"{second} {rest}".strip())]
    if joined := re.fullmatch(r"(.*?[^\W\d_])[_-]?(\d.*)", first):  # mines99
        guesses.append((joined[1], joined[2] + rest))
    if first[0].isdigit() and second and not rest:  # 99 mines
        guesses.append((second, first))
    for word, value in guesses:
        # A misspelt key counts only before something like a value, since titles have words too.
        like_value = mark or re.fullmatch(r"[\d\"'\[]\S*", value)
        near = get_close_matches(_plain(word), names, 1, 0.8 if like_value else 1)
        if near:
            value = value.partition("#")[0].strip(" \t,;\"'")[:_SHOWN]
            value = "".join(filter(str.isprintable, value)) or "..."
            value = value if re.fullmatch(r"\d+|\[.*\]", value) else f'"{value}"'
            return (
                f"{shown} is not a setting; write {names[near[0]]} = {value}, "
                "or put # before a remark"
            )
    if mark and _BARE_VALUE.fullmatch(rest) and not _YEAR_OR_DATE.fullmatch(rest):
        return f"{shown} is not a setting; write key = value, or put # before a remark"
    return None


def _cure(error: Exception, lines: list[str], names: dict[str, str]) -> str:
    at = re.search(r"at line (\d+)", str(error))
    line = lines[int(at[1]) - 1] if at else lines[-1]
    if "=" not in line and (fault := _near_setting(line, names)):
        return f"; {fault}"
    if _UNQUOTED.search("\n".join(lines)):
        return '; put text in straight quotes, as in size = "30x16"'
    return ""
