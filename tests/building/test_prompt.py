import io

import pytest

from houserule import Refusal
from houserule.cli.builder import guide


@pytest.fixture
def answer(table, monkeypatch, capsys):
    def run(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))
        guide(table)
        return " ".join(capsys.readouterr().out.split())

    return run


def test_a_character_is_built_by_numbers_and_names(table, answer):
    said = answer(
        "Mara [b]", "strong", "4", "?1", "Solves Mysteries", "", "3 3 0", "1", "bash, 2", "random all"
    )
    sheet = table.play('show "Mara [b]"').result
    assert (sheet["type"], sheet["might"], sheet["speed"], sheet["intellect"]) == ("Warrior", 17, 13, 8)
    assert {"Bash", "Combat Prowess", "Sleuth"} <= set(sheet["abilities"])
    assert "Tier 2: Hurl Flame" in said
    assert "Mara [b] is ready" in said
    assert "Still to choose" not in said


def test_a_wrong_answer_is_explained_and_asked_again(table, answer):
    said = answer("Mara", "99", "Stronk", "", ",", "²", "Strong")
    assert "from 1 to 10" in said
    assert "did you mean Strong?" in said
    assert table.play("show Mara").result["descriptor"] == "Strong"


def test_stopping_loses_nothing_and_undo_steps_back(table, answer):
    assert "Stopped" in answer("Mara", "Strong", "Adept", "undo", "quit")
    answer("mara", "Speaker")
    sheet = table.play("show Mara").result
    assert (sheet["descriptor"], sheet["type"]) == ("Strong", "Speaker")


def test_a_game_without_a_builder_says_so(table, answer):
    table.play("system 2d10")
    with pytest.raises(Refusal, match="cypher"):
        answer("Kai")
