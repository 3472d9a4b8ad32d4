"""Lanes: 64 small signed numbers in one LLVM vector, which kernels work on all at once.

Kernels combine them with `+`, `-` and `&`. A test gives -1 in each lane that passes, and
0 in the others. An array of bytes holds them, 64 to a word, just as a set's word has 64 members.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from minebank.engine.native.intrinsics import Llvm, instruction, splat, teach

Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.IntType(8), 64)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Llvm, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, _VECTOR)


_LANES = _LanesType("Lanes")


def _as_lanes(builder: Llvm, value: Llvm) -> Llvm:
    """A whole number stands for itself in every lane."""
    return value if value.type == _VECTOR else splat(builder, _VECTOR, value)


def _teach_operator(function: Callable[..., Any], emit: Llvm) -> None:
    teach(
        function,
        lambda first, _: _LANES if first == _LANES else None,
        lambda builder, first, second: emit(builder, first, _as_lanes(builder, second)),
        _LanesType,
        types.Any,
    )


def _within(builder: Llvm, value: Llvm, limit: Llvm) -> Llvm:
    return builder.sext(builder.icmp_unsigned("<", value, _as_lanes(builder, limit)), _VECTOR)


for _name in ("add", "sub", "and_"):
    _teach_operator(getattr(operator, _name), getattr(ir.IRBuilder, _name))


def _address(builder: Llvm, items: Llvm, index: Llvm) -> Llvm:
    return builder.bitcast(builder.gep(items, [index]), _VECTOR.as_pointer())


def _load(builder: Llvm, items: Llvm, index: Llvm) -> Llvm:
    return builder.load(_address(builder, items, index), align=1)


def _store(builder: Llvm, items: Llvm, index: Llvm, value: Llvm) -> Llvm:
    builder.store(_as_lanes(builder, value), _address(builder, items, index), align=1)
    return ir.IntType(1)(0)


def _signs(builder: Llvm, value: Llvm) -> Llvm:
    return builder.bitcast(builder.icmp_signed("<", value, _VECTOR(None)), ir.IntType(64))


# Read and write the lanes that begin at an index of an array of bytes.
lanes_at: Callable[[Any, int], Lanes] = instruction(_LANES, _load)
set_lanes: Callable[[Any, int, Lanes], None] = instruction(types.boolean, _store)
# Test whether each lane is from 0 to below a limit; and return the set of lanes that passed a test.
within: Callable[[Lanes, int], Lanes] = instruction(_LANES, _within)
passed: Callable[[Lanes], int] = instruction(types.int64, _signs)
