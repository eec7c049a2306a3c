"""A campaign: an append-only log of commands, dice and events, from which the state is rebuilt."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from houserule.campaign.database import Database
from houserule.content.records import AnyEntry
from houserule.dice.sources import Draw
from houserule.engine import events
from houserule.engine.explain import Line
from houserule.engine.library import Library
from houserule.engine.state import AnyState, State
from houserule.refusal import Refusal

# Opening replays this many entries at most, however long the log.
SNAPSHOT_EVERY = 100

Kind = Literal["command", "undo", "redo"]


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


class Campaign:
    def __init__(self, path: Path | None, library: Library) -> None:
        self.database = Database(path)
        self._library = library
        self.state: AnyState = State()
        self._head = _Head()
        try:
            self.catch_up()
        except Refusal:
            self.database.close()
            raise

    @property
    def latest(self) -> int:
        return self._head.id

    def catch_up(self) -> None:
        """Take in whatever another program has appended."""
        database, since = self.database, self._head.id
        if (database.value("SELECT max(id) FROM entry") or 0) == since:
            return
        with database.explaining():
            state: object = self.state
            for entry, text in database.rows("SELECT entry, state FROM snapshot WHERE entry > ?", since):
                since, state = entry, msgspec.json.decode(text)
            rows = database.rows("SELECT id, undo, redo, events FROM entry WHERE id >= ? ORDER BY id", since)
            later = [event for id, _, _, text in rows if id > since for event in events.decode(text)]
            self.state = self._library.restore(events.replay(state, later))
            self._head = _Head(*rows[-1][:3])

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One command's transaction, on the latest state. If it fails, memory is as untouched as the file."""
        before = self.state, self._head
        try:
            with self.database.transaction():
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
        head = _Head(id, id, None) if changes else self._head._replace(id=id)
        self._insert(head, "command", after, changes, command, lines, draws, player)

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

    def _head_before(self, id: int) -> _Head:
        return next(
            (
                _Head(*row)
                for row in self.database.rows("SELECT id, undo, redo FROM entry WHERE id = ?", id - 1)
            ),
            _Head(),
        )

    def _reverse(self, target: int, kind: Kind, head: _Head) -> str:
        with self.database.explaining():
            command, text = self.database.rows("SELECT command, events FROM entry WHERE id = ?", target)[0]
            changes = events.reverse(events.decode(text))
            after = self._library.restore(events.replay(self.state, changes))
        said = "Took back" if kind == "undo" else "Did again"
        line = Line(f"{said}: {command}", f"The GM {said.lower()} a command.")
        self._insert(head, kind, after, changes, command, [line], (), None)
        return str(command)

    def _insert(
        self,
        head: _Head,
        kind: Kind,
        after: AnyState,
        changes: list[events.Event],
        command: str,
        lines: Sequence[Line],
        draws: Sequence[Draw],
        player: str | None,
    ) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        row = (
            head.id,
            at,
            kind,
            player,
            command,
            _json(lines),
            _json(draws),
            events.encode(changes),
            head.undo,
            head.redo,
        )
        self.database.rows("INSERT INTO entry VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
        if head.id % SNAPSHOT_EVERY == 0:
            self.database.rows("DELETE FROM snapshot")
            self.database.rows("INSERT INTO snapshot VALUES (?, ?)", head.id, _json(after))
        self.state, self._head = after, head

    def entries(self, last: int | None = None) -> list[LogEntry]:
        """The whole log, or its last entries, oldest first."""
        query = "SELECT id, at, kind, player, command, lines FROM entry ORDER BY id DESC LIMIT ?"
        with self.database.explaining():
            return [
                LogEntry(id, at, kind, player, command, msgspec.json.decode(lines, type=list[Line]))
                for id, at, kind, player, command, lines in reversed(
                    self.database.rows(query, -1 if last is None else last)
                )
            ]

    def shelve(self, entries: Sequence[AnyEntry]) -> str:
        """Store content beside the state. It is in force only while the state lists the id that this returns."""
        text = _json(entries)
        id = hashlib.sha256(text.encode()).hexdigest()[:16]
        self.database.rows("INSERT OR IGNORE INTO shelf VALUES (?, ?)", id, text)
        return id

    def shelf(self, id: str) -> list[AnyEntry]:
        with self.database.explaining():
            text = self.database.rows("SELECT entries FROM shelf WHERE id = ?", id)[0][0]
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
        self.database.rows("INSERT INTO request VALUES (?, ?)", request, reply)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
