"""Find items by name, in a time that hardly grows with the pack."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from operator import is_

from houserule.content.records import Item
from houserule.words import word

# A smaller pack is as quickly looked through.
_LARGE = 30
# No name is this word.
_ATTACHED = " "


class _Index:
    """By name, the places of a pack's items. One made from an older one costs only what was added."""

    def __init__(self, items: Mapping[str, Item], older: "_Index | None") -> None:
        self.items, self.ids = items, list(items)
        self.places: dict[str, tuple[int, ...]] = {}
        known = 0
        if older and len(older.ids) <= len(items) and all(map(is_, items.values(), older.items.values())):
            self.places, known = dict(older.places), len(older.ids)
        for place, item in enumerate(islice(items.values(), known, None), known):
            for name in {word(item.name), word(item.plain_name), *[_ATTACHED] * bool(item.mechanics)}:
                self.places[name] = (*self.places.get(name, ()), place)


@lru_cache(maxsize=64)
def _latest(first_item: int) -> list[_Index | None]:
    """Where a pack's last index is kept. Its first item tells it from other packs."""
    return [None]


def named(items: Mapping[str, Item], names: frozenset[str], *, or_attached: bool = False) -> list[str]:
    """The ids, in order, of those that have one of these names, or had it until they were numbered."""
    if len(items) < _LARGE:
        return [
            key
            for key, item in items.items()
            if (or_attached and item.mechanics) or word(item.plain_name) in names or word(item.name) in names
        ]
    kept = _latest(id(next(iter(items.values()))))
    if (index := kept[0]) is None or index.items is not items:
        index = kept[0] = _Index(items, index)
    places = {place for name in (*names, *[_ATTACHED] * or_attached) for place in index.places.get(name, ())}
    return [index.ids[place] for place in sorted(places)]
