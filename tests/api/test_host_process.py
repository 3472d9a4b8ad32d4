"""minebank inside somebody else's program, which forks and has threads."""

import subprocess
import sys

import pytest

import minebank
from minebank.pipeline.bank import file


def output_of(script, folder):
    command = [sys.executable, "-W", "ignore", "-c", f"if True:{script}"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=280)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_child_forked_while_kernels_load_can_deal(tmp_path):
    script = """
        import os, signal, sys, time, minebank
        minebank.deal((3, 3), max_wait=0.001)
        while "llvmlite" not in sys.modules:
            time.sleep(0.001)
        if not os.fork():
            signal.alarm(240)
            print(minebank.deal((4, 4), max_wait=200).fresh, flush=True)
            os._exit(0)
        os.wait()
    """
    assert output_of(script, tmp_path) == "True\n"


@pytest.mark.parametrize("earlier", ["", pytest.param("import joblib", marks=pytest.mark.thorough)])
def test_a_thread_that_outlives_the_main_one_makes_the_same_bank(earlier, tmp_path):
    script = f"""
        import threading
        {earlier}
        def work():
            threading.main_thread().join()
            import minebank
            minebank.generate("easy", per_start=40, seed=1, out="late.parquet").close()
            print(minebank.verify("late.parquet").ok)
        threading.Thread(target=work).start()
    """
    assert output_of(script, tmp_path) == "True\n"
    minebank.generate("easy", per_start=40, seed=1, out=tmp_path / "usual.parquet").close()
    assert (tmp_path / "late.parquet").read_bytes() == (tmp_path / "usual.parquet").read_bytes()


def test_as_on_windows_an_open_bank_does_not_hold_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "_COPIED_BYTES", 2**20)
    path = tmp_path / "bank.parquet"
    with minebank.generate("easy", per_start=2, seed=1, out=path), file.BankFile(path) as bank:
        path.write_bytes(b"")
        bank.check_digest()
        assert len(bank.read(*bank.metadata.span_of((3, 3)))) == 2
