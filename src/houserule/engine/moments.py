"""Let effects act when something happens.

All the effects of one moment read the state as it was before any of them acted, so their order cannot matter.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

from houserule import limits
from houserule.dice.notation import parse
from houserule.engine.hooks import evaluate, failure, label, overwork, read
from houserule.refusal import Refusal
from houserule.rulebook.book import Acting, Effect, Source
from houserule.rulebook.vocabulary import Scene

if TYPE_CHECKING:
    from houserule.engine.sheet import Sheet

# Acting costs about this much more than reading a fact.
_STEP_WORK = 100


class Step(NamedTuple):
    """An effect that is about to act."""

    effect: Effect
    source: Source | None
    value: Any
    scene: Scene

    def mark(self, natural: int | None) -> str:
        """Steps with equal marks do the same. What a step reads only when it acts may hang on the die."""
        reads_later = self.effect.then or self.effect.lasts
        return f"{self.effect.order} {self.value} {self.scene.get('item_id')} {reads_later and natural}"


def plan(sheet: "Sheet[Any]", acting: Acting, scene: Scene) -> list[Step]:
    steps = []
    for effect, source in acting:
        scenes = [scene]
        if effect.per_item:
            scenes = [Scene(scene, item=item, item_id=id) for id, item in sheet.base.items.items()]
        for each in scenes:
            if (value := evaluate(sheet.play, effect, source, each)) is not None:
                steps.append(Step(effect, source, value, each))
    return steps


def perform(sheet: "Sheet[Any]", steps: list[Step], times: int = 1) -> None:
    """`times` stands for that many repeats, at the cost of one."""
    play = sheet.play
    for step in steps:
        play.depth += 1
        if play.depth > limits.TRIGGER_DEPTH:
            raise failure(
                step.effect.rule, f"its effects set each other off more than {limits.TRIGGER_DEPTH} deep"
            )
        _charge(sheet, step)
        told, before = len(play.lines), sheet.base
        _act(sheet, step, times)
        if step.effect.secret:
            play.keep_secret(told)
        elif sheet.base is not before and not _is_bookkeeping(sheet, step.effect):
            play.applied[step.effect.rule] = None
        play.depth -= 1


def _charge(sheet: "Sheet[Any]", step: Step) -> None:
    play, rule = sheet.play, step.effect.rule
    work = _STEP_WORK + (len(parse(step.value).sides) if step.effect.verb == "roll" else len(str(step.value)))
    play.work_left -= work
    play.acted[rule] = play.acted.get(rule, 0) + work
    if play.work_left < 0:
        raise overwork(play, rule)


def _is_bookkeeping(sheet: "Sheet[Any]", effect: Effect) -> bool:
    meter = sheet.play.book.meters.get(effect.target)
    return effect.verb == "meter" and meter is not None and meter.spec.shown == "none"


def _act(sheet: "Sheet[Any]", step: Step, times: int) -> None:
    effect, source, value, scene = step
    play, why = sheet.play, label(effect, source)
    match effect.verb:
        case "meter" if sheet.has_meter(effect.target):
            # The stored value: bounds that this command has moved apply to the sum, not to its start.
            so_far = sheet.base.meters.get(effect.target, sheet.meter(effect.target))
            sheet.set_meter(effect.target, so_far + value * times if effect.adds else value, why)
        case "trait" if (
            item := sheet.base.items.get(scene.get("item_id"))
        ) and effect.target in play.book.traits:
            changed = sheet.trait(item, effect.target) + value * times if effect.adds else value
            sheet.set_trait(scene["item_id"], effect.target, changed, why)
        case "gain" if effect.target in play.book.conditions:
            sheet.gain(effect.target, read(play, effect.rule, effect.lasts, scene) if effect.lasts else None)
        case "lose":
            sheet.lose_all(effect.target)
        case "restart":
            sheet.restart(effect.target)
        case "damage":
            sheet.harm(max(0, int(value * times)), effect.target, why)
        case "roll":
            if times > 1:
                raise Refusal(
                    f"{effect.rule} rolls dice too often for so long a time; wait in shorter steps."
                )
            die = play.roll(parse(value), sheet)
            sheet.say(f"{sheet.name} rolls {value} for {why}: {die}.")
            perform(sheet, plan(sheet, tuple((then, source) for then in effect.then), Scene(scene, die=die)))
        case "intrusion":
            play.intrusion = True
            sheet.say(f"Free GM intrusion: {value} ({why}).")
        case "say":
            sheet.say(value)
        case "warn" if effect.secret:
            play.whisper(value)
        case "warn":
            play.warn(f"{value.rstrip('.')} ({why}).")
