"""The errors that minebank raises on purpose. Each message names the cause and the cure."""

from collections.abc import Callable

_LONGEST_SHOWN = 60


class MinebankError(Exception):
    """The base of every error below."""


class BadInputError(MinebankError, ValueError):
    """Settings, a file or a board that cannot be used. The command line exits with 2."""


class JobFailedError(MinebankError):
    """The job ran, and the answer is no. The command line exits with 1."""


class TooHardError(JobFailedError):
    """A solver passed its step limit. Skipping the board instead would skew a bank."""


def text_of(value: object, write: Callable[[object], str] = str) -> str:
    """Return any value as text. Python refuses to write a number of thousands of digits."""
    try:
        return write(value)
    except ValueError:
        return "<a huge number>"


def shown(value: object) -> str:
    """Return a user's value for a message, cut short if it is long."""
    text = text_of(value, repr)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
