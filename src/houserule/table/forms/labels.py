"""Keys and fixed words as a person would write them."""

from functools import lru_cache

from houserule.refusal import Refusal

_CAPITALS = {
    "xp": "XP",
    "ap": "AP",
    "dc": "DC",
    "pc": "PC",
    "pcs": "PCs",
    "npc": "NPC",
    "pdf": "PDF",
    "gm": "GM",
}


@lru_cache(maxsize=4_096)
def label(name: object) -> str:
    """A key or a fixed word as a person would write it: `might_max` is `Might max`."""
    words = [_CAPITALS.get(word, word) for word in str(name).replace("_", " ").replace("-", " ").split()]
    return capital(" ".join(words)) or str(name)


def on_a_page(refusal: Refusal) -> str:
    """Its cause, with the key that it opens with spelled as a form spells it."""
    first, space, rest = refusal.cause.partition(" ")
    return label(first.replace(".", ": ")) + space + rest if first == refusal.key else refusal.cause


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
