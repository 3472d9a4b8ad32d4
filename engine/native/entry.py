"""The way into a kernel from Python: a C function that takes a word for each argument."""

from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from minebank.engine.native.extensions import ScratchType
from minebank.engine.native.intrinsics import Llvm
from minebank.engine.native.machine import ENTRY, FAILED

_WORD, _ADDRESS = ir.IntType(64), ir.IntType(8).as_pointer()
# How numpy's array object begins, after Python's header: data, dimensions, shape and strides.
_ARRAY = ir.LiteralStructType([_ADDRESS, ir.IntType(32), *[cgutils.intp_t.as_pointer()] * 2])


def type_of(kind: Any) -> Llvm:
    """Return the numba type for one of a call's `Kinds`."""
    if not isinstance(kind, tuple):
        return types.int64 if kind is int else types.none
    if len(kind) == 2:
        return ScratchType(*kind)
    dtype, dimensions, is_contiguous = kind
    return types.Array(numba.from_dtype(dtype), dimensions, "C" if is_contiguous else "A")


def write_entry(module: Llvm, compiled: Llvm) -> None:
    context, signature = compiled.target_context, compiled.signature
    entry = ir.Function(module, ir.FunctionType(_WORD, [_WORD] * len(signature.args)), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    values = [
        _argument(context, builder, *each) for each in zip(signature.args, entry.args, strict=True)
    ]
    status, result = context.call_internal_no_propagate(builder, compiled.fndesc, signature, values)
    if (kind := signature.return_type) == types.none:
        result, kind = _WORD(0), types.int64
    result = context.cast(builder, result, kind, types.int64)
    builder.ret(builder.select(status.is_error, _WORD(FAILED), result))


def _argument(context: Llvm, builder: Llvm, kind: Llvm, word: Llvm) -> Llvm:
    if isinstance(kind, types.Array):
        return _array_at(context, builder, kind, word)
    if isinstance(kind, ScratchType):
        return builder.inttoptr(word, _ADDRESS)
    return word if kind == types.int64 else context.get_dummy_value()


def _array_at(context: Llvm, builder: Llvm, kind: Llvm, address: Llvm) -> Llvm:
    past_header = builder.add(address, _WORD(object.__basicsize__))
    fields = builder.load(builder.inttoptr(past_header, _ARRAY.as_pointer()))
    data, _, *sizes = cgutils.unpack_tuple(builder, fields)
    shape, strides = (
        [builder.load(builder.gep(items, [_WORD(axis)])) for axis in range(kind.ndim)]
        for items in sizes
    )
    array, item = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
    data = builder.bitcast(data, array.data.type)
    populate_array(array, data, shape, strides, context.get_abi_sizeof(item), meminfo=None)
    return array._getvalue()
