import pytest

from houserule.table.table import Table


@pytest.fixture
def table():
    new = Table(seed=1)
    yield new
    new.close()


@pytest.fixture(scope="session")
def reference(shared_data):
    """A table that has imported the open reference. Tests read it, or `apply` to its state."""
    new = Table(seed=1)
    new.play(f'import "{shared_data / "CSRD.json"}"')
    yield new
    new.close()
