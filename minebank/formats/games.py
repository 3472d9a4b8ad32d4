"""From a file to a played game: a saved game, a replay, or a CSV of moves."""

import re
from itertools import islice
from pathlib import Path

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import check_square
from minebank.engine.options import option
from minebank.engine.saves import ACTIONS, KIND, MOST_MOVES, Move, Save, parse_save
from minebank.formats.parsed_board import located, shorten
from minebank.formats.programs import rawvf, toollib
from minebank.formats.reading import as_text
from minebank.formats.tables.json_reading import tidy_around_strings, values_of
from minebank.formats.tables.log import NOTHING, TIME_NAMES, Shape, read_table
from minebank.formats.text.lines import Lines

_COLUMNS = {
    "action": ["action", "move", "type"],
    "x": ["x", "column", "col"],
    "y": ["y", "row"],
    "seconds": TIME_NAMES,
    "game": ["game", "gameid"],
}
_MOVES = Shape(_COLUMNS, [["action"], ["x"], ["y"]], "moves", "action,x,y", "give one game's")
_WHOLE = re.compile(r"'?([+-]?\d{1,9})(?:[.,]0+)?")


def read_game(data: bytes, source: str, name: str = "") -> Save:
    """Read a saved game or a replay. A binary one is known by the suffix of its `name`."""
    text = as_text(data)
    if text is None and (suffix := toollib.replay_suffix(data, name)):
        replay = toollib.read_binary(data, suffix, source)
    else:
        lines = Lines(text or "", source)
        text = tidy_around_strings(lines.text)
        if text.lstrip().startswith("{") and re.search(f'"(kind|moves|{KIND})"', text):
            (_, saved), *more = islice(values_of(text, text.index("{"), source), 2)
            for origin, _ in more:
                raise BadInputError(f"{origin}: more follows the game; give each a file of its own")
            with located(source):
                return parse_save(saved)
        if not rawvf.is_rawvf(lines.head):
            raise not_a_game(source)
        replay = rawvf.read_replay(lines)
    with located(source):
        return replay.game()


def not_a_game(source: str) -> BadInputError:
    return BadInputError(
        f"{source} is not a saved game or a replay (RAWVF, {', '.join(toollib.SUFFIXES)}); "
        f"for a CSV of moves, name the board, and add {option('moves', 'moves.csv')}"
    )


def read_moves(path: Path, board: Board) -> list[Move]:
    """Read a CSV with a move in each row."""
    table, moves = read_table(path, _MOVES, MOST_MOVES), []
    games = set[str]()
    for number, (line, row) in enumerate(table.rows, 1):
        with located(f"{path}, line {line}: move {number}"):
            games.add(row.get("game", ""))
            if len(games - {""}) > 1:
                raise BadInputError("it is of a second game; give each a file of its own")
            if (action := row["action"].lower()) not in ACTIONS:
                raise BadInputError(
                    f"unknown action {shorten(row['action'])!r}; choose from {', '.join(ACTIONS)}"
                )
            square = _whole("x", row["x"]), _whole("y", row["y"])
            check_square("the square", square, board.grid)
            time = row.get("seconds", "")
            at = None if time.lower() in NOTHING else round(1000 * table.seconds(time))
            moves.append(Move(action, square, at))
    return moves


def _whole(column: str, cell: str) -> int:
    if not (number := _WHOLE.fullmatch(cell)):
        raise BadInputError(f"{column} must be a whole number, not {shorten(cell)!r}")
    return int(number[1])
