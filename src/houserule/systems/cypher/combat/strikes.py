"""A PC's attack: on one foe with one or more rolls, or on an area with one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from houserule.content.records import Item
from houserule.dice.notation import parse
from houserule.dice.sources import Score
from houserule.engine import moments
from houserule.engine.command import Result
from houserule.engine.explain import Part, total, working
from houserule.engine.hooks import adjust
from houserule.refusal import Refusal
from houserule.systems.cypher.characters.npcs import NpcSheet
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.weapons import is_ranged, skills_for
from houserule.systems.cypher.combat import volleys
from houserule.systems.cypher.combat.harm import Harm, absorb, reduce
from houserule.systems.cypher.combat.ranges import Ranges
from houserule.systems.cypher.rolls import specials
from houserule.systems.cypher.rolls.attempts import Attempt
from houserule.systems.cypher.rolls.difficulty import Roll, Verdict
from houserule.words import counted, word

if TYPE_CHECKING:
    from houserule.systems.cypher.combat.attacks import Attack

SPECIAL_DAMAGE = {17: 1, 18: 2, 19: 3, 20: 4}
DAMAGE_PER_EFFORT, AREA_DAMAGE_PER_EFFORT = 3, 2
STEPS_PER_BAND = 2
_HIT, _REFUND = 1, 2
_ON_DAMAGE = ("attack_damage", "armor_met", "armor_against", "damage_taken")


class Blow(NamedTuple):
    """What came of an attack on one foe. Of several rolls, it has the first that hit."""

    foe: NpcSheet
    roll: Roll
    verdict: Verdict
    dealt: int


class Strike:
    """An attack, declared and priced. One that is `harmless` has only the effects of its steps."""

    def __init__(
        self,
        pc: PcSheet,
        keys: "Attack",
        weapon: tuple[str, Item],
        *,
        area: bool,
        pool: str = "",
        ambient: bool = False,
        harmless: bool = False,
        eased: Part | None = None,
        reads_die: bool = False,
        **told: Any,
    ) -> None:
        self.pc, self.keys, self.play = pc, keys, pc.play
        self.area, self.pool, self.ambient, self.harmless = area, keys.pool or pool, ambient, harmless
        self.id, self.weapon = weapon
        held = self.weapon
        stat = keys.stat or held.stat or "might"
        if held.class_ and stat != held.stat and (stat not in ("might", "speed") or is_ranged(held)):
            raise Refusal(
                f"{held.name} cannot attack with {stat.title()}: melee is Might or Speed, ranged is Speed.",
                key="stat",
            )
        if harmless and keys.damage_effort:
            raise Refusal(f"{held.name} deals no damage, so Effort cannot add to it.", key="damage_effort")
        self.melee = held.class_ is not None and not is_ranged(held)
        self.action = Attempt(
            pc,
            replace(keys, cost=keys.cost + held.attack_cost) if held.attack_cost else keys,
            "attack",
            stat,
            skills=skills_for(held),
            item=weapon,
            damage_effort=keys.damage_effort,
            area=area,
            **told,
        )
        self.action.resisted = self._resisted(stat)
        self.more: list[tuple[str, Part]] = [("ease", eased)] if eased else []
        if steps := pc.adjust("weapon_ease", int(held.class_ == "light"), item=held):
            self.more.append(("ease", Part("light weapon" if held.class_ == "light" else held.name, steps)))
        if not pc.is_practiced_with(held):
            self.more.append(("train", Part(f"unpracticed in {held.class_} weapons", -1)))
        if keys.distance:
            self.more += [("hinder", part) for part in self._range_steps()]
        self._reads_die = reads_die
        self.blows: list[Blow] = []
        self._full: dict[tuple[str, Verdict], int] = {}

    def _resisted(self, stat: str) -> str:
        """The stat that a PC would defend against it with."""
        tags = (
            {*map(word, (*self.weapon.tags, *self.keys.tags))} if self.weapon.tags or self.keys.tags else ()
        )
        if self.pool == "intellect" or "psychic" in tags or (self.harmless and stat == "intellect"):
            return "intellect"
        return "might" if "poison" in tags or "disease" in tags else "speed"

    def make(self, foes: Sequence[NpcSheet]) -> Result:
        result = self._on_area(foes) if self.area else _Volley(self, foes[0]).fire()
        result["intrusion"] |= self.play.intrusion
        return result

    def ready(self, *foes: NpcSheet) -> None:
        """Call once the roll is gathered, as an ability that is used with it may have changed these."""
        pc, facts = self.pc, self.action.facts
        self.base_parts: list[Part] = []
        pc.weapon_damage(self.weapon, self.base_parts)
        self.tags, self.dice, self._foes = self.weapon.tags + self.keys.tags, "", foes
        if "attack_tags" in pc.acting:
            self.tags = pc.adjust("attack_tags", self.tags, **facts)
        if "damage_dice" in pc.acting and not self.harmless:
            self.dice = pc.adjust("damage_dice", "", **facts)

    def _range_steps(self) -> list[Part]:
        ranges, weapon = Ranges(self.play), self.weapon
        if (reach := ranges.band(weapon.range)) is None:
            raise Refusal(
                f"{weapon.name}'s range, {weapon.range}, is not one of the bands in force; change it."
            )
        past = max(0, ranges.band_of(self.keys.distance) - reach)
        if past and not is_ranged(weapon):
            raise Refusal(
                f"{weapon.name} reaches only immediate range, not {self.keys.distance}; move closer.",
                key="distance",
            )
        parts = [Part("past range", STEPS_PER_BAND * past)] if past else []
        self.pc.figure("range_steps", total(parts), parts, past=past, **self.action.facts)
        return parts

    def effect(self, verdict: Verdict) -> str | None:
        """A hit takes the damage, unless the player asked for an effect that the die allows."""
        if self.keys.effect and (taken := specials.taken(self.action, self.keys.effect, verdict)):
            return taken[1]
        return self.action.special(verdict) if self.harmless else None

    def _harm(self, parts: list[Part], verdict: Verdict) -> Harm:
        harm = Harm(parts, self.pool, self.ambient, self.tags, self.pc)
        harm.natural, harm.area, harm.melee = verdict.natural or 0, self.area, self.melee
        return harm

    def _special(self, foe: NpcSheet, roll: Roll, verdict: Verdict) -> int:
        special = SPECIAL_DAMAGE.get(verdict.natural or 0, 0)
        special = min(1, special) if self.action.impaired else special
        if verdict.natural and (acting := self.pc.acting.get("special_damage")):
            scene = self.action.scene(foe, difficulty=roll.base, roll=roll, verdict=verdict)
            return max(0, int(adjust(self.play, acting, special, scene)))
        return special

    def _shot(
        self, foe: NpcSheet, roll: Roll, verdict: Verdict, effort: int, base: list[Part], *, leading: bool
    ) -> list[Part]:
        """The parts of one landed shot's damage. Extra damage goes to the leading shot of a roll alone."""
        action, parts, acting = self.action, list(base), self.pc.acting
        if leading and effort:
            each = AREA_DAMAGE_PER_EFFORT if self.area else DAMAGE_PER_EFFORT
            if "effort_damage" in acting:
                each = self.pc.figure("effort_damage", each, foe=foe, **action.facts)
            parts.append(Part("Effort", effort * each))
        if leading and (special := self._special(foe, roll, verdict)) and not self.effect(verdict):
            parts.append(Part(f"natural {verdict.natural}", special))
        piercing = None
        if "attack_damage" in acting or "armor_met" in acting:
            scene = action.scene(foe, difficulty=roll.base, roll=roll, verdict=verdict, leading=leading)
            adjust(self.play, acting.get("attack_damage", ()), total(parts), scene, parts)
            piercing = partial(adjust, self.play, acting.get("armor_met", ()), scene=scene)
        if self.weapon.armor_ignored:
            piercing = partial(_pierced, self.weapon, piercing)
        reduce(foe, harm := self._harm(parts, verdict), piercing)
        if leading:
            self._full[foe.id, verdict] = harm.full
        return parts

    def damage(
        self,
        foe: NpcSheet,
        roll: Roll,
        verdict: Verdict,
        effort: int,
        shots: int = 1,
        *,
        rolled: int | None = None,
    ) -> list[Part]:
        """`rolled` is what damage dice showed, which takes the place of the weapon's own figure."""
        if self.harmless or not (verdict.success or (self.area and effort)):
            return []
        if not verdict.success:
            grazing = [Part("Effort on a miss", 1)]
            return grazing if reduce(foe, self._harm(grazing, verdict)) else []
        base = self.base_parts if rolled is None else [Part(self.dice, rolled), *self.base_parts[1:]]
        parts = self._shot(foe, roll, verdict, effort, base, leading=True)
        if shots > 1:
            each = total(self._shot(foe, roll, verdict, 0, base, leading=False))
            parts.append(Part(f"{counted(shots - 1, 'more shot')} of {each}", (shots - 1) * each))
        return parts

    def roll_damage(self, verdict: Verdict) -> int | None:
        return self.play.roll(parse(self.dice), self.pc) if self.dice and verdict.success else None

    def heading(self, foe: NpcSheet) -> str:
        return f"{self.pc} attacks {foe} with {self.weapon.name}"

    def tell_damage(self, parts: list[Part], secret: bool) -> None:
        if parts and self.play.narrating:
            text = f"{total(parts)} damage" + (
                f" ({working(parts, self.play.titles)})." if len(parts) > 1 else "."
            )
            self.play.whisper(text, f"{total(parts)} damage." if secret else text)

    def land(self, blow: Blow, first: Verdict) -> None:
        """`first` is the verdict of the roll whose 19 or 20 may be taken as an effect."""
        foe, action = blow.foe, self.action
        self.blows.append(blow)
        harm = self._harm([], blow.verdict)
        harm.full = self._full.get((foe.id, blow.verdict), blow.dealt)
        absorb(foe, blow.dealt, harm)
        if blow.verdict.success and "hit" in self.pc.acting:
            self.pc.fire(
                "hit",
                foe=foe,
                amount=blow.dealt,
                difficulty=blow.roll.base,
                roll=blow.roll,
                verdict=blow.verdict,
                **action.facts,
            )
        if not blow.verdict.success and "missed" in self.pc.acting:
            self.pc.fire("missed", foe=foe, **action.facts)
        if blow.verdict.success and "struck" in foe.acting:
            foe.fire(
                "struck",
                targets=(self.pc,),
                amount=blow.dealt,
                harm=harm,
                item=self.weapon,
            )
        if self.keys.effect and (taken := specials.taken(action, self.keys.effect, first)):
            specials.apply(action, taken[0], foe)

    def _on_area(self, foes: Sequence[NpcSheet]) -> Result:
        action, effort = self.action, self.keys.damage_effort
        volleys.fire(self.pc, self.id, self.weapon)
        rolls = [action.against(foe.defense_level(), foe, self.more) for foe in foes]
        self.ready(*foes)
        # One die serves all, so it is needed unless no foe's roll needs it.
        lead = min(range(len(foes)), key=lambda n: (action.unrolled(rolls[n]) is not None, rolls[n].target))

        def verdicts(verdict: Verdict) -> list[Verdict]:
            return [
                action.unrolled(r) or verdict if verdict.natural is None else r.judge(verdict.natural)
                for r in rolls
            ]

        def damages(verdict: Verdict, rolled: int | None = None) -> list[list[Part]]:
            return [
                self.damage(*each, effort, rolled=rolled)
                for each in zip(foes, rolls, verdicts(verdict), strict=True)
            ]

        verdict = action.throw(
            rolls[lead],
            foes[lead],
            lambda v: (*map(total, damages(v)), *(each.success for each in verdicts(v)), self.face(v)),
        )
        each = verdicts(verdict)
        dealt = damages(verdict, self.roll_damage(max(each, key=lambda one: bool(one.success))))
        result = action.settle(
            self.heading(foes[lead]), rolls[lead], verdict, foes[lead], self.effect(verdict)
        )
        for place in sorted(range(len(foes)), key=lambda place: place != lead):
            if place != lead and self.play.narrating:
                action.tell(f"And {foes[place]}", rolls[place], each[place], None)
            self.tell_damage(dealt[place], action.secret)
            self.land(Blow(foes[place], rolls[place], each[place], total(dealt[place])), each[place])
        hits = sum(bool(verdict.success) for verdict in each)
        by_foe = {foe.name: total(parts) for foe, parts in zip(foes, dealt, strict=True)}
        return result | {"success": hits > 0, "hits": hits, "damage": sum(by_foe.values()), "targets": by_foe}

    def face(self, verdict: Verdict) -> tuple[str, ...]:
        """For the odds: what tells this face from others that deal the same damage."""
        if self._reads_die or (
            verdict.success
            and (self._shifts_dice(verdict) or self.pc.reads_die or any(foe.reads_die for foe in self._foes))
        ):
            return (f"face {verdict.natural}",)
        return (effect,) if self.keys.effect and (effect := self.effect(verdict)) else ()

    def _shifts_dice(self, verdict: Verdict) -> bool:
        """Whether this face may change rolled damage, which its printed figure need not show."""
        if not self.dice:
            return False
        sheets: list[Any] = [self.pc, *self._foes]
        acting = (one.acting.get(hook, ()) for one in sheets for hook in _ON_DAMAGE)
        return verdict.natural in SPECIAL_DAMAGE or any(
            effect.reads_die for each in acting for effect, _ in each
        )


def _pierced(weapon: Item, by_rules: Callable[[int], int] | None, armor: int) -> int:
    armor = 0 if weapon.armor_ignored == "all" else armor - weapon.armor_ignored
    return by_rules(armor) if by_rules else armor


class _Volley:
    """An attack on one foe: one roll, unless a rule splits it into several. Only the first has the Effort.

    Every roll is judged against the table as it stood, so the rolls are independent and odds can add them up.
    """

    def __init__(self, strike: Strike, foe: NpcSheet) -> None:
        self.strike, self.action, self.foe = strike, strike.action, foe
        self.shots = volleys.fire(strike.pc, strike.id, strike.weapon)
        level = foe.defense_level()
        self.first = self.later = self.action.against(level, foe, strike.more)
        if len(self.shots) > 1:
            self.later = self.action.against(level, foe, strike.more, with_effort=False)
        strike.ready(foe)
        self._damages: dict[tuple[Verdict, bool, int], list[Part]] = {}

    def fire(self) -> Result:
        strike, action, foe, shots = self.strike, self.action, self.foe, self.shots
        action.declare(self.first, foe)
        verdicts, amount = self._roll()
        dealt = [
            self._damage(verdict, place == 0, shots[place], strike.roll_damage(verdict))
            for place, verdict in enumerate(verdicts)
        ]
        steps = self._consequences(verdicts)
        intruded = [place + 1 for place in range(1, len(shots)) if action.is_intrusion(verdicts[place])]
        result = action.settle(
            strike.heading(foe), self.first, verdicts[0], foe, strike.effect(verdicts[0]), react=False
        )
        if strike.play.narrating:
            self._tell(verdicts, dealt)
        if steps:
            moments.perform(strike.pc, steps)
        for number in intruded:
            strike.play.say(f"Roll {number} brings a GM intrusion.")
            strike.pc.fire("intruded")
        hitting = [place for place, verdict in enumerate(verdicts) if verdict.success]
        lead = hitting[0] if hitting else 0
        amount = sum(map(total, dealt)) if amount is None else amount
        strike.land(Blow(foe, self.later if lead else self.first, verdicts[lead], amount), verdicts[0])
        hits = sum(map(shots.__getitem__, hitting))
        result.update(success=hits > 0, damage=amount, damage_parts=dealt[0], shots=shots, hits=hits)
        if len(shots) > 1:
            result["dice"] = [verdict.natural for verdict in verdicts]
            result["intrusion"] |= bool(intruded)
        return result

    def _roll(self) -> tuple[list[Verdict], int | None]:
        """With the damage, if the dice give it: the lab's do, to play a 17 and an 18 as one case."""
        action, play = self.action, self.strike.play
        rolls = [self.first] + [self.later] * (len(self.shots) - 1)
        verdicts = list(map(action.unrolled, rolls))
        # Rolls alike share one scorer, so that odds work out its faces once.
        scorers: dict[tuple[bool, int], Callable[[int], Score]] = {}
        needed, each = [], []
        for place, shots in enumerate(self.shots):
            if verdicts[place] is None:
                needed.append(place)
                each.append(scorers.setdefault((place == 0, shots), partial(self._score, place == 0, shots)))
        if len(each) == len(rolls) == 1 and not self.strike.dice:
            *naturals, amount = play.dice.roll_for_amount(action.die, each[0])
        else:
            naturals, amount = play.dice.roll_each(action.die, each), None
        for number, natural in enumerate(naturals):
            verdict = verdicts[needed[number]] = rolls[needed[number]].judge(natural)
            play.note_chance(action.pc, verdict.success, on_die=True, ago=len(needed) - number)
        return list(filter(None, verdicts)), amount

    def _consequences(self, verdicts: list[Verdict]) -> list[moments.Step]:
        """In an order that ignores which roll came first, as the odds do."""
        if "rolled" not in self.strike.pc.acting:
            return []
        marked = [
            (step.effect.order, step.mark(verdict.natural), step)
            for place, verdict in enumerate(verdicts)
            for step in self.action.consequences(self.later if place else self.first, verdict, self.foe)
        ]
        return [step for *_, step in sorted(marked, key=lambda entry: entry[:2])]

    def _score(self, is_first: bool, shots: int, natural: int) -> Score:
        roll = self.first if is_first else self.later
        verdict = roll.judge(natural)
        flags = _HIT * bool(verdict.success) | _REFUND * (is_first and self.action.refunds(verdict))
        damage = total(self._damage(verdict, is_first, shots)) if verdict.success else 0
        face = tuple(f"{mark} {is_first} {shots}" for mark in self.strike.face(verdict))
        return Score(damage, flags, self.action.marks(roll, verdict, self.foe) + face)

    def _damage(self, verdict: Verdict, is_first: bool, shots: int, rolled: int | None = None) -> list[Part]:
        # Only the printed damage is asked for again, and a key would pin the lab's traced dice.
        key = verdict, is_first, shots
        if rolled is not None or (parts := self._damages.get(key)) is None:
            roll, effort = (self.first, self.strike.keys.damage_effort) if is_first else (self.later, 0)
            parts = self.strike.damage(self.foe, roll, verdict, effort, shots, rolled=rolled)
            if rolled is None:
                self._damages[key] = parts
        return parts

    def _tell(self, verdicts: list[Verdict], dealt: list[list[Part]]) -> None:
        self.strike.tell_damage(dealt[0], self.action.secret)
        if len(verdicts) > 1:
            rolls = ", ".join(
                f"{verdict.natural or 'no roll'} ({total(parts) if verdict.success else 'miss'})"
                for verdict, parts in zip(verdicts[1:], dealt[1:], strict=True)
            )
            ending = f"{rolls}. {sum(map(total, dealt))} damage in all."
            text = f"Further rolls need {self.later.target}: {ending}"
            self.strike.play.whisper(text, f"Further rolls: {ending}" if self.action.secret else text)
