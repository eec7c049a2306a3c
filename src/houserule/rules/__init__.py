"""The rules that ship with Houserule: their files, and the procedures that a few of them need."""

from pathlib import Path

from houserule.engine.library import Library
from houserule.rules.attrition import armor_wear
from houserule.rules.grit import cypher_for_skill, milestones, tier_zero
from houserule.rules.shwa import (
    addiction,
    alcohol,
    encumbrance,
    explosives,
    fire_rate,
    focus_tiers,
    no_types,
    perks,
    rads,
    shops,
    travel,
)
from houserule.systems.cypher.system import CYPHER
from houserule.systems.two_d10.system import TWO_D10

_WITH_PROCEDURES = (
    *(armor_wear, cypher_for_skill, milestones, tier_zero),
    *(
        addiction,
        alcohol,
        encumbrance,
        explosives,
        fire_rate,
        focus_tiers,
        no_types,
        perks,
        rads,
        shops,
        travel,
    ),
)

LIBRARY = Library(Path(__file__).parent, (CYPHER, TWO_D10), (module.PROCEDURE for module in _WITH_PROCEDURES))
