import pytest
from lab.scenes import BRAWL, DUEL, rule_file, table_for

from houserule import Refusal
from houserule.engine.syntax import write
from houserule.lab.tactics import ready_actions
from houserule.systems.cypher.characters.pcs import PcSheet

KNACKS = """
[[ability]]
name = "Knack"
used_with = "attack"
effect = [{ on = "attack_damage", when = "using", add = 2 }]

[[ability]]
name = "Mend"
target = "ally"
do = [{ heal = 6, to = "target" }]

[[item]]
name = "Bomb"
target = "enemy"
targets = 9
do = [{ harm = 6, to = "target" }]
"""


def with_knacks(script, folder, *lines):
    return table_for(script, f"rules {rule_file(folder, 'knacks', KNACKS, format=2)}", *lines)


def win(table, keys=""):
    return table.play(f"simulate {keys}").result["win"]


def test_a_free_ability_is_used_by_default_and_named_when_a_tactic_leaves_it_out(tmp_path):
    table = with_knacks(DUEL, tmp_path, "learn Mara Knack")
    passed_over = table.play("simulate").result
    assert passed_over["easier_for"] == ["Mara's Knack"]
    assert table.play("tactic Mara clear=true").result["ability"] == "Knack"
    assert win(table) > passed_over["win"] + 0.2


def test_cyphers_are_kept_unless_asked_for_and_an_area_catches_so_many(tmp_path):
    script = "pc Mara might=2 speed=2\nnpc Rat level=7 health=6 damage=9 count=3"
    table = with_knacks(script, tmp_path, "give Mara Bomb kind=cypher level=3")
    keys = ("", "cyphers=true", "cyphers=true caught=2")
    assert [round(win(table, f"initiative=pcs {each}"), 2) for each in keys] == [0, 1, 0]


def test_a_healer_helps_whoever_is_hurt(tmp_path):
    table = with_knacks(
        BRAWL, tmp_path, "learn Ivo Mend", "set Ivo speed_max=40 speed=40", "set Boss health_max=40 health=40"
    )
    before = table.play("simulate fights=500 targets=first").result
    assert table.play("priority Ivo Mend").result["priorities"] == "hurt:Mend:ally"
    after = table.play("simulate fights=500 targets=first").result
    assert after["damage"]["Mara"]["taken"] > 1.5 * before["damage"]["Mara"]["taken"]
    assert after["damage"]["Ivo"]["dealt"] != before["damage"]["Ivo"]["dealt"]


def test_priorities_keep_their_order_and_outlast_a_change_of_effort():
    table = table_for(
        DUEL, "priority Mara recover when=hurt", "priority Mara axe when=first-round effort=1 place=1"
    )
    listed = "first-round:axe:foe;effort=1,hurt:recover:self"
    assert table.play("tactic Mara damage_effort=1").result["priorities"] == listed
    assert table.play("priority Mara recover when=hurt").result["priorities"] == listed
    assert "priorities" not in table.play("tactic Mara priorities=none").result
    assert table.play(f'tactic Mara priorities="{listed}"').result["priorities"] == listed
    assert table.play("priority Mara axe off=true").result["priorities"] == "hurt:recover:self"


def test_a_priority_that_never_applies_is_named():
    reply = table_for(DUEL, "priority Mara axe when=several-foes").play("simulate")
    assert "Mara never came to use axe." in reply.lines


def test_effort_after_the_die_is_spent_only_where_it_turns_a_failure():
    table = table_for(DUEL, "rules +effort-after-roll")
    before = win(table)
    table.play("tactic Mara after_die=effort:1")
    assert win(table) > before + 0.1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("priority Mara recovr", "did you mean recover"),
        ("priority Mara axe on=self", "used on a foe"),
        ("priority Mara recover on=ally", "their own"),
        ("priority Mara axe efort=1", "did you mean effort"),
        ("priority Mara recover off=true", "no such priority"),
        ("tactic Mara priorities=recover", "WHEN:WHAT:ON"),
        ("tactic Mara after_die=effort:1", "No rule that is on"),
    ],
)
def test_a_tactic_that_could_not_act_is_refused(line, cause):
    with pytest.raises(Refusal, match=cause):
        table_for(DUEL).play(line)


def test_a_grenade_is_thrown_where_a_rule_lets_it_be_and_refused_where_none_does():
    table = table_for(BRAWL, *(f"give Ivo {name} kind=explosive dc=5 damage=12" for name in ("frag", "pot")))
    with pytest.raises(Refusal, match="does nothing in a fight"):
        table.play("priority Ivo frag")
    table.play("rules +explosives")
    before = table.play("simulate fights=400 seed=1").result
    for line in ("priority Ivo frag", "priority Ivo pot", "priority Ivo pot when=always on=foe place=1"):
        table.play(line)
    after = table.play("simulate fights=400 seed=1").result
    assert after["damage"]["Ivo"]["dealt"] > 2 * before["damage"]["Ivo"]["dealt"]
    assert after["refused"] == []
    assert ("Ivo's frag" in before["left_out"], "Ivo's frag" in after["left_out"]) == (True, False)
    assert table.play("priority Ivo frag off=true").result["priorities"] == "always:throw:foe;item=pot"


def test_every_action_that_the_form_offers_is_accepted_with_no_keys():
    table = table_for(BRAWL, "rules +shwa +explosives", "give Ivo frag kind=explosive dc=5 damage=12")
    offered = ready_actions(table.look().find("Ivo", PcSheet))
    assert {"first-aid", "frag"} <= set(offered)
    assert {"throw", "bargain"}.isdisjoint(offered)
    for name in offered:
        assert table.play(write("priority", ["Ivo", name])).result["priorities"]
