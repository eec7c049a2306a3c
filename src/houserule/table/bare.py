"""A campaign and the engine that plays it: all that the table's own verbs are built on."""

import random
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

import msgspec
from msgspec.structs import replace

from houserule import limits
from houserule.campaign.log import Campaign
from houserule.campaign.views import GM, TERMINAL, Viewer, lines_for, permit, result_for
from houserule.content.catalog import Catalog
from houserule.content.records import AnyEntry
from houserule.dice.sources import Seeded
from houserule.engine import syntax
from houserule.engine.apply import apply
from houserule.engine.command import Command, fields
from houserule.engine.library import Ruleset
from houserule.engine.play import Play
from houserule.engine.state import AnyState
from houserule.refusal import Refusal
from houserule.rules import LIBRARY
from houserule.systems.common.switching import Switch
from houserule.table.files import read_text
from houserule.table.reply import Reply, reply
from houserule.table.weekly.deeds import recorded
from houserule.words import unknown, word

# It refuses if what a command was drawn from has changed. Nothing can come between it and the command.
Proviso = Callable[[], object]


class TableCommand(Command, frozen=True, kw_only=True):
    """A verb that needs more than `apply`: the log, files, or many plays of the engine."""

    # It names a file, so it works only from this computer.
    local_only: ClassVar[bool] = False
    # It runs inside one transaction on the campaign, so it must be quick and must not call `Table.run`.
    writes: ClassVar[bool] = False
    # The games that have it; all, if none is named.
    systems: ClassVar[tuple[str, ...]] = ()

    def at(self, table: "BareTable", viewer: Viewer) -> Reply:
        raise NotImplementedError


class BareTable:
    """Safe to share between threads, and to open on a file that another program has open."""

    def __init__(
        self, path: Path | None, seed: int | None, own_verbs: Callable[[str], dict[str, type[Command]]]
    ) -> None:
        """`own_verbs` gives, for each system, the verbs that the engine does not know."""
        self._own_verbs = own_verbs
        self.campaign = Campaign(path, LIBRARY)
        self.seed = seed
        # Held for one command or one read, never for a run of the lab.
        self.lock = threading.RLock()
        self._generator = random.Random(seed)
        self._shelf = lru_cache(maxsize=None)(self._read_shelf)
        self._content: tuple[object, Catalog] = (None, Catalog())

    def close(self) -> None:
        with self.lock:
            self.campaign.database.close()

    @property
    def state(self) -> AnyState:
        with self.lock:
            self.campaign.catch_up()
            return self.campaign.state

    @property
    def verbs(self) -> syntax.Verbs:
        """Those of rules that are off too."""
        state = self.campaign.state
        return _rules(state).every_verb | self._own_verbs(state.system)

    def look(self, viewer: Viewer = GM) -> Play:
        """The table as it stands, to read from: its state, rules, content and sheets."""
        state = self.state
        return Play(state, _rules(state), content=self._content_of(state), player=viewer.pc)

    def parse(self, line: str) -> Command:
        state = self.state
        verb = next((word(token.value) for token in syntax.split(line)), "")
        # Only a verb that is not in force makes it worth reading every rule file.
        verbs: syntax.Verbs = self._own_verbs(state.system)
        if (
            verb not in verbs
            and verb not in (verbs := _rules(state).verbs)
            and verb not in (verbs := self.verbs)
        ):
            for other in LIBRARY.systems:
                if verb in self._own_verbs(other) or verb in LIBRARY.verbs(other):
                    raise Refusal(
                        f"{verb} belongs to the {other} system, and this campaign plays {state.system}.",
                        code="rule-off",
                    )
        command = syntax.parse(line, verbs)
        # Rules add keys only to the engine's verbs, which check their own.
        for key in command.extra if isinstance(command, TableCommand) else ():
            raise unknown(f"key of {command.verb} named", key, fields(type(command))).about(key)
        return command

    def play(
        self,
        line: str,
        viewer: Viewer = TERMINAL,
        request: str | None = None,
        provided: Proviso | None = None,
    ) -> Reply:
        """Play one line, or raise `Refusal`. A repeated `request` gets its first answer again."""
        command = self.parse(line)
        if not isinstance(command, TableCommand):
            return self.run(
                self.with_files(command, viewer), line.strip(), viewer, request, provided=provided
            )
        permit(viewer, command, self.state)
        if command.local_only and not viewer.local:
            raise Refusal(
                f"{command.verb} names a file, so it works only in the terminal; use the page for it here.",
                code="forbidden",
            )
        if command.writes:
            return self.write(lambda: command.at(self, viewer), viewer, request, provided)
        return command.at(self, viewer)

    def with_files(self, command: Command, viewer: Viewer) -> Command:
        """The command with the text of any rule files that it names."""
        if not (isinstance(command, Switch) and viewer.local):
            return command
        return replace(
            command, files={path: read_text(path, limits.RULE_FILE_BYTES) for path in command.paths()}
        )

    def run(
        self,
        command: Command,
        line: str,
        viewer: Viewer = GM,
        request: str | None = None,
        shelf: Sequence[AnyEntry] = (),
        provided: Proviso | None = None,
    ) -> Reply:
        """Apply a command as one undoable step, logged as `line`. `shelf` is content that it brings."""

        def step() -> Reply:
            state = before = self.campaign.state
            permit(viewer, command, state)
            if shelf:
                id = self.campaign.shelve(shelf)
                state = replace(state, shelves=(*(other for other in state.shelves if other != id), id))
            if (highest := self.campaign.highest_id) > before.last_id:
                state = replace(state, last_id=highest)
            dice = Seeded(self._generator)
            outcome = apply(state, command, _rules(state), dice, self._content_of(state), player=viewer.pc)
            after = outcome.state
            if before.last_id < highest == after.last_id:
                after = replace(after, last_id=before.last_id)
            if outcome.draws or command.always_logged or after != before:
                deeds = recorded(command, before, after) if before.session.open or after.session.open else []
                self.campaign.append(after, line, outcome.lines + deeds, outcome.draws, viewer.pc)
            return reply(
                result_for(viewer, outcome.result, secret=outcome.secret), *lines_for(viewer, outcome.lines)
            )

        if not command.only_reads:
            return self.write(step, viewer, request, provided)
        with self.lock:
            self.campaign.catch_up()
            return step()

    def write(
        self, step: Callable[[], Reply], viewer: Viewer, request: str | None, provided: Proviso | None = None
    ) -> Reply:
        """One transaction, which is on disk before it is answered."""
        key = f"{viewer.pc or 'gm'} {request}"
        with self.lock, self.campaign.writing():
            if request and (earlier := self.campaign.replies.to(key)):
                return msgspec.json.decode(earlier, type=Reply)
            if provided:
                provided()
            answer = step()
            if viewer.is_gm and (trouble := self.campaign.backup_trouble):
                answer.result.setdefault("warnings", []).append(trouble)
                self.campaign.backup_trouble = ""
            if request:
                self.campaign.replies.keep(key, msgspec.json.encode(answer).decode())
            return answer

    def shelved(self, state: AnyState) -> tuple[AnyEntry, ...]:
        """The imported content in force."""
        with self.lock:
            return Catalog(
                lambda: (entry for id in state.shelves for entry in self.campaign.shelf(id))
            ).entries

    def _read_shelf(self, id: str) -> list[AnyEntry]:
        with self.lock:
            return self.campaign.shelf(id)

    def _content_of(self, state: AnyState) -> Catalog:
        def load() -> list[AnyEntry]:
            return [
                *LIBRARY.systems[state.system].starter(),
                *(entry for id in state.shelves for entry in self._shelf(id)),
                *state.entries,
            ]

        key, content = self._content
        if key != (wanted := (state.system, state.shelves, state.entries)):
            self._content = wanted, (content := Catalog(load))
        return content


def _rules(state: AnyState) -> Ruleset:
    return LIBRARY.ruleset(state.system, state.rules)
