"""One character at a time, kept in a form in which equal states look equal whenever they occur.

The engine stamps conditions and timers with the clock. Here the clock stands still and the stamps move
towards it, unless a rule reads the clock. A roll is tabulated once for all turns, so what it stamps gets
`THIS_TURN`, which the start of the next turn replaces.
"""

from typing import Any, NamedTuple

from msgspec.structs import replace

from houserule.engine.state import AnyState, Fight, Held
from houserule.lab.plan import Plan

THIS_TURN = -1


class Fighter(NamedTuple):
    id: str
    character: Any
    clock: int
    round: int = 1


class Moment(NamedTuple):
    """The start of a turn."""

    turn: int
    previous: int
    new_round: bool


class Clockwork:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._keeps_round = "game.round" in plan.facts_read | plan.foes_read
        self._keeps_clock = "game.clock" in plan.facts_read | plan.foes_read

    def seat(self, fighter: Fighter, turn: int | None, *foes: Fighter) -> AnyState:
        """A table for them, and the foes that matter. With no turn, there is no fight."""
        characters = {one.id: one.character for one in (fighter, *foes)}
        fight = None if turn is None else Fight(round=fighter.round, turn=turn)
        return replace(self._plan.table, characters=characters, clock=fighter.clock, fight=fight)

    def unseat(self, before: Fighter, state: AnyState) -> Fighter:
        character = state.characters[before.id]
        round = state.fight.round if state.fight and self._keeps_round else 1
        if self._keeps_clock or state.clock == before.clock:
            return Fighter(before.id, character, state.clock, round)
        passed, horizon = state.clock - before.clock, state.clock + self._plan.seconds
        conditions = {
            title: replace(held, until=held.until - passed)
            if held.until is not None and held.until <= horizon
            else held
            for title, held in character.conditions.items()
        }
        timers = {
            name: start - passed if self._next_tick(name, start) <= horizon else start
            for name, start in character.timers.items()
        }
        return Fighter(
            before.id, replace(character, conditions=conditions, timers=timers), before.clock, round
        )

    def is_restless(self, fighter: Fighter) -> bool:
        """Whether the passing of turns can change them."""
        character, horizon = fighter.character, fighter.clock + self._plan.seconds
        return (
            self._keeps_round
            or self._keeps_clock
            or any(
                held.turn == THIS_TURN or _ends_by(held, horizon) for held in character.conditions.values()
            )
            or any(self._next_tick(*timer) <= horizon for timer in character.timers.items())
        )

    def is_due(self, fighter: Fighter, moment: Moment) -> bool:
        if moment.new_round:
            return self.is_restless(fighter)
        holding = fighter.character.conditions.values()
        return any(_ends_by(held, fighter.clock) and held.turn <= moment.turn for held in holding)

    def _next_tick(self, name: str, start: int) -> int:
        timer = self._plan.rules.book.timers.get(name)
        return start + (timer.every if timer else 0)


def stamped(fighter: Fighter, moment: Moment) -> Fighter:
    conditions = {
        title: replace(held, turn=moment.previous) if held.turn == THIS_TURN else held
        for title, held in fighter.character.conditions.items()
    }
    return fighter._replace(character=replace(fighter.character, conditions=conditions))


def _ends_by(held: Held, clock: int) -> bool:
    return held.until is not None and held.until <= clock
