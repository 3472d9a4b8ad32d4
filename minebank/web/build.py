"""`make wasm`: compile the engine's subkernels to minebank.wasm, and write the package's tables.

    python -m minebank.web.build [FOLDER]

It needs LLVM's linker, wasm-ld. Users do not: the module is committed, and ships in the wheel.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from numba import types

from minebank.engine.errors import JobFailedError
from minebank.engine.native import planes
from minebank.engine.native.compiler import dispatcher_of
from minebank.engine.native.jit import Subkernel
from minebank.engine.native.source_hash import hash_of_sources
from minebank.pipeline.outputs.whole import write_whole
from minebank.web import exports
from minebank.web.compact import emit_compactly
from minebank.web.memory import LARGE, PAGE, PLAYER_AT, STATE_AT
from minebank.web.odds_export import odds
from minebank.web.tables import tables

PACKAGE = Path(__file__).with_name("package")
MODULE, TABLES = "minebank.wasm", "tables.js"

_EXPORTS = (*exports.EXPORTS, odds)
_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext"
_STACK = STATE_AT - PAGE  # the constants take the last page
_FOR_THIS_CPU = re.compile(
    r'^target (triple|datalayout) = .*$|"target-(cpu|features)"="[^"]*"', re.M
)

# Code for planes is long, so these functions are kept once, and not copied into each caller: all
# that take large planes, the walk's, and the two that both methods share.
_KEPT_ONCE = re.compile(
    r"^(define [^(]*(?:(?:Vector|Chain|Trail)64x64|Trail32|is_doomed|verdict_on).*\))"
    r"(?: local_unnamed_addr)?(?: #\d+)? \{",
    re.M,
)
_DEFINITION = re.compile(r"^define .*?^}\n", re.M | re.S)


def stamp() -> bytes:
    """Return the custom section that ends a module which was built from today's sources."""
    name, digest = (
        b"minebank",
        hash_of_sources(exports.__name__, odds.__module__, emit_compactly.__module__).encode(),
    )
    return bytes([0, 1 + len(name) + len(digest), len(name)]) + name + digest


def _literal(value: object) -> str:
    """Return JSON, with no quotes around the keys that JavaScript takes bare."""
    return re.sub(r'(?<!\\)"([A-Za-z_]\w*)": ', r"\1: ", json.dumps(value))


def tables_text() -> str:
    lines = [f"export const {name} = {_literal(value)};" for name, value in tables()]
    return "// Written by `make wasm` from the Python source.\n" + "\n".join(lines) + "\n"


def build_module() -> bytes:
    linker = shutil.which("wasm-ld")
    if linker is None:
        raise JobFailedError("building the module needs wasm-ld; on Debian, install lld")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(_TRIPLE).create_target_machine(
        cpu="generic", features=_FEATURES, opt=3, codemodel="default"
    )
    planes.REGISTER_BITS = 256  # so that every machine builds the same module
    planes.OTHER_EMITTERS[LARGE.height] = emit_compactly
    names = [function.__name__ for function in _EXPORTS]
    module, *others = (_code_of(function, machine) for function in _EXPORTS)
    for other in others:
        module.link_in(other)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in names:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    manager = passes.getModulePassManager()
    manager.add_merge_functions_pass()  # code without planes is the same for all shapes
    manager.run(module, passes)
    with tempfile.TemporaryDirectory() as folder:
        code, linked = Path(folder, "minebank.o"), Path(folder, MODULE)
        code.write_bytes(machine.emit_object(_alike_together(module)))
        flags = ["--no-entry", "--strip-all", "--compress-relocations"]
        flags += ["--stack-first", "-z", f"stack-size={_STACK}"]
        flags += [f"--initial-memory={PLAYER_AT + -PLAYER_AT % PAGE}"]
        flags += [f"--export={name}" for name in names]
        subprocess.run([linker, *flags, code, "-o", linked], check=True)
        return linked.read_bytes() + stamp()


def _alike_together(module: Any) -> Any:
    """Order the functions so that similar ones are neighbours, which gzip rewards."""

    def place(definition: str) -> tuple[bool, str]:
        name = definition.partition("@")[2].partition("(")[0].strip('"')
        return f"<{LARGE.height} x i64>" in definition, re.sub(r"B\d+v\d+.*", "", name)

    text = str(module)
    ordered = sorted(_DEFINITION.findall(text), key=place)
    return llvm.parse_assembly(_DEFINITION.sub("", text) + "".join(ordered))


def _code_of(function: Callable[..., int], machine: Any) -> Any:
    """Return a function and all that it calls, under its own name and with 32-bit numbers."""
    *kinds, _ = function.__annotations__.values()
    signature = tuple(types.float64 if kind is float else types.int64 for kind in kinds)
    dispatcher = dispatcher_of(Subkernel(function))
    dispatcher.compile(types.int64(*signature))
    compiled = dispatcher.overloads[signature]
    given = [f"{'double' if kind is float else 'i32'} %a{i}" for i, kind in enumerate(kinds)]
    widening = [f"%w{i} = sext i32 %a{i} to i64" for i, kind in enumerate(kinds) if kind is int]
    passed = [f", double %a{i}" if k is float else f", i64 %w{i}" for i, k in enumerate(kinds)]
    # numba's own convention returns a status, and the result through a pointer.
    shell = [
        f"define i32 @{function.__name__}({', '.join(given)}) {{",
        "%result = alloca i64",
        "%error = alloca ptr",
        *widening,
        f'call i32 @"{compiled.fndesc.mangled_name}"(ptr %result, ptr %error{"".join(passed)})',
        "%wide = load i64, ptr %result",
        "%narrow = trunc i64 %wide to i32",
        "ret i32 %narrow }",
    ]
    text = _FOR_THIS_CPU.sub("", str(compiled.library.linked()))
    text = _KEPT_ONCE.sub(r"\1 noinline optsize {", text)
    module = llvm.parse_assembly("\n".join([text, *shell]))
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    return module


def main(folder: Path) -> None:
    for name, data in {MODULE: build_module(), TABLES: tables_text().encode()}.items():
        with write_whole(folder / name) as file:
            file.write(data)
        print(f"Wrote {folder / name}: {len(data):,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PACKAGE)
