"""What a change of rules does to a fight: all of it at once, or rule by rule."""

import random
from concurrent.futures import Executor
from typing import Self

from msgspec.structs import replace

from houserule.dice.sources import Seeded
from houserule.engine import syntax
from houserule.engine.apply import apply
from houserule.engine.state import AnyState
from houserule.lab import telling
from houserule.lab.findings import Chart, Findings
from houserule.lab.plan import Progress, Setup, look_at
from houserule.lab.studies import Study
from houserule.lab.workers import Trial, run_all
from houserule.refusal import Refusal
from houserule.systems.common.switching import Switch
from houserule.words import listing

AS_THEY_ARE = "the rules as they are"
_WORTH_TELLING = 0.05


def switched(state: AnyState, switch: Switch, seed: int) -> AnyState:
    return apply(state, switch, look_at(state).rules, Seeded(random.Random(seed)), brief=True).state


def _changed(state: AnyState, switch: Switch, seed: int) -> AnyState:
    after = switched(state, switch, seed)
    if after.rules == state.rules:
        raise Refusal(
            f"The rules are already as {switch.changes} would make them; name a change, as +ID or -ID."
            if switch.changes
            else "compare needs a change of rules, as +ID or -ID; `houserule rules list` gives the ids."
        )
    return after


class Comparison(Study, frozen=True):
    parallel = False

    change: Trial

    @classmethod
    def of(cls, state: AnyState, setup: Setup, switch: Switch) -> Self:
        return cls(state, setup, Trial(switch.changes, _changed(state, switch, setup.seed)))

    def find(self, progress: Progress, executor: Executor | None) -> Findings:
        label = self.change.label
        before, after = run_all([Trial(AS_THEY_ARE, self.state), self.change], self.setup, executor, progress)
        change, runs = telling.change(before, after), [("Before", before), ("After", after)]
        if telling.is_clear(change):
            verdicts = dict.fromkeys(run["verdict"] for run in (before, after))
            headline = (
                f"{label} takes the win {telling.moved(before, after)}: "
                f"{'still ' * (len(verdicts) == 1)}{' to '.join(verdicts)}."
            )
        else:
            headline = f"{label} makes no clear difference to the win, which is {telling.win(after)}."
        for key, state in (("any_down", "down"), ("any_dead", "dead")):
            if abs(after[key] - before[key]) >= _WORTH_TELLING:
                was, now = telling.chance(before[key]), telling.chance(after[key])
                headline += f" Someone is {state} in {now}, not {was}."
        return Findings(
            title=f"The fight with {label}",
            headline=headline,
            result={"before": before, "after": after} | change,
            grids=[
                telling.overview("Before and after", "Rules", runs),
                telling.afterwards("Afterwards, as it is", before),
                telling.afterwards("With the change", after),
            ],
            charts=[telling.outcomes_chart(runs), telling.rounds_chart(runs)],
            notes=telling.notes(self.setup, [before, after]),
            runs=runs,
        )


class Ranking(Study, frozen=True):
    whole: Trial
    singles: list[Trial]
    skipped: list[str]

    @classmethod
    def of(cls, state: AnyState, setup: Setup, switch: Switch) -> Self:
        """With no changes, each rule that is on is switched off."""
        if not switch.changes:
            switch = Switch(changes=" ".join(f"-{id}" for id in state.rules.on))
        after = _changed(state, switch, setup.seed)
        singles, skipped = [], []
        for id, changes in _each_alone(state, after).items():
            # The campaign's own rule files come along, except new texts of others that are on.
            kept = {other: text for other, text in state.rules.texts.items() if other != id}
            start = replace(state, rules=replace(state.rules, texts=after.rules.texts | kept))
            try:
                singles.append(Trial(changes, switched(start, Switch(changes=changes), setup.seed)))
            except Refusal as refusal:
                skipped.append(f"{changes} cannot be tried alone: {refusal}")
        return cls(state, setup, Trial(switch.changes, after), singles, skipped)

    def find(self, progress: Progress, executor: Executor | None) -> Findings:
        trials = [Trial(AS_THEY_ARE, self.state), self.whole, *self.singles]
        before, after, *alone = run_all(trials, self.setup, executor, progress)
        ranked = sorted(
            ((trial.label, run) for trial, run in zip(self.singles, alone, strict=True)),
            key=lambda pair: [-round(abs(pair[1][key] - before[key]), 3) for key in ("win", "any_down")],
        )
        runs = [("As it is", before), *ranked, ("All together", after)]
        changes = {label: telling.change(before, run) for label, run in runs[1:]}
        clear = [label for label, _ in ranked if telling.is_clear(changes[label])]
        most = listing(f"{label} ({telling.points(changes[label])} points)" for label in clear[:3])
        together = f"Together they take the win {telling.moved(before, after)}."
        each = [{"change": label, **changes[label], "after": run} for label, run in ranked]
        series = {"Change": [change["difference"] for change in changes.values()]}
        return Findings(
            title=f"Rule by rule: {self.whole.label}",
            headline=f"Most of the change: {most}. {together}"
            if clear
            else f"No rule makes a clear difference alone. {together}",
            result={"before": before, "after": after, **changes["All together"], "each": each},
            grids=[
                telling.overview(
                    "Each alone", "Rules", runs, Change=["", *map(telling.points, changes.values())]
                )
            ],
            charts=[Chart("bars", "Change in the chance to win", list(changes), series)],
            notes=[*self.skipped, *telling.notes(self.setup, [run for _, run in runs])],
            runs=runs,
        )


def _each_alone(before: AnyState, after: AnyState) -> dict[str, str]:
    """By rule, the switches for its own part of the change, with the rules that must go with it."""
    was, now = before.rules, after.rules
    specs = look_at(before).book.rules | look_at(after).book.rules
    figures = {
        key: now.parameters.get(key, "")
        for key in was.parameters | now.parameters
        if was.parameters.get(key) != now.parameters.get(key)
    }
    alone = {}
    for id in sorted(specs):
        ids = [id]
        if id in was.on and id not in now.on:
            for gone in ids:
                ids += [other for other in was.on if gone in specs[other].needs and other not in ids]
            alone[id] = " ".join(f"-{each}" for each in ids)
            continue
        for added in ids:
            ids += [other for other in specs[added].needs if other not in (*ids, *was.on)]
        is_new = id in now.on and (id not in was.on or was.texts.get(id) != now.texts.get(id))
        own = [str(syntax.Token(key, text)) for key, text in figures.items() if key.startswith(f"{id}.")]
        if switches := [f"+{each}" for each in ids if is_new] + own:
            alone[id] = " ".join(switches)
    return alone
