"""Machine code: the CPU that it is for, making it from LLVM code, and loading it."""

import ctypes
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import llvmlite
import llvmlite.binding as llvm
import numpy as np

Entry: TypeAlias = Callable[..., int]  # takes a word for each of a kernel's arguments

ENTRY = "minebank_kernel"
FAILED = -(2**63)  # what an entry returns if its kernel raises


@cache
def cpu() -> tuple[str, str]:
    """Return the CPU's name and features, which numba's variables may set."""
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else _host_features())
    return name, features


def _host_features() -> str:
    try:
        features: str = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system
        return ""
    return features.replace("+avx", "-avx") if os.getenv("NUMBA_ENABLE_AVX") == "0" else features


def identity() -> object:
    """Return all that machine code rests on, besides its sources."""
    return llvm.get_process_triple(), cpu(), llvmlite.__version__, np.__version__, sys.version


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    (name, features), host = cpu(), llvm.Target.from_triple(llvm.get_process_triple())
    # The models that LLVM's loader needs.
    reloc = {"x86": "static", "ppc": "pic"}.get(host.name[:3], "default")
    return host.create_target_machine(name, features, 3, reloc, "jitdefault", jit=True)


def object_file(module: Any) -> bytes:
    """Optimize an LLVM module, and return its machine code."""
    target, tuning = _target(), llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    passes = llvm.create_pass_builder(target, tuning)
    passes.getModulePassManager().run(module, passes)
    code: bytes = target.emit_object(module)
    assert b"numba.dynamic.globals" not in code, "it holds an address, which no cache can keep"
    return code


def entry_of(code: bytes, arguments: int) -> Entry:
    """Load an object file, and return its entry. The code stays for as long as that does."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    shape = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)
    entry: Any = shape(engine.get_function_address(ENTRY))
    entry.engine = engine
    return entry  # type: ignore[no-any-return]
