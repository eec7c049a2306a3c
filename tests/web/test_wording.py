"""No command syntax reaches someone who did not type a command."""

import re

import pytest
from web.visitors import Form, Visitor, words

SYNTAX = re.compile(
    r"`|\w=|\b[a-z]+_[a-z]+\b|\bverbs?\b|\bkey of\b|(?<!\w)--\w"
    r"|\b(?!NPC|PDF|CSV|HTML|JSON|SHWA|PC|GM|XP|AP|DC)[A-Z]{2,}\b"
)
SETUPS = {
    "shwa": ["rules +shwa +attrition", "fight start", 'give Mara "submachine gun"', "call intrude Mara"],
    "grit": [
        "rules +grit",
        'remove "Raider 1,Raider 2,Raider 3,Raider boss,Salt hound"',
        "set Mara might=0 xp=0",
    ],
    "2d10": ["system 2d10", "pc Mara", "pc Ivo", "stat Mara reflexes 3"],
}


def forms_of(visitor, paths):
    """Each form as its button opens it, past any first choice."""
    for path in paths:
        page = visitor.read(path)
        if form := page.select_one("form"):
            yield Form(visitor, form)
        else:
            choices = page.select("[data-option]:not([disabled])")
            yield from forms_of(visitor, [button["data-open"] for button in choices[:1] + choices[1:][-1:]])


def mistakes(form):
    """Nothing; then a likely filling, spoiled in each of the fields that the form shows first."""
    likely = {key: options[-1] for key, options in form.options.items() if key in needed(form)}
    likely |= {key: "2" for key in form.typed if key in needed(form) and not form.keys[key]}
    yield from ({}, likely)
    yield likely | {key: options[-1] for key, options in form.options.items()}
    for wrong in ("zzz", "-1", "0", "999999"):
        yield likely | dict.fromkeys(form.typed, wrong)
    for field in form.element.select(".body > .fields input[name]:not([type])"):
        yield likely | {field["name"]: "zzz"}


def needed(form):
    return [field["data-key"] for field in form.element.select("[data-needed]")]


def everything_said(served):
    """By each sentence, the form that led to it; and how many were refusals."""
    gm, mara = Visitor(served), Visitor(served, "Mara")
    own = [button["data-open"] for button in mara.read("actions?name=Mara").select("[data-option]")]
    others = [button["data-open"] for button in gm.read("actions").select("[data-option]")]
    others = [path for path in others if f"{path}name=Mara" not in own]
    said, refusals, start = {}, 0, served.gm.table.state
    for form in (*forms_of(mara, own), *forms_of(gm, others)):
        path = form.element["data-post"]
        said[words(form.element)] = path
        for keys in mistakes(form):
            # The lab's words are the same after a few fights as after many.
            is_long = "fights" in form.typed and keys.get("fights", "999999") == "999999"
            answer = form.send(**keys | ({"fights": "3", "exact": ""} if is_long else {}))
            refusals += "error" in answer
            texts = answer.get("error", ""), words(answer.get("dialog", "")), *answer.get("warnings", ())
            said |= dict.fromkeys([*texts, *answer.get("lines", ())], path)
            while served.gm.table.state != start:
                served.play("undo")
    return said, refusals


@pytest.mark.parametrize("setup", SETUPS)
def test_no_form_or_refusal_speaks_of_commands(served, setup):
    if setup == "2d10":
        served.gm = served.host.create("Neon", [])
    served.play(*SETUPS[setup])
    said, refusals = everything_said(served)
    found = [
        f"{path}: {text[max(0, at.start() - 60) : at.end() + 40]}"
        for text, path in said.items()
        for at in SYNTAX.finditer(text)
    ]
    assert not found, "\n".join(dict.fromkeys(found))
    assert refusals > 50


@pytest.mark.parametrize("bundles", ["+shwa +attrition", "+grit"])
def test_no_handout_or_sheet_speaks_of_commands(served, bundles):
    served.play(f"rules {bundles}", "give Mara jet", "give Mara stimpak")
    for path in ("", "export/handout", "export/sheet?name=Mara"):
        page = Visitor(served, "Mara").read(path)
        for log in page.select("#pane-log, #latest"):
            log.decompose()
        assert SYNTAX.findall(words(page.body)) == [], path


def test_the_command_bar_says_what_to_type(served):
    assert "as in `hand" in Visitor(served).post("line", {"line": "hand Mara"})["error"]


def test_a_long_description_is_folded_under_a_plain_sentence(served, tmp_path):
    (path := tmp_path / "reference.json").write_text(
        '{"abilities": [{"name": "Thunder Beam", "description": "A beam of sound."}],'
        ' "creatures": [{"name": "GHOST", "level": 4, "health": 12, "damage": 5}]}'
    )
    served.gm.table.play(f'import "{path}"')
    served.play('learn Mara "Thunder Beam"', "npc Shade from=Ghost")
    shade = served.play("show Shade")["id"]
    for who, path, leads in (
        ("Mara", "form/activate?name=Mara&ability=Thunder Beam", "A beam of sound."),
        (None, "entry?name=Thunder Beam", "A beam of sound."),
        (None, f"npc/{shade}", "Its foes make an Intellect defense"),
        (None, "form/act?name=Shade&power=Terrify", "Its foes make an Intellect defense"),
        (None, "creature?name=Ghost", "Its foes make an Intellect defense"),
    ):
        page = Visitor(served, who).read(path)
        folded = [words(fold.extract()) for fold in page.select("details.workings:not([open])")]
        assert any(text.startswith("How it plays") and "the target" in text for text in folded), path
        assert leads in words(page), path
        assert not re.search(r"[Oo]n a (failure|hit):|[Oo]n the target,", words(page)), path


def test_chips_have_titles(served):
    served.play("rules +fatigue", "set Mara might=1")
    for visitor in (Visitor(served), Visitor(served, "Mara")):
        assert "Might fatigue" in words(visitor.read())


@pytest.mark.parametrize(
    ("study", "keys"),
    [
        ("compare", {}),
        ("compare", {"switches": "-trauma"}),
        ("simulate", {"day": "fight,10m"}),
        ("sweep", {"over": "zzz"}),
        ("sweep", {"over": "fatigue.steps"}),
        ("sweep", {"over": "foes", "count": "2"}),
        ("sweep", {"over": "bestiary", "values": "99"}),
        ("balance", {"into": "Cave"}),
        ("balance", {"levels": "99"}),
    ],
)
def test_no_study_speaks_of_commands(served, study, keys):
    gm = Visitor(served)
    said = [
        gm.post(f"lab/run/{study}", keys)["error"],
        words(gm.read(f"lab?study={study}").select_one("#study")),
    ]
    assert [at.string[at.start() - 30 : at.end() + 30] for text in said for at in SYNTAX.finditer(text)] == []
