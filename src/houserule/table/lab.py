"""The lab's verbs. They read the table once, and then work on that copy while play goes on."""

import os
import random
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec.structs import replace

from houserule import limits
from houserule.campaign.views import GM, Viewer, permit
from houserule.engine import syntax
from houserule.engine.backstage import encounter_id
from houserule.engine.command import Key, PcName, fields
from houserule.engine.play import Play
from houserule.refusal import Refusal, needless
from houserule.systems.common.switching import Switch
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.preparing.encounters import staged
from houserule.table.bare import BareTable, TableCommand
from houserule.table.reply import Reply, reply
from houserule.words import unknown, word

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from houserule.lab.plan import Setup
    from houserule.lab.studies import Study

# A front end sets this to be told the share of a run that is done, and the figure so far.
PROGRESS: ContextVar[Callable[[float, str], None] | None] = ContextVar("progress", default=None)

_SEEDS = 1_000_000


def prepare(table: BareTable, line: str, viewer: Viewer = GM) -> "Study":
    """The study that a line asks for, checked and ready to `run`, in this process or another."""
    if not isinstance(command := table.parse(line), LabCommand):
        raise unknown("verb of the lab named", command.verb, (kind.verb for kind in COMMANDS))
    permit(viewer, command, table.state)
    return command.prepare(table, viewer)


class LabCommand(TableCommand, frozen=True, kw_only=True):
    topic = "The lab"
    systems = ("cypher",)

    encounter: Annotated[str, Key("a prepared one, in place of the table's foes", names="encounter")] = ""
    fights: Annotated[int | None, Key("how many fights to sample", low=1, high=limits.LAB_FIGHTS)] = None
    exact: Annotated[bool | None, Key("true solves exactly or refuses; false samples")] = None
    initiative: Annotated[Literal["roll", "pcs", "foes"], Key("who acts first")] = "roll"
    targets: Annotated[Literal["random", "first"], Key("which standing PC a foe attacks")] = "random"
    day: Annotated[tuple[str, ...], Key("fights and the rests between, such as fight,10m,Ogre+Wolf")] = ()
    caught: Annotated[int, Key("how many characters an area catches", low=1, high=limits.LAB_FOES)] = 3
    cyphers: Annotated[bool, Key("PCs with no tactic use their cyphers")] = False
    seed: Annotated[int | None, Key("the same seed gives the same figures", high=limits.STORED_NUMBER)] = None
    report: Annotated[
        str, Key("write a page with charts to this .html file", names="file", local_only=True)
    ] = ""
    csv: Annotated[str, Key("write the figures to this .csv file", names="file", local_only=True)] = ""
    cores: Annotated[int | None, Key("how many cores to use; all by default", low=1, local_only=True)] = None
    scheduler: Annotated[str, Key("the address of a Dask scheduler to run on", local_only=True)] = ""

    def study(self, look: Play, setup: "Setup", table: BareTable, viewer: Viewer) -> "Study":
        raise NotImplementedError

    def prepare(self, table: BareTable, viewer: Viewer) -> "Study":
        from houserule.lab.findings import Origin
        from houserule.lab.plan import Setup, carried

        for key, field in fields(type(self)).items():
            if field.about.local_only and getattr(self, key) and not viewer.local:
                raise Refusal(f"{key}= works only in the terminal; leave it out here.")
        seeds = (self.seed, table.seed, random.randrange(_SEEDS))
        look, prepared = self._staged(table.look())
        setup = Setup(
            prepared=prepared,
            cores=min(self.cores or limits.NUMBER, os.cpu_count() or 1) if viewer.local else 1,
            caught=self.caught,
            cyphers=self.cyphers,
            content=carried(look.content),
            fights=self.fights,
            exact=self.exact,
            initiative=self.initiative,
            targets=self.targets,
            day=self.day,
            seed=abs(next(seed for seed in seeds if seed is not None)) % (limits.STORED_NUMBER + 1),
        )
        study = self.study(look, setup, table, viewer)
        study.check()
        path = table.campaign.database.path
        return replace(study, origin=Origin(path.stem if path else "", time.strftime("%Y-%m-%d %H:%M")))

    def _staged(self, look: Play) -> tuple[Play, dict[str, tuple[str, ...]]]:
        """The table with the prepared encounters that are named, and the NPCs of each that the day names."""
        if self.encounter:
            try:
                look, _ = staged(look, self.encounter, alone=True)
            except Refusal as refusal:
                raise refusal.about("encounter")
        prepared: dict[str, tuple[str, ...]] = {}
        for entry in self.day:
            if word(entry) not in ("fight", "action", *prepared) and encounter_id(look.table, entry):
                look, npcs = staged(look, entry, alone=False)
                prepared[word(entry)] = tuple(npc.name for npc in npcs)
        return look, prepared

    def at(self, table: BareTable, viewer: Viewer) -> Reply:
        from houserule.table import lab_files

        study = self.prepare(table, viewer)
        files = {kind: name for kind, name in (("report", self.report), ("csv", self.csv)) if name}
        for kind, name in files.items():
            lab_files.check(kind, name)
        with self._executor(study, viewer) as executor:
            findings = study.run(PROGRESS.get(), executor)
        written = {kind: lab_files.write(kind, name, findings) for kind, name in files.items()}
        return reply(
            findings.result | written, *findings.lines, *(f"Wrote {path}." for path in written.values())
        )

    def _executor(self, study: "Study", viewer: Viewer) -> "AbstractContextManager[Executor | None]":
        from houserule.lab import workers

        if self.scheduler:
            return workers.on_cluster(self.scheduler)
        return workers.on_cores(self.cores) if study.parallel and viewer.local else nullcontext()


class Simulate(LabCommand, frozen=True, kw_only=True):
    """Play the PCs against the standing foes many times over, and say how it ends. Nothing changes.

    Small fights are solved exactly, and the rest are sampled. `tactic` says how each PC fights.
    """

    verb = "simulate"
    example = "simulate initiative=pcs"

    why: Annotated[bool, Key("also say what each power costs the party, and tell two fights")] = False

    def study(self, look: Play, setup: "Setup", table: BareTable, viewer: Viewer) -> "Study":
        from houserule.lab.reasons import Reasons
        from houserule.lab.studies import Forecast

        return (Reasons if self.why else Forecast)(state=look.table, setup=setup)


class Compare(LabCommand, frozen=True, kw_only=True):
    """Simulate the fight before and after a change of rules. The rules stay as they are.

    each=true ranks the changed rules by what each does alone; with no change, those that are on.
    """

    verb = "compare"
    example = "compare +my-rule"
    positional = ("changes",)

    changes: Annotated[str, Key("+ID, -ID and ID.PARAMETER=VALUE", form="line", names="rule")] = ""
    each: Annotated[bool, Key("try each rule alone too")] = False

    def study(self, look: Play, setup: "Setup", table: BareTable, viewer: Viewer) -> "Study":
        from houserule.lab.compare import Comparison, Ranking

        for token in syntax.split(self.changes):
            if token.key and "." not in token.key:
                raise unknown("key of compare named", token.key, fields(Compare))
        switch = table.with_files(Switch(changes=self.changes), viewer)
        assert isinstance(switch, Switch)
        return (Ranking if self.each else Comparison).of(look.table, setup, switch)


class SweepOver(LabCommand, frozen=True, kw_only=True):
    """Simulate the fight over a range: the number of foes, their level, the bestiary, or a rule's parameter.

    `sweep foes` finds how many the party can take. `sweep bestiary 3-5` tries each creature of those levels.
    """

    verb = "sweep"
    example = "sweep foes 1-3 chance=90"
    positional = ("over", "values")

    over: Annotated[str, Key("foes, level, bestiary, or a rule and its parameter with a dot between")]
    values: Annotated[tuple[str, ...], Key("a list, or a range such as 1-6 or 0-1/0.25")] = ()
    foe: Annotated[str, Key("only this foe, or a creature in the content", names="npc")] = ""
    count: Annotated[int | None, Key("how many foes there are", low=1, high=limits.LAB_FOES)] = None
    chance: Annotated[
        float, Key("the percentage of wins that counts as safe", low=1, high=100, form="percent")
    ] = 90

    def study(self, look: Play, setup: "Setup", table: BareTable, viewer: Viewer) -> "Study":
        from houserule.lab import sweeps
        from houserule.lab.encounters import facing

        over, wanted, state = sweeps.subject(self.over), self.chance / 100, look.table
        if (over == sweeps.BESTIARY and self.foe) or (over == sweeps.FOES and self.count):
            raise needless("count" if over == sweeps.FOES else "foe", "This sweep varies that itself")
        if over == sweeps.BESTIARY:
            return sweeps.Sweep.of_bestiary(state, setup, look.content, self.count or 1, self.values, wanted)
        foes = sweeps.chosen_foes(state, look.content, self.foe, self.count)
        if over == sweeps.FOES:
            return sweeps.Sweep.of_foes(state, setup, foes, self.values, wanted)
        if over == sweeps.LEVEL:
            return sweeps.Sweep.of_level(state, setup, foes, self.values, wanted)
        return sweeps.Sweep.of_parameter(facing(state, foes), setup, over, self.values, wanted)


class Advise(LabCommand, frozen=True, kw_only=True):
    """Search a PC's weapons, abilities, options and Effort for the tactic that wins this fight most often."""

    verb = "advise"
    example = "advise Mara"
    positional = ("name",)

    name: PcName

    def study(self, look: Play, setup: "Setup", table: BareTable, viewer: Viewer) -> "Study":
        from houserule.lab.advice import Advice

        pc = look.find(self.name, PcSheet)
        pc.require_able()
        return Advice(state=look.table, setup=setup, pc=pc.id)


class BalanceFor(LabCommand, frozen=True, kw_only=True):
    """Propose encounters that the party wins about as often as you ask.

    They are made of the foes named, or of the content's creatures with a tag or of some levels, or else of
    the kinds of foe at the table.
    """

    verb = "balance"
    example = "balance Thug chance=75"
    positional = ("foes",)

    foes: Annotated[
        tuple[str, ...], Key("foes at the table, or creatures in the content", names="creatures")
    ] = ()
    into: Annotated[str, Key("a prepared encounter for the proposals to join", form="name")] = ""
    tag: Annotated[str, Key("only creatures with this tag, such as undead")] = ""
    levels: Annotated[tuple[str, ...], Key("only creatures of these levels, such as 3-5")] = ()
    chance: Annotated[
        float, Key("the percentage of fights that the party should win", low=1, high=100, form="percent")
    ] = 75

    def study(self, look: Play, setup: "Setup", table: BareTable, viewer: Viewer) -> "Study":
        from houserule.lab.balance import Balance

        study = Balance.of(look.table, setup, self.foes, self.tag, self.levels, self.chance / 100)
        return study.joining(table.look(), self.into, is_staged=word(self.into) == word(self.encounter))


COMMANDS = (Simulate, Compare, SweepOver, Advise, BalanceFor)
