"""What a command answers, and the kind of command that needs the whole table to do so."""

from typing import TYPE_CHECKING, Any, ClassVar

import msgspec
from msgspec import Struct

from houserule.campaign.views import Viewer
from houserule.engine.command import Command, Result

if TYPE_CHECKING:
    from houserule.table.table import Table


class Reply(Struct, frozen=True):
    """`result` is plain data, as `houserule play --json` prints it. `lines` say the same in words."""

    result: dict[str, Any]
    lines: list[str]


def reply(result: Result, *lines: str) -> Reply:
    return Reply(msgspec.json.decode(msgspec.json.encode(result)), list(lines))


class TableCommand(Command, frozen=True, kw_only=True):
    """A verb that needs more than `apply`: the log, files, or many plays of the engine."""

    # It names a file, so it works only from this computer.
    local_only: ClassVar[bool] = False
    # It runs inside one transaction on the campaign, so it must be quick and must not call `Table.run`.
    writes: ClassVar[bool] = False
    # The games that have it; all, if none is named.
    systems: ClassVar[tuple[str, ...]] = ()

    def at(self, table: "Table", viewer: Viewer) -> Reply:
        raise NotImplementedError
