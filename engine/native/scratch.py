"""Scratch memory with named fields, which kernels pass around as one pointer.

A subclass of `Scratch` declares its fields. In a kernel, a field is a number, a plane, or a bare
pointer with no bounds checks. The plane shape is a part of the scratch's numba type, so each
kernel is compiled for the shape in use and no other.
"""

import mmap
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, models, register_model, unbox

from minebank.engine.native.intrinsics import Llvm
from minebank.engine.native.planes import Plane, PlaneShape, PlaneType

Part = TypeVar("Part", bound="Scratch")

_PLANE_BYTES = 512  # the largest shape; fields lie in the same places for all of them
_NO_PLANES = PlaneShape(32, 16)  # any shape will do for a scratch that holds none
_BYTE = ir.IntType(8)


@dataclass
class _Field:
    kind: Any  # a numpy type, Plane, or a subclass of Scratch
    count: int | None = None  # none for a single value
    margin: int = 0  # elements before index 0, and as many after the last
    offset: int = 0

    @property
    def item_bytes(self) -> int:
        if issubclass(self.kind, Scratch):
            return int(self.kind.size)
        return _PLANE_BYTES if self.kind is Plane else np.dtype(self.kind).itemsize

    def numba_type(self, shape: PlaneShape) -> Llvm:
        if issubclass(self.kind, Scratch):
            return _ScratchType(self.kind, shape)
        item = PlaneType(shape) if self.kind is Plane else numba.from_dtype(np.dtype(self.kind))
        return item if self.count is None else types.CPointer(item)

    def __get__(self, scratch: "Scratch", _: type) -> Any:
        if issubclass(self.kind, Scratch):
            return self.kind(scratch.shape, scratch.memory[self.offset :])
        items = np.frombuffer(scratch.memory, self.kind, self.count or 1, self.offset)
        return items.item() if self.count is None else items

    def __set__(self, scratch: "Scratch", value: int) -> None:
        np.frombuffer(scratch.memory, self.kind, 1, self.offset)[0] = value


# These say what a field is to the kernels, which is what the type checker should see.
def number() -> int:
    field: Any = _Field(np.int64)
    return field  # type: ignore[no-any-return]


def plane() -> Plane:
    field: Any = _Field(Plane)
    return field  # type: ignore[no-any-return]


def array(kind: type, count: int, margin: int = 0) -> Any:
    return _Field(kind, count, margin)


def tail(kind: type) -> Any:
    """Declare an array in the extra bytes past the last field. All tails begin at the same byte.

    A scratch with a tail must be the last part of any that holds it.
    """
    return _Field(kind, 0)


def part(kind: type[Part]) -> Part:
    field: Any = _Field(kind)
    return field  # type: ignore[no-any-return]


class Scratch:
    """Zeroed memory for one thread. The system supplies a page only when it is first touched."""

    fields: ClassVar[dict[str, _Field]]
    size: ClassVar[int]

    def __init_subclass__(cls) -> None:
        cls.fields = {name: f for name, f in vars(cls).items() if isinstance(f, _Field)}
        end = 0
        for field in cls.fields.values():
            alignment = min(field.item_bytes, _PLANE_BYTES)
            field.offset = end + -end % alignment + field.margin * field.item_bytes
            end = field.offset + ((field.count or 1) + field.margin) * field.item_bytes
        cls.size = end + -end % _PLANE_BYTES
        for field in cls.fields.values():
            field.offset = cls.size if field.count == 0 else field.offset

    def __init__(
        self, shape: PlaneShape = _NO_PLANES, memory: memoryview | None = None, extra: int = 0
    ) -> None:
        self.shape = shape
        size = self.size + extra
        self.memory = memory or memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))
        self.address = np.frombuffer(self.memory, np.uint8).ctypes.data
        self._numba_type_ = _ScratchType(type(self), shape)


class _ScratchType(types.Type):  # type: ignore[misc]
    def __init__(self, kind: type[Scratch], shape: PlaneShape) -> None:
        self.kind, self.shape = kind, shape
        super().__init__(f"{kind.__name__}{shape.width}x{shape.height}")


@register_model(_ScratchType)
class _ScratchModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Llvm, scratch: _ScratchType) -> None:
        super().__init__(manager, scratch, _BYTE.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _ScratchType

    def generic_resolve(self, scratch: _ScratchType, name: str) -> Llvm:
        field = scratch.kind.fields.get(name)
        return field and field.numba_type(scratch.shape)


def _locate(context: Llvm, builder: Llvm, scratch: _ScratchType, base: Llvm, name: str) -> Llvm:
    """Return a field's numba type, and its address as a pointer to what it holds."""
    field = scratch.kind.fields[name]
    kind = field.numba_type(scratch.shape)
    held = context.get_value_type(kind)
    address = builder.gep(base, [ir.IntType(64)(field.offset)], inbounds=True)
    return kind, builder.bitcast(address, held if _is_pointer(kind) else held.as_pointer())


def _is_pointer(kind: Llvm) -> bool:
    return isinstance(kind, types.CPointer | _ScratchType)


def _get(context: Llvm, builder: Llvm, scratch: _ScratchType, base: Llvm, name: str) -> Llvm:
    kind, address = _locate(context, builder, scratch, base, name)
    return address if _is_pointer(kind) else builder.load(address)


def _set(context: Llvm, builder: Llvm, signature: Llvm, values: Llvm, name: str) -> None:
    kind, address = _locate(context, builder, signature.args[0], values[0], name)
    builder.store(context.cast(builder, values[1], signature.args[1], kind), address)


def _unbox(_: _ScratchType, scratch: Llvm, call: Llvm) -> Llvm:
    address = call.pyapi.object_getattr_string(scratch, "address")
    pointer = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    return NativeValue(pointer)


lower_getattr_generic(_ScratchType)(_get)
lower_setattr_generic(_ScratchType)(_set)
unbox(_ScratchType)(_unbox)
