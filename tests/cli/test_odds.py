import json
from itertools import product

import pytest

from houserule.rules import LIBRARY


def answer(shell, flags):
    run = shell("odds", "--json", *flags.split())
    assert run.err == ""
    return json.loads(run.out)


@pytest.mark.parametrize(
    ("flags", "fraction", "cost"),
    [
        ("--difficulty 5 --effort 1", "9/20", 3),
        ("--difficulty 0", "1", 0),
        ("--difficulty 7", "0", 0),
        ("--difficulty 5 --effort 2 --edge 1 --skill Trained", "3/4", 4),
        ("--difficulty 5 --assets 3 --hinder 2 --ease 1", "9/20", 0),
        ("--difficulty 4 --bonus 1 --rerolls 1", "3/4", 0),
        ("--difficulty 5 --effort 1 --rules flat-effort", "9/20", 2),
        ("--difficulty 5 --effort 1 --rules fatigue,flat-effort --skill trained", "3/5", 2),
    ],
)
def test_a_task(shell, flags, fraction, cost):
    odds = answer(shell, flags)
    assert (odds["fraction"], odds["cost"]) == (fraction, cost)


def test_it_is_told_with_its_working_and_each_level_of_effort(shell):
    told = shell("odds", "--difficulty", "5", "--effort", "1").out
    for part in ("45% to succeed", "difficulty 5, Effort -1 = 4", "Effort 2: 60% for 5 points"):
        assert part in told


def test_it_answers_under_every_bundle(shell):
    bundles = [file.spec.id for file in LIBRARY.files("cypher") if file.spec.includes]
    chances = {
        answer(shell, f"--difficulty 5 --effort 1 --skill trained --rules {id}")["chance"] for id in bundles
    }
    assert chances == {0.6}


def test_a_rule_file_with_a_space_in_its_name(shell, tmp_path):
    rule = 'format = 1\nid = "easy"\nsummary = "Easier."\neffect = [{ on = "roll", ease = 1 }]'
    (tmp_path / "my rule.toml").write_text(rule, encoding="utf-8")
    assert "45% to succeed" in shell("odds", "--difficulty", "5", "--rules", "my rule.toml").out


def by_hand(bonus, needed):
    naturals = [one + other for one, other in product(range(1, 11), repeat=2)]
    return sum(natural >= 19 or (natural > 3 and natural + bonus >= needed) for natural in naturals) / 100


def test_the_2d10_chance_table(shell):
    rows = answer(shell, "--system 2d10 --skill 4 --bonus 1")["tables"]["stepped"]
    assert [row["bonus"] for row in rows] == [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5]
    for row in rows:
        needed = {"easy": 15, "medium": 20, "hard": 25, "very-hard": 30, "impossible-ish": 40}
        assert row["chances"] == {name: by_hand(row["bonus"] + 5, number) for name, number in needed.items()}


def test_two_stat_tables_side_by_side_show_what_each_point_buys(shell):
    told = shell("odds", "--table", "stepped", "--table", "linear", "--difficulty", "easy").out
    rows = [" ".join(line.split()) for line in told.splitlines()]
    assert "2 | +0 21% | +1 28% (+7)" in rows
    assert "9 | +4 55% (+10) | +4 55%" in rows


def test_a_table_of_ones_own_whose_last_point_buys_nothing_is_warned_of(shell):
    odds = answer(shell, "--table direct --table 0,1,1")
    assert [row["score"] for row in odds["tables"]["direct"]] == list(range(-5, 6))
    assert "2 is no better than 1" in odds["warnings"][0]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--difficulty hard", "difficulty"),
        ("--difficulty 5 --effort 9", "6"),
        ("--skill traind", "trained"),
        ("--rules fatige", "fatigue"),
        ("--system 2d10 --effort 1", "--effort"),
        ("--system cypher --table linear", "--table"),
        ("--table liner", "linear"),
    ],
)
def test_a_mistake_is_one_sentence(shell, flags, cause):
    run = shell("odds", *flags.split())
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert cause in run.err
