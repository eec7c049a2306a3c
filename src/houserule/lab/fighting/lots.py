"""The dice of a numbered fight, which are the same whichever way it is played."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from houserule.dice.distribution import ways
from houserule.dice.notation import Formula
from houserule.dice.sources import Alike, Dice, Draw
from houserule.lab.traced.kernel.lots import lot, onward, stream_of


@lru_cache(maxsize=256)
def cuts_of(formula: Formula) -> tuple[list[int], list[float]]:
    """The totals, and the lots between which each of them falls."""
    counts = ways(formula)
    everything = sum(counts.values())
    return list(counts), [count / everything for count in accumulate(counts.values(), initial=0)]


def face_for(formula: Formula, share: float) -> int:
    """Its place among the totals."""
    return bisect_right(cuts_of(formula)[1], share) - 1


class Lots(Dice):
    def __init__(self, seed: int, fight: int) -> None:
        super().__init__()
        self._stream = stream_of(seed, fight)

    def next(self) -> float:
        self._stream = onward(self._stream)
        return lot(self._stream)

    def _draw(self, formula: Formula, alike: Alike | None) -> Draw:
        return Draw(formula.text, (), cuts_of(formula)[0][face_for(formula, self.next())])
