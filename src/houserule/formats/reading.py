"""Telling what kind of file some bytes are, and reading it."""

import re
from pathlib import PurePath
from typing import Any

import msgspec

from houserule import limits
from houserule.engine.library import Ruleset
from houserule.formats import campaign_file, character_file, csrd, foundry, sheets, statblocks, stored
from houserule.formats.imported import Imported
from houserule.formats.item_lists import ItemLists
from houserule.formats.soundness import Checker
from houserule.refusal import Refusal
from houserule.rulebook.toml import read_toml

_UNKNOWN = (
    "it is no kind of file that Houserule knows. It reads CSRD.json, Foundry actors, stat blocks that give "
    "a level, item lists with a Name column, and its own character and campaign files."
)
_OTHER_FILES = {
    b"SQLite format 3": "it is a database; if it is a campaign, open it with `houserule play FILE`.",
    b"%PDF": "it is a PDF; copy the stat blocks out of it into a text file.",
    b"\xd0\xcf\x11\xe0": "it is an old or locked Office file; save it as XLSX or CSV, with no password.",
}
_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_TOML = re.compile(r"^[ \t]*(format|name|id)[ \t]*=", re.I | re.M)
_FENCE = re.compile(r"^```\w*$", re.M)
_SHEET_ENDINGS = (".csv", ".tsv")


def read(filename: str, data: bytes, rules: Ruleset) -> Imported:
    """What a file holds, going by its content. `filename` is empty for pasted text."""
    found = Imported()
    try:
        _read(PurePath(filename), data, rules, found)
        if found.characters:
            found.characters = list(map(Checker(rules).character, found.characters))
        if not (found.entries or found.characters or found.state):
            raise Refusal(" ".join(["it holds nothing to import.", *found.warnings[:2]]))
    except Refusal as refusal:
        raise Refusal(f"{filename or 'The text'} cannot be imported: {refusal}")
    except RecursionError:
        raise Refusal(f"{filename or 'The text'} cannot be imported: its lists and tables nest too deeply.")
    return found


def _read(path: PurePath, data: bytes, rules: Ruleset, found: Imported) -> None:
    if len(data) > limits.IMPORT_BYTES:
        raise Refusal(f"a file can have {limits.IMPORT_BYTES} bytes at most.")
    if data.startswith(b"PK\x03\x04"):
        lists = ItemLists(rules, found)
        for sheet in sheets.from_xlsx(data, found):
            lists.read(sheet)
        return
    text = _text(data)
    if _JSON.match(text):
        _read_json(text, rules, found)
    elif path.suffix.lower() == ".toml" or _TOML.search(text[:2000]):
        _read_toml(text, rules, found)
    else:
        _read_text(path, text, rules, found)


def _text(data: bytes) -> str:
    for start, advice in _OTHER_FILES.items():
        if data.startswith(start):
            raise Refusal(advice)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal('it is not UTF-8 text; save it again as UTF-8 (in Excel, "CSV UTF-8").')
    if not text.strip():
        raise Refusal("it is empty.")
    # Pasted from a chat, it may still be in a code fence.
    return _FENCE.sub("", re.sub(r"\r\n?", "\n", text))


def _read_json(text: str, rules: Ruleset, found: Imported) -> None:
    documents = _documents(text)
    if len(documents) == 1 and campaign_file.recognizes(documents[0]):
        campaign_file.read(documents[0], rules.library, found)
    elif any(map(foundry.recognizes, documents)):
        foundry.read(documents, found)
    elif len(documents) == 1 and csrd.recognizes(documents[0]):
        csrd.read(documents[0], found)
    else:
        raise Refusal(_UNKNOWN)


def _documents(text: str) -> list[dict[str, Any]]:
    """One object, a list of them, or one to a line."""
    try:
        whole = msgspec.json.decode(text, type=dict[str, Any] | list[dict[str, Any]])
        return whole if isinstance(whole, list) else [whole]
    except msgspec.MsgspecError as error:
        problem = str(error)
    documents: list[dict[str, Any]] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if len(documents) > limits.SHEET_ROWS:
                raise Refusal(f"a pack can have {limits.SHEET_ROWS} lines at most; split it.")
            documents += [msgspec.json.decode(line, type=dict[str, Any])] if line.strip() else []
        except msgspec.MsgspecError as error:
            where = f"line {number}: {error}" if documents else problem
            raise Refusal(f"its JSON is broken or cut short ({where}); export it again.")
    return documents


def _read_toml(text: str, rules: Ruleset, found: Imported) -> None:
    if len(text) > limits.IMPORT_TEXT:
        raise Refusal(f"a character file can have {limits.IMPORT_TEXT} characters at most.")
    document = read_toml("it", text)
    if "id" in stored.keyed(document):
        raise Refusal("it is a rule file; switch it on with `rules +FILE`.")
    found.characters.append(character_file.read(document, rules))


def _read_text(path: PurePath, text: str, rules: Ruleset, found: Imported) -> None:
    if len(text) > limits.IMPORT_TEXT or len(text.splitlines()) > limits.SHEET_ROWS:
        most = f"{limits.IMPORT_TEXT} characters and {limits.SHEET_ROWS} lines"
        raise Refusal(f"stat blocks or an item list can have {most} at most; split it.")
    lists, is_sheet = ItemLists(rules, found), path.suffix.lower() in _SHEET_ENDINGS
    # Among prose, one line that says "Name" is too little to make a spreadsheet.
    if sheet := sheets.from_csv(text, lists.key_of, least=1 if is_sheet else 2):
        lists.read(sheet)
        return
    statblocks.read(text, found, untitled=path.stem)
    if not found.entries:
        raise Refusal("no row in it has a column headed Name; add a header row." if is_sheet else _UNKNOWN)
