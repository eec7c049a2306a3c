"""The verbs that say how a PC fights when the lab plays them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec.structs import replace

from houserule import limits
from houserule.content.records import Item
from houserule.engine import syntax
from houserule.engine.command import Command, Key, PcName, Result, fields, stated
from houserule.engine.play import Play
from houserule.engine.sheet import item_source
from houserule.lab.fighting.choices import (
    attack_abilities,
    feature_of,
    is_aimed_at_foes,
    is_for_fights,
    line_for,
    offering_rules,
)
from houserule.lab.fighting.priorities import ON, WHEN, command_for, kind_for, verbs_for
from houserule.lab.fighting.sensible import tactic_of
from houserule.refusal import Refusal
from houserule.rulebook.book import Feature
from houserule.rulebook.parameters import read_value
from houserule.systems.common.panels import panels_of
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.records import Priority, Tactic
from houserule.systems.cypher.characters.weapons import UNARMED
from houserule.systems.cypher.combat.attacks import Attack
from houserule.systems.cypher.combat.defense import Defend
from houserule.systems.cypher.using.recovery import FirstAid, Recover
from houserule.words import choose, find, key_word, listing, quoted, unknown, word

__all__ = [
    "COMMANDS",
    "actions_of",
    "in_words",
    "priority_in_words",
    "ready_actions",
    "tactic_keys",
    "tactic_of",
]

_FIGURES = ("effort", "damage_effort", "defense_effort", "reserve")
_NONE = "none"
# The points that first aid tries for, unless a priority says.
_USUAL_AID = "3"
When = Literal[
    "always", "first-round", "hurt", "impaired", "down", "not-in-effect", "hindered", "several-foes"
]


def tactic_keys(tactic: Tactic) -> dict[str, int | str]:
    """The keys of the `tactic` command that sets it."""
    named = {
        "with": tactic.weapon,
        "ability": ",".join(filter(None, (tactic.ability, *tactic.abilities))),
        "after_die": ",".join(f"{key}:{text}" for key, text in tactic.amend.items()),
        "priorities": ",".join(map(_as_text, tactic.priorities)),
    }
    figures = {key: getattr(tactic, key) for key in _FIGURES}
    return figures | {key: text for key, text in (named | tactic.keys).items() if text}


def _as_text(priority: Priority) -> str:
    keys = "".join(f";{key}={text}" for key, text in priority.keys.items())
    return f"{priority.when}:{priority.do}:{priority.on}{keys}"


def in_words(pc: PcSheet, tactic: Tactic) -> str:
    uses = [
        f"{levels} Effort {purpose}"
        for levels, purpose in (
            (tactic.effort, "to hit"),
            (tactic.damage_effort, "for damage"),
            (tactic.defense_effort, "to defend"),
        )
        if levels
    ]
    uses += filter(None, (tactic.ability, *tactic.abilities))
    pays = tactic.amend or tactic.priorities or (tactic.weapon and pc.ability(tactic.weapon))
    spends = uses or (pays and tactic.reserve != 1)
    spending = listing(uses) if uses else "no Effort"
    spending += (
        f"{' ' if uses else ', paying only '}while that leaves {tactic.reserve} in the Pool" if spends else ""
    )
    added = _keys_in_words({key: text for key, text in tactic.keys.items() if key in pc.play.book.keys})
    added += [f"{each} after the die, if that turns a failure" for each in _keys_in_words(tactic.amend)]
    attack = ", ".join([tactic.weapon or pc.first_weapon()[1].name, spending, *added])
    return "; otherwise ".join([*map(priority_in_words, tactic.priorities), attack])


def _keys_in_words(keys: dict[str, str]) -> list[str]:
    return [key.replace("_", " ") + ("" if text == "true" else f" {text}") for key, text in keys.items()]


def priority_in_words(priority: Priority) -> str:
    whom = {"self": "this PC", "ally": "a PC", "foe": "the foe"}[priority.on]
    others = {key: text for key, text in priority.keys.items() if key != "item"}
    keys = f" {priority.thing}" * ("item" in priority.keys)
    keys += f" ({listing(_keys_in_words(others))})" if others else ""
    return ", ".join(
        filter(None, (f"{priority.do}{keys} {WHEN[priority.when].format(whom=whom)}", ON[priority.on]))
    )


def actions_of(pc: PcSheet) -> list[str]:
    """What a priority can have the PC do."""
    features = ((known.name, feature_of(pc, known)) for known in pc.base.abilities)
    abilities = [name for name, feature in features if feature and (feature.do or feature.spec.attack)]
    uses, handled = pc.view()["item_uses"], _handled(pc)
    items = [
        item.name
        for item in pc.base.items.values()
        if item.kind == "weapon"
        or item.name in handled
        or (uses[item.name]["usable"] and not _is_inert(pc, item))
    ]
    return [*abilities, *items, *verbs_for(pc.play)]


def ready_actions(pc: PcSheet) -> list[str]:
    """Those that are of use in a fight and need no keys of their own, for which a form has no fields."""
    book = pc.play.book

    def is_ready(verb: str) -> bool:
        try:
            return is_for_fights(book, verb) and bool(read_priority(pc, verb, "", "", {}))
        except Refusal:
            return False

    return [name for name in actions_of(pc) if name not in book.actions or is_ready(name)]


def _is_inert(pc: PcSheet, item: Item) -> bool:
    """Using it would waste every turn."""
    feature = _item_feature(pc, item.name)
    return item.kind in ("armor", "explosive") and not (feature and feature.do)


def _handled(pc: PcSheet) -> dict[str, str]:
    """By item, the action against foes that a rule puts on its panel, where using it does nothing."""
    verbs, items = verbs_for(pc.play), pc.base.items
    return {
        items[panel.item].name: button.verb
        for panel in panels_of(pc, True)
        for button in panel.buttons
        if panel.item and _is_inert(pc, items[panel.item])
        if button.verb in verbs and is_aimed_at_foes(pc.play.book, button.verb)
    }


def read_priority(pc: PcSheet, do: str, when: str, on: str, keys: dict[str, str]) -> Priority:
    """Where `when` or `on` is empty, it is what suits the thing to be done."""
    if not (name := find(do, actions_of(pc))):
        if known := pc.ability(do):
            raise Refusal(f"{known.name} is no action of its own that the lab can play.", key="do")
        if held := find(do, (item.name for item in pc.base.items.values())):
            raise Refusal(f"Under the rules that are on, using {held} does nothing in a fight.", key="do")
        raise unknown(f"action of {pc.name}'s named", do, actions_of(pc)).about("do")
    if verb := _handled(pc).get(name):
        name, keys = verb, {"item": name} | keys
    if name == FirstAid.verb:
        keys = {"amount": _USUAL_AID} | keys
    kind, known = kind_for(pc, name), pc.ability(name)
    assert kind
    usual = line_for(
        name, feature_of(pc, known) if known else _item_feature(pc, name), heals=_heals(pc, name)
    )
    is_aimed = kind is Attack or is_aimed_at_foes(pc.play.book, name)
    usual = Priority(do=name, on="foe") if is_aimed else usual or Priority(do=name)
    when = choose("when", when, WHEN) if when else usual.when
    priority = Priority(do=name, when=when, on=choose("on", on, ON) if on else usual.on, keys=keys)
    if kind is Attack and priority.on != "foe":
        raise Refusal(f"{name} is an attack, so it is used on a foe.", key="on")
    if kind is Recover and priority.on != "self":
        raise Refusal("A PC can take only their own recovery roll.", key="on")
    command = command_for(pc, kind, priority, ["someone"])
    if not kind.open_keys:
        pc.play.read_extra(command)
    return priority


def _item_feature(pc: PcSheet, name: str) -> Feature | None:
    book = pc.play.book
    items = (item for item in pc.base.items.values() if item.name == name)
    return next((book.feature("item", item_source(book, item).name) for item in items), None)


def _heals(pc: PcSheet, name: str) -> bool:
    return name in (Recover.verb, FirstAid.verb) or any(
        i.heal for i in pc.base.items.values() if i.name == name
    )


def _keep(pc: PcSheet, tactic: Tactic) -> None:
    if len(tactic.priorities) > limits.LAB_PRIORITIES:
        raise Refusal(f"A tactic holds {limits.LAB_PRIORITIES} priorities at most.", code="limit")
    pc.change(tactic=tactic)


def _tell(pc: PcSheet) -> Result:
    tactic = tactic_of(pc)
    pc.say(f"{pc}'s {'tactic' if pc.base.tactic else 'default tactic'}: {in_words(pc, tactic)}.")
    return {"name": pc.name, "default": pc.base.tactic is None, **tactic_keys(tactic)}


class SetTactic(Command, frozen=True, kw_only=True):
    """Say how a PC attacks and defends in the lab. With no keys, show it.

    The PC applies the Effort whenever that is legal and leaves the reserve in the Pool; otherwise the roll
    gets none. It also takes the keys that rules add to `attack`, `defend` and `recover`.
    """

    verb = "tactic"
    topic = "The lab"
    example = "tactic Mara effort=1 reserve=4"
    access = "owner"
    positional = ("name",)
    open_keys = True

    name: PcName
    effort: Annotated[int | None, Key("levels of Effort to ease each attack; 0 by default", high=100)] = None
    damage_effort: Annotated[int | None, Key("levels for damage; 0 by default", high=100)] = None
    defense_effort: Annotated[int | None, Key("levels to ease each defense; 0 by default", high=100)] = None
    reserve: Annotated[int | None, Key("points never to spend from a Pool; 1 by default")] = None
    with_: Annotated[
        str, Key("a weapon, an ability or unarmed; the first weapon by default", names="item")
    ] = ""
    ability: Annotated[tuple[str, ...], Key("abilities to use with each attack", names="ability")] = ()
    after_die: Annotated[
        tuple[str, ...], Key("what to add once the die is seen, where a rule allows it, such as effort:1")
    ] = ()
    priorities: Annotated[
        tuple[str, ...], Key("all the priorities, each as WHEN:WHAT:ON, or none; by default they are kept")
    ] = ()
    clear: Annotated[bool, Key("go back to the lab's own choice")] = False

    def run(self, play: Play) -> Result:
        pc = play.find(self.name, PcSheet)
        if self.clear:
            pc.change(tactic=None)
        elif stated(self, *_FIGURES) or self.with_ or self.ability or self.after_die or self.extra:
            _keep(pc, self._tactic(pc))
        elif self.priorities:
            _keep(pc, replace(tactic_of(pc), priorities=self._priorities(pc)))
        tactic = tactic_of(pc)
        if (most := max(tactic.effort + tactic.damage_effort, tactic.defense_effort)) > pc.effort():
            play.warn(
                f"{pc.name}'s Effort is {pc.effort()}, so a roll that asks for {most} levels gets none."
            )
        return _tell(pc)

    def _tactic(self, pc: PcSheet) -> Tactic:
        rules = pc.play.rules
        added = [*rules.keys_for(Attack), *rules.keys_for(Defend), *rules.keys_for(Recover)]
        for key, text in self.extra.items():
            if key not in added:
                raise _stray_key(pc.play, key, added)
            read_value(rules.book.keys[key], text)
        abilities = [known.name for known in pc.find_abilities(self.ability)]
        return Tactic(
            weapon=self._weapon(pc),
            ability="".join(abilities[:1]),
            abilities=tuple(abilities[1:]),
            keys=self.extra,
            amend=self._amend(pc),
            priorities=self._priorities(pc),
            **stated(self, *_FIGURES),
        )

    def _weapon(self, pc: PcSheet) -> str:
        if not self.with_:
            return ""
        if name := find(self.with_, (*attack_abilities(pc), UNARMED.name)):
            return name
        if known := pc.ability(self.with_):
            raise Refusal(
                f"{known.name} makes no attack of its own.", key="with", typed="give it as ability="
            )
        item = pc.find_item(self.with_)[1]
        if item.kind != "weapon" and item.damage is None:
            raise Refusal(f"{item.name} is {item.kind}, not a weapon; choose another.", key="with")
        return item.name

    def _amend(self, pc: PcSheet) -> dict[str, str]:
        if self.after_die and not offering_rules(pc):
            raise Refusal(f"No rule that is on lets {pc} add to a roll after its die.", key="after_die")
        keys = _pairs(self.after_die, ":")
        pc.play.read_extra(syntax.build(Attack, {"name": pc.name, "foe": "someone"} | keys))
        return keys

    def _priorities(self, pc: PcSheet) -> tuple[Priority, ...]:
        if not self.priorities:
            return pc.base.tactic.priorities if pc.base.tactic else ()
        lines = []
        for text in self.priorities if list(map(word, self.priorities)) != [_NONE] else ():
            head, *keys = text.split(";")
            when, _, rest = head.partition(":")
            do, _, on = rest.rpartition(":")
            if not do:
                raise Refusal(
                    f"{quoted(text)} is not WHEN:WHAT:ON, as hurt:recover:self is.", key="priorities"
                )
            lines.append(read_priority(pc, do.strip(), when.strip(), on.strip(), _pairs(keys, "=")))
        return tuple(lines)


def _pairs(texts: Iterable[str], joint: str) -> dict[str, str]:
    return {
        key_word(key): value.strip() or "true" for key, _, value in (text.partition(joint) for text in texts)
    }


class SetPriority(Command, frozen=True, kw_only=True):
    """Add to a PC's tactic something to do in place of attacking. Each turn, the first that applies is done.

    It also takes the keys of the command that does it, such as effort or choices.
    """

    verb = "priority"
    topic = "The lab"
    example = "priority Mara recover when=hurt"
    access = "owner"
    positional = ("name", "do")
    open_keys = True

    name: PcName
    do: Annotated[str, Key("an ability, an item, recover, first-aid, or an action of a rule", form="name")]
    when: Annotated[When | None, Key("when to do it; by default, when it suits")] = None
    on: Annotated[Literal["self", "ally", "foe"] | None, Key("on whom; by default, whom it suits")] = None
    place: Annotated[
        int | None, Key("its place in the list; last by default", low=1, high=limits.LAB_PRIORITIES)
    ] = None
    off: Annotated[bool, Key("take it off the list")] = False

    def run(self, play: Play) -> Result:
        pc = play.find(self.name, PcSheet)
        tactic = tactic_of(pc)
        if self.off:
            lines = [each for each in tactic.priorities if not self._means(each)]
            if len(lines) == len(tactic.priorities):
                raise Refusal(
                    f"{pc}'s tactic has no such priority; it may be gone already.", code="stale", key="do"
                )
        else:
            is_move = self.when and self.on and not self.extra
            moved = next(filter(self._means, tactic.priorities), None) if is_move else None
            new = moved or read_priority(pc, self.do, self.when or "", self.on or "", self.extra)
            alike = [
                each
                for each in tactic.priorities
                if replace(each, keys=new.keys) == new and each.thing == new.thing
            ]
            lines = [each for each in tactic.priorities if each not in alike]
            # Given again, it only moves.
            new = alike[0] if alike and not self.extra else new
            lines.insert(len(lines) if self.place is None else self.place - 1, new)
        _keep(pc, replace(tactic, priorities=tuple(lines)))
        return _tell(pc)

    def _means(self, line: Priority) -> bool:
        return (
            word(self.do) in (word(line.do), word(line.thing))
            and self.when in (None, line.when)
            and self.on in (None, line.on)
        )


def _stray_key(play: Play, key: str, added: list[str]) -> Refusal:
    owners = (file.spec for file in play.rules.files() if file.spec.id not in play.book.rules)
    if owner := next((spec for spec in owners if any(known.name == key for known in spec.key)), None):
        return play.rules.switched_off(f"{key}=", [owner.id])
    return play.rules.stray_key(SetTactic, key, [*fields(SetTactic), *added])


COMMANDS = (SetTactic, SetPriority)
