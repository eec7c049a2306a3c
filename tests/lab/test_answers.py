"""What the studies say, and what they must not."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from lab.scenes import BRAWL, DUEL, rule_file, table_for

from houserule import Refusal
from houserule.engine.syntax import write
from houserule.lab import report
from houserule.lab.running import Stopped
from houserule.table.lab import prepare

RAGE = """
key = [{ name = "rage", type = "flag", verbs = ["attack"] }]
effect = [{ on = "attack_damage", when = "given.rage", add = 3 }]
"""


@pytest.mark.parametrize("stop", [Stopped, KeyboardInterrupt])
def test_stopping_keeps_the_fights_that_were_played(stop):
    table, glimpses = table_for(BRAWL), []

    def progress(share, glimpse):
        glimpses.append(glimpse)
        if "of 400 fights" in glimpse:
            raise stop

    findings = prepare(table, "simulate fights=100000 seed=2").run(progress)
    assert findings.headline.startswith("Stopped early.")
    assert any("±" in glimpse and "of 100 fights" in glimpse for glimpse in glimpses)
    whole = table.play("simulate fights=400 seed=2").result
    assert [findings.result[key] for key in ("fights", "win", "rounds")] == [
        400,
        whole["win"],
        whole["rounds"],
    ]


def test_a_rule_that_only_offers_an_option_is_not_said_to_make_no_difference(tmp_path):
    table, rule = table_for(DUEL), rule_file(tmp_path, "raging", RAGE)
    reply = table.play(f"compare {rule}")
    assert not reply.result["came_into_play"]
    assert "never came into play" in reply.lines[0]
    assert "no tactic uses what raging offers (rage)" in reply.lines[0]
    table.play(f"rules {rule}")
    table.play("give Mara maul kind=weapon class=heavy")
    best = table.play("advise Mara cores=1").result["best"]
    assert (best["rage"], best["with"]) == ("true", "maul")


def test_a_sweep_of_foes_refuses_a_day_in_which_they_would_never_fight():
    with pytest.raises(Refusal, match='cannot name "Ogre"'):
        table_for(DUEL).play("sweep foes 4-8 day=Ogre,10m,Ogre")


def test_a_sweep_spends_its_fights_on_the_close_call_and_says_that_it_is_one():
    table = table_for(DUEL, "remove Ogre", "npc Thug level=3 damage=4")
    chance = 100 * table.play("sweep foes 2 cores=1 exact=true").result["rows"][0]["win"]
    for seed in range(2):
        reply = table.play(f'sweep foes "1 - 3" chance={chance:.3f}% exact=false cores=1 seed={seed}')
        assert [row["fights"] for row in reply.result["rows"]] == [1_600, 102_400, 1_600]
        assert (reply.result["most"], reply.result["unsure"]) == (1, ["2"])
        assert "to call: 2 foes" in reply.lines[0]


def test_why_ranks_the_powers_and_tells_a_won_fight_and_a_lost_one():
    table = table_for(
        DUEL, "set Ogre health=9", "power Ogre rider steps=1 called=Venom", "power Ogre resist to=fire"
    )
    reply = table.play("simulate why=true")
    venom, resist = reply.result["powers"]
    assert (venom["power"], resist["difference"]) == ("Ogre's Venom", pytest.approx(0))
    assert "Ogre's Venom costs the party most" in reply.lines[0]
    assert reply.result["damage"]["Mara"]["dealt"] == pytest.approx(reply.result["damage"]["Ogre"]["taken"])
    for story in reply.result["stories"]:
        told = " ".join(line for lines in story["rounds"].values() for line in lines)
        assert ("to 0, down" in told) == story["title"].endswith("won")
    assert len(reply.result["stories"]) == 2
    table.play("power Ogre Venom off=true")
    assert table.play("simulate").result["win"] == pytest.approx(venom["win"])


def test_a_balanced_encounter_is_won_as_often_as_was_said():
    table = table_for(BRAWL, "remove Thug", "remove Boss")
    result = table.play("balance levels=2 chance=70 cores=1 seed=1").result
    best = result["encounters"][0]
    assert (result["fits"], best["win"]) == (True, pytest.approx(0.7, abs=0.075))
    for command in best["commands"]:
        table.play(command)
    assert table.play(f"simulate fights={best['fights']} seed=1").result["win"] == best["win"]


def test_balance_says_when_nothing_fits_and_refuses_an_unknown_tag():
    table = table_for(DUEL)
    assert table.play("balance chance=90 cores=1").lines[0].startswith("Nothing comes near 90%")
    with pytest.raises(Refusal, match="tag"):
        table.play("balance tag=nonesuch")


def test_balance_counts_those_who_are_in_the_encounter_already():
    table = table_for(BRAWL, "creature Goon level=2", "npc Ogre level=4 in=Bridge")
    with pytest.raises(Refusal, match="Only creatures of the content"):
        table.play("balance into=Bridge")
    found = table.play("balance Goon into=Bridge fights=800 seed=1").result
    assert "beside those in Bridge already (Ogre)" in found["headline"]
    for command in found["encounters"][0]["commands"]:
        table.play(command)
    win = table.play("simulate encounter=Bridge fights=800 seed=2").result["win"]
    assert win == pytest.approx(found["encounters"][0]["win"], abs=0.07)


def test_of_encounters_that_are_all_too_easy_the_largest_is_nearest():
    table = table_for(BRAWL, "creature Gnat level=1 health=1 damage=0")
    assert "nearest is 24 × Gnat" in table.play("balance Gnat fights=100 seed=1").result["headline"]


def test_a_sweep_does_not_give_the_figures_of_one_case_as_those_of_its_foes():
    findings = prepare(table_for(BRAWL), "sweep level 1-2 fights=20").run()
    assert findings.about["Foes"] == "Thug and Boss, at each level tried"


def test_the_limit_on_foes_is_for_each_fight_of_a_day():
    table = table_for(DUEL, "npc Rat level=1 count=50", "npc Bat level=1 count=51")
    assert len(table.play("simulate day=Rat,1h,Bat fights=2").result["won"]) == 2
    with pytest.raises(Refusal, match="100 foes at most"):
        table.play("simulate day=Rat+Bat")


def test_a_creature_opens_with_its_web_and_then_bites_and_its_weakness_makes_nothing_harder(tmp_path):
    (beast := tmp_path / "beast.md").write_text("Giant Spider: level 3\n", encoding="utf-8")
    table = table_for(DUEL, "remove Ogre", write("import", [str(beast)]), 'npc Spider from="Giant Spider"')
    result = table.play("simulate fights=200").result
    assert result["damage"]["Spider"]["dealt"] > 1
    assert (result["complete"], result["left_out"]) == (True, ["Spider's In bright light"])


def test_a_report_says_what_it_is_about():
    findings = prepare(table_for(DUEL, "rules +fatigue fatigue.steps=2"), "simulate").run()
    page = report.page(findings)
    assert all(
        text in page for text in ("Ogre (level 4, health 20", "Fatigue (", "steps 2", time.strftime("%Y"))
    )
    assert findings.file_name.startswith("the-fight-ogre")


@pytest.mark.skipif(not Path("/proc").is_dir() or os.cpu_count() < 2, reason="needs /proc, and two cores")
def test_a_sweep_that_is_terminated_leaves_no_worker(tmp_path):
    def family():
        stats = ((path.read_text() if path.exists() else "") for path in Path("/proc").glob("[0-9]*/stat"))
        fields = (stat.rpartition(")")[2].split() for stat in stats if stat)
        return [each for each in fields if int(each[3]) == run.pid and each[0] != "Z"]

    (script := tmp_path / "fight.txt").write_text(BRAWL, encoding="utf-8")
    line = ["simulate", script, "--sweep", "level 3-9", "--fights", "10000000"]
    run = subprocess.Popen(
        [sys.executable, "-m", "houserule", *line], start_new_session=True, stderr=subprocess.DEVNULL
    )
    # A worker has a second thread once it has settled in.
    while sum(int(each[17]) > 1 for each in family()) < 3 and run.poll() is None:
        time.sleep(0.1)
    run.send_signal(signal.SIGTERM)
    assert run.wait() != 0
    deadline = time.monotonic() + 60
    while family() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not family()
