"""Houserule: write a rule once, and the table, the odds and the lab all obey it.

`Game`, `Reply` and `Refusal` are the whole public API. The subpackages may change in any release.
"""

from typing import TYPE_CHECKING, Any

from houserule.refusal import Refusal

if TYPE_CHECKING:
    from houserule.table.game import Game
    from houserule.table.reply import Reply

__all__ = ["Game", "Refusal", "Reply"]


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that `houserule --help` and the dice alone don't pay for the whole engine.
    if name in __all__:
        from houserule.table import game

        return getattr(game, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
