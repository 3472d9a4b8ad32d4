"""A board's `id`: 16 hex digits that name a layout, but do not hold it."""

import re

from minebank.engine.errors import BadInputError, shown

# Our CSV writes an x before the digits, or a spreadsheet would take 12e4 for a number.
BANK_ID = re.compile(r"\b(?:0?x)?([0-9a-f]{16})\b", re.IGNORECASE)


def id_in(value: object) -> str | None:
    """Return the id that a value is, as banks hold it. It may wear a spreadsheet's quotes."""
    match = isinstance(value, str) and BANK_ID.fullmatch(value.strip().lstrip("=").strip("'\""))
    return match[1].lower() if match else None


def checked_id(value: object) -> str:
    """Return the id that a caller gave, as banks hold it, or refuse it."""
    if found := id_in(value):
        return found
    raise BadInputError(f"a board's id is text of 16 hex digits, not {shown(value)}")
