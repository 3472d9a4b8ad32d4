import threading
from itertools import count, islice
from operator import truediv

import pytest

from minebank.pipeline.pool import thread_pool


def test_a_slow_task_holds_up_no_other_and_results_keep_their_order():
    last_done = threading.Event()

    def task(number):
        if number == 19:
            last_done.set()
        return number, bool(number) or last_done.wait(60)

    with thread_pool(2) as pool:
        assert list(pool.map(task, zip(range(20)))) == [(number, True) for number in range(20)]


def test_calls_are_read_as_needed_and_an_error_reaches_the_caller():
    with thread_pool(2) as pool:
        assert list(islice(pool.map(abs, zip(count())), 3)) == [0, 1, 2]
        with pytest.raises(ZeroDivisionError):
            list(pool.map(truediv, [(1, 1), (1, 0), *[(1, 1)] * 20]))
        assert list(pool.map(truediv, [(6, 3)])) == [2]
