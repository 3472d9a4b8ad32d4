"""Lanes: 64 small signed numbers in one LLVM vector, which kernels work on all at once.

Kernels combine them with `+`, `-` and `&`. A test gives -1 in each lane that passes, and
0 in the others. An array of bytes holds them, 64 to a word, just as a set's word has 64 members.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir

from minebank.engine.native.intrinsics import Llvm, as_vector, instruction, vector_access

Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.IntType(8), 64)


def _within(builder: Llvm, value: Llvm, limit: Llvm) -> Llvm:
    limits = as_vector(builder, _VECTOR, limit)
    return builder.sext(builder.icmp_unsigned("<", value, limits), _VECTOR)


def _signs(builder: Llvm, value: Llvm) -> Llvm:
    return builder.bitcast(builder.icmp_signed("<", value, _VECTOR(None)), ir.IntType(64))


lanes_at, set_lanes = vector_access(_VECTOR)
# Test whether each lane is from 0 to below a limit; and return the set of lanes that passed a test.
within: Callable[[Lanes, int], Lanes] = instruction(_VECTOR, _within)
passed: Callable[[Lanes], int] = instruction(int, _signs)
