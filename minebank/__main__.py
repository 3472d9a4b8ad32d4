"""The command line, as the whole of a process."""

import atexit
import os
import sys
from contextlib import suppress

from minebank import cli


def main() -> None:
    codes: list[int] = []
    atexit.register(_leave, codes)  # this runs after all that the job registers
    try:
        cli.main()
    except SystemExit as end:
        codes.append(int(end.code or 0))
        raise


def _leave(codes: list[int]) -> None:
    """Skip taking the libraries apart, which is a twentieth of a small job's time."""
    with suppress(OSError, ValueError):  # the usual end reports what cannot be written
        if codes:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(codes[0])


if __name__ == "__main__":
    main()
