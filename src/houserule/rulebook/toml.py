"""Reading TOML that a stranger may have written."""

import re
import tomllib
from typing import Any

from houserule.refusal import Refusal

# The parser's time and memory grow with the square of a dotted key's length.
_LONG_DOTTED_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]{0,200}+')[ \t]*+){20}"""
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
        hint = ' Use straight quotes ("), not curly ones.' if re.search(r"= *[“”‘’]", text) else ""
        raise Refusal(f"{filename} is not valid TOML: {error}.{hint}")
