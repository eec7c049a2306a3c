"""Actions, chains of them, and what the language of the first release accepted and then got wrong."""

from contextlib import closing

import pytest

from houserule import Refusal, limits
from houserule.authoring.checking import problems
from houserule.authoring.examples import play_script, table_with
from houserule.campaign.views import Viewer, table_view
from houserule.rulebook.files import read_rule

PARTY = "> pc Mara effort=2 xp=5\n> pc Ivo\n> npc Thug level=3\n"
TASK = "task Mara difficulty=3 stat=might"


def text_of(body, format=2, id="mine"):
    return f"format = {format}\nid = '{id}'\nsummary = ''\n{body}"


def seated(body, **head):
    table = table_with(read_rule("mine.toml", text_of(body, **head)))
    assert play_script(PARTY, table) == []
    return closing(table)


def plays(body, script, **head):
    with seated(body, **head) as table:
        failures = play_script(script, table)
    assert not failures, "\n".join(failures)


def action(steps, keys="", name="feat"):
    return f"[[action]]\nname = '{name}'\n{keys}\ndo = [{steps}]\n"


def test_a_situation_can_change_a_cost_and_add_one_where_there_was_none():
    plays(
        "situation = [{ name = 'mud', effect = [{ on = 'cost', add = 2 }] }]",
        f"> {TASK} effort=1 situation=mud dice=5\ncost=5\n> {TASK} situation=mud dice=5\ncost=2",
        format=1,
    )


def test_a_key_of_reroll_is_seen_by_the_rerolled_roll():
    plays(
        "key = [{ name = 'push', verbs = ['reroll'] }]\neffect = [{ on = 'roll', ease = 'given.push' }]",
        f"> {TASK} dice=2\n> reroll Mara push=1 dice=6\ndifficulty=2 success=true Mara:xp=4",
    )


def test_a_rest_can_come_twice():
    plays(
        """effect = [{ on = 'rests', set = "['action', 'action', '10h']" }]""",
        "> recover Mara\nrest=action\n> recover Mara\nrest=action\n> recover Mara\nrest=10h",
    )


def test_a_step_of_advancement_can_come_twice():
    plays(
        """effect = [{ on = 'advance_steps', set = "['edge', 'edge']" }]""",
        "> set Mara xp=8\n> advance Mara edge might\nMara:tier=1\n> advance Mara edge speed\nMara:tier=2",
    )


def test_the_die_sees_a_meter_that_was_set_as_the_roll_was_declared():
    plays(
        "meter = [{ name = 'size', start = 20 }]\n"
        "effect = [{ on = 'declared', meter = 'size', set = 12 }, { on = 'die', dice = 'd{size}' }]",
        f"> {TASK} dice=13\nrefused=12",
    )


def test_a_condition_of_npcs_starts_and_ticks_and_is_not_for_pcs():
    plays(
        "[[condition]]\nname = 'rot'\nof = 'npc'\n"
        "effect = [{ on = 'starts', damage = 2 }, { on = 'tick', damage = 1 }]",
        "> condition Thug rot\nThug:health=7\n> wait 12s\nThug:health=5\n> condition Mara rot\nrefused=NPC",
    )


def test_an_own_ability_replaces_the_shipped_one_and_says_so():
    body = "ability = [{ name = 'Ward', effect = [{ on = 'armor', add = 2 }] }]"
    plays(body, "> learn Mara Ward\nMara:armor=2\n> rules -mine\nMara:armor=1\n> rules +mine\nwarnings?")


def test_the_damage_of_a_rule_goes_through_damage_taken():
    plays(
        "effect = [{ on = 'rolled', damage = 3 }, { on = 'damage_taken', add = -1 }]",
        f"> {TASK} dice=10\nMara:might=8",
    )


def test_an_ability_used_on_an_ally_reads_the_facts_of_its_user():
    plays(
        "[[ability]]\nname = 'Mend'\ntags = ['ally']\n"
        "effect = [{ on = 'activated', when = 'using', meter = 'might', add = 'tier' }]",
        "> set Mara tier=5\n> ability Mend type=adept tier=1\n> learn Mara Mend\n> damage Ivo 8\n"
        "> activate Mara Mend on=Ivo\nIvo:might=7",
        format=1,
    )


@pytest.mark.parametrize("id", ["travel", "shops"])
def test_an_own_rule_inherits_nothing_from_a_shipped_one_of_its_id(id):
    line = {"travel": "travel speed=3", "shops": "vendor Gus"}[id]
    plays("effect = [{ on = 'armor', add = 1 }]", f"> {line}\nrefused Mara:armor=1", id=id)


def test_an_example_can_test_what_is_on_no_sheet():
    body = "meter = [{ name = 'luck', start = 2, shown = 'none' }, { name = 'dread', of = 'table' }]"
    plays(body, "> set-table dread=3\nMara:luck=2 table:dread=3")
    with seated(body) as table:
        assert play_script("> show Mara\nMara:luck=1", table) != []
        assert "luck" not in table.play("show Mara").result


def test_a_tactic_takes_the_keys_that_a_rule_adds_to_defend():
    plays(
        "key = [{ name = 'brace', verbs = ['defend'] }]\neffect = [{ on = 'roll', ease = 'given.brace' }]",
        "> tactic Mara brace=1",
    )


def test_an_effect_that_can_never_act_is_reported_in_either_format():
    body = "situation = [{ name = 'mud', effect = [{ on = 'recovery', add = 2 }] }]"
    for format in (1, 2):
        (problem,) = problems("rules/my.toml", text_of(body, format))
        assert problem.startswith("rules/my.toml, situation[1].effect[1]: This can never act")
    plays(body, "> rules -mine\n> rules +mine\nwarnings?", format=1)


@pytest.mark.parametrize(
    ("body", "key", "word"),
    [
        (action("{ harm = 1 }"), "action[1].do[1]", "to"),
        (
            action("{ harm = 1, to = 'victm' }", "ask.victim.type = 'character'"),
            "action[1].do[1].to",
            "victim",
        ),
        (action("{ hram = 1 }"), "action[1].do[1].hram", "harm"),
        (action("{ heal = 1, say = 'a' }"), "action[1].do[1]", "one verb"),
        (action("{ heal = 1, lasts = '1m' }"), "action[1].do[1]", "gain"),
        (action("{ task = 'might' }"), "action[1].do[1]", "difficulty"),
        (action("{ defend = 'mihgt' }"), "action[1].do[1].defend", "might"),
        (
            action("{ defend = 'might', failure = [{ gain = 'dazd' }] }"),
            "action[1].do[1].failure[1].gain",
            "dazed",
        ),
        (action("{ gain = 'dazed', lasts = 'ever' }"), "action[1].do[1].lasts", "duration"),
        (action("{ heal = 'targt.level' }"), "action[1].do[1].heal", "target.level"),
        (action("{ heal = 'x' }, { let = 'x', set = 1 }"), "action[1].do[1].heal", "no fact"),
        (action("{ summon = 'Imp' }"), "action[1].do[1].summon", "level"),
        (action("{ perform = 'feat' }"), "action[1].do[1].perform", "earlier"),
        (action("{ on = 'roll', heal = 1 }"), "action[1].do[1]", "`on`"),
        (action("{ say = 'a' }", name="attack"), "action[1]", "already"),
        (action("{ say = 'a' }", name="undo"), "action[1]", "already"),
        (action("{ say = 'a' }", "ask.dice = {}"), "action[1].ask.dice", "already"),
        (action("{ task = 'might', difficulty = 1 }", "ask.effort = {}"), "action[1]", "effort"),
        (
            action("{ say = 'a' }", "ask.size = { default = \"'big'\" }"),
            "action[1].ask.size.default",
            "number",
        ),
        ("[[action]]\nname = 'feat'", "action[1].do", "missing"),
        ("[[power]]\nname = 'p'\nask.who.type = 'character'", "power[1].ask.who", "character"),
        ("[[panel]]\ntitle = 'P'\nbuttons = { Go = 'fly' }", "panel[1].buttons", "verb"),
        (
            "[[creature]]\nname = 'Imp'\npower = [{ name = 'p', kind = 'ridr' }]",
            "creature[1].power[1]",
            "rider",
        ),
        (
            "[[creature]]\nname = 'Imp'\npower = [{ name = 'p', kind = 'rider', keys = { damge = 1 } }]",
            "creature[1].power[1]",
            "damage",
        ),
    ],
)
def test_a_faulty_action_is_refused_by_file_and_key(body, key, word):
    found = problems("mine.toml", text_of(body))
    assert any(one.startswith(f"mine.toml, {key}") and word in one.partition(": ")[2] for one in found), found


def test_calls_that_lead_to_calls_come_to_an_end():
    body = "effect = [{ on = 'rolled', defend = 'might', to = 'actor', difficulty = 3 }]"
    with seated(body) as table:
        table.play(f"{TASK} dice=5")
        answered = 0
        while table.state.calls and answered <= limits.CALL_CHAIN:
            lines = table.play("answer Mara dice=5").lines
            answered += 1
    assert answered == limits.CALL_CHAIN
    assert any("stops here" in line for line in lines)


def test_a_call_goes_with_the_condition_behind_it_when_the_fight_ends():
    body = "[[condition]]\nname = 'straining'\nlasts = 'fight'\n"
    body += "effect = [{ on = 'turn_starts', task = 'might', difficulty = 2 }]"
    with seated(body) as table:
        for line in ("fight start", "condition Mara straining", "initiative all", "next", "next", "next"):
            table.play(line)
        assert table.state.calls
        assert any("is dropped" in line for line in table.play("fight end").lines)
        assert not table.state.calls


def test_attacks_that_answer_attacks_come_to_an_end():
    body = "effect = [{ on = 'struck', of = 'npc', attack = 'weapon' }]"
    with seated(body) as table:
        table.play("npc Wolf level=0 health=9999 damage=0 side=ally")
        table.play("npc Rat level=0 health=9999 damage=0")
        before = table.state
        with pytest.raises(Refusal, match="rule mine failed"):
            table.play("clash Wolf Rat")
        assert table.state == before


def test_summons_that_summon_come_to_an_end():
    body = action("{ summon = 'Imp', level = 1, quantity = 1000 }")
    with seated(body) as table:
        result = table.play("feat Mara").result
        assert len(result["summoned"]) == limits.SUMMONED
        assert str(limits.SUMMONED) in result["warnings"][0]
    body += "[[effect]]\non = 'created'\nof = 'npc'\nwhen = 'actor.level == 1'\n"
    body += "summon = 'Imp'\nlevel = 1\nquantity = 3"
    with seated(body) as table:
        table.play("npc Imp level=1")
        assert len(table.state.characters) == 4 + limits.SUMMONED


def test_actions_that_each_take_the_last_twice_run_out_of_work():
    body = action("{ meter = 'xp', add = 0 }", name="a0")
    for number in range(1, 11):
        body += action(f"{{ perform = 'a{number - 1}' }}," * 5, name=f"a{number}")
    plays(body, '> a3 Mara\n> a10 Mara\nrefused="too much work"')


def test_a_step_whose_target_has_left_is_dropped_with_a_sentence():
    body = action("{ leave = true, to = 'foe' }, { harm = 1, to = 'target' }", "ask.foe.type = 'character'")
    with seated(body) as table:
        reply = table.play("feat Mara foe=Thug")
    assert any("dropped" in line and "Thug" in line for line in reply.lines)


def test_a_choice_waits_for_its_player_and_undo_takes_it_back():
    body = action(
        "{ choose = 'Which?', options = { luck = [{ meter = 'xp', add = 1 }], pain = [{ damage = 2 }] } }"
    )
    plays(
        body,
        "> feat Mara\ncalls?\n> undo\n> decide Mara luck\nrefused\n> redo\n> decide Mara fame\nrefused=luck\n"
        "> decide Mara pain\nMara:might=8\n> decide Mara pain\nrefused\n> feat Mara choices=luck\nMara:xp=6",
    )


def test_a_cost_that_cannot_be_paid_takes_back_the_steps_before_it():
    plays(action("{ meter = 'xp', add = 1 }, { pay = 11, pool = 'speed' }"), "> feat Mara\nrefused Mara:xp=5")


def test_a_player_runs_their_own_follower_and_learns_of_a_power_only_when_it_acts():
    with seated("") as table:
        for line in ("npc Wolf level=2 side=ally owner=Mara", "power Thug rider damage=2 called=Venom"):
            table.play(line)
        mara, ivo = (Viewer(pc=id) for id in list(table.state.characters)[:2])
        assert table.play("act Wolf on=Thug dice=15", mara).result["success"]
        for viewer, line in ((ivo, "act Wolf on=Thug"), (mara, "act Thug on=Ivo"), (mara, "act Wolf on=Ivo")):
            with pytest.raises(Refusal):
                table.play(line, viewer)
        assert table.play("show Wolf", mara).result["health"] == 6
        seen = table_view(table.look(mara)), table.play("odds defend Mara Thug", mara)
        assert "Venom" not in str(seen)
        assert "Venom" in str(table.play("defend Mara Thug dice=2", mara).lines)


def test_effort_after_the_die_is_offered_in_an_action_while_another_rule_adds_a_key_to_attacks():
    with seated(action("{ task = 'might', difficulty = 4 }")) as table:
        table.play("rules +effort-after-roll +trade-damage")
        assert not table.play("feat Mara dice=10").result["success"]
        assert table.play("amend Mara effort=1").result["success"]
