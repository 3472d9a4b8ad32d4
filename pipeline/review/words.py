"""A review in sentences that can be sent to the player."""

from collections import Counter
from collections.abc import Sequence

from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.hints import Hint
from minebank.engine.verdicts import Judgement
from minebank.pipeline.number_text import counted, risk_percent
from minebank.pipeline.review.judging import JudgedGame, Pause, Step

_BY = {
    "single": "a single number",
    "1-1r": "a reduced 1-1",
    "1-2r": "a reduced 1-2",
    "hole": "the hole pattern",
    "triangle": "the triangle pattern",
    "three": "three numbers together",
    "chain": "a chain of numbers",
    "count": "counting the mines left",
}
_VERDICTS = {"sure": "sure", "guess": "guessed", "forced": "forced", "blunder": "on a sure mine"}


def summary(game: JudgedGame) -> str:
    """Return one sentence on how the game ended, and another if moves were taken back."""
    undone = f" That leaves out {counted(game.undos, 'move')} that the player took back."
    return _ending(game) + undone * bool(game.undos)


def _ending(game: JudgedGame) -> str:
    if game.result == "lost":
        return about(game, game.steps[-1])
    count = len(game.doubts)
    guesses = {0: "no guess", 1: "1 guess"}.get(count, f"{count:,} guesses")
    if game.result == "unfinished":
        offer, verb = game.offer(game.end), "was" if game.given_up else "is"
        way_on = safe_by(offer, verb) if offer else _nothing_sure(game, verb)
        moves = counted(len(game.steps), "move")
        if game.given_up:
            return f"The game was given up after {moves}, with {guesses}, when {way_on}."
        return f"The game is unfinished after {moves}, with {guesses} so far; now {way_on}."
    if not count:
        return "The game was won with no guess: each square was sure to be safe when it was opened."
    step, judgement = riskiest(game)
    which = ": that" if count == 1 else "; the riskiest"
    return (
        f"The game was won with {guesses}{which} was move {step.number}, "
        f"with {_risk(judgement.risk)}{_instead(game, judgement)}."
    )


def riskiest(game: JudgedGame) -> tuple[Step, Judgement]:
    return max(game.doubts, key=lambda doubt: doubt[1].risk)


def key_position(game: JudgedGame) -> int:
    """Return the position that the summary speaks of."""
    if game.result == "lost":
        return len(game.steps)
    return riskiest(game)[0].number if game.result == "won" and game.doubts else game.end


def about(game: JudgedGame, step: Step) -> str:
    """Return a sentence on a move that lost the game, or was not sure."""
    move, judgement = f"Move {step.number}", step.judgement
    loss = game.loss if step.number == len(game.steps) else None
    if judgement is None:
        wrong = _wrong_flags(game, game.end, squares_of(~game.board.layout))
        return f"{move} used up the flags with {wrong}, which loses under strict rules."
    instead = _instead(game, judgement)
    if loss == "wild_click":
        return (
            f"{move} was away from the revealed squares, which loses under strict rules{instead}."
        )
    if loss and step.move.action == "chord":
        around = game.board.grid.neighbours(step.move.square)
        mine = next(square for square in step.opens if game.board.layout[square[::-1]])
        wrong = _wrong_flags(game, step.number, list(around))
        return f"{move} was a chord with {wrong}, so it opened the mine at {at(mine)}{instead}."
    if judgement.verdict == "blunder":
        return f"{move} opened {at(judgement.square)}, which was sure to be a mine{instead}."
    if game.board.start is None:
        return f"The first click, at {at(judgement.square)}, hit a mine{_from_elsewhere(game)}."
    kind = "a forced guess" if judgement.verdict == "forced" else "a guess"
    hit = f"; it hit the mine at {at(judgement.square)}" if loss == "mine" else ""
    return f"{move} was {kind}, with {_risk(judgement.risk)}{instead}{hit}."


def about_pause(pause: Pause) -> str:
    offered = safe_by(pause.offer) if pause.offer else "no square was sure to be safe"
    return f"{pause.seconds:,.1f} s before move {pause.step.number}, when {offered}"


def tally(game: JudgedGame) -> str:
    counts = Counter[str | None](
        step.judgement.verdict if step.judgement else None for step in game.steps
    )
    parts = [
        f"{counts[verdict]:,} {name}" for verdict, name in _VERDICTS.items() if counts[verdict]
    ]
    if game.first_click and game.board.start:
        parts.insert(0, "the first click")
        counts[None] -= 1
    parts += [f"{counts[None]:,} that opened nothing, such as flags"] * bool(counts[None])
    return counted(len(game.steps), "move") + (f": {', '.join(parts)}" if parts else "")


def safe_by(offer: Sequence[Hint], verb: str = "was") -> str:
    pattern = max(offer, key=lambda hint: hint.tier or 0).pattern or ""
    return f"{at(offer[-1].square)} {verb} safe by {_BY.get(pattern, f'a {pattern}')}"


def at(square: Square) -> str:
    return "{},{}".format(*square)


def _risk(risk: float) -> str:
    figure = risk_percent(risk)
    if figure[0].isalpha():
        return f"a risk of {figure}"
    return f"{'an' if figure.startswith(('8', '11%', '18%')) else 'a'} {figure} risk"


def _instead(game: JudgedGame, judgement: Judgement) -> str:
    if judgement.offer:
        return f", while {safe_by(judgement.offer)}"
    return f", as {_nothing_sure(game, 'was')}" if judgement.verdict == "forced" else ""


def _nothing_sure(game: JudgedGame, verb: str) -> str:
    words, start = f"no square {verb} sure to be safe", game.board.start
    if start and game.fair_start:
        return f"{words} after a first click at {at(start)}{_from_elsewhere(game)}"
    return f"{words}: this board needs a guess"


def _from_elsewhere(game: JudgedGame) -> str:
    if not (start := game.fair_start):
        return ""
    where = f"its start, {at(start)}," if start == game.meant_start else at(start)
    return f"; from {where} the board needs no guess"


def _wrong_flags(game: JudgedGame, number: int, among: list[Square]) -> str:
    wrong = game.flags(number) & ~game.board.layout
    first, *more = (square for square in among if wrong[square[::-1]])
    return f"a wrong flag at {at(first)}" + f" and {len(more):,} more" * bool(more)
