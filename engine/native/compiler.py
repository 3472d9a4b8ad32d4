"""numba's compiler, less the work that kernels have no need of."""

from collections.abc import Callable
from typing import Any

from numba.core import typed_passes, untyped_passes
from numba.core.compiler import Compiler
from numba.core.types import BaseFunction

from minebank.engine.native.linking import SubkernelLibrary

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


class KernelCompiler(Compiler):  # type: ignore[misc]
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


class SubkernelCompiler(KernelCompiler):
    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        super().__init__(typing, target, SubkernelLibrary(target.codegen()), *others)
