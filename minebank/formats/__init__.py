"""Boards in other programs' formats. Private, and nothing here imports numba."""

from minebank.formats.found import Found
from minebank.formats.reading import read_boards
from minebank.formats.writing import FORMATS, Format, export_bank, find_format

__all__ = ["FORMATS", "Format", "Found", "export_bank", "find_format", "read_boards"]
