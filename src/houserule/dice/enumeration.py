"""Exact odds: run something once for every way in which its dice can fall."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeVar

from houserule import limits
from houserule.dice.distribution import ways
from houserule.dice.notation import Formula
from houserule.dice.sources import Alike, Dice, Draw, Score
from houserule.refusal import Refusal

T = TypeVar("T")
# "faces" tells every total apart, "effects" only those with other consequences, "success" ignores amounts.
Detail = Literal["faces", "effects", "success"]
# Totals that stand for a class of outcomes, and the number of ways to land in that class.
_Branch = tuple[tuple[int, ...], int]


class TooManyOutcomes(Refusal):
    def __init__(self) -> None:
        super().__init__(
            f"That is too much to count exactly (over {limits.OUTCOMES} outcomes); try fewer rolls."
        )


def outcomes(
    run: Callable[[Dice], T], detail: Detail = "effects", enough: int | None = None
) -> Iterator[tuple[Fraction, T]]:
    """Each result of `run` with its exact chance. It runs once for each class of totals, depth first.

    Where several rolls add up an amount, all sums of `enough` or more count as one class.
    """
    path: list[_Fork] = []
    for _ in range(limits.OUTCOMES):
        result = run(_Enumerator(path, detail, 0 if detail == "success" else enough))
        numerator = denominator = 1
        for fork in path:
            numerator *= fork.branches[fork.taken][1]
            denominator *= fork.ways
        yield Fraction(numerator, denominator), result
        while path and path[-1].taken == len(path[-1].branches) - 1:
            path.pop()
        if not path:
            return
        path[-1].taken += 1
    raise TooManyOutcomes


@dataclass(slots=True)
class _Fork:
    branches: list[_Branch]
    ways: int
    taken: int = 0


class _Enumerator(Dice):
    """Follows `path`, and extends it with the first branch of each fork that it has not met."""

    def __init__(self, path: list[_Fork], detail: Detail, enough: int | None) -> None:
        super().__init__()
        self._path = path
        self._detail = detail
        self._enough = enough
        self._depth = 0

    def _draw(self, formula: Formula, alike: Alike | None) -> Draw:
        (total,) = self._follow(lambda: _classes(formula, None if self._detail == "faces" else alike))
        return Draw(formula.text, (), total)

    def roll_each(self, formula: Formula, scores: Sequence[Callable[[int], Score]]) -> list[int]:
        if self._detail == "faces":
            return super().roll_each(formula, scores)
        totals = self._follow(lambda: _convolve(formula, scores, self._enough))
        self.draws += [Draw(formula.text, (), total) for total in totals]
        return list(totals)

    def _follow(self, branch: Callable[[], list[_Branch]]) -> tuple[int, ...]:
        if self._depth == len(self._path):
            branches = branch()
            self._path.append(_Fork(branches, sum(count for _, count in branches)))
        fork = self._path[self._depth]
        self._depth += 1
        return fork.branches[fork.taken][0]


def _classes(formula: Formula, alike: Alike | None) -> list[_Branch]:
    classes: dict[Hashable, _Branch] = {}
    for total, count in ways(formula).items():
        key = total if alike is None else alike(total)
        first, so_far = classes.get(key, ((total,), 0))
        classes[key] = first, so_far + count
    return list(classes.values())


def _convolve(
    formula: Formula, scores: Sequence[Callable[[int], Score]], enough: int | None
) -> list[_Branch]:
    """Add up independent rolls, so that 14 of them cost their distinct sums and not 20**14."""
    sums: dict[tuple[int, int, tuple[str, ...]], _Branch] = {(0, 0, ()): ((), 1)}
    classes = {
        score: [(score(totals[0]), totals, count) for totals, count in _classes(formula, score)]
        for score in set(scores)
    }
    for score in scores:
        so_far, sums = sums, {}
        for scored, total, count in classes[score]:
            more, flag, mark = scored.amount, scored.flags, scored.marks
            for (amount, flags, marks), (totals, weight) in so_far.items():
                key = (
                    amount + more if enough is None else min(amount + more, enough),
                    flags | flag,
                    tuple(sorted(marks + mark)) if mark else marks,
                )
                met = sums.get(key)
                sums[key] = (met[0], met[1] + weight * count) if met else (totals + total, weight * count)
            if len(sums) > limits.OUTCOMES:
                raise TooManyOutcomes
    return list(sums.values())
