"""Reading what a person typed, as the commands do."""

import re

from minebank.formats.choices import parse_choices
from minebank.formats.reading import read_data
from minebank.formats.text.positions import read_position


def read(text, *read_as):
    found = read_data(text.encode(), "file", choices=parse_choices(read_as))
    return [each.board for each in found]


def read_shown(text, *read_as):
    return read_position(text + "\n" * ("\n" not in text), parse_choices(read_as))


def offers(error):
    """Return each list of words that a refusal offers."""
    parts = str(error).split(" or ")
    return [words for part in parts if (words := re.findall("read_as='(.*?)'", part))]


def cells(board, mine, zero="0", safe=None):
    return [
        [mine if number < 0 else safe or (str(number) if number else zero) for number in row]
        for row in board.numbers.tolist()
    ]
