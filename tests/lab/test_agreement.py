"""The tables against the real engine, given one command at a time."""

import random
from collections import defaultdict
from math import sqrt

import msgspec
import pytest
from lab.scenes import AWKWARD, BRAWL, EXAMPLES, rule_file, switch, table_for

from houserule.dice.enumeration import outcomes
from houserule.dice.sources import Typed
from houserule.engine.apply import apply
from houserule.engine.play import Play
from houserule.lab.plan import Plan, Setup, unwatched
from houserule.lab.played import play_out
from houserule.lab.simulate import simulate
from houserule.refusal import Refusal

SHIPPED = (
    "fatigue",
    "armor-wear",
    "trauma",
    "elite-foes",
    "long-track",
    "harsh-fumbles",
    "flat-effort",
    "rads",
)
EXAMPLE_RULES = sorted((EXAMPLES / "rules").glob("*.toml"))
PLAYED = 160


def assert_agrees(state, setup):
    """Each figure of the played fights is within four standard errors of the tables'."""
    fast = simulate(state, msgspec.structs.replace(setup, fights=20_000))
    slow = play_out(Plan(state, setup), PLAYED, unwatched)
    assert fast["method"] == "tables"

    def check(counts, expected):
        mean = sum(value * count for value, count in counts) / PLAYED
        variance = sum((value - mean) ** 2 * count for value, count in counts) / PLAYED
        assert abs(mean - expected) <= 4 * sqrt(variance / PLAYED) + 0.02

    for key, count in (("win", slow.won[-1]), ("any_down", slow.any_down), ("any_dead", slow.any_dead)):
        check([(1, count), (0, PLAYED - count)], fast[key])
    if not setup.day:
        check(slow.ended.items(), fast["rounds"])
    for shapes, pc in zip(slow.shapes.values(), fast["pcs"].values(), strict=True):
        for place, stat in enumerate(("might", "speed")):
            check([(shape.points[place], count) for shape, count in shapes.items()], pc[stat])


@pytest.mark.parametrize("seed", range(len(EXAMPLE_RULES)), ids=[path.stem for path in EXAMPLE_RULES])
def test_random_sets_of_rules(seed, tmp_path):
    lots = random.Random(seed)
    rules = [
        *map(switch, {EXAMPLE_RULES[seed], lots.choice(EXAMPLE_RULES)}),
        *(f"+{id}" for id in lots.sample(SHIPPED, 3)),
        rule_file(tmp_path, lots.choice(sorted(AWKWARD))),
    ]
    setup = Setup(
        initiative=lots.choice(["roll", "roll", "pcs", "foes"]),
        targets=lots.choice(["random", "first"]),
        seed=seed,
    )
    assert_agrees(table_for(BRAWL, f"rules {' '.join(rules)}").state, setup)


def test_a_gun_that_runs_out_of_ammo():
    table = table_for(
        BRAWL,
        "rules +fire-rate",
        "give Ivo rounds quantity=7",
        "give Ivo smg kind=weapon class=light range=short fire_rate=5 ammo=rounds",
        "tactic Ivo with=smg bursts=true",
    )
    assert_agrees(table.state, Setup())


def test_a_day_with_rests_and_repairs():
    table = table_for(
        BRAWL, "rules +attrition armor-wear.ratings.light=3", "tactic Mara effort=1 repair=vest"
    )
    assert_agrees(table.state, Setup(day=("Thug", "10m", "Thug")))


def by_typed_commands(table):
    """The exact chance to win and mean of rounds, from the lines that a GM would type, without the lab."""
    rules = table.look().rules
    lines = (
        "initiative all",
        "next",
        "attack Mara Rat",
        "attack Mara Dog",
        "defend Mara Rat",
        "defend Mara Dog",
    )
    commands = {line: table.parse(line) for line in lines}

    def after(state, line):
        try:
            played = outcomes(lambda dice: apply(state, commands[line], rules, dice, brief=True))
            return [(float(chance), outcome.state) for chance, outcome in played]
        except Refusal:
            return [(1, state)]

    def standing(state):
        play = Play(state, rules)
        return [sheet.name for sheet in map(play.sheet, state.characters) if not sheet.down]

    def turn(state):
        state = apply(state, commands["next"], rules, Typed(()), brief=True).state
        acting, up = state.characters[state.fight.acting].name, standing(state)
        if "Mara" not in up:
            return [(1, state)]
        return after(state, f"attack Mara {up[1]}" if acting == "Mara" else f"defend Mara {acting}")

    going, win, rounds = after(table.state, "initiative all"), 0, 0
    while going:
        states, chances = {}, defaultdict(float)
        for chance, state in going:
            if (up := standing(state)) in ([], ["Mara"]) or "Mara" not in up:
                win += chance * (up in ([], ["Mara"]))
                rounds += chance * state.fight.round
            elif chance > 1e-8:
                for share, next_state in turn(state):
                    states[key := msgspec.msgpack.encode(next_state)] = next_state
                    chances[key] += chance * share
        going = [(chances[key], state) for key, state in states.items()]
    return win, rounds


@pytest.mark.parametrize(
    "rule", ["reeling", "fumble-stun", "bleeding", "escalation", "finisher", "frenzy", "winded"]
)
def test_the_exact_solver_keeps_time_as_the_table_does(rule, tmp_path):
    table = table_for(
        """
        pc Mara might=5 speed=3 intellect=3
        give Mara axe kind=weapon class=medium
        tactic Mara effort=0
        npc Rat level=3 health=4 damage=4
        npc Dog level=4 health=5 damage=4
        condition Dog dazed lasts=12s
        """,
        f"rules {rule_file(tmp_path, rule)}",
    )
    result = table.play("simulate exact=true").result
    win, rounds = by_typed_commands(table)
    assert result["win"] == pytest.approx(win, abs=1e-5)
    assert result["rounds"] == pytest.approx(rounds, abs=2e-4)
