"""Many fights at once, a column of integers each, drawn by lot or split every way that they can go."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from houserule.lab.arrays import UNKNOWN, Floats, Ints, pick
from houserule.lab.tables import BIT_MASK, SLOTS, STATE_SHIFT, Tables, TooLarge

# The rows after those of the PCs' states. The last four hold a bit for each PC, except IDLE, which is a flag.
LINEUP, IDLE, STANDING, EARLY, FELL = range(-5, 0)
_MORE_ROWS = 5
_LOTS = 2**32
# Paths less likely than this are dropped. All of them together are less than a float's rounding of 1.
_NEGLIGIBLE = 1e-22


@cache
def _standing(pcs: int) -> tuple[Ints, Ints]:
    """By set of standing PCs: how many there are, and (at `pcs` times the set) their places."""
    bits = np.arange(1 << pcs)[:, None] >> np.arange(pcs) & 1
    return bits.sum(axis=1), np.argsort(1 - bits, axis=1, kind="stable").ravel()


class Crowd(ABC):
    def __init__(self, tables: Tables, size: int, weights: Floats | None) -> None:
        self.tables = tables
        self.pcs = len(tables.first_states)
        self.cells = np.zeros((self.pcs + _MORE_ROWS, size), np.int64)
        self.cells[: self.pcs] = np.array(tables.first_states)[:, None]
        standing = (not tables.shapes[state].down for state in tables.first_states)
        self.cells[STANDING] = sum(stands << place for place, stands in enumerate(standing))
        # None where each column is one fight.
        self.weights = weights

    @property
    def size(self) -> int:
        return int(self.cells.shape[1])

    @property
    def weight(self) -> float:
        return self.size if self.weights is None else float(self.weights.sum())

    def weigh(self, which: NDArray[np.bool_]) -> float:
        return int(np.count_nonzero(which)) if self.weights is None else float(self.weights[which].sum())

    def where(self, which: NDArray[np.bool_]) -> Self:
        part = object.__new__(type(self))
        part.__dict__.update(self.__dict__)
        part.keep(np.flatnonzero(which))
        return part

    def keep(self, columns: Ints) -> None:
        self.cells = self.cells.take(columns, axis=1, mode="clip")
        self.weights = None if self.weights is None else self.weights[columns]

    def join(self, others: list[Self]) -> None:
        self.cells = np.concatenate([self.cells, *(other.cells for other in others)], axis=1)
        if self.weights is not None:
            more = (other.weights for other in others if other.weights is not None)
            self.weights = np.concatenate([self.weights, *more])

    def ask(self, pc: int, questions: Ints) -> Ints:
        """Put a question to one PC of each fight. Returns the outcomes, for the columns as they now are."""
        outcomes, _ = self._answer(self.tables.row(self.cells[pc], questions))
        np.right_shift(outcomes, STATE_SHIFT, out=self.cells[pc])
        self.cells[STANDING] ^= outcomes & BIT_MASK
        return outcomes

    def ask_target(self, questions: Ints, *, at_random: bool) -> None:
        """Put it to one of the standing PCs."""
        counts, places = _standing(self.pcs)
        choices: Ints | int = 0
        if at_random:
            choices, questions = self._choose(pick(counts, self.cells[STANDING]), questions)
        targets = pick(places, self.cells[STANDING] * self.pcs + choices)
        cells = targets * self.size + np.arange(self.size)
        outcomes, sources = self._answer(self.tables.row(pick(self.cells.ravel(), cells), questions))
        if sources is not None:
            cells = targets[sources] * self.size + np.arange(self.size)
        self.cells.ravel()[cells] = outcomes >> STATE_SHIFT
        self.cells[STANDING] ^= outcomes & BIT_MASK

    def merge(self) -> None:  # noqa: B027
        """Called after each roll has been settled."""

    @abstractmethod
    def _answer(self, rows: Ints) -> tuple[Ints, Ints | None]:
        """An outcome for each column and, if the columns were split, where each came from."""

    @abstractmethod
    def _choose(self, counts: Ints, questions: Ints) -> tuple[Ints, Ints]:
        """A number below each count, evenly, and the questions for the columns as they now are."""


class Sample(Crowd):
    def __init__(self, tables: Tables, size: int, generator: np.random.BitGenerator) -> None:
        super().__init__(tables, size, None)
        self._generator = generator

    def _lots(self) -> NDArray[np.uint32]:
        """Raw bits are several times cheaper than any of NumPy's distributions."""
        return self._generator.random_raw((self.size + 1) // 2).view(np.uint32)[: self.size]

    def _answer(self, rows: Ints) -> tuple[Ints, None]:
        tables, lots = self.tables, self._lots()
        slots = rows * SLOTS
        slots += lots // np.uint32(_LOTS // SLOTS + 1)
        outcomes = pick(tables.slots.room, slots)
        if outcomes.min() == UNKNOWN:
            shared = np.flatnonzero(outcomes == UNKNOWN)
            found = tables.cuts.values.searchsorted(rows[shared] + lots[shared] / _LOTS, side="right")
            outcomes[shared] = tables.outcomes.room[found]
        return outcomes, None

    def _choose(self, counts: Ints, questions: Ints) -> tuple[Ints, Ints]:
        counts *= self._lots()
        counts >>= 32
        return counts, questions


class Spread(Crowd):
    """Every position that the fight can be in, with its chance."""

    weights: Floats

    def __init__(self, tables: Tables, most_positions: int) -> None:
        super().__init__(tables, 1, np.ones(1))
        self._most = most_positions

    def _split(self, counts: Ints) -> tuple[Ints, Ints]:
        """Repeat each column. Returns where each new one came from, and which copy it is."""
        if counts.sum() > SLOTS * self._most:
            raise self._too_large()
        sources = np.repeat(np.arange(self.size), counts)
        self.keep(sources)
        return sources, np.arange(self.size) - (counts.cumsum() - counts)[sources]

    def _answer(self, rows: Ints) -> tuple[Ints, Ints]:
        tables = self.tables
        sources, copies = self._split(tables.counts.room[rows])
        places = tables.starts.room[rows][sources] + copies
        self.weights *= tables.chances.room[places]
        return tables.outcomes.room[places], sources

    def _choose(self, counts: Ints, questions: Ints) -> tuple[Ints, Ints]:
        counts = np.where(questions == 0, 1, np.maximum(counts, 1))
        sources, copies = self._split(counts)
        self.weights /= counts[sources]
        return copies, questions[sources]

    def merge(self) -> None:
        """Add up the columns that are alike."""
        keys, span = np.zeros(self.size, np.int64), 1
        for row in self.cells:
            if (values := int(row.max()) + 1) > 1:
                if span * values >= 2**62:
                    keys, span = np.unique(keys, return_inverse=True)[1], self.size
                keys, span = keys * values + row, span * values
        if span > 16 * self.size:
            keys, span = np.unique(keys, return_inverse=True)[1], self.size
        weights, columns = np.bincount(keys, self.weights, span).astype(float), np.empty(span, np.int64)
        columns[keys] = np.arange(self.size)
        kept = np.flatnonzero(weights > _NEGLIGIBLE)
        self.cells, self.weights = self.cells.take(columns[kept], axis=1), weights[kept]
        if self.size > self._most:
            raise self._too_large()

    def _too_large(self) -> TooLarge:
        return TooLarge(f"it can be in over {self._most:,} positions at once")
