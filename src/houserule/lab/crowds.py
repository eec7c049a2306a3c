"""Many fights at once, a column of integers each, drawn by lot or split every way that they can go."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import copy
from functools import cache
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import NDArray

from houserule import limits
from houserule.lab.arrays import UNKNOWN, Floats, Ints, TooLarge, look_up
from houserule.lab.tables import SLOTS, STATE_SHIFT, Tables

# The rows after those of the PCs' states. A PC has a bit in STANDING, and one in FLAGS for acting early.
LINEUP, STANDING, FLAGS = range(-3, 0)
# Above the PCs' bits in FLAGS: someone has been down; whoever's turn it is loses it; the fight goes on.
FELL, IDLE, GOING = (1 << limits.LAB_PCS + place for place in range(3))
_MORE_ROWS = 3
_LOTS = 2**32
# A fraction of this many bits, times the number of PCs, still fits in a cell.
_CHOICE_BITS = 26
# So many fights stay in the processor's cache for a round. Changing it changes what a seed gives.
_CHUNK = 40_000
# Paths less likely than this are dropped. All of them together are less than a float's rounding of 1.
_NEGLIGIBLE = 1e-22


@cache
def _places(pcs: int) -> Ints:
    """The places of each set of standing PCs, at `pcs` times the set."""
    bits = np.arange(1 << pcs)[:, None] >> np.arange(pcs) & 1
    return np.argsort(1 - bits, axis=1, kind="stable").astype(np.int32).ravel()


class Crowd(ABC):
    def __init__(self, tables: Tables, size: int, weights: Floats | None) -> None:
        self.tables = tables
        self.pcs = len(tables.first_states)
        self.cells = np.zeros((self.pcs + _MORE_ROWS, size), np.int32)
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
        return self.part(np.flatnonzero(which))

    def part(self, columns: Ints) -> Self:
        part = copy(self)
        part.keep(columns)
        return part

    def parts(self, columns: Ints) -> Iterator[Self]:
        """Those columns, in crowds of a size that is quick to work on."""
        yield self.part(columns)

    def keep(self, columns: Ints) -> None:
        self.cells = self.cells.take(columns, axis=1)
        self.weights = None if self.weights is None else self.weights[columns]

    def gather(self, parts: list[Self]) -> None:
        """Hold the columns of these crowds, in place of its own."""
        self.cells = np.concatenate([part.cells for part in parts], axis=1)
        if self.weights is not None:
            self.weights = np.concatenate([part.weights for part in parts if part.weights is not None])

    def ask(self, pc: int, questions: Ints) -> Ints:
        """Put a question to one PC of each fight. Returns the outcomes, for the columns as they now are."""
        outcomes, _ = self._answer(self.tables.row(self.cells[pc], questions))
        np.right_shift(outcomes, STATE_SHIFT, out=self.cells[pc])
        self.cells[STANDING] ^= (outcomes & 1) << pc
        return outcomes

    def ask_target(self, questions: Ints, *, at_random: bool) -> None:
        """Put it to one of the standing PCs."""
        if at_random:
            counts = np.bitwise_count(self.cells[STANDING]).astype(np.int32)
            choices, questions = self._choose(counts, questions)
            choices += self.cells[STANDING] * self.pcs
        else:
            choices = self.cells[STANDING] * self.pcs
        targets = look_up(_places(self.pcs), choices)
        cells = self._cells_of(targets)
        outcomes, sources = self._answer(self.tables.row(look_up(self.cells, cells), questions))
        if sources is not None:
            cells = self._cells_of(targets := targets[sources])
        self.cells.ravel()[cells] = outcomes >> STATE_SHIFT
        self.cells[STANDING] ^= (outcomes & 1) << targets

    def _cells_of(self, targets: Ints) -> Ints:
        cells = targets * self.size
        cells += np.arange(self.size, dtype=np.int32)
        return cells.astype(np.intp)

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
        self._spare: NDArray[np.uint32] | None = None

    def parts(self, columns: Ints) -> Iterator[Self]:
        for some in np.array_split(columns, ceil(len(columns) / _CHUNK)):
            yield self.part(some)

    def _lots(self) -> NDArray[np.uint32]:
        """Raw bits are several times cheaper than any of NumPy's distributions."""
        if (spare := self._spare) is not None:
            self._spare = None
            return spare
        return self._generator.random_raw((self.size + 1) // 2).view(np.uint32)[: self.size]

    def _answer(self, rows: Ints) -> tuple[Ints, None]:
        tables, lots = self.tables, self._lots()
        slots = rows * SLOTS
        slots += (lots // np.uint32(_LOTS // SLOTS + 1)).view(np.int32)
        outcomes = tables.slots.at(slots)
        if outcomes.min() == UNKNOWN:
            shared = np.flatnonzero(outcomes == UNKNOWN)
            found = tables.cuts.values.searchsorted(rows[shared] + lots[shared] / _LOTS, side="right")
            outcomes[shared] = tables.outcomes.room[found]
        return outcomes, None

    def _choose(self, counts: Ints, questions: Ints) -> tuple[Ints, Ints]:
        counts *= (self._lots() >> 32 - _CHOICE_BITS).view(np.int32)
        # The fraction that a choice leaves over is as good as a new lot for the roll that follows.
        self._spare = (counts << 32 - _CHOICE_BITS).view(np.uint32)
        counts >>= _CHOICE_BITS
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
            if (values := int(row.max(initial=0)) + 1) > 1:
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
