"""A file on its way out."""

import re
from typing import Literal, NamedTuple

Paper = Literal["a4", "letter"]

_MEDIA_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".json": "application/json",
    ".md": "text/markdown; charset=utf-8",
    ".pdf": "application/pdf",
    ".toml": "application/toml",
}


class Document(NamedTuple):
    # Letters, digits, hyphens and dots only, so it is safe in a path and in a header.
    filename: str
    media_type: str
    data: bytes
    # What the format could not hold.
    warnings: tuple[str, ...] = ()


def document(title: str, ending: str, data: bytes, warnings: tuple[str, ...] = ()) -> Document:
    stem = "-".join(re.findall(r"[^\W_]+", title.casefold())) or "untitled"
    return Document(stem + ending, _MEDIA_TYPES[ending], data, warnings)
