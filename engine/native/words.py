"""Several 64-bit words in one LLVM vector.

Kernels combine them with the usual operators. The words have no sign, and a whole number on the
right stands for itself in every lane.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir

from minebank.engine.native.intrinsics import Llvm, call_on_words, instruction, vector_access

Words: TypeAlias = Any

_WORD = ir.IntType(64)


def _least(builder: Llvm, words: Llvm) -> Llvm:
    return call_on_words(builder, "vector.reduce.umin", _WORD, words)


four_words, _ = vector_access(ir.VectorType(_WORD, 4))
eight_words, set_eight_words = vector_access(ir.VectorType(_WORD, 8))
least: Callable[[Words], int] = instruction(int, _least)
