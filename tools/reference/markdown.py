"""The little Markdown that the generated pages need."""

import re
from collections.abc import Iterable, Sequence


def document(title: str, source: str, blocks: Iterable[str]) -> str:
    notice = f"<!-- Made by tools/generate_docs.py from {source}. Change those, not this page. -->"
    return "\n\n".join([f"# {title}", notice, *filter(None, blocks)]) + "\n"


def escaped(text: str) -> str:
    """Plain text, in which `code` stays code."""
    pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
    return "".join(
        piece if place % 2 else re.sub(r"([*<\[\\])", r"\\\1", piece) for place, piece in enumerate(pieces)
    )


def codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def link(heading: str, text: str = "", page: str = "") -> str:
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{text or heading}]({page}#{anchor})"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Nothing, if there are no rows."""
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(headings), *lines[1:]]) if lines[1:] else ""
