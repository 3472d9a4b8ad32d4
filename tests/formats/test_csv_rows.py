import pytest

from minebank.engine.errors import BadInputError
from minebank.formats.tables.csv_rows import csv_rows


def rows(text):
    return list(csv_rows(text, "a.csv", 2, ","))


def test_rows_keep_their_lines_and_their_text():
    text = 'Title\nid,name\n1, "Ann" \n,,\nID,Name\n2,"two\nlines"\n3,"Boss" level\n4,"a"" ,b"'
    assert rows(text) == [
        (2, ["id", "name"]),
        (3, ["1", "Ann "]),
        (6, ["2", "two\nlines"]),
        (8, ["3", "Boss level"]),
        (9, ["4", 'a" ,b']),
    ]


@pytest.mark.parametrize("rest", ["", "\n", "\n2,Bo\n", '\n2,"Bo"\n'])
def test_a_quote_that_is_never_closed_swallows_no_row(rest):
    with pytest.raises(BadInputError, match=r"a\.csv, line 3\b"):
        rows(f'Title\nid,name\n1,"Ann{rest}')
