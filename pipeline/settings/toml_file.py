"""Reading a TOML file that may have a title: settings, plans and paces."""

import os
import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from minebank.engine.errors import BadInputError
from minebank.pipeline.files import decode, read_bytes, user_path
from minebank.pipeline.settings.parse import MOST_DIGITS

FILE_LIMIT = 2**20
MOST_TITLE_LINES = 1000
MOST_KEY_PARTS = 8  # the memory that tomllib takes grows with their square

# A text or a remark. One that is never closed matches too, so that nothing is scanned twice.
_TEXT = re.compile(
    r'''("""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?|'''
    r"""'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*)""",
    re.DOTALL,
)
_TOO_LARGE = {
    rf"(?:\.[^.=,\n]*+){{{MOST_KEY_PARTS}}}": f"a key has more than {MOST_KEY_PARTS} dotted parts",
    rf"\b\w{{{MOST_DIGITS + 1}}}": f"a key or number has more than {MOST_DIGITS} characters",
}
_FENCE = re.compile(r"^[ \xa0]*```\w*[ \xa0]*$", re.MULTILINE)  # around what was copied from a chat
_TOML = re.compile(r"^\s*\[|[^=\s]\s*=|=\s*[^=\s]")
_WORDS = re.compile(r"[\W_]*([^\W_][\w-]*)((?: [^\W\d_]+)?)[\"']?\s*(:|->|\u2192)?\s*(.*)")
# A number, size or range, but no year or date.
_VALUE = re.compile(r"\W*+(?!(?:19|20)\d\d(?:-\d\d){0,2}\W*$)\d+(?: ?[x×,-] ?\d+)*\W*")


def read_toml(path: Path, keys: Iterable[str], example: str = "mines = 99") -> dict[str, Any]:
    """Return a file's table. Prose above the first key is a title, unless it is nearly a setting.

    `keys` are the names that the file may use, in any of its tables. A pair such as `bbbv=3bv`
    gives two spellings. `example` is a line of such a file, for messages.
    """
    text = decode(read_bytes(path, FILE_LIMIT))
    if text is None:
        raise BadInputError(f"{path} is not a text file; settings are written in TOML")
    names = [_plain(name) for key in keys for name in key.split("=")]
    lines, titles = _FENCE.sub("", text).split("\n"), 0
    for number, line in enumerate(lines):
        if line.lstrip().startswith("#"):
            continue
        if _TOML.search(line):
            break
        if (titles := titles + bool(line := line.strip())) > MOST_TITLE_LINES:
            raise BadInputError(
                f"{path}, line {number + 1}: a title may have up to {MOST_TITLE_LINES:,} lines; "
                f"write settings such as {example}"
            )
        if line and _is_nearly_a_setting(line.replace("\xa0", " ").lower(), names):
            raise BadInputError(
                f"{path}, line {number + 1}: {line!r:.60} is not valid TOML; write "
                f"key = value, as in {example}, or put # before a remark"
            )
        lines[number] = ""
    pieces = _TEXT.split("\n".join(lines))  # every second one is a text or a remark
    pieces[::2] = [piece.replace("\xa0", " ") for piece in pieces[::2]]  # as pasted from a page
    _check_sizes(path, pieces)
    try:
        table = tomllib.loads("".join(pieces))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"{path} is not valid TOML: {error}") from error
    if not table:
        raise BadInputError(f"{path}: it sets nothing; write lines such as {example}")
    _find_files(table, path.parent)
    return table


def names_a_file(key: str, value: object) -> bool:
    """Whether a setting is the path of a tiling or a shape, and not the thing itself."""
    if key not in ("grid", "shape") or not isinstance(value, str):
        return key in ("grid", "shape") and isinstance(value, os.PathLike)
    return value.lower().endswith(".toml") if key == "grid" else bool(value) and "\n" not in value


def _find_files(table: dict[str, Any], folder: Path) -> None:
    """Look beside the file for each one that it names, so that it works from any folder."""
    left: list[Any] = [table]
    while left:
        for key, value in (one := left.pop()).items():
            inner = value if isinstance(value, list) else [value]
            left += [each for each in inner if isinstance(each, dict)]
            # Unlike Path's, this answers False for an ID that is too long to be a file's name.
            if _plain(key) == "like" and isinstance(value, str) and os.path.isfile(folder / value):  # noqa: PTH113
                one[key] = folder / value
            elif names_a_file(_plain(key), value):
                one[key] = folder / user_path(value)


def _check_sizes(path: Path, pieces: list[str]) -> None:
    bare = "".join("\n" * text.count("\n") if at % 2 else text for at, text in enumerate(pieces))
    for pattern, fault in _TOO_LARGE.items():
        if match := re.search(pattern, bare):
            line = bare.count("\n", 0, match.start()) + 1
            raise BadInputError(f"{path}, line {line}: {fault}")


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]", "", key.lower())


def _is_nearly_a_setting(line: str, names: list[str]) -> bool:
    """Whether a line is a value alone, or a key and its value, as `mines: 40` and `40 mines`."""
    if _VALUE.fullmatch(line):
        return True
    if not (match := _WORDS.fullmatch(re.sub(r"(?<=[a-z]{2})(?=\d)", " ", line))):  # mines99
        return False
    first, second, mark, rest = match.groups()
    readings = [(first + second, rest), (first, f"{second} {rest}".strip())]
    if first[0].isdigit() and not rest:
        readings.append((second, first))
    for word, value in readings:
        # A misspelt key counts only before something like a value, since titles have words too.
        like_a_value = mark or re.fullmatch(r"[\d\"'\[]\S*", value)
        if get_close_matches(_plain(word), names, 1, 0.8 if like_a_value else 1):
            return True
    return bool(mark and _VALUE.fullmatch(rest))
