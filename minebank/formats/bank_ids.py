"""Boards that are given by a bank's `id`, and so must be looked up."""

import re
from collections.abc import Iterable, Iterator, Sequence

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard, shorten
from minebank.formats.sources import BUILTIN, bank_path
from minebank.formats.text.lines import Line
from minebank.formats.text.remarks import check_remarks
from minebank.pipeline.bank.ids import BANK_ID
from minebank.pipeline.bank.rows import board_of


def read_bank_ids(lines: Iterable[Line], choices: Choices) -> Iterator[ParsedBoard]:
    wanted = []
    for line in lines:
        rest = BANK_ID.sub("", line.text)
        if re.search(r"[0-9a-f]{7}.?[0-9a-f]{7}|[0-9a-f]{8}", rest, re.I):
            raise BadInputError(f"{line.origin}: {shorten(line.text)!r} is not a whole id")
        if not (found := BANK_ID.findall(line.text)):
            check_remarks([line], "the ids in this file")
        wanted += [(each, line.origin) for each in found]
    yield from look_up(wanted, choices)


def look_up(wanted: Sequence[tuple[str, str]], choices: Choices) -> Iterator[ParsedBoard]:
    """Yield the board of each id and origin, from the chosen bank or else the built-in one."""
    from minebank.pipeline.bank.file import BankFile  # pyarrow is slow to load

    ids = {each.lower() for each, _ in wanted}
    boards: dict[str, Board] = {}
    for source in filter(None, (choices.bank, BUILTIN)):
        if missing := ids - boards.keys():
            with BankFile(bank_path(source), check_index=False) as bank:
                for rows in bank.with_ids(missing):
                    for row in rows:
                        boards.setdefault(row["id"].decode(), board_of(row))
    for each, origin in wanted:
        if each.lower() not in boards:
            searched = (
                f"neither {choices.bank} nor the built-in bank has"
                if choices.bank
                else "the built-in bank has not got"
            )
            where = ", which audit and import take" if choices.read_as is None else ""
            raise BadInputError(
                f"{origin}: this is a bank's id, which names a board but does not hold it, and "
                f"{searched} it; name its bank with {option('bank', 'FILE')}{where}"
            )
        yield ParsedBoard(boards[each.lower()], origin)
