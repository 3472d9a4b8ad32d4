"""Single machine instructions, as functions that kernels call."""

import operator
from collections.abc import Callable
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeAlias, TypeVar

from llvmlite import ir

Llvm: TypeAlias = Any  # llvmlite and numba have no type annotations
First = TypeVar("First")
Result = TypeVar("Result")
Rest = ParamSpec("Rest")

_DATA = 4  # the place of the address among the fields of an array in a kernel


class Instruction(NamedTuple):
    function: Callable[..., Any]
    result: Any
    emit: Llvm
    operands: int


class Choice(NamedTuple):
    function: Callable[..., Any]
    on_squares: Callable[..., Any]
    on_table: Callable[..., Any]


class PointerTo(NamedTuple):
    item: Any


UNTAUGHT: list[Instruction | Choice] = []  # numba learns them only once it has to compile


def teach(function: Callable[..., Any], result: Any, emit: Llvm, operands: int = 0) -> None:
    """Make kernels compile a call of `function` as `emit(builder, *arguments)`.

    `result` is int, bool, float, an LLVM vector, a `PointerTo` one, or a function that gives it
    from the arguments' numba types. Whole numbers arrive as 64 bits. An operator states its number
    of `operands`, and is taught only where the first is a vector.
    """
    UNTAUGHT.append(Instruction(function, result, emit, operands))


def instruction(result: Any, emit: Llvm) -> Callable[..., Any]:
    """Return a new function that exists only inside kernels."""
    teach(function := _placeholder(), result, emit)
    return function


def by_grid(
    on_squares: Callable[..., Result], on_table: Callable[Concatenate[First, Rest], Result]
) -> Callable[Concatenate[First, Rest], Result]:
    """Return a function for kernels, whose first argument is a scratch.

    If that has a `tabled` shape it calls `on_table`, and else `on_squares`, without the scratch.
    """
    UNTAUGHT.append(Choice(function := _placeholder(), on_squares, on_table))
    return function


def _placeholder() -> Callable[..., Any]:
    def function(*_: object) -> None:
        raise TypeError("only a kernel can call this")

    return function


def like_first(first: Llvm, *_: Llvm) -> Llvm:
    """The result of an instruction that gives what it takes."""
    return first


def as_vector(builder: Llvm, vector: Llvm, value: Llvm) -> Llvm:
    """A whole number stands for itself in every lane."""
    return value if value.type == vector else splat(builder, vector, value)


def splat(builder: Llvm, vector: Llvm, word: Llvm) -> Llvm:
    """Emit a vector of some type with a number in every lane."""
    index = ir.IntType(32)
    first = builder.insert_element(vector(None), builder.trunc(word, vector.element), index(0))
    return builder.shuffle_vector(first, vector(None), ir.VectorType(index, vector.count)(None))


def vector_access(
    vector: Llvm,
) -> tuple[Callable[[Any, int], Any], Callable[[Any, int, Any], None]]:
    """Return instructions that read and write the vector that begins at an index of an array."""

    def address(builder: Llvm, items: Llvm, index: Llvm) -> Llvm:
        return builder.bitcast(builder.gep(items, [index]), vector.as_pointer())

    def load(builder: Llvm, items: Llvm, index: Llvm) -> Llvm:
        return builder.load(address(builder, items, index), align=1)

    def store(builder: Llvm, items: Llvm, index: Llvm, value: Llvm) -> Llvm:
        builder.store(as_vector(builder, vector, value), address(builder, items, index), align=1)
        return ir.IntType(1)(0)

    return instruction(vector, load), instruction(bool, store)


def call_on_words(builder: Llvm, name: str, result: Llvm, words: Llvm) -> Llvm:
    """Emit one of LLVM's own functions of a vector of 64-bit words."""
    shape, full_name = ir.FunctionType(result, [words.type]), f"llvm.{name}.v{words.type.count}i64"
    return builder.call(builder.module.declare_intrinsic(full_name, (), shape), [words])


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
    prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", (), shape)
    to_write, to_keep, as_data = number(1), number(3), number(1)
    builder.call(prefetch, [builder.bitcast(address, pointer), to_write, to_keep, as_data])
    return ir.IntType(1)(0)


def _clear(builder: Llvm, items: Llvm) -> Llvm:
    builder.store(items.type.pointee(None), items, align=1)
    return ir.IntType(1)(0)


def _marking(*attributes: str) -> Llvm:
    def mark(builder: Llvm) -> Llvm:
        for attribute in attributes:
            builder.function.attributes.add(attribute)
        return ir.IntType(1)(0)

    return mark


def _teach_operator(name: str, opcode: str) -> None:
    def emit(builder: Llvm, first: Llvm, second: Llvm) -> Llvm:
        return getattr(builder, opcode)(first, as_vector(builder, first.type, second))

    for function in getattr(operator, name), getattr(operator, f"i{name.rstrip('_')}"):
        teach(function, like_first, emit, operands=2)


teach(operator.invert, like_first, ir.IRBuilder.not_, operands=1)
for _name in ("add", "sub", "and_", "or_", "xor", "mul"):
    _teach_operator(_name, _name)
_teach_operator("rshift", "lshr")

# `first if condition else second`, with no branch to mispredict.
pick: Callable[[bool, int, int], int] = instruction(int, _pick)
# For a function that would spill its caller's registers if it were inlined.
keep_apart: Callable[[], None] = instruction(bool, _marking("noinline"))
# For a function without planes, whose loops are so short that unrolling or vectorizing slows them.
keep_loops_plain: Callable[[], None] = instruction(bool, _marking("optsize", "noimplicitfloat"))
do_nothing: Callable[..., None] = instruction(bool, lambda *_: ir.IntType(1)(0))
# A whole number as a plain int64. numba compiles a subkernel anew for a constant or a narrow type.
wide: Callable[[int], int] = instruction(int, lambda builder, word: word)
ones: Callable[[int], int] = instruction(int, lambda builder, word: builder.ctpop(word))
lowest_bit: Callable[[int], int] = instruction(
    int, lambda builder, word: builder.cttz(word, ir.IntType(1)(0))
)
rotate_right: Callable[[int, int], int] = instruction(int, _rotate)
reverse_bits: Callable[[int], int] = instruction(
    int, lambda builder, word: builder.bitreverse(word)
)
# A scratch array from an index on.
from_index: Callable[[Any, int], Any] = instruction(
    like_first, lambda builder, items, index: builder.gep(items, [index])
)
# Set the first item of a scratch array to zeros.
clear: Callable[[Any], None] = instruction(bool, _clear)
# Begin to bring the start of a scratch array into the cache.
prefetch: Callable[[Any], None] = instruction(bool, _prefetch)
# A contiguous numpy array as a scratch array, which is spared the test for a negative index.
items_of: Callable[[Any], Any] = instruction(
    lambda array: PointerTo(array.dtype),
    lambda builder, array: builder.extract_value(array, _DATA),
)
