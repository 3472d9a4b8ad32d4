"""Minesweeper boards that never need a guess.

The names in `__all__` are the public API. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from minebank.pipeline.settings import board_reader as _board_reader
from minebank.pipeline.version import VERSION

__version__ = VERSION
_board_reader.read_boards = lambda source: import_module(__name__).read_boards(source)

# A public name stands once in each branch: for editors and type checkers, and for Python.
# It must not be a submodule's name too, or importing that submodule would replace it.
if TYPE_CHECKING:
    from minebank.api.arguments import read_boards as read_boards
    from minebank.api.audit import Audit as Audit
    from minebank.api.audit import audit as audit
    from minebank.api.banks import Bank as Bank
    from minebank.api.banks import ProvedBoard as ProvedBoard
    from minebank.api.banks import open_bank as open_bank
    from minebank.api.calibrate import Calibration as Calibration
    from minebank.api.calibrate import calibrate as calibrate
    from minebank.api.campaign import Campaign as Campaign
    from minebank.api.campaign import campaign as campaign
    from minebank.api.daily import Calendar as Calendar
    from minebank.api.daily import daily as daily
    from minebank.api.deal import Deal as Deal
    from minebank.api.deal import deal as deal
    from minebank.api.export import ExportResult as ExportResult
    from minebank.api.export import export as export
    from minebank.api.feedback import feedback as feedback
    from minebank.api.generate import GeneratedBank as GeneratedBank
    from minebank.api.generate import generate as generate
    from minebank.api.generate import remake as remake
    from minebank.api.grades import Grade as Grade
    from minebank.api.grades import grade as grade
    from minebank.api.hint import hint as hint
    from minebank.api.import_boards import ImportResult as ImportResult
    from minebank.api.import_boards import import_boards as import_boards
    from minebank.api.kit import Kit as Kit
    from minebank.api.kit import KitMap as KitMap
    from minebank.api.kit import print_kit as print_kit
    from minebank.api.nightly import NightlyRun as NightlyRun
    from minebank.api.nightly import nightly as nightly
    from minebank.api.nightly import roll_back as roll_back
    from minebank.api.puzzle_audit import PuzzleAudit as PuzzleAudit
    from minebank.api.puzzles import Booklet as Booklet
    from minebank.api.puzzles import Puzzle as Puzzle
    from minebank.api.puzzles import puzzles as puzzles
    from minebank.api.report import Report as Report
    from minebank.api.report import report as report
    from minebank.api.review import Review as Review
    from minebank.api.review import ReviewedMove as ReviewedMove
    from minebank.api.review import review as review
    from minebank.api.show import Description as Description
    from minebank.api.show import show as show
    from minebank.api.tune import Tuning as Tuning
    from minebank.api.tune import tune as tune
    from minebank.api.verify import verify as verify
    from minebank.api.web import Site as Site
    from minebank.api.web import write_site as write_site
    from minebank.describe.position import PositionHints as PositionHints
    from minebank.engine.board import Board as Board
    from minebank.engine.errors import BadInputError as BadInputError
    from minebank.engine.errors import JobFailedError as JobFailedError
    from minebank.engine.errors import MinebankError as MinebankError
    from minebank.engine.game import Game as Game
    from minebank.engine.grids.grid import Grid as Grid
    from minebank.engine.hints import Bound as Bound
    from minebank.engine.hints import Hint as Hint
    from minebank.engine.hints import ProofStep as ProofStep
    from minebank.pipeline.bank.query import NoMatchError as NoMatchError
    from minebank.pipeline.bank.verify import Verification as Verification
    from minebank.pipeline.feedback.result import BoardFeedback as BoardFeedback
    from minebank.pipeline.feedback.result import Feedback as Feedback
    from minebank.pipeline.tune.result import Estimate as Estimate
else:
    # Names load at their first use, so that --help and each command load only what they need.
    _HOMES = {
        "api.arguments": ["read_boards"],
        "api.audit": ["Audit", "audit"],
        "api.banks": ["Bank", "ProvedBoard", "open_bank"],
        "api.calibrate": ["Calibration", "calibrate"],
        "api.campaign": ["Campaign", "campaign"],
        "api.daily": ["Calendar", "daily"],
        "api.export": ["ExportResult", "export"],
        "api.feedback": ["feedback"],
        "api.deal": ["Deal", "deal"],
        "api.generate": ["GeneratedBank", "generate", "remake"],
        "api.grades": ["Grade", "grade"],
        "api.hint": ["hint"],
        "describe.position": ["PositionHints"],
        "api.import_boards": ["ImportResult", "import_boards"],
        "api.kit": ["Kit", "KitMap", "print_kit"],
        "api.nightly": ["NightlyRun", "nightly", "roll_back"],
        "api.puzzle_audit": ["PuzzleAudit"],
        "api.puzzles": ["Booklet", "Puzzle", "puzzles"],
        "api.report": ["Report", "report"],
        "api.review": ["Review", "ReviewedMove", "review"],
        "api.show": ["Description", "show"],
        "api.tune": ["Tuning", "tune"],
        "api.verify": ["verify"],
        "api.web": ["Site", "write_site"],
        "engine.board": ["Board"],
        "engine.errors": ["BadInputError", "JobFailedError", "MinebankError"],
        "engine.game": ["Game"],
        "engine.grids.grid": ["Grid"],
        "engine.hints": ["Bound", "Hint", "ProofStep"],
        "pipeline.bank.query": ["NoMatchError"],
        "pipeline.bank.verify": ["Verification"],
        "pipeline.feedback.result": ["BoardFeedback", "Feedback"],
        "pipeline.tune.result": ["Estimate"],
    }
    __all__ = sorted(["__version__", *(name for names in _HOMES.values() for name in names)])

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
