"""Consoles that are poor or missing, and what a command loads."""

import os
import subprocess
import sys

import pandas  # noqa: F401 - pyarrow loads it at some calls, but only if it is installed
import pytest
from programs import MINEBANK

EXPORT = "export builtin --limit 1 --format json --seed 1 --out"


def shell(line, folder, **variables):
    command, env = f"'{MINEBANK}' {line}", os.environ | variables
    return subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True)


@pytest.mark.parametrize(
    ("encoding", "name", "shown"),
    [("cp1252", "地.json", rb"\u5730.json"), ("utf-8:strict", "\udcff.json", rb"\udcff.json")],
)
def test_a_name_that_the_console_cannot_encode(tmp_path, encoding, name, shown):
    done = shell(f"{EXPORT} {name}", tmp_path, PYTHONIOENCODING=encoding)
    assert (done.returncode, done.stderr) == (0, b"")
    assert shown in done.stdout
    assert (tmp_path / name).exists()


def test_closed_streams(tmp_path):
    assert shell(f"{EXPORT} pack.json <&- >&- 2>&-", tmp_path).returncode == 0
    assert (tmp_path / "pack.json").read_text().endswith("}\n]\n")
    done = shell(f"{EXPORT} - >&-", tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(b"Error: standard output is closed")


@pytest.mark.thorough
def test_banks_are_read_and_written_without_pandas(tmp_path):
    code = """if True:
        import sys, minebank
        with minebank.generate("easy", per_start=1, out="easy.parquet") as bank:
            bank.pick((0, 0))
        minebank.verify("easy.parquet")
        minebank.export("easy.parquet", out="easy.csv")
        minebank.import_boards("easy.parquet", out="again.parquet")
        assert "pandas" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
