"""Compiling a subkernel only as far as its callers need.

numba links and optimizes each function together with all that it calls, and makes machine code for
that. So a subkernel five calls deep would be compiled six times. Here that is done once, for the
kernel.
"""

from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from numba.core.cgutils import normalize_ir_text
from numba.core.codegen import JITCodeLibrary


class SubkernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is only ever linked into other code, and never run as it is."""

    def __init__(self, codegen: Any) -> None:
        super().__init__(codegen, "subkernel")
        self._texts: list[str] = []

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def add_ir_module(self, module: Any) -> None:
        self._texts.append(normalize_ir_text(str(module)))

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self.finalize()
        return 0

    def linked(self) -> Any:
        """Gather this function and all that it calls, each once, in an LLVM module."""
        module, libraries = self._final_module, [self]
        for library in libraries:  # the list grows meanwhile
            if isinstance(library, SubkernelLibrary):
                libraries += dict.fromkeys(
                    each for each in library._linking_libraries if each not in libraries
                )
                for text in library._texts:
                    part = llvm.parse_assembly(text)
                    part.data_layout = self._codegen._data_layout
                    module.link_in(part)
            if library is self:
                own = {each.name for each in self.get_defined_functions()}
        # numba's own functions are linked only if they are called, so they come last.
        for library in libraries:
            if not isinstance(library, SubkernelLibrary):
                module.link_in(library._get_module_for_linking(), preserve=True)
        for function in self.get_defined_functions():
            if function.name not in own and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return module
