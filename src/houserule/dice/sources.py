"""Where faces come from. Rules ask a source and never draw for themselves."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence

from msgspec import Struct

from houserule.dice.notation import Formula
from houserule.refusal import Refusal


class Draw(Struct, frozen=True):
    """Dice that were rolled. `faces` is empty when only the total was chosen."""

    dice: str
    faces: tuple[int, ...]
    total: int


class Score(Struct, frozen=True):
    """All that one roll of several contributes: amounts add up, flags are or-ed, and marks are collected."""

    amount: int = 0
    flags: int = 0
    marks: tuple[str, ...] = ()


Alike = Callable[[int], Hashable]


class Dice(ABC):
    def __init__(self) -> None:
        self.draws: list[Draw] = []

    @abstractmethod
    def _draw(self, formula: Formula, alike: Alike | None) -> Draw: ...

    def roll(self, formula: Formula, alike: Alike | None = None) -> int:
        """The total. Totals for which `alike` gives the same value must have the same consequences."""
        draw = self._draw(formula, alike)
        self.draws.append(draw)
        return draw.total

    def roll_each(self, formula: Formula, scores: Sequence[Callable[[int], Score]]) -> list[int]:
        """A total for each of several independent rolls, whose consequences follow from their scores."""
        return [self.roll(formula) for _ in scores]

    def roll_for_amount(self, formula: Formula, score: Callable[[int], Score]) -> tuple[int, int | None]:
        """One such roll. If its score's amount comes with it, that must not be worked out from the total."""
        return self.roll_each(formula, [score])[0], None


class Seeded(Dice):
    def __init__(self, generator: random.Random) -> None:
        super().__init__()
        self._generator = generator

    def _draw(self, formula: Formula, alike: Alike | None) -> Draw:
        randrange = self._generator.randrange
        return Draw(formula.text, *formula.throw(lambda sides: randrange(sides) + 1))


class Typed(Dice):
    """The faces of real dice, in the order in which the rules roll them."""

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__()
        self.unused = tuple(faces)

    def _draw(self, formula: Formula, alike: Alike | None) -> Draw:
        short = len(formula.sides) - len(self.unused)

        def next_face(sides: int) -> int:
            if short > 0 or not self.unused:
                raise Refusal(
                    f"The real dice have too few faces: add {max(1, short)} more, for {formula.text}.",
                    code="missing",
                    key="dice",
                )
            face, self.unused = self.unused[0], self.unused[1:]
            # A d10 shows 0 for its 10, and a pair of them 00 for 100.
            if not face and sides in (10, 100):
                return sides
            if not 1 <= face <= sides:
                raise Refusal(
                    f"A d{sides} cannot show {face}: its faces run from 1 to {sides}.",
                    code="invalid",
                    key="dice",
                )
            return face

        return Draw(formula.text, *formula.throw(next_face))


class Replayed(Dice):
    """Earlier draws over again. Where the rules now ask for other dice, `fresh` supplies them."""

    def __init__(self, earlier: Sequence[Draw], fresh: Dice) -> None:
        super().__init__()
        self._earlier = list(earlier)
        self._fresh = fresh

    def _draw(self, formula: Formula, alike: Alike | None) -> Draw:
        for place, draw in enumerate(self._earlier):
            if draw.dice == formula.text:
                return self._earlier.pop(place)
        self._fresh.roll(formula, alike)
        return self._fresh.draws[-1]
