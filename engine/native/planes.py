"""The plane: a set of squares, one bit each, held in one LLVM vector with a lane for each row.

LLVM lowers these vectors for any CPU. Kernels combine planes with `&`, `|`, `^` and `~`.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from llvmlite import ir

from minebank.engine.native.intrinsics import (
    Llvm,
    call_on_words,
    instruction,
    like_first,
    splat,
    teach,
)
from minebank.engine.native.machine import cpu

Rule = TypeVar("Rule", bound=Callable[..., "Plane"])

REGISTER_BITS = 512 if "+avx512f" in cpu()[1] else 256
_WORD = ir.IntType(64)


class PlaneShape(NamedTuple):
    width: int
    height: int
    tabled: bool = False  # whether a square's neighbours come from a table, and not from shifts

    @classmethod
    def holding(cls, width: int, height: int, tabled: bool = False) -> "PlaneShape":
        """Return the smallest shape that holds a board."""
        least = next(s for s in SHAPES if width <= s.width and height <= s.height)
        return least._replace(tabled=tabled)


SHAPES = [PlaneShape(32, 16), PlaneShape(32, 32), PlaneShape(64, 64)]


def _row_of_lane(vector: Llvm) -> list[int]:
    """Deal the rows out to the registers like cards, so that most vertical shifts are free."""
    registers = vector.count * vector.element.width // REGISTER_BITS
    return sorted(range(vector.count), key=lambda row: row % registers)


def _shuffle(builder: Llvm, value: Llvm, lanes: list[int]) -> Llvm:
    """Pick lanes. The lane after the last is empty."""
    picks = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(value, value.type(None), picks)


class Plane:
    """A plane while a rule is being compiled: each operation emits its instruction."""

    def __init__(self, builder: Llvm, value: Llvm) -> None:
        self.builder, self.value = builder, value

    @property
    def shape(self) -> PlaneShape:
        vector = getattr(self.value.type, "pointee", self.value.type)  # it may lie in memory
        return PlaneShape(vector.element.width, vector.count)

    def __and__(self, other: "Plane") -> "Plane":
        return Plane(self.builder, self.builder.and_(self.value, other.value))

    def __or__(self, other: "Plane") -> "Plane":
        return Plane(self.builder, self.builder.or_(self.value, other.value))

    def __xor__(self, other: "Plane") -> "Plane":
        return Plane(self.builder, self.builder.xor(self.value, other.value))

    def __invert__(self) -> "Plane":
        return Plane(self.builder, self.builder.not_(self.value))

    def at(self, dx: int, dy: int) -> "Plane":
        """Return the plane whose square (x, y) is this one's (x + dx, y + dy)."""
        value, rows = self.value, _row_of_lane(self.value.type)
        if dy:
            lanes = [rows.index(row + dy) if row + dy in rows else len(rows) for row in rows]
            value = _shuffle(self.builder, value, lanes)
        if dx:
            shift = self.builder.lshr if dx > 0 else self.builder.shl
            value = shift(value, value.type([abs(dx)] * len(rows)))
        return Plane(self.builder, value)


# By a plane's height: how to emit rules, for a build that wants them short rather than fast.
OTHER_EMITTERS: dict[int, Callable[..., Llvm]] = {}


def traced(rule: Rule) -> Rule:
    """Let kernels call a plain function of planes, as straight-line vector code."""

    def emit(builder: Llvm, *values: Llvm) -> Llvm:
        if other_way := OTHER_EMITTERS.get(values[0].type.count):
            return other_way(rule, builder, *values)
        return rule(*(Plane(builder, value) for value in values)).value

    teach(rule, like_first, emit)
    return rule


def _keep_lane(builder: Llvm, value: Llvm, labels: list[int], label: Llvm) -> Llvm:
    vector = value.type
    chosen = builder.icmp_unsigned("==", vector(labels), splat(builder, vector, label))
    return builder.select(chosen, value, vector(None))


def _as_words(builder: Llvm, value: Llvm) -> Llvm:
    count = value.type.count * value.type.element.width // 64
    return builder.bitcast(value, ir.VectorType(_WORD, count))


def _some(builder: Llvm, value: Llvm) -> Llvm:
    """Merge the registers, and test all lanes at once. LLVM's own reduction goes half by half."""
    words, lanes = _as_words(builder, value), REGISTER_BITS // 64
    firsts = range(0, words.type.count, lanes)
    merged = reduce(builder.or_, [_shuffle(builder, words, [*range(i, i + lanes)]) for i in firsts])
    filled = builder.icmp_unsigned("!=", merged, merged.type(None))
    return builder.icmp_unsigned(
        "!=", builder.bitcast(filled, ir.IntType(lanes)), ir.IntType(lanes)(0)
    )


def _size(builder: Llvm, value: Llvm) -> Llvm:
    words = _as_words(builder, value)
    return call_on_words(
        builder, "vector.reduce.add", _WORD, call_on_words(builder, "ctpop", words.type, words)
    )


def _filled_lanes(builder: Llvm, value: Llvm) -> Llvm:
    bits = _WORD(0)
    # Sixteen lanes at a time: with more, LLVM's back end for WebAssembly crashes.
    for first in range(0, value.type.count, 16):
        lanes = _shuffle(builder, value, list(range(first, first + 16)))
        filled = builder.bitcast(
            builder.icmp_unsigned("!=", lanes, lanes.type(None)), ir.IntType(16)
        )
        bits = builder.or_(bits, builder.shl(builder.zext(filled, _WORD), _WORD(first)))
    return bits


def _only(builder: Llvm, value: Llvm, x: Llvm, y: Llvm) -> Llvm:
    column = builder.and_(value, splat(builder, value.type, builder.shl(_WORD(1), x)))
    return _keep_lane(builder, column, _row_of_lane(value.type), y)


def _in_row_order(builder: Llvm, value: Llvm) -> Llvm:
    rows = _row_of_lane(value.type)
    return _shuffle(builder, value, [rows.index(row) for row in range(len(rows))])


def _to_rows(builder: Llvm, value: Llvm, rows: Llvm) -> Llvm:
    value, wide = _in_row_order(builder, value), ir.VectorType(_WORD, value.type.count)
    widened = value if value.type == wide else builder.zext(value, wide)
    builder.store(widened, builder.bitcast(rows, wide.as_pointer()), align=8)
    return _filled_lanes(builder, value)


def _from_rows(builder: Llvm, like: Llvm, rows: Llvm) -> Llvm:
    wide = ir.VectorType(_WORD, like.type.count)
    value = builder.load(builder.bitcast(rows, wide.as_pointer()), align=8)
    narrowed = value if like.type == wide else builder.trunc(value, like.type)
    return _from_lanes(builder, narrowed)


def _from_words(builder: Llvm, like: Llvm, words: Llvm) -> Llvm:
    value = builder.load(builder.bitcast(words, like.type.as_pointer()), align=8)
    return _from_lanes(builder, value)


def _from_lanes(builder: Llvm, value: Llvm) -> Llvm:
    return _shuffle(builder, value, _row_of_lane(value.type))


def _store_rows(builder: Llvm, value: Llvm, planes: Llvm) -> Llvm:
    builder.store(_in_row_order(builder, value), planes, align=8)
    return ir.IntType(1)(0)


def _rows_at(builder: Llvm, planes: Llvm, down: Llvm) -> Llvm:
    vector = planes.type.pointee
    first = builder.gep(builder.bitcast(planes, vector.element.as_pointer()), [down])
    return builder.load(builder.bitcast(first, planes.type), align=4)


def _rotated(builder: Llvm, value: Llvm, places: Llvm) -> Llvm:
    right, left = (
        splat(builder, value.type, builder.and_(count, _WORD(value.type.element.width - 1)))
        for count in (places, builder.neg(places))
    )
    return builder.or_(builder.lshr(value, right), builder.shl(value, left))


# Whether a plane has a square, and how many it has.
some: Callable[[Plane], bool] = instruction(bool, _some)
size: Callable[[Plane], int] = instruction(int, _size)
# What a plane has of the square (x, y).
only: Callable[[Plane, int, int], Plane] = instruction(like_first, _only)
# Write a plane as a 64-bit word for each row. The result has a bit for each row that is not empty.
to_rows: Callable[[Plane, Any], int] = instruction(int, _to_rows)
# Read a plane, shaped like the first argument, from such rows, or from rows that lie end to end.
from_rows: Callable[[Plane, Any], Plane] = instruction(like_first, _from_rows)
from_words: Callable[[Plane, Any], Plane] = instruction(like_first, _from_words)

# For shifts that are known only at run time, a plane's lanes are put in row order, and back.
in_row_order: Callable[[Plane], Plane] = instruction(like_first, _in_row_order)
from_lanes: Callable[[Plane], Plane] = instruction(like_first, _from_lanes)
store_rows: Callable[[Plane, Any], None] = instruction(bool, _store_rows)
# Such a plane from some rows further down. And one whose column x is this one's x + places.
rows_at: Callable[[Any, int], Plane] = instruction(lambda planes, _: planes.dtype, _rows_at)
rotated: Callable[[Plane, int], Plane] = instruction(like_first, _rotated)
