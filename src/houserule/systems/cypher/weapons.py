"""What kind of weapon something is."""

import re
from functools import lru_cache

from houserule.content.records import Heft, Item
from houserule.words import word

WEAPON_DAMAGE: dict[Heft, int] = {"light": 2, "medium": 4, "heavy": 6}
UNARMED = Item(name="unarmed", kind="weapon", heft="light", stat="might")

_BASHING = re.compile(
    r"\b(bashing|unarmed|club|mace|maul|\w*hammer|flail|\w*staff|bat|baton|nightstick|knuckles)\b"
)


def class_for(damage: int) -> Heft:
    return (
        "light"
        if damage <= WEAPON_DAMAGE["light"]
        else "medium"
        if damage < WEAPON_DAMAGE["heavy"]
        else "heavy"
    )


def is_ranged(weapon: Item) -> bool:
    return weapon.range not in ("", "immediate")


def skills_for(weapon: Item) -> tuple[str, ...]:
    """The skills that apply by themselves: its own name, "medium weapons", and "medium bladed attacks"."""
    return _skills(weapon.plain_name, weapon.heft, is_ranged(weapon), weapon.tags)


@lru_cache(maxsize=1_024)
def _skills(name: str, heft: Heft | None, ranged: bool, tags: tuple[str, ...]) -> tuple[str, ...]:
    if heft is None:
        return (name,)
    bashes = _BASHING.search(word(" ".join((name, *tags))))
    return (
        name,
        f"{heft} weapons",
        f"{heft} {'ranged' if ranged else 'bashing' if bashes else 'bladed'} attacks",
    )
