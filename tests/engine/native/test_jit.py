"""The kernel cache and the compiler, tried on kernels that compile quickly."""

import os
import subprocess
import sys

import numba
import pytest

from minebank.engine.native import jit


def add_one(number):
    return number + 1


def add_two(number):
    return number + 2


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Return a function that runs a kernel anew, and says whether it came from the cache."""
    monkeypatch.setattr(jit, "_cache_folder", lambda: tmp_path)

    def load(function):
        monkeypatch.setattr(function, "__module__", "minebank.engine.native.jit")
        compiled = jit.kernel(function)
        return compiled(40), bool(compiled.stats.cache_hits)

    return load


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 4] + bytes(512) + data[len(data) // 4 + 512 :],
        lambda data: data[:4096] + bytes(4096) + data[8192:],
        lambda data: data[:-1],
        lambda data: b"",
    ],
    ids=["zeroed code", "zeroed page", "cut off", "empty"],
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


def test_another_numba_does_not_use_the_file(load, monkeypatch):
    load(add_one)
    monkeypatch.setattr(numba, "__version__", "0.1")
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

        double.__module__ = "minebank.engine.native.jit"
        register("numba:compile", began := Began())
        threading.Thread(target=kernel(double), args=[1]).start()
        began.wait()
        if not os.fork():
            signal.alarm(120)
            os._exit(int(kernel(double)(3.5)))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    env = os.environ | {"MINEBANK_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-W", "ignore", "-c", script]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("7\n", "")
    assert len(list(tmp_path.glob("kernels/double-*.kernel"))) == 2


def test_a_disabled_compiler_is_named(run_apart):
    error = run_apart("generate", "easy", env={"NUMBA_DISABLE_JIT": "1"}, code=2).stderr
    assert "NUMBA_DISABLE_JIT is set" in error
