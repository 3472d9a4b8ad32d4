"""The errors that minebank raises on purpose. Each message names the cause and the cure."""


class MinebankError(Exception):
    """The base of every error below."""


class BadInputError(MinebankError, ValueError):
    """Settings, a file or a board that cannot be used. The command line exits with 2."""


class JobFailedError(MinebankError):
    """The job ran, and the answer is no. The command line exits with 1."""


class TooHardError(JobFailedError):
    """A solver passed its step limit. Skipping the board instead would skew a bank."""
