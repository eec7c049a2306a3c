"""Solve a fight exactly: find every position that it can reach, and follow the chance of each."""

from typing import Any

import numpy as np

from houserule.lab.tally import Tally
from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import hashing, positions
from houserule.lab.traced.walking import Walker

_EDGES_A_POSITION = 24
_NEW_ROUND = -1
# Fights this unlikely to be still going on change no figure.
_NEGLIGIBLE = 1e-16
_SPARE_SLOTS = 4


class TooLarge(Exception):
    """Its text goes on from "as"."""


class _Timed(Exception):
    """The round or the clock turns out to matter, so positions must be told apart by them."""


class _Crowded(Exception):
    """More characters join than a position has room for, or one turn has too many rolls."""


def solve(walker: Walker, most_positions: int) -> Tally:
    """It begins again, with the trees that it has grown, if positions turn out to need more in them."""
    is_timed, spare = False, 0
    while True:
        try:
            return _Solver(walker, most_positions, spare, is_timed=is_timed).solve()
        except _Timed:
            is_timed = True
        except _Crowded:
            if spare:
                raise TooLarge("too much can happen in its turns")
            spare = _SPARE_SLOTS


def _index(entries: int) -> Any:
    places = 1 << (2 * entries).bit_length()
    index = np.zeros(hashing.PLACES + places, np.int64)
    index[hashing.MASK] = places - 1
    return index


class _Solver:
    def __init__(self, walker: Walker, most: int, spare: int, *, is_timed: bool) -> None:
        self.walker, self.is_timed, self.most = walker, is_timed, most
        plan = walker.plan
        joining = sum(len(bout.foes) for bout in plan.bouts if not bout.starts_the_day)
        self.size = min(k.MOST_SLOTS, len(walker.start) // k.WIDTH + joining + spare)
        # Memory that is never written to costs nothing.
        room = most + self.size
        self.stores = (
            np.zeros(room * k.WIDTH, np.int64),
            _index(room),
            np.zeros(room * self.size, np.int64),
            _index(room),
        )
        self.harms = np.zeros((room, self.size, 2))
        self.explored = np.zeros(room, bool)
        self.edges, self.chances = np.zeros((0, 3), np.int64), np.zeros(0)
        self.totals = walker.new_totals()

    @property
    def positions(self) -> int:
        return int(self.stores[3][hashing.COUNT])

    def solve(self) -> Tally:
        walker = self.walker
        walker.cells[:] = 0
        walker.cells[: len(walker.start)] = walker.start
        walker.call(positions.position_of, walker.cells, walker.work, self.size, *self.stores)
        won, loss, draw = np.ones(1), 0.0, 0.0
        for bout, opening in enumerate(walker.openings[:-1].tolist()):
            asked = np.flatnonzero(won)
            edges, chances, harms = self._explore(asked, opening)
            self._count_harms(won[asked], harms)
            self._explore_from(edges[:, 1])
            going = np.bincount(edges[:, 1], won[edges[:, 0]] * chances, self.positions)
            won, lost, drawn = self._follow(going)
            self._count_ends(lost + drawn)
            self.totals[k.WINS + bout] = won.sum()
            loss, draw = loss + lost.sum(), draw + drawn.sum()
        self._count_ends(won)
        tally = walker.tally(self.totals)
        tally.loss, tally.draw = float(loss), float(draw)
        return tally

    def _explore(self, asked: Any, opening: int = 0) -> tuple[Any, Any, Any]:
        walker, room = self.walker, self.most * _EDGES_A_POSITION - len(self.chances)
        walker.note_work(50 * len(asked))
        edges: Any = np.empty(3 * room, np.int64)
        chances = np.empty(room)
        harms = np.zeros(len(asked) * self.size * 2)
        walker.work[[k.DONE, k.TRIED, k.EDGES]] = 0
        walker.script[:] = 0
        keys = (len(asked), opening, self.is_timed, self.most, room, self.size)
        outcome = walker.walk(positions.explore, asked, *keys, *self.stores, edges, chances, harms)
        if walker.is_timed and not self.is_timed:
            raise _Timed
        if outcome == k.FULL:
            raise TooLarge(f"it can stand in over {self.most:,} ways")
        if outcome != k.GOING:
            raise _Crowded
        found = int(walker.work[k.EDGES])
        edges = edges[: 3 * found].reshape(-1, 3).copy()
        edges[:, 0] = asked[edges[:, 0]]
        return edges, chances[:found].copy(), harms.reshape(-1, self.size, 2)

    def _explore_from(self, reached: Any) -> None:
        while len(asked := np.unique(reached[~self.explored[reached]])):
            self.explored[asked] = True
            edges, chances, self.harms[asked] = self._explore(asked)
            self.edges, self.chances = (
                np.concatenate([self.edges, edges]),
                np.concatenate([self.chances, chances]),
            )
            reached = edges[edges[:, 2] <= k.GOING, 1]
            self.walker.watch()

    def _follow(self, going: Any) -> tuple[Any, Any, Any]:
        """By position, the chance that the fight is won there, lost there, and drawn there."""
        count, (start, end, kind) = self.positions, self.edges.T
        within, onward = (
            (start[kind == each], end[kind == each], self.chances[kind == each])
            for each in (k.GOING, _NEW_ROUND)
        )
        ends = {
            each: np.bincount(start[kind == each], minlength=count) > 0 for each in (k.WON, k.LOST, k.DRAW)
        }
        is_over = ends[k.WON] | ends[k.LOST] | ends[k.DRAW]
        visits = np.zeros(count)
        cut_short: Any = np.zeros(count)
        for round in range(1, k.MOST_ROUNDS + 1):
            met = going.copy()
            while (going := np.bincount(within[1], going[within[0]] * within[2], count)).any():
                met += going
            going = np.bincount(onward[1], met[onward[0]] * onward[2], count)
            self.totals[k.ENDS + round] += met[is_over].sum()
            if round == k.MOST_ROUNDS:
                cut_short = np.bincount(onward[0], met[onward[0]] * onward[2], count)
                self.totals[k.ENDS + round] += cut_short.sum()
            visits += met - cut_short
            if going.sum() < _NEGLIGIBLE:
                break
        self._count_harms(visits, self.harms[:count])
        return visits * ends[k.WON], visits * ends[k.LOST], visits * ends[k.DRAW] + cut_short

    def _count_harms(self, weights: Any, harms: Any) -> None:
        by_slot = self.totals[k.BY_SLOT :].reshape(-1, k.SLOT_TOTALS)
        by_slot[:, :2] += (weights[:, None, None] * harms).sum(axis=0)[2 : 2 + len(by_slot)]

    def _count_ends(self, weights: Any) -> None:
        walker, ended = self.walker, np.flatnonzero(weights)
        stored, counted = (self.size, self.stores[0], self.stores[2]), len(walker.plan.start.characters)
        walker.call(
            positions.count_ends,
            walker.cells,
            *stored,
            ended,
            len(ended),
            weights[ended],
            self.totals,
            counted,
        )
