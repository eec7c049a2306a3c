"""Several commands as one step, which is done whole or not at all, and undone by one undo."""

from collections.abc import Sequence

from houserule.campaign.views import Viewer
from houserule.engine.backstage import perform_where_meant
from houserule.engine.command import Command, Result
from houserule.engine.play import Play
from houserule.table.bare import BareTable
from houserule.table.reply import Reply


class _Together(Command, frozen=True, kw_only=True):
    """It cannot be typed."""

    verb = "together"

    commands: list[Command]

    def run(self, play: Play) -> Result:
        return {"results": [perform_where_meant(play, command) for command in self.commands]}


def play_together(table: BareTable, lines: Sequence[str], viewer: Viewer) -> Reply:
    """Only the GM can."""
    return table.run(_Together(commands=[*map(table.parse, lines)]), ", then ".join(lines), viewer)
