"""A campaign: an append-only log of commands, dice and events, from which the state is rebuilt."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from houserule.campaign import backups
from houserule.campaign.database import Database
from houserule.campaign.files import migrate, prepare
from houserule.campaign.identity import forget_players
from houserule.campaign.replies import Replies
from houserule.content.records import AnyEntry
from houserule.dice.sources import Draw
from houserule.engine import events
from houserule.engine.explain import Line
from houserule.engine.library import Library
from houserule.engine.state import AnyState, Character, State
from houserule.refusal import Refusal

# Opening replays this many entries at most, however long the log.
SNAPSHOT_EVERY = 100

_SELDOM_CHANGED = ("encounters", "gm_notes", "handouts")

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

    @property
    def undone(self) -> bool:
        """It is not stored, as it depends on what came later."""
        return isinstance(self, Undone)


class Undone(LogEntry):
    """A command that has been taken back."""


class _Retold(msgspec.Struct):
    """The entries that came with an imported campaign. They leave the log while the import is undone."""

    first: int
    last: int
    # The entry whose reversal would take them away, or bring them back.
    hinge: int
    undone: list[int]
    standing: bool = True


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
        self.replies = Replies(self.database)
        self._library = library
        self.state: AnyState = State()
        self._head = _Head()
        self._backed_up_on: date | None = None
        # Why today's automatic backup could not be made.
        self.backup_trouble = ""
        try:
            prepare(self.database)
            self.catch_up()
        except BaseException:
            self.database.close()
            raise

    @property
    def latest(self) -> int:
        return self._head.id

    @property
    def mark(self) -> tuple[int, int]:
        """It changes with every entry, and when the campaign is restored."""
        return self._head.id, self._head.seal

    @property
    def highest_id(self) -> int:
        """Of all that were ever given out. An undo frees none, since a link or a form may still name it."""
        return max(self.state.last_id, int(self.database.setting("highest id") or 0))

    @property
    def next_undo(self) -> LogEntry | None:
        return self._command_behind(self._head.undo)

    @property
    def next_redo(self) -> LogEntry | None:
        return self._command_behind(self._head.redo)

    def _command_behind(self, id: int | None) -> LogEntry | None:
        """The command that an entry is, or that it undid or redid."""
        with self.database.explaining():
            while id is not None:
                if (row := self._rows("WHERE id = ?", id)[0]).kind == "command":
                    return LogEntry(*row[:5], _LINES.decode(row.lines))
                id = getattr(self._head_before(id), row.kind)
        return None

    def catch_up(self) -> None:
        """Take in whatever another program has written, or a backup that was copied over the file."""
        database = self.database
        database.refresh()
        latest = database.rows("SELECT id, seal FROM entry ORDER BY id DESC LIMIT 1") or [(0, 0)]
        if latest[0] == self.mark:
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
        self._start_the_day()
        before = self.state, self._head
        try:
            with self.database.transaction():
                self.catch_up()
                # Since it was opened, a newer Houserule may have migrated it, or an older copy replaced it.
                migrate(self.database)
                yield
        except BaseException:
            self.state, self._head = before
            raise

    def _start_the_day(self) -> None:
        """Back up what earlier days left. If that fails, play goes on."""
        if (path := self.database.path) is None or self._backed_up_on == (today := date.today()):
            return
        self.catch_up()
        played = self.database.value("SELECT at FROM entry WHERE id = ?", self._head.id)
        if not self.database.writable:
            return
        self._backed_up_on, self.backup_trouble = today, ""
        if played and played < _stamped(datetime.combine(today, datetime.min.time())):
            try:
                backups.keep_daily(path)
            except Refusal as refusal:
                self.backup_trouble = f"Today's automatic backup was not made. {refusal.cause}"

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
            known = self.state.characters
            changed = {
                key: _new_of(key, one, key in known, changes)
                for key, one in after.characters.items()
                if one is not known.get(key)
            }
            same: dict[str, object] = {
                part: {} for part in _SELDOM_CHANGED if getattr(after, part) is getattr(self.state, part)
            }
            earlier = self.state.open_rolls
            rolls = {key: roll for key, roll in after.open_rolls.items() if roll is not earlier.get(key)}
            new = replace(after, characters=changed, open_rolls=rolls, **same)
            self._library.restore(msgspec.json.decode(_json(new)))
        head = _Head(id, id, None) if changes else self._head._replace(id=id)
        self._insert(
            LogEntry(id, _now(), "command", player, command, list(lines)), head, after, changes, draws
        )

    def retell(self, entries: Sequence[LogEntry]) -> None:
        """Append another campaign's log, as history that belongs to the next command: its import."""
        first = self._head.id + 1
        for entry in entries:
            self._insert(entry, self._head._replace(id=self._head.id + 1), self.state)
        undone = [id for id, entry in enumerate(entries, first) if entry.undone]
        span = _Retold(first, self._head.id, self._head.id + 1, undone)
        self.database.keep_setting("retold", _json([*self._retold(), span]))
        # Its characters bring their own ids, which players' earlier links may name.
        forget_players(self.database)

    def retold_ids(self) -> list[range]:
        """Of entries that were played elsewhere, and came with an import."""
        return [range(span.first, span.last + 1) for span in self._retold()]

    def _retold(self) -> list[_Retold]:
        with self.database.explaining():
            return msgspec.json.decode(self.database.setting("retold") or "[]", type=list[_Retold])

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

    def entries(
        self, last: int | None = None, before: int | None = None, after: int = 0, holding: str = ""
    ) -> list[LogEntry]:
        """The whole log, or the last entries between two, oldest first.

        `holding` is a pattern for GLOB, somewhere in the command or in the JSON of the lines.
        """
        gone = [id for span in self._retold() if not span.standing for id in (span.first, span.last)]
        clauses = "WHERE id < ?" + " AND id NOT BETWEEN ? AND ?" * (len(gone) // 2)
        clauses += " AND id > ?" + " AND command || lines GLOB ?" * bool(holding)
        narrowing = after, *[f"*{holding}*"] * bool(holding)
        bounds = before or self._head.id + 1, *gone, *narrowing, -1 if last is None else last
        rows = self._rows(f"{clauses} ORDER BY id DESC LIMIT ?", *bounds)[::-1]
        undone = self._undone_since(rows[0].id) if rows else set()
        with self.database.explaining():
            return [
                (Undone if row.id in undone else LogEntry)(*row[:5], _LINES.decode(row.lines)) for row in rows
            ]

    def is_undone(self, id: int) -> bool:
        return id in self._undone_since(id)

    def _undone_since(self, first: int) -> set[int]:
        # An undo that was only retold has no events.
        reversals = """SELECT this.id, this.kind, iif(this.kind = 'undo', last.undo, last.redo)
            FROM entry AS this JOIN entry AS last ON last.id = this.id - 1
            WHERE this.id > ? AND this.kind != 'command' AND this.events != '[]' ORDER BY this.id"""
        commands: dict[int, int] = {}
        latest: dict[int, Kind] = {}
        for id, kind, target in self.database.rows(reversals, first):
            commands[id] = commands.get(target, target)
            latest[commands[id]] = kind
        retold = (id for span in self._retold() for id in span.undone)
        return {*retold, *(id for id, kind in latest.items() if kind == "undo")}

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
        for span in (spans := self._retold()):
            if span.hinge == target:
                span.hinge, span.standing = head.id, not span.standing
                self.database.keep_setting("retold", _json(spans))
        said = "Took back" if kind == "undo" else "Did again"
        public = "The GM took back an action." if kind == "undo" else "The GM restored what was taken back."
        # The GM may only have pressed a button, and so never seen the command.
        what = next((line.text for line in _LINES.decode(row.lines) if line.text), row.command)
        line = Line(f"{said}: {what}", public)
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
        if after.last_id < self.state.last_id:
            self.database.keep_setting("highest id", str(self.highest_id))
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


def _new_of(id: str, one: Character, was_there: bool, changes: Sequence[events.Event]) -> Character:
    """Less its notes, which are plain text, and the items that are as they were: there can be very many."""
    touched = (event.path[3] for event in changes if event.path[:3] == ("characters", id, "items"))
    items = {key: one.items[key] for key in touched if key in one.items} if was_there else one.items
    return replace(one, notes=(), items=items)


def _now() -> str:
    return _stamped(datetime.now(UTC))


def _stamped(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
