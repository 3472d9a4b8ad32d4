"""The lines that frame a grid. One such as `|----|` may also be a row, whose marks are dashes."""

import re
from collections.abc import Iterable, Iterator

from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import TwoReadingsError
from minebank.formats.text.lines import Line
from minebank.formats.text.rows import BOX

_BORDER = re.compile(r"(?=.*[|+])[|+:\s]*+(?:[-=]{2,}+[|+:\s]++)++[-=]*|\+[-+]+\+")
_DASHES = re.compile(r"\|-+\|")
_SOLID_ROW = re.compile(r"\|(?:[^|\s]+| )\|")


def without_borders(lines: Iterable[Line], choices: Choices) -> Iterator[Line]:
    gap, borders = 0, 0
    for run in _runs(lines):
        are_rows = _dashes_are_rows(run, choices)
        for line in run:
            gap += line.gap
            is_border = (
                not are_rows if _DASHES.fullmatch(line.text) else _BORDER.fullmatch(line.text)
            )
            if is_border:
                borders += 1
            else:  # of two borders, one ends a frame and the other begins the next
                yield line._replace(gap=gap + (borders > 1)) if borders else line
                gap, borders = 0, 0


def _runs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Gather the lines that begin with a bar and follow each other. Any other comes alone."""
    run: list[Line] = []
    for typed in lines:
        line = typed if typed.text.isascii() else typed._replace(text=typed.text.translate(BOX))
        is_barred = line.text[:1] == "|"
        if run and (line.gap or not is_barred or len(run) > 2 * MAX_SIDE):
            yield run
            run = []
        if is_barred:
            run.append(line)
        else:
            yield [line]
    yield run


def _dashes_are_rows(run: list[Line], choices: Choices) -> bool:
    if not (dashes := [line for line in run if _DASHES.fullmatch(line.text)]):
        return False
    if "dash-rows" in choices or "dash-borders" in choices:
        return "dash-rows" in choices
    length = len(dashes[0].text)
    alike = (line.text for line in run if len(line.text) == length and line.text != dashes[0].text)
    marks = "".join(text[1:-1] for text in alike if _SOLID_ROW.fullmatch(text))
    is_frame, is_in_use = dashes == [run[0], run[-1]], bool(re.search("-(?!1)", marks))
    problem = f"{dashes[0].origin}: these dashes may be a row or a border"
    doubt = TwoReadingsError(problem, "dash-rows", "dash-borders")
    if length == len("|-|"):  # in a column, no other row can show that dashes are in use
        are_rows = not (is_frame and marks.upper().strip("*MX"))
        if run[0] in dashes and run[-1] in dashes and run[1:]:
            choices.warn_of(doubt, "a row" if are_rows else "a border")
        return are_rows
    if is_in_use and not is_frame:
        raise doubt
    if is_in_use or (marks and not is_frame):
        choices.warn_of(doubt, "a border")
    return False
