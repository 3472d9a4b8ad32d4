"""Several 64-bit words in one LLVM vector.

Kernels combine them with the usual operators. The words have no sign, and a whole number on the
right stands for itself in every lane.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir

from minebank.engine.native.intrinsics import Llvm, instruction

Words: TypeAlias = Any

_WORD = ir.IntType(64)


def _reader(count: int) -> Callable[[Any, int], Words]:
    vector = ir.VectorType(_WORD, count)

    def load(builder: Llvm, items: Llvm, index: Llvm) -> Llvm:
        return builder.load(_address(builder, items, index, vector), align=8)

    return instruction(vector, load)


def _address(builder: Llvm, items: Llvm, index: Llvm, vector: Llvm) -> Llvm:
    return builder.bitcast(builder.gep(items, [index]), vector.as_pointer())


def _store(builder: Llvm, items: Llvm, index: Llvm, words: Llvm) -> Llvm:
    builder.store(words, _address(builder, items, index, words.type), align=8)
    return ir.IntType(1)(0)


def _least(builder: Llvm, words: Llvm) -> Llvm:
    name = f"llvm.vector.reduce.umin.v{words.type.count}i64"
    shape = ir.FunctionType(_WORD, [words.type])
    return builder.call(builder.module.declare_intrinsic(name, (), shape), [words])


# Read and write the words that begin at an index of a scratch array.
four_words, eight_words = _reader(4), _reader(8)
set_words: Callable[[Any, int, Words], None] = instruction(bool, _store)
least: Callable[[Words], int] = instruction(int, _least)
