"""Single machine instructions, as functions that kernels call."""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer, infer_global
from numba.extending import lower_builtin

Llvm: TypeAlias = Any  # llvmlite and numba have no type annotations

_DATA = 4  # the place of the address among the fields of an array in a kernel


def teach(function: Callable[..., Any], result: Llvm, emit: Llvm, *operands: Llvm) -> None:
    """Make kernels compile a call of `function` as `emit(builder, *arguments)`.

    `result` is its numba type, or a function that gives it from the arguments' types.
    Whole numbers arrive as 64 bits. `operands` confine this to some types, for a function
    that numba knows already.
    """

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Llvm, _: Llvm) -> Llvm:
            kind = result if isinstance(result, types.Type) else result(*arguments)
            return None if kind is None else kind(*arguments)

    def lower(context: Llvm, builder: Llvm, signature: Llvm, values: Llvm) -> Llvm:
        def widened(value: Llvm, kind: Llvm) -> Llvm:
            whole = isinstance(kind, types.Integer | types.Boolean)
            return context.cast(builder, value, kind, types.int64) if whole else value

        return emit(builder, *map(widened, values, signature.args))

    infer_global(function, types.Function(infer(Typing)))
    lower_builtin(function, *operands or [types.VarArg(types.Any)])(lower)


def instruction(result: Llvm, emit: Llvm) -> Callable[..., Any]:
    """Return a new function that exists only inside kernels."""
    teach(function := placeholder(), result, emit)
    return function


def placeholder() -> Callable[..., Any]:
    """Return a new function for numba to learn, which Python cannot run."""

    def function(*_: object) -> None:
        raise TypeError("only a kernel can call this")

    return function


def splat(builder: Llvm, vector: Llvm, word: Llvm) -> Llvm:
    """Emit a vector of some type with a number in every lane."""
    index = ir.IntType(32)
    first = builder.insert_element(vector(None), builder.trunc(word, vector.element), index(0))
    return builder.shuffle_vector(first, vector(None), ir.VectorType(index, vector.count)(None))


def _rotate(builder: Llvm, word: Llvm, places: Llvm) -> Llvm:
    shape = ir.FunctionType(word.type, [word.type] * 3)
    funnel = builder.module.declare_intrinsic("llvm.fshr", [word.type], shape)
    return builder.call(funnel, [word, word, places])


def _pick(builder: Llvm, condition: Llvm, first: Llvm, second: Llvm) -> Llvm:
    chosen = builder.select(builder.trunc(condition, ir.IntType(1)), first, second)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def _prefetch(builder: Llvm, address: Llvm) -> Llvm:
    number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
    shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
    prefetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    to_write, to_keep, as_data = number(1), number(3), number(1)
    builder.call(prefetch, [builder.bitcast(address, pointer), to_write, to_keep, as_data])
    return ir.IntType(1)(0)


def _marking(*attributes: str) -> Llvm:
    def mark(builder: Llvm) -> Llvm:
        for attribute in attributes:
            builder.function.attributes.add(attribute)
        return ir.IntType(1)(0)

    return mark


# `first if condition else second`, with no branch to mispredict.
pick: Callable[[bool, int, int], int] = instruction(types.int64, _pick)
# For a function that would spill its caller's registers if it were inlined.
keep_apart: Callable[[], None] = instruction(types.boolean, _marking("noinline"))
# For a function without planes, whose loops are so short that unrolling or vectorizing slows them.
keep_loops_plain: Callable[[], None] = instruction(
    types.boolean, _marking("optsize", "noimplicitfloat")
)
do_nothing: Callable[..., None] = instruction(types.boolean, lambda *_: ir.IntType(1)(0))
# A whole number as a plain int64. numba compiles a subkernel anew for a constant or a narrow type.
wide: Callable[[int], int] = instruction(types.int64, lambda builder, word: word)
ones: Callable[[int], int] = instruction(types.int64, lambda builder, word: builder.ctpop(word))
lowest_bit: Callable[[int], int] = instruction(
    types.int64, lambda builder, word: builder.cttz(word, ir.IntType(1)(0))
)
rotate_right: Callable[[int, int], int] = instruction(types.int64, _rotate)
reverse_bits: Callable[[int], int] = instruction(
    types.int64, lambda builder, word: builder.bitreverse(word)
)
# A scratch array from an index on.
from_index: Callable[[Any, int], Any] = instruction(
    lambda items, _: items, lambda builder, items, index: builder.gep(items, [index])
)
# Begin to bring the start of a scratch array into the cache.
prefetch: Callable[[Any], None] = instruction(types.boolean, _prefetch)
# A contiguous numpy array as a scratch array, which is spared the test for a negative index.
items_of: Callable[[Any], Any] = instruction(
    lambda array: types.CPointer(array.dtype),
    lambda builder, array: builder.extract_value(array, _DATA),
)
