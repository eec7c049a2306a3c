import pytest

from houserule import Refusal


@pytest.mark.parametrize("line", ["log 1 cuont=2", "undo cuont=2", "search axe cuont=2", "simulate cuont=2"])
def test_a_table_verb_refuses_a_key_that_it_does_not_have(game, line):
    with pytest.raises(Refusal, match="cuont"):
        game.play(line)
