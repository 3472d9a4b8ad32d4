"""A failure in words, for the log and the manifest."""

from minebank.engine.errors import MinebankError
from minebank.pipeline.files import reason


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
