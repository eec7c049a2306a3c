"""The party's pace."""

from typing import Annotated, Literal

from houserule.engine.command import Key, Result, Rolling
from houserule.engine.extras import keeping, kept
from houserule.engine.play import Play
from houserule.engine.system import Procedure
from houserule.refusal import Refusal
from houserule.rulebook.vocabulary import fact
from houserule.systems.common.housekeeping import wait

RULE = "travel"
HOUR = 3_600


def pace(play: Play) -> int:
    return kept(play.table.extras, RULE, int) or 0


class Travel(Rolling, frozen=True, kw_only=True):
    """Set the party's pace until it changes, and cover a distance at it."""

    verb = "travel"
    topic = "The table"
    example = "travel speed=3 km=12"
    positional = ("stop",)
    of_rules = (RULE,)

    stop: Annotated[Literal["stop"] | None, Key("the party stops")] = None
    speed: Annotated[int | None, Key("km/h; the pace so far, or the normal one, by default", low=1)] = None
    km: Annotated[float, Key("the distance, which moves the clock", high=100_000)] = 0

    def run(self, play: Play) -> Result:
        figures = play.book.figures[RULE]
        if self.stop and (self.speed or self.km):
            raise Refusal("travel stop takes no speed or km; leave them out.")
        speed = 0 if self.stop else self.speed or pace(play) or figures["normal"]
        if speed > figures["most"]:
            raise Refusal(f"The party's speed is {figures['most']} km/h at most, not {speed}.")
        play.change(extras=keeping(play.table.extras, RULE, speed))
        play.say(
            f"The party travels{f' {self.km} km' if self.km else ''} at {speed} km/h."
            if speed
            else "The party stops."
        )
        return {"speed": speed} | (wait(play, round(HOUR * self.km / speed)) if self.km and speed else {})


PROCEDURE = Procedure(
    RULE,
    (Travel,),
    view=lambda sheet, secrets: {"pace": pace(sheet.play)} if sheet.role == "pc" else {},
    facts={
        "game": {"travel.pace": fact("number", "the party's km/h, or 0", lambda scene: pace(scene["play"]))}
    },
)
