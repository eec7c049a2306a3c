import pytest

from houserule import Game


@pytest.fixture
def path(tmp_path):
    """A small campaign, alone in its folder."""
    with Game(path := tmp_path / "game.houserule", seed=1) as game:
        for line in ("pc Mara xp=7", "npc Thug level=3", "damage Mara 4"):
            game.play(line)
    return path


@pytest.fixture
def untouched(tmp_path):
    """Call it to note the folder's files, and again to assert that they are the same."""
    seen = []

    def look():
        seen.append({file.name: file.read_bytes() for file in tmp_path.iterdir() if file.is_file()})
        assert seen[-1] == seen[0]

    return look
