"""Stat blocks as text: pasted from a book, saved in a notes vault, or one to a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from houserule.formats.creatures import DESCRIPTION, FIGURES, creature, label_of
from houserule.formats.imported import Imported
from houserule.formats.prose import clean, from_html
from houserule.words import quoted

_TITLE_LENGTH = 60
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n---", re.S)
_FRONT_FIGURE = re.compile(r"(?:^|/)(level|health|damage|armou?r)[/:] *\"?([0-9]+)\"?\s*$", re.I | re.M)
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\]|]{0,200}\|)?([^\]]{0,200})\]\]|\[([^\]]{0,200})\]\([^)]{0,500}\)")
_NAME_AND_LEVEL = re.compile(r"([^:;]{1,100}?) (?:level )?([0-9]{1,2}) ?\(([0-9]{1,2})\)", re.I)
_BARE_FIGURE = re.compile(r"(level|health|hp|armou?r|damage(?: inflicted)?) ([0-9].*)", re.I)
_SAYS_LEVEL = re.compile(r"(?:: ?)+level ([0-9]{1,2})\b(?: ?\([0-9]+\))?", re.I)
_LAST_NAME = re.compile(r"[A-Z][^A-Z:;.()]*$")
_INFLICTS = re.compile(
    r"(?:^|(?:inflicts?|deals?|for) )([0-9]+) points? of (?:melee |((?:speed|intellect) ))?damage", re.I
)


@dataclass
class Block:
    name: str
    parts: dict[str, str] = field(default_factory=dict)


def read(text: str, found: Imported, untitled: str = "") -> None:
    """`untitled` names a block that has no title, as a vault does with the name of the file."""
    front = _FRONT_MATTER.match(text)
    blocks, stray = split(text[front.end() :] if front else text, untitled, has_figures=bool(front))
    if front and blocks:
        for label, number in _FRONT_FIGURE.findall(front[1]):
            blocks[0].parts.setdefault(label_of(label) or label, number)
    for block in blocks:
        if any(label in block.parts for label in FIGURES):
            found.add(creature(block.name, block.parts, found))
    if stray:
        found.warn("Lines that belong to no stat block were left out", *map(quoted, stray))


def split(text: str, untitled: str = "", has_figures: bool = False) -> tuple[list[Block], list[str]]:
    """The blocks of a text, and the lines that are in none."""
    blocks: list[Block] = []
    stray: list[str] = []
    for title, lines in _sections(text, has_figures):
        heading = _NAME_AND_LEVEL.fullmatch(title)
        parts = parts_of(lines)
        if heading:
            parts["Level"] = heading[2]
        name = heading[1] if heading else title or untitled
        is_block = bool(name) and (has_figures or any(label in parts for label in FIGURES))
        if is_block:
            blocks.append(Block(name, parts))
        for line in filter(None, lines):
            short = [] if _labeled(line) else list(_one_liners(line))
            # Within a block, "Poison: level 5" is a detail of the creature and no second one.
            blocks += [block for block in short if not is_block or len(block.parts) > 2]
            if not short and not is_block:
                stray.append(line)
    return blocks, stray


def parts_of(lines: list[str]) -> dict[str, str]:
    """Prose by label. An unlabeled line continues the part above it, unless that is a figure."""
    found: list[tuple[str, list[str]]] = [(DESCRIPTION, [])]
    for line in filter(None, lines):
        if start := _labeled(line):
            label, text = start
            clauses = _clauses(text) if label in FIGURES else [text]
            found.append((label, clauses[:1] if text else []))
            found += [(more[0], [more[1]]) for more in map(_labeled, clauses[1:]) if more]
        elif found[-1][0] in FIGURES and found[-1][1]:
            found.append((DESCRIPTION, [line]))
        else:
            found[-1][1].append(line)
    parts: dict[str, list[str]] = {}
    for label, texts in found:
        # One widely shared vault repeats each creature's use under "GM Intrusion".
        if texts and not (label == "GM intrusion" and texts == parts.get("Use")):
            parts.setdefault(label, []).extend(texts)
    return {label: "\n".join(texts) for label, texts in parts.items()}


def _clauses(text: str) -> list[str]:
    """`4; Health: 12; Armor: 1`, split before each further figure."""
    return re.split(r"[;,|]? (?=(?:health|armou?r|damage(?: inflicted)?) ?:? [0-9])", text, flags=re.I)


def _labeled(line: str) -> tuple[str, str] | None:
    head, _, text = line.removeprefix("- ").partition(":")
    if label := label_of(head):
        return label, text.strip()
    bare = _BARE_FIGURE.fullmatch(line) if len(line) < _TITLE_LENGTH else None
    return (label_of(bare[1]) or "", bare[2]) if bare else None


def _sections(text: str, has_figures: bool) -> list[tuple[str, list[str]]]:
    """Lines by title. A heading or a short line is a title only if figures follow it."""
    candidates: list[tuple[str, list[str]]] = [("", [])]
    after_gap = True
    for raw in text.splitlines():
        line = _without_markup(raw)
        is_short = 0 < len(line) <= _TITLE_LENGTH and ":" not in line and line[-1] not in ".,;"
        stands_out = is_short and (after_gap or raw.lstrip("> ").startswith("#")) and line[0] != "-"
        if (stands_out or _NAME_AND_LEVEL.fullmatch(line)) and not _labeled(line):
            candidates.append((line, []))
        else:
            candidates[-1][1].append(line)
        after_gap = not line
    sections = [candidates[0]]
    for title, lines in candidates[1:]:
        figures = _figures_in(lines)
        above, above_lines = sections[-1]
        # In a note with front matter the first title names the creature, wherever its figures are.
        names_note = has_figures and len(sections) == 1 and not any(above_lines)
        awaited = above and (has_figures or _NAME_AND_LEVEL.fullmatch(above)) and "Level" not in figures
        is_open = figures and awaited and not figures & _figures_in(above_lines)
        if names_note or _NAME_AND_LEVEL.fullmatch(title) or (figures and not is_open):
            sections.append((title, lines))
        else:
            above_lines += [title, *lines]
    return [(title, lines) for title, lines in sections if title or any(lines)]


def _figures_in(lines: list[str]) -> set[str]:
    return {start[0] for start in map(_labeled, lines) if start and start[0] in FIGURES}


def _without_markup(line: str) -> str:
    line = _WIKI_LINK.sub(lambda link: link[1] or link[2] or "", line)
    line = clean(from_html(line) if re.search(r"</\w+>|<br", line) else line).replace("\n", " ")
    line = re.sub(r"^[> ]*(\[!\w+\][+-]? ?)?#* ?| >$|\*\*|__", "", line)
    line = re.sub(r"^[*•+] ", "- ", line).replace("*", "").strip()
    return line if line.strip("-=") else ""


def _one_liners(line: str) -> Iterator[Block]:
    """`Bear, grizzly: level 5; health 20; Armor 1`. A line may hold several, or one within a sentence."""
    starts: list[tuple[int, re.Match[str]]] = []
    position = 2 if line.startswith("- ") else 0
    for level in _SAYS_LEVEL.finditer(line):
        before = line[position : level.start()]
        if not starts and 0 < len(before.strip()) <= _TITLE_LENGTH and before.count("(") == before.count(")"):
            starts.append((position, level))
        elif name := _LAST_NAME.search(before[-_TITLE_LENGTH:]):
            starts.append((level.start() - len(name[0]), level))
        position = level.end()
    for (start, level), end in zip(starts, [*(start for start, _ in starts[1:]), len(line)], strict=False):
        rest = line[level.end() : end]
        if line[start - 1 : start] == "(":
            rest = rest.partition(")")[0]
        yield Block(line[start : level.start()], {"Level": level[1], **_short_parts(rest)})


def _short_parts(text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    modifications, remarks = [], []
    for clause in (clause.strip(" .,") for part in text.split(";") for clause in _clauses(part)):
        figure = _BARE_FIGURE.fullmatch(clause.replace(":", "", 1))
        if figure and (label := label_of(figure[1])) and label not in parts:
            first, *more = re.split(r", (?=.{1,100} as level)", figure[2], maxsplit=1)
            parts[label] = first
            modifications += more
        elif " as level " in clause.casefold():
            modifications.append(clause)
        elif clause:
            remarks.append(clause)
    if "Damage" not in parts and (blow := next(filter(None, map(_INFLICTS.search, remarks)), None)):
        parts["Damage"] = f"{blow[1]} points of {blow[2]}damage" if blow[2] else blow[1]
    prose = {"Modifications": "; ".join(modifications), "Combat": "; ".join(remarks)}
    return parts | {label: text for label, text in prose.items() if text}
