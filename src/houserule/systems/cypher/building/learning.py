"""Putting an ability on a sheet, with what is chosen along with it, and taking one off."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from houserule import limits
from houserule.content.records import CLASSES, RANKS, Ability, Descriptor, Entry, Focus, Rank, Stat
from houserule.engine.play import Play
from houserule.refusal import Refusal
from houserule.rulebook.schema import AbilitySpec
from houserule.systems.common.waiting import option_for
from houserule.systems.cypher.building import training
from houserule.systems.cypher.building.ledger import owe
from houserule.systems.cypher.characters.pcs import PcSheet, ability_feature, ability_source
from houserule.systems.cypher.characters.records import Known
from houserule.systems.cypher.characters.skills import check_skill, train, with_namesakes
from houserule.words import choose, counted, find, listing, nearest, read_name, unknown, word

# The questions whose prompts say where they come from. The others join any of their kind.
_EXPLAINED = ("bonus", "skill", "either-skill", "ability")


def title_of(entry: Entry) -> str:
    """The name under which its own mechanics stand among a PC's abilities."""
    ending = " (descriptor)" if isinstance(entry, Descriptor) else " (focus)"
    return entry.name[: limits.NAME_LENGTH - len(ending)] + ending


def as_ability(part: Entry) -> Ability:
    told = (f"{heading}: {text}" for heading, text in getattr(part, "characteristics", ()))
    return Ability(name=title_of(part), text="\n".join(told), mechanics=part.mechanics)


def _entry(play: Play, name: str) -> Ability | None:
    if (ability := play.content.find(Ability, name)) or not name.endswith(")"):
        return ability
    for part in (*play.content.all(Descriptor), *play.content.all(Focus)):
        if part.mechanics and word(title_of(part)) == word(name):
            return as_ability(part)
    return None


def look_up(play: Play, name: str) -> Ability:
    """An ability from the content or the rules, or else a bare one of that name."""
    if found := _entry(play, name):
        return found
    spec = spec_of(play, name)
    return Ability(name=spec.name, text=spec.help) if spec else Ability(name=name)


def check_spelling(play: Play, name: str) -> None:
    """An ability that nothing defines is the GM's own, unless it looks misspelled."""
    if not (play.content.find(Ability, name) or spec_of(play, name)):
        known = [entry.name for entry in play.content.all(Ability)]
        known += [spec.name for spec in play.book.abilities.values()]
        if close := nearest(name, known, cutoff=0.85):
            raise Refusal(
                f"There is no ability {name}; did you mean {close[0]}?",
                code="unknown",
                key="ability",
                typed="`ability` defines a new one",
            )


def spec_of(play: Play, name: str) -> AbilitySpec | None:
    """What the ability of this name would do, if it were learned now."""
    if (spec := play.book.abilities.get(word(name))) or not (entry := _entry(play, name)):
        return spec
    return spec_of_known(play, Known(name=name, mechanics=entry.mechanics))


def spec_of_known(play: Play, known: Known) -> AbilitySpec | None:
    feature = ability_feature(play.book, known)
    return feature.spec if feature else None


def helps(play: Play) -> dict[str, str]:
    """What the rules say of each ability that they make act, by its name as a word."""
    return {name: spec.help for name, spec in play.book.abilities.items()}


def tags_of(play: Play, name: str) -> list[str]:
    return [word(tag) for tag in spec.tags] if (spec := spec_of(play, name)) else []


def can_take(pc: PcSheet, name: str) -> bool:
    """Whether the PC lacks the ability, or it can be taken again."""
    if not pc.ability(name):
        return True
    if (spec := spec_of(pc.play, name)) and (spec.repeats or word(name) in pc.play.book.abilities):
        return spec.repeats
    return bool(re.search(r"this ability (multiple times|more than once)", look_up(pc.play, name).text))


def learn(
    pc: PcSheet, name: str, choices: Sequence[str] = (), origin: str = "", tier: int | None = None
) -> None:
    """Choices that are left out become a question."""
    ability, spec = look_up(pc.play, name), spec_of(pc.play, name)
    if not can_take(pc, name):
        raise Refusal(f"{pc.name} already has {ability.name}, and it cannot be taken twice.")
    wanted = spec and spec.choose
    known = Known(
        name=ability.name,
        cost=ability.cost,
        pools=ability.pools,
        text=ability.text,
        mechanics=ability.mechanics,
        choices=() if wanted else tuple(choices),
        origin=origin,
        tier=pc.base.tier if tier is None else tier,
    )
    with pc.growing():
        pc.change(abilities=(*pc.base.abilities, known))
        pc.say(f"{pc.name} learns {known.name}.")
    if spec:
        _take_gifts(pc, spec, known.name)
    with pc.growing():
        pc.fire("learned", ability_source(pc.play.book, known), ability=known)
    if wanted:
        add_choices(pc, ability.name, choices)


def _take_gifts(pc: PcSheet, spec: AbilitySpec, name: str) -> None:
    if spec.pools:
        add_points(pc, {choose("stat", stat, pc.stats): points for stat, points in spec.pools.items()})
        pc.say(f"{pc.name} has {listing(f'{n:+} {stat.title()}' for stat, n in spec.pools.items())}.")
    for ranks, skills in ((1, spec.skills), (-1, spec.inabilities)):
        for skill in skills:
            training.grant(pc, skill, ranks, name)
    for question in spec.question:
        about = f"{name}: {question.help}".removesuffix(" ") if question.of in _EXPLAINED else ""
        options = question.options or (CLASSES if question.of == "extra-weapon" else ())
        owe(pc, question.of, question.count, about=about, options=tuple(options))


def add_points(pc: PcSheet, points: dict[Stat, int]) -> None:
    with pc.growing():
        pc.change(
            maximum={stat: max(1, most + points.get(stat, 0)) for stat, most in pc.base.maximum.items()}
        )
    pc.tidy()


def forget(pc: PcSheet, known: Known) -> None:
    """The skills that it trained, and the points that it added, go with it."""
    pc.change(abilities=tuple(other for other in pc.base.abilities if other is not known))
    pc.say(f"{pc.name} no longer has {known.name}.")
    if (spec := spec_of_known(pc.play, known)) and not known.included:
        add_points(pc, {stat: -points for stat, points in spec.pools.items()})
        for skill in (*spec.skills, *(known.choices if spec.choose and spec.choose.of == "skill" else ())):
            if pc.skill(skill) and training.permitted(pc, skill):
                training.shift(pc, skill, -1)
        for skill in spec.inabilities:
            if pc.skill(skill):
                training.shift(pc, skill, 1)


def unmade_choices(pc: PcSheet, known: Known) -> int:
    spec = spec_of_known(pc.play, known)
    return (
        max(0, spec.choose.count - len(known.choices)) if spec and spec.choose and not known.included else 0
    )


def choice_options(pc: PcSheet, spec: AbilitySpec) -> list[str]:
    """What can be chosen with an ability now. With no options of its own, these are only suggestions."""
    assert spec.choose
    options = spec.choose.options
    if spec.choose.of == "stat":
        stats = [stat for stat in pc.stats if find(stat, options or pc.stats)]
        return [stat for stat in stats if not ("new-edge" in tags_of(pc.play, spec.name) and pc.edge(stat))]
    if spec.choose.of == "word":
        taken = [choice for known in pc.base.abilities if known.name == spec.name for choice in known.choices]
        return [option for option in options or spec.choose.suggested if not find(option, taken)]
    ranks = _ranks_raised(pc, spec)
    if options:
        return training.eligible(pc, options, ranks)
    usual = training.KNOWLEDGE if "knowledge" in tags_of(pc.play, spec.name) else training.COMMON_SKILLS
    return training.suggestions(pc, ranks=ranks, usual=tuple(spec.choose.suggested) or usual)


def has_room(pc: PcSheet, name: str) -> bool:
    """Whether the PC could make all of an ability's choices, or all that the rules leave it."""
    spec = spec_of(pc.play, name)
    if not (spec and (wanted := spec.choose)) or not (wanted.options or wanted.of == "stat"):
        return True
    left = len(choice_options(pc, spec))
    if wanted.of == "stat":
        return left > 0
    existing = training.eligible(pc, wanted.options, RANKS) if wanted.of == "skill" else wanted.options
    return left - _unmade(pc, name) >= max(1, min(wanted.count, len(existing)))


def _unmade(pc: PcSheet, name: str) -> int:
    return sum(unmade_choices(pc, known) for known in pc.base.abilities if word(known.name) == word(name))


def _ranks_raised(pc: PcSheet, spec: AbilitySpec) -> tuple[Rank, ...]:
    tags = tags_of(pc.play, spec.name)
    if "masters" in tags:
        return ("trained",)
    return ("inability", "practiced", "trained") if "improves" in tags else ("inability", "practiced")


def add_choices(pc: PcSheet, name: str, choices: Sequence[str]) -> None:
    if len(choices) > (wanted := _unmade(pc, name)):
        raise Refusal(f"{name} takes {counted(wanted, 'choice')}, not {len(choices)}; leave out the rest.")
    for choice in choices:
        add_choice(pc, name, choice)


def _option_meant(answer: str, options: list[str]) -> str:
    """By its name, another name of the same skill, or some words of it."""
    same = (found for name in with_namesakes([answer]) if (found := find(name, options)))
    return find(answer, options) or next(same, None) or option_for(answer, options) or answer


def add_choice(pc: PcSheet, name: str, answer: str) -> None:
    spec, abilities = spec_of(pc.play, name), list(pc.base.abilities)
    assert spec and spec.choose
    options, of_skill = choice_options(pc, spec), spec.choose.of == "skill"
    if spec.choose.options:
        answer = _option_meant(answer, spec.choose.options)
    if (choice := find(answer, options)) is None:
        if of_skill:
            check_skill(pc, answer)
            if (rank := training.rank_in(pc, answer)) not in (ranks := _ranks_raised(pc, spec)):
                needed = "trained" if ranks == ("trained",) else f"not yet {rank}"
                raise Refusal(
                    f"{pc.name} is {rank} in {answer}; for {spec.name}, choose a skill that is {needed}."
                )
        if spec.choose.options or spec.choose.of == "stat":
            raise unknown(f"choice for {spec.name} named", answer, options)
    place = max(
        n for n, known in enumerate(abilities) if word(known.name) == word(name) and unmade_choices(pc, known)
    )
    choice = choice or read_name(answer)
    abilities[place] = replace(abilities[place], choices=(*abilities[place].choices, choice))
    with pc.growing():
        pc.change(abilities=tuple(abilities))
    if of_skill:
        (train if spec.choose.options else training.train_freely)(pc, choice)
    elif not unmade_choices(pc, abilities[place]):
        pc.say(f"{pc.name} chooses {tally(abilities[place].choices)} for {spec.name}.")


def tally(answers: Sequence[str]) -> str:
    """Such as `might x3 and speed`."""
    counts = {answer: answers.count(answer) for answer in answers}
    return listing(answer if count == 1 else f"{answer} x{count}" for answer, count in counts.items())
