"""What a command did to the state.

A campaign is rebuilt from these, so a changed rule cannot rewrite history.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")
Path = tuple[str, ...]


class Changed(Struct, frozen=True, tag="changed", array_like=True):
    path: Path
    before: Any
    after: Any


class Added(Struct, frozen=True, tag="added", array_like=True):
    path: Path
    value: Any
    # Order matters: PCs act in it, and the first weapon is the default.
    place: int


class Removed(Struct, frozen=True, tag="removed", array_like=True):
    path: Path
    value: Any
    place: int


Event = Changed | Added | Removed

_DECODER = msgspec.json.Decoder(list[Event])


def between(before: Any, after: Any, path: Path = ()) -> list[Event]:
    """The events that lead from one state to another. Parts that are shared cost nothing."""
    events: list[Event] = []
    if isinstance(before, Struct) and type(before) is type(after):
        fields = zip(before.__struct_encode_fields__, _values(before), _values(after), strict=True)
        for name, old, new in fields:
            if old is not new:
                events += between(old, new, (*path, name))
    elif isinstance(before, dict) and isinstance(after, dict) and _same_order(before, after):
        for place, (key, old) in reversed(list(enumerate(before.items()))):
            if key not in after:
                events.append(Removed((*path, key), old, place))
        for place, (key, new) in enumerate(after.items()):
            if key not in before:
                events.append(Added((*path, key), new, place))
            elif before[key] is not new:
                events += between(before[key], new, (*path, key))
    elif before != after or isinstance(before, dict):
        events.append(Changed(path, before, after))
    return events


def reverse(events: Iterable[Event]) -> list[Event]:
    return [
        Changed(event.path, event.after, event.before)
        if isinstance(event, Changed)
        else (Removed if isinstance(event, Added) else Added)(event.path, event.value, event.place)
        for event in reversed(list(events))
    ]


def encode(events: Iterable[Event]) -> str:
    return msgspec.json.encode(list(events)).decode()


def decode(text: str) -> list[Event]:
    return _DECODER.decode(text)


def replay(value: object, events: Iterable[Event]) -> Any:
    """`value` after the events, as plain data. They must have come through `decode`."""
    root = {"": msgspec.json.decode(msgspec.json.encode(value))}
    for event in events:
        *parents, key = "", *event.path
        table = root
        for parent in parents:
            table = table.setdefault(parent, {})
        if isinstance(event, Changed):
            table[key] = event.after
        elif isinstance(event, Removed):
            del table[key]
        else:
            later = {name: table.pop(name) for name in list(table)[event.place :]}
            table.update({key: event.value}, **later)
    return root[""]


_values = msgspec.structs.astuple


def _same_order(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    return [key for key in before if key in after] == [key for key in after if key in before]
