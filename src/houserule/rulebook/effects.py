"""Check and compile the effects of one rule file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from houserule import limits
from houserule.dice.notation import parse
from houserule.refusal import Refusal
from houserule.rulebook.book import ADDING, PHASES, Effect
from houserule.rulebook.expressions import check_word, compile_expression, compile_text
from houserule.rulebook.files import FaultyRule, Mistake, Path, RuleFile
from houserule.rulebook.functions import Fault
from houserule.rulebook.schema import EffectSpec
from houserule.rulebook.scope import Names, kind_for
from houserule.rulebook.vocabulary import (
    MOMENT_VERBS,
    NUMBER_VERBS,
    ROLL_VERBS,
    Fact,
    Hook,
    Kind,
    Scene,
    constant,
    fact,
)
from houserule.words import choose, key_word, listing, read_duration, unknown, word

VERBS = (*NUMBER_VERBS, "dice", "floor", *ROLL_VERBS, *MOMENT_VERBS, "refuse")
_TEXT_VERBS = {"dice", "floor", "roll", "intrusion", "say", "warn", "refuse"}
_COMPANIONS = {"lasts": "gain", "then": "roll", "pool": "damage"}
_HOLDS = {"list": "word", "table": "number"}
_DIE = fact("number", "the total of the effect's `roll`", "die")


class EffectCompiler:
    """Collects mistakes instead of stopping at the first."""

    def __init__(self, file: RuleFile, names: Names, numbering: "count[int]", facts_read: set[str]) -> None:
        self.rule = file.spec.id
        self.names = names
        self.mistakes = list(file.mistakes)
        self._file = file
        self._numbering = numbering
        self.facts_read = facts_read
        self._compiled = 0

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except FaultyRule:
            raise
        except (Fault, Refusal) as error:
            # A key that the schema dropped would only be reported a second time, as missing.
            if not any(len(known.path) > 1 and known.path[:-1] == path for known in self._file.mistakes):
                message = str(error)
                sentence = message if message[-1] in ".?" else f"This fails: {message}."
                self.mistakes.append(Mistake(self._file.name, path, sentence))
            if len(set(self.mistakes)) >= limits.RULE_MISTAKES:
                raise FaultyRule(self.mistakes)

    def expression(
        self, path: Path, source: str | float, scope: Mapping[str, Fact], kind: Kind | None
    ) -> Fact:
        with self.at(*path):
            return compile_expression(source, _Watched(scope, self.facts_read), kind)
        return Fact(kind or "flag", lambda scene: 0, holds="number" if kind == "table" else "word")

    def text(
        self, path: Path, source: str, scope: Mapping[str, Fact], check: Callable[[str], object] = str
    ) -> Fact:
        """`check` tries the text at load, where it depends on parameters alone."""
        with self.at(*path):
            compiled = compile_text(source, _Watched(scope, self.facts_read))
            if compiled.constant:
                check(compiled.read(Scene()))
            return compiled
        return Fact("word", lambda scene: "")

    def effects(
        self,
        path: Path,
        specs: Iterable[EffectSpec],
        stat: str = "",
        inside: str = "",
        depth: int = 1,
        **own: Fact,
    ) -> list[Effect]:
        """`inside` is the hook of effects that name none. One that can never act is dropped."""
        compiled = []
        for place, spec in enumerate(specs):
            with self.at(*path, place):
                if spec.per == "stat" and not self.names.vocabulary.stats:
                    raise Fault("This game has no fixed stats.")
                for each in self.names.vocabulary.stats if spec.per == "stat" and not stat else (stat,):
                    compiled += self._effect((*path, place), spec, each, inside, depth, own)
        return compiled

    def _effect(
        self, path: Path, spec: EffectSpec, stat: str, inside: str, depth: int, own: dict[str, Fact]
    ) -> list[Effect]:
        self._compiled += 1
        if self._compiled > limits.RULE_EFFECTS or depth > limits.EFFECT_NESTING:
            raise Fault(f"A file holds {limits.RULE_EFFECTS} effects at most, {limits.EFFECT_NESTING} deep.")
        if inside and spec.on:
            raise Fault("An effect inside a timer or a `then` has no `on` of its own; remove it.")
        name, hooks = inside or key_word(spec.on), self.names.vocabulary.hooks
        if (hook := hooks.get(name)) is None:
            with self.at(*path, "on"):
                raise (
                    unknown("hook", spec.on, hooks) if spec.on else Fault("This key is missing; name a hook.")
                )
            return []
        groups = (*hook.groups, "item") if spec.per == "item" or "each item" in own else hook.groups
        own = own | (
            {"value": Fact(hook.kind, lambda scene: scene["value"], words=hook.words)} if hook.kind else {}
        )
        scope = self.names.scope(groups, stat, **own)
        when = self.expression((*path, "when"), spec.when, scope, "flag")
        verb = _verb(spec, name, hook)
        effect = Effect(
            self.rule,
            name,
            verb,
            spec.label,
            None if when.constant else when,
            constant(0),
            (PHASES.get(verb, ADDING), next(self._numbering)),
            per_item=spec.per == "item",
            secret=spec.secret,
            printed=hook.printed or verb == "train",
        )
        with self.at(*path, verb):
            effect = self._with_value(effect, path, spec, hook, scope, stat, "item" in groups)
        if verb == "roll":
            own |= {"die": _DIE} | ({"each item": constant(True)} if "item" in groups else {})
            then = self.effects((*path, "then"), spec.then, stat, name, depth + 1, **own)
            effect = replace(effect, then=tuple(then))
        return [] if when.constant and not when.read(Scene()) else [effect]

    def _with_value(
        self,
        effect: Effect,
        path: Path,
        spec: EffectSpec,
        hook: Hook,
        scope: Mapping[str, Fact],
        stat: str,
        has_item: bool,
    ) -> Effect:
        verb, names = effect.verb, self.names
        source = getattr(spec, verb)
        if verb in _TEXT_VERBS:
            return replace(
                effect,
                value=self.text((*path, verb), source, scope, parse if verb in ("dice", "roll") else str),
            )
        if verb == "restart":
            return replace(effect, target=choose("timer", source, names.timers))
        if verb in ("gain", "lose"):
            lasts = (
                None if spec.lasts is None else self.text((*path, "lasts"), spec.lasts, scope, check_lasts)
            )
            return replace(
                effect, target=_own("condition", word(source), f"-{stat}", names.conditions), lasts=lasts
            )
        if verb in ("meter", "trait"):
            if verb == "trait" and not has_item:
                raise Fault('There is no item here; add per = "item" to act on each item carried.')
            target = _own(
                verb, key_word(source), f"_{stat}", names.meters if verb == "meter" else names.traits
            )
            kind = "number" if verb == "meter" else kind_for(names.traits[target])
            how = "set" if spec.add is None else "add"
            if how == "add" and kind != "number":
                raise Fault(f"{target} is not a number, so use `set`.")
            value = self.expression((*path, how), getattr(spec, how), scope, kind)
            return replace(effect, target=target, adds=how == "add", value=value)
        value = self.expression((*path, verb), source, scope, hook.kind if verb == "set" else "number")
        if (held := _HOLDS.get(value.kind)) and value.holds != held:
            raise Fault(f"This {value.kind} must hold {held}s.")
        if value.constant and value.kind == "word":
            check_word(value.read(Scene()), hook.words)
        if verb == "damage":
            stats = names.vocabulary.stats
            effect = replace(effect, target=choose("Pool", spec.pool or stat or "might", stats))
        return replace(effect, value=value)


def check_lasts(text: str) -> None:
    if word(text) not in ("round", "fight"):
        read_duration("lasts", text)


def _own(what: str, name: str, suffix: str, known: Iterable[str]) -> str:
    """In an effect for one stat, `wounds` stands for that stat's own."""
    return name + suffix if name + suffix in known else choose(what, name, sorted(known))


def _verb(spec: EffectSpec, name: str, hook: Hook) -> str:
    verbs = [verb for verb in VERBS if getattr(spec, verb) is not None]
    if {"meter", "trait"} & set(verbs):
        if (spec.add is None) == (spec.set is None):
            raise Fault("A meter or trait changes by either `add` or `set`; give one.")
        verbs = [verb for verb in verbs if verb not in ("add", "set")]
    if len(verbs) != 1:
        has = f"has {listing(verbs)}" if verbs else f"has none; use {listing(hook.verbs, 'or')}"
        raise Fault(f"An effect has one verb, and this {has}.")
    if verbs[0] not in hook.verbs:
        raise Fault(f"{verbs[0]} does nothing on {name}; use {listing(hook.verbs, 'or')}.")
    for key, verb in _COMPANIONS.items():
        if getattr(spec, key) and verb != verbs[0]:
            raise Fault(f"`{key}` goes only with `{verb}`.")
    if spec.per == "item" and "trait" not in hook.verbs:
        raise Fault(f'per = "item" works only where something happens, not on {name}.')
    return verbs[0]


class _Watched(Mapping[str, Fact]):
    """A scope that notes which names were read."""

    def __init__(self, scope: Mapping[str, Fact], read: set[str]) -> None:
        self._scope = scope
        self._read = read

    def __getitem__(self, name: str) -> Fact:
        self._read.add(name)
        return self._scope[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scope)

    def __len__(self) -> int:
        return len(self._scope)
