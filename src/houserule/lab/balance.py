"""Encounters that the party wins about as often as the GM asks."""

from collections.abc import Sequence
from math import copysign
from typing import NamedTuple, Self

from msgspec.structs import replace

from houserule import limits
from houserule.content.records import Creature
from houserule.engine import syntax
from houserule.engine.backstage import backstage, encounter_id
from houserule.engine.play import Play
from houserule.engine.state import AnyState, Encounter, retimed
from houserule.lab import encounters, wording
from houserule.lab.findings import Chart, Findings, Proposal
from houserule.lab.plan import Setup, look_at
from houserule.lab.running import FIRST_WAVE, Runner
from houserule.lab.simulate import Run, Trial
from houserule.lab.studies import Study
from houserule.lab.sweeps import check_day, chosen_foes, levels_in, summoned
from houserule.refusal import Refusal, needless
from houserule.systems.cypher.characters.powers import powers_of
from houserule.systems.cypher.characters.records import Npc
from houserule.systems.cypher.characters.roster import free_names
from houserule.systems.cypher.combat.fights import standing_foes
from houserule.words import listing, unknown, word

_MOST_OF_A_KIND = 24
_SHOWN, _MIXED = 6, 4
# An encounter this close to the chance that was asked for is a fit.
_NEAR = 0.075
_ROUGH, _FINE = 4 * FIRST_WAVE, 6_400

# How many there are of each kind of foe.
Lineup = tuple[int, ...]


class Kind(NamedTuple):
    name: str
    foe: Npc
    # It comes from the content, and not from the table.
    is_creature: bool


class Balance(Study, frozen=True, kw_only=True):
    """Finds how many of each kind are too many, and then fills up the nearest misses with other kinds."""

    kinds: list[Kind]
    wanted: float
    # The prepared encounter that a proposal would join, if not the table.
    place: str = ""
    # Those who are there already, and the name that one more of each kind would get.
    residents: list[Npc] = []
    lone_names: dict[str, str] = {}

    @classmethod
    def of(
        cls,
        state: AnyState,
        setup: Setup,
        names: Sequence[str],
        tag: str,
        levels: Sequence[str],
        wanted: float,
    ) -> Self:
        check_day(setup)
        if names and (tag or levels):
            raise Refusal("Give either the foes, or a tag and levels to choose them by.", key="foes")
        if tag or levels:
            foes = [
                (summoned(state, setup.content, one.name), True)
                for one in _creatures(state, setup, tag, levels)
            ]
        else:
            standing = [foe.base for foe in standing_foes(look_at(state))]
            chosen = (foe for name in names or [""] for foe in chosen_foes(state, setup.content, name, None))
            foes = [(foe, foe not in standing) for foe in chosen]
        kinds: dict[str, Kind] = {}
        for foe, is_creature in foes:
            name = foe.name if is_creature else encounters.group_name(foe.name)
            kinds.setdefault(name, Kind(name, foe, is_creature))
        if len(kinds) > limits.LAB_KINDS:
            raise Refusal(
                f"The lab balances {limits.LAB_KINDS} kinds of foe at most, not {len(kinds)}; choose fewer.",
                code="limit",
            )
        start = encounters.facing(state, [foes[0][0]])
        return cls(state=start, setup=setup, kinds=list(kinds.values()), wanted=wanted)

    def joining(self, table: Play, place: str, *, is_staged: bool) -> Self:
        """A prepared encounter, or else the table. The allies of one that `is_staged` are here already."""
        if place and not any(kind.is_creature for kind in self.kinds):
            raise needless("into", "Only creatures of the content can join an encounter, and these are not")
        residents: list[Npc] = []
        if place:
            encounter = table.table.encounters.get(
                encounter_id(table.table, place) or "", Encounter(name=place)
            )
            npcs = (retimed(npc, table.table.clock) for npc in encounter.characters.values())
            residents = [npc for npc in npcs if npc.side == "foe" or not is_staged]
            table = backstage(table, encounter)
        lone_names = {kind.name: free_names(table, kind.name, 1, numbering=True)[0] for kind in self.kinds}
        return replace(self, place=place, residents=residents, lone_names=lone_names)

    def opposition(self) -> str:
        return f"chosen from {wording.some([kind.name for kind in self.kinds])}"

    def find(self, runner: Runner) -> Findings:
        tried: dict[Lineup, Run] = {}
        count, none = len(self.kinds), (0,) * len(self.kinds)
        runner.span = 0, 0.5
        safe = self._fill(runner, tried, [(none, kind) for kind in range(count)])
        # Those of which even one is too many cannot lead, and the weakest make the finest filling.
        fewest = sorted((each for each in safe if any(each)), key=lambda each: (sum(each), tried[each].win))
        leaders = dict.fromkeys(fewest[: 2 * _MIXED])
        fillers = [each.index(sum(each)) for each in fewest[:: max(1, len(fewest) // _MIXED)] + fewest[-1:]]
        runner.span = 0.5, 0.8
        mixes = [(each, kind) for each in leaders for kind in dict.fromkeys(fillers) if not each[kind]]
        self._fill(runner, tried, mixes if sum(map(self._fits, tried.values())) < _SHOWN else [])
        runner.figures(list(tried.values()))
        runner.span = 0.8, 1

        def distance(lineup: Lineup) -> tuple[float, float]:
            """Of those that are always won, the largest is nearest; of those never won, the smallest."""
            return round(self._miss(tried[lineup]), 3), copysign(sum(lineup), self.wanted - tried[lineup].win)

        nearest = sorted(tried, key=distance)[: 2 * _SHOWN]
        runner.sharpen([tried[each] for each in nearest], self._glimpse, most=self.setup.fights or _FINE)
        nearest.sort(key=distance)
        fitting = [each for each in nearest if self._fits(tried[each])]
        return self._tell({each: tried[each] for each in (fitting or nearest)[:_SHOWN]}, len(tried))

    def _fill(
        self, runner: Runner, tried: dict[Lineup, Run], starts: list[tuple[Lineup, int]]
    ) -> list[Lineup]:
        """To each lineup, add the most of a kind that the party still beats often enough."""
        bounds = [(0, _MOST_OF_A_KIND + 1)] * len(starts)

        def lineup(place: int, more: int) -> Lineup:
            start, kind = starts[place]
            return (*start[:kind], more, *start[kind + 1 :])

        while not runner.stop and (
            # It doubles until that is too many, and then halves the gap.
            asked := {
                place: min(max(1, 2 * low), (low + high) // 2)
                for place, (low, high) in enumerate(bounds)
                if high - low > 1
            }
        ):
            new = [
                each for each in dict.fromkeys(lineup(*entry) for entry in asked.items()) if each not in tried
            ]
            runs = runner.runs([self._trial(each) for each in new])
            runner.sharpen(
                runs, self._glimpse, most=min(self.setup.fights or _ROUGH, _ROUGH), in_doubt=self._doubted
            )
            tried |= {each: run for each, run in zip(new, runs, strict=True) if run.is_begun}
            for place, more in asked.items() if not runner.stop else ():
                low, high = bounds[place]
                bounds[place] = (more, high) if tried[lineup(place, more)].win >= self.wanted else (low, more)
        return [lineup(place, low) for place, (low, _) in enumerate(bounds)]

    def _miss(self, run: Run) -> float:
        return abs(run.win - self.wanted)

    def _fits(self, run: Run) -> bool:
        return self._miss(run) <= _NEAR

    def _doubted(self, runs: list[Run]) -> list[Run]:
        return [run for run in runs if self._miss(run) < run.margin + _NEAR]

    def _glimpse(self, runs: list[Run]) -> str:
        run = min(runs, key=self._miss)
        return f"Against {run.label} the PCs win {wording.so_far(run)}" if self._fits(run) else ""

    def _members(self, lineup: Lineup) -> list[tuple[Kind, int]]:
        return [(kind, count) for kind, count in zip(self.kinds, lineup, strict=True) if count]

    def _trial(self, lineup: Lineup) -> Trial:
        members = self._members(lineup)
        foes = [*self.residents, *(kind.foe for kind, count in members for _ in range(count))]
        return Trial(
            listing(f"{count} × {kind.name}" for kind, count in members), encounters.facing(self.state, foes)
        )

    def _tell(self, chosen: dict[Lineup, Run], tried: int) -> Findings:
        runs = [(run.label, run.result()) for run in chosen.values()]
        (label, best), wanted = runs[0], wording.chance(self.wanted)
        fits = self._fits(next(iter(chosen.values())))
        lead = (
            f"For a fight won about {wanted} of the time, take"
            if fits
            else f"Nothing comes near {wanted}. The nearest is"
        )
        there = wording.kinds(npc.name for npc in self.residents)
        beside = f", beside those in {self.place} already ({there})" if self.residents else ""
        rows, proposals = [], []
        for lineup, (name, run) in zip(chosen, runs, strict=True):
            members = self._members(lineup)
            commands = [
                syntax.write(
                    "npc",
                    [self.lone_names[kind.name] if count == 1 else kind.name],
                    {"from": kind.name, "count": count} | ({"in": self.place} if self.place else {}),
                )
                for kind, count in members
                if all(each.is_creature for each, _ in members)
            ]
            rows.append({"foes": {kind.name: count for kind, count in members}, "commands": commands, **run})
            proposals += (
                [Proposal(f"Add {name} to {self.place or 'the table'}", commands)] if commands else []
            )
        wins = {"Win": [run["win"] for _, run in runs]}
        return Findings(
            title=f"Encounters won about {wanted} of the time",
            headline=f"{lead} {label}{beside}: the PCs win {wording.win(best)}{wording.caveat([best])}.",
            result={"encounters": rows, "fits": fits, "tried": tried},
            grids=[wording.overview(f"The nearest of {tried} encounters", "Foes", runs)],
            charts=[Chart("bars", "The chance to win", [name for name, _ in runs], wins)],
            notes=[
                f"Each is met{beside + ',' if beside else ' alone,'} in place of the foes at the table.",
                *wording.notes(self.setup, [run for _, run in runs]),
            ],
            runs=runs,
            proposals=proposals,
        )


def _creatures(state: AnyState, setup: Setup, tag: str, levels: Sequence[str]) -> list[Creature]:
    play, allowed = look_at(state, setup.content), levels_in(levels)
    chosen = [creature for creature in setup.content.all(Creature) if creature.level in allowed]
    if not chosen:
        raise Refusal("The content has no creature of those levels.", key="levels", typed="`import` some")
    if not tag:
        return chosen
    tags = {creature.name: [*map(word, powers_of(play, creature)[1])] for creature in chosen}
    if tagged := [creature for creature in chosen if word(tag) in tags[creature.name]]:
        return tagged
    known = sorted({each for some in tags.values() for each in some})
    raise unknown(f"tag{' at those levels' * bool(levels)} named", tag, known).about("tag")
