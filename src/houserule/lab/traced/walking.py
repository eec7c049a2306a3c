"""Run the kernel for one plan, and grow the trees wherever it is stuck."""

from collections.abc import Callable
from contextlib import closing
from itertools import count
from operator import is_not
from threading import local
from time import perf_counter
from typing import Any

import numpy as np
from msgspec.structs import replace

from houserule import limits
from houserule.content.records import STATS
from houserule.engine.play import Play
from houserule.lab.fighting.referee import standing_of
from houserule.lab.plan import Plan
from houserule.lab.tally import Tally
from houserule.lab.traced import compiling
from houserule.lab.traced import kernel as k
from houserule.lab.traced.forest import MOST_REMARKS, Forest, Roster, Seat, standing_cells
from houserule.lab.traced.hurrying import hurried
from houserule.lab.traced.kernel import days, lanes, rounds
from houserule.lab.traced.kernel.lots import lot, onward
from houserule.lab.traced.memories import Memories
from houserule.lab.traced.shapes import TACTIC, Everyones, encode, split, tactic_parts
from houserule.lab.traced.tracing import Tracer
from houserule.refusal import Refusal
from houserule.systems.cypher.combat.turns import place_of

_MOST_FORESTS = 4
# No batch is long: stopping loses the one under way, and outgrown trees are freed only between two.
_FIRST_BATCH, _DOUBLES_UP_TO, _BATCH_SECONDS = 25, 100_000, 1
# Trees are young until a trial has had so many fights, and until they seldom need the engine.
_YOUNG, _SELDOM = 400, 0.1
# They grow ever less, so this share of the time that growing took is not expected again.
_PASSING = 0.95
_FIGHTS_A_THREAD, _FIGHTS_FOR_LANES = 750, 20_000
# Each has a memory of 12 MB for its lanes, and must learn for itself.
_MOST_THREADS = 8
# Where the kernel has never been compiled, so little work is done without it. It is counted in turns.
_LITTLE_WORK = 10_000
# Each thread grows forests of its own.
_kept = local()


def forest_for(plan: Plan) -> Forest:
    """The trials of a study share one wherever their rules are the same, and so do later studies."""
    forests: dict[Any, Forest] = _kept.__dict__.setdefault("forests", {})
    rules, content, *others = plan.terms
    forest = forests.pop(key := (id(rules), id(content), *others), None)
    if forest is None or forest.runs > limits.LAB_ENGINE_RUNS:
        forest = Forest(plan.terms, replace(plan.start, characters={}))
    forests[key] = forest
    if len(forests) > _MOST_FORESTS:
        del forests[next(iter(forests))]
    return forest


def forget() -> None:
    _kept.__dict__.pop("forests", None)


class Walker:
    """`watch` is called after each run of the engine. It may raise, to stop."""

    def __init__(self, plan: Plan, watch: Callable[[], None], forest: Forest | None = None) -> None:
        self.plan, self.watch = plan, watch
        self.forest = forest or forest_for(plan)
        self.cells, self.work = np.zeros(k.MOST_SLOTS * k.WIDTH, np.int64), np.zeros(k.WORK, np.int64)
        self.script = np.zeros(3 * k.MOST_LOTS)
        self.reached = np.zeros(MOST_REMARKS, np.int64)
        self.start = self._start()
        self.openings = np.array([*map(self.forest.move_number, plan.bouts), 0], np.int64)
        self.is_compiled = compiling.is_at_hand()
        self._work, self._growing = 0, 0.0

    def _start(self) -> Any:
        plan, forest, state = self.plan, self.forest, self.plan.start
        play = Play(state, plan.terms.rules, narrating=False)
        sheets: list[Any] = play.everyone()
        commons: Any = play.commons
        row = np.zeros(k.FIRST + len(sheets) * k.WIDTH, np.int64)
        seats = tuple(Seat(one.id, one.name, one.base.hidden, one.role == "pc") for one in sheets)
        row[k.END], row[k.ROSTER] = len(row), forest.rosters.number(Roster(seats, state.last_id))
        row[k.PHASE], row[k.ROUND], row[k.CLOCK] = k.OPENING if state.fight else k.BETWEEN, 1, state.clock
        for slot, sheet in zip(count(k.TABLE, k.WIDTH), [commons, *sheets]):
            parts = split(sheet.base, None, lambda id: int(id or 0))
            everyones = Everyones(state.extras, tuple(play.listeners())) if slot == k.TABLE else None
            shape = forest.shape_of(parts, everyones)
            values = parts.values | {k.SHAPE: shape.number, k.TIMED: shape.timed, k.FLAGS: shape.flags}
            if not everyones:
                standing = standing_of(sheet, with_hurt=plan.terms.minds_hurt)
                shape.standing = standing if shape.is_plain and not play.listeners() else shape.standing
                values |= standing_cells(forest, shape, standing) | {
                    k.SELF: int(sheet.id),
                    k.PLACE: place_of(sheet),
                }
            if sheet.role == "pc":
                numbers = (
                    forest.tactic_parts.number(part, encode(part)) for part in tactic_parts(sheet.base.tactic)
                )
                values |= dict(enumerate(numbers, TACTIC))
            for offset, value in values.items():
                row[slot + offset] = value
        return row

    def note_work(self, turns: int) -> None:
        self._work += turns
        self.is_compiled |= self._work > _LITTLE_WORK

    def _bound(self, arguments: tuple[Any, ...]) -> list[Any]:
        if self.is_compiled:
            return [each.ctypes.data if isinstance(each, np.ndarray) else each for each in arguments]
        return [each.data if isinstance(each, np.ndarray) else each for each in arguments]

    def _function(self, function: Any) -> Any:
        return compiling.compiled()[function] if self.is_compiled else function

    def call(self, function: Any, *arguments: Any) -> Any:
        return self._function(function)(*self._bound(arguments))

    def walk(self, function: Any, *arguments: Any) -> int:
        """Call one of the kernel's functions that play, until it no longer needs the engine."""
        is_scripted, function = function is not days.sample, self._function(function)
        own = self._bound((self.reached, self.cells, self.work, self.script, *arguments))
        held: tuple[Any, ...] = ()
        while True:
            arrays = self.forest.trees.arrays
            if not held or any(map(is_not, arrays, held)):
                held, grown = arrays, self._bound(arrays)
            if (outcome := function(*grown, *own)) != k.GROW:
                return int(outcome)
            began = perf_counter()
            self._grow(is_scripted)
            self._growing += perf_counter() - began
            self.watch()

    def _grow(self, is_scripted: bool) -> None:
        work, script = self.work.data, self.script.data
        drawn = work[k.DRAWN]

        def lots() -> float:
            nonlocal drawn
            if not is_scripted:
                return lot(drawn := onward(drawn))
            return script[drawn - 1] if (drawn := drawn + 1) <= k.MOST_LOTS else 0.0

        entry = [work[k.MOVE], work[k.ACTOR], work[k.OTHER]]
        Tracer(self.forest, self.cells.data, work, entry, lots).grow(*entry[1:])

    def new_totals(self) -> Any:
        return np.zeros(k.BY_SLOT + len(self.plan.start.characters) * k.SLOT_TOTALS)

    def batch_after(self, done: int) -> int:
        """They double while the trees are young. In a long one, other threads play while this one grows."""
        at_pace = int(self.forest.pace * _BATCH_SECONDS) if done >= _YOUNG else 0
        return max(_FIRST_BATCH, min(done, _DOUBLES_UP_TO), at_pace)

    def sample(self, first: int, fights: int, threads: int = 1) -> Tally:
        self.note_work(fights * 10 * len(self.plan.start.characters))
        began, runs, self._growing = perf_counter(), self.forest.runs, 0.0
        totals, endings = self.new_totals(), np.zeros(fights, np.int64)
        # The longer a study has run, the likelier it is that lanes will repay their learning.
        in_lanes = self.fits_lanes and first + fights > _FIGHTS_FOR_LANES and fights >= _FIGHTS_A_THREAD
        threads = max(1, min(threads, _MOST_THREADS, fights // _FIGHTS_A_THREAD))
        if self.is_compiled and (threads > 1 or in_lanes):
            self.hurry(first, totals, endings, threads, in_lanes=in_lanes)
        else:
            self.play(first, totals, endings)
        is_grown = self.forest.runs - runs < _SELDOM * fights
        self.forest.pace = is_grown * fights / (perf_counter() - began - _PASSING * self._growing)
        tally = self.tally(totals)
        kinds = np.bincount(endings)
        tally.loss, tally.draw = float(kinds[k.LOST :: 4].sum()), float(kinds[k.DRAW :: 4].sum())
        earliest = np.full(len(kinds), fights)
        np.minimum.at(earliest, endings, np.arange(fights))
        for ending in np.flatnonzero(kinds).tolist():
            firsts = tally.first_won if ending % 4 == k.WON else tally.first_lost
            firsts.setdefault(ending // 4, first + int(earliest[ending]))
        return tally

    def _days(self, first: int, totals: Any, endings: Any) -> tuple[Any, ...]:
        return self.start, self.openings, self.plan.setup.seed, first, len(endings), totals, endings

    def play(self, first: int, totals: Any, endings: Any) -> None:
        self.work[k.DONE] = self.work[k.TRIED] = 0
        if self.walk(days.sample, *self._days(first, totals, endings), True) == k.FULL:
            raise Refusal(
                "So much happens in one turn of this fight that the lab cannot follow it.", code="limit"
            )

    @property
    def fits_lanes(self) -> bool:
        return len(self.plan.bouts) == 1 and len(self.plan.start.characters) <= lanes.MOST_SEATS

    def _memories(self) -> Memories:
        forest = self.forest
        if not (forest.memories and forest.memories.plan is self.plan):
            forest.memories = Memories(self.plan)
        return forest.memories

    def hurry(self, first: int, totals: Any, endings: Any, threads: int, *, in_lanes: bool) -> None:
        # The players walk copies, as the trees go on growing.
        trees, memories = self.forest.trees.copied(), self._memories()
        counts = [(np.zeros_like(self.reached), self.new_totals()) for _ in range(threads)]

        def player(reached: Any, totals: Any) -> Callable[[slice], None]:
            cells, work = np.zeros(len(self.cells), np.int64), np.zeros(k.WORK, np.int64)

            def play(stretch: slice) -> None:
                own = (*trees, reached, cells, work)
                keys = self._days(first + stretch.start, totals, endings[stretch])
                if in_lanes:
                    with memories.one() as memory:
                        self.call(rounds.hurry, *own, memory, *keys)
                work[k.DONE] = work[k.TRIED] = 0
                self.call(days.sample, *own, self.script, *keys, False)

            return play

        with closing(hurried([player(*each) for each in counts], len(endings))) as stretches:
            for stretch in stretches:
                runs = self.forest.runs
                self.play(first + stretch.start, totals, endings[stretch])
                trees = trees if self.forest.runs == runs else self.forest.trees.copied()
                self.watch()
        for reached, own in counts:
            self.reached |= reached
            totals += own

    def tally(self, totals: Any) -> Tally:
        tally, forest = Tally(self.plan), self.forest
        tally.any_down, tally.any_dead = totals[[k.ANY_DOWN, k.ANY_DEAD]].tolist()
        tally.won = totals[k.WINS : k.WINS + len(tally.won)].tolist()
        tally.ended |= {
            round: share for round, share in enumerate(totals[k.ENDS : k.BY_SLOT].tolist()) if share
        }
        for id, part in zip(
            self.plan.start.characters, totals[k.BY_SLOT :].reshape(-1, k.SLOT_TOTALS), strict=True
        ):
            if id in tally.dealt:
                tally.dealt[id], tally.taken[id] = part[: k.POOLS].tolist()
            if id in tally.pools:
                tally.pools[id] = part[k.POOLS : k.POOLS + len(STATS)].tolist()
                for status in np.flatnonzero(part[k.STATUSES :]).tolist():
                    tally.tracks[id][forest.statuses[status].track] += float(part[k.STATUSES + status])
        tally.notes = {
            note: None
            for each in np.flatnonzero(self.reached).tolist()
            for note in forest.remarks[each].notes
        }
        return tally

    @property
    def is_timed(self) -> bool:
        return any(self.forest.remarks[each].is_timed for each in np.flatnonzero(self.reached).tolist())
