"""Saved games of Simon Tatham's Mines: a `KEY:length:value` record a line."""

import re
from collections.abc import Iterator

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import Line, NoBoardsError, ParsedBoard, located, shorten
from minebank.formats.programs.sections import split_at
from minebank.formats.programs.tatham import parse_id
from minebank.formats.text.remarks import check_remarks

_SIGNATURE = re.compile(r"savefile:.*", re.I)
_RECORD = re.compile(r"([a-z]{2,8}) *:(\d{1,9}):(.*)", re.I)
_KEYS = (
    "SAVEFILE VERSION GAME PARAMS CPARAMS SEED HEXSEED DESC PRIVDESC AUXINFO UI TIME NSTATES "
    "STATEPOS MOVE SOLVE RESTART"
)


def is_save_file(head: list[Line]) -> bool:
    return any(re.match(r"(?:savefile|privdesc|cparams ?):\d+:", line.text, re.I) for line in head)


def read_save_file(lines: list[Line]) -> Iterator[ParsedBoard]:
    for save in split_at(lines, _SIGNATURE):
        records = dict(_records(save))
        game = records.get("GAME", ("mines",))[0]
        if game.lower() != "mines":
            raise NoBoardsError(f"{save[0].source} is a saved game of {shorten(game)}, not Mines")
        params = records.get("CPARAMS") or records.get("PARAMS")
        if not params or "DESC" not in records:
            raise BadInputError(f"{save[0].origin}: this saved game lacks its PARAMS or its DESC")
        boards: list[Board] = []
        for description, line in (records[key] for key in ("DESC", "PRIVDESC") if key in records):
            with located(line.origin):
                boards.append(parse_id(f"{params[0]}:{description}"))
                if not np.array_equal(boards[0].layout, boards[-1].layout):
                    raise BadInputError("PRIVDESC holds another layout than DESC")
        yield ParsedBoard(boards[0], records["DESC"][1].origin)


def _records(lines: list[Line]) -> Iterator[tuple[str, tuple[str, Line]]]:
    for line in lines:
        record = _RECORD.fullmatch(line.text)
        if record and record[1].upper() in _KEYS.split():
            if len(record[3]) != int(record[2]):
                raise BadInputError(
                    f"{line.origin}: {record[1]} should have {record[2]} characters, but has "
                    f"{len(record[3])}"
                )
            yield record[1].upper(), (record[3], line)
        elif re.search(r"^.{8}(?::\d|.\d+:)", line.text):
            raise BadInputError(f"{line.origin}: {shorten(line.text)!r} is not a whole record")
        else:
            check_remarks([line], "this saved game")
