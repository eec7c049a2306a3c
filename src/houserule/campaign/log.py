"""A campaign: an append-only log of commands, dice and events, from which the state is rebuilt."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from houserule.campaign.database import Database
from houserule.campaign.files import prepare
from houserule.content.records import AnyEntry
from houserule.dice.sources import Draw
from houserule.engine import events
from houserule.engine.explain import Line
from houserule.engine.library import Library
from houserule.engine.state import AnyState, State
from houserule.refusal import Refusal

# Opening replays this many entries at most, however long the log.
SNAPSHOT_EVERY = 100
# A request that is sent again comes within seconds, so only the latest replies are kept.
KEPT_REPLIES = 1_000

Kind = Literal["command", "undo", "redo"]

_LINES = msgspec.json.Decoder(list[Line])


class LogEntry(NamedTuple):
    id: int
    at: str
    kind: Kind
    # The id of the PC whose player gave the command; None for the GM.
    player: str | None
    # For an undo or a redo, the command that it concerns.
    command: str
    lines: list[Line]


class _Head(NamedTuple):
    """The latest entry, and the entries that an undo and a redo would now reverse.

    Each entry stores its own pair, so the two stacks are linked lists and neither needs a scan of the log.
    """

    id: int = 0
    undo: int | None = None
    redo: int | None = None
    seal: int = 0


class _Row(NamedTuple):
    id: int
    at: str
    kind: Kind
    player: str | None
    command: str
    lines: str
    dice: str
    events: str
    undo: int | None
    redo: int | None
    seal: int

    @property
    def head(self) -> _Head:
        return _Head(self.id, self.undo, self.redo, self.seal)


class Campaign:
    def __init__(self, path: Path | None, library: Library) -> None:
        self.database = Database(path)
        self._library = library
        self.state: AnyState = State()
        self._head = _Head()
        try:
            prepare(self.database)
            self.catch_up()
        except BaseException:
            self.database.close()
            raise

    @property
    def latest(self) -> int:
        return self._head.id

    def catch_up(self) -> None:
        """Take in whatever another program has written, or a backup that was copied over the file."""
        database = self.database
        latest = database.rows("SELECT id, seal FROM entry ORDER BY id DESC LIMIT 1") or [(0, 0)]
        if latest[0] == (self._head.id, self._head.seal):
            return
        database.format()
        with database.explaining():
            since, state = 0, _json(State())
            for entry, text, _ in database.select("snapshot", ""):
                since, state = entry, text
            rows = self._rows("WHERE id >= ? ORDER BY id", since)
            if (since and not rows) or any(row.id != id for id, row in enumerate(rows, since or 1)):
                raise database.damaged()
            later = [event for row in rows if row.id > since for event in events.decode(row.events)]
            self.state = self._library.restore(events.replay(msgspec.json.decode(state), later))
            self._head = rows[-1].head if rows else _Head()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One command's transaction, on the latest state. If it fails, memory is as untouched as the file."""
        before = self.state, self._head
        try:
            with self.database.transaction():
                # A newer Houserule may have migrated the file since it was opened here.
                self.database.format()
                self.catch_up()
                yield
        except BaseException:
            self.state, self._head = before
            raise

    def append(
        self,
        after: AnyState,
        command: str,
        lines: Sequence[Line],
        draws: Sequence[Draw] = (),
        player: str | None = None,
    ) -> None:
        changes, id = events.between(self.state, after), self._head.id + 1
        if changes and self.database.path:
            # A state that cannot be read back would lock the GM out of the file; better to fail now.
            self._library.restore(msgspec.json.decode(_json(after)))
        head = _Head(id, id, None) if changes else self._head._replace(id=id)
        self._insert(
            LogEntry(id, _now(), "command", player, command, list(lines)), head, after, changes, draws
        )

    def retell(self, entries: Iterable[LogEntry]) -> None:
        """Append the entries of another log, as history that changes nothing and cannot be undone."""
        for entry in entries:
            self._insert(entry, self._head._replace(id=self._head.id + 1), self.state)

    def undo(self) -> str:
        """Returns the command that was taken back."""
        if (target := self._head.undo) is None:
            raise Refusal("There is nothing to undo.")
        id = self._head.id + 1
        return self._reverse(target, "undo", _Head(id, self._head_before(target).undo, id))

    def redo(self) -> str:
        if (target := self._head.redo) is None:
            raise Refusal("There is nothing to redo; it works only straight after an undo.")
        id = self._head.id + 1
        return self._reverse(target, "redo", _Head(id, id, self._head_before(target).redo))

    def entries(self, last: int | None = None) -> list[LogEntry]:
        """The whole log, or its last entries, oldest first."""
        rows = self._rows("ORDER BY id DESC LIMIT ?", -1 if last is None else last)
        with self.database.explaining():
            return [LogEntry(*row[:5], _LINES.decode(row.lines)) for row in reversed(rows)]

    def _rows(self, clauses: str, *values: object) -> list[_Row]:
        return [_Row(*row) for row in self.database.select("entry", clauses, *values)]

    def _head_before(self, id: int) -> _Head:
        with self.database.explaining():
            return self._rows("WHERE id = ?", id - 1)[0].head if id > 1 else _Head()

    def _reverse(self, target: int, kind: Kind, head: _Head) -> str:
        with self.database.explaining():
            row = self._rows("WHERE id = ?", target)[0]
            changes = events.reverse(events.decode(row.events))
            after = self._library.restore(events.replay(self.state, changes))
        said = "Took back" if kind == "undo" else "Did again"
        line = Line(f"{said}: {row.command}", f"The GM {said.lower()} a command.")
        self._insert(LogEntry(head.id, _now(), kind, None, row.command, [line]), head, after, changes)
        return row.command

    def _insert(
        self,
        entry: LogEntry,
        head: _Head,
        after: AnyState,
        changes: Sequence[events.Event] = (),
        draws: Sequence[Draw] = (),
    ) -> None:
        told = entry.at, entry.kind, entry.player, entry.command, _json(entry.lines)
        seal = self.database.insert(
            "entry", head.id, *told, _json(draws), events.encode(changes), head.undo, head.redo
        )
        if head.id % SNAPSHOT_EVERY == 0:
            self.database.rows("DELETE FROM snapshot")
            self.database.insert("snapshot", head.id, _json(after))
        self.state, self._head = after, head._replace(seal=seal)

    def shelve(self, entries: Sequence[AnyEntry]) -> str:
        """Store content beside the state. It is in force while the state lists the id that this returns."""
        text = _json(entries)
        id = hashlib.sha256(text.encode()).hexdigest()[:16]
        if not self.database.rows("SELECT 1 FROM shelf WHERE id = ?", id):
            self.database.insert("shelf", id, text)
        return id

    def shelf(self, id: str) -> list[AnyEntry]:
        with self.database.explaining():
            text = self.database.select("shelf", "WHERE id = ?", id)[0][1]
            return msgspec.json.decode(text, type=list[AnyEntry])

    def setting(self, key: str) -> str | None:
        """Something kept with the campaign that is no part of the game, and so is never undone."""
        value: str | None = self.database.value("SELECT value FROM setting WHERE key = ?", key)
        return value

    def keep_setting(self, key: str, value: str) -> None:
        self.database.rows("INSERT OR REPLACE INTO setting VALUES (?, ?)", key, value)

    def reply_to(self, request: str) -> str | None:
        reply: str | None = self.database.value("SELECT reply FROM request WHERE id = ?", request)
        return reply

    def keep_reply(self, request: str, reply: str) -> None:
        self.database.rows("INSERT INTO request (id, reply) VALUES (?, ?)", request, reply)
        self.database.rows("DELETE FROM request WHERE place <= last_insert_rowid() - ?", KEPT_REPLIES)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
