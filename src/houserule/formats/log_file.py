"""The log as Markdown."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#]|^[-+=]|(?<=^[0-9])[.)]|(?<=^[0-9]{2})[.)]")


def write(title: str, entries: Iterable[Mapping[str, Any]]) -> bytes:
    """`entries` are as a viewer may see them. Each day of play has a heading."""
    lines, day = [f"# {_text(title)}"], ""
    for entry in entries:
        if entry["at"][:10] != day:
            day = entry["at"][:10]
            lines += ["", f"## {_text(day)}", ""]
        if "command" in entry:
            command = entry["command"] if entry["kind"] == "command" else entry["kind"]
            lines += [f"- {_code(command)}", *(f"  - {_text(line)}" for line in entry["lines"])]
        else:
            lines += [f"- {_text(line)}" for line in entry["lines"]]
    return ("\n".join(lines) + "\n").encode()


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _code(text: str) -> str:
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
