"""Numbers that note what is asked of them.

An attack does not care that Might is 31, only that it is at least 8. The engine is given these in place of
Pools, health and the like. Arithmetic gives another of them, and a comparison becomes a test in a tree.
Whatever needs the very value, such as `int`, `str` or `hash`, pins it with one more test. Neither class
derives from `int`, so an operation that is missing here fails loudly.
"""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import repeat
from typing import Any

# Cells and their factors, by address. The kernel can add up two.
Terms = tuple[tuple[int, int], ...]
HUGE = 10**12
_ANYTHING = (-HUGE, HUGE)
_MOST_TERMS = 2
_MOST_TABULATED = 256


class Knowledge(ABC):
    """What the tests so far say of the cells. A question that they do not settle becomes a test."""

    def __init__(self, cells: Any) -> None:
        self.cells = cells
        self.bounds: dict[Terms, tuple[int, int]] = {}

    @abstractmethod
    def test(self, terms: Terms, bound: int, *, holds: bool) -> None: ...

    @abstractmethod
    def switch(self, terms: Terms, value: int) -> None: ...

    def value(self, terms: Terms) -> int:
        return sum([self.cells[cell] * factor for cell, factor in terms])

    def span(self, terms: Terms) -> tuple[int, int]:
        low, high = self.bounds.get(terms, _ANYTHING)
        if len(terms) > 1 or terms[0][1] != 1:
            least = most = 0
            for cell, factor in terms:
                one, other = self.span(((cell, 1),))
                least += factor * (one if factor > 0 else other)
                most += factor * (other if factor > 0 else one)
            return (max(low, least), min(high, most)) if terms in self.bounds else (least, most)
        return low, high

    def learn(self, terms: Terms, low: int, high: int) -> None:
        known = self.bounds.get(terms)
        self.bounds[terms] = (max(low, known[0]), min(high, known[1])) if known else (low, high)

    def is_at_most(self, terms: Terms, bound: int) -> bool:
        if (factor := terms[0][1]) < 0:
            return not self.is_at_most(tuple([(cell, -each) for cell, each in terms]), -bound - 1)
        if factor > 1 and len(terms) == 1:
            terms, bound = ((terms[0][0], 1),), bound // factor
        low, high = self.span(terms)
        if high <= bound or low > bound:
            return high <= bound
        holds = self.value(terms) <= bound
        self.test(terms, bound, holds=holds)
        self.bounds[terms] = (low, bound) if holds else (bound + 1, high)
        return holds

    def pin(self, terms: Terms) -> int:
        if (factor := terms[0][1]) < 0:
            return -self.pin(tuple([(cell, -each) for cell, each in terms]))
        if factor > 1 and len(terms) == 1:
            return factor * self.read(terms[0][0])
        low, high = self.span(terms)
        if low != high:
            low = self.value(terms)
            self.switch(terms, low)
            self.bounds[terms] = low, low
        return low

    def read(self, cell: int) -> int:
        return self.pin(((cell, 1),))


def _both_ways(work: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    def forward(self: "Number", other: Any) -> Any:
        return self.combined(other, work)

    def backward(self: "Number", other: Any) -> Any:
        return self.combined(other, lambda one, two: work(two, one))

    return forward, backward


class Number:
    """All that can be done with a traced number, in the slowest way that is right."""

    __slots__ = ()

    def pinned(self) -> Any:
        raise NotImplementedError

    def curve(self) -> "Curve | None":
        raise NotImplementedError

    def combined(self, other: Any, work: Callable[[Any, Any], Any]) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        if (mine := self.curve()) is None:
            return work(self.pinned(), other)
        theirs = other.curve() if isinstance(other, Number) else None
        try:
            if theirs is not None and theirs.cell == mine.cell:
                values = list(map(work, mine.values, theirs.values))
            else:
                other = plain(other)
                values = list(map(work, mine.values, repeat(other)))
        except ArithmeticError:
            return work(self.pinned(), plain(other))
        return mine.giving(values)

    def mapped(self, work: Callable[[Any], Any]) -> Any:
        if (mine := self.curve()) is None:
            return work(self.pinned())
        return mine.giving(list(map(work, mine.values)))

    def compared(self, other: Any, work: Callable[[Any, Any], bool]) -> Any:
        answer = self.combined(other, work)
        return answer.pinned() if isinstance(answer, Number) else answer

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __lt__(self, other: Any) -> Any:
        return self.compared(other, operator.lt)

    def __le__(self, other: Any) -> Any:
        return self.compared(other, operator.le)

    def __gt__(self, other: Any) -> Any:
        return self.compared(other, operator.gt)

    def __ge__(self, other: Any) -> Any:
        return self.compared(other, operator.ge)

    def __eq__(self, other: object) -> Any:
        return self.compared(other, operator.eq)

    def __bool__(self) -> bool:
        return not self == 0  # noqa: SIM201

    def __pos__(self) -> Any:
        return self

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return self if self >= 0 else -self

    def __floor__(self) -> Any:
        return self.mapped(math.floor)

    def __ceil__(self) -> Any:
        return self.mapped(math.ceil)

    def __trunc__(self) -> Any:
        return self.mapped(math.trunc)

    def __round__(self, digits: int | None = None) -> Any:
        return self.mapped(lambda value: _whole_if_it_is(round(value, digits)))

    def is_integer(self) -> bool:
        """Asked only to make an int of a whole float, which rounding has done here without pinning it."""
        return False

    def __int__(self) -> int:
        return int(self.pinned())

    def __index__(self) -> int:
        return operator.index(self.pinned())

    def __float__(self) -> float:
        return float(self.pinned())

    def __hash__(self) -> int:
        return hash(self.pinned())

    def __repr__(self) -> str:
        return repr(self.pinned())

    def __format__(self, spec: str) -> str:
        return format(self.pinned(), spec)


class Sum(Number):
    """A whole number: a constant, and a cell or two with their factors."""

    __slots__ = ("constant", "known", "terms")

    def __init__(self, known: Knowledge, terms: Terms, constant: int = 0) -> None:
        self.known, self.terms, self.constant = known, terms, constant

    # `isinstance` asks for this, so the engine takes it for what it stands for.
    __class__ = int  # type: ignore[assignment]

    def pinned(self) -> int:
        return self.known.pin(self.terms) + self.constant

    def curve(self) -> "Curve | None":
        (cell, factor), *others = self.terms
        low, high = self.known.span(((cell, 1),))
        if others or high - low >= _MOST_TABULATED:
            return None
        first = self.constant + factor * low
        return Curve(self.known, cell, low, list(range(first, first + factor * (high - low + 1), factor)))

    def _plus(self, other: "Sum", sign: int) -> Any:
        known, factors = self.known, dict(self.terms)
        for cell, factor in other.terms:
            factors[cell] = factors.get(cell, 0) + sign * factor
        terms, constant = [term for term in factors.items() if term[1]], self.constant + sign * other.constant
        while len(terms) > _MOST_TERMS:
            cell, factor = narrowest = min(
                terms, key=lambda term: -operator.sub(*known.span(((term[0], 1),)))
            )
            terms.remove(narrowest)
            constant += factor * known.read(cell)
        return Sum(known, tuple(sorted(terms)), constant) if terms else constant

    def __add__(self, other: Any) -> Any:
        if type(other) in _WHOLE:
            return Sum(self.known, self.terms, self.constant + other)
        return self._plus(other, 1) if type(other) in SUMS else self.combined(other, operator.add)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if type(other) in _WHOLE:
            return Sum(self.known, self.terms, self.constant - other)
        return self._plus(other, -1) if type(other) in SUMS else self.combined(other, operator.sub)

    def __rsub__(self, other: Any) -> Any:
        return self * -1 + other

    def __mul__(self, other: Any) -> Any:
        if type(other) in _WHOLE:
            terms = tuple([(cell, factor * other) for cell, factor in self.terms])
            return Sum(self.known, terms, self.constant * other) if other else 0
        # Such as a text that is repeated.
        return self.combined(other, operator.mul) if isinstance(other, int | float) else self.pinned() * other

    __rmul__ = __mul__

    def __floordiv__(self, other: Any) -> Any:
        if type(other) is not int or other <= 0:
            return self.combined(other, operator.floordiv)
        quotient = (self.known.value(self.terms) + self.constant) // other
        for bound in (quotient * other - 1, (quotient + 1) * other - 1):
            self.known.is_at_most(self.terms, bound - self.constant)
        return quotient

    def __mod__(self, other: Any) -> Any:
        is_plain = type(other) is int and other > 0
        return self - self // other * other if is_plain else self.combined(other, operator.mod)

    def __le__(self, other: Any) -> Any:
        if type(other) in _PLAIN:
            return self.known.is_at_most(self.terms, math.floor(other) - self.constant)
        return self - other <= 0 if isinstance(other, Number) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        if type(other) in _PLAIN:
            return self.known.is_at_most(self.terms, math.ceil(other) - 1 - self.constant)
        return self - other < 0 if isinstance(other, Number) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return not self <= other

    def __ge__(self, other: Any) -> Any:
        return not self < other

    def __eq__(self, other: object) -> Any:
        return self is other or (isinstance(other, int | float) and self <= other and not self < other)

    __hash__ = Number.__hash__

    def __floor__(self) -> "Sum":
        return self

    __ceil__ = __trunc__ = __floor__

    def __round__(self, digits: int | None = None) -> "Sum":
        return self


class Ahead(Sum):
    """When a condition runs out, in a move before which the kernel has found that this is still to come."""

    __slots__ = ("now",)
    now: Any

    def __lt__(self, other: Any) -> Any:
        return other is not self.now and super().__lt__(other)

    def __eq__(self, other: object) -> Any:
        return other is not self.now and super().__eq__(other)

    __hash__ = Number.__hash__


class Curve(Number):
    """Any other function of one cell, as its value for each that the cell can hold."""

    __slots__ = ("all_values", "cell", "known", "start")

    def __init__(self, known: Knowledge, cell: int, start: int, values: list[Any]) -> None:
        self.known, self.cell, self.start, self.all_values = known, cell, start, values

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return float if float in map(type, self.all_values) else int

    @property
    def values(self) -> list[Any]:
        """Those that the tests so far leave possible."""
        low, high = self.known.span(((self.cell, 1),))
        return self.all_values[low - self.start : high - self.start + 1]

    def curve(self) -> "Curve":
        return self

    def giving(self, values: list[Any]) -> Any:
        if values.count(values[0]) == len(values):
            return values[0]
        return Curve(self.known, self.cell, self.known.span(((self.cell, 1),))[0], values)

    def pinned(self) -> Any:
        """Tests that the cell is within the stretch that gives the same."""
        values, terms = self.all_values, ((self.cell, 1),)
        low = high = self.known.value(terms) - self.start
        while low and values[low - 1] == values[high]:
            low -= 1
        while high + 1 < len(values) and values[high + 1] == values[low]:
            high += 1
        self.known.is_at_most(terms, self.start + low - 1)
        self.known.is_at_most(terms, self.start + high)
        return values[low]


SUMS = (Sum, Ahead)
_WHOLE, _PLAIN = (int, bool), (int, bool, float)


def _whole_if_it_is(value: float) -> float:
    return int(value) if value == int(value) else value


def plain(value: Any) -> Any:
    return value.pinned() if isinstance(value, Number) else value
