"""A review for a terminal: the sentence, the position that it speaks of, and the doubtful moves."""

from collections.abc import Iterator

from minebank.engine.hints import reason_lines
from minebank.pipeline.number_text import risk_percent
from minebank.pipeline.review import words
from minebank.pipeline.review.judging import JudgedGame
from minebank.pipeline.review.pictures import close_up, position

_WIDEST = 36  # squares, which fit 80 columns
_KEY = "O is safe, X a mine, F a flag, ? hidden and . a zero. < follows the numbers used."


def lines(game: JudgedGame) -> Iterator[str]:
    yield words.summary(game)
    number = words.key_position(game)
    if (game.result != "won" or game.doubts) and (offer := game.offer(number)):
        part = close_up(position(game, number, offer), [offer[-1].square], _WIDEST)
        yield f"\nBefore move {number}:" if number < game.end else "\nNow:"
        yield part.text_with_rulers()
        yield _KEY
        yield from ("\n  ".join(reason_lines(hint)) for hint in offer)
    yield f"\n{words.tally(game)}."
    for pause in game.pauses(1):
        yield f"The longest pause was {words.about_pause(pause)}."
    if game.doubts:
        yield f"\n{'move':>5}  {'':14} {'verdict':8} {'risk':>8}  meanwhile"
    for step, judgement in game.doubts:
        did = f"{step.move.action} {words.at(step.move.square)}"
        offered = words.safe_by(judgement.offer) if judgement.offer else "no square was sure"
        risk = risk_percent(judgement.risk)
        yield f"{step.number:5}  {did:14} {judgement.verdict:8} {risk:>8}  {offered}"
