"""Which tactic serves a PC best in this fight."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from houserule.engine import syntax
from houserule.lab import tactics, wording
from houserule.lab.fighting import choices
from houserule.lab.fighting.priorities import verbs_for
from houserule.lab.fighting.sensible import attack_stat, cypher_lines
from houserule.lab.findings import Chart, Findings, Proposal
from houserule.lab.plan import Plan
from houserule.lab.running import Runner
from houserule.lab.simulate import Run, Trial
from houserule.lab.studies import Study
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.records import Priority, Tactic
from houserule.systems.cypher.using.recovery import Recover

_SHOWN = 6
_FIGHTS_A_TACTIC = 6_400
# However close the others are, a wave keeps this share of the last one's, or else this many.
_KEPT_AT_FIRST, _KEPT, _FEWEST_KEPT = 2 / 3, 1 / 3, 3
_FEW_LEVELS = 2

Variations = Callable[[PcSheet, Tactic], Iterator[Tactic]]


def _attacks(pc: PcSheet, best: Tactic) -> Iterator[Tactic]:
    for name in ("", *choices.weapons(pc)[1:], *choices.attack_abilities(pc)):
        yield replace(best, weapon=name, keys={})
        yield replace(
            best, weapon=name, keys={}, ability="", abilities=(), effort=0, damage_effort=0, reserve=1
        )


def _aids(pc: PcSheet, best: Tactic) -> Iterator[Tactic]:
    used = [name for name in (best.ability, *best.abilities) if name]
    for name in choices.aids(pc):
        names = [other for other in used if other != name] if name in used else [*used, name]
        yield replace(best, ability="".join(names[:1]), abilities=tuple(names[1:]))


def _reserves(pc: PcSheet, stat: str) -> list[int]:
    return sorted({max(1, pc.pool_max(stat) * quarters // 4) for quarters in range(4)})


def _efforts(pc: PcSheet, best: Tactic) -> Iterator[Tactic]:
    """With a high Effort score there are too many splits to try each with every reserve."""
    levels = range(pc.effort() + 1)
    reserves = _reserves(pc, attack_stat(pc, best.weapon)) if pc.effort() <= _FEW_LEVELS else [best.reserve]
    for ease in levels:
        for damage in levels[: len(levels) - ease]:
            yield from (replace(best, effort=ease, damage_effort=damage, reserve=each) for each in reserves)


def _defenses(pc: PcSheet, best: Tactic) -> Iterator[Tactic]:
    yield from (replace(best, defense_effort=levels) for levels in range(pc.effort() + 1))
    yield from (
        replace(best, defense_effort=min(1, pc.effort()), reserve=each) for each in _reserves(pc, "speed")
    )
    yield from (replace(best, reserve=each) for each in _reserves(pc, attack_stat(pc, best.weapon)))


def _options(pc: PcSheet, best: Tactic) -> Iterator[Tactic]:
    for key, spec in choices.option_keys(pc).items():
        least = max(1, int(spec.min))
        numbers = [
            str(each) for each in range(least, least + 3) if each <= spec.max and spec.type == "number"
        ]
        for text in ["true"] if spec.type == "flag" else spec.choices or numbers:
            yield replace(best, keys=best.keys | {key: text})
        yield replace(best, keys={other: text for other, text in best.keys.items() if other != key})
    for levels in range(1, pc.effort() + 1) if choices.offering_rules(pc) else ():
        yield replace(best, amend={"effort": str(levels)})
        yield replace(best, amend={"effort": str(levels)}, effort=0, defense_effort=0)


def _lines(pc: PcSheet, *, cyphers: bool) -> Iterator[Priority]:
    book, attacks = pc.play.book, choices.attack_abilities(pc)
    for known in pc.base.abilities:
        feature = choices.feature_of(pc, known)
        if known.name in attacks and choices.reach(pc, known.name) > 1:
            yield Priority(do=known.name, when="several-foes", on="foe")
        elif known.name not in attacks and (line := choices.line_for(known.name, feature)):
            yield from (line, replace(line, when="first-round" if line.on == "foe" else line.when))
    yield from cypher_lines(pc) if cyphers else ()
    yield from (Priority(do=Recover.verb, when=when) for when in ("hurt", "impaired"))
    for verb in verbs_for(pc.play):
        if verb in book.actions and choices.is_for_fights(book, verb):
            asks = book.actions[verb][0].spec.ask
            on = "foe" if choices.is_aimed_at_foes(book, verb) else "self"
            needed = [(key, ask.choices) for key, ask in asks.items() if ask.required and ask.choices]
            for keys in [{key: choice} for key, choices_ in needed[:1] for choice in choices_] or [{}]:
                for when in ("first-round", "not-in-effect", "hindered", "hurt"):
                    yield Priority(do=verb, when=when, on=on, keys=keys)


class Advice(Study, frozen=True, kw_only=True):
    """Varies one part of the best tactic so far at a time, and drops those that fall clearly behind."""

    pc: str

    def _actions(self, pc: PcSheet, best: Tactic) -> Iterator[Tactic]:
        for line in _lines(pc, cyphers=self.setup.cyphers):
            if line not in best.priorities:
                yield replace(best, priorities=(*best.priorities, line))
        for line in best.priorities:
            yield replace(best, priorities=tuple(each for each in best.priorities if each != line))

    def find(self, runner: Runner) -> Findings:
        plan = Plan(self.state, self.setup)
        pc, present = plan.play.sheet(self.pc), plan.tactics[self.pc]
        stages: list[Variations] = [_attacks, _aids, _efforts, _defenses, _options, self._actions, _efforts]
        known: dict[str, Tactic] = {}
        tried: dict[str, Run] = {}
        best = present
        for place, stage in enumerate(stages):
            # Tactics that play alike have the same words.
            varied = [(tactics.in_words(pc, each), each) for each in (best, *stage(pc, best))]
            known = dict(reversed(varied)) | known
            runs = [
                tried.get(label) or runner.runs([self._trial(label, known[label])])[0]
                for label in dict(varied)
            ]
            runner.span = place / (len(stages) + 1), (place + 1) / (len(stages) + 1)
            most = self.setup.fights or _FIGHTS_A_TACTIC
            runs = runner.sharpen(runs, _leader, most=most, in_doubt=_Race(runs))
            tried |= {run.label: run for run in runs}
            best = known[_ranked(runs)[0].label] if runs else best
        runner.figures(list(tried.values()))
        now, chosen = tactics.in_words(pc, present), tactics.in_words(pc, best)
        pair = [tried.get(now) or tried[chosen], tried[chosen]]
        if not all(run.exact for run in pair):
            # The best of many samples owes something to luck, so the gain is measured with other dice.
            runner.span = len(stages) / (len(stages) + 1), 1
            trials = [run.trial for run in dict.fromkeys(pair)]
            again = runner.sharpen(
                runner.runs(trials, replace(self.setup, seed=self.setup.seed + 1)), _leader
            )
            pair = [again[0], again[-1]] if len(again) == len(trials) else pair
        others = [run for run in _ranked(list(tried.values())) if run.label != chosen]
        return self._tell(pc, best, pair, [tried[chosen], *others])

    def _tell(self, pc: PcSheet, best: Tactic, pair: list[Run], ranked: list[Run]) -> Findings:
        before, after = (run.result() for run in pair)
        change, keys = wording.change(before, after), tactics.tactic_keys(best)
        keys |= (
            {"priorities": "none"}
            if pc.base.tactic and pc.base.tactic.priorities and not best.priorities
            else {}
        )
        command, proposals = syntax.write("tactic", [pc.name], keys), []
        if wording.is_clear(change) and change["difference"] > 0:
            headline = f"Another tactic for {pc.name} takes the win {wording.moved(before, after)}"
            proposals = [Proposal(f"Adopt this for {pc.name}", [command])]
        else:
            headline = f"No tactic clearly wins more than {pc.name}'s present one, at {wording.win(before)}"
        runs = [(run.label, run.result()) for run in ranked]
        shown = [
            (label + " (now)" * (label == pair[0].label), run)
            for place, (label, run) in enumerate(runs)
            if place < _SHOWN or label == pair[0].label
        ]
        numbered = [(f"{place}. {label}", run) for place, (label, run) in enumerate(shown, 1)]
        wins = {"Win": [run["win"] for _, run in shown]}
        return Findings(
            title=f"Advice for {pc.name}",
            headline=f"{headline}{wording.caveat([after], easier=False)}."
            + f" It is: {pair[1].label}." * bool(proposals),
            result={"name": pc.name, "before": before, "after": after, **change}
            | {"best": tactics.tactic_keys(best), "command": command, "tried": len(ranked)},
            grids=[wording.overview(f"The best of {len(ranked)} tactics", "Tactic", numbered)],
            charts=[
                Chart(
                    "bars",
                    "The chance to win, by tactic",
                    [str(place + 1) for place in range(len(shown))],
                    wins,
                )
            ],
            notes=wording.notes(self.setup, [before, after, *(run for _, run in shown)]),
            runs=runs,
            proposals=proposals,
        )

    def _trial(self, label: str, tactic: Tactic) -> Trial:
        characters = self.state.characters | {self.pc: replace(self.state.characters[self.pc], tactic=tactic)}
        return Trial(label, replace(self.state, characters=characters))


def _leader(runs: list[Run]) -> str:
    best = _ranked(runs)[0]
    return f"The best wins {wording.so_far(best)}, with {best.label}"


def _merit(run: Run) -> tuple[float, float]:
    return round(run.win, 9 if run.exact else 3), -round(run.tally.any_down / run.tally.total, 9)


def _ranked(runs: list[Run]) -> list[Run]:
    """One that was dropped early ranks by the least that it is known to win."""
    most = max(run.fights for run in runs)
    return sorted(
        runs,
        key=lambda run: _merit(run) if run.exact or run.fights == most else (run.win - run.margin, -1),
        reverse=True,
    )


class _Race:
    """Says who goes on to each wave. The first is the best so far, and stays in as the one to beat."""

    def __init__(self, runs: list[Run]) -> None:
        self._rivals, self._is_first = runs[1:], True

    def __call__(self, runs: list[Run]) -> list[Run]:
        least = max(run.win - run.margin for run in runs)
        going = sorted(self._rivals, key=_merit, reverse=True)
        share, self._is_first = _KEPT_AT_FIRST if self._is_first else _KEPT, False
        going = going[: max(_FEWEST_KEPT, int(len(going) * share))]
        self._rivals = [run for run in going if run.win + run.margin >= least]
        return [runs[0], *self._rivals]
