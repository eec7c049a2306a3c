import sys

import pytest

from houserule import Refusal
from houserule.campaign.views import Viewer
from houserule.table.exchange import take_out

SECRETS = """
format = 1
id = "curses"
title = "Cursed things"
summary = "Some things are cursed."
credit = "A. Witch"
parameters = { odds = 3, lore = ["Herbs: what grows", "Stars"] }
trait = [{ name = "cursed", type = "flag", secret = true }]
meter = [{ name = "doom", shown = "gm" }, { name = "luck", start = 2, max = 5 }]
effect = [{ on = "chosen", when = "option.name == 'Dud'", refuse = "not here" }]
"""


@pytest.fixture
def cursed(party, tmp_path):
    (tmp_path / "curses.toml").write_text(SECRETS, encoding="utf-8")
    party.do(f'rules "+{tmp_path / "curses.toml"}" curses.odds=4', "give Zoë ring kind=gear cursed=true")
    party.do('give Zoë vial kind=cypher level=6 identified=false text="It explodes."')
    return party


def html(table, *what, **options):
    return take_out(table, *what, **options).data.decode()


def test_a_sheet_shows_values_in_force_and_nothing_secret(cursed):
    page = html(cursed, "sheet", "Zoë")
    for shown in (
        "9 / 14",
        "A Quiet Scout",
        "twine ×3",
        "rating 20",
        "dazed",
        "Luck",
        "of 5",
        "unidentified",
    ):
        assert shown in page
    for secret in ("cursed", "Doom", "explodes", "level 6"):
        assert secret not in page


def test_text_on_a_sheet_stays_text(party):
    assert "&lt;b&gt;2&lt;/b&gt;" in html(party, "sheet", "Zoë")


def test_the_handout_tells_the_rules_their_lists_and_what_they_allow(cursed):
    cursed.bring("Cypher,Level\nDud,1\nWhizzer,2")
    page = html(cursed, "handout")
    for shown in ("Cursed things", "A. Witch", "odds: 4", "what grows", "Cyphers to choose from", "Whizzer"):
        assert shown in page
    assert "Dud" not in page
    assert "Types to choose from" not in page


def test_a_player_can_take_only_what_they_may_see(party):
    party.do("pc Bo")
    player = Viewer(party.do("show Bo")["id"])
    assert "<h1>Bo</h1>" in html(party, "sheet", "Bo", viewer=player)
    for what in [("sheet", "Zoë"), ("log", "Zoë"), ("character", "Bo"), ("items",), ("campaign",)]:
        with pytest.raises(Refusal, match="Only the GM"):
            take_out(party, *what, viewer=player)
    with pytest.raises(Refusal, match="There is no character"):
        take_out(party, "sheet", "Lurker", viewer=player)
    with pytest.raises(Refusal, match="Only the GM"):
        party.bring("Imp: level 2", viewer=player)


def test_a_2d10_sheet(table):
    table.do("system 2d10", "pc Rin", "stat Rin Reflex 7", "skill Rin Hacking 3")
    assert "bonus +3" in html(table, "sheet", "Rin")


@pytest.mark.parametrize("what", [("sheet", "Zoë"), ("sheet", "Lurker"), ("handout", "")])
def test_pdf_takes_text_as_data(party, what):
    pytest.importorskip("typst")
    party.do('note Zoë "#panic() $ ] */ \\"')
    assert take_out(party, *what, "pdf").data.startswith(b"%PDF")


def test_pdf_without_its_extra_says_what_to_do(party, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(Refusal, match=r'pip install "\.\[pdf\]"'):
        take_out(party, "handout", format="pdf")


def test_the_handout_lists_the_campaigns_skills_and_not_a_shops_figures(table):
    table.do('rules +shops +metric-ranges +skill-list skill-list.skills="sailing: boats, tides; climbing"')
    page = html(table, "handout")
    assert "<b>sailing</b> <small>boats, tides</small>" in page
    assert "short = 25" in page
    assert "markup = " not in page
    assert "stimpak" not in page


def test_an_npcs_sheet_has_its_stat_block(table):
    table.bring("FEN IMP 2 (6)\nCombat: It pinches.")
    table.do('npc Pip from="fen imp"')
    assert "It pinches." in html(table, "sheet", "Pip")
