"""A deduction in plain words, built from its data alone."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.grids.squares import Square
from minebank.engine.hints import Bound, ProofStep
from minebank.engine.player.deductions import Deduction, in_rows
from minebank.engine.player.proofs import Step, proof_of
from minebank.engine.player.wording import MOST_NAMED, WORDS


def explain(deduction: Deduction, name: Callable[[Square], str], noun: str = "mine") -> str:
    """Say why a deduction holds, and name its pattern."""
    return Teller(deduction, name, noun).reason()


def reason(deduction: Deduction, name: Callable[[Square], str], noun: str = "mine") -> str:
    """Return only the middle of a one-sentence reason: no pattern, and no verdict."""
    return Teller(deduction, name, noun).why()


class Teller:
    def __init__(
        self, deduction: Deduction, name: Callable[[Square], str], noun: str = "mine"
    ) -> None:
        self._it, self._name = deduction, name
        self._parts = {
            "mine": noun,
            "mines": f"{noun}s",
            "a_mine": f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}",
            "square": name(deduction.square),
        }
        self._parts["clues"] = self._list(deduction.clues)
        self._steps = proof_of(deduction)
        self._texts = list(self._tell_steps())

    def reason(self) -> str:
        pattern, verdict = self._say(str(self._it.pattern)), self._verdict(self._it.mine)
        if not self._steps:
            return self._say("sentence", pattern=pattern, why=self.why(), verdict=verdict)
        first, *rest = self._texts
        steps = " ".join([self._after_found(first), *map(_capital, rest)])
        end = self._say("end_of_cases" if self._steps[-1].depth else "end", verdict=verdict)
        return self._say("proof", pattern=pattern, steps=steps, end=_capital(end))

    def proof(self) -> tuple[ProofStep, ...]:
        return tuple(
            ProofStep(
                kind=kind,
                depth=depth,
                clue=clue,
                given=given,
                result=result if result.squares else None,
                text=_capital(text),
            )
            for (kind, depth, clue, given, result), text in zip(
                self._steps, self._texts, strict=True
            )
        )

    def why(self) -> str:
        match self._it.pattern:
            case Pattern.SINGLE:
                return self._single()
            case Pattern.ONE_TWO_ONE | Pattern.ONE_TWO_TWO_ONE:
                return self._wall()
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

    def _wall(self) -> str:
        """Tell a run from both ends, so that the square comes last."""
        it = self._it

        def touches(square: Square, other: Square) -> bool:
            return other in it.grid.neighbours(square)

        # A mine is forced from the far end, and a safe square from the near one.
        clues = _in_line(it)
        clues = clues[::-1] if touches(clues[-1], it.square) == it.mine else clues
        one, two, other_two, other_one = clues[0], clues[1], clues[-2], clues[-1]
        wall, other_wall = ([s for s in it.shared if touches(s, at)] for at in (two, other_two))
        why = self._say(
            "wall_121" if two == other_two else "wall_1221",
            one=self._number(one),
            two=self._number(two),
            other_one=self._number(other_one),
            other_two=self._number(other_two),
            wall=self._list(wall),
            shared=self._list([s for s in wall if touches(s, one)]),
            other_shared=self._list([s for s in wall if touches(s, other_one)]),
            first=self._list([s for s in wall if not touches(s, one)]),
        )
        second = self._list([s for s in other_wall if not touches(s, other_one)])
        full = self._number(other_one)
        return why if it.mine else self._say("wall_safe", why=why, second=second, full=full)

    def _count(self) -> str:
        it = self._it
        if not it.mines_left:
            return self._say("found_all" if it.found_mines else "none_left")
        if not it.clues:
            return self._say("found_rest", found=self._found())
        touched = any(it.square in squares for squares in (it.shared, *it.own))
        why = self._say(
            "count_mine" if it.mine else "count_safe" if touched else "count_far",
            left=self._say_of("left", it.mines_left),
            numbers=self._say_of("numbers", len(it.clues)),
        )
        return self._after_found(why)

    def _found(self) -> str:
        found, left = len(self._it.found_mines), self._it.mines_left
        if not found:
            return self._say_of("left", left)
        return self._say_of("found", found, total=found + left, left=left)

    def _after_found(self, rest: str) -> str:
        if self._it.pattern != Pattern.COUNT:
            return rest
        return self._say("found_first", found=self._found(), rest=_capital(rest))

    def _tell_steps(self) -> Iterator[str]:
        case: list[int] = []
        if self._steps:
            yield self._say("suppose", verdict=self._verdict(not self._it.mine))
        for before, step in pairwise(self._steps):
            if step.kind == "suppose":
                first = step.depth > before.depth
                case[step.depth - 1 :] = [1 if first else 2]
                parts = {"case": ".".join(map(str, case)), "bound": self._bounds([step.result])}
                yield self._say("first_case" if first else "second_case", **parts)
            else:
                yield self._follow(step, before.result)

    def _follow(self, step: Step, last: Bound) -> str:
        """Say what a step rests on, unless that was just said, and then what it finds."""
        if step.clue is None:  # the sum stands for the groups
            given = [each for each in step.given if each.least == each.most]
            lead, claim = "with" if given else "alone", self._total(step)
        else:
            given, claim = (
                [each for each in step.given if each != last],
                self._claim(step, step.clue),
            )
            leads = ("next", "with_that") if last in step.given else ("alone", "with")
            lead = leads[bool(given)]
        lead = lead if step.kind == "force" else f"but_{lead}"
        return self._say(lead, given=self._bounds(given), claim=claim)

    def _claim(self, step: Step, at: Square) -> str:
        clue, result = self._number(at), step.result
        if step.kind != "force":
            place = self._it.clues.index(at)
            mines = result.least + self._it.numbers[place] - self._it.needs[place]
            amount = self._say_of("amount", mines)
            return self._say(step.kind if mines else "no_room", clue=clue, amount=amount)
        count, squares = len(result.squares), self._list(result.squares)
        if not result.most:
            return self._say_of("filled", count, clue=clue, squares=squares)
        # A step names only the squares that the proof uses, so the clue may have more mines.
        if result.least == count and all(each.least == each.most for each in step.given):
            return self._say_of("crowded", count, clue=clue, squares=squares)
        return self._say(
            "must_have" if result.least else "can_have", clue=clue, bound=self._bounds([result])
        )

    def _total(self, step: Step) -> str:
        many, mines = step.kind == "too_many", step.result.least
        terms = [term for each in step.given if (term := each.least if many else each.most)]
        others, amount = mines - sum(terms), self._say_of("amount", mines)
        terms += [others] if others else []
        return self._say(
            "total_elsewhere" if others else f"total_{step.kind}",
            sum=self._say("sum", terms=" + ".join(map(str, terms)), amount=amount)
            if terms[1:]
            else amount,
            others=self._say_of("others", others),
            left=self._say_of("left", self._it.mines_left),
        )

    def _bounds(self, bounds: Sequence[Bound]) -> str:
        """Put the squares that are settled together, and then tell each group."""
        mines = in_rows(
            s for each in bounds if each.least == len(each.squares) for s in each.squares
        )
        safe = in_rows(s for each in bounds if not each.most for s in each.squares)
        told = [self._say_of("mines_at", len(mines), squares=self._list(mines))] if mines else []
        told += [self._say("none_at", squares=self._list(safe, "or"))] if safe else []
        for each in bounds:
            if each.most and each.least < len(each.squares):
                amount = self._say_of("amount", each.least or each.most)
                key = "at_least" if each.least else "at_most"
                told.append(self._say(key, amount=amount, squares=self._list(each.squares)))
        return self._join(told)

    def _number(self, clue: Square) -> str:
        number = self._it.numbers[self._it.clues.index(clue)]
        return self._say("number", number=number, clue=self._name(clue))

    def _verdict(self, mine: bool) -> str:
        return self._parts["a_mine"] if mine else self._say("safe")

    def _need(self, clue: int) -> str:
        need = self._it.needs[clue]
        return self._say_of("amount" if need == self._it.numbers[clue] else "amount_more", need)

    def _list(self, squares: Sequence[Square], last: str = "and") -> str:
        names = [self._name(square) for square in squares[:MOST_NAMED]]
        if len(squares) > MOST_NAMED:
            names[-1] = self._say("more", count=len(squares) - MOST_NAMED + 1)
        return self._join(names, last)

    def _join(self, items: Sequence[str], last: str = "and") -> str:
        if len(items) < 2:
            return "".join(items)
        return self._say(last, first=", ".join(items[:-1]), last=items[-1])

    def _say_of(self, key: str, count: int, **parts: object) -> str:
        return self._say(f"{key}_one" if count == 1 else key, count=count, **parts)

    def _say(self, key: str, **parts: object) -> str:
        return WORDS[key].format_map(self._parts | parts)


def _in_line(run: Deduction) -> tuple[Square, ...]:
    """Return a run's clues from end to end. Row by row, a wrapped edge may have cut it in two."""
    numbers = run.numbers
    first = next(at for at, number in enumerate(numbers) if number == numbers[at - 1] == 1)
    return run.clues[first:] + run.clues[:first]


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
