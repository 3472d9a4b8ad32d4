"""Rules on large planes as short WebAssembly.

A 64x64 plane fills 32 registers, so a rule of hundreds of steps would be 100 KB of straight-line
code. Here its planes lie in memory, and each step calls one of a few shared functions.
"""

from collections.abc import Callable

from llvmlite import ir

from minebank.engine.native.intrinsics import Llvm
from minebank.engine.native.planes import Plane


class _InMemory(Plane):
    """A plane whose `value` is its address."""

    def __and__(self, other: Plane) -> Plane:
        return self._step("and", Plane.__and__, other)

    def __or__(self, other: Plane) -> Plane:
        return self._step("or", Plane.__or__, other)

    def __xor__(self, other: Plane) -> Plane:
        return self._step("xor", Plane.__xor__, other)

    def __invert__(self) -> Plane:
        return self._step("not", Plane.__invert__)

    def at(self, dx: int, dy: int) -> Plane:
        if dx or dy:
            x, y = ((dx > 0) - (dx < 0), 0) if dx else (0, (dy > 0) - (dy < 0))
            # Longer moves are made of these four, and moves that a rule repeats are made once.
            moved = vars(self).setdefault("moved", {})
            if (x, y) not in moved:
                moved[x, y] = self._step(f"at {x} {y}", lambda plane: plane.at(x, y))
            return moved[x, y].at(dx - x, dy - y)  # type: ignore[no-any-return]
        return self

    def _step(self, name: str, step: Callable[..., Plane], *others: Plane) -> Plane:
        operands = [plane.value for plane in (self, *others)]
        result = self.builder.alloca(self.value.type.pointee)
        self.builder.call(_shared(self.builder.module, name, step, operands), [result, *operands])
        return _InMemory(self.builder, result)


def _shared(module: Llvm, name: str, body: Callable[..., Plane], operands: list[Llvm]) -> Llvm:
    """Return the one function that stores the result of `body` on some planes in memory."""
    name = f"{name} {operands[0].type.pointee}"
    if name not in module.globals:
        shape = ir.FunctionType(ir.VoidType(), [operands[0].type] * (1 + len(operands)))
        function = ir.Function(module, shape, name)
        function.linkage = "linkonce_odr"
        function.attributes.add("noinline")
        builder = ir.IRBuilder(function.append_basic_block())
        result, *given = function.args
        builder.store(body(*(Plane(builder, builder.load(at)) for at in given)).value, result)
        builder.ret_void()
    return module.globals[name]


def emit_compactly(rule: Callable[..., Plane], builder: Llvm, *values: Llvm) -> Llvm:
    """Emit a call of a rule's one copy, whose steps are calls too."""
    pointer, name = values[0].type.as_pointer(), f"{rule.__name__} {values[0].type}"
    if name not in builder.module.globals:
        shape = ir.FunctionType(pointer.pointee, [pointer.pointee] * len(values))
        function = ir.Function(builder.module, shape, name)
        function.linkage = "linkonce_odr"
        function.attributes.add("noinline")
        inside, planes = ir.IRBuilder(function.append_basic_block()), []
        for value in function.args:
            planes.append(_InMemory(inside, inside.alloca(value.type)))
            inside.store(value, planes[-1].value)
        inside.ret(inside.load(rule(*planes).value))
    return builder.call(builder.module.globals[name], values)
