"""The fast path against the table's own turn function and commands: the same dice, fight by fight."""

import random
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import numpy as np
import pytest
from lab.scenes import AWKWARD, BRAWL, EXAMPLES, POWERS, rule_file, switch, table_for

from houserule import rules
from houserule.content.records import STATS, Ability, Creature, Item
from houserule.dice.enumeration import outcomes
from houserule.dice.sources import Typed
from houserule.engine.apply import apply
from houserule.engine.play import Play
from houserule.engine.syntax import write
from houserule.lab.fighting.played import Played
from houserule.lab.plan import Plan
from houserule.lab.tactics import actions_of
from houserule.lab.traced.kernel.recalling import SAVED
from houserule.lab.traced.walking import Walker
from houserule.refusal import Refusal
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.table.lab import prepare

RULES = [
    *(f"+{path.stem}" for path in sorted(Path(rules.__file__).parent.glob("*/*.toml"))),
    *map(switch, sorted((EXAMPLES / "rules").glob("*.toml"))),
]
FIGURES = ("won", "loss", "draw", "any_down", "any_dead", "ended", "pools", "tracks", "dealt", "taken")


def assert_agrees(table, keys="", fights=6, *, compiled=False):
    study = prepare(table, f"simulate {keys}")
    plan = Plan(study.state, study.setup)
    walker = Walker(plan, lambda: None)
    walker.is_compiled = compiled
    walker.note_work = lambda turns: None
    for number in range(fights):
        fast, slow = walker.sample(number, 1), Played(plan, number).tally
        assert [getattr(fast, name) for name in FIGURES] == [getattr(slow, name) for name in FIGURES], number
    assert_lanes_agree(walker, fights + 2)


def assert_lanes_agree(walker, fights, threads=1):
    """Days played side by side end as they do one by one. The last are new ones."""
    fast, slow = ((walker.new_totals(), np.zeros(fights, np.int64)) for _ in range(2))
    walker.hurry(0, *fast, threads, in_lanes=walker.fits_lanes)
    walker.play(0, *slow)
    assert [each.tolist() for each in fast] == [each.tolist() for each in slow]


@contextmanager
def drawn_by_lot(table, seed, folder):
    """A party, house rules and foes, and keys for `simulate`. What the rules refuse is passed over."""
    lots, content, start = random.Random(seed), table.look().content, table.state
    abilities = [each.name for each in content.all(Ability) if each.mechanics or not table.state.shelves]
    cyphers = [each.name for each in content.all(Item) if each.kind == "cypher"]
    creatures = [each.name for each in content.all(Creature) if each.level and each.level < 7]
    lines = []
    for name in ("Ada", "Bo", "Cy"):
        pools = " ".join(f"{stat}={lots.randint(6, 16)}" for stat in STATS)
        lines += [
            f"pc {name} {pools} effort=2 {lots.choice(STATS)}_edge=2",
            f"give {name} arm kind=weapon class={lots.choice(['light', 'medium', 'heavy'])}",
            f"give {name} vest kind=armor class={lots.choice(['light', 'medium'])}",
            *(write("learn", [name, ability]) for ability in lots.sample(abilities, 4)),
            write("give", [name, lots.choice(cyphers)], {"kind": "cypher", "level": 4}),
        ]
    lines += [
        f"tactic Ada effort=1 damage_effort=1 defense_effort={lots.randint(0, 1)} reserve=3",
        f"priority Ada recover when={lots.choice(['hurt', 'impaired'])}",
        *lots.sample(
            ["priority Bo first-aid when=hurt on=ally", "npc Dog level=3 side=ally owner=Cy", "show"], 1
        ),
        *(f"rules {rule}" for rule in lots.sample(RULES, 4)),
        f"rules {rule_file(folder, lots.choice(sorted(AWKWARD)))}",
    ]
    lines += [
        write("npc", [f"Foe{kind}"], {"from": lots.choice(creatures), "count": count})
        for kind, count in ("A2", "B1")
    ]
    lines.append(f"power FoeB {lots.choice(POWERS)}")
    for line in lines:
        with suppress(Refusal):
            table.play(line)
    for pc in table.look().sheets(PcSheet):
        with suppress(Refusal):
            table.play(write("priority", [pc.name, lots.choice(actions_of(pc))])) if pc.name == "Bo" else None
    keys = ["cyphers=true", lots.choice(["initiative=roll", "initiative=pcs", "initiative=foes"])]
    keys += [
        lots.choice(["targets=random", "targets=first"]),
        lots.choice(["day=fight", "day=FoeA,10m,FoeB"]),
    ]
    yield " ".join([*keys, f"seed={seed}"])
    while table.state.characters or table.state.rules != start.rules:
        table.play("undo")


@pytest.mark.parametrize("seed", range(6))
def test_random_parties_foes_and_house_rules(seed, tmp_path):
    with drawn_by_lot(table := table_for(""), seed, tmp_path) as keys:
        assert_agrees(table, keys, 4)


@pytest.fixture(scope="module")
def reference(shared_data):
    return table_for(write("import", [str(shared_data / "CSRD.json")]))


@pytest.mark.parametrize("seed", range(6))
def test_random_creatures_abilities_and_cyphers_of_the_reference(reference, seed, tmp_path):
    with drawn_by_lot(reference, seed, tmp_path) as keys:
        assert_agrees(reference, keys, 4)


@pytest.mark.parametrize("power", POWERS)
def test_each_kind_of_power(power):
    assert_agrees(
        table_for(BRAWL, "npc Dog level=3 side=ally", f"power Boss {power}", f"power Thug {power}"), fights=6
    )


def test_a_condition_whose_level_is_the_damage_that_brought_it(tmp_path):
    body = """
        condition = [{ name = "sore", of = "npc", effect = [{ on = "foe_damage", add = "-(level // 3)" }] }]
        effect = [{ on = "harmed", of = "npc", gain = "sore", level = "amount", lasts = "round" }]
    """
    assert_agrees(table_for(BRAWL, f"rules {rule_file(tmp_path, 'sore', body, 2)}"), fights=20)


def test_the_compiled_kernel_on_trees_that_many_fights_have_grown():
    table = table_for(
        BRAWL, "rules +attrition", "npc Dog level=3 side=ally", *(f"power Boss {each}" for each in POWERS[:4])
    )
    table.play("simulate fights=2000")
    assert_agrees(table, fights=40, compiled=True)


@pytest.mark.parametrize(
    ("lines", "keys"),
    [
        (["rules +attrition"], "initiative=pcs"),
        (["npc Dog level=3 side=ally", *(f"power Boss {each}" for each in POWERS[:3])], ""),
        (["learn Mara Bash", f"power Thug {POWERS[6]}"], "day=Thug,10m,Boss"),
        (["rules +damage-dice", f"power Thug {POWERS[4]}"], "targets=first"),
    ],
)
def test_thousands_of_days_in_compiled_lanes_on_two_threads(lines, keys):
    study = prepare(table_for(BRAWL, *lines), f"simulate {keys}")
    walker = Walker(Plan(study.state, study.setup), lambda: None)
    walker.is_compiled = True
    walker.sample(0, 300)
    assert_lanes_agree(walker, 5000, threads=2)


@pytest.mark.parametrize("lines", [[], [f"power Thug {each}" for each in POWERS[:2]]])
def test_lanes_play_an_ordinary_fight_from_memory(lines):
    study = prepare(table_for(BRAWL, *lines), "simulate")
    walker = Walker(Plan(study.state, study.setup), lambda: None)
    walker.sample(0, 10_000)
    assert_lanes_agree(walker, 10_000)
    with walker.forest.memories.one() as memory:
        assert memory[SAVED] > 10 * 10_000


@pytest.mark.parametrize("bursts", ["true", "false"])
def test_a_gun_that_runs_out_of_ammo(bursts):
    table = table_for(
        BRAWL,
        "rules +fire-rate",
        "give Ivo rounds quantity=7",
        "give Ivo smg kind=weapon class=light range=short fire_rate=5 ammo=rounds",
        f"tactic Ivo with=smg bursts={bursts}",
    )
    assert_agrees(table, fights=15)


def test_a_day_with_rests_and_repairs():
    table = table_for(
        BRAWL, "rules +attrition armor-wear.ratings.light=3", "tactic Mara effort=1 repair=vest"
    )
    assert_agrees(table, "day=10m,Thug,10m,Thug,action,Boss", 15)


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
