"""The content that every campaign has without importing anything."""

from houserule.content.records import AnyEntry


def starter_set() -> tuple[AnyEntry, ...]:
    return ()
