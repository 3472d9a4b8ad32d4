"""Feedback's report.html."""

from collections.abc import Callable, Iterator, Sequence

from minebank.engine.board import Board
from minebank.pipeline.bank.rows import board_of, grid_of
from minebank.pipeline.feedback import result
from minebank.pipeline.feedback.repairs import advice
from minebank.pipeline.feedback.result import BoardFeedback, Feedback
from minebank.pipeline.feedback.verdicts import AS_RATED, EASIER, HARDER, TOO_FEW
from minebank.pipeline.number_text import percent
from minebank.pipeline.packs.board_set import Level
from minebank.pipeline.pages import charts, words
from minebank.pipeline.pages.charts import BLUE, GREEN, ORANGE, Picture, Series, line_chart
from minebank.pipeline.pages.plot import INK, PALE, Axis, percents
from minebank.pipeline.pages.publishing import fill
from minebank.pipeline.report.page import draw

_MARKS = {
    TOO_FEW: (PALE, "circle"),
    AS_RATED: (BLUE, "circle"),
    HARDER: (ORANGE, "triangle"),
    EASIER: (GREEN, "square"),
}
_MOST_MARKS, _MOST_LISTED, _MOST_DRAWN, _MOST_EXITS = 2000, 100, 12, 5


def feedback_page(found: Feedback, levels: Sequence[Level], game_id: Callable[[Board], str]) -> str:
    """`game_id` gives the ID by which `minebank play` opens a board."""
    rows = {row["id"].decode(): row for row, _ in levels}
    path = _in_order(found.boards)
    # To stop at the newest board is no sign of leaving.
    exits = [board for board in path if board.players][:-1]
    worst = sorted((one for one in exits if one.left), key=lambda one: -(one.left or 0))
    return fill(
        "feedback/report.html",
        found=found,
        headline=result.headline(found),
        remarks=result.remarks(found),
        advice=advice(found),
        named=[_cells(board) for board in found.named[:_MOST_LISTED]],
        drawn=[
            (one, draw(rows[one.id]), game_id(board_of(rows[one.id])))
            for one in found.named[:_MOST_DRAWN]
        ],
        all_plain=all(grid_of(row).plain for row in rows.values()),
        colours=charts.TECHNIQUE_COLOURS,
        felt=list(_felt(path or found.boards, bool(path))),
        leaving=list(_leaving(path, exits)) if exits else [],
        exits=worst[:_MOST_EXITS],
        words=words,
    )


def _in_order(boards: Sequence[BoardFeedback]) -> list[BoardFeedback]:
    """Return the boards of one campaign or calendar in the order of play, or else none."""
    for places in {one.level for one in boards}, {one.date for one in boards}:
        if len(places - {None}) == len(boards):
            return sorted(boards, key=lambda one: (one.level or 0, one.date or ""))
    return []


def _leavers(board: BoardFeedback) -> float:
    return (board.left or 0) / (board.players or 1)


def _cells(board: BoardFeedback) -> dict[str, str]:
    return {
        "Board": board.name,
        "Plays": f"{abs(board.excess):.0f} {board.verdict}",
        "Rating": f"{board.rating:.1f}",
        "Felt": f"{board.felt_rating:.0f} ({board.felt_low:.0f}–{board.felt_high:.0f})",
        "Attempts": f"{board.attempts:,}",
        "Lost": percent(board.lost / board.attempts, 2),
        "Quit": percent(board.quit / board.attempts, 2),
        "Hints": f"{board.hints:,}",
    }


def _across(path: Sequence[BoardFeedback]) -> tuple[Axis, dict[str, int]]:
    """Return the axis of the order of play, and each board's place on it."""
    places = {board.id: board.level or number for number, board in enumerate(path, 1)}
    return Axis("level" if path[0].level else f"board, from {path[0].date}", whole=True), places


def _marks(
    boards: Sequence[BoardFeedback], point: Callable[[BoardFeedback], tuple[float, float]]
) -> Iterator[Series]:
    """Mark each board by its verdict. Of very many, those to look at are kept."""
    drawn = sorted(boards, key=lambda board: board.verdict not in (HARDER, EASIER))[:_MOST_MARKS]
    for verdict, (colour, marker) in _MARKS.items():
        if points := [point(board) for board in drawn if board.verdict == verdict]:
            xs, ys = zip(*points, strict=True)
            yield Series(xs, ys, verdict.replace("_", " "), colour, marker, joined=False)


def _felt(boards: Sequence[BoardFeedback], in_order: bool) -> Iterator[Picture]:
    if not (judged := [board for board in boards if board.verdict != TOO_FEW]):
        return
    if in_order:
        axis, places = _across(boards)
        marks = _marks(judged, lambda one: (places[one.id], one.rating + one.excess))
        plan = Series([*places.values()], [one.rating for one in boards], "planned", INK, None)
        chart = line_chart([*marks, plan], axis, Axis("rating"))
        yield Picture("In the order of play", "Each mark is a board's felt rating.", chart)
    marks = _marks(judged, lambda one: (one.rating, one.rating + one.excess))
    ends = [end(board.rating for board in judged) for end in (min, max)]
    plan = Series(ends, ends, "planned", INK, None)
    chart = line_chart([*marks, plan], Axis("planned rating"), Axis("felt rating"))
    yield Picture("By rating", "A board above the line plays harder than planned.", chart)


def _leaving(path: Sequence[BoardFeedback], exits: Sequence[BoardFeedback]) -> Iterator[Picture]:
    axis, places = _across(path)
    played = [board for board in path if board.players]
    met = Series(
        [places[one.id] for one in played], [one.players or 0 for one in played], marker=None
    )
    chart = line_chart([met], axis, Axis("players", whole=True, reaches=(0,)))
    yield Picture("Players of each board", "Each player counts once for a board.", chart)
    marks = _marks(exits, lambda one: (places[one.id], _leavers(one)))
    chart = line_chart([*marks], axis, Axis("share of its players", percents, reaches=(0,)))
    caption = "They met no new board after this one. Some of them may still be playing."
    yield Picture("Players who stopped there", caption, chart)
