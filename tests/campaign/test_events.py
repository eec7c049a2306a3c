"""Events lead from any state to any other and back, and are as small as the change."""

from contextlib import closing

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from houserule.campaign.views import GM
from houserule.engine import events
from houserule.table.table import Table


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    listed: tuple[int, ...] = (1, 2)
    table: dict[str, tuple[int, ...]] = {}


lists = st.lists(st.integers(1, 3), max_size=5).map(tuple)
records = st.builds(Record, lists, st.dictionaries(st.sampled_from("abcde"), lists))


@given(records, records)
def test_events_lead_there_and_back_in_order(before, after):
    stored = events.decode(events.encode(events.between(before, after)))
    for start, way, end in ((before, stored, after), (after, events.reverse(stored), before)):
        reached = msgspec.convert(events.replay(start, way), Record)
        assert (reached, list(reached.table)) == (end, list(end.table))


def stored_by(table, line):
    table.play(line)
    return table.campaign.database.value("SELECT length(events) FROM entry ORDER BY id DESC")


def test_a_note_stores_only_itself_and_is_answered_again_in_full(tmp_path):
    with closing(Table(tmp_path / "notes.houserule")) as table:
        table.play("pc Mara")
        lines = [f"note Mara {number} {'é' * 100}" for number in range(100)]
        lines[70] = "note Mara erase=50"
        replies = [table.play(line, GM, request=line) for line in lines]
        assert stored_by(table, "note Mara last") < 100
        assert stored_by(table, "note Mara erase=50") < 200
        # Stored whole, they would take five times as much.
        assert table.campaign.database.value("SELECT sum(length(reply)) FROM request") < 100_000
    with closing(Table(tmp_path / "notes.houserule")) as table:
        assert [table.play(line, GM, request=line) for line in lines] == replies


def test_a_long_reply_outlasts_the_one_that_it_was_stored_against(monkeypatch):
    monkeypatch.setattr("houserule.campaign.replies.KEPT_REPLIES", 5)
    monkeypatch.setattr("houserule.campaign.replies._REACH", 3)
    table, replies = Table(), []
    table.play("pc Mara")
    for number in range(60):
        replies.append(table.play(f"note Mara {number} {'x' * 100}", GM, request=str(number)))
        for earlier in range(max(0, number - 4), number):
            assert table.play("note Mara again", GM, request=str(earlier)) == replies[earlier]


def test_a_long_reply_is_not_stored_against_one_that_was_rolled_back():
    campaign = Table().campaign
    with pytest.raises(ZeroDivisionError), campaign.writing():
        campaign.replies.keep("lost", "{" + "a" * 5_000)
        raise ZeroDivisionError
    campaign.replies.keep("short", "{}")
    campaign.replies.keep("long", "{" + "a" * 6_000)
    assert campaign.replies.to("long") == "{" + "a" * 6_000


def test_a_roll_stores_nobody_elses():
    def size(pcs):
        table = Table()
        for number in range(pcs):
            table.play(f"pc P{number}")
            table.play(f"task P{number} stat=might difficulty=3 dice=5")
        return stored_by(table, "task P0 stat=might difficulty=3 dice=6")

    assert size(30) < size(3) + 10
