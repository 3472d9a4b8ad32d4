"""What feedback found, as the API returns it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from minebank.pipeline.feedback.attempts import RESULTS, Attempts, before_known, last_boards
from minebank.pipeline.feedback.verdicts import EASIER, HARDER, TOO_FEW, Cost, judge
from minebank.pipeline.number_text import counted
from minebank.pipeline.packs.board_set import Level
from minebank.pipeline.pages.summary import levels_of

_SURE_SIGN = 2  # deviations at which a signal counts as evidence
_MOST_LISTED = 20


@dataclass(frozen=True, kw_only=True)
class BoardFeedback:
    """How one board played. With too few attempts, the three felt ratings are None."""

    id: str
    level: int | None
    date: str | None
    chapter: str | None
    attempts: int
    won: int
    lost: int
    quit: int
    hints: int
    players: int | None  # None, like `left`, if the results name no players
    left: int | None  # the players for whom it was the last new board
    rating: float
    felt_rating: float | None  # the rating of the boards that it plays like
    felt_low: float | None  # the ends of a 95% interval
    felt_high: float | None
    verdict: str  # harder, easier, as_rated or too_few
    evidence: tuple[str, ...]  # which of times, losses, quits and hints bear out harder or easier
    attempts_needed: int | None  # about how many in all, if it has too few

    @property
    def name(self) -> str:
        return f"level {self.level}" if self.level else self.date or self.id

    @property
    def excess(self) -> float:
        """The points by which it plays harder than its rating; 0 if that is not known."""
        return 0.0 if self.felt_rating is None else self.felt_rating - self.rating

    def __str__(self) -> str:
        head = f"{self.name} is rated {self.rating:.1f}"
        if self.felt_rating is None:
            return f"{head}, and has {self.attempts:,} of about {self.attempts_needed:,} attempts"
        span = f"{self.felt_low:.0f} to {self.felt_high:.0f}"
        by = f"; shown by {', '.join(self.evidence)}" if self.evidence else ""
        return f"{head}, and plays like {self.felt_rating:.0f} ({span}){by}"


@dataclass(frozen=True, kw_only=True)
class Feedback:
    """What a game's results say of its boards. `skipped` has the lines not used, by reason."""

    boards: tuple[BoardFeedback, ...]
    attempts: int
    replays: int  # the attempts at a board that the player knew, which are counted but not weighed
    players: int | None
    scatter: float  # the standard deviation of ordinary boards about their rating
    signals: Mapping[str, float]  # the share of the evidence that each gave; 0 if it was flat
    patterns: Mapping[str, Cost]
    tiers: Mapping[str, Cost]
    skipped: Mapping[str, list[int]]
    report: Path | None = None
    repairs: Path | None = None

    @property
    def named(self) -> list[BoardFeedback]:
        """The boards that play harder or easier, with the furthest off first."""
        named = (board for board in self.boards if board.verdict in (HARDER, EASIER))
        return sorted(named, key=lambda board: -abs(board.excess))

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank feedback --json` prints."""
        return vars(self) | {
            "boards": [vars(one) | {"evidence": list(one.evidence)} for one in self.boards],
            "patterns": {name: cost._asdict() for name, cost in self.patterns.items()},
            "tiers": {name: cost._asdict() for name, cost in self.tiers.items()},
            "report": self.report and str(self.report),
            "repairs": self.repairs and str(self.repairs),
        }

    def __str__(self) -> str:
        named = self.named
        lines = [f"{headline(self)}."]
        lines += [f"  {board.verdict}: {board}" for board in named[:_MOST_LISTED]]
        if len(named) > _MOST_LISTED:
            lines.append(f"  and {len(named) - _MOST_LISTED:,} more")
        return "\n".join([*lines, *remarks(self)])


def headline(found: Feedback) -> str:
    judged, named = sum(board.verdict != TOO_FEW for board in found.boards), len(found.named)
    if not judged:
        return "Too few attempts to judge any board"
    verb = "play" if named > 1 else "plays"
    among = f"{counted(judged, 'board')}{' that can be judged' * (judged < len(found.boards))}"
    return f"{named or 'None'} of {among} {verb} harder or easier than rated"


def remarks(found: Feedback) -> list[str]:
    """Say what the verdicts rest on, which boards need more, and which patterns and tiers cost."""
    by = f" by {counted(found.players, 'player')}" if found.players else ""
    lines = [f"This rests on {counted(found.attempts, 'attempt')}{by}."]
    if found.replays:
        lines[0] += f" Replays of a known board ({found.replays:,}) are counted, but not weighed."
    if not any(found.signals.values()):
        lines.append(
            "Nothing here tells boards apart. That takes 10 timed wins, or 10 losses, quits or "
            "hints, and they must rise with the rating."
        )
    lines += [
        f"The {name} were not weighed, since they do not rise with the rating."
        for name, share in found.signals.items()
        if not share
    ]
    if unplayed := sum(not board.attempts for board in found.boards):
        lines.append(f"Nobody has tried {counted(unplayed, 'board')}.")
    tried = (board for board in found.boards if board.attempts)
    if more := sorted(one.attempts_needed - one.attempts for one in tried if one.attempts_needed):
        lines.append(
            f"Too few attempts at {counted(len(more), 'board')}: "
            f"a typical one needs about {more[len(more) // 2]:,} more."
        )
    for kind, costs in ("that offer", found.patterns), ("of tier", found.tiers):
        lines += [
            f"Boards {kind} {name} play {abs(cost.points):.1f} points {cost.verdict} than others "
            f"of their rating, give or take {cost.margin:.1f}."
            for name, cost in costs.items()
            if cost.verdict in (HARDER, EASIER)
        ]
    return lines


def weigh(
    attempts: Attempts,
    boards: Sequence[Level],
    skipped: dict[str, list[int]],
    has_players: bool = True,
) -> Feedback:
    """Count and judge the attempts, which name boards by their places in `boards`."""
    fresh, tries = before_known(attempts)
    found = judge(fresh, tries, levels_of(boards))

    def by_board(places: Any, weights: Any = None) -> list[int]:
        counts: list[int] = np.bincount(places, weights, len(boards)).astype(int).tolist()
        return counts

    played = attempts["board"]
    counts = {
        "attempts": by_board(played),
        **{name: by_board(played, attempts["result"] == at) for at, name in enumerate(RESULTS)},
        "hints": by_board(played, attempts["hints"]),
    }
    players, left = by_board(fresh["board"][tries == 0]), by_board(last_boards(fresh, tries))
    per_player = len(attempts) / sum(players)

    def one(at: int, row: np.void, labels: Mapping[str, Any]) -> BoardFeedback:
        rating, verdict = float(row["rating"]), str(found.verdicts[at])
        felt, low, high = (
            None if verdict == TOO_FEW else round(float(rating + found.excess[at] + each), 1)
            for each in (0, -found.margin[at], found.margin[at])
        )
        way = {HARDER: 1, EASIER: -1}.get(verdict, 0)
        needed = counts["attempts"][at] + found.wanting[at] * per_player
        return BoardFeedback(
            id=row["id"].decode(),
            level=labels.get("level"),
            date=labels.get("date"),
            chapter=labels.get("chapter"),
            **{name: each[at] for name, each in counts.items()},
            players=players[at] if has_players else None,
            left=left[at] if has_players else None,
            rating=rating,
            felt_rating=felt,
            felt_low=low,
            felt_high=high,
            verdict=verdict,
            evidence=tuple(name for name, off in found.signs.items() if way * off[at] > _SURE_SIGN),
            attempts_needed=5 * math.ceil(needed / 5) if verdict == TOO_FEW else None,
        )

    return Feedback(
        boards=tuple(one(at, *board) for at, board in enumerate(boards)),
        attempts=len(attempts),
        replays=len(attempts) - len(fresh),
        players=sum(left) if has_players else None,
        scatter=round(found.scatter, 1),
        signals={name: float(f"{share:.3g}") for name, share in found.shares.items()},
        patterns=found.patterns,
        tiers=found.tiers,
        skipped=skipped,
    )
