"""The geometry that drawing a cell takes. Outlines run clockwise, with y downwards."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

Point: TypeAlias = tuple[float, float]
Edge: TypeAlias = tuple[Point, Point]


def edges_of(corners: Sequence[Point]) -> Iterator[Edge]:
    return zip(corners, [*corners[1:], corners[0]], strict=True)


def clockwise(corners: Sequence[Point]) -> list[Point]:
    area = sum(ax * by - ay * bx for (ax, ay), (bx, by) in edges_of(corners))
    return list(corners if area > 0 else reversed(corners))


def roomiest(corners: Sequence[Point]) -> tuple[float, float, float]:
    """Return the middle and radius of the largest circle in an outline, which may be concave."""
    starts = np.array([complex(*corner) for corner in corners])
    sides, mean = np.roll(starts, -1) - starts, starts.mean()
    best, across, down = mean, np.ptp(starts.real), np.ptp(starts.imag)
    steps = np.linspace(-1, 1, 41)
    for zoom in (1, 8, 64, 512):
        tried = (best + (across * steps + 1j * down * steps[:, None]) / zoom).reshape(-1, 1)
        to = tried - starts
        away = abs(to - np.clip((to / sides).real, 0, 1) * sides).min(axis=1)
        inside = np.angle(np.roll(to, -1, axis=1) * to.conj()).sum(axis=1) > np.pi
        room = np.where(inside, away, -away)
        at = np.argmax(room - abs(tried[:, 0] - mean) / 1000)  # a long cell has many such circles
        best = tried[at, 0]
    return float(best.real), float(best.imag), float(abs(room[at]))


def inset(corners: Sequence[Point], by: float) -> list[Point]:
    """Move each side inwards."""
    points = np.array([complex(*corner) for corner in corners])
    after = 1j * np.exp(1j * np.angle(np.roll(points, -1) - points))
    before = np.roll(after, 1)
    moved = points + by * (before + after) / np.maximum(1 + (before * after.conj()).real, 0.1)
    return list(zip(moved.real.tolist(), moved.imag.tolist(), strict=True))


def border(outlines: Iterable[Sequence[Point]]) -> list[Edge]:
    """Return the edges that only one of the outlines has."""
    edges = dict.fromkeys(edge for corners in outlines for edge in edges_of(corners))
    return [edge for edge in edges if edge[::-1] not in edges]


def path(edges: Iterable[Edge]) -> str:
    """Return short SVG steps along edges, to a tenth of a unit. Edges that form loops close."""
    onward = defaultdict(list)
    for start, end in edges:
        onward[start].append(end)
    steps = []
    for first, ends in onward.items():
        while ends:
            at, moves = first, [(0, 0)]
            while ahead := onward.get(at):
                to = max(ahead, key=lambda end: _straight(moves[-1], _move(at, end)))
                ahead.remove(to)
                (dx, dy), at = _move(at, to), to
                if len(moves) > 1 and _straight(moves[-1], (dx, dy)):
                    last = moves.pop()
                    dx, dy = dx + last[0], dy + last[1]
                moves.append((dx, dy))
            steps.append("M{:g} {:g}".format(*(round(10 * n) / 10 for n in first)))
            steps += map(_step, moves[1:-1]) if at == first else map(_step, moves[1:])
            steps.append("z" * (at == first))
    return "".join(steps).replace(" -", "-")


def _move(start: Point, end: Point) -> tuple[int, int]:
    """In tenths. The ends are rounded, and not the move, so that errors do not add up."""
    return round(10 * end[0]) - round(10 * start[0]), round(10 * end[1]) - round(10 * start[1])


def _straight(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether the corner between two moves is less than rounding from the line that skips it."""
    (ax, ay), (bx, by) = one, other
    return ax * bx + ay * by > 0 and (ax * by - ay * bx) ** 2 <= (ax + bx) ** 2 + (ay + by) ** 2


def _step(move: tuple[int, int]) -> str:
    dx, dy = (f"{n / 10:g}" for n in move)
    return f"h{dx}" if dy == "0" else f"v{dy}" if dx == "0" else f"l{dx} {dy}"
