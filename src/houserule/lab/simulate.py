"""Forecast a fight or a day: exactly if it is small, and else by playing it many times."""

from collections.abc import Callable
from math import prod, sqrt
from typing import NamedTuple

from houserule import limits
from houserule.content.records import STATS
from houserule.engine.command import Result
from houserule.engine.state import AnyState
from houserule.lab import omissions, tactics
from houserule.lab.plan import Plan, Setup
from houserule.lab.tally import Tally
from houserule.lab.traced.solving import TooLarge, solve
from houserule.lab.traced.walking import Walker
from houserule.refusal import Refusal
from houserule.systems.cypher.characters.pcs import PcSheet

FIGHTS = 20_000
# A fight is small if solving it takes little longer than sampling it would.
_SMALL_POSITIONS = 30_000
_Z = 1.959964

# The least chance to win for each verdict.
VERDICTS = {"easy": 0.95, "favorable": 0.75, "even": 0.40, "grim": 0.10, "massacre": 0.0}


class Trial(NamedTuple):
    label: str
    state: AnyState


class Batch(NamedTuple):
    """What came of some fights. If it was to be solved and was not, `because` says why."""

    tally: Tally
    exact: bool = False
    because: str = ""


def play(plan: Plan, first: int, most: int, watch: Callable[[], None]) -> Batch:
    """Some of the fights from number `first` on. They go the same way in any batch and on any machine."""
    setup, because = plan.setup, ""
    if not plan.pcs:
        raise Refusal("Under these rules no PC is alive to fight.")
    walker = Walker(plan, watch)
    is_patient = setup.exact or plan.is_duel
    if not first and (
        setup.exact or (setup.exact is setup.fights is None and (is_patient or _looks_small(plan)))
    ):
        try:
            return Batch(
                solve(walker, limits.LAB_EXACT_POSITIONS if is_patient else _SMALL_POSITIONS), exact=True
            )
        except TooLarge as cause:
            if setup.exact:
                raise Refusal(
                    f"This fight is too large to solve exactly, as {cause}.",
                    code="limit",
                    key="exact",
                    typed="leave out exact=true",
                )
            because = str(cause) if plan.is_duel else ""
            walker = Walker(plan, watch)
    return Batch(walker.sample(first, min(most, walker.batch_after(first)), setup.cores), because=because)


def _looks_small(plan: Plan) -> bool:
    """A rough count of the ways in which it can stand, which saves starting on a hopeless solution."""
    pools = prod(1 + (pc.base.points["might"] + pc.base.points["speed"]) // 3 for pc in plan.party)
    allies = prod(1 + plan.start.characters[id].health // 3 for id in plan.allies)
    return bool(pools * allies * sum(foe.health for foe in plan.foes.values()) <= _SMALL_POSITIONS // 10)


class Run:
    """One trial, and all that is known of it so far."""

    def __init__(self, trial: Trial, setup: Setup) -> None:
        self.trial, self.label, self.plan = trial, trial.label, Plan(trial.state, setup)
        self.tally, self.exact, self.because = Tally(self.plan), False, ""

    def add(self, batch: Batch) -> None:
        self.tally.add(batch.tally)
        self.exact, self.because = batch.exact, self.because or batch.because

    @property
    def fights(self) -> int:
        return 0 if self.exact else round(self.tally.total)

    @property
    def is_begun(self) -> bool:
        return bool(self.tally.total)

    @property
    def win(self) -> float:
        return self.tally.won[-1] / self.tally.total

    @property
    def margin(self) -> float:
        return 0 if self.exact else margin(self.win, self.tally.total)

    def result(self) -> Result:
        plan, tally, total = self.plan, self.tally, self.tally.total
        result: Result = {"win": self.win}
        result |= {
            key: min(1.0, getattr(tally, key) / total) for key in ("loss", "draw", "any_down", "any_dead")
        }
        left_out, notes = omissions.left_out(plan), sorted(tally.notes)
        leaning = {way: [each.text for each in left_out if each.leans == way] for way in ("harder", "easier")}
        refused = {(note.name, note.verb): note.text for note in notes if note.kind == "refused"}
        done = {(note.name, note.text) for note in notes if note.kind == "done"}
        return result | {
            "rounds": sum(round * count for round, count in tally.ended.items()) / total,
            "margin": self.margin,
            "exact": self.exact,
            "fights": self.fights,
            "seed": None if self.exact else plan.setup.seed,
            "verdict": verdict(self.win, result["draw"]),
            "complete": not leaning["harder"],
            "left_out": [each.text for each in left_out],
            **{f"{way}_for": things for way, things in leaning.items()},
            "pcs": {pc.name: self._afterwards(pc, done) for pc in plan.party},
            "damage": {
                plan.play.sheet(id).name: {"dealt": tally.dealt[id] / total, "taken": tally.taken[id] / total}
                for id in plan.followed
            },
            "won": [count / total for count in tally.won],
            "ended": [tally.ended.get(round, 0) / total for round in range(1, max(tally.ended) + 1)],
            "method": "exact" if self.exact else "tables",
            "because": self.because,
            "keyed_by": [],
            "rules": [note.text for note in notes if note.kind == "rule"],
            "remarks": [note.text for note in notes if note.kind == "warning"],
            "refused": [{"name": name, "verb": verb, "reason": why} for (name, verb), why in refused.items()],
        }

    def _afterwards(self, pc: PcSheet, done: set[tuple[str, str]]) -> Result:
        tally, tactic = self.tally, self.plan.tactics[pc.id]
        shares = {step: count / tally.total for step, count in tally.tracks[pc.id].items()}
        return {
            stat: points / tally.total for stat, points in zip(STATS, tally.pools[pc.id], strict=True)
        } | {
            "track": dict.fromkeys(pc.track_steps(), 0.0) | shares,
            "tactic": tactics.in_words(pc, tactic),
            "default_tactic": pc.base.tactic is None,
            "never_did": [each.do for each in tactic.priorities if (pc.name, each.do) not in done],
        }


def margin(chance: float, fights: float) -> float:
    """The longer arm of Wilson's 95% interval, which is not 0 even if no fight was won."""
    pull = _Z**2 / fights
    center = (chance + pull / 2) / (1 + pull)
    return abs(center - chance) + _Z * sqrt((chance * (1 - chance) + pull / 4) / fights) / (1 + pull)


def verdict(win: float, draw: float) -> str:
    return "stalemate" if draw > 1 / 2 else next(name for name, least in VERDICTS.items() if win >= least)
