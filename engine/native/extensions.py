"""What numba must learn before it can compile a kernel: vectors, scratch and instructions."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer,
    infer_getattr,
    infer_global,
)
from numba.extending import lower_builtin, models, register_model

from minebank.engine.native.intrinsics import UNTAUGHT, Choice, Instruction, Llvm, PointerTo
from minebank.engine.native.planes import Plane, PlaneShape
from minebank.engine.native.scratch import NO_PLANES, Field, Scratch

_NUMBERS = {int: types.int64, bool: types.boolean, float: types.float64}


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int, lanes: int) -> None:
        self.vector = ir.VectorType(ir.IntType(bits), lanes)
        super().__init__(f"Vector{bits}x{lanes}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Llvm, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.vector)


class ScratchType(types.Type):  # type: ignore[misc]
    def __init__(self, kind: type[Scratch], shape: PlaneShape) -> None:
        self.kind, self.shape = kind, shape
        super().__init__(f"{kind.__name__}{shape.width}x{shape.height}{'T' * shape.tabled}")

    @property
    def key(self) -> object:
        return self.kind, self.shape


@register_model(ScratchType)
class _ScratchModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Llvm, scratch: ScratchType) -> None:
        super().__init__(manager, scratch, ir.IntType(8).as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = ScratchType

    def generic_resolve(self, scratch: ScratchType, name: str) -> Llvm:
        field = scratch.kind.fields.get(name)
        return field and _type_of_field(field, scratch.shape)


def _type_of_field(field: Field, shape: PlaneShape) -> Llvm:
    if issubclass(field.kind, Scratch):
        return ScratchType(field.kind, NO_PLANES if field.linked else shape)
    is_plane = field.kind is Plane
    item = VectorType(*shape[:2]) if is_plane else numba.from_dtype(np.dtype(field.kind))
    return item if field.count is None else types.CPointer(item)


def _locate(context: Llvm, builder: Llvm, scratch: ScratchType, base: Llvm, name: str) -> Llvm:
    """Return a field's numba type, and its address as a pointer to what it holds."""
    field = scratch.kind.fields[name]
    kind = _type_of_field(field, scratch.shape)
    held = context.get_value_type(kind)
    address = builder.gep(
        base, [ir.IntType(64)(scratch.kind.offset_of(name, scratch.shape))], inbounds=True
    )
    return kind, builder.bitcast(address, held if _is_pointer(field) else held.as_pointer())


def _is_pointer(field: Field) -> bool:
    """Whether a kernel gets the field's address, and not what lies there."""
    return field.count is not None or (issubclass(field.kind, Scratch) and not field.linked)


def _get(context: Llvm, builder: Llvm, scratch: ScratchType, base: Llvm, name: str) -> Llvm:
    _, address = _locate(context, builder, scratch, base, name)
    return address if _is_pointer(scratch.kind.fields[name]) else builder.load(address)


def _set(context: Llvm, builder: Llvm, signature: Llvm, values: Llvm, name: str) -> None:
    kind, address = _locate(context, builder, signature.args[0], values[0], name)
    builder.store(context.cast(builder, values[1], signature.args[1], kind), address)


lower_getattr_generic(ScratchType)(_get)
lower_setattr_generic(ScratchType)(_set)


def learn_functions() -> None:
    """Learn those that have been declared since the last call."""
    while UNTAUGHT:
        if isinstance(lesson := UNTAUGHT.pop(), Choice):
            _learn_choice(lesson)
        else:
            _learn_instruction(lesson)


def _type_of_result(result: Any, arguments: Llvm) -> Llvm:
    if isinstance(result, types.Type):
        return result
    if isinstance(result, ir.VectorType):
        return VectorType(result.element.width, result.count)
    if isinstance(result, PointerTo):
        return types.CPointer(_type_of_result(result.item, arguments))
    return _NUMBERS.get(result) or _type_of_result(result(*arguments), arguments)


def _learn_instruction(lesson: Instruction) -> None:
    def signature_for(_: Llvm, kinds: Llvm) -> Llvm:
        if lesson.operands and not isinstance(kinds[0], VectorType):
            return None
        return _type_of_result(lesson.result, kinds)(*kinds)

    def lower(context: Llvm, builder: Llvm, signature: Llvm, values: Llvm) -> Llvm:
        def widened(value: Llvm, kind: Llvm) -> Llvm:
            whole = isinstance(kind, types.Integer | types.Boolean)
            return context.cast(builder, value, kind, types.int64) if whole else value

        return lesson.emit(builder, *map(widened, values, signature.args))

    _learn(lesson.function, signature_for, lower, [VectorType, types.Any][: lesson.operands])


def _learn_choice(lesson: Choice) -> None:
    def choose(context: Llvm, kinds: Llvm) -> tuple[Llvm, Llvm, int]:
        first = 0 if kinds[0].shape.tabled else 1
        callee = context.resolve_value_type(lesson.on_squares if first else lesson.on_table)
        return callee, callee.get_call_type(context, tuple(kinds[first:]), {}), first

    def signature_for(context: Llvm, kinds: Llvm) -> Llvm:
        _, signature, first = choose(context, kinds)
        return signature.return_type(*kinds[:first], *signature.args)

    def lower(context: Llvm, builder: Llvm, whole: Llvm, values: Llvm) -> Llvm:
        callee, signature, first = choose(context.typing_context, whole.args)
        if not isinstance(callee, types.Dispatcher):
            return context.get_function(callee, signature)(builder, values[first:])
        compiled = callee.dispatcher.overloads[signature.args]
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, values[first:])

    _learn(lesson.function, signature_for, lower, [])


def _learn(function: Callable[..., Any], signature_for: Llvm, lower: Llvm, operands: Llvm) -> None:
    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: Llvm, _: Llvm) -> Llvm:
            return signature_for(self.context, kinds)

    infer_global(function, types.Function(infer(Typing)))
    lower_builtin(function, *operands or [types.VarArg(types.Any)])(lower)
