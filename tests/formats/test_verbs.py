import pytest

from houserule import Refusal
from houserule.campaign.views import GM
from houserule.content.records import Creature


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_import_is_one_step_that_outlasts_a_restart(new_table, tmp_path):
    (tmp_path / "my imps.txt").write_text("Fen imp: level 2", encoding="utf-8")
    new_table(tmp_path / "game.houserule").do("import my imps.txt")
    table = new_table(tmp_path / "game.houserule")
    assert table.entry("Fen imp", Creature).level == 2
    assert table.do("undo")["command"] == 'import "my imps.txt"'
    assert table.look().content.find(Creature, "Fen imp") is None
    assert table.do("import my imps.txt")["added"] == {"creatures": 1}


def test_a_failed_import_leaves_no_content_behind(table):
    table.do("system 2d10")
    before = table.state
    pools = {stat: {"max": 9} for stat in ("might", "speed", "intellect")}
    imp = {"name": "Fen imp", "type": "npc", "system": {"level": 2}}
    with pytest.raises(Refusal, match="2d10"):
        table.bring([imp, {"name": "Ilse", "type": "pc", "system": {"pools": pools}}])
    assert table.state == before


def test_files_get_a_name_and_a_format_by_themselves(party, tmp_path):
    (tmp_path / "out").mkdir()
    for line in ("export Zoë", "export Zoë to=z.json", "export log", "print Zoë to=out", "print handout"):
        party.do(line)
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert files == {"zoë.toml", "z.json", "campaign-log.md", "out/zoë.html", "campaign-handout.html"}
    assert b'"type": "pc"' in (tmp_path / "z.json").read_bytes()


def test_a_name_cannot_lead_out_of_the_folder(table):
    assert table.do('pc "../../x"', 'export "../../x"')["file"] == "x.toml"


def test_a_file_is_replaced_only_when_asked_and_a_campaign_never(new_table, tmp_path):
    table = new_table(tmp_path / "game.json")
    (tmp_path / "log.md").write_text("mine", encoding="utf-8")
    with pytest.raises(Refusal, match="overwrite=true"):
        table.do("export log to=log.md")
    assert (tmp_path / "log.md").read_text(encoding="utf-8") == "mine"
    table.do("export log to=log.md overwrite=true")
    assert (tmp_path / "log.md").read_text(encoding="utf-8").startswith("# game")
    with pytest.raises(Refusal, match="never replaced"):
        table.do("export campaign to=game.json overwrite=true")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import missing.json", "no file missing.json"),
        ("export Zoe", "did you mean Zoë"),
        ("export campain", "did you mean campaign"),
        ("export character", "whose"),
        ("export campaign all.json", "to="),
        ("export Zoë zoe.toml", "to="),
        ("export log to=nowhere/log.md", "no folder nowhere"),
        ("print handout to=rules.docx", ".pdf"),
        ("print handout to=rules.pdf format=html", ".html"),
    ],
)
def test_a_slip_is_refused_with_its_fix(party, tmp_path, line, cause):
    with pytest.raises(Refusal, match=cause):
        party.do(line)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("line", ["import imps.txt", "export campaign", "print handout"])
def test_a_browser_cannot_name_this_computers_files(table, line):
    with pytest.raises(Refusal, match="only in the terminal"):
        table.play(line, GM)


@pytest.mark.parametrize("text", ["Name,Price\nA,1\nB,2\nC,3", "A: level 1\nB: level 2\nC: level 3"])
def test_past_the_limit_nothing_comes_in(table, monkeypatch, text):
    monkeypatch.setattr("houserule.limits.IMPORT_ENTRIES", 2)
    with pytest.raises(Refusal, match="2 entries at most"):
        table.bring(text)
