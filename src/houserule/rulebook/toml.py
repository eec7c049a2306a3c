"""Reading TOML that a stranger may have written."""

import re
import tomllib
from typing import Any

from houserule.refusal import Refusal

# The parser's time and memory grow with the square of a dotted key's length.
_LONG_DOTTED_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]{0,200}+')[ \t]*+){20}"""
)
_PASTING_HINTS = (
    (r"(?m)^```", "Remove the lines of ``` around it."),
    (r"= *[“”‘’]", 'Use straight quotes ("), not curly ones.'),
    ("\u00a0", "It holds no-break spaces, as from a web page; retype the spaces on that line."),
)


def read_toml(filename: str, text: str) -> dict[str, Any]:
    too_deep = Refusal(f"{filename} nests too deeply: keep keys and lists to fewer than 20 levels.")
    if _LONG_DOTTED_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except RecursionError:
        raise too_deep
    except ValueError as error:
        hint = next((f" {hint}" for pattern, hint in _PASTING_HINTS if re.search(pattern, text)), "")
        raise Refusal(f"{filename} is not valid TOML: {error}.{hint}")
