"""The command line, as the whole of a process."""

import atexit
import os
import sys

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
    for code in codes:
        for stream in sys.stdout, sys.stderr:
            try:
                stream.flush()
            except (OSError, ValueError):
                if not code:
                    return  # the usual end reports it. A job that failed has said why
        os._exit(code)


if __name__ == "__main__":
    main()
