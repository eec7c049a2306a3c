"""A fight played command by command, on the whole table and with the table's own turn function.

It is far slower than the kernel. It is what the kernel must agree with, and it can tell a fight in words.
"""

from collections import defaultdict
from typing import Any

from houserule.content.records import STATS
from houserule.dice.sources import Dice
from houserule.engine.play import Play
from houserule.engine.state import AnyState
from houserule.lab.fighting.lots import Lots
from houserule.lab.fighting.moves import Action, settle_calls
from houserule.lab.fighting.referee import TABLE, ForAll, Move, Referee, Standing, Tried, standing_of
from houserule.lab.plan import MOST_ROUNDS, Plan
from houserule.lab.tally import Tally
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.combat.turns import next_turn, turn_order


class Played(Referee):
    """The day of this number. With `narrating`, `story` holds its log, by fight and round."""

    dice: Lots

    def __init__(self, plan: Plan, number: int, *, narrating: bool = False) -> None:
        super().__init__(plan.terms, plan.start, Lots(plan.setup.seed, number))
        self.plan, self.tally, self._narrating = plan, Tally(plan), narrating
        self.story: dict[tuple[int, int], list[str]] = defaultdict(list)
        self._bout = 0
        self._queued: list[tuple[Move, str, str]] = []
        self._play_day()

    def new_play(self, state: AnyState, dice: Dice) -> Play:
        return Play(state, self.terms.rules, dice, self.terms.content, narrating=self._narrating)

    def pick(self, *, foes: bool, at_random: bool) -> str | None:
        left = [id for id in self._standing(foes=foes) if id not in self.picked]
        if at_random and left:
            return left[int(self.dice.next() * len(left))]
        return left[0] if left else None

    def then(self, move: Move, actor: str = TABLE, other: str = "") -> None:
        self._queued.append((move, actor, other))

    def for_all(self, move: ForAll) -> None:
        self.then(move)

    def for_each_pc(self, move: Move) -> None:
        for id in self.party():
            self.then(move, id)

    def standing(self, id: str) -> Standing:
        return standing_of(self.sheet(id), with_hurt=True)

    def party(self) -> list[str]:
        return self.plan.pcs

    def keep(self, tried: Tried) -> Any:
        result, play = super().keep(tried), tried.play
        for victim, source, amount in play.harms:
            for id, column in ((source, self.tally.dealt), (victim, self.tally.taken)):
                if id in column:
                    column[id] += amount
        fight = play.table.fight
        self.story[self._bout, fight.round if fight and fight.acting else 0] += [
            line.text for line in play.lines
        ]
        return result

    def _standing(self, *, foes: bool) -> list[str]:
        sheets = [
            one for one in self.look().everyone() if one.side == ("foe" if foes else "ally") and not one.down
        ]
        return [one.id for one in sorted(sheets, key=lambda one: one.role != "pc")]

    def _pcs_stand(self) -> list[bool]:
        return [not self.sheet(id).down for id in self.party()]

    def _is_on(self) -> bool:
        return any(self._pcs_stand()) and bool(self._standing(foes=True))

    def _make(self, move: Move, actor: str = TABLE, other: str = "") -> None:
        is_there = all(id in self.state.characters for id in (actor, other) if id not in (TABLE, ""))
        if is_there and (not move.needs_both_sides or self._is_on()):
            self.actor, self.other, self.picked = actor, other, []
            move.make(self)
            self._make_queued()

    def _make_queued(self) -> None:
        if not all(self._pcs_stand()):
            self.tally.any_down = 1
        queued, self._queued = self._queued, []
        for entry in queued:
            self._make(*entry)

    def can_go_on(self) -> bool:
        return False

    def _play_day(self) -> None:
        tally = self.tally
        for number, bout in enumerate(self.plan.bouts):
            self._bout = number
            self._make(bout)
            while self._is_on() and not self._is_out_of_rounds():
                sheet, acts = self.do(next_turn)
                settle_calls(self)
                self._make_queued()
                if acts:
                    self._make(Action(), sheet.id)
            assert self.state.fight
            tally.ended[self.state.fight.round] += 1
            if self._standing(foes=True):
                tally.draw, tally.loss = float(self._is_on()), float(not self._is_on())
                break
            tally.won[self._bout] = 1
        pcs: list[PcSheet] = [self.sheet(id) for id in self.party()]
        for pc in pcs:
            tally.pools[pc.id] = [float(pc.base.points[stat]) for stat in STATS]
            tally.tracks[pc.id][pc.track()] = 1
        tally.any_dead = float(any(pc.beyond_help for pc in pcs))
        tally.notes = self.notes

    def _is_out_of_rounds(self) -> bool:
        fight = self.state.fight
        assert fight
        return fight.round == MOST_ROUNDS and all(
            one.id in (fight.taken or ()) for one in turn_order(self.look())
        )
