"""Boards in other programs' formats. Private, and nothing here imports numba."""

from minebank.formats.parsed_board import ParsedBoard
from minebank.formats.reading import read_boards
from minebank.formats.writing import FORMATS, Format, export_bank, find_format

__all__ = ["FORMATS", "Format", "ParsedBoard", "export_bank", "find_format", "read_boards"]
