"""What a rule's procedure keeps in the state: its own type in memory, plain data under its id when stored."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from houserule.refusal import Refusal

T = TypeVar("T")


def kept(extras: Mapping[str, Any], rule: str, kind: type[T]) -> T | None:
    try:
        return msgspec.convert(extras[rule], kind) if rule in extras else None
    except msgspec.ValidationError as error:
        raise Refusal(
            f"What {rule} keeps under `extras` is damaged ({error}); mend it in the file that it came from."
        )


def keeping(extras: Mapping[str, Any], rule: str, value: object) -> dict[str, Any]:
    """It goes through JSON now, so that it equals what a reopened campaign will hold."""
    return {**extras, rule: msgspec.json.decode(msgspec.json.encode(value))}
