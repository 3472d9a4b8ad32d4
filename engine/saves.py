"""The JSON of a saved game: writing it, and checking all that can be checked without playing it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import Grid, check_square, grid_field
from minebank.engine.grids.squares import Square

KIND, FORMAT = "minebank game", 1
ACTIONS = ("reveal", "flag", "chord")
MOST_MOVES = 100_000
_LONGEST = 2**53  # milliseconds
_KEYS = ("kind", "format", "rules", "logic", "board", "moves", "given_up", "hints", "undos")


class Move(NamedTuple):
    action: str
    square: Square
    milliseconds: float | None = None


class Mark(NamedTuple):
    """How a hint was asked for. A save holds this and not its words, which may be translated."""

    after: int  # moves
    near: Square
    direct: bool


class Helped(NamedTuple):
    """What hints and checks have left in a game that goes on."""

    near: Square
    proved: list[Square]
    thumb_down: bool
    mark: Mark | None
    taken: bool


@dataclass(frozen=True)
class Save:
    board: Board
    moves: list[Move]
    rules: str = "classic"
    logic: str | None = None
    given_up: float | None = None  # when
    hints: Helped | None = None
    undos: int = 0  # moves that were taken back, which `moves` leaves out

    def __post_init__(self) -> None:
        _check_move_count(len(self.moves))

    def as_json(self) -> dict[str, Any]:
        board, hints = self.board, self.hints
        saved = {
            "kind": KIND,
            "format": FORMAT,
            "rules": self.rules,
            "logic": self.logic,
            "board": {
                "width": board.width,
                "height": board.height,
                "start": list(board.start or ()),
                "mines": list(map(list, board.mines)),
                **grid_field(board.grid),
            },
            "moves": [[do, *at] + [when] * (when is not None) for do, at, when in self.moves],
            "given_up": self.given_up,
            "undos": self.undos or None,
            "hints": hints
            and {
                "near": list(hints.near),
                "proved": list(map(list, hints.proved)),
                "thumb_down": hints.thumb_down,
                "mark": hints.mark and [hints.mark.after, *hints.mark.near, hints.mark.direct],
                "taken": hints.taken,
            },
        }
        return {key: value for key, value in saved.items() if value is not None}


def parse_save(saved: object) -> Save:
    if not isinstance(saved, dict) or saved.get("kind") != KIND:
        raise BadInputError(f'a saved game is an object with "kind": "{KIND}", not {shown(saved)}')
    if (number := saved.get("format")) != FORMAT or number is True:
        raise BadInputError(
            f"this saved game has format {shown(number)}, but this release reads format {FORMAT}"
        )
    if unknown := [key for key in saved if key not in _KEYS]:
        raise BadInputError(f"a saved game has no key {shown(unknown[0])}, only {', '.join(_KEYS)}")
    board = _board(_with_ints(saved.get("board")))
    moves, latest = _moves(_with_ints(saved.get("moves")), board)
    given_up, hints = saved.get("given_up"), _with_ints(saved.get("hints"))
    undos = _with_ints(saved.get("undos", 0))
    if type(undos) is not int or not 0 <= undos < _LONGEST:
        raise BadInputError(f"a saved game's undos are a whole number from 0, not {shown(undos)}")
    return Save(
        board,
        moves,
        saved.get("rules", "classic"),
        saved.get("logic"),
        None if given_up is None else _time("given_up", given_up, latest),
        None if hints is None else _hints(hints, board, len(moves)),
        undos,
    )


def _with_ints(value: object, depth: int = 3) -> object:
    """JSON has one kind of number, and some game engines write every 7 as 7.0."""
    if isinstance(value, list) and depth:
        return [_with_ints(each, depth - 1) for each in value]
    if isinstance(value, dict) and depth:
        return {key: _with_ints(each, depth - 1) for key, each in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_move_count(count: int) -> None:
    if count > MOST_MOVES:
        raise BadInputError(f"this game has {count:,} moves, past the limit of {MOST_MOVES:,}")


def _board(board: object) -> Board:
    match board:
        case {
            "width": int(width),
            "height": int(height),
            "start": [*start],
            "mines": [*mines],
            **rest,
        }:
            grid = Grid.from_json(width, height, rest.get("grid"))
            return Board.from_mines(width, height, mines, tuple(start), grid=grid)
    raise BadInputError(
        f"a saved game's board has a width, height, start and list of mines, not {shown(board)}"
    )


def _moves(listed: object, board: Board) -> tuple[list[Move], float]:
    """Return the moves, and the latest of their times."""
    if not isinstance(listed, list):
        raise BadInputError(f"a saved game's moves are a list, not {shown(listed)}")
    _check_move_count(len(listed))
    moves, latest = [], 0.0
    for number, move in enumerate(listed, 1):
        match move:
            case [str(action), x, y, *when] if type(x) is type(y) is int and len(when) < 2:
                pass
            case _:
                raise BadInputError(
                    f'move {number} is {shown(move)}, but a move is like ["reveal", 4, 2, 1400]'
                )
        if action not in ACTIONS:
            raise BadInputError(
                f"move {number}: unknown action {shown(action)}; choose from {', '.join(ACTIONS)}"
            )
        square = check_square(f"move {number}: the square", (x, y), board.grid)
        latest = _time(f"move {number}", when[0], latest) if when else latest
        moves.append(Move(action, square, *when))
    return moves, latest


def _time(what: str, when: Any, latest: float) -> float:
    if type(when) not in (int, float) or not latest <= when < _LONGEST:
        raise BadInputError(
            f"{what}: its time is {shown(when)}, but must be milliseconds from {latest:.0f} on"
        )
    return when  # type: ignore[no-any-return]


def _hints(hints: object, board: Board, move_count: int) -> Helped:
    def square(pair: Any) -> Square:
        return check_square("hints: the square", pair, board.grid)

    match hints:
        case {
            "near": near,
            "proved": [*listed],
            "thumb_down": bool(thumb_down),
            "mark": None | [int(), _, _, bool()] as asked,
            "taken": bool(taken),
        }:
            proved = list(map(square, listed))
            mark = Mark(asked[0], square(asked[1:3]), asked[3]) if asked else None
            in_game = not mark or 0 <= mark.after <= move_count
            if in_game and all(board.layout[y, x] for x, y in proved):
                return Helped(square(near), proved, thumb_down, mark, taken)
    raise BadInputError("this saved game's hints are damaged; remove that key to go on without")
