"""Lanes: 64 small signed numbers in one LLVM vector, which kernels work on all at once.

Kernels combine them with the usual operators. A test gives -1 in each lane that passes, and
0 in the others. An array of bytes holds them, 64 to a word, just as a set's word has 64 members.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir

from minebank.engine.native.intrinsics import Llvm, as_vector, instruction

Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.IntType(8), 64)


def _within(builder: Llvm, value: Llvm, limit: Llvm) -> Llvm:
    return builder.sext(
        builder.icmp_unsigned("<", value, as_vector(builder, _VECTOR, limit)), _VECTOR
    )


def _address(builder: Llvm, items: Llvm, index: Llvm) -> Llvm:
    return builder.bitcast(builder.gep(items, [index]), _VECTOR.as_pointer())


def _load(builder: Llvm, items: Llvm, index: Llvm) -> Llvm:
    return builder.load(_address(builder, items, index), align=1)


def _store(builder: Llvm, items: Llvm, index: Llvm, value: Llvm) -> Llvm:
    builder.store(as_vector(builder, _VECTOR, value), _address(builder, items, index), align=1)
    return ir.IntType(1)(0)


def _signs(builder: Llvm, value: Llvm) -> Llvm:
    return builder.bitcast(builder.icmp_signed("<", value, _VECTOR(None)), ir.IntType(64))


# Read and write the lanes that begin at an index of an array of bytes.
lanes_at: Callable[[Any, int], Lanes] = instruction(_VECTOR, _load)
set_lanes: Callable[[Any, int, Lanes], None] = instruction(bool, _store)
# Test whether each lane is from 0 to below a limit; and return the set of lanes that passed a test.
within: Callable[[Lanes, int], Lanes] = instruction(_VECTOR, _within)
passed: Callable[[Lanes], int] = instruction(int, _signs)
