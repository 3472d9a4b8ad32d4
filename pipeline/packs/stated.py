"""Hold what a pack states of a board against the truth. CSV states everything as text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from minebank.engine.difficulty.facts import RATED, rated_json
from minebank.engine.errors import BadInputError
from minebank.engine.grades import GRADES
from minebank.engine.options import option
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.packs import LABELS
from minebank.pipeline.settings.parse import CONTROL, Span, parse_pattern

_FACTS = {*(fact.name for fact in GRADES + RATED), "patterns", "islands"}
_BOARD = {"id", "width", "height", "grid", "mines", "mine_count", "start", "start_x", "start_y"}
_BY_PRODUCTS = {"", "position", "origin", "solvable_from", "stuck"}  # of tables, and of audit
KNOWN = {*_FACTS, *_BOARD, *_BY_PRODUCTS, *LABELS}

MOST_LEVEL = 2**53

_ROUNDING = 0.004  # par and rating have two decimals, but may have been through a float32
_LONGEST_SHOWN = 80


def labels_of(fields: Mapping[str, object]) -> dict[str, Any]:
    """Return the LABELS among a board's fields. `level` is a number, and `replaces` a list."""
    labels: dict[str, Any] = {}
    for name in (name for name in LABELS if name in fields):
        value = fields[name]
        if value in (None, ""):
            labels[name] = None
        elif name == "replaces" and (ids := _ids(value)) is not None:
            labels[name] = ids or None
        elif name == "level" and (number := _number(value)) is not None and number.is_integer():
            labels[name] = int(number) if abs(number) < MOST_LEVEL else str(value)
        else:
            labels[name] = _text(value).encode(errors="replace").decode()
    return labels


def level_numbers(labels: Sequence[Mapping[str, Any]]) -> Sequence[int]:
    """Return each board's level: as stated, if every board states one, or else its place from 1."""
    numbers = [level for own in labels if isinstance(level := own.get("level"), int)]
    return numbers if len(numbers) == len(labels) else range(1, len(labels) + 1)


def places_at(levels: Span, labels: Sequence[Mapping[str, Any]] | None, name: str) -> list[int]:
    """Return the places of a pack's boards at these levels, or refuse. A bank has no labels."""
    if not labels:
        raise BadInputError(f"{name} has no levels; {option('level')} is for a campaign or a pack")
    numbers = level_numbers(labels)
    if not (places := [at for at, n in enumerate(numbers) if levels.low <= n <= levels.high]):
        raise BadInputError(
            f"{name} has no board at {option('level', str(levels))}; "
            f"its levels go from {min(numbers)} to {max(numbers)}"
        )
    return places


def wrong_facts(
    fields: Mapping[str, object], truth: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    """Yield the check and the message for each false statement. A null states nothing."""
    named = rated_json(truth)
    for name, stated in fields.items():
        if stated is None or stated == "":
            continue
        if name == "id":
            if id_in(str(stated)) != truth["id"]:
                yield "file", f"its id is {_shown(stated)}, but should be {truth['id']}"
        elif name == "teaches":
            if _pattern(stated) not in named["lessons"]:
                taught = ", ".join(named["lessons"]) or "nothing"
                yield "filters", f"it is said to teach {_shown(stated)}, but teaches {taught}"
        elif name in _FACTS:
            stated = _unquoted(stated)
            # A table has the lessons as bits, and JSON has them by name.
            true = named[name] if name == "patterns" or _is_list(name, stated) else truth[name]
            if not _agrees(stated, true):
                fault = f"its {name} is {_shown(stated)}, but should be {_shown(true)}"
                cure = f"; give the {option('pace')} that the pack was made with, if any"
                yield "scores", fault + cure * (name == "par_seconds")


def wrong_labels(labels: Mapping[str, Any]) -> Iterator[str]:
    if (level := labels.get("level")) is not None and not (isinstance(level, int) and level > 0):
        yield f"its level is {_shown(level)}, but should be a whole number from 1"
    if (day := labels.get("date")) is not None:
        try:
            date.fromisoformat(day)
        except ValueError:
            yield f"its date is {_shown(day)}, but should be a day such as 2031-03-01"
    if isinstance(earlier := labels.get("replaces"), str):
        yield f"it replaces {_shown(earlier)}, but that should be a list of ids"


def _ids(stated: object) -> list[str] | None:
    listed = _unquoted(stated)
    ids = [id_in(one) or "" for one in (listed if isinstance(listed, list) else [listed])]
    return ids if all(ids) else None


def _unquoted(stated: object) -> object:
    """Return the list or object in a table's cell, which pandas writes with single quotes."""
    if isinstance(stated, str) and stated.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(stated.replace("'", '"'))
    return stated


def _is_list(name: str, stated: object) -> bool:
    return name == "lessons" and _number(stated) is None


def _agrees(stated: Any, true: Any) -> bool:
    if isinstance(true, str):
        return str(stated).strip().lower() == true
    if isinstance(true, list):
        return isinstance(stated, list) and sorted(map(_pattern, stated)) == sorted(true)
    if isinstance(true, dict):
        if not isinstance(stated, dict):
            return False
        counts = {_pattern(name): _number(n) for name, n in stated.items() if n not in (0, None)}
        return counts == true
    number = _number(stated)
    return number is not None and abs(number - true) <= _ROUNDING * isinstance(true, float)


def _pattern(name: object) -> str:
    with suppress(BadInputError):
        # Reading JSON turns a key's hyphens into underscores.
        return str(parse_pattern(str(name).replace("_", "-")))
    return str(name)


def _number(value: object) -> float | None:
    with suppress(ValueError):
        return float(str(value).lstrip("'").replace(",", "."))
    return None


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _shown(value: object) -> str:
    """Return a stated value in a form that is safe to print."""
    if isinstance(value, dict):
        value = {_pattern(name): count for name, count in value.items()}
    text = CONTROL.sub("?", _text(value))
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."
