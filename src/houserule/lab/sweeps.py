"""One fight over a range: of a rule's parameter, of the number or level of foes, or of creatures."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle, islice, takewhile
from typing import Self

from msgspec.structs import replace

from houserule import limits
from houserule.content.catalog import Catalog
from houserule.content.records import Creature
from houserule.dice.sources import Typed
from houserule.engine import syntax
from houserule.engine.apply import apply
from houserule.engine.command import Result
from houserule.engine.state import AnyState
from houserule.lab import encounters, wording
from houserule.lab.compare import switched
from houserule.lab.findings import Chart, Findings
from houserule.lab.plan import Setup, look_at
from houserule.lab.running import FIRST_WAVE, Runner
from houserule.lab.simulate import Run, Trial
from houserule.lab.studies import Study
from houserule.refusal import Refusal
from houserule.systems.common.switching import Switch
from houserule.systems.cypher.characters.records import Npc
from houserule.systems.cypher.characters.roster import AddNpc
from houserule.systems.cypher.combat.fights import standing_foes
from houserule.words import choose, counted, listing, quoted, read_whole, word

FOES, LEVEL, BESTIARY = "foes", "level", "bestiary"

_NUMBER = r"([0-9]{1,7}(?:\.[0-9]{1,6})?)"
_RANGE = re.compile(rf"{_NUMBER}(?:-|–|\.\.){_NUMBER}(?:/{_NUMBER})?")
_LEVELS, _MOST_LEVEL = ("1-10",), 100
# Without a range, foes are added this many at a time until the party is outmatched.
_WAVE = 4
_MOST_CHARTED = 40
# Every case gets this many fights. One that may be on either side of the safe chance gets up to the most.
_FEWEST = {BESTIARY: 4 * FIRST_WAVE, FOES: 1_600, LEVEL: 1_600}
_FEWEST_A_VALUE, _MOST_FIGHTS = 6_400, 102_400
# Looking after each wave gives luck several tries, so a case is settled only this many margins away.
_SURE = 1.7


class Sweep(Study, frozen=True, kw_only=True):
    over: str
    trials: list[Trial]
    # The chance to win that counts as safe.
    wanted: float
    open_ended: bool = False
    remarks: list[str] = []

    @classmethod
    def of_parameter(
        cls, state: AnyState, setup: Setup, key: str, values: Sequence[str], wanted: float
    ) -> Self:
        """The rule is switched on, if it is off."""
        if not values:
            raise Refusal("Give the values to try, such as 0-3 or 0.25,0.5.", code="missing", key="values")
        rule = syntax.quote(f"+{key.partition('.')[0]}")
        trials = [
            Trial(value, switched(state, Switch(changes=f"{rule} {syntax.Token(key, value)}"), setup.seed))
            for value in spelled_out(values)
        ]
        return cls(state=state, setup=setup, over=key, trials=trials, wanted=wanted)

    @classmethod
    def of_foes(
        cls, state: AnyState, setup: Setup, foes: list[Npc], values: Sequence[str], wanted: float
    ) -> Self:
        counts = _wholes("The number of foes", values or [f"1-{limits.LAB_FOES}"], 1, limits.LAB_FOES)
        trials = [Trial(str(n), encounters.facing(state, list(islice(cycle(foes), n)))) for n in counts]
        names = listing([foe.name for foe in foes[:8]] + ["so on"] * (len(foes) > 8))
        remark = f"The foes are copies of {names}" + (", in turn." if len(foes) > 1 else ".")
        return cls._of(setup, FOES, trials, wanted, [remark], open_ended=not values)

    @classmethod
    def of_level(
        cls, state: AnyState, setup: Setup, foes: list[Npc], values: Sequence[str], wanted: float
    ) -> Self:
        trials = [
            Trial(str(level), encounters.facing(state, [encounters.at_level(foe, level) for foe in foes]))
            for level in _wholes("A level", values or _LEVELS, 0, _MOST_LEVEL)
        ]
        remark = "Health keeps its proportion to the level; damage rises and falls with it, point for point."
        return cls._of(setup, LEVEL, trials, wanted, [remark])

    @classmethod
    def of_bestiary(
        cls, state: AnyState, setup: Setup, content: Catalog, count: int, levels: Sequence[str], wanted: float
    ) -> Self:
        creatures = content.all(Creature)
        allowed = levels_in(levels)
        chosen = [creature for creature in creatures if creature.level in allowed]
        if not chosen:
            raise Refusal(
                f"The content has no creature{' of those levels' * bool(levels)}.", typed="`import` some"
            )
        _check_length(len(chosen))
        trials = [
            Trial(creature.name, encounters.facing(state, [summoned(state, content, creature.name)] * count))
            for creature in chosen
        ]
        unleveled = sum(creature.level is None for creature in creatures)
        remarks = [f"The party faces {count} of each."]
        remarks += [f"Left out for want of a level: {counted(unleveled, 'creature')}."] if unleveled else []
        return cls._of(setup, BESTIARY, trials, wanted, remarks)

    @classmethod
    def _of(
        cls,
        setup: Setup,
        over: str,
        trials: list[Trial],
        wanted: float,
        remarks: list[str],
        *,
        open_ended: bool = False,
    ) -> Self:
        # A level changes the foes at the table, whether or not the day names them.
        if over != LEVEL or setup.prepared:
            check_day(setup)
        return cls(
            state=trials[0].state,
            setup=setup,
            over=over,
            trials=trials,
            wanted=wanted,
            open_ended=open_ended,
            remarks=remarks,
        )

    def opposition(self) -> str:
        if self.over == BESTIARY:
            return "each creature in turn"
        if self.over not in (FOES, LEVEL):
            return ""
        kinds = wording.kinds(foe.name for foe in standing_foes(look_at(self.trials[-1].state)))
        return f"{kinds}, {'in each number' if self.over == FOES else 'at each level'} tried"

    def find(self, runner: Runner) -> Findings:
        runs = [(run.label, run.result()) for run in runner.figures(self._run(runner))]
        results = [run for _, run in runs]
        if self.over == BESTIARY:
            runs.sort(key=lambda pair: (round(pair[1]["win"], 9), -round(pair[1]["any_down"], 9)))
        heading = {FOES: "Foes", LEVEL: "Level", BESTIARY: "Creature"}.get(self.over, self.over)
        headline, answer = self._answer(runs)
        unsure = [(label, run) for label, run in runs if self._is_unsure(run)]
        answer["unsure"] = [label for label, _ in unsure]
        return Findings(
            title=f"A sweep over {'the ' * (self.over == BESTIARY)}{self.over}",
            headline=headline + self._caveat(runs) + self._doubts(unsure),
            result={"over": self.over, "rows": [{"value": label, **run} for label, run in runs], **answer},
            grids=[wording.overview("Each case", heading, runs)],
            charts=[self._chart(heading, runs)],
            notes=[*self.remarks, *wording.notes(self.setup, results)],
            runs=runs,
        )

    def _run(self, runner: Runner) -> list[Run]:
        runs: list[Run] = []
        size = _WAVE if self.open_ended else len(self.trials)
        while (done := len(runs)) < len(self.trials) and not runner.stop:
            if runs and runs[-1].win + runs[-1].margin < self.wanted:
                break
            runner.span = (
                (done / (done + 2 * size), (done + size) / (done + 3 * size)) if self.open_ended else (0, 1)
            )
            wave = runner.runs(self.trials[done : done + size])
            runs += runner.sharpen(
                wave,
                self._glimpse,
                most=self.setup.fights or _MOST_FIGHTS,
                least=_FEWEST[BESTIARY],
                in_doubt=self._doubted,
            )
        return runs

    def _doubted(self, runs: list[Run]) -> list[Run]:
        fewest = self.setup.fights or _FEWEST.get(self.over, _FEWEST_A_VALUE)
        is_open = self.wanted < 1
        return [
            run
            for run in runs
            if run.fights < fewest or (is_open and abs(run.win - self.wanted) < _SURE * run.margin)
        ]

    def _glimpse(self, runs: list[Run]) -> str:
        safe = sum(run.win >= self.wanted for run in runs)
        nearest = min(runs, key=lambda run: abs(run.win - self.wanted))
        return f"{safe} of {len(runs)} look safe; the closest is {nearest.label}: {wording.so_far(nearest)}"

    def _is_unsure(self, run: Result) -> bool:
        return self.wanted < 1 and bool(abs(run["win"] - self.wanted) < _SURE * run["margin"])

    def _is_safe(self, run: Result) -> bool:
        """Beyond doubt, so that the answer does not turn on the dice."""
        return bool(round(run["win"], 12) >= self.wanted) and not self._is_unsure(run)

    def _caveat(self, runs: wording.Runs) -> str:
        if self.over != BESTIARY:
            return f"{wording.caveat([runs[0][1]], easier=False)}."
        partial = sum(not run["complete"] for _, run in runs if self._is_safe(run))
        doubt = (
            f", but {partial} of those are harder than shown, having powers that the lab does not play"
            * bool(partial)
        )
        return f"{doubt}. The hardest is {runs[0][0]}, at {wording.win(runs[0][1])}."

    def _doubts(self, unsure: wording.Runs) -> str:
        cases = [f"{self._case(label)} ({wording.win(run)})" for label, run in unsure]
        return (
            f" Too close to {wording.chance(self.wanted)} to call: {wording.some(cases, 3)}." if cases else ""
        )

    def _case(self, label: str) -> str:
        return (
            counted(int(label), "foe")
            if self.over == FOES
            else f"level {label}"
            if self.over == LEVEL
            else label
        )

    def _answer(self, runs: wording.Runs) -> tuple[str, Result]:
        safely = f"at least {wording.chance(self.wanted)} of the time"
        safe = [label for label, run in runs if self._is_safe(run)]
        if self.over == BESTIARY:
            return f"The party beats {len(safe)} of {len(runs)} creatures {safely}", {"safe": safe}
        if self.over not in (FOES, LEVEL):
            where = (
                f"with {self.over} at {listing(safe, 'or')}" if safe else f"at no value of {self.over} tried"
            )
            return f"The party wins {safely} {where}", {"safe": safe}
        held = list(takewhile(lambda pair: self._is_safe(pair[1]), runs))

        def case(place: int) -> str:
            label, run = runs[place]
            return f"{self._case(label)} ({wording.win(run)})"

        beyond = ", which is the most tried"
        if len(held) < len(runs):
            beyond = "" if self._is_unsure(runs[len(held)][1]) else f", and not {case(len(held))}"
        if not held:
            return f"The party {'does' if beyond else 'may'} not beat even {case(0)} {safely}", {
                "safe": safe,
                "most": None,
            }
        return f"The party beats {case(len(held) - 1)} {safely}{beyond}", {
            "safe": safe,
            "most": int(held[-1][0]),
        }

    def _chart(self, heading: str, runs: wording.Runs) -> Chart:
        if self.over != BESTIARY:
            kind = "lines" if self.over in (FOES, LEVEL) or len(runs) > 4 else "columns"
            return Chart(kind, "How it ends", [label for label, _ in runs], wording.chances_of(runs), heading)  # type: ignore[arg-type]
        near = {
            label for label, _ in sorted(runs, key=lambda pair: abs(pair[1]["win"] - 1 / 2))[:_MOST_CHARTED]
        }
        wins = {label: run["win"] for label, run in runs if label in near}
        title = "The chance to win" + (f": the {len(wins)} closest fights" if len(wins) < len(runs) else "")
        return Chart("bars", title, list(wins), {"Win": list(wins.values())})


def check_day(setup: Setup) -> None:
    """Foes that a day names are just those, whatever a study puts at the table."""
    if named := [
        entry for entry in setup.day if word(entry) not in ("fight", "action") and not entry[0].isdigit()
    ]:
        raise Refusal(
            f"This study chooses the foes itself, so its day cannot name {quoted(named[0])}; "
            "say fight for each fight, as in fight,10m,fight.",
            key="day",
        )


def levels_in(values: Sequence[str]) -> Sequence[int]:
    return _wholes("A level", values, 0, _MOST_LEVEL) if values else range(_MOST_LEVEL + 1)


def subject(over: str) -> str:
    """`foes`, `level`, `bestiary`, or a parameter as it was typed."""
    return (
        over
        if "." in over
        else choose("thing to sweep named", over, (FOES, LEVEL, BESTIARY, "a rule's parameter"))
    )


def chosen_foes(state: AnyState, content: Catalog, name: str, count: int | None) -> list[Npc]:
    """The standing foes, or those of a name, or else a creature; `count` of them, if it is given."""
    play = look_at(state)
    if not name:
        foes = [foe.base for foe in standing_foes(play)]
    elif content.find(Creature, name) and not any(
        word(f.name).startswith(word(name)) for f in standing_foes(play)
    ):
        foes = [summoned(state, content, name)]
    else:
        foes = [foe.base for foe in encounters.foes_named(play, name)]
    if not foes:
        raise Refusal("There is no foe standing to fight.", typed="add one with `npc`, or give foe=CREATURE")
    return list(islice(cycle(foes), count)) if count else foes


def summoned(state: AnyState, content: Catalog, name: str) -> Npc:
    command = AddNpc(name=content.get(Creature, name).name, from_=name)
    after = apply(
        replace(state, characters={}), command, look_at(state).rules, Typed(()), content, brief=True
    )
    (npc,) = after.state.characters.values()
    assert isinstance(npc, Npc)
    return npc


def spelled_out(values: Sequence[str]) -> list[str]:
    """`1-3` is 1, 2 and 3, and `0-1/0.5` is 0, 0.5 and 1."""
    spelled: list[str] = []
    for value in values:
        if not (found := _RANGE.fullmatch("".join(value.split()))):
            spelled.append(value)
            continue
        low, high, step = (Decimal(figure or 1) for figure in found.groups())
        if low > high or not step or (low < high < low + step):
            raise Refusal(f"{quoted(value)} must rise by its step, as 1-6 or 0-1/0.25 does.")
        _check_length(len(spelled) + (steps := int((high - low) / step) + 1))
        spelled += [f"{(low + number * step).normalize():f}" for number in range(steps)]
    return list(dict.fromkeys(spelled))


def _wholes(what: str, values: Sequence[str], low: int, high: int) -> list[int]:
    return sorted({read_whole(what, value, low, high) for value in spelled_out(values)})


def _check_length(cases: int) -> None:
    if cases > limits.LAB_SWEEP:
        raise Refusal(f"A sweep holds {limits.LAB_SWEEP} cases at most, not {cases}; narrow its range.")
