"""The shape of a rule file. The JSON Schema for editors and the reference page are made from it."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from houserule import limits
from houserule.words import key_word, word

FORMAT = 1

Slug = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9 -]*$", max_length=60), AfterValidator(word)]
Identifier = Annotated[
    str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=60), AfterValidator(key_word)
]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LENGTH)]
Number = Annotated[int | float, Field(ge=-limits.NUMBER, le=limits.NUMBER)]
Count = Annotated[int, Field(ge=0, le=limits.NUMBER)]
Expression = bool | Number | str
Entry = Annotated[str, Field(max_length=limits.EXPRESSION_LENGTH)]
Value = bool | Number | Entry | Annotated[list[Number] | list[Entry], Field(max_length=limits.LIST_LENGTH)]
ValueType = Literal["number", "flag", "word", "duration"]


def _key(help: str, default: Any = None, **checks: Any) -> Any:
    return Field(default, description=help, **checks)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class EffectSpec(Section):
    """Where it acts (`on`), when, and one verb."""

    on: str = _key("The hook. Not needed inside a timer or a `then`.", "")
    when: Expression = _key("It acts only when this is true.", True)
    label: str = _key("Its name in explanations. By default, the name of what it belongs to.", "")
    per: Literal["stat", "item"] | None = _key("Once for each stat, or for each item carried.")
    secret: bool = _key("Only the GM is told of it.", False)

    set: Expression | None = _key("Replace the value.")
    multiply: Expression | None = _key("Multiply the number, rounding down.")
    add: Expression | None = _key("Add to the number.")
    at_least: Expression | None = _key("Raise the number to this.")
    at_most: Expression | None = _key("Lower the number to this.")
    dice: str | None = _key("Roll these dice instead.")
    floor: str | None = _key("The damage track is at least at this step.")
    ease: Expression | None = _key("Steps easier, outside the limit on assets.")
    hinder: Expression | None = _key("Steps harder.")
    asset: Expression | None = _key("Assets, within their limit.")
    bonus: Expression | None = _key("A bonus on the die.")
    train: Expression | None = _key("Ranks of skill, within their limit.")
    gain: str | None = _key("Gain this condition.")
    lasts: str | None = _key("With `gain`: for how long, such as 10m.")
    lose: str | None = _key("Lose this condition.")
    meter: str | None = _key("With `add` or `set`: change this meter, a Pool, `xp` or `steps`.")
    trait: str | None = _key("With `add` or `set`: change this trait of the item.")
    restart: str | None = _key("Start this timer over.")
    roll: str | None = _key("Roll these dice, for the effects in `then` to read as `die`.")
    then: list["EffectSpec"] = _key("With `roll`: what follows from it.", [])
    damage: Expression | None = _key("Deal this much damage, past Armor.")
    pool: str | None = _key("With `damage`: the Pool that it hits first.")
    intrusion: str | None = _key("Give the GM a free intrusion, for this reason.")
    say: str | None = _key("Tell the table.")
    warn: str | None = _key("Warn whoever gave the command.")
    refuse: str | None = _key("Refuse the command, with this reason.")


class ParameterSpec(Section):
    """A figure that the GM can change with `rules ID.NAME=VALUE`. A bare value is its default."""

    default: Value = Field(description="Its value until the GM changes it. Its type is the parameter's.")
    help: str = _key("What it is, for people to read.", "")
    min: Number | None = _key("By default 0, unless the default is below that.")
    max: Number | None = _key("The largest value allowed.", None)
    choices: list[str] = _key("The only words allowed.", [])
    type: Literal["dice", "duration"] | None = _key("Text that must be dice, or a duration.")


class MeterSpec(Section):
    """A number on every PC's sheet."""

    name: Identifier = Field(description="Its name on the sheet and in expressions.")
    help: str = _key("What it is, for people to read.", "")
    per: Literal["stat"] | None = _key("One for each stat, named like `wounds_might`.")
    start: Expression = _key("Its value until something changes it.", 0)
    value: Expression | None = _key("Always worked out from this, and never stored.")
    min: Expression = _key("Its lowest value.", 0)
    max: Expression | None = _key("Shown as NAME_max.")
    shown: Literal["all", "gm", "none"] = _key("Who sees it on the sheet.", "all")
    money: bool = _key("A PC can `hand` some of it to another character.", False)


class TraitSpec(Section):
    """A key on items, which `give` takes and expressions read as `item.NAME`."""

    name: Identifier = Field(description="Its name as a key.")
    help: str = _key("What it is, for people to read.", "")
    type: ValueType = _key("The kind of value.", "number")
    choices: list[str] = _key("The only words allowed.", [])
    min: Number = _key("The smallest number allowed.", 0)
    max: Number = _key("The largest number allowed.", limits.NUMBER)
    applies: Expression = _key("The items that show it even when it was never given.", False)
    default: Expression | None = _key("Its value until something sets it.")
    secret: bool = _key("Only the GM sees it.", False)


class KeySpec(Section):
    """A key that commands take while the rule is on, which expressions read as `given.NAME`."""

    name: Identifier = Field(description="Its name as a key.")
    help: str = _key("What it is, for people to read.", "")
    verbs: list[str] = Field(description="The verbs that take it; `roll` stands for every roll of a PC.")
    type: ValueType = _key("The kind of value.", "number")
    choices: list[str] = _key("The only words allowed.", [])
    min: Number = _key("The smallest number allowed.", 0)
    max: Number = _key("The largest number allowed.", limits.NUMBER)


class Feature(Section):
    name: Name = Field(description="Its name.")
    help: str = _key("What it does, for players to read.", "")
    effect: list[EffectSpec] = _key("Its effects.", [])


class ConditionSpec(Feature):
    """A state that a character can be in. Its effects act while it is held."""

    name: Slug = Field(description="Its name, in letters, digits and hyphens.")
    of: Literal["pc", "npc"] = _key("Whose sheet `starts` and `ends` read.", "pc")
    per: Literal["stat", "thing"] | None = _key("One for each stat, or for each thing that a verb names.")
    starts: Expression | None = _key("It starts by itself when this is true.")
    ends: Expression | None = _key("It ends when this is true. By default, when `starts` no longer is.")
    lasts: str | None = _key("How long it lasts unless told otherwise: a duration, `round` or `fight`.")


class TimerSpec(Feature):
    """Effects that act on each PC again and again as the clock moves."""

    name: Slug = Field(description="Its name, in letters, digits and hyphens.")
    every: str = Field(description="How often it acts, such as 8h.")
    when: Expression = _key("It runs only while this is true.", True)


class SituationSpec(Feature):
    """A circumstance that a roll can name with `situation=`."""

    name: Slug = Field(description="Its name, in letters, digits and hyphens.")


class AttackSpec(Section):
    """An attack that an ability makes in place of a weapon."""

    damage: Count = Field(description="Its damage.")
    stat: Literal["might", "speed", "intellect"] = Field(description="The stat of the attack roll.")
    range: str = _key("Its range band.", "immediate")
    pool: Literal["might", "speed", "intellect"] = _key(
        "The kind of damage. Armor stops only Might.", "might"
    )
    area: bool = _key("It is an area attack.", False)


class ChoiceSpec(Section):
    """What is chosen along with an ability, which its effects read as `choices`."""

    of: Literal["stat", "skill", "word"] = Field(description="What is chosen. Chosen skills are trained.")
    count: Annotated[int, Field(ge=1, le=10)] = _key("How many are chosen.", 1)
    options: list[str] = _key("If empty, any is allowed.", [])


class AbilitySpec(Feature):
    """What an ability of this name does while it is known. `using` is true when it is paid for."""

    attack: AttackSpec | None = _key("An attack that it makes.", None)
    choose: ChoiceSpec | None = _key("What is chosen along with it.", None)
    skills: list[str] = _key("Skills that it trains when learned.", [])
    repeats: bool = _key("It can be taken more than once.", False)
    tags: list[str] = _key("Words that other rules can look for.", [])


class PerkSpec(Feature):
    """A perk. Its effects act while it is owned, and read its `rank`."""

    stat: Literal["might", "speed", "intellect"] | None = _key(
        "The stat whose Pool its ranks need. A luck perk has none.", None
    )
    ranks: Annotated[int, Field(ge=1, le=10)] = _key("How many ranks it has.", 3)
    needs: list[Count] = _key("The Pool maximum that each rank needs.", [])
    covers: list[str] = _key("Abilities that it makes needless.", [])


class ItemSpec(Feature):
    """What an item of this name does. Its effects act while it is carried or, for armor, worn."""


class ExampleSpec(Section):
    """Commands, each after `> `, and under them what must come of it. `houserule rules check` plays them."""

    title: str = _key("What it shows.", "")
    play: str = Field(description="The commands and their expected results.")


class RuleSpec(Section):
    """A house rule for Houserule."""

    format: Literal[1] = Field(description="The version of the rule file format.")
    id: Slug = Field(description="The name that switches it, in letters, digits and hyphens.")
    title: str = _key("Its name for people.", "")
    summary: str = Field(description="What it does, in a sentence or two.")
    credit: str = _key("Who made it.", "")
    rulings: list[str] = _key("Choices made where the rule's source is silent.", [])
    system: Literal["cypher", "2d10"] = _key("The game that it is for.", "cypher")
    includes: list[Slug] = _key("A bundle: the rules that switch with it.", [], max_length=limits.RULE_NAMES)
    needs: list[Slug] = _key(
        "Rules that must be on too. It acts after them and can use their names.",
        [],
        max_length=limits.RULE_NAMES,
    )
    after: list[Slug] = _key("Like `needs`, but they may be off.", [], max_length=limits.RULE_NAMES)
    conflicts: dict[Slug, str] = _key(
        "Rules that cannot be on with it, each with the reason.", {}, max_length=limits.RULE_NAMES
    )
    parameters: dict[Identifier, ParameterSpec] = _key(
        "Figures that the GM can change.", {}, max_length=limits.RULE_NAMES
    )
    tables: dict[Identifier, dict[Name, Number] | dict[Name, Name]] = _key(
        "Rows to look up, as `name[row]`.", {}, max_length=limits.RULE_NAMES
    )
    meter: list[MeterSpec] = _key("Numbers that it adds to sheets.", [], max_length=limits.RULE_NAMES)
    trait: list[TraitSpec] = _key("Keys that it adds to items.", [], max_length=limits.RULE_NAMES)
    key: list[KeySpec] = _key("Keys that it adds to commands.", [], max_length=limits.RULE_NAMES)
    condition: list[ConditionSpec] = _key(
        "States that characters can be in.", [], max_length=limits.RULE_NAMES
    )
    timer: list[TimerSpec] = _key("Effects that act as time passes.", [], max_length=limits.RULE_NAMES)
    situation: list[SituationSpec] = _key(
        "Circumstances that a roll can name.", [], max_length=limits.RULE_NAMES
    )
    ability: list[AbilitySpec] = _key("What abilities do.", [], max_length=limits.RULE_NAMES)
    perk: list[PerkSpec] = _key("Perks, and what they do.", [], max_length=limits.RULE_NAMES)
    item: list[ItemSpec] = _key("What items do.", [], max_length=limits.RULE_NAMES)
    effect: list[EffectSpec] = _key("Effects that act on everyone.", [])
    example: list[ExampleSpec] = _key("Plays that show it working.", [], max_length=limits.RULE_NAMES)
