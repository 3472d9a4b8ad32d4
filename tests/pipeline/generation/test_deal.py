import os
import subprocess
import sys

import pytest

from minebank.engine.board import Technique
from minebank.engine.errors import JobFailedError
from minebank.engine.player import solve
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.generation.deal import deal
from minebank.pipeline.settings.loading import load_settings


def built_in():
    return BankFile(builtin_path())


@pytest.mark.parametrize("mines", [99, 170])
def test_a_fresh_board_is_solvable_from_the_click(mines):
    dealt = deal(load_settings(mines=mines, seed=1), (29, 3), 250, built_in)
    board = board_of(dealt.row)
    assert dealt.fresh and board.start == (29, 3) and board.mine_count == mines
    assert solve(board).technique <= Technique.SEARCH


def test_with_no_wait_the_board_is_a_fitting_one_of_the_bank():
    dealt = deal(load_settings(needs="search", seed=1), (29, 3), 0, built_in)
    assert not dealt.fresh and dealt.row["technique"] == Technique.SEARCH
    assert dealt.row["id"] in built_in().read(*built_in().metadata.span_of((29, 3)))["id"]


@pytest.mark.parametrize("flags", [{"mines": 98}, {"size": "30x17"}, {"bbbv": "300-310"}])
def test_a_bank_that_does_not_fit_is_never_used(flags):
    with pytest.raises(JobFailedError, match="no bank has"):
        deal(load_settings(**flags), (3, 3), 0, built_in)


def test_the_wait_holds_while_kernels_compile_and_the_process_still_ends_cleanly(tmp_path):
    script = """if True:
        import threading
        from minebank.engine.native import code_cache
        from minebank.pipeline.bank import file
        from minebank.pipeline.generation import deal
        from minebank.pipeline.settings import loading
        backup = lambda: file.BankFile(file.builtin_path())
        code_cache.save = lambda *_: threading.Event().wait()  # so never in time
        print(deal.deal(loading.load_settings(), (3, 3), 1.5, backup).fresh)
    """
    env = os.environ | {"MINEBANK_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "False\n", "")
