"""Learning abilities, and using them outside a roll."""

from collections.abc import Sequence
from typing import Annotated

from houserule import limits
from houserule.content.records import STATS, Ability, Stat
from houserule.engine.command import Command, Key, NewName, PcName, Result, Rolling
from houserule.engine.play import Play
from houserule.refusal import Refusal
from houserule.rulebook.schema import ChoiceSpec
from houserule.systems.cypher import costs
from houserule.systems.cypher.characters import Known
from houserule.systems.cypher.sheets import PcSheet, ability_source
from houserule.systems.cypher.skills import train
from houserule.words import choose, counted, listing, nearest, word

AbilityName = Annotated[str, Key("an ability", form="name", names="abilities")]


def look_up(play: Play, name: str) -> Ability:
    """An ability from the content or the rules. One that neither has is the GM's own, unless it looks misspelled."""
    if found := play.content.find(Ability, name):
        return found
    if spec := play.book.abilities.get(word(name)):
        return Ability(name=spec.name, text=spec.help)
    known = [
        *(entry.name for entry in play.content.all(Ability)),
        *(spec.name for spec in play.book.abilities.values()),
    ]
    if close := nearest(name, known, cutoff=0.85):
        raise Refusal(f"There is no ability {name}; did you mean {close[0]}? `ability` defines a new one.")
    return Ability(name=name)


def learn(pc: PcSheet, name: str, choices: Sequence[str] = (), origin: str = "") -> Known:
    ability = look_up(pc.play, name)
    spec = pc.play.book.abilities.get(word(ability.name))
    if pc.ability(ability.name) and not (spec and spec.repeats):
        raise Refusal(f"{pc.name} already has {ability.name}, and it cannot be taken twice.")
    chosen = _chosen(ability.name, spec.choose if spec else None, choices)
    known = Known(
        name=ability.name,
        cost=ability.cost,
        pools=ability.pools,
        text=ability.text,
        choices=chosen,
        origin=origin,
        tier=pc.base.tier,
    )
    with pc.growing():
        pc.change(abilities=(*pc.base.abilities, known))
        pc.say(f"{pc.name} learns {known.name}" + (f" ({listing(chosen)})." if chosen else "."))
        if spec:
            for skill in (*spec.skills, *(chosen if spec.choose and spec.choose.of == "skill" else ())):
                train(pc, skill)
        pc.fire("learned", ability_source(known), ability=known)
    return known


def _chosen(ability: str, wanted: ChoiceSpec | None, choices: Sequence[str]) -> tuple[str, ...]:
    if wanted is None:
        return tuple(choices)
    options = wanted.options or (list(STATS) if wanted.of == "stat" else [])
    if len(choices) != wanted.count:
        among = f" from {listing(options, 'or')}" if options else ""
        raise Refusal(f"{ability} needs {counted(wanted.count, 'choice')}{among}; give them with choices=.")
    return tuple(
        choose(f"choice for {ability} named", choice, options) if options else choice for choice in choices
    )


class Learn(Rolling, frozen=True, kw_only=True):
    """Grant a PC an ability, or take one away."""

    verb = "learn"
    topic = "Characters"
    example = 'learn Mara "Practiced in Armor"'
    positional = ("name", "ability")

    name: PcName
    ability: AbilityName
    choices: Annotated[tuple[str, ...], Key("what is chosen with it: a stat, skills and so on")] = ()
    free: Annotated[bool, Key("the GM's grant, even under rules that make abilities cost something")] = False
    off: Annotated[bool, Key("take it away")] = False

    def run(self, play: Play) -> Result:
        pc = play.find(self.name, PcSheet)
        if self.off:
            known = pc.find_ability(self.ability)
            pc.change(abilities=tuple(other for other in pc.base.abilities if other is not known))
            pc.say(f"{pc.name} no longer has {known.name}.")
        elif not self.free and (buy := play.rules.takes_over.get("learn")):
            buy(pc, self.ability, self.choices)
        else:
            learn(pc, self.ability, self.choices)
        return {"abilities": [known.name for known in pc.base.abilities]}


class Define(Command, frozen=True, kw_only=True):
    """Add an ability to the campaign's content. A rule file can give it effects."""

    verb = "ability"
    topic = "Characters"
    example = "ability Smash type=warrior tier=1 cost=2 pool=might"
    positional = ("name",)

    name: NewName
    type: Annotated[str, Key("the type that offers it", names="types")] = ""
    tier: Annotated[int, Key("its tier", low=1, high=6)] = 1
    cost: Annotated[int, Key("its cost in Pool points")] = 0
    pool: Annotated[tuple[Stat, ...], Key("the Pool that pays")] = ()
    text: Annotated[str, Key("what it does")] = ""

    def run(self, play: Play) -> Result:
        ability = Ability(
            name=self.name, type=self.type, tier=self.tier, cost=self.cost, pools=self.pool, text=self.text
        )
        others = [
            e for e in play.table.entries if not (isinstance(e, Ability) and word(e.name) == word(self.name))
        ]
        if len(others) >= limits.LIST_LENGTH:
            raise Refusal(f"{limits.LIST_LENGTH} entries can be typed in at most; `import` a file instead.")
        play.change(entries=(*others, ability))
        play.say(f"{self.name} is a tier {self.tier} ability.")
        return {"name": self.name}


class Activate(Rolling, frozen=True, kw_only=True):
    """Use an ability that needs no roll, and pay its cost. For one that goes with a roll, use ability= there."""

    verb = "activate"
    topic = "Rolls"
    example = 'activate Mara "Far Step"'
    access = "owner"
    positional = ("name", "ability")

    name: PcName
    ability: Annotated[str, Key("one of the PC's abilities", names="ability")]
    effort: Annotated[int, Key("levels of Effort for the ability's options", high=100)] = 0
    cost: Annotated[int, Key("more points, for an ability that costs N+")] = 0
    pool: Annotated[Stat | None, Key("the Pool that pays, where there is a choice")] = None

    def run(self, play: Play) -> Result:
        pc = play.find(self.name, PcSheet)
        known = pc.find_ability(self.ability)
        pc.require_able()
        costs.check_effort(pc, self.effort)
        stat = self.pool or (known.pools or ("intellect",))[0]
        owed = costs.price(pc, stat, self.effort, self.cost, [known], impaired=pc.is_at_least("impaired"))
        pc.say(f"{pc.name} uses {known.name}. {costs.pay(pc, owed)}".strip())
        pc.fire("activated", ability_source(known), ability=known, using=[("ability", word(known.name))])
        return {"cost": costs.sum_of(owed), "full_cost": costs.sum_of(owed)}


COMMANDS = (Learn, Define, Activate)
