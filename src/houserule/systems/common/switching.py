"""Choosing the game, and switching its rules."""

import re
from collections.abc import Callable
from typing import Annotated

from houserule import limits
from houserule.engine import syntax
from houserule.engine.command import Command, Key, Result, Rolling
from houserule.engine.library import Ruleset
from houserule.engine.play import Play
from houserule.engine.state import RuleSettings
from houserule.engine.upkeep import settle_everyone
from houserule.refusal import Refusal
from houserule.rulebook.files import FaultyRule, read_rule
from houserule.rulebook.parameters import figure_key, figures
from houserule.rulebook.schema import RuleSpec
from houserule.words import choose, listing, quoted, read_list

_BUNDLE_KEYS = {
    "format",
    "id",
    "title",
    "summary",
    "credit",
    "rulings",
    "group",
    "system",
    "includes",
    "example",
}


class ChooseSystem(Command, frozen=True, kw_only=True):
    """Choose the game, while the campaign has no characters."""

    verb = "system"
    topic = "Rules"
    example = "system 2d10"
    positional = ("system",)

    system: Annotated[str, Key("cypher or 2d10", names="system")]

    def run(self, play: Play) -> Result:
        library = play.rules.library
        system = choose("system", self.system, library.systems)
        if system != play.table.system:
            if play.characters or play.table.encounters:
                raise Refusal(
                    "The system can change only with no characters or encounters; start a new campaign."
                )
            play.adopt(library.ruleset(system, RuleSettings(texts=play.table.rules.texts)))
        play.say(f"This campaign plays {play.rules.system.title}.")
        return {"system": system}


class Switch(Rolling, frozen=True, kw_only=True):
    """Switch rules on and off and set their parameters, all at once; with nothing, list those that are on.

    +ID and -ID take a rule, a bundle or the path of a rule file, which is copied into the campaign.
    ID.PARAMETER=VALUE sets a figure, and an empty value restores its default.
    Tab completes the ids, and `houserule rules list` describes them.
    """

    verb = "rules"
    topic = "Rules"
    example = "rules +my-rule my-rule.limit=3"
    positional = ("changes",)

    changes: Annotated[str, Key("+ID, -ID and ID.PARAMETER=VALUE", form="line", names="rule")] = ""
    # The text of each rule file that `changes` names. The engine reads no files.
    files: dict[str, str] = {}

    def paths(self) -> list[str]:
        names = (token.value for token in syntax.split(self.changes) if token.key is None)
        return [name[1:] for name in names if name[:1] in ("+", "-") and name.casefold().endswith(".toml")]

    def run(self, play: Play) -> Result:
        before = Play(play.state, play.rules)
        settings = self._settings(play.rules)
        if settings != play.table.rules:
            play.adopt(play.rules.library.ruleset(play.table.system, settings))
            play.rules.system.review(before, play)
            settle_everyone(play)
            _warn_of_losses(before, play)
            for id in play.book.rules:
                if before.book.rules.get(id) is not play.book.rules[id]:
                    for note in (*play.book.replaced.get(id, ()), *play.book.idle.get(id, ())):
                        play.warn(f"{id}: {note}")
        # The game's own files are named after it. Any other that is always on is a rule like the rest.
        on = sorted([*settings.on, *(id for id in play.rules.core if not id.startswith(play.table.system))])
        if change := change_in_words(before.rules, play.rules):
            play.say(f"The GM changes the rules, {change}.")
        else:
            figures_set = [
                f"{key}={text}"
                for key, text in settings.parameters.items()
                if key.partition(".")[0] in play.book.rules
            ]
            play.say(f"Rules on: {listing(on)}" + (f", with {listing(figures_set)}." if figures_set else "."))
        return {"on": on, "parameters": dict(settings.parameters)}

    def _settings(self, rules: Ruleset) -> RuleSettings:
        tokens = syntax.split(self.changes)
        texts, ids = self._own_rules(rules)
        on = _switched(rules, [token.value for token in tokens if token.key is None], texts, ids)
        parameters = {
            key: text
            for key, text in rules.settings.parameters.items()
            if _still_fits(rules.library.file(key.partition(".")[0], texts).spec, key, text)
        }
        for key, text in (token for token in tokens if token.key is not None):
            id, _, name = str(key).partition(".")
            spec = rules.library.file(id, texts).spec
            if spec.id not in on | rules.core:
                raise rules.switched_off(f"{key}=", [spec.id])
            parameters[figure_key(spec, name)] = text.strip()
        kept = {key: text for key, text in sorted(parameters.items()) if text}
        return RuleSettings(on=tuple(sorted(on)), parameters=kept, texts=dict(sorted(texts.items())))

    def _own_rules(self, rules: Ruleset) -> tuple[dict[str, str], dict[str, str]]:
        """The campaign's rule texts with the named files added, and the id that each of those files has."""
        texts, ids = dict(rules.settings.texts), {}
        for path in self.paths():
            if path not in self.files:
                raise Refusal(
                    f"{quoted(path)} is a file, and files cannot be read from here; paste its text instead."
                )
            file = read_rule(path, self.files[path])
            if file.spec.id in rules.core:
                raise Refusal(f"{path} has the id {file.spec.id}, which is the game's own; choose another.")
            texts[file.spec.id], ids[path] = file.text, file.spec.id
        if len(texts) > limits.OWN_RULES:
            raise Refusal(f"A campaign holds {limits.OWN_RULES} rule files of its own at most.")
        for path, id in ids.items():
            check_rule(rules, path, id, texts)
        return texts, ids


def change_in_words(before: Ruleset, after: Ruleset, listed: Callable[[list[str]], str] = listing) -> str:
    """Such as "switching on Fatigue". It is empty if nothing in force has changed."""
    was, now, old, new = before.book.rules, after.book.rules, before.settings, after.settings
    titles = {id: spec.title or id for id, spec in (was | now).items()}
    figures = [
        f"{quoted(re.sub('[_.]', ' ', name))} in {titles[id]} to {new.parameters.get(key, 'its default')}"
        for key in sorted({key for key, _ in old.parameters.items() ^ new.parameters.items()})
        for id, _, name in [key.partition(".")]
        if id in now
    ]
    rewritten = {id for id, _ in old.texts.items() ^ new.texts.items()}
    doings = {
        "switching on": [titles[id] for id in now if id not in was],
        "switching off": [titles[id] for id in was if id not in now],
        "rewriting": [titles[id] for id in now if id in was and id in rewritten],
        "setting": figures,
    }
    return ", and ".join(f"{doing} {listed(things)}" for doing, things in doings.items() if things)


def _warn_of_losses(before: Play, after: Play) -> None:
    """A rule that lowers a maximum takes points, which switching it off again does not give back."""
    for sheet in after.everyone():
        had = before.sheet(sheet.id).vitals() if sheet.id in before.characters else {}
        lost = [f"{had[name] - now} {name}" for name, now in sheet.vitals().items() if had.get(name, 0) > now]
        if lost:
            after.warn(f"This switch costs {sheet} {listing(lost)}, which only an undo gives back.")


def check_rule(rules: Ruleset, path: str, id: str, texts: dict[str, str]) -> None:
    """Compile one file with only what it needs, so that its mistakes come first and under its own name."""
    wanted, waiting = set(), [id]
    while waiting:
        if (next_id := waiting.pop()) not in wanted and (next_id in texts or next_id in rules.library.paths):
            wanted.add(next_id)
            waiting += rules.library.file(next_id, texts).spec.needs
    try:
        rules.library.ruleset(
            rules.system.name, RuleSettings(on=tuple(sorted(wanted - rules.core)), texts=texts)
        )
    except FaultyRule as faulty:
        raise FaultyRule(m._replace(file=path) if m.file == f"{id}.toml" else m for m in faulty.mistakes)


def _switched(rules: Ruleset, names: list[str], texts: dict[str, str], ids: dict[str, str]) -> set[str]:
    """The rules that are then on. A rule named alone outranks a bundle, and among bundles + wins."""
    changes: dict[tuple[bool, str], set[str]] = {
        (alone, sign): set() for alone in (False, True) for sign in "-+"
    }
    for typed in names:
        for name in (typed,) if typed[1:] in ids else read_list(typed.replace("−", "-").replace("–", "-")):
            if name[0] not in "+-" or not name[1:]:
                raise Refusal(f"{quoted(name)} must be +ID to switch a rule on, or -ID to switch it off.")
            id = rules.library.file(ids.get(name[1:], name[1:]), texts).spec.id
            members = _members(rules, id, texts)
            changes[members == {id}, name[0]] |= members
    if always := (changes[True, "-"] | changes[False, "-"]) & rules.core:
        raise Refusal(f"{listing(sorted(always))} is always on; change its parameters instead.")
    if both := changes[True, "-"] & changes[True, "+"]:
        raise Refusal(f"{listing(sorted(both))} is switched both on and off; choose one.")
    on = set(rules.settings.on)
    for (_, sign), members in changes.items():
        on = on | members if sign == "+" else on - members
    return on - rules.core


def _members(rules: Ruleset, id: str, texts: dict[str, str]) -> set[str]:
    """A rule, or all that a bundle includes."""
    seen: dict[str, RuleSpec] = {}
    waiting = [id]
    while waiting:
        spec = rules.library.file(waiting.pop(), texts).spec
        if spec.id not in seen:
            seen[spec.id] = spec
            waiting += spec.includes
    return {id for id, spec in seen.items() if not (spec.includes and spec.model_fields_set <= _BUNDLE_KEYS)}


def _still_fits(rule: RuleSpec, key: str, text: str) -> bool:
    """A new version of a rule's file may have dropped or retyped a parameter."""
    try:
        figures(rule, {figure_key(rule, key.partition(".")[2]): text})
    except Refusal:
        return False
    return True


COMMANDS = (ChooseSystem, Switch)
