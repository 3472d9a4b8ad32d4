"""Scratch memory with named fields, which kernels pass around as one pointer.

A subclass of `Scratch` declares its fields. In a kernel, a field is a number, a plane, or a bare
pointer with no bounds checks. The plane shape is a part of the scratch's numba type, so each
kernel is compiled for the shape in use and no other.
"""

import mmap
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, TypeAlias, TypeVar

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

Length: TypeAlias = int | Callable[[int], int]  # or a function of the squares that a plane holds

_ALIGNMENT = 64
NO_PLANES = PlaneShape(32, 16)  # any shape will do for a scratch that holds none
_BYTE = ir.IntType(8)
_NUMBER = struct.Struct("=q")


@dataclass
class _Field:
    kind: Any  # a numpy type, Plane, or a subclass of Scratch
    count: Length | None = None  # none for a single value, and 0 for a tail
    margin: int = 0  # elements before index 0, and as many after the last
    linked: bool = False  # whether it holds only the address of another scratch
    tabled: bool = False  # whether it takes no room unless the shape is tabled

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    def length(self, shape: PlaneShape) -> int:
        if self.tabled and not shape.tabled:
            return 0
        if callable(self.count):
            return self.count(shape.width * shape.height)
        return 1 if self.count is None else self.count

    def item_bytes(self, shape: PlaneShape) -> int:
        if self.linked:
            return _NUMBER.size
        if issubclass(self.kind, Scratch):
            return int(self.kind.size_for(shape))
        if self.kind is Plane:
            return shape.width * shape.height // 8
        return int(np.dtype(self.kind).itemsize)

    def numba_type(self, shape: PlaneShape) -> Llvm:
        if issubclass(self.kind, Scratch):
            return ScratchType(self.kind, NO_PLANES if self.linked else shape)
        item = PlaneType(shape) if self.kind is Plane else numba.from_dtype(np.dtype(self.kind))
        return item if self.count is None else types.CPointer(item)

    def __get__(self, scratch: "Scratch", _: type) -> Any:
        offset = scratch.offsets[self.name]
        if self.count is not None:
            return np.frombuffer(
                scratch.memory, self.kind, self.length(scratch.shape) or -1, offset
            )
        if self.kind is np.int64:
            return _NUMBER.unpack_from(scratch.memory, offset)[0]
        if self.name not in scratch.parts:
            scratch.parts[self.name] = self.kind(scratch.shape, scratch.memory[offset:])
        return scratch.parts[self.name]

    def __set__(self, scratch: "Scratch", value: Any) -> None:
        if self.linked:
            scratch.parts[self.name], value = value, value.address  # which keeps it alive
        _NUMBER.pack_into(scratch.memory, scratch.offsets[self.name], value)


# These say what a field is to the kernels, which is what the type checker should see.
def number() -> int:
    field: Any = _Field(np.int64)
    return field  # type: ignore[no-any-return]


def plane() -> Plane:
    field: Any = _Field(Plane)
    return field  # type: ignore[no-any-return]


def array(kind: type, count: Length, margin: int = 0) -> Any:
    return _Field(kind, count, margin)


def tail(kind: type) -> Any:
    """Declare an array in the extra bytes past the last field. All tails begin at the same byte.

    A scratch with a tail must be the last part of any that holds it.
    """
    return _Field(kind, 0)


def part(kind: type[Part], tabled: bool = False) -> Part:
    field: Any = _Field(kind, tabled=tabled)
    return field  # type: ignore[no-any-return]


def link(kind: type[Part]) -> Part:
    """Declare a pointer to a scratch without planes, which lies elsewhere."""
    field: Any = _Field(kind, linked=True)
    return field  # type: ignore[no-any-return]


class Scratch:
    """Zeroed memory for one thread. The system supplies a page only when it is first touched."""

    fields: ClassVar[dict[str, _Field]]

    def __init_subclass__(cls) -> None:
        cls.fields = {name: f for name, f in vars(cls).items() if isinstance(f, _Field)}

    @classmethod
    def size_for(cls, shape: PlaneShape = NO_PLANES) -> int:
        return _lay_out(cls, shape)[1]

    @classmethod
    def offset_of(cls, path: str, shape: PlaneShape = NO_PLANES) -> int:
        """Return where a field begins, in bytes. A part's field is written `part.field`."""
        name, _, rest = path.partition(".")
        within = cls.fields[name].kind.offset_of(rest, shape) if rest else 0
        return _lay_out(cls, shape)[0][name] + int(within)

    def __init__(
        self, shape: PlaneShape = NO_PLANES, memory: memoryview | None = None, extra: int = 0
    ) -> None:
        self.shape = shape
        self.parts: dict[str, Scratch] = {}
        self.offsets, size = _lay_out(type(self), shape)
        self.memory = memory or memoryview(mmap.mmap(-1, size + extra, access=mmap.ACCESS_COPY))
        self.address = np.frombuffer(self.memory, np.uint8).ctypes.data
        self._numba_type_ = ScratchType(type(self), shape)


def _lay_out_anew(kind: type[Scratch], shape: PlaneShape) -> tuple[dict[str, int], int]:
    """Return each field's offset, and the size of them all."""
    offsets, end = {}, 0
    for name, field in kind.fields.items():
        item = field.item_bytes(shape)
        offsets[name] = end + -end % min(item, _ALIGNMENT) + field.margin * item
        end = offsets[name] + (field.length(shape) + field.margin) * item
    end += -end % _ALIGNMENT
    return offsets | {name: end for name, field in kind.fields.items() if field.count == 0}, end


_lay_out: Callable[..., tuple[dict[str, int], int]] = cache(_lay_out_anew)


class ScratchType(types.Type):  # type: ignore[misc]
    def __init__(self, kind: type[Scratch], shape: PlaneShape) -> None:
        self.kind, self.shape = kind, shape
        super().__init__(f"{kind.__name__}{shape.width}x{shape.height}{'T' * shape.tabled}")


@register_model(ScratchType)
class _ScratchModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Llvm, scratch: ScratchType) -> None:
        super().__init__(manager, scratch, _BYTE.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = ScratchType

    def generic_resolve(self, scratch: ScratchType, name: str) -> Llvm:
        field = scratch.kind.fields.get(name)
        return field and field.numba_type(scratch.shape)


def _locate(context: Llvm, builder: Llvm, scratch: ScratchType, base: Llvm, name: str) -> Llvm:
    """Return a field's numba type, and its address as a pointer to what it holds."""
    field = scratch.kind.fields[name]
    kind = field.numba_type(scratch.shape)
    held = context.get_value_type(kind)
    address = builder.gep(
        base, [ir.IntType(64)(scratch.kind.offset_of(name, scratch.shape))], inbounds=True
    )
    return kind, builder.bitcast(address, held if _is_pointer(field) else held.as_pointer())


def _is_pointer(field: _Field) -> bool:
    """Whether a kernel gets the field's address, and not what lies there."""
    return field.count is not None or (issubclass(field.kind, Scratch) and not field.linked)


def _get(context: Llvm, builder: Llvm, scratch: ScratchType, base: Llvm, name: str) -> Llvm:
    _, address = _locate(context, builder, scratch, base, name)
    return address if _is_pointer(scratch.kind.fields[name]) else builder.load(address)


def _set(context: Llvm, builder: Llvm, signature: Llvm, values: Llvm, name: str) -> None:
    kind, address = _locate(context, builder, signature.args[0], values[0], name)
    builder.store(context.cast(builder, values[1], signature.args[1], kind), address)


def _unbox(_: ScratchType, scratch: Llvm, call: Llvm) -> Llvm:
    address = call.pyapi.object_getattr_string(scratch, "address")
    pointer = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    return NativeValue(pointer)


lower_getattr_generic(ScratchType)(_get)
lower_setattr_generic(ScratchType)(_set)
unbox(ScratchType)(_unbox)
