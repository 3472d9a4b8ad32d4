"""Quality reports: whether a bank is fit to ship, and what it is like.

tally     the counts from one pass over a whole bank
sample    evenly spaced rows of a bank, so few that memory stays flat
fresh     boards drawn now, from the bank's settings and another seed
measure   a number that each board has, such as its 3BV or its mines on the edge
group     boards that are interchangeable if the bank is fair
gap       how far a measure is from what chance gives, in standard errors (sigma)
"""

from pathlib import Path

PAGE, NUMBERS = "report.html", "report.json"
# What every version has put in each, by which a rerun knows that it may replace them.
SIGNATURES = {PAGE: b"Made by minebank", NUMBERS: b'"fresh_boards"'}


def default_folder(bank: Path) -> Path:
    """Return where a bank's report goes by default."""
    return Path("reports") / bank.stem
