"""The way on from a refusal: each `read_as` that might help is tried, and offered if it does."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeAlias, TypeVar

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ReadingError

Found = TypeVar("Found")
Cure: TypeAlias = tuple[str, ...]  # words that are needed together

_MOST_TRIALS, _MOST_WORDS, _MOST_OFFERS = 24, 3, 4
_BYTES_OF_TRIALS = 2**22  # a refusal must stay quick, so a large file gets few trials, or none


def advised(
    read: Callable[[Choices], Iterable[Found]], choices: Choices, size: int, meanings: list[str]
) -> Iterator[Found]:
    """Yield what `read` finds in `size` bytes. A strange mark may have these `meanings`."""
    count = 0
    try:
        for found in read(choices):
            yield found
            count += 1
    except ReadingError as error:
        trials = min(_MOST_TRIALS, _BYTES_OF_TRIALS // (size + 1))

        def attempt(tried: Choices) -> bool:
            return bool(list(islice(read(tried), count + 1)))

        words = _candidates(error, meanings)
        if len(words) <= trials:
            cures = _cures(attempt, choices, words, meanings, trials)
        else:
            cures = [(word,) for word in error.offers]
        error.args = (f"{error}{_offering(cures, choices)}",)
        raise


def _offering(cures: list[Cure], choices: Choices) -> str:
    """Return the end of a message that offers these cures."""
    # Leaving out a line is the last resort, since it may be a row.
    keeping = [cure for cure in cures if not any(word.startswith("skip=") for word in cure)]
    offers = " or ".join(
        " ".join(option("read_as", word) for word in cure)
        for cure in (keeping or cures[:1])[:_MOST_OFFERS]
    )
    lead = "choose with" if keeping else "if it is no part of a board, leave it out with"
    where = ", which audit, import and hint take" if choices.read_as is None else ""
    return f"; {lead} {offers}{where}" if cures else ""


def _candidates(error: ReadingError, meanings: list[str]) -> list[str]:
    marks = [f"{meaning}={mark}" for meaning in meanings if (mark := error.mark) not in "S"]
    by_line = [f"{'hidden' if 'hidden' in meanings else 'safe'}=blank", f"skip={error.line}"]
    return list(dict.fromkeys([*error.offers, *marks, *by_line * bool(error.line)]))


def _cures(
    attempt: Callable[[Choices], bool],
    choices: Choices,
    words: list[str],
    meanings: list[str],
    trials: int,
) -> list[Cure]:
    """Return the shortest cures. A word that leads to another refusal is followed up."""
    cures: list[Cure] = []
    tries: list[tuple[Cure, Choices]] = [((word,), choices.trying(word.lower())) for word in words]
    for cure, tried in islice(tries, trials):  # which grows meanwhile
        if cures and len(cure) > len(cures[0]):
            break
        try:
            cures += [cure] * attempt(tried)
        except ReadingError as error:
            more = [word for word in _candidates(error, meanings) if word.lower() not in tried]
            tries += [
                ((*cure, word), tried.trying(word.lower()))
                for word in more
                if len(cure) < _MOST_WORDS
            ]
        except BadInputError:
            pass
    return cures
