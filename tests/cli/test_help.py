import pytest

from houserule import Refusal
from houserule.campaign.views import Viewer
from houserule.engine import syntax
from houserule.rules import LIBRARY
from houserule.table.table import Table
from houserule.table.verbs import verbs_of


@pytest.fixture
def table():
    table = Table()
    yield table
    table.close()


@pytest.fixture
def player(table):
    table.play("pc Mara")
    return Viewer(table.play("show Mara").result["id"])


def listed(reply):
    return {verb for verbs in reply.result["topics"].values() for verb in verbs}


@pytest.mark.parametrize("system", LIBRARY.systems)
def test_every_verb_has_help_and_an_example_that_parses(table, system):
    table.play(f"system {system}")
    for verb, command in verbs_of(system).items():
        example = table.play(f"help {verb}").result["example"]
        assert type(syntax.parse(example, verbs_of(system))) is command


@pytest.mark.parametrize(
    ("rule", "verb", "key"),
    [
        ("armor-wear", "recover", "repair"),
        ("armor-wear", "give", "rating"),
        ("split-xp", "set", "advancement_xp"),
    ],
)
def test_a_rules_keys_are_listed_while_it_is_on(table, rule, verb, key):
    assert key not in table.play(f"help {verb}").result["keys"]
    table.play(f"rules +{rule}")
    assert key in table.play(f"help {verb}").result["keys"]


def test_a_rules_verb_is_listed_while_it_is_on_and_otherwise_names_the_rule(table):
    assert "milestone" not in listed(table.play("help"))
    assert "rules +milestones" in table.play("help milestone").lines[-1]
    table.play("rules +milestones")
    assert "milestone" in listed(table.play("help"))


def test_a_player_sees_only_their_verbs_and_keys(table, player):
    assert listed(table.play("help", player)) & {"attack", "npc", "undo"} == {"attack"}
    assert "secret" in table.play("help task").result["keys"]
    assert "secret" not in table.play("help task", player).result["keys"]
    assert "damage" not in table.play("help fights", player).result["entries"]
    with pytest.raises(Refusal, match="Only the GM"):
        table.play("help npc", player)


def test_a_player_cannot_read_the_campaigns_own_rule(table, player, tmp_path):
    (tmp_path / "plot.toml").write_text('format = 1\nid = "plot"\nsummary = "A twist."', encoding="utf-8")
    table.play(syntax.write("rules", [f"+{tmp_path / 'plot.toml'}"]))
    assert "A twist." in table.play("help plot").lines
    with pytest.raises(Refusal):
        table.play("help plot", player)


def test_situations_and_conditions_follow_the_rules(table):
    assert "cover" in table.play("help situations").result["entries"]
    assert table.play("help Dazed").lines == ["dazed: Every task is hindered."]
    assert "fatigue-might" not in table.play("help conditions").result["entries"]
    table.play("rules +fatigue")
    assert "fatigue-might" in table.play("help conditions").result["entries"]


def test_a_typo_gets_the_nearest_subject(table):
    with pytest.raises(Refusal, match="did you mean attack"):
        table.play("help atack")
