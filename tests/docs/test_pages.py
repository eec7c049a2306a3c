"""The manual is played as a reader would play it: each page in a new folder and a new game, top to bottom.

A `houserule` block holds lines for the game, a `console` block `$ houserule ...` lines for the shell, and a
`python` block code. An `output` block holds lines that the block before it must have printed.
"""

import itertools
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from houserule.cli.replies import print_words
from houserule.engine.syntax import is_blank
from houserule.table.table import Table

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def run_in_shell(line):
    """Of the shell's own syntax, the pages use only quotes, comments, `< FILE` and `> FILE`."""
    words, files = shlex.split(line, comments=True), {}
    while words[-2:-1] in (["<"], [">"]):
        *words, sign, name = words
        files[sign] = Path(name)
    assert words[0] == "houserule", f"a console block runs only houserule; tag it sh: {line}"
    script = files["<"].read_bytes() if "<" in files else b""
    run = subprocess.run([sys.executable, "-m", *words], input=script, capture_output=True, timeout=300)
    assert run.returncode == 0, f"{line}\n{run.stdout.decode()}{run.stderr.decode()}"
    if ">" in files:
        files[">"].write_bytes(run.stdout)
    print(run.stdout.decode())


def play_page(page, capsys):
    variables, printed = {"__name__": "__main__"}, ""
    with closing(Table(seed=1)) as table:
        for block in (token for token in tokens(page) if token.type == "fence"):
            lines = block.content.splitlines()
            match block.info.strip():
                case "houserule":
                    for line in (line for line in lines if not is_blank(line)):
                        print_words(line, table.play(line), table)
                case "console":
                    for line in block.content.replace("\\\n", " ").splitlines():
                        if line.startswith("$ "):
                            run_in_shell(line[2:])
                case "python":
                    exec(compile(block.content, f"{page.name}:{block.map[0] + 1}", "exec"), variables)
                case "output":
                    for line in lines:
                        assert " ".join(line.split()) in " ".join(printed.split()), printed
            printed = capsys.readouterr().out


def anchors(page):
    found, parsed = set(), tokens(page)
    for opening, heading in itertools.pairwise(parsed):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            found.add(
                next(name for n in range(100) if (name := f"{anchor}-{n}" if n else anchor) not in found)
            )
    return found


def broken_links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = {child.attrs.get("href") or child.attrs.get("src") for child in inline} - {None}
    known, broken = {}, []
    for target in sorted(target for target in targets if not re.match(r"[a-z]+:", target)):
        name, _, anchor = unquote(target).partition("#")
        path = page.parent / name if name else page
        if anchor and path.suffix == ".md" and path.exists() and path not in known:
            known[path] = anchors(path)
        if not path.exists() or (anchor and anchor not in known.get(path, {anchor})):
            broken.append(target)
    return broken


@each_page
def test_every_block_plays(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    play_page(page, capsys)


@each_page
def test_every_relative_link_leads_somewhere(page):
    assert broken_links(page) == []


@each_page
def test_no_merge_is_left_half_done(page):
    assert re.findall(r"(?m)^[<>]{7} .*", page.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```houserule\nrol\n```", "no verb"),
        ("```console\n$ houserule odds --skill none\n```", "none"),
        ("```python\n1 / 0\n```", "division"),
        ("```houserule\nroll d6 dice=4\n```\n```output\nd6: 5.\n```", "d6: 4"),
    ],
)
def test_a_wrong_block_is_caught(text, complaint, tmp_path, capsys):
    (tmp_path / "page.md").write_text(text, encoding="utf-8")
    with pytest.raises(Exception, match=complaint):
        play_page(tmp_path / "page.md", capsys)


def test_a_broken_link_is_caught(tmp_path):
    (tmp_path / "page.md").write_text("# A `b`\n[1](#a-b) [2](page.md#c) ![3](no.png)", encoding="utf-8")
    assert broken_links(tmp_path / "page.md") == ["no.png", "page.md#c"]
