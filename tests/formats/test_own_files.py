"""Character files, campaign files and the log."""

import json
import tomllib

import msgspec
import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from houserule import Refusal
from houserule.campaign.views import Viewer
from houserule.table.exchange import take_out

MARA = 'name = "Mara"\n[maximum]\nmight = 12\nspeed = 10\nintellect = 8\n'


def without_ids(character):
    return msgspec.structs.replace(character, items=dict(enumerate(character.items.values())))


@pytest.mark.parametrize("name", ["Zoë", "Lurker"])
def test_a_character_comes_back_whole(party, name):
    before, data = party.character(name), take_out(party, "character", name).data
    party.do(f"remove {name}")
    assert party.bring(data)["warnings"] == []
    assert without_ids(party.character(name)) == without_ids(before)


def test_a_2d10_character_comes_back_whole_but_not_into_the_other_game(table, new_table):
    table.do("system 2d10", "pc Rin", "stat Rin Reflex 7", "skill Rin Hacking 3", "tag Rin Wired")
    data, other = take_out(table, "character", "Rin").data, new_table()
    with pytest.raises(Refusal, match="2d10"):
        other.bring(data)
    other.do("system 2d10")
    other.bring(data)
    assert other.character("Rin") == table.character("Rin")


def test_a_condition_keeps_its_time_left_under_another_clock(party, new_table):
    other = new_table()
    other.do("wait 2d")
    other.bring(take_out(party, "character", "Zoë").data)
    assert other.do("wait 9m", "show Zoë")["conditions"] == ["dazed"]
    assert other.do("wait 1m", "show Zoë")["conditions"] == []


def test_an_edited_file_replaces_its_character_only_when_asked(party):
    id = party.do("show Zoë")["id"]
    data = take_out(party, "character", "Zoë").data.replace(b"xp = 3", b"xp = 9")
    result = party.bring(data)
    assert (result["added"], party.do("show Zoë")["xp"]) == ({"pcs": 0}, 3)
    assert "replace=true" in result["warnings"][0]
    party.bring(data, replace=True)
    assert (party.do("show Zoë")["xp"], party.do("show Zoë")["id"]) == (9, id)
    assert party.do("undo", "show Zoë")["xp"] == 3


def test_a_file_typed_by_hand_needs_little_and_ignores_letter_case(table):
    more = '[Edge]\nMight = "1"\n[skills]\nSailing = "Specialised"\n'
    more += '[[Items]]\nName = "Axe"\nKind = "Weapon"\nClass = "HEAVY"'
    table.bring("\ufeff" + (MARA + more).replace("\n", "\r\n"))
    sheet = table.do("show Mara")
    assert (sheet["might"], sheet["might_edge"], sheet["speed_edge"]) == (12, 1, 0)
    assert (sheet["skills"], sheet["items"]["Axe"]["damage"]) == ({"Sailing": "specialized"}, 6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("teir = 2\n" + MARA, "did you mean tier"),
        ("tier = 9\n" + MARA, "tier must be from 0 to 6"),
        ("format = 2\n" + MARA, "upgrade"),
        (MARA.replace("12", "-1"), "might"),
        (MARA.replace("12", '"lots"'), "maximum.might must be a number"),
        (MARA.replace("speed = 10\n", ""), "maximum has no speed"),
        (MARA + '[[items]]\nname = "Orb"\ndepletion = "often"', "Orb: depletion"),
        (MARA + '[[items]]\nkind = "gear"', "name is missing"),
        (MARA.replace('"Mara"', "“Mara”"), "straight quotes"),
        ('format = 1\nid = "mine"\nsummary = "A rule."', "rules +"),
    ],
    ids=range(10),
)
def test_a_mistake_in_a_character_file_is_named(table, text, cause):
    with pytest.raises(Refusal) as refused:
        table.bring(text, "mara.toml")
    assert cause in str(refused.value)
    assert table.state.characters == {}


def test_a_campaign_comes_back_whole(party, new_table, tmp_path):
    party.bring("Imp: level 2")
    party.do("rules fatigue.ends_above=0.5", "npc Imp from=Imp", "fight start", "roll d6", "wait 1m", "undo")
    data, other = take_out(party, "campaign").data, new_table(tmp_path / "copy.houserule")
    assert other.bring(data)["added"] == {"creatures": 1, "pcs": 1, "npcs": 2}
    reopened = new_table(tmp_path / "copy.houserule")
    assert reopened.state == party.state
    assert reopened.look().content.entries == party.look().content.entries
    log = [entry._replace(id=0) for entry in reopened.campaign.entries()]
    assert log[:-1] == [entry._replace(id=0) for entry in party.campaign.entries()]
    assert not any(other.bring(data)["added"].values())
    assert other.do("undo", "show")["names"] == []


def test_a_campaign_is_not_imported_over_another(party, new_table):
    other = new_table()
    other.do("pc Mara")
    with pytest.raises(Refusal, match="new one"):
        other.bring(take_out(party, "campaign").data)
    assert len(other.campaign.entries()) == 1


def places(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(each, dict | list):
            yield from places(each)


@pytest.mark.parametrize(
    ("what", "format"), [("campaign", ""), ("character", "toml"), ("character", "foundry")]
)
def test_a_file_with_any_one_value_wrong_is_refused_or_playable(party, new_table, what, format):
    party.do("fight start")
    text = take_out(party, what, "Zoë" if format else "", format).data.decode()
    load, dump = (tomllib.loads, tomli_w.dumps) if format == "toml" else (json.loads, json.dumps)

    @settings(max_examples=120)
    @given(
        st.randoms(use_true_random=False),
        st.sampled_from([-1, 0, 10**15, 1.5, "", "x", True, [], [1], {"a": 1}]),
    )
    def check(random, wrong):
        document = load(text)
        parent, key = random.choice([place for place in places(document) if place[1] != "lines"])
        parent[key] = wrong
        table = new_table()
        try:
            table.bring(dump(document))
        except Refusal:
            assert table.campaign.entries() == []
            return
        for character in table.state.characters.values():
            assert take_out(table, "sheet", character.name).data.startswith(b"<!doctype")
        assert table.do("wait 1d")["clock"] >= 1440

    check()


def test_the_log_is_markdown_in_which_text_stays_text(party):
    party.do('note "# [x](y) `z` <img>"')
    log = take_out(party, "log").data.decode()
    assert "- `wait 3h`\n  - 3h passes" in log
    assert r"Note: \# \[x\](y) \`z\` \<img\>" in log
    assert '`` note "# [x](y) `z` <img>" ``' in log


def test_a_players_log_holds_no_secrets(party):
    log = take_out(party, "log", viewer=Viewer(party.do("show Zoë")["id"])).data.decode()
    assert "3h passes" in log
    assert "Lurker" not in log
    assert take_out(party, "log", "Zoë").data.decode() == log


def test_what_house_rules_keep_comes_back_whole(table, new_table):
    table.do(
        "rules +shwa +attrition",
        "pc Mara caps=500 rads=12",
        "vendor Gus markup=20 markdown=40",
        "give Gus rope price=10",
        "give Mara fizz kind=chem addiction=5 lasts=90s penalty=might quantity=2",
        "give Mara spark kind=cypher level=6",
        "use Mara fizz dice=1",
        "buy Mara Gus rope",
        "zone Mara rads=1",
        "travel speed=2",
        "call task Mara stat=might difficulty=3",
    )
    other = new_table()
    other.bring(take_out(table, "campaign").data)
    assert other.state == msgspec.structs.replace(table.state, open_rolls={})
    before = table.character("Mara")
    for name in ("Mara", "Gus"):
        assert table.bring(take_out(table, "character", name).data, replace=True)["warnings"] == []
    assert without_ids(table.character("Mara")) == without_ids(before)
    assert table.do("buy Mara Gus rope quantity=5")["price"] == 60
    table.bring(take_out(table, "items", "Mara").data)
    assert table.entry("fizz").traits == {"addiction": 5, "lasts": 90, "penalty": "might"}
