"""Choosing between two subkernels when their caller is compiled."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer, infer_global
from numba.extending import lower_builtin

from minebank.engine.native.intrinsics import Llvm, placeholder

First = TypeVar("First")
Result = TypeVar("Result")
Rest = ParamSpec("Rest")


def by_grid(
    on_squares: Callable[..., Result], on_table: Callable[Concatenate[First, Rest], Result]
) -> Callable[Concatenate[First, Rest], Result]:
    """Return a function for kernels, whose first argument is a scratch.

    If that has a `tabled` shape it calls `on_table`, and else `on_squares`, without the scratch.
    """
    function = placeholder()

    def choose(context: Llvm, kinds: Llvm) -> tuple[Llvm, Llvm, int]:
        first = 0 if kinds[0].shape.tabled else 1
        callee = context.resolve_value_type(on_squares if first else on_table)
        return callee, callee.get_call_type(context, tuple(kinds[first:]), {}), first

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: Llvm, _: Llvm) -> Llvm:
            _, signature, first = choose(self.context, kinds)
            return signature.return_type(*kinds[:first], *signature.args)

    def lower(context: Llvm, builder: Llvm, whole: Llvm, values: Llvm) -> Llvm:
        callee, signature, first = choose(context.typing_context, whole.args)
        if not isinstance(callee, types.Dispatcher):
            return context.get_function(callee, signature)(builder, values[first:])
        compiled = callee.dispatcher.overloads[signature.args]
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, values[first:])

    infer_global(function, types.Function(infer(Typing)))
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function
