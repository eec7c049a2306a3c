"""What a change of rules does to a fight: all of it at once, or rule by rule."""

import random
from functools import partial
from itertools import chain
from math import isclose
from typing import Self

from msgspec.structs import replace

from houserule.dice.sources import Seeded
from houserule.engine import syntax
from houserule.engine.apply import apply
from houserule.engine.state import AnyState
from houserule.lab import wording
from houserule.lab.findings import Chart, Findings
from houserule.lab.omissions import unused_options
from houserule.lab.plan import Setup, look_at
from houserule.lab.running import Runner
from houserule.lab.simulate import Run, Trial
from houserule.lab.studies import Study
from houserule.refusal import Refusal
from houserule.systems.common.switching import Switch, change_in_words
from houserule.words import listing

AS_THEY_ARE = "the rules as they are"
_WORTH_TELLING = 0.05


def switched(state: AnyState, switch: Switch, seed: int) -> AnyState:
    return apply(state, switch, look_at(state).rules, Seeded(random.Random(seed)), brief=True).state


def _changed(state: AnyState, switch: Switch, seed: int) -> AnyState:
    after = switched(state, switch, seed)
    if after.rules == state.rules:
        raise Refusal(
            "The rules are like that already, so there is nothing to compare."
            if switch.changes
            else "A comparison needs a change of rules.",
            typed="name one as +ID or -ID, with an id from `houserule rules list`",
        )
    return after


def _glimpse(runs: list[Run]) -> str:
    return f"From {wording.so_far(runs[0])} to {wording.so_far(runs[1])}" if len(runs) > 1 else ""


def _is_idle(before: Run, after: Run) -> bool:
    """The same dice gave the very same fights."""
    one, other = before.tally, after.tally
    figures = [
        [*each.won, each.any_down, *each.dealt.values(), *each.taken.values(), *chain(*each.pools.values())]
        for each in (one, other)
    ]
    return len(figures[0]) == len(figures[1]) and all(map(partial(isclose, abs_tol=1e-12), *figures))


def _changed_rules(before: Run, after: Run) -> set[str]:
    was, now = before.trial.state.rules, after.trial.state.rules
    figures = {key.partition(".")[0] for key, _ in was.parameters.items() ^ now.parameters.items()}
    return {*was.on} ^ {*now.on} | figures | {id for id, _ in was.texts.items() ^ now.texts.items()}


def _idleness(before: Run, after: Run) -> str:
    acted = {note.text for run in (before, after) for note in run.tally.notes if note.kind == "rule"}
    if acted.isdisjoint(_changed_rules(before, after)):
        return "never came into play in this fight"
    return "never came into play in a way that changes a roll or a blow of this fight"


def _options(before: Run, after: Run) -> list[str]:
    rules = _changed_rules(before, after)
    return [*dict.fromkeys(option for run in (before, after) for option in unused_options(run.plan, rules))]


class Comparison(Study, frozen=True, kw_only=True):
    parallel = False

    change: Trial

    @classmethod
    def of(cls, state: AnyState, setup: Setup, switch: Switch) -> Self:
        return cls(
            state=state, setup=setup, change=Trial(switch.changes, _changed(state, switch, setup.seed))
        )

    def find(self, runner: Runner) -> Findings:
        pair = runner.figures(
            runner.sharpen(runner.runs([Trial(AS_THEY_ARE, self.state), self.change]), _glimpse), 2
        )
        before, after = (run.result() for run in pair)
        old, new = (run.plan.play.rules for run in pair)
        said = change_in_words(old, new, partial(wording.some, most=3))
        label, idle, options = said[:1].upper() + said[1:] or "The change", _is_idle(*pair), _options(*pair)
        change, runs = wording.change(before, after), [("Before", before), ("After", after)]
        if wording.is_clear(change):
            verdicts = dict.fromkeys(run["verdict"] for run in (before, after))
            headline = (
                f"{label} takes the win {wording.moved(before, after)}: "
                f"{'still ' * (len(verdicts) == 1)}{' to '.join(verdicts)}"
            )
        elif idle:
            headline = f"{label} {_idleness(*pair)}, so the win stays {wording.win(after)}"
        else:
            headline = f"{label} makes no clear difference to the win, which is {wording.win(after)}"
        headline += wording.caveat([before, after], easier=False)
        headline += f"; no tactic uses {listing(options)}, so the lab has not tried that." if options else "."
        for key, state in (("any_down", "down"), ("any_dead", "dead")):
            if abs(after[key] - before[key]) >= _WORTH_TELLING:
                was, now = wording.chance(before[key]), wording.chance(after[key])
                headline += f" Someone is {state} in {now}, not {was}."
        return Findings(
            title=label,
            headline=headline,
            result={"before": before, "after": after, "came_into_play": not idle} | change,
            grids=[
                wording.overview("Before and after", "Rules", runs),
                wording.afterwards("Afterwards, as it is", before),
                wording.afterwards("With the change", after),
            ],
            charts=[wording.outcomes_chart(runs), wording.rounds_chart(runs)],
            notes=wording.notes(self.setup, [before, after]),
            runs=runs,
        )


class Ranking(Study, frozen=True, kw_only=True):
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
        return cls(
            state=state, setup=setup, whole=Trial(switch.changes, after), singles=singles, skipped=skipped
        )

    def find(self, runner: Runner) -> Findings:
        trials = [Trial(AS_THEY_ARE, self.state), self.whole, *self.singles]
        first, whole, *singles = runner.figures(runner.sharpen(runner.runs(trials), _glimpse), len(trials))
        before, after = first.result(), whole.result()
        idle = [run.label for run in singles if _is_idle(first, run)]
        options = _options(first, whole)
        ranked = sorted(
            ((run.label, run.result()) for run in singles),
            key=lambda pair: [-round(abs(pair[1][key] - before[key]), 3) for key in ("win", "any_down")],
        )
        runs = [("As it is", before), *ranked, ("All together", after)]
        changes = {label: wording.change(before, run) for label, run in runs[1:]}
        clear = [label for label, _ in ranked if wording.is_clear(changes[label])]
        most = listing(f"{label} ({wording.points(changes[label])} points)" for label in clear[:3])
        together = f"Together they take the win {wording.moved(before, after)}"
        together += f"{wording.caveat([before, after], easier=False)}."
        together += f" No tactic uses {listing(options)}." if options else ""
        each = [
            {"change": label, **changes[label], "came_into_play": label not in idle, "after": run}
            for label, run in ranked
        ]
        shown = [
            "never came into play" if label in idle else wording.points(change)
            for label, change in changes.items()
        ]
        series = {"Change": [change["difference"] for change in changes.values()]}
        return Findings(
            title=f"Rule by rule: {self.whole.label}",
            headline=f"Most of the change: {most}. {together}"
            if clear
            else f"No rule makes a clear difference alone. {together}",
            result={"before": before, "after": after, **changes["All together"], "each": each},
            grids=[wording.overview("Each alone", "Rules", runs, Change=["", *shown])],
            charts=[Chart("bars", "Change in the chance to win", list(changes), series)],
            notes=[*self.skipped, *wording.notes(self.setup, [run for _, run in runs])],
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
