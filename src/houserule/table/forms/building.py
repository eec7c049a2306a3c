"""A form for any command, made from the command's own declaration and the rules that are on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from houserule.engine.command import Command, Field, fields
from houserule.refusal import Refusal
from houserule.systems.common.panels import idle_keys
from houserule.table.bare import TableCommand
from houserule.table.forms.calls import Card, cards_for
from houserule.table.forms.choices import Choices, Option, choices_for, names, words
from houserule.table.forms.keys import added_fields, as_meant, fields_for, line_for, resolve
from houserule.table.forms.labels import label
from houserule.table.forms.layouts import Layout, hint_for
from houserule.table.forms.marks import marks_for
from houserule.table.forms.seat_view import SeatView, View
from houserule.table.forms.tailoring import TAILORS, Draft
from houserule.table.forms.trials import terms_of, try_out
from houserule.words import listing, read_list

__all__ = ["Control", "Form", "build_form", "fields_for", "line_for"]

_LABELS = {
    "name": "Who",
    "dice": "Real dice",
    "damage_effort": "Effort for damage",
    "boost": "Effort for its options",
    "over": "What to vary",
    "formula": "Dice",
    "roll": "Roll anyway",
    "text": "In words",
    "km": "Kilometers",
    "in": "Encounter",
    "off": "Take it off",
    "situation": "Situations",
    "cost": "Extra points",
    "effect": "On a 19 or 20",
}
# Whoever answers a call chooses these.
_THE_PLAYERS = ("dice", "effort", "ability", "give", "refuse", "effect", "choices")
# A button that gives one of these has said what the form is about.
_SUBJECTS = ("name", "item", "ability", "condition")
# Their forms have nothing to pay or to roll.
_FREE = ("note", "tactic", "priority", "drop", "wear", "choose", "amend", "decide", "intrude", "reroll")
# The form of the roll that an ability goes with. One that goes with an attack has a form of its own.
_ROLLS = {"task": "task", "defense": "defend", "initiative": "initiative"}
_MOST_CHIPS, _MOST_SUGGESTED = 30, 12

# "list" and "checks" are "one" and "many" with each option explained; "suggest" has buttons that fill it in.
Widget = Literal["one", "list", "many", "checks", "switch", "number", "text", "suggest"]


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    help: str
    widget: Widget
    options: list[Option]
    chosen: tuple[str, ...]
    required: bool
    # What the sheet says now.
    current: object
    # The PCs, where several can be named.
    party: list[str]
    # A number that can have a sign.
    signed: bool = False


@dataclass(frozen=True)
class Form:
    # Where it is sent: a layout's name or a verb.
    name: str
    layout: Layout
    about: list[str]
    summary: str
    fixed: dict[str, str]
    first: list[Control] = field(default_factory=list)
    more: list[Control] = field(default_factory=list)
    dice: Control | None = None
    # It decides what else is asked, so it is asked alone.
    fork: Control | None = None
    # The view of the ability, item or power that it uses.
    used: View = field(default_factory=dict)
    # What it was drawn from, and if it shows a cost, what that was.
    marks: str = ""
    terms: str = ""


def build_form(name: str, given: Mapping[str, str], see: SeatView) -> Form:
    """`given` holds what the button that opened the form already knows."""
    name, given = _redirected(name, dict(given), see)
    kind, layout = resolve(name, see.verbs)
    if not see.offers("call" if layout.calls else kind.verb):
        raise Refusal(f"{layout.title} cannot be used here now.")
    names_someone = "name" in fields(kind) and fields(kind)["name"].about.form != "name"
    if names_someone and given.get("name") and not see.named(given["name"]):
        raise Refusal(f"Nobody named {given['name']} is at the table now.", code="stale")
    draft = _answering(given, see) if kind.verb == "answer" else _draft(kind, layout, given, see)
    if not draft.layout.calls and (tailor := TAILORS.get(draft.kind.verb)):
        tailor(draft)
    fixed = {key: text for key, text in draft.given.items() if key in draft.settled}
    said = (
        text
        for key, text in draft.given.items()
        if key in (*fixed, "skill", "ability") and _is_told(draft, key)
    )
    about = [*(text for text in said if text.casefold() != draft.layout.title.casefold()), *draft.about]
    if draft.fork:
        return Form(name, draft.layout, about, "", given, fork=_control(draft, draft.fields[draft.fork]))
    controls = {
        key: _control(draft, one)
        for key, one in draft.fields.items()
        if key not in draft.settled and not _nothing_to_pick(draft, one)
    }
    rolls = draft.layout.odds or draft.kind.rerollable or draft.kind.verb in ("roll", "reroll")
    dice = controls.pop("dice", None) if rolls else None
    first = [controls.pop(key) for key in dict.fromkeys(_leading(draft)) if key in controls]
    wanted = controls if draft.layout.only is None else draft.layout.only.split()
    more = [controls[key] for key in wanted if key in controls]
    terms = ""
    if _has_terms(draft):
        filled = fixed | {one.key: ",".join(_ticked(one)) for one in (*first, *more)}
        keys = as_meant(kind, filled, see.play.book.stats)
        terms = terms_of(trial := try_out(see, kind, keys), keys)
        if not (draft.layout.odds or first or trial.rolls or trial.objection):
            dice = None
    marks = marks_for(draft.kind, fixed, see)
    return Form(
        name, draft.layout, about, draft.hint, fixed, first, more, dice, None, draft.used, marks, terms
    )


def _redirected(name: str, given: dict[str, str], see: SeatView) -> tuple[str, dict[str, str]]:
    """The form that a button is really after."""
    # A PC who has been called on to defend answers that call, whose damage may not be the foe's usual.
    if name == "defend" and (pc := see.named(given.get("name", ""))):
        for card in (card for card in cards_for(see, pc) if card.verb == name):
            of_rules = {key: text for key, text in given.items() if key in see.play.book.keys}
            return "answer", {"name": pc["name"], "call": card.id} | of_rules
    known = see.named(given.get("name", "")).get("ability_details", {}).get(given.get("ability"), {})
    if name == "activate" and not known.get("rolls") and (roll := _ROLLS.get(known.get("used_with"))):
        return roll, given
    return name, given


def _draft(kind: type[Command], layout: Layout, given: dict[str, str], see: SeatView) -> Draft:
    settled = {key for key in given if key == "with" or _is_subject(key, kind, see)}
    settled |= given.keys() & {"in", *layout.settled.split()}
    if layout.calls:
        settled |= {*_THE_PLAYERS, *given.keys() & {"foe"}}
    hint = "" if layout.odds or layout.calls else hint_for(kind)
    draft = Draft(see, kind, layout, given, settled, fields_for(kind, see), [*added_fields(kind, see)], hint)
    draft.current = kind.as_it_stands(see.play, given.get("name", ""))
    if "in" not in (*given, *layout.first.split()):
        draft.drop("in")
    if draft.owner.get("kind") == "pc" and "error" not in draft.owner:
        draft.drop(*{*idle_keys(see.sheet(draft.owner))} & {*see.play.rules.keys_for(kind)})
    if kind.is_roll:
        draft.drop(*(key for key in draft.fields if not see.may_claim(key)))
    if layout.calls:
        called = see.pcs if draft.fields["name"].about.names == "pc" else see.characters
        draft.choices["name"] = names(one["name"] for one in called if not see.is_dead(one))
    return draft


def _answering(given: dict[str, str], see: SeatView) -> Draft:
    """The form of the command that was called for, less what the call has settled."""
    cards = cards_for(see, pc) if (pc := see.named(given.get("name", ""))) else []
    if (card := next((card for card in cards if card.id == given.get("call")), None)) is None:
        raise Refusal("That call is no longer open; it may have been answered already.", code="stale")
    draft = _draft(*resolve(card.verb, see.verbs), given, see)
    draft.drop(*card.settled)
    draft.settled |= {"name", "call"}
    draft.about, draft.hint = [card.details], ""
    if card.source:
        draft.lay_out(title=card.title)
    if card.options:
        draft.choices["choice"] = names(card.options)
    if card.verb == "amend":
        _offer(draft, card)
    return draft


def _offer(draft: Draft, card: Card) -> None:
    table = draft.see.play.table
    call = table.calls[card.id]
    roll = table.open_rolls.get(call.pc)
    draft.fields = fields_for(draft.see.verbs[roll.verb], draft.see) if roll else {}
    draft.keep(*read_list(call.keys["offered"]))
    draft.lay_out(first=" ".join(draft.fields))


def _is_subject(key: str, kind: type[Command], see: SeatView) -> bool:
    if key not in kind.positional or (key == "name" and kind.verb in ("pc", "npc")):
        return False
    return key in _SUBJECTS or see.rules_list(fields(kind)[key])


def _is_told(draft: Draft, key: str) -> bool:
    if key in draft.layout.settled.split() and key != "arc":
        return False
    return key != "call" and draft.given[key] != "true"


def _has_terms(draft: Draft) -> bool:
    kind, layout = draft.kind, draft.layout
    if layout.calls or issubclass(kind, TableCommand) or kind.verb in _FREE:
        return False
    return layout.odds or kind.access == "owner"


def _ticked(control: Control) -> Iterator[str]:
    offered = [option.value for option in control.options]
    is_typed = control.widget in ("number", "text", "suggest", "switch")
    return (text for text in control.chosen if text and (is_typed or text in offered))


def _leading(draft: Draft) -> Iterator[str]:
    listed = [key.rstrip("+") for key in draft.layout.first.split()]
    yield from (key for key, one in draft.fields.items() if one.required and key not in listed)
    for key in listed:
        yield from draft.added if key == "*" else [key]


def _control(draft: Draft, field: Field) -> Control:
    see, key, given = draft.see, field.key, draft.given.get(field.key)
    choices = draft.choices.get(key) or (
        words(("yes", "no")) if field.type is bool else choices_for(field, see, draft.owner)
    )
    several = f"{key}+" in draft.layout.first.split() or (field.about.several and key != draft.fork)
    if ways := getattr(see.play.book.keys.get(key), "ways", None):
        options = [Option(value, name) for value, name in zip(("", "true"), ways, strict=True)]
        return Control(
            key, listing(ways, "or").capitalize(), "", "one", options, (given or "",), False, None, []
        )
    options, many = choices.options, several or field.many
    offered = [option.value for option in options]
    chosen = () if given is None else read_list(given) if many and given not in offered else (given,)
    widget: Widget
    if field.type is bool and field.default is False:
        widget = "switch"
    elif choices.explained and options:
        widget = "checks" if many else "list"
    elif not choices.open and 0 < len(options) <= _MOST_CHIPS:
        widget = "many" if many else "one"
        if not many and not chosen:
            chosen = _preselected(field, options)
        # A default goes unsaid, so that the log's line stays short. A call must fix its stat, though.
        if key != "stat" and field.default is not None:
            options = [one._replace(value="") if one.value == str(field.default) else one for one in options]
        if not (many or field.required) and field.default in (None, ""):
            options = [Option("", "–", "Leave it unsaid"), *options]
    elif 0 < len(options) <= _MOST_SUGGESTED:
        widget = "suggest"
    else:
        widget = "number" if field.type in (int, float) and not many else "text"
    is_new = key == "name" and field.about.form == "name"
    text = draft.labels.get(key) or ("Name" if is_new else _LABELS.get(key, label(key)))
    party = [pc["name"] for pc in see.pcs if pc["name"] in offered and not see.is_dead(pc)]
    signed = widget == "number" and (field.about.low < 0 or draft.shifts)
    current = draft.current.get(key)
    party = party if several and len(party) > 1 else []
    return Control(
        key, text, field.about.help, widget, options, chosen, field.required, current, party, signed
    )


def _nothing_to_pick(draft: Draft, field: Field) -> bool:
    """Such as the abilities of a PC who has none."""
    if field.required or field.key in draft.choices or not field.about.names:
        return False
    return choices_for(field, draft.see, draft.owner) == Choices([])


def _preselected(field: Field, options: list[Option]) -> tuple[str, ...]:
    if not field.required:
        return (str(field.default or ""), "")
    return (options[0].value,) if len(options) == 1 or field.about.names == "npc" else ()
