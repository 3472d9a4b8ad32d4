"""numba's compiler, less the work that kernels have no need of."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numba
from numba.core import typed_passes, untyped_passes
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types import BaseFunction

from minebank.engine.errors import BadInputError
from minebank.engine.native import machine
from minebank.engine.native.entry import type_of, write_entry
from minebank.engine.native.extensions import learn_functions
from minebank.engine.native.linking import SubkernelLibrary

if TYPE_CHECKING:
    from minebank.engine.native.jit import Kinds, Subkernel

if numba.config.DISABLE_JIT:
    raise BadInputError(
        "NUMBA_DISABLE_JIT is set, but minebank's solvers run only when compiled; unset it"
    )

# Kernels have no closures, `with`, `raise`, array expressions or counted references.
_NEEDLESS = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
)

_find_signature = BaseFunction.get_call_type
_signatures: dict[tuple[Any, ...], Any] = {}


def _remembered_signature(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """numba would try each meaning of an operator again at every use, several times over."""
    key = function, tuple(arguments), tuple(dict(keywords).items())
    if key not in _signatures:
        _signatures[key] = _find_signature(function, context, arguments, keywords)
    return _signatures[key]


class _Compiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        learn_functions()
        super().__init__(typing, target, SubkernelLibrary(target.codegen()), *others)

    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        # numba's lock is held, so no other program's function is compiled with this change.
        before, BaseFunction.get_call_type = BaseFunction.get_call_type, _remembered_signature
        try:
            return super().compile_extra(function)
        finally:
            BaseFunction.get_call_type = before


@cache
def dispatcher_of(subkernel: "Subkernel") -> Any:
    # Without numba's runtime a kernel cannot allocate, and passing an array costs no atomic count.
    return numba.njit(
        subkernel.function,
        _nrt=False,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=True,
        error_model="numpy",
        pipeline_class=_Compiler,
        forceinline=subkernel.is_inlined,
    )


def machine_code(kernel: "Subkernel", kinds: "Kinds") -> bytes:
    """Return an object file with a kernel, all that it calls, and its entry."""
    with global_compiler_lock:
        dispatcher, signature = dispatcher_of(kernel), tuple(map(type_of, kinds))
        dispatcher.compile(signature)
        compiled = dispatcher.overloads[signature]
        library = SubkernelLibrary(compiled.target_context.codegen())
        library.add_linking_library(compiled.library)
        write_entry(module := library.create_ir_module("entry"), compiled)
        library.add_ir_module(module)
        return machine.object_file(library.linked())
