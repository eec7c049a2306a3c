"""One action of a PC, in the rules' order: declare, validate, roll, compare, refund or pay."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal

from houserule.content.records import Item, Stat
from houserule.dice.notation import Formula, parse
from houserule.engine import moments
from houserule.engine.command import Access, Key, PcName, Result, Rolling
from houserule.engine.explain import Part
from houserule.engine.hooks import adjust, offers
from houserule.engine.sheet import item_key
from houserule.refusal import Refusal, needless
from houserule.rulebook.book import Source
from houserule.rulebook.vocabulary import Scene
from houserule.systems.common.using import Using
from houserule.systems.cypher.characters.npcs import NpcSheet
from houserule.systems.cypher.characters.pcs import PcSheet, ability_source
from houserule.systems.cypher.characters.records import Known
from houserule.systems.cypher.characters.skills import check_skill, is_combat_skill, with_namesakes
from houserule.systems.cypher.rolls import costs
from houserule.systems.cypher.rolls.difficulty import (
    ASSET_LIMIT,
    POINTS_PER_STEP,
    SKILL_LIMIT,
    SKILL_STEPS,
    Roll,
    Verdict,
    assemble,
)
from houserule.words import choose, rejoined, word

RollKind = Literal["task", "attack", "defense", "initiative"]
Choices = Annotated[tuple[str, ...], Key("what is chosen, where an ability offers a choice")]

FUMBLE, MINOR, MAJOR = 1, 19, 20
_D20 = parse("d20")


class RollKeys(Rolling, frozen=True, kw_only=True):
    """What a player adds to any roll."""

    # A roll that is a step of an ability has no verb of its own.
    verb = ""
    access: ClassVar[Access] = "owner"
    is_roll = True
    always_logged = True
    rerollable = True

    name: PcName
    effort: Annotated[int, Key("levels of Effort that ease the roll", high=100)] = 0
    skill: Annotated[tuple[str, ...], Key("skills that apply", names="skill")] = ()
    assets: Annotated[int, Key("assets; two count at most", high=100, claim=True)] = 0
    situation: Annotated[tuple[str, ...], Key("named situations, such as cover", names="situation")] = ()
    ability: Annotated[tuple[str, ...], Key("abilities used with it, and paid for", names="ability")] = ()
    free_effort: Annotated[int, Key("free levels of Effort", high=100, claim=True)] = 0
    ease: Annotated[int, Key("other steps easier", high=100, claim=True)] = 0
    hinder: Annotated[int, Key("other steps harder", high=100)] = 0
    bonus: Annotated[int, Key("a bonus on the die; each 3 is an asset", low=-100, high=100, claim=True)] = 0
    cost: Annotated[int, Key("an ability's cost or an initial cost")] = 0
    boost: Annotated[int, Key("levels of Effort for an ability's options", high=100)] = 0
    retry: Annotated[bool, Key("a second try, which needs Effort")] = False
    roll: Annotated[bool, Key("roll even at difficulty 0, for the special results")] = False
    intruded: Annotated[bool, Key("a GM intrusion forces a roll for an automatic success", gm_only=True)] = (
        False
    )
    secret: Annotated[bool, Key("keep the difficulty from the players", gm_only=True)] = False

    # The player has added to it after seeing its die, which they can do once.
    amended: bool = False

    def require_unaided(self, npc: NpcSheet) -> None:
        try:
            self.require_plain("")
        except Refusal as refusal:
            raise needless(refusal.key, f"{npc} is an NPC")

    def require_plain(self, what: str, but: Sequence[str] = ()) -> None:
        """Where it turns out that nothing is rolled, Effort and the like must not be silently dropped."""
        spending = ("effort", "free_effort", "assets", "cost", "ability", "ease", "hinder", "bonus", "boost")
        if keys := [*(key for key in spending if key not in but and getattr(self, key)), *self.extra]:
            raise needless(keys[0], f"{what} needs no roll")


class Attempt:
    def __init__(
        self,
        pc: PcSheet,
        keys: RollKeys,
        kind: RollKind,
        stat: Stat,
        *,
        skills: Sequence[str] = (),
        named: Sequence[str] = (),
        item: tuple[str, Item] | None = None,
        abilities: Sequence[Known] = (),
        damage_effort: int = 0,
        unaware: bool = False,
        secret: bool = False,
        always_rolled: bool = False,
        using: Sequence[tuple[str, str]] = (),
        escaping: bool = False,
        area: bool = False,
        own_attack: bool = False,
        from_afar: bool = False,
        prepaid: bool = False,
        resisted: Stat = "",
    ) -> None:
        """`skills` apply by themselves; `named` count as if the player had named them.

        `using` is whatever is taking its steps, of which this roll is one. If it is `prepaid`, an earlier
        roll has borne the cost of its Effort.
        """
        self.pc, self.keys, self.kind, self.stat = pc, keys, kind, stat
        self.play = play = pc.play
        skill = rejoined(keys.skill, pc.base.skills) if len(keys.skill) > 1 else keys.skill
        self.named = (*skill, *named)
        self.skills = tuple(dict.fromkeys(map(word, (*self.named, *skills))))
        self.damage_effort, self.unaware, self.escaping, self.area = damage_effort, unaware, escaping, area
        self.boost, self.extra_points = keys.boost, keys.cost
        self.amended, self.resisted, self.own_attack = keys.amended, resisted or stat, own_attack
        self.from_afar = from_afar
        self.impaired = pc.is_hampered()
        self.abilities = list(abilities)
        for known in pc.find_abilities(keys.ability) if keys.ability else ():
            self.abilities += [] if known.name in (other.name for other in self.abilities) else [known]
        self._validate(skill)
        if keys.situation:
            chosen = dict.fromkeys(choose("situation", name, play.book.situations) for name in keys.situation)
            pc.situations = tuple(Source("situation", name, name) for name in chosen)
            pc.forget_effects()
        self.facts: dict[str, Any] = {"action": self, "using": list(using)}
        self._named: list[tuple[Known, Source]] = []
        self._unused: list[Using] = []
        for known in self.abilities:
            self._named.append((known, source := ability_source(play.book, known)))
            self.facts["using"].append(source[:2])
            if source[:2] not in using:
                self._unused.append(self._use(known, source))
        if (choices := getattr(keys, "choices", ())) and not using:
            self._choose(choices)
        self._readied = list(self._readied_abilities()) if pc.base.conditions else []
        for _, source in self._readied:
            self.facts["using"].append(source[:2])
        if item:
            self.facts["item_id"], self.facts["item"] = item
            self.facts["using"].append(("item", item_key(play.book, item[1])))
        if self.named or keys.ability:
            self.skills = with_namesakes((*self.skills, *self._skills_of_abilities()))
        if "roll_skills" in pc.acting:
            self.skills = tuple(map(word, pc.adjust("roll_skills", self.skills, **self.facts)))
        levels = 0 if prepaid else keys.effort + damage_effort + keys.boost
        self.costs = costs.price(
            pc, stat, levels, keys.cost, self.abilities, impaired=self.impaired, **self.facts
        )
        self.full_cost = costs.sum_of(self.costs) if self.costs else 0
        self.secret = secret or keys.secret
        self.always_rolled = always_rolled or keys.roll
        self._die: Formula | None = None

    @property
    def die(self) -> Formula:
        if self._die is None:
            self._die = parse(self.pc.adjust("die", "d20", **self.facts)) if "die" in self.pc.acting else _D20
        return self._die

    def _validate(self, skills: Sequence[str]) -> None:
        pc, keys = self.pc, self.keys
        is_action = self.kind in ("task", "attack") and not keys.pending
        if self.impaired or "down" in pc.acting or "hampered" in pc.acting:
            pc.require_standing() if is_action else pc.require_alive()
        if is_action and not self.escaping:
            pc.require_free()
        costs.check_effort(pc, keys.effort + self.damage_effort + keys.boost)
        if keys.retry and self.kind != "attack" and not (keys.effort or keys.free_effort):
            raise Refusal("A retry needs at least 1 level of Effort.", key="effort", typed="add effort=1")
        if keys.boost and not self.abilities:
            raise Refusal("Effort for an ability's options needs an ability; name one.", key="boost")
        for skill in skills:
            check_skill(pc, skill)

    def _readied_abilities(self) -> Iterator[tuple[str, Source]]:
        """Those that were paid for beforehand and fit this roll, each with the title of its condition."""
        for title, held in self.pc.base.conditions.items():
            if held.name == "readied" and (known := self.pc.ability(held.about)):
                source = ability_source(self.play.book, known)
                feature = self.play.book.feature(*source[:2])
                kinds = (
                    (feature.spec.used_with,) if feature and feature.spec.used_with else ("task", "attack")
                )
                if self.kind in kinds:
                    yield title, source

    def _skills_of_abilities(self) -> Iterator[str]:
        """Naming an ability that only trains skills says that one of them applies to the task."""
        for known, source in self._named if self.kind == "task" else ():
            feature = self.play.book.feature(*source[:2])
            if feature and not feature.do and "using" not in feature.reads:
                chosen = known.choices if feature.spec.choose and feature.spec.choose.of == "skill" else ()
                own = [
                    word(one) for one in (*feature.spec.skills, *chosen) if not is_combat_skill(self.pc, one)
                ]
                if own and {*own}.isdisjoint(with_namesakes(self.skills)):
                    yield own[0]

    def _use(self, known: Known, source: Source) -> Using:
        """An ability that is named along with the roll."""
        using = Using(self.pc, source, (), **{"let boost": self.boost, "let extra_points": self.extra_points})
        using.text = known.text
        if using.rolls:
            raise Refusal(f"{source.title} makes a roll of its own, so use it by itself.", key="ability")
        if using.feature and using.feature.spec.used_with not in (None, self.kind):
            raise Refusal(
                f"{source.title} goes only with {using.feature.spec.used_with} rolls.", key="ability"
            )
        return using

    def _choose(self, choices: Sequence[str]) -> None:
        """They go to the first ability that is named along with the roll and offers any."""
        if not (using := next((one for one in self._unused if one.options), None)):
            raise Refusal("Nothing in this roll offers a choice; leave it out.", key="choices")
        using.pick(choices)

    def scene(self, foe: NpcSheet | None = None, **facts: Any) -> Scene:
        scene = self.pc.scene(**self.facts, **facts)
        if foe:
            scene["foe"] = foe
        return scene

    def against(
        self,
        difficulty: int | None,
        foe: NpcSheet | None = None,
        more: Sequence[tuple[str, Part]] = (),
        *,
        with_effort: bool = True,
    ) -> Roll:
        """Gather everything that eases or hinders a roll at this difficulty."""
        keys, pc = self.keys, self.pc
        while self._unused:
            using = self._unused.pop(0)
            using.pick_for_roll((self.kind, self.stat, *self.skills))
            using.aim([foe] if foe and using.side == "enemy" else [])
            using.take_steps()
        offered = [
            ("train", Part(f"{rank} in {name}" if len(self.skills) > 1 else rank, SKILL_STEPS[rank]))
            for name, rank in pc.base.skills.items()
            if rank != "practiced" and word(name) in self.skills
        ]
        for verb, source, amount in (
            ("asset", "assets", keys.assets),
            ("effort", "Effort", keys.effort * with_effort),
            ("effort", "free Effort", keys.free_effort * with_effort),
            ("ease", "eased", keys.ease),
            ("hinder", "hindered", keys.hinder),
            ("bonus", "bonus", keys.bonus),
        ):
            if amount:
                offered.append((verb, Part(source, amount)))
        offered += more
        if acting := self.pc.acting.get("roll"):
            offered += offers(self.play, acting, self.scene(foe, difficulty=difficulty or 0))
        if foe:
            self.secret |= foe.base.hidden
            if acting := foe.acting.get("against"):
                offered += offers(
                    self.play, acting, foe.scene(pc=pc, difficulty=difficulty or 0, **self.facts)
                )
        # An effect that takes an asset away leaves the roll a step harder.
        for place, (verb, part) in enumerate(offered):
            if verb == "asset" and part.amount < 0:
                offered[place] = "ease", part
        if self.unaware:
            offered = [
                (verb, part) for verb, part in offered if verb not in ("train", "asset") or part.amount < 0
            ]
        points = (
            max(1, pc.adjust("step_points", POINTS_PER_STEP, **self.facts))
            if "step_points" in self.pc.acting
            else POINTS_PER_STEP
        )
        base = None if difficulty is None else Part("difficulty", difficulty)
        roll = assemble(base, offered, points, *self._limits(offered))
        if keys.intruded and difficulty and not roll.target:
            roll.target = min(points * difficulty, MAJOR)
        if "target" in self.pc.acting and difficulty is not None:
            scene = self.scene(foe, difficulty=difficulty)
            roll.target = max(0, adjust(self.play, self.pc.acting["target"], roll.target, scene))
        if acting := self.pc.acting.get("natural"):
            seen = self.scene(foe, difficulty=difficulty or 0)
            roll.counts_as = lambda natural: max(1, adjust(self.play, acting, natural, seen))
        if roll.forced and not roll.forced[0] and self.kind == "defense":
            # There is nothing to spend Effort on.
            self.costs, self.full_cost = {}, 0
        return roll

    def _limits(self, offered: Sequence[tuple[str, Part]]) -> tuple[int, ...]:
        """On skill and on assets. A rule that moves one is asked, and so named, only where it can matter."""
        pc = self.pc
        if "skill_limit" not in pc.acting and "asset_limit" not in pc.acting:
            return ()
        verbs = {verb for verb, _ in offered}
        return (
            pc.skill_limit() if "train" in verbs else SKILL_LIMIT,
            pc.figure("asset_limit", ASSET_LIMIT) if verbs & {"asset", "bonus"} else ASSET_LIMIT,
        )

    def declare(self, roll: Roll, foe: NpcSheet | None = None) -> None:
        if acting := self.pc.acting.get("declared"):
            scene = self.scene(foe, difficulty=roll.base or 0, roll=roll)
            moments.perform(self.pc, moments.plan(self.pc, acting, scene))
        for known, source in self._named:
            self.pc.fire("activated", source, ability=known, using=self.facts["using"])
        for title, _ in self._readied:
            if self.pc.has(title):
                self.pc.lose(title)
        # What was declared may have changed the die.
        self._die = None
        self.pc.has_rolled = True
        self.pc.has_attacked |= self.kind == "attack"

    def unrolled(self, roll: Roll) -> Verdict | None:
        """The verdict, if no die is needed. A secret roll is always made, or its absence would tell."""
        if roll.forced and roll.base is not None:
            return Verdict(None, roll.forced[0])
        if roll.base is None or self.secret or self.always_rolled:
            return None
        if roll.target == 0:
            return Verdict(None, True)
        return Verdict(None, False) if not roll.judge(self.die.highest).success else None

    def consequences(self, roll: Roll, verdict: Verdict, foe: NpcSheet | None) -> list[moments.Step]:
        """What rules will do about this result."""
        if acting := self.pc.acting.get("rolled"):
            return moments.plan(
                self.pc, acting, self.scene(foe, difficulty=roll.base or 0, roll=roll, verdict=verdict)
            )
        return []

    def marks(self, roll: Roll, verdict: Verdict, foe: NpcSheet | None) -> tuple[str, ...]:
        """`consequences`, in a form that can be compared."""
        acting = self.pc.acting
        marks = ("intrusion",) if "intruded" in acting and self.is_intrusion(verdict) else ()
        if "rolled" not in acting:
            return marks
        return (*marks, *(step.mark(verdict.natural) for step in self.consequences(roll, verdict, foe)))

    def is_intrusion(self, verdict: Verdict) -> bool:
        if "intrusion_range" not in self.pc.acting:
            return verdict.natural == FUMBLE
        return verdict.natural is not None and verdict.natural <= self.pc.adjust(
            "intrusion_range", FUMBLE, **self.facts
        )

    def refunds(self, verdict: Verdict) -> bool:
        is_due = verdict.natural == MAJOR and verdict.success is not False and self.full_cost > 0
        return is_due and bool(self.pc.adjust("refund", True, **self.facts))

    def throw(
        self, roll: Roll, foe: NpcSheet | None = None, follows: Callable[[Verdict], Hashable] | None = None
    ) -> Verdict:
        """Roll the die. `follows` gives whatever else hangs on a verdict, so that odds can group faces."""
        self.declare(roll, foe)
        if verdict := self.unrolled(roll):
            return verdict

        def alike(natural: int) -> Hashable:
            verdict = roll.judge(natural)
            outcome = verdict.success if roll.base is not None else roll.beats(natural)
            return (
                outcome,
                self.refunds(verdict),
                self.marks(roll, verdict, foe),
                follows and follows(verdict),
            )

        verdict = roll.judge(self.play.roll(self.die, alike=alike))
        self.play.note_chance(self.pc, verdict.success, on_die=True)
        return verdict

    def special(self, verdict: Verdict) -> Literal["minor", "major"] | None:
        if self.impaired or verdict.success is False:
            return None
        natural, acting = verdict.natural or 0, self.pc.acting
        if natural and ("minor_from" in acting or "major_from" in acting):
            if natural >= self.pc.adjust("major_from", MAJOR, **self.facts):
                return "major"
            return "minor" if natural >= self.pc.adjust("minor_from", MINOR, **self.facts) else None
        return "major" if natural == MAJOR else "minor" if natural == MINOR else None

    def tell(self, heading: str, roll: Roll, verdict: Verdict, effect: str | None, after: str = "") -> None:
        remarks = (f", with a {effect} effect" if effect else "") + (
            ", and a GM intrusion" if self.is_intrusion(verdict) else ""
        )
        text = f"{heading}: {roll.told(verdict, self.play.titles)}{remarks}. {after}".strip()
        if not self.secret or roll.base is None:
            return self.play.whisper(text, text)
        outcome = "success" if verdict.success else "failure"
        rolled = "no roll" if verdict.natural is None else f"rolled {verdict.natural}"
        return self.play.whisper(text, f"{heading}: {rolled}: {outcome}{remarks}. {after}".strip())

    def settle(
        self,
        heading: str,
        roll: Roll,
        verdict: Verdict,
        foe: NpcSheet | None,
        effect: str | None,
        *,
        react: bool = True,
    ) -> Result:
        """Pay and tell the table. Unless the caller sees to it, the rules then `react` to the roll."""
        play, steps = self.play, self.consequences(roll, verdict, foe) if react else []
        refunded = self.refunds(verdict)
        paid = f"The 20 refunds its cost of {self.full_cost}." if refunded else costs.pay(self.pc, self.costs)
        if play.narrating:
            self.tell(heading, roll, verdict, effect, paid)
        intrusion = self.is_intrusion(verdict)
        moments.perform(self.pc, steps)
        if intrusion:
            self.pc.fire("intruded")
        play.secret |= self.secret
        result: Result = {
            "die": verdict.natural,
            "success": verdict.success,
            "cost": 0 if refunded else self.full_cost,
            "full_cost": self.full_cost,
            "cost_parts": [part for parts in self.costs.values() for part in parts],
            "effect": effect,
            "intrusion": intrusion or play.intrusion,
            "steps": roll.steps,
            "bonus": roll.bonus,
        }
        if roll.base is None:
            return result | {"beats": max(0, roll.beats(verdict.natural or 0))}
        return {"difficulty": roll.difficulty, "target": roll.target} | result

    def resolve(self, heading: str, difficulty: int | None) -> Result:
        """All of a plain task."""
        roll = self.against(difficulty)
        verdict = self.throw(roll)
        return self.settle(heading, roll, verdict, None, self.special(verdict))
