"""A failure in words, for the log, the manifest and the page."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from minebank.engine.errors import MinebankError
from minebank.pipeline.files import reason
from minebank.pipeline.nightly.workspace import Workspace

_ADDRESS = re.compile(r"\w+://[^\s;]+|(\[[\w:]+\]|[\w.-]+):\d+\b")
_PATH = re.compile(r"""(?<![^\s"'(=])(~?/|[A-Za-z]:\\)[^\s"':;)]+""")
_LIKE_A_SEED = re.compile(r"\d[\d_]{5,}|\b0x\w+")  # a message may quote a line of the settings


def explain(error: BaseException) -> str:
    """Say in one line why a run failed."""
    match error:
        case MinebankError():
            return " ".join(str(error).split("\n"))
        case OSError():
            return f"{error.filename or 'the job failed'}: {reason(error)}"
        case MemoryError():
            return "out of memory"
        case KeyboardInterrupt():
            return "the run was stopped"
    return f"an unexpected {type(error).__name__}; see the log"


def for_the_public(error: BaseException, workspace: Workspace, named: Iterable[Path] = ()) -> str:
    """Explain with no path, address or seed. Of the paths that the user `named`, the ends stay."""
    message = explain(error).replace(str(workspace.folder), "(private folder)")
    message = message.replace(f"{workspace.site}{os.sep}", "")
    paths = [workspace.site, *named]
    if isinstance(error, OSError) and isinstance(error.filename, str | Path):
        paths.append(Path(error.filename))
    for path in sorted(paths, key=lambda path: -len(str(path))):
        if len(path.parts) > 1:  # the pattern below would stop at a space
            message = message.replace(str(path), path.name)
    message = _PATH.sub("(path)", _ADDRESS.sub("(address)", message))
    return _LIKE_A_SEED.sub("(number)", message)
