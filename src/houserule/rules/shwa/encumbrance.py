"""A hook by which perks and gear can raise the limit. The rest is in the rule's file."""

from houserule.engine.system import Procedure
from houserule.rulebook.vocabulary import fact, in_force

PROCEDURE = Procedure(
    "encumbrance",
    hooks={"extra_load": in_force("Pounds that a PC can carry beyond what their Might allows.", "pc")},
    facts={
        "pc": {
            "extra_load": fact(
                "number",
                "those pounds in force",
                lambda scene: scene["pc"].adjust("extra_load", 0),
                "extra_load",
            )
        }
    },
)
