"""A command is declared once, as a class, which gives its parser, help, schema and permission."""

from dataclasses import dataclass
from functools import lru_cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from houserule import limits
from houserule.content.records import STATS
from houserule.dice.notation import parse
from houserule.engine.state import Pending
from houserule.refusal import Refusal
from houserule.words import (
    choose,
    read_duration,
    read_flag,
    read_list,
    read_name,
    read_number,
    read_whole,
    word,
)

if TYPE_CHECKING:
    from houserule.engine.play import Play

Result = dict[str, Any]
# "owner" is the GM, or the player whose PC the command's `name` is.
Access = Literal["gm", "owner", "anyone"]


@dataclass(frozen=True)
class Key:
    """What a field means, beyond its type."""

    help: str
    low: int = 0
    high: int = limits.NUMBER
    # "text" takes all remaining names, and "line" all that is not one of the command's own keys.
    form: Literal["", "name", "duration", "percent", "dice", "text", "line", "stat"] = ""
    # What it names, for completion: "pc", "npc", "character", "item", "skill", a section of the content...
    names: str = ""
    gm_only: bool = False
    # It names a file or a machine, so it can be given only from this computer.
    local_only: bool = False
    # The only words allowed, where a rule and not the field's type says so.
    choices: tuple[str, ...] = ()
    # It takes a list of names as well as one.
    several: bool = False
    # From a player, it is an advantage on their own word.
    claim: bool = False


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The docstring of a command is its help, and its first line the summary."""

    verb: ClassVar[str]
    # Its name on a button, where a rule gives it one.
    title: ClassVar[str] = ""
    topic: ClassVar[str]
    example: ClassVar[str]
    access: ClassVar[Access] = "gm"
    # The fields that can be given without `key=`, in order.
    positional: ClassVar[tuple[str, ...]] = ()
    # If any are named, one of these rules must be on.
    of_rules: ClassVar[tuple[str, ...]] = ()
    # The command checks `extra` itself. Otherwise it holds only keys that rule files declare.
    open_keys: ClassVar[bool] = False
    # A number with a sign is a difference. It arrives in `extra`, for the command to work out.
    shifts: ClassVar[bool] = False
    # The GM can `call` for it.
    can_be_called: ClassVar[bool] = False
    # Its rolls stay open to a reroll.
    rerollable: ClassVar[bool] = False
    # It takes the keys that rules add to every roll.
    is_roll: ClassVar[bool] = False
    # It belongs in the log even when it changes nothing and rolls no dice.
    always_logged: ClassVar[bool] = False
    # It never changes anything, so it works on a campaign that cannot be written to.
    only_reads: ClassVar[bool] = False

    extra: dict[str, str] = {}

    def run(self, play: "Play") -> Result:
        raise NotImplementedError

    @classmethod
    def as_it_stands(cls, play: "Play", name: str) -> dict[str, object]:
        """Where it changes the one who is named, what its keys are now. A form shows that in empty fields."""
        return {}

    def claims(self, play: "Play") -> dict[str, Any]:
        claimable = (field for field in fields(type(self)).values() if field.about.claim)
        return {field.key: value for field in claimable if (value := getattr(self, field.attribute))}


class Rolling(Command, frozen=True, kw_only=True):
    """A command that may roll dice."""

    dice: Annotated[
        tuple[int, ...], Key("the faces of real dice, in the order rolled", low=-limits.NUMBER)
    ] = ()
    # The step that called for it, which goes on when it is settled.
    pending: Pending | None = None


Someone = Annotated[str, Key("a character", names="character")]
PcName = Annotated[str, Key("a PC", names="pc")]
NewName = Annotated[str, Key("a name", form="name")]
ItemName = Annotated[str, Key("an item", names="item")]


@dataclass(frozen=True)
class Field:
    key: str
    attribute: str
    type: type
    choices: tuple[str, ...]
    many: bool
    required: bool
    default: Any
    about: Key

    @property
    def is_amount(self) -> bool:
        """A figure that is never below 0."""
        return (self.type in (int, float) or self.about.form == "dice") and self.about.low >= 0

    def read(self, text: str) -> Any:
        try:
            return tuple(map(self._read_one, read_list(text))) if self.many else self._read_one(text)
        except Refusal as refusal:
            raise refusal.about(self.key)

    def _read_one(self, text: str) -> Any:
        about = self.about
        if about.form == "stat":
            # Rules add stats, so it is checked when the command is played.
            return word(text)
        if self.choices:
            return choose(self.key, text, self.choices)
        if about.form == "duration":
            return read_duration(self.key, text)
        if about.form == "dice":
            return parse(text).text
        if about.form == "name":
            return read_name(text)
        if about.form == "percent":
            text = text.strip().removesuffix("%")
        if self.type is bool:
            return read_flag(self.key, text)
        if self.type in (int, float):
            return (read_whole if self.type is int else read_number)(self.key, text, about.low, about.high)
        return text.strip()


@lru_cache(maxsize=1_024)
def fields(command: type[Command]) -> dict[str, Field]:
    """By key, the command's own before those it inherits. A field with no `Key` cannot be typed."""
    found = []
    for field in msgspec.structs.fields(command):
        if get_origin(field.type) is not Annotated:
            continue
        kind, about = get_args(field.type)
        if get_origin(kind) in (Union, UnionType):
            (kind,) = (option for option in get_args(kind) if option is not NoneType)
        if many := get_origin(kind) is tuple:
            kind = get_args(kind)[0]
        choices = (
            get_args(kind)
            if get_origin(kind) is Literal
            else STATS
            if about.form == "stat"
            else about.choices
        )
        default = None if field.required else field.default
        key = field.name.rstrip("_")
        found.append(
            Field(key, field.name, str if choices else kind, choices, many, field.required, default, about)
        )

    lineage = [base for base in command.__mro__ if issubclass(base, Command)]

    def depth(field: Field) -> tuple[int, int]:
        place = (*command.positional, field.key).index(field.key)
        return place, sum(field.attribute in base.__struct_fields__ for base in lineage)

    return {field.key: field for field in sorted(found, key=depth)}


@lru_cache(maxsize=1_024)
def stat_fields(command: type[Command]) -> tuple[Field, ...]:
    return tuple(field for field in fields(command).values() if field.about.form == "stat")


def key_holding(command: Command, value: str) -> str:
    """The first key that was given this, alone or in a list."""
    given = {field.key: getattr(command, field.attribute) for field in fields(type(command)).values()}
    for key, held in (given | command.extra).items():
        entries = (
            held if isinstance(held, tuple) else (held, *held.split(",")) if isinstance(held, str) else ()
        )
        if any(word(str(entry)) == word(value) for entry in entries):
            return key
    return ""


def stated(command: Command, *keys: str) -> dict[str, Any]:
    """Those of the command's attributes that were given, for fields that default to None."""
    return {key: value for key in keys if (value := getattr(command, key)) is not None}


def summary(command: type[Command]) -> str:
    return (command.__doc__ or "").strip().partition("\n")[0]


def usage(command: type[Command]) -> str:
    """Such as `attack NAME FOE [with= ...]`."""
    known = fields(command)
    names = [key.upper() if known[key].required else f"[{key.upper()}]" for key in command.positional]
    keys = [field for field in known.values() if field.key not in command.positional]
    optional = ["[KEY=VALUE...]"] if command.open_keys or any(not field.required for field in keys) else []
    return " ".join([command.verb, *names, *(f"{field.key}=" for field in keys if field.required), *optional])
