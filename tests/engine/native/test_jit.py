"""The kernel cache and the compiler, tried on kernels that compile quickly."""

import os
import subprocess
import sys
from unittest.mock import Mock

import llvmlite
import numpy as np
import pytest

from minebank.engine.native import code_cache, compiler, jit


def add_one(number):
    return number + 1


def add_two(number):
    return number + 2


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Return a function that runs a kernel anew, and says whether it came from the cache."""
    monkeypatch.setattr(code_cache, "_folder", lambda: tmp_path)
    monkeypatch.setattr(compiler, "machine_code", compiling := Mock(wraps=compiler.machine_code))

    def load(function):
        monkeypatch.setattr(function, "__module__", "minebank.engine.native.jit")
        compiling.reset_mock()
        return jit.kernel(function)(40), not compiling.called

    return load


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:96] + bytes(8) + data[104:],
        lambda data: data[:-256] + bytes(256),
        lambda data: data[:-1],
        lambda data: b"",
    ],
    ids=["zeroed code", "zeroed end", "cut off", "empty"],
)
def test_a_damaged_kernel_is_compiled_again_and_replaced(damage, load, tmp_path):
    assert load(add_one) == (41, False)
    [file] = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert load(add_one) == (41, False)
    assert load(add_one) == (41, True)


def test_one_kernels_file_is_not_run_as_anothers(load, tmp_path):
    load(add_one), load(add_two)
    one, two = sorted(tmp_path.iterdir())
    two.write_bytes(one.read_bytes())
    assert load(add_two) == (42, False)


def test_another_llvm_does_not_use_the_file(load, monkeypatch):
    load(add_one)
    monkeypatch.setattr(llvmlite, "__version__", "0.1")
    assert load(add_one) == (41, False)


def test_a_child_forked_while_a_kernel_compiles_can_compile_too(tmp_path):
    script = """if True:
        import os, signal, threading
        from numba.core.event import Listener, register
        from minebank.engine.native.jit import kernel

        class Began(Listener, threading.Event):
            on_start = on_end = lambda self, event: self.set()

        def double(number):
            return 2 * number

        def treble(number):
            return 3 * number

        double.__module__ = treble.__module__ = "minebank.engine.native.jit"
        register("numba:compile", began := Began())
        threading.Thread(target=kernel(double), args=[1]).start()
        began.wait()
        if not os.fork():
            signal.alarm(120)
            os._exit(kernel(treble)(2))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    env = os.environ | {"MINEBANK_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-W", "ignore", "-c", script]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("6\n", "")
    assert len(list(tmp_path.glob("kernels/*.kernel"))) == 2


def weigh(table, nothing, word):
    total = 0
    for y in range(table.shape[0]):
        for x in range(table.shape[1]):
            total = 3 * total + table[y, x]
    return total + (nothing is None) + (word >> 62 & 3)


def test_a_kernel_takes_arrays_of_any_layout_and_words_of_either_sign():
    table, compiled = np.arange(12, dtype=np.int16).reshape(3, 4), jit.kernel(weigh)
    for each in table, table.T, table[::2, 1:], table.astype(np.uint8), table[:0]:
        for word in 5, np.int8(-1), 2**63, True:
            assert compiled(each, None, word) == weigh(each.astype(int), None, int(word))


def test_a_kernel_that_fails_raises():
    def steps(size):
        return len(range(0, 6, size))

    assert jit.kernel(steps)(2) == 3
    with pytest.raises(RuntimeError, match="steps"):
        jit.kernel(steps)(0)


def test_a_disabled_compiler_is_named(run_apart, tmp_path):
    env = {"NUMBA_DISABLE_JIT": "1", "MINEBANK_CACHE_DIR": str(tmp_path / "empty")}
    error = run_apart("generate", "easy", env=env, code=2).stderr
    assert "NUMBA_DISABLE_JIT is set" in error
