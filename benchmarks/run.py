"""Run the benchmarks, or those named: python benchmarks/run.py [peers] [stages] ...

Run them on an idle machine. Only ratios within one run carry over to another.
"""

import sys
import tempfile
from pathlib import Path

from campaigns import campaigns
from cores import workers
from deals import dealing
from grids import grids
from odds import odds
from peers import peers
from reviews import reviews
from scaling import cpus, sizes
from stages import stages
from webassembly import webassembly

from reports import reports

BENCHMARKS = {
    work.__name__: work
    for work in (
        peers,
        stages,
        workers,
        sizes,
        cpus,
        grids,
        dealing,
        reports,
        reviews,
        campaigns,
        odds,
        webassembly,
    )
}


def main(names: list[str]) -> None:
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"Unknown benchmark {min(unknown)}; choose from {', '.join(BENCHMARKS)}.")
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
