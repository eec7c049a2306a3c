"""2d10 characters: their base values, and their values in force."""

from typing import Any

from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.engine.state import Character
from houserule.systems.common.views import common_view


class Pc(Character, frozen=True, kw_only=True, tag="pc"):
    stats: dict[str, int] = {}
    skills: dict[str, int] = {}
    tags: tuple[str, ...] = ()


class PcSheet(Sheet[Pc]):
    noun = "a PC"

    def stat_bonus(self, score: int) -> int:
        return int(self.adjust("stat_bonus", score, score=score))

    def view(self, secrets: bool = True) -> dict[str, Any]:
        base = self.base
        return common_view(self, secrets) | {
            "stats": dict(base.stats),
            "stat_bonuses": {stat: self.stat_bonus(score) for stat, score in base.stats.items()},
            "skills": dict(base.skills),
            "tags": list(base.tags),
        }


def stat_range(play: Play) -> range:
    return range(play.adjust("lowest_stat", 0), play.adjust("highest_stat", 10) + 1)


def difficulties(play: Play) -> dict[str, int]:
    return dict(play.adjust("difficulties", {}))
