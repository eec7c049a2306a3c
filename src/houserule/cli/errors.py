"""What a user reads when something goes wrong."""

import os
import traceback

from houserule.refusal import Refusal


def explain(error: Exception) -> str:
    """A refusal's own words. Anything else is a bug, whose traceback is only for those who ask."""
    if isinstance(error, Refusal):
        return str(error)
    if os.environ.get("HOUSERULE_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'The input or output'} cannot be used: {error.strerror or error}."
    return (
        f"That met a bug in Houserule ({type(error).__name__}: {error}); "
        "set HOUSERULE_DEBUG=1 to get the details for a report."
    )
