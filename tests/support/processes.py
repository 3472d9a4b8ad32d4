"""Helpers for the tests that start, watch and kill real processes."""

import time

from minebank.pipeline.bank.file import BankFile

PATIENCE = 240  # seconds; only a test that is failing waits so long


def wait_until(condition, process=None):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert process is None or process.poll() is None, "the process ended too soon"
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return found


def contents(bank):
    """Return a whole bank's rows and metadata, for comparing."""
    with BankFile(bank) as file:
        file.check_digest()
        return b"".join(rows.tobytes() for rows in file.batches()), file.metadata.as_json()


def names(folder):
    return sorted(path.name for path in folder.iterdir())
