"""The SQLite file itself: telling it from other files, its transactions, and its errors in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from houserule.refusal import Refusal

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Hrul")
_WAIT_SECONDS = 10

_SCHEMA = (
    """CREATE TABLE entry (
        id INTEGER PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, player TEXT, command TEXT NOT NULL,
        lines TEXT NOT NULL, dice TEXT NOT NULL, events TEXT NOT NULL, undo INTEGER, redo INTEGER
    )""",
    "CREATE TABLE snapshot (entry INTEGER PRIMARY KEY, state TEXT NOT NULL)",
    "CREATE TABLE shelf (id TEXT PRIMARY KEY, entries TEXT NOT NULL)",
    "CREATE TABLE request (id TEXT PRIMARY KEY, reply TEXT NOT NULL)",
    "CREATE TABLE setting (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
)

_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a Houserule campaign; choose another file",
    sqlite3.SQLITE_CORRUPT: "is damaged, and was left as it is; open a backup instead",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full; nothing was changed, so free some space and try again",
    sqlite3.SQLITE_READONLY: "is read-only; nothing was changed, so make it writable or copy it elsewhere",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that its folder exists and that you can write there",
    sqlite3.SQLITE_BUSY: "is held by another program; nothing was changed, so try again",
    sqlite3.SQLITE_IOERR: "could not be read or written; nothing was changed, so check the disk and its free space",
}


class Database:
    """The default rollback journal is kept, so that a campaign at rest is one file that can be copied."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.name = path.name if path else "The campaign"
        with self.explaining():
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except Refusal:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.explaining():
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        return next((row[0] for row in self.rows(query, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Other writers wait from its start, and it is on disk at its end."""
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
            self.rows("COMMIT")
        finally:
            if self._connection.in_transaction:
                self.rows("ROLLBACK")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"cannot be used: {error}")
            raise Refusal(f"{self.name} {cause}.")
        except (msgspec.MsgspecError, LookupError):
            raise Refusal(f"{self.name} {_CAUSES[sqlite3.SQLITE_CORRUPT]}.")

    def _prepare(self) -> None:
        self.rows("PRAGMA synchronous = EXTRA")
        if self.value("PRAGMA page_count") == 0:
            with self.transaction():
                # Another program may have got here first.
                if not self.value("PRAGMA application_id"):
                    for statement in (
                        *_SCHEMA,
                        f"PRAGMA application_id = {APPLICATION_ID}",
                        f"PRAGMA user_version = {FORMAT}",
                    ):
                        self.rows(statement)
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise Refusal(f"{self.name} {_CAUSES[sqlite3.SQLITE_NOTADB]}.")
        if (version := self.value("PRAGMA user_version")) > FORMAT:
            raise Refusal(
                f"{self.name} has format {version}, and this Houserule reads up to {FORMAT}; upgrade it."
            )
