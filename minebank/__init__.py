"""Minesweeper boards that never need a guess.

The names in `__all__` are the public API. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "BadInputError",
    "Bank",
    "Board",
    "Deal",
    "Game",
    "Grade",
    "Hint",
    "JobFailedError",
    "MinebankError",
    "NoMatchError",
    "ProvedBoard",
    "__version__",
    "deal",
    "generate",
    "grade",
    "open_bank",
]

from minebank.pipeline.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from minebank.api.banks import Bank, ProvedBoard, open_bank
    from minebank.api.generate import Deal, deal, generate
    from minebank.api.grades import Grade, grade
    from minebank.engine.board import Board
    from minebank.engine.errors import BadInputError, JobFailedError, MinebankError
    from minebank.engine.game import Game
    from minebank.engine.hints import Hint
    from minebank.pipeline.bank.query import NoMatchError
else:
    # Names load at their first use: the command line passes through here before numpy may load.
    _HOMES = {
        "api.banks": ["Bank", "ProvedBoard", "open_bank"],
        "api.grades": ["Grade", "grade"],
        "api.generate": ["Deal", "deal", "generate"],
        "engine.board": ["Board"],
        "engine.errors": ["BadInputError", "JobFailedError", "MinebankError"],
        "engine.game": ["Game"],
        "engine.hints": ["Hint"],
        "pipeline.bank.query": ["NoMatchError"],
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
