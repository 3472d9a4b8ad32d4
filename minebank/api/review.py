"""Judge each move of a played game."""

import logging
import os
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from minebank.api.arguments import PathLike, Progress, file_out
from minebank.api.banks import Bank
from minebank.api.show import check_agrees, one_board
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.game import Game
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.engine.saves import Save, parse_save
from minebank.formats.games import not_a_game, read_game, read_moves
from minebank.formats.parsed_board import located, shorten
from minebank.formats.programs.pasted import is_pasted
from minebank.formats.reading import FILE_LIMIT, as_text, read_stdin
from minebank.formats.sources import is_bank_file
from minebank.formats.stated_grid import GridKind, Shape, StatedGrid
from minebank.pipeline.files import read_bytes, user_path
from minebank.pipeline.outputs.whole import write_whole
from minebank.pipeline.settings.grids import grid_files

if TYPE_CHECKING:
    from minebank.pipeline.review.judging import JudgedGame, Step

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class ReviewedMove:
    """A move, with the odds of a mine as its `risk`, and the `tier` of its proof if it was sure.

    A flag, and a move that opens nothing, have None for all three.
    """

    action: str
    square: Square
    verdict: Literal["sure", "blunder", "guess", "forced"] | None = None
    risk: float | None = None
    tier: int | None = None


@dataclass(frozen=True, kw_only=True)
class Review:
    """A game's verdicts. `summary` is a sentence for the player, and `str()` the command's text."""

    result: Literal["won", "lost", "unfinished"]
    summary: str
    moves: tuple[ReviewedMove, ...] = field(repr=False)
    _game: "JudgedGame" = field(repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank review --json` prints."""
        moves = [vars(move) | {"square": list(move.square)} for move in self.moves]
        return {"result": self.result, "moves": moves}

    def __str__(self) -> str:
        from minebank.pipeline.review.text import lines

        return "\n".join(lines(self._game))


def review(
    game: Game | dict[str, Any] | Board | Bank | PathLike,
    *,
    moves: PathLike | None = None,
    level: int | None = None,
    id: str | None = None,
    own_start: bool = False,
    grid: GridKind = None,
    wrap: bool | None = None,
    shape: Shape = None,
    out: PathLike | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Review:
    """Judge a `Game`, what it saved, or a file of that or of a replay, as `minebank review` does.

    With `moves`, a CSV file, `game` is a board, or holds one with this `level` or `id`. Its start
    is revealed first, unless the player chose an `own_start`. `out` names an HTML file.
    `grid`, `wrap` and `shape` are for a file that does not state its grid.
    """
    game = game.path if isinstance(game, Bank) else game
    inputs = [game, moves, *grid_files({"grid": grid, "shape": shape})]
    target = None if out is None else file_out(out, "review.html", inputs, force)
    stated, meant_start = StatedGrid.by_options(grid, wrap, shape), None
    if moves is None:
        given = {"level": level is not None, "id": id is not None, "own_start": own_start}
        for name in filter(given.get, given):
            raise BadInputError(f"{option(name)} is for a board with {option('moves')}")
        save, origin = _read(game, stated)
    elif isinstance(game, Game | dict):
        raise BadInputError(f"a game has its own moves; {option('moves')} goes with a board")
    else:
        board, path = one_board(game, id, level, "moves", stated), user_path(moves)
        played, meant_start, origin = read_moves(path, board), board.start, str(path)
        save = Save(replace(board, start=None) if own_start else board, played)

    from minebank.pipeline.review import judging, words  # loads LLVM

    with located(origin):
        judged = judging.judge_game(save, meant_start, progress)
    if meant_start and not own_start and any(step.number == 1 for step, _ in judged.doubts):
        _log.warning(
            "The start, %s, is taken as revealed. If move 1 was the first click, add %s.",
            words.at(meant_start),
            option("own_start", True),
        )
    if target:
        from minebank.pipeline.review.page import page

        html = page(judged)
        with write_whole(target) as file:
            file.write(html.encode())
    told = tuple(map(_reviewed, judged.steps))
    return Review(result=judged.result, summary=words.summary(judged), moves=told, _game=judged)


def _read(game: Game | dict[str, Any] | Board | PathLike, given: StatedGrid) -> tuple[Save, str]:
    if isinstance(game, Board):
        raise not_a_game("a board")
    if isinstance(game, Game | dict):
        save, origin = parse_save(game.save() if isinstance(game, Game) else game), "the game"
        is_json = isinstance(game, dict)
    else:
        data, origin, name = _file(game)
        save, is_json = read_game(data, origin, name), (as_text(data) or "").lstrip()[:1] == "{"
    board = save.board
    if is_json and board.grid.plain:  # it states no grid, whereas a replay is always of squares
        with located(origin):
            board = replace(board, grid=given.on(*board.grid.size))
    check_agrees(board.grid, given, origin)
    return replace(save, board=board), origin


def _file(game: PathLike) -> tuple[bytes, str, str]:
    """Return a game's bytes, where they are from, and the name that may tell their format."""
    if game == "-":
        return read_stdin(), "standard input", ""
    path = user_path(game)
    # Unlike Path's, this answers False for an ID that is too long to be a file's name.
    if os.path.isdir(path) or is_bank_file(path) or is_pasted(str(game)):  # noqa: PTH112
        raise not_a_game(shorten(str(game), 200))
    return read_bytes(path, FILE_LIMIT), str(path), path.name.lower()


def _reviewed(step: "Step") -> ReviewedMove:
    action, square, _ = step.move
    if not (judged := step.judgement):
        return ReviewedMove(action=action, square=square)
    return ReviewedMove(
        action=action, square=square, verdict=judged.verdict, risk=judged.risk, tier=judged.tier
    )
