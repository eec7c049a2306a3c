"""The Lab page's buttons and forms, after what they refer to has changed."""

import pytest
from web.visitors import Visitor, parsed


@pytest.fixture
def gm(served):
    return Visitor(served)


def study(gm, verb, **keys):
    return parsed(gm.post(f"lab/run/{verb}", {"fights": "100", "seed": "1", **keys})["html"])


def test_findings_go_out_of_date_with_the_encounter_that_they_are_about(served, gm):
    served.play("npc Ogre level=6 in=Cave")
    study(gm, "simulate", encounter="Cave")
    assert not gm.get("lab/progress").json()["outdated"]
    served.play("npc Wolf level=5 in=Cave")
    assert gm.get("lab/progress").json()["outdated"]


def test_an_encounter_is_not_added_once_its_creature_has_changed(served, gm):
    served.play("creature Goon level=3")
    button = study(gm, "balance", foes="Goon").select_one("[data-do]")
    served.play("creature Goon level=8")
    assert gm.get("lab/progress").json()["outdated"]
    assert gm.press(button)["code"] == "stale"


@pytest.mark.parametrize("into", ["", "Cave"])
def test_an_encounter_of_two_kinds_is_one_step_and_numbers_a_name_that_is_taken(served, gm, into):
    served.play("creature Hulk level=4 health=45 damage=7", "creature Imp level=2")
    served.play("npc Hulk level=1 side=bystander" + f" in={into}" * bool(into))
    buttons = study(gm, "balance", foes="Hulk,Imp", into=into).select("[data-do]")
    before = served.gm.table.state
    lines = gm.press(next(button for button in buttons if "1 × Hulk and" in button.text))["lines"]
    assert "Hulk 2" in str(lines) and "Imp" in str(lines)
    served.play("undo")
    assert served.gm.table.state == before


def test_a_tactic_is_not_written_over_from_a_stale_form(gm):
    one, other = (gm.form("form/tactic?name=Mara") for _ in range(2))
    assert "error" not in one.send(defense_effort="1")
    assert other.send(reserve="3")["code"] == "stale"


def test_a_figure_of_a_rule_is_compared_from_its_own_field(served, gm):
    served.play("rules +fatigue")
    form = gm.form("lab?study=compare")
    assert "fatigue.steps" in form.typed
    assert "error" in form.send()
    assert "in Fatigue to 3" in form.send(**{"fatigue.steps": "3", "fights": "100"})["html"]
