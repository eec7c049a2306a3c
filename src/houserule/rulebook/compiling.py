"""Turn the rule files that are on into a book."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import Any

from houserule.refusal import Refusal
from houserule.rulebook.book import Book, Condition, FeatureKind, Meter, Timer, Trait
from houserule.rulebook.effects import EffectCompiler, check_lasts
from houserule.rulebook.files import FaultyRule, Mistake, RuleFile
from houserule.rulebook.functions import Fault
from houserule.rulebook.ordering import check_company, check_cycles, check_sets, predecessors
from houserule.rulebook.parameters import figures, read_parameter
from houserule.rulebook.schema import Feature, RuleSpec
from houserule.rulebook.scope import BLANK, OWNER_FACTS, Names, kind_for, per_stat
from houserule.rulebook.vocabulary import Fact, Scene, Vocabulary, constant
from houserule.words import choose, read_duration, word


def compile_book(
    files: Sequence[RuleFile],
    core: Collection[str],
    typed: Mapping[str, str],
    vocabulary: Vocabulary,
    look_up: Callable[[str], RuleFile],
) -> Book:
    """`core` names the files that are always on. `look_up` finds one that another file mentions."""
    by_id = {file.spec.id: file for file in files}
    specs = {id: file.spec for id, file in by_id.items()}
    before = predecessors(specs, core)
    book, numbering = Book(), count()
    mistakes: list[Mistake] = []
    for id in before:
        file = by_id[id]
        known = [specs[other] for other in core if other != id]
        for key in ("needs", "after", "includes"):
            for place, other in enumerate(getattr(file.spec, key)):
                try:
                    known.append(look_up(other).spec)
                except Refusal as error:
                    mistakes.append(Mistake(file.name, (key, place), str(error)))
        book.rules[id], book.figures[id] = file.spec, figures(file.spec, typed)
        names = Names(file.spec, known, book.figures[id], vocabulary)
        compiler = EffectCompiler(file, names, numbering, book.reads[None])
        _Declarations(book, file.spec, compiler).compile()
        mistakes += compiler.mistakes
    if mistakes:
        raise FaultyRule(mistakes)
    check_company(specs)
    check_sets(book, before)
    check_cycles(book)
    return book


class _Declarations:
    def __init__(self, book: Book, rule: RuleSpec, compiler: EffectCompiler) -> None:
        self.book = book
        self.rule = rule
        self.compiler = compiler
        self.scope = compiler.names.scope
        self.vocabulary = compiler.names.vocabulary

    def compile(self) -> None:
        self._parameters()
        self._meters()
        self._traits_and_keys()
        self._conditions()
        self._timers()
        self._features("situation", self.rule.situation)
        self._features("ability", self.rule.ability)
        self._features("perk", self.rule.perk)
        self._features("item", self.rule.item)
        self.book.situations |= {situation.name: situation.help for situation in self.rule.situation}
        self.book.abilities |= {word(ability.name): ability for ability in self.rule.ability}
        self.book.perks |= {word(perk.name): perk for perk in self.rule.perk}
        self.book.effects += self.compiler.effects(("effect",), self.rule.effect)

    def _claim(self, what: str, name: str, taken: Mapping[str, Any], value: object) -> None:
        if name in taken:
            owner = getattr(taken[name], "rule", "another rule")
            raise Fault(
                f"The {what} {name} is already declared by {owner}; rename it, or switch that rule off."
            )
        taken[name] = value  # type: ignore[index]

    def _parameters(self) -> None:
        for name, spec in self.rule.parameters.items():
            if not isinstance(spec.default, list):
                with self.compiler.at("parameters", name):
                    read_parameter(
                        name,
                        spec,
                        f"{spec.default:f}" if isinstance(spec.default, float) else str(spec.default),
                    )

    def _meters(self) -> None:
        expression = self.compiler.expression
        for place, spec in enumerate(self.rule.meter):
            for name, stat in per_stat(spec.name, spec.per, self.vocabulary.stats, "_"):
                path, scope = ("meter", place), self.scope(["pc"], stat)
                key, source = ("start", spec.start) if spec.value is None else ("value", spec.value)
                start = expression((*path, key), source, scope, "number")
                low = expression((*path, "min"), spec.min, scope, "number")
                high = None if spec.max is None else expression((*path, "max"), spec.max, scope, "number")
                with self.compiler.at(*path, "money"):
                    if spec.money and (spec.value is not None or spec.shown != "all"):
                        raise Fault("Money is kept on the sheet for all to see; leave out value and shown.")
                with self.compiler.at(*path, "name"):
                    if name in self.vocabulary.facts["pc"] or name in self.vocabulary.reserved:
                        raise Fault(f"Every sheet already has {name}; choose another name.")
                    self._claim(
                        "meter", name, self.book.meters, Meter(self.rule.id, name, spec, start, low, high)
                    )

    def _traits_and_keys(self) -> None:
        expression, scope = self.compiler.expression, self.scope(["pc", "item"])
        for place, trait in enumerate(self.rule.trait):
            path, kind = ("trait", place), kind_for(trait)
            applies = expression((*path, "applies"), trait.applies, scope, "flag")
            default = constant(BLANK[kind])
            if trait.default is not None:
                default = expression((*path, "default"), trait.default, scope, kind)
            with self.compiler.at(*path, "name"):
                if (
                    f"item.{trait.name}" in self.vocabulary.facts["item"]
                    or trait.name in self.vocabulary.reserved
                ):
                    raise Fault(f"Every item already has {trait.name}; choose another name.")
                self._claim(
                    "trait", trait.name, self.book.traits, Trait(self.rule.id, trait, applies, default)
                )
        for place, key in enumerate(self.rule.key):
            with self.compiler.at("key", place, "verbs"):
                verbs = [choose("verb", verb, self.vocabulary.verbs) for verb in key.verbs]
                self._claim("key", key.name, self.book.keys, key.model_copy(update={"verbs": verbs}))

    def _conditions(self) -> None:
        compiler = self.compiler
        for place, spec in enumerate(self.rule.condition):
            for name, stat in per_stat(spec.name, spec.per, self.vocabulary.stats, "-"):
                path = ("condition", place)
                with compiler.at(*path):
                    if spec.of == "npc" and "foe" not in self.vocabulary.facts:
                        raise Fault("This game has no NPCs.")
                    if spec.per == "thing" and spec.starts is not None:
                        raise Fault("A condition for each thing cannot start by itself; remove `starts`.")
                    scope = self.scope(["pc" if spec.of == "pc" else "foe"], stat)
                    if spec.of == "npc":
                        compiler.facts_read = self.book.facts_read_by_foes
                    starts, ends = (
                        None if source is None else compiler.expression((*path, key), source, scope, "flag")
                        for key, source in (("starts", spec.starts), ("ends", spec.ends))
                    )
                    lasts = self._fixed_text((*path, "lasts"), spec.lasts, check_lasts) if spec.lasts else ""
                    help = self._fixed_text((*path, "help"), spec.help, str, stat)
                    condition = Condition(
                        self.rule.id, name, spec.name, help, spec.of, spec.per == "thing", starts, ends, lasts
                    )
                    self._claim("condition", name, self.book.conditions, condition)
                    if starts or ends:
                        self.book.automatic.setdefault(spec.of, []).append(condition)
                self._feature("condition", name, place, spec, stat)

    def _timers(self) -> None:
        def period(text: str) -> int:
            if (seconds := read_duration("every", text)) < 1:
                raise Fault("A timer needs 1s or more.")
            return seconds

        for place, spec in enumerate(self.rule.timer):
            path = ("timer", place)
            every = self._fixed_text((*path, "every"), spec.every, period)
            when = self.compiler.expression((*path, "when"), spec.when, self.scope(["pc"]), "flag")
            effects = self.compiler.effects((*path, "effect"), spec.effect, inside="tick")
            if every:
                with self.compiler.at(*path, "name"):
                    timer = Timer(
                        self.rule.id, spec.name, period(every), when, tuple((e, None) for e in effects)
                    )
                    self._claim("timer", spec.name, self.book.timers, timer)

    def _fixed_text(
        self, path: tuple[str | int, ...], source: str, check: Callable[[str], object], stat: str = ""
    ) -> str:
        """Text that may use the rule's parameters and nothing else."""
        scope: dict[str, Fact] = (
            {name: fact for name, fact in self.scope([], stat).items() if fact.constant}
            if "{" in source
            else {}
        )
        return str(self.compiler.text(path, source, scope, check).read(Scene()))

    def _features(self, kind: FeatureKind, specs: Sequence[Feature]) -> None:
        for place, spec in enumerate(specs):
            self._feature(kind, word(spec.name), place, spec)

    def _feature(self, kind: FeatureKind, name: str, place: int, spec: Feature, stat: str = "") -> None:
        self.compiler.facts_read = self.book.reads.setdefault((kind, name), set())
        effects = self.compiler.effects((kind, place, "effect"), spec.effect, stat, "", 1, **OWNER_FACTS)
        self.book.features.setdefault((kind, name), []).extend(effects)
        self.compiler.facts_read = self.book.reads[None]
