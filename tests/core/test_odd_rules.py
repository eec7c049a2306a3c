"""Rules that are well formed and senseless: any verb on any hook, with the values that nobody expects.

A command may be refused under them. It may not crash, or store what cannot be read back.
"""

import random
from contextlib import closing, suppress

import msgspec
import pytest
import tomli_w
from core.tables import any_line, games, seat
from hypothesis import given, note
from hypothesis import strategies as st

from houserule import Refusal
from houserule.campaign.views import table_view
from houserule.rules import LIBRARY
from houserule.systems.common.switching import Switch
from houserule.table.table import Table

NUMBERS = [0, 1, -1, 0.5, -2.5, 7, 1_000_000, -1_000_000, "1000000 * 1000000"]
DICE = ["0", "-5", "d1", "2d6-20", "d100", "-d6", "{game.clock}", "{name}"]
VALUES = {
    "number": NUMBERS,
    "flag": [True, False],
    "word": ["''", "'odd'", "'might'", "'steps'", "'gauge'", "'fixed'", "'m'", "'heavy'", "'10h'", "name"],
    "list": [
        "[]",
        "['odd']",
        "[1, 2]",
        "['10h', '10h']",
        "['dead', 'debilitated', 'impaired', 'hale', 'dead']",
    ],
    "table": ["empty", "words", "figures"],
}
RULE = {
    "format": 1,
    "id": "odd",
    "summary": "",
    "tables": {"empty": {}, "words": {"easy": "a"}, "figures": {"easy": 0.5, "short": -1, "0": 0}},
    "meter": [{"name": "gauge", "start": 0.5, "min": -3, "max": 2.5}, {"name": "fixed", "value": 9}],
    "trait": [{"name": "wear_and_tear", "min": -0.5, "max": 2.5, "default": 0.25}],
    "condition": [{"name": "queasy", "lasts": "round"}],
    "timer": [{"name": "pulse", "every": "1h", "effect": [{"meter": "gauge", "add": 0.1}]}],
}


def odd_effect(rng, name, hook):
    verb, number = rng.choice(hook.verbs), rng.choice(NUMBERS)
    how = {rng.choice(["add", "set"]): number}
    keys = {
        "set": {"set": rng.choice(VALUES.get(hook.kind, NUMBERS))},
        "dice": {"dice": rng.choice(DICE)},
        "floor": {"floor": rng.choice(["dead", "impaired", "odd"])},
        "gain": {"gain": "queasy", "lasts": rng.choice(["0s", "fight", "{game.clock}s"])},
        "lose": {"lose": "queasy"},
        "meter": {"meter": rng.choice(["gauge", "xp", "might", "steps"]), **how},
        "trait": {"trait": "wear_and_tear", "per": "item", **how},
        "restart": {"restart": "pulse"},
        "roll": {"roll": rng.choice(DICE), "then": [{"meter": "gauge", "add": "die"}]},
    }
    text = verb in ("intrusion", "say", "warn", "refuse")
    return {"on": name} | keys.get(verb, {verb: rng.choice(["", "{game.clock}"]) if text else number})


def switch_on_odd_rule(table, rng, size):
    """Each effect that the rule language refuses is left out."""
    system, effects = table.state.system, []
    hooks = LIBRARY.vocabulary(system).hooks
    for name in rng.sample(sorted(hooks), size):
        effect = odd_effect(rng, name, hooks[name])
        with suppress(Refusal):
            switch_on(table, *effects, effect)
            effects.append(effect)
    return effects


@pytest.mark.parametrize("start", ["system cypher", "rules +shwa +attrition", "system 2d10"])
@games(8)
@given(st.integers(0, 2**32))
def test_play_under_a_senseless_rule(start, seed):
    rng = random.Random(seed)
    with closing(Table(seed=1)) as table:
        table.play(start)
        seat(table)
        note(f"{switch_on_odd_rule(table, rng, 4)}")
        for _ in range(50):
            line = any_line(rng.getrandbits(30), table)
            note(line := f"odds {line}" if rng.random() < 0.05 else line)
            with suppress(Refusal):
                table.play(line)
            assert LIBRARY.restore(msgspec.json.decode(msgspec.json.encode(table.state))) == table.state
        table_view(table.look())
        if "odd" in table.state.rules.on:
            table.play("rules -odd")


def switch_on(table, *effects):
    after = [id for id in table.state.rules.on if id != "odd"]
    text = tomli_w.dumps(RULE | {"system": table.state.system, "after": after, "effect": effects})
    table.run(Switch(changes="+odd.toml", files={"odd.toml": text}), "rules +odd.toml")


@pytest.mark.parametrize(
    ("system", "hook", "value"), [("cypher", "advance_steps", "[1, 2]"), ("2d10", "difficulties", "words")]
)
def test_a_list_or_table_of_the_wrong_things_is_refused_at_load(system, hook, value):
    with closing(Table()) as table:
        table.play(f"system {system}")
        with pytest.raises(Refusal, match=r"effect\[1\].set"):
            switch_on(table, {"on": hook, "set": value})


def test_no_rule_raises_effort_past_what_a_roll_can_take():
    """The lab and the odds try each level in turn."""
    with closing(Table()) as table:
        table.play("pc Mara")
        switch_on(table, {"on": "effort", "at_least": "1000000 * 1000000"})
        assert table.play("show Mara").result["effort"] <= 100
