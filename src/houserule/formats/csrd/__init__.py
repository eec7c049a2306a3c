"""CSRD.json, the open reference of the Cypher System as data."""

from collections.abc import Callable
from typing import Any

import msgspec

from houserule.formats.csrd import options, things
from houserule.formats.imported import Imported
from houserule.refusal import Refusal

# For each section: the shape of its records, and what takes one in. Lists come before the abilities on them.
_SECTIONS: dict[str, tuple[type, Callable[[Any, Imported], None]]] = {
    "types": (options.TypeRecord, options.add_type),
    "foci": (options.FocusRecord, options.add_focus),
    "flavors": (options.FocusRecord, options.add_flavor),
    "descriptors": (options.DescriptorRecord, options.add_descriptor),
    "creatures": (things.CreatureRecord, things.add_creature),
    "cyphers": (things.DeviceRecord, things.add_cypher),
    "artifacts": (things.DeviceRecord, things.add_artifact),
    "equipment": (things.EquipmentRecord, things.add_equipment),
    "cypher_tables": (things.TableRecord, things.add_cypher_table),
    "intrusion_tables": (things.TableRecord, things.add_table),
    "other_tables": (things.TableRecord, things.add_table),
}


def recognizes(document: dict[str, Any]) -> bool:
    return any(isinstance(document.get(section), list) for section in (*_SECTIONS, "abilities"))


def read(document: dict[str, Any], found: Imported) -> None:
    for section, (shape, add) in _SECTIONS.items():
        _read_section(document, section, shape, add, found)
    tiers = options.lowest_tiers(found.entries)
    _read_section(
        document,
        "abilities",
        options.AbilityRecord,
        lambda record, found: options.add_ability(record, tiers, found),
        found,
    )
    if unread := [key for key in document if key not in (*_SECTIONS, "abilities", "version")]:
        found.warn("Sections of an unknown kind were left out", *unread)


def _read_section(
    document: dict[str, Any], section: str, shape: type, add: Callable[[Any, Imported], None], found: Imported
) -> None:
    records = document.get(section) or []
    if not isinstance(records, list):
        raise Refusal(f"{section} must be a list of records.")
    for place, record in enumerate(records, 1):
        with found.leaving_out("Records that could not be read were left out", f"{section} {place}"):
            add(msgspec.convert(record, shape, strict=False), found)
