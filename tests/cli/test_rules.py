import pytest

from houserule.authoring.checking import problems
from houserule.authoring.templates import new_rule
from houserule.rules import LIBRARY
from houserule.table.describing import describe

HEAD = 'format = 1\nsummary = "Mine."\n'


def test_list_has_every_shipped_rule_once(shell):
    listed = [
        line.split()[0] for line in shell("rules", "list").out.splitlines() if line[:2] == "  " != line[2:4]
    ]
    assert sorted(listed) == sorted(LIBRARY.paths)


def test_show_gives_parameters_effects_rulings_and_credit(shell):
    told = " ".join(shell("rules", "show", "Fatigue").out.split())
    for part in ("ends_above", "Default: 0.75", "are hindered", "Rulings", "Credit: Dean M. Lewis"):
        assert part in told


def test_a_description_names_the_verbs_and_keys_that_a_rule_adds():
    assert describe(LIBRARY.file("milestones")).sections["Verbs"][0].name.startswith("milestone ")
    assert describe(LIBRARY.file("armor-wear")).sections["Keys"][0].name == "repair="


@pytest.mark.parametrize("system", LIBRARY.systems)
def test_a_new_rule_passes_its_check_and_can_be_switched_on(shell, system):
    assert shell("rules", "new", "Last Stand", "--system", system).status == 0
    assert (
        shell("rules", "check", "last-stand.toml").out
        == "last-stand.toml: no mistakes, and 1 example passed.\n"
    )
    assert "on Last stand" in shell("play", script=f"system {system}\nrules +last-stand.toml").out


def test_new_never_overwrites(shell, tmp_path):
    (tmp_path / "mine.toml").write_bytes(b"precious")
    run = shell("rules", "new", "mine")
    assert (run.status, (tmp_path / "mine.toml").read_bytes()) == (1, b"precious")
    assert "already exists" in run.err


@pytest.mark.parametrize("id", ["../up", "cypher-core", ""])
def test_new_refuses_an_id_that_cannot_be_one(shell, tmp_path, id):
    assert shell("rules", "new", id).status == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("id", ["fatigue", "harsh-fumbles", "flat-effort"])
def test_a_copy_passes_the_examples_of_its_source(id):
    draft = new_rule("mine", LIBRARY.file(id))
    assert 'id = "mine"' in draft.text
    assert problems("mine.toml", draft.text) == []


def test_a_copy_under_another_id_is_told_that_it_loses_the_procedure(shell):
    assert "procedure" in shell("rules", "new", "mine", "--from", "shops").out
    assert "procedure" not in shell("rules", "new", "shops", "--from", "shops").out
    assert "procedure" not in shell("rules", "new", "tired", "--from", "fatigue").out


def test_check_lists_every_mistake(shell, tmp_path):
    effects = '[[effect]]\non = "rol"\nease = 1\n' * 10 + '[[effect]]\non = "roll"\nease = "teir"\n'
    (tmp_path / "bad.toml").write_text(f'{HEAD}id = "bad"\ntitel = "x"\n{effects}', encoding="utf-8")
    run = shell("rules", "check", "bad.toml")
    assert run.status == 1
    for part in ("did you mean title?", "effect[10].on", "did you mean tier?", "bad.toml: 12 problems."):
        assert part in run.out


def test_check_says_when_it_stops_counting():
    effects = '[[effect]]\non = "rol"\nease = 1\n' * 500
    assert "may have more" in problems("bad.toml", f'{HEAD}id = "bad"\n{effects}')[-1]


def test_check_finds_a_needed_rule_beside_the_file(shell, tmp_path):
    (tmp_path / "dread.toml").write_text(
        f'{HEAD}id = "dread"\nmeter = [{{ name = "dread" }}]', encoding="utf-8"
    )
    panic = 'id = "panic"\nneeds = ["dread"]\nexample = [{ play = "> pc Mara\\nMara:dread=0" }]'
    (tmp_path / "panic.toml").write_text(HEAD + panic, encoding="utf-8")
    assert shell("rules", "check", "panic.toml").status == 0


def test_check_goes_on_to_the_next_file(shell):
    shell("rules", "new", "good")
    run = shell("rules", "check", "missing.toml", "good.toml")
    assert run.status == 1
    assert "There is no file missing.toml" in run.out
    assert "good.toml: no mistakes" in run.out


def test_a_changed_core_file_does_not_pass_for_the_shipped_one():
    text = LIBRARY.file("cypher-core").text
    assert problems("cypher-core.toml", text) == []
    assert "choose another" in problems("cypher-core.toml", text.replace("hinder = 1", "hinder = 2"))[0]
