"""How long one attack takes in memory, under core rules and under many, and the odds of a minigun."""

import random
import time
from collections.abc import Callable

from houserule.dice.sources import Seeded
from houserule.engine.apply import apply
from houserule.table.table import Table

PARTY = """
pc Mara might=18 speed=14 might_edge=1 effort=2
skill Mara "speed defense" trained
give Mara axe kind=weapon class=medium
give Mara vest kind=armor class=light
pc Ivo
npc Ogre level=4 health=1000 armor=1 count=3
"""
MINIGUN = "give Mara minigun kind=weapon class=medium range=short damage=3 fire_rate=14"


def table_under(rules: str) -> Table:
    table = Table(seed=1)
    for line in (f"rules {rules}", *PARTY.strip().splitlines()):
        table.play(line)
    return table


def attack(table: Table) -> Callable[[], object]:
    """All of `apply` as the table calls it: the narration and the open roll too."""
    look, command, generator = table.look(), table.parse('attack Mara "Ogre 1" effort=1'), random.Random(1)
    return lambda: apply(look.table, command, look.rules, Seeded(generator))


def seconds(*works: Callable[[], object], calls: int) -> list[float]:
    """For each, the mean of the best of nine batches. They take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(works)
    for _ in range(9):
        for place, work in enumerate(works):
            start = time.perf_counter()
            for _ in range(calls):
                work()
            best[place] = min(best[place], (time.perf_counter() - start) / calls)
    return best


def main() -> None:
    core, loaded = seconds(attack(table_under("")), attack(table_under("+shwa +attrition")), calls=500)
    print(f"One attack, core rules: {core * 1e6:.0f} microseconds (target: under 200)")
    print(f"Under shwa and attrition: {loaded * 1e6:.0f} microseconds, {loaded / core:.1f} times (target: 3)")
    table = table_under("+shwa")
    table.play(MINIGUN)
    (odds,) = seconds(lambda: table.play('odds attack Mara "Ogre 1" with=minigun'), calls=2)
    print(f"Odds of a 14-shot minigun, with each level of Effort: {odds * 1e3:.0f} ms (target: under 50)")


if __name__ == "__main__":
    main()
