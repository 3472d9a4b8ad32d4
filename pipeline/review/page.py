"""The page of a review. The board is drawn once, and a script covers what was still hidden."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from minebank.engine.drawing import SCREEN, Drawing
from minebank.engine.figures import Figure
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.hints import Hint
from minebank.pipeline.number_text import risk_percent
from minebank.pipeline.pages.publishing import fill
from minebank.pipeline.review import words
from minebank.pipeline.review.judging import JudgedGame, Step
from minebank.pipeline.review.pictures import close_up, position
from minebank.pipeline.review.stamps import MOVE_COLOUR, stamps_for

MOST_DRAWN, MOST_PAUSES = 30, 3

_CLOSE = 7  # squares along a close-up


class _Card(NamedTuple):
    """A moment of the game, and beside it the deduction that was there."""

    number: int
    heading: str
    move: Markup | None
    caption: str
    deduction: Markup | None
    reasons: list[str | None]


def page(game: JudgedGame) -> str:
    script = files(__package__).joinpath("review.js").read_text("utf-8")
    doubts, key = game.doubts, words.key_position(game)
    drawn = sorted(doubts, key=lambda doubt: doubt[0].number != key)[:MOST_DRAWN]
    pauses, last = game.pauses(MOST_PAUSES), game.offer(game.end) * (game.result == "unfinished")
    offers = {step.number: judgement.offer for step, judgement in doubts}
    offers |= {pause.step.number: pause.offer for pause in pauses} | {game.end: last}
    drawing = Drawing(game.board.numbers, grid=game.board.grid)
    stamps = stamps_for(drawing.places)
    return fill(
        "review/review.html",
        game=game,
        summary=words.summary(game),
        tally=words.tally(game),
        extent=drawing.places.extent,
        board=_markup([*drawing.figures(SCREEN), drawing.rulers(SCREEN)]),
        veil=_markup(drawing.veil(SCREEN)),
        stamps=stamps,
        guesses=[
            _card(game, step.number, words.about(game, step), judgement.offer)
            for step, judgement in sorted(drawn, key=lambda doubt: doubt[0].number)
        ],
        not_drawn=len(doubts) - len(drawn),
        pauses=[
            _card(game, pause.step.number, f"{words.about_pause(pause)}.", pause.offer)
            for pause in pauses
        ],
        way_on=[_card(game, game.end, f"{words.safe_by(last, 'is')}.", last)] if last else [],
        data={
            "width": game.board.width,
            "places": stamps.places,
            "first": key,
            "hiddenUntil": game.hidden_until.ravel().tolist(),
            "moves": [_move(game, step) for step in game.steps],
            "end": _ending(game),
            "doubts": [step.number for step, _ in doubts],
            "offers": {number: _marks(game, offer) for number, offer in offers.items() if offer},
        },
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _markup(figures: Iterable[Figure]) -> Markup:
    return Markup("".join(figure.svg() for figure in figures))


def _move(game: JudgedGame, step: Step) -> list[Any]:
    """Return a move's action, square and milliseconds, and what to say of it."""
    judgement, lost = step.judgement, game.loss and step.number == len(game.steps)
    if lost or (judgement and judgement.verdict != "sure"):
        said = words.about(game, step)
    elif judgement:
        said = f"Sure, at tier {judgement.tier}."
    elif step.number == game.first_click:
        said = "The first click."
    else:
        said = "" if step.move.action == "flag" else "It opened nothing new."
    return [step.move.action, *step.move.square, step.move.milliseconds, said]


def _ending(game: JudgedGame) -> dict[str, Any]:
    """After a loss the mines are shown, but for those under a flag."""
    bare = game.board.layout & ~game.flags(game.end) & (game.result == "lost")
    return {"said": words.summary(game), "mines": squares_of(bare)}


def _marks(game: JudgedGame, offer: Sequence[Hint]) -> list[tuple[str, int, int]]:
    marks = [("mine", *mine) for hint in offer for mine in hint.known_mines]
    marks += [("mine" if hint.mine else "safe", *hint.square) for hint in offer]
    return list(dict.fromkeys(marks + [("clue", *clue) for hint in offer for clue in hint.clues]))


def _card(game: JudgedGame, number: int, heading: str, offer: Sequence[Hint]) -> _Card:
    move, deduction, caption = None, None, ""
    if number < game.end:
        step, marked = game.steps[number - 1], np.zeros_like(game.board.layout)
        squares = [step.move.square, *step.opens]
        marked[tuple(np.transpose(squares)[::-1])] = True
        caption = f"The move: {step.move.action} {words.at(step.move.square)}."
        if judgement := step.judgement:
            risk = risk_percent(judgement.risk)
            caption += f" The risk of a mine at {words.at(judgement.square)} was {risk}."
        move = _svg(replace(position(game, number), classes={"move": marked}), squares, caption)
    if offer:
        squares = [square for hint in offer for square in (hint.square, *hint.clues)]
        deduction = _svg(position(game, number, offer), squares, words.safe_by(offer))
    return _Card(number, heading, move, caption, deduction, [hint.reason for hint in offer])


def _svg(drawing: Drawing, squares: Sequence[Square], label: str) -> Markup:
    part = close_up(drawing, squares, _CLOSE)
    (width, height), shapes = part.places.extent, part.shapes({"move": MOVE_COLOUR}, rulers=True)
    return Markup(
        '<svg class="board" role="img" aria-label="{}" viewBox="-9 -7 {} {}" width="{}">{}</svg>'
    ).format(label, ceil(width) + 10, ceil(height) + 8, 3 * ceil(width) + 30, Markup(shapes))
