"""What every reader shares: a board with its origin, and errors that say where they arose."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from minebank.engine.board import Board, Layout
from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import check_size
from minebank.pipeline.number_text import counted

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\xad]")


@dataclass(frozen=True)
class ParsedBoard:
    """A board, and where it was read: a file and line, for messages."""

    board: Board
    origin: str
    # All that its JSON object or table row states, unchecked.
    fields: Mapping[str, object] = field(default_factory=dict, compare=False)


class ReadingError(BadInputError):
    """A refusal that a `read_as` may get past: one of `offers`, or one about a line or a mark."""

    def __init__(self, problem: str, *offers: str, line: int = 0, mark: str = "") -> None:
        super().__init__(problem)
        self.offers, self.line, self.mark = offers, line, mark


class TwoReadingsError(ReadingError):
    """A file that may mean either of two things."""


class PositionError(BadInputError):
    """A half-played position, where a whole board is needed."""

    @classmethod
    def at(cls, origin: str) -> Self:
        return cls(
            f"{origin}: this holds no full layout: it is a half-played position, with mines still "
            "hidden; minebank hint says what can be deduced in it"
        )


class NoBoardsError(BadInputError):
    """A source that is in no known format, as opposed to a faulty one that is."""


@contextmanager
def located(origin: str) -> Iterator[None]:
    """Put `origin` before the message of any bad input."""
    try:
        yield
    except BadInputError as error:
        error.args = (f"{origin}: {error}",)
        raise


def tidy(text: str) -> str:
    """Undo wide letters, ellipses and invisible characters. This is for marks, never for names."""
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def shorten(text: str, most: int = 48) -> str:
    """Return a user's text cut to fit a message, with nothing in it that a terminal obeys."""
    head = "".join(letter if letter.isprintable() else "?" for letter in text[:most])
    return head if len(text) <= most else head[: most - 3] + "..."


def check_mine_count(stated: int, board: Board) -> None:
    if stated != board.mine_count:
        raise BadInputError(
            f"the mine count is given as {stated}, but the layout has {board.mine_count}"
        )


def hex_bytes(digits: str, wanted: int, width: int, height: int) -> bytes:
    """Return the bytes of a layout's hex digits, of which there must be `wanted`."""
    if stray := re.search("[^0-9a-fA-F]", digits):
        raise BadInputError(f"the layout has {stray[0]!r}, which is not a hex digit")
    check_length(digits, wanted, width, height)
    return bytes.fromhex(digits + "0" * (wanted % 2))


def check_length(digits: str, wanted: int, width: int, height: int) -> None:
    check_size(width, height)
    if len(digits) != wanted:
        raise BadInputError(
            f"a {width}x{height} layout takes {counted(wanted, 'digit')}, but this has "
            f"{len(digits):,}; copy it again, whole"
        )


def layout_of(packed: bytes, width: int, height: int) -> Layout:
    """Return the layout whose squares lie row by row in these bytes, high bit first."""
    bits = np.unpackbits(np.frombuffer(packed, np.uint8)).view(np.bool_)
    if bits[width * height :].any():
        raise BadInputError(f"a mine lies past the last square of the {width}x{height} board")
    return bits[: width * height].reshape(height, width)
