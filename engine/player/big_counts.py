"""Counts of layouts, which on a large board pass what a float holds.

A count is one word: a float's bits, moved down to leave 18 for the exponent. That holds more than
the 2^65025 layouts of the largest board, to 13 digits. Nothing overflows or underflows, so a count
is 0 only if there is no such layout.
"""

from collections.abc import Callable

from llvmlite import ir

from minebank.engine.native.intrinsics import instruction
from minebank.engine.native.jit import inlined, subkernel

_DROPPED, _FRACTION, _BIAS = 7, 45, 1023
ONE = _BIAS << _FRACTION
_NEARLY_NONE, _NEARLY_ALL = 1e-300, 1 - 2.0**-53

_bits_of: Callable[[float], int] = instruction(
    int, lambda builder, value: builder.bitcast(value, ir.IntType(64))
)
_float_of: Callable[[int], float] = instruction(
    float, lambda builder, word: builder.bitcast(word, ir.DoubleType())
)


@inlined
def _power(count: int) -> int:
    return (count >> _FRACTION) - _BIAS


@inlined
def _over(count: int, power: int) -> float:
    """Return count / 2^power."""
    return _float_of(max(count - (power << _FRACTION), 0) << _DROPPED)


@inlined
def _count(value: float, power: int) -> int:
    """Return value * 2^power, rounded to the nearest."""
    return (_bits_of(value) + (1 << _DROPPED - 1) >> _DROPPED) + (power << _FRACTION)


@subkernel
def plus(one: int, other: int) -> int:
    if not (one and other):
        return one | other
    power = _power(max(one, other))
    return _count(_over(one, power) + _over(other, power), power)


@subkernel
def times(one: int, other: int) -> int:
    if not (one and other):
        return 0
    power, others = _power(one), _power(other)
    return _count(_over(one, power) * _over(other, others), power + others)


@subkernel
def scaled(count: int, above: int, below: int) -> int:
    """Return count * above / below."""
    if not (count and above):
        return 0
    return _count(_over(count, _power(count)) * above / below, _power(count))


@subkernel
def share(some: int, others: int) -> float:
    """Return some / (some + others). It is never rounded to 0 or 1, which stand for sure."""
    if not (some and others):
        return 1.0 if some else 0.0
    power = _power(max(some, others))
    part = _over(some, power)
    return min(max(part / (part + _over(others, power)), _NEARLY_NONE), _NEARLY_ALL)
