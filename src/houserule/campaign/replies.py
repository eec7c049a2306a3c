"""The latest replies, kept so that a request that is sent twice is played once."""

from bisect import bisect_left
from typing import NamedTuple

import msgspec

from houserule.campaign.database import Database

# A request that is sent again comes within seconds.
KEPT_REPLIES = 1_000
# A reply can list a whole sheet. One as long as this is stored as a sequel to the last such.
_LONG = 2_000
# A sequel needs all before it, back to one that is whole. That is at most so many rows away.
_REACH = 200


class _Sequel(NamedTuple):
    """It starts with `shared` characters of the reply at `place`. In JSON it is a list, as no reply is."""

    place: int
    shared: int
    rest: str


class _Long(NamedTuple):
    place: int
    request: str
    stored: str
    reply: str
    whole_at: int


class Replies:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_long: _Long | None = None

    def to(self, request: str) -> str | None:
        stored: str | None = self._database.value("SELECT reply FROM request WHERE id = ?", request)
        sequels = []
        with self._database.explaining():
            while stored and stored.startswith("["):
                sequels.append(msgspec.json.decode(stored, type=_Sequel))
                stored = self._database.value("SELECT reply FROM request WHERE place = ?", sequels[-1].place)
        for sequel in reversed(sequels):
            stored = stored and stored[: sequel.shared] + sequel.rest
        return stored

    def keep(self, request: str, reply: str) -> None:
        database, stored = self._database, reply
        place = whole_at = database.value("SELECT coalesce(max(place), 0) + 1 FROM request")
        if len(reply) >= _LONG:
            last = self._last_long
            if last and place - last.whole_at <= _REACH and self._is_stored(last):
                shared = _shared(last.reply, reply)
                stored = msgspec.json.encode(_Sequel(last.place, shared, reply[shared:])).decode()
                whole_at = last.whole_at
            self._last_long = _Long(place, request, stored, reply, whole_at)
        database.rows("REPLACE INTO request (place, id, reply) VALUES (?, ?, ?)", place, request, stored)
        database.rows("DELETE FROM request WHERE place <= ?", place - KEPT_REPLIES - _REACH)

    def _is_stored(self, long: _Long) -> bool:
        """Its transaction may have failed, or a backup may have been restored since."""
        row = self._database.rows("SELECT id, reply FROM request WHERE place = ?", long.place)
        return row == [(long.request, long.stored)]


def _shared(one: str, other: str) -> int:
    """How many characters both start with."""
    return bisect_left(range(len(one)), True, key=lambda last: not other.startswith(one[: last + 1]))
