"""The 2026 edition at the table: switching over, and what the screens and the paper show."""

import re
from contextlib import closing

import pytest
from web.tables import Served

from houserule import Refusal
from houserule.campaign.views import GM
from houserule.table.exporting import take_out
from houserule.table.table import Table

MARA = ("pc Mara", "give Mara mail kind=armor class=medium", "npc Ogre level=4 wound=moderate")


def test_an_old_campaign_switches_over_and_undo_takes_it_back_exactly():
    with closing(Table(seed=1)) as table:
        for line in (*MARA, "damage Mara 14 steps=1"):
            table.play(line.removesuffix(" wound=moderate"))
        before = table.state
        assert "was debilitated, and is now hale" in table.play("rules +cypher-2026").result["warnings"][0]
        table.play("defend Mara Ogre dice=2")
        table.play("undo")
        table.play("undo")
        assert table.state == before


@pytest.mark.parametrize("other", ["long-track", "armor-wear", "stress-track", "rads", "alcohol", "grit"])
def test_a_rule_that_needs_the_track_or_points_of_armor_is_refused(game, other):
    game.play("rules +cypher-2026")
    with pytest.raises(Refusal, match=r"conflicts.*(track|armor|hit)"):
        game.play(f"rules +{other}")


def test_a_gms_own_rule_that_speaks_of_the_track_wounds_and_does_not_kill(game, tmp_path):
    (path := tmp_path / "venom.toml").write_text(
        'format = 2\nid = "venom"\nsummary = ""\n'
        'action = [{ name = "sting", do = [{ meter = "steps", add = 1 }] }]\n'
        'condition = [{ name = "numb", effect = [{ on = "track", floor = "impaired" }] }]'
    )
    for line in (f'rules +wounds "+{path}"', "pc Mara", "sting Mara"):
        game.play(line)
    assert [game.play("show Mara").result[key] for key in ("wounds_major", "track")] == [1, "hale"]
    game.play("condition Mara numb")
    assert game.play("task Mara difficulty=3 stat=might effort=1 dice=9").result["cost"] == 4


def test_what_raises_the_dead_removes_the_wound_that_killed(game, tmp_path):
    (path := tmp_path / "prayer.toml").write_text(
        'format = 2\nid = "prayer"\nsummary = ""\n[[action]]\nname = "pray"\nof = "table"\n'
        'ask.who = { type = "character", positional = true }\ndo = [{ heal = 0, revive = true, to = "who" }]'
    )
    for line in (f'rules +wounds "+{path}"', "pc Mara", "damage Mara 0 steps=3", "pray Mara"):
        game.play(line)
    assert [game.play("show Mara").result[key] for key in ("wounds_major", "track")] == [2, "hale"]


def test_a_printed_sheet_has_boxes_both_defenses_and_the_ways_to_heal():
    with closing(Table(seed=1)) as table:
        for line in ("rules +cypher-2026 wounds.rally_cost.minor=1", *MARA, "wound Mara minor"):
            table.play(line)
        page = take_out(table, "sheet", "Mara", "html", GM, "letter").data.decode()
        assert "Minor wounds <i>×</i><i></i><i></i>" in page
        assert "<td>Dodge</td><td>60%</td>" in page
        assert "<td>Block</td><td>100%</td><td>100%</td><td>90%</td>" in page
        assert "1 Might for a minor wound" in page
        assert "Shield" not in page


def test_a_new_campaign_starts_in_the_edition_and_every_screen_shows_it(tmp_path):
    with Served(tmp_path, None) as served:
        assert 'value="cypher-2026"' in served.http.get(served.link() + "campaign").text
        made = served.http.post(served.link() + "campaign/new", json={"name": "New", "rules": "cypher-2026"})
        root = made.json()["link"]
        for line in (*MARA, "wound Mara moderate"):
            served.http.post(root + "line", json={"line": line})
        for page in (served.http.get(root).text, served.http.get(root + "sheet/1").text):
            assert 'aria-label="Moderate wounds: 1 of 3"' in page
            assert all(f"form/{verb}?name=Mara" in page for verb in ("rally", "treat"))
            assert not re.search(r"Shield\b", page)
        form = served.http.get(root + "form/defend?name=Mara&block=true").text
        assert re.search(r'name="block" value="true" checked>\s*<span>Block', form)
        assert 'name="shield"' not in form
        served.http.post(root + "line", json={"line": "give Mara buckler tags=shield"})
        assert 'name="shield"' in served.http.get(root + "form/defend?name=Mara").text
        odds = served.http.post(root + "odds/defend", json={"name": "Mara", "foe": "Ogre"}).json()["html"]
        assert re.search(r"Dodge <b>15%.*Block <b>75%", odds, re.S)
