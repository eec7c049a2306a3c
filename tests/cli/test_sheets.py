import re

RULE = """
format = 1
id = "dread"
summary = "A meter."
meter = [{ name = "dread", start = 3, max = 10 }, { name = "old_debts" }]
effect = [{ on = "created", say = "\\u001b[2J{name} arrives" }]
"""


def sheet(shell, script):
    run = shell("play", script=script)
    assert run.err == ""
    return re.sub(r"[█░ ]+", " ", run.out)


def test_a_pc(shell):
    shown = sheet(
        shell,
        """pc Mara might=14 might_edge=1 descriptor=Tough
        give Mara mail kind=armor class=medium
        give Mara zither kind=gear quantity=2
        skill Mara climbing trained
        damage Mara 6
        condition Mara dazed
        note Mara owes the ferryman
        show Mara""",
    )
    for line in (
        "Mara, tier 1 Tough",
        "Might 10/14, Edge 1",
        "Armor 2 (Speed Effort costs 2 more a level)",
        "Conditions dazed Every task is hindered.",
        "Skills climbing (trained)",
        "mail medium armor, worn",
        "zither ×2",
        "Notes 1. owes the ferryman",
    ):
        assert line in shown


def test_an_npc(shell):
    shown = sheet(shell, "npc Thug level=3 armor=1 attack_level=4 hidden=true\ndamage Thug 5\nshow Thug")
    for line in (
        "Thug, level 3",
        "hidden",
        "Health 5/9",
        "Attack level 4, 3 damage",
        "Defense level 3, Armor 1",
    ):
        assert line in shown


def test_a_2d10_character(shell):
    shown = sheet(
        shell, "system 2d10\npc Kai\nstat Kai grit 7\nskill Kai pistols 5\ntag Kai sniper\nshow Kai"
    )
    for line in ("Stats grit 7 (+3)", "Skills pistols (5)", "Tags sniper"):
        assert line in shown


def test_a_rules_meters_are_shown_and_its_control_characters_are_not(shell, tmp_path):
    (tmp_path / "dread.toml").write_text(RULE, encoding="utf-8")
    shown = sheet(shell, "rules +dread.toml\npc Mara\nshow Mara")
    assert "Dread 3/10" in shown
    assert "Old debts 0" in shown
    assert "Mara arrives" in shown
    assert "\x1b" not in shown


def test_names_are_never_markup(shell):
    shown = sheet(shell, "pc [/red]:smile:\ngive [/red]:smile: [bold]axe kind=gear\nshow [/red]:smile:")
    assert "[/red]:smile:, tier 1" in shown
    assert "Items [bold]axe" in shown


def test_the_table_has_a_line_for_each_character(shell):
    shown = sheet(
        shell, "pc Mara\nnpc Thug level=2\nset Mara speed=0\ndamage Thug 9\ncondition Mara dazed\nshow"
    )
    assert "Mara Might 10/10, Speed 0/10, Intellect 10/10, impaired, dazed" in shown
    assert "Thug Health 0/6, down" in shown


def test_an_items_duration_is_not_shown_in_seconds(shell):
    assert "lasts 1h 30m" in sheet(
        shell, "rules +shwa\npc Mara\ngive Mara pill kind=chem lasts=90m\nshow Mara"
    )


def test_a_sheet_lists_the_perks_owned_and_not_all_that_is_on_offer(shell):
    shown = sheet(
        shell, "rules +shwa\npc Mara\nvendor Bob markup=0 markdown=0\nset-perk Mara Barter 2\nshow Mara"
    )
    shown = shown.partition("Mara, tier")[2]
    assert "Perks Barter 2 5 points a rank" in shown
    assert [word for word in ("Bob", "offer", "Pace", "Zone") if word in shown] == []
