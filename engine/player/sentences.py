"""A deduction in plain words, built from its data alone."""

from collections.abc import Callable, Sequence

from minebank.engine.board import Square
from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.player.deductions import Deduction, in_rows

MOST_NAMED = 8  # a longer list is cut short

# The JavaScript package's English is this table too. `{a_mine}` and `{mines}` take the noun.
WORDS = {
    "sentence": "By {pattern}: {why}, so {square} is {verdict}.",
    "safe": "safe",
    "single": "a single clue",
    "1-1": "the 1-1 pattern",
    "1-2": "the 1-2 pattern",
    "1-2-1": "the 1-2-1 pattern",
    "1-2-2-1": "the 1-2-2-1 pattern",
    "1-1r": "the 1-1r pattern, a reduced 1-1",
    "1-2r": "the 1-2r pattern, a reduced 1-2",
    "hole": "the hole pattern",
    "triangle": "the triangle pattern",
    "three": "three clues together",
    "chain": "a chain of clues",
    "count": "the {mine} count",
    "zero": "{clue} shows 0",
    "full_one": "{clue} shows {number} and already touches the {mine} at {known}",
    "full": "{clue} shows {number} and already touches the {mines} at {known}",
    "no_choice_one": "{clue} shows {number} and its only unopened neighbour is {hidden}",
    "no_choice": "{clue} shows {number} and its only unopened neighbours are {hidden}",
    "pair_mine": "{clue} needs {need}, but {other} allows only {allowed} among {shared}, which "
    "leaves just {own}",
    "pair_inside": "{other} needs {other_need} among {shared}, which is all that {clue} {needs}",
    "pair_overlap": "{other} needs {other_need} and at least {least} of them must lie among "
    "{shared}, which is all that {clue} {needs}",
    "needs": "needs",
    "still_needs": "still needs",
    "amount_one": "1 {mine}",
    "amount": "{count} {mines}",
    "amount_more_one": "1 more {mine}",
    "amount_more": "{count} more {mines}",
    "run_121": "the {mines} of {clues} can only lie beside the two 1s",
    "run_1221": "the {mines} of {clues} can only lie beside the two 2s",
    "search_mine": "the numbers at {clues} cannot all be met without {a_mine} at {square}",
    "search_safe": "the numbers at {clues} cannot all be met with {a_mine} at {square}",
    "none_left": "no {mines} are left to find",
    "all_left": "there are just as many undecided squares as {mines} left to find",
    "count_mine": "exactly {left}, and that total cannot fit {numbers} without {a_mine} at "
    "{square}",
    "count_safe": "exactly {left}, and that total cannot fit {numbers} with {a_mine} at {square}",
    "count_far": "only {left}, and that many must lie around {numbers}",
    "left_one": "1 {mine} is left to find",
    "left": "{count} {mines} are left to find",
    "numbers_one": "the number at {clues}",
    "numbers": "the numbers at {clues}",
    "and": "{first} and {last}",
    "more": "{count} more",
}


def explain(deduction: Deduction, name: Callable[[Square], str], noun: str = "mine") -> str:
    """Say in one sentence why a deduction holds, and name its pattern."""
    return _Teller(deduction, name, noun).sentence()


def reason(deduction: Deduction, name: Callable[[Square], str], noun: str = "mine") -> str:
    """Return only the middle of that sentence: no pattern, and no verdict."""
    return _Teller(deduction, name, noun).why()


class _Teller:
    def __init__(self, deduction: Deduction, name: Callable[[Square], str], noun: str) -> None:
        self._it, self._name = deduction, name
        self._parts = {
            "mine": noun,
            "mines": f"{noun}s",
            "a_mine": f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}",
            "square": name(deduction.square),
        }
        self._parts["clues"] = self._list(deduction.clues)

    def sentence(self) -> str:
        verdict = self._parts["a_mine"] if self._it.mine else self._say("safe")
        pattern = self._say(str(self._it.pattern))
        return self._say("sentence", pattern=pattern, why=self.why(), verdict=verdict)

    def why(self) -> str:
        match self._it.pattern:
            case Pattern.SINGLE:
                return self._single()
            case Pattern.ONE_TWO_ONE:
                return self._say("run_121")
            case Pattern.ONE_TWO_TWO_ONE:
                return self._say("run_1221")
            case Pattern.THREE | Pattern.CHAIN:
                return self._say("search_mine" if self._it.mine else "search_safe")
            case Pattern.COUNT:
                return self._count()
            case _:
                return self._pair()

    def _single(self) -> str:
        it = self._it
        parts = {"clue": self._name(it.clues[0]), "number": it.numbers[0]}
        if it.mine:
            hidden = in_rows([*it.own[0], *it.known_mines])
            return self._say_of("no_choice", len(hidden), hidden=self._list(hidden), **parts)
        if it.known_mines:
            return self._say_of("full", it.numbers[0], known=self._list(it.known_mines), **parts)
        return self._say("zero", **parts)

    def _pair(self) -> str:
        it = self._it
        near, far = (0, 1) if it.square in it.own[0] else (1, 0)
        parts = {
            "clue": self._name(it.clues[near]),
            "other": self._name(it.clues[far]),
            "shared": self._list(it.shared),
        }
        if it.mine:
            need, own = self._need(near), self._list(it.own[near])
            return self._say("pair_mine", need=need, allowed=it.needs[far], own=own, **parts)
        return self._say(
            "pair_overlap" if it.own[far] else "pair_inside",
            other_need=self._need(far),
            least=it.needs[near],
            needs=self._say("needs" if it.needs[near] == it.numbers[near] else "still_needs"),
            **parts,
        )

    def _count(self) -> str:
        it = self._it
        if not (it.mines_left and it.clues):
            return self._say("all_left" if it.mines_left else "none_left")
        touched = any(it.square in squares for squares in (it.shared, *it.own))
        return self._say(
            "count_mine" if it.mine else "count_safe" if touched else "count_far",
            left=self._say_of("left", it.mines_left),
            numbers=self._say_of("numbers", len(it.clues)),
        )

    def _need(self, clue: int) -> str:
        need = self._it.needs[clue]
        return self._say_of("amount" if need == self._it.numbers[clue] else "amount_more", need)

    def _list(self, squares: Sequence[Square]) -> str:
        names = [self._name(square) for square in squares[:MOST_NAMED]]
        if len(squares) > MOST_NAMED:
            names[-1] = self._say("more", count=len(squares) - MOST_NAMED + 1)
        if len(names) < 2:
            return "".join(names)
        # Commas between names such as 3,4 would be hard to read.
        between = "; " if "," in names[0] else ", "
        return self._say("and", first=between.join(names[:-1]), last=names[-1])

    def _say_of(self, key: str, count: int, **parts: object) -> str:
        return self._say(f"{key}_one" if count == 1 else key, count=count, **parts)

    def _say(self, key: str, **parts: object) -> str:
        return WORDS[key].format_map(self._parts | parts)
