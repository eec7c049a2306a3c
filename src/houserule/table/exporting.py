"""Making files of what is on the table, and saving them."""

import os
import secrets
from pathlib import Path
from typing import Any

import msgspec

from houserule.campaign import pictures
from houserule.campaign.sessions import find_span, spans
from houserule.campaign.views import ONLOOKER, Viewer, log_for
from houserule.content.catalog import Catalog
from houserule.content.records import Creature, Item
from houserule.engine.backstage import find_encounter
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.formats import campaign_file, character_file, encounter_file, item_lists, log_file, printing
from houserule.formats.document import Document, Paper, document
from houserule.formats.foundry import export as foundry
from houserule.formats.printing import handout, sheet
from houserule.refusal import Refusal
from houserule.systems.common.panels import panels_of
from houserule.systems.common.sessions import session_name
from houserule.systems.cypher.characters.npcs import NpcSheet
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.reasons import recovery_roll
from houserule.table.bare import BareTable
from houserule.table.defenses import defense_chart
from houserule.table.weekly.recaps import recap, sections
from houserule.words import listing, read_whole, show_clock


def take_out(table: BareTable, what: str, name: str, format: str, viewer: Viewer, paper: Paper) -> Document:
    play = table.look(viewer)
    path = table.campaign.database.path
    title = path.stem if path else "Campaign"
    if what == "campaign":
        with table.lock:
            state = table.state
            ids = filter(None, (handout.picture for handout in state.handouts.values()))
            shown = {id: pictures.read(table.campaign.database, id) for id in ids}
            data = campaign_file.write(state, table.shelved(state), table.campaign.entries(), shown)
        return document(title, ".json", data)
    if what == "encounter":
        _, encounter = find_encounter(play.table, name)
        return document(encounter.name, ".toml", *encounter_file.write(encounter))
    if what in ("recap", "players-recap"):
        return _recap(table, title, name, viewer if what == "recap" else ONLOOKER)
    if what == "handout":
        page = handout.page(play, title if path else "Our table", _footer(play))
        return _printed(f"{title} handout", page, format, paper)
    whose: Sheet[Any] | None = play.find(name, Sheet) if name else None
    if whose and viewer.pc not in (None, whose.id):
        raise Refusal(f"Only the GM can see {whose.name}'s sheet.", code="forbidden", key="name")
    if what == "log":
        with table.lock:
            entries = log_for(Viewer(whose.id) if whose else viewer, table.campaign.entries())
            sessions = spans(table.campaign)
        return document(f"{title} log", ".md", log_file.write(f"{title}: the log", entries, sessions))
    if what == "items":
        return _items(table, play, title, whose)
    assert whose is not None
    if what == "sheet":
        durations = frozenset(
            name for name, trait in play.book.traits.items() if trait.spec.type == "duration"
        )
        creature = play.content.find(Creature, whose.base.creature) if isinstance(whose, NpcSheet) else None
        view = whose.view(secrets := whose.role != "pc")
        view |= {"recovery_roll": recovery_roll(whose)} if isinstance(whose, PcSheet) else {}
        panels, defenses = panels_of(whose, secrets, on_paper=True), defense_chart(whose)
        page = sheet.page(view, durations, _footer(play), creature, panels, defenses)
        return _printed(whose.name, page, format, paper)
    if format == "foundry":
        return _actor(whose)
    return document(
        whose.name, ".toml", character_file.write(whose.base, play.table.system, play.table.clock)
    )


def _recap(table: BareTable, title: str, number: str, viewer: Viewer) -> Document:
    with table.lock:
        span = find_span(spans(table.campaign), read_whole("session", number, 1) if number else None)
    told = recap(table, span, viewer)
    data = log_file.write_recap(session_name(span.number, span.title), told["summary"], sections(told))
    return document(f"{title} session {span.number}{' for the GM' * viewer.is_gm}", ".md", data)


def _footer(play: Play) -> str:
    compatible = " Compatible with the Cypher System." if play.table.system == "cypher" else ""
    return f"Made with Houserule on {show_clock(play.table.clock)} of the campaign.{compatible}"


def _printed(title: str, page: printing.Page, format: str, paper: Paper) -> Document:
    return document(
        title, f".{format}", printing.to_pdf(page, paper) if format == "pdf" else printing.to_html(page)
    )


def _items(table: BareTable, play: Play, title: str, whose: Sheet[Any] | None) -> Document:
    own = Catalog(lambda: (*table.shelved(play.table), *play.table.entries))
    items = list(whose.base.items.values()) if whose else own.all(Item) or play.content.all(Item)
    if not items:
        raise Refusal(f"{whose.name if whose else 'The campaign'} has no items to export.")
    return document(f"{whose.name if whose else title} items", ".csv", item_lists.write(items, play.rules))


def _actor(whose: Sheet[Any]) -> Document:
    view = whose.view()
    if isinstance(whose, PcSheet):
        actor = foundry.pc_actor(whose)
    elif isinstance(whose, NpcSheet):
        actor = foundry.npc_actor(whose.base, view)
    else:
        raise Refusal(
            "Foundry actors are for the Cypher System.", key="format", typed=f"export {whose.name} as toml"
        )
    traits = (key for item in whose.base.items.values() for key in item.traits)
    lost = dict.fromkeys(
        [*view["conditions"], *whose.base.meters, *traits, *["arcs"] * bool(view.get("arc_details"))]
    )
    warnings = (
        (f"Foundry has no place for {listing(lost)}; Houserule's own character file keeps everything.",)
        if lost
        else ()
    )
    data = msgspec.json.format(msgspec.json.encode(actor), indent=2) + b"\n"
    return document(f"{whose.name} foundry", ".json", data, warnings)


def write_file(to: str, made: Document, overwrite: bool) -> str:
    """Returns the path. A file that is replaced stays whole until the new one is, and a campaign never is."""
    try:
        path = Path(to).expanduser()
        if path.is_dir() or to.endswith(("/", os.sep)):
            path /= made.filename
        if not path.parent.is_dir():
            raise Refusal(
                f"There is no folder {path.parent}; make it first, or choose another.", code="file", key="to"
            )
        if path.exists():
            _check_replaceable(path, overwrite)
        # Not by `tempfile`, which on Windows tries an unwritable folder for hours (python/cpython#66305).
        draft = path.with_name(f".houserule-{secrets.token_hex(8)}")
        try:
            draft.write_bytes(made.data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, RuntimeError, ValueError) as error:
        raise Refusal(
            f"{to or made.filename} cannot be written: {getattr(error, 'strerror', error)}.",
            code="file",
            key="to",
        )
    return str(path)


def _check_replaceable(path: Path, overwrite: bool) -> None:
    if not path.is_file():
        raise Refusal(
            f"{path} is not an ordinary file.", code="file", key="to", typed="choose another name with to="
        )
    with path.open("rb") as file:
        if file.read(15) == b"SQLite format 3":
            raise Refusal(
                f"{path} is a campaign or another database, and is never replaced; choose another name.",
                code="file",
                key="to",
            )
    if not overwrite:
        raise Refusal(
            f"{path} is already there.",
            code="file",
            key="to",
            typed="add overwrite=true, or choose another name with to=",
        )
