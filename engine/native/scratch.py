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

import numpy as np

from minebank.engine.native.planes import Plane, PlaneShape

Part = TypeVar("Part", bound="Scratch")

Length: TypeAlias = int | Callable[[int], int]  # or a function of the squares that a plane holds

_ALIGNMENT = 64
NO_PLANES = PlaneShape(32, 16)  # any shape will do for a scratch that holds none
_NUMBER = struct.Struct("=q")


@dataclass
class Field:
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
    field: Any = Field(np.int64)
    return field  # type: ignore[no-any-return]


def plane() -> Plane:
    field: Any = Field(Plane)
    return field  # type: ignore[no-any-return]


def array(kind: type, count: Length, margin: int = 0) -> Any:
    return Field(kind, count, margin)


def tail(kind: type) -> Any:
    """Declare an array in the extra bytes past the last field. All tails begin at the same byte.

    A scratch with a tail must be the last part of any that holds it.
    """
    return Field(kind, 0)


def part(kind: type[Part], tabled: bool = False) -> Part:
    field: Any = Field(kind, tabled=tabled)
    return field  # type: ignore[no-any-return]


def link(kind: type[Part]) -> Part:
    """Declare a pointer to a scratch without planes, which lies elsewhere."""
    field: Any = Field(kind, linked=True)
    return field  # type: ignore[no-any-return]


class Scratch:
    """Zeroed memory for one thread. The system supplies a page only when it is first touched."""

    fields: ClassVar[dict[str, Field]]

    def __init_subclass__(cls) -> None:
        cls.fields = {name: f for name, f in vars(cls).items() if isinstance(f, Field)}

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
