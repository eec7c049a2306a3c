"""The lab against a plain Python loop and against icepool. Tables are built afresh inside every timing.

Run it with `python bench/lab.py`. Times are processor time, except that of the cold start.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import icepool

from houserule import Game

PARTY = """
rules +armor-wear +fatigue
pc Mara might=18 speed=14 intellect=10 might_edge=2 effort=2
give Mara weapon kind=weapon class=heavy stat=might
give Mara vest kind=armor class=medium
tactic Mara effort=1 reserve=5
pc Ivo might=11 speed=18 intellect=11 speed_edge=2 effort=2
give Ivo weapon kind=weapon class=medium stat=speed
give Ivo vest kind=armor class=light
skill Ivo "speed defense" trained
tactic Ivo effort=1 defense_effort=1 reserve=5
pc Sefa might=14 speed=13 intellect=13 might_edge=1 effort=2
give Sefa weapon kind=weapon class=medium stat=might
give Sefa vest kind=armor class=light
tactic Sefa damage_effort=1 reserve=5
pc Tam might=10 speed=14 intellect=18 speed_edge=1 effort=2
give Tam weapon kind=weapon class=light stat=speed
skill Tam "speed defense" trained
tactic Tam damage_effort=1 reserve=5
npc Raider level=4 health=15 damage=5 armor=1 count=6
"""
DUEL = """
pc Mara might=30 speed=24 intellect=14 might_edge=1 effort=1
give Mara weapon kind=weapon class=medium stat=might
give Mara vest kind=armor class=light
skill Mara "speed defense" trained
tactic Mara effort=1 reserve=4
npc Brute level=5 health=40 damage=5 armor=0
"""


class Hero:
    """One of the party, with only what this fight needs."""

    __slots__ = (
        *("armor", "attack_ease", "boost", "damage", "defense_ease", "dodge", "edges", "effort"),
        *("empty", "pools", "rating", "stat", "tired", "tired_at"),
    )

    def __init__(self, pools, edges, stat, damage, armor, effort, boost, dodge, attack_ease, defense_ease):
        self.pools, self.edges, self.stat, self.damage = list(pools), edges, stat, damage
        self.armor, self.rating = armor, 10 * armor
        self.effort, self.boost, self.dodge = effort, boost, dodge
        self.attack_ease, self.defense_ease = attack_ease, defense_ease
        self.tired_at, self.empty = (pools[0] / 4, pools[1] / 4), 0


HEROES = (
    ((18, 14, 10), (2, 0), 0, 6, 2, 1, 0, 0, 0, 0),
    ((11, 18, 11), (0, 2), 1, 4, 1, 1, 0, 1, 0, 1),
    ((14, 13, 13), (1, 0), 0, 4, 1, 0, 1, 0, 0, 0),
    ((10, 14, 18), (0, 1), 1, 2, 0, 0, 1, 0, 1, 1),
)


def plain_fight(uniform):
    """The party's fight, written out for these characters and these two house rules alone."""
    standing = [Hero(*figures) for figures in HEROES]
    foes, health = 6, 15
    for _ in range(100):
        for pc in standing:
            pools, stat = pc.pools, pc.stat
            cost = 3 + pc.empty + (pc.armor if stat and pc.rating else 0) - pc.edges[stat]
            pays = pools[stat] - cost >= 5
            difficulty = 4 - pc.attack_ease - (pays and pc.effort) + (pools[stat] <= pc.tired_at[stat])
            die = int(uniform() * 20) + 1
            if pays and die < 20:
                pools[stat] -= cost
            if die >= 3 * difficulty:
                special = 0 if die < 17 else 1 if pc.empty else die - 16
                health -= pc.damage + 3 * (pays and pc.boost) + special - 1
                if health <= 0:
                    foes, health = foes - 1, 15
                    if not foes:
                        return True
        for _ in range(foes):
            pc = standing[int(uniform() * len(standing))]
            pools, die = pc.pools, int(uniform() * 20) + 1
            difficulty = 4 - pc.defense_ease + (pools[1] <= pc.tired_at[1])
            if pc.dodge and pools[1] - (cost := 3 + pc.empty + (pc.rating and pc.armor) - pc.edges[1]) >= 5:
                difficulty -= 1
                pools[1] -= cost * (die < 20)
            if die < 3 * difficulty:
                blocked = min(pc.armor, pc.rating)
                pc.rating -= blocked
                pools[0] -= 5 - blocked
                if pools[0] <= 0:
                    pools[0], pools[1], pc.empty = 0, pools[1] + pools[0], 1
                    if pools[1] <= 0:
                        standing.remove(pc)
                        if not standing:
                            return False
    return False


def duel_by_icepool():
    def attack(might, speed, health, die):
        cost = 2 if might - 2 >= 4 else 0
        special = 0 if die < 17 else die - 16 if might else 1
        dealt = 4 + special if die >= (12 if cost else 15) else 0
        return might - cost * (die < 20), speed, max(0, health - dealt)

    def defend(might, speed, health, fails):
        if not (fails and health):
            return might, speed, health
        return max(0, might - 4), max(0, speed - max(0, 4 - might)), health

    def one_round(might, speed, health):
        if not (speed and health):
            return might, speed, health
        struck = icepool.map(attack, might, speed, health, icepool.d20)
        return icepool.map(lambda state, fails: defend(*state, fails), struck, icepool.d20 < 12)

    ended = icepool.Die([(30, 24, 40)]).map(one_round, star=True, repeat=100)
    return Fraction(ended.marginals[2].probability(0))


def timed(work):
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def in_the_lab(script, command):
    with Game() as game:
        for line in script.strip().splitlines():
            game.play(line)
        return timed(lambda: game.play(command).result)


def in_a_new_process(path, fights):
    """Seconds on the wall, and the most memory in MB that any such process has used so far."""
    command = [
        sys.executable,
        "-c",
        "from houserule.cli import main; main()",
        "simulate",
        str(path),
        "--json",
    ]
    start = time.perf_counter()
    done = subprocess.run([*command, "--fights", str(fights)], check=True, capture_output=True)
    assert json.loads(done.stdout)["result"]["fights"] == fights
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def report(name, figure, target, met):
    print(f"{name:<52}{figure:>16}   target {target:<16}{'ok' if met else 'MISSED'}")
    return met


def main():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "party.txt")).write_text(PARTY, encoding="utf-8")
        cold, _ = in_a_new_process(path, 20_000)
        (_, memory), (_, more_memory) = (in_a_new_process(path, fights) for fights in (1_000_000, 10_000_000))
    in_the_lab(DUEL, "simulate fights=1")  # Loads NumPy.
    uniform, turns, loops = random.Random(1).random, 5, 200_000
    wins = loop = million = 0
    # They take turns, so that a machine whose speed wanders slows both alike.
    for _ in range(turns):
        won, seconds = timed(lambda: sum(plain_fight(uniform) for _ in range(loops // turns)))
        wins, loop = wins + won, loop + seconds
        party, seconds = in_the_lab(PARTY, "simulate fights=1000000 initiative=pcs seed=1")
        million += seconds / turns
    _, ten_million = in_the_lab(PARTY, "simulate fights=10000000 initiative=pcs seed=1")
    duel, solving = in_the_lab(DUEL, "simulate exact=true initiative=pcs")
    exact, by_icepool = timed(duel_by_icepool)

    speedup, apart, error = 1e6 / million / (loops / loop), party["win"] - wins / loops, duel["win"] - exact
    print(f"Fights a second: {1e6 / million:,.0f} in the lab, {loops / loop:,.0f} in the loop.")
    print(f"The duel: {solving:.3f} s in the lab, {by_icepool:.1f} s in icepool.")
    scaling, growth = ten_million / million, more_memory / memory
    met = [
        report("Party, 1,000,000 fights, against the loop", f"{speedup:.0f} x", "25 x", speedup >= 25),
        report("  its win, less the loop's", f"{apart:+.4f}", "within 0.006", abs(apart) < 0.006),
        report("  its memory", f"{memory:.0f} MB", "under 500 MB", memory < 500),
        report("Party, 20,000 fights from cold", f"{cold:.2f} s", "under 2 s", cold < 2),
        report("Party, ten times the fights: time", f"{scaling:.1f} x", "11 x at most", scaling <= 11),
        # The peak of one size of run has been anywhere from 90 to 103 MB.
        report("  memory", f"{growth:.2f} x", "1.2 x at most", growth <= 1.2),
        report(
            "Duel, exact, against icepool",
            f"{by_icepool / solving:.0f} x",
            "50 x",
            by_icepool >= 50 * solving,
        ),
        report("  its win, less icepool's", f"{error:+.0e}", "within 1e-9", abs(error) < 1e-9),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
