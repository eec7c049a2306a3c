"""The files that the lab writes. It replaces its own, so that a study can be rerun, and never another."""

from pathlib import Path
from typing import TYPE_CHECKING

from houserule.refusal import Refusal

if TYPE_CHECKING:
    from houserule.lab.findings import Findings

# Each kind's endings, and what the first lines of such a file hold.
_KINDS = {"report": ((".html", ".htm"), b'content="Houserule lab"'), "csv": ((".csv",), b"case,win,margin,")}


def check(kind: str, name: str) -> None:
    """Before the run, which may be long."""
    endings, mark = _KINDS[kind]
    try:
        path = Path(name).expanduser()
        if path.suffix.casefold() not in endings:
            raise Refusal(f"The {kind} file's name must end with {endings[0]}, and {name} does not.")
        if not path.parent.is_dir():
            raise Refusal(f"There is no folder {path.parent}; make it first, or choose another.")
        if path.exists() and not (path.is_file() and mark in _start_of(path)):
            raise Refusal(f"{name} is already there, and the lab did not write it; choose another name.")
    except (OSError, RuntimeError, ValueError) as error:
        raise Refusal(f"{name} cannot be written: {getattr(error, 'strerror', error)}.")


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200)


def write(kind: str, name: str, findings: "Findings") -> str:
    from houserule.formats.document import Document
    from houserule.formats.sheets import to_csv
    from houserule.lab.report import page
    from houserule.table.exporting import write_file

    if kind == "csv":
        return write_file(name, Document(name, "text/csv", to_csv(findings.spreadsheet())), overwrite=True)
    return write_file(name, Document(name, "text/html", page(findings).encode()), overwrite=True)
