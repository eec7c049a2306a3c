"""A large pack is searched through an index, which must find what looking through it would."""

import random

from houserule.content.records import Item
from houserule.engine.packs import named


def test_the_index_follows_a_pack_through_every_kind_of_change():
    chance, items, history = random.Random(3), {}, [{}]
    for step in range(600):
        name = chance.choice(["Rope", "rope", "Lamp", "Axe"])
        item = chance.choice(
            [Item(name=name), Item(name=f"{name} 2", numbered_from=name), Item(name="Odd", mechanics="x")]
        )
        some = chance.choice([*items, "0"])
        items = chance.choices(
            [
                items | {str(step): item},
                items | {some: item},
                {id: held for id, held in items.items() if id != some},
                chance.choice(history[-4:]),
            ],
            [6, 1, 1, 1],
        )[0]
        history.append(items)
        ropes = [id for id, held in items.items() if held.plain_name.lower() == "rope"]
        assert named(items, frozenset({"rope"})) == ropes
        assert named(items, frozenset({"lamp-2"}), or_attached=True) == [
            id for id, held in items.items() if held.mechanics or held.name == "Lamp 2"
        ]
    assert len(items) > 100
