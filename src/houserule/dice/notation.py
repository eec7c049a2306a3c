"""Dice as people write them: `2d6 + 1`, `4d6kh3`, `2d20kl1`, `d%`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from houserule import limits
from houserule.refusal import Refusal
from houserule.words import quoted

_TERM = re.compile(r" ?((?:[+-] ?){0,2})(?:([0-9]*) ?d ?([0-9]+|%)(?: ?(k[hl]?) ?([0-9]*))?|([0-9]+))")


class Term(NamedTuple):
    """`number` dice alike, of which the `keep` highest (or lowest) count."""

    number: int
    sides: int
    keep: int
    lowest: bool = False
    sign: int = 1


class Formula(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    constant: int
    # The size of each die, in the order rolled.
    sides: tuple[int, ...]
    highest: int

    def total(self, faces: Sequence[int]) -> int:
        total, start = self.constant, 0
        for term in self.terms:
            ranked = sorted(faces[start : start + term.number], reverse=not term.lowest)
            total += term.sign * sum(ranked[: term.keep])
            start += term.number
        return total


@lru_cache(maxsize=512)
def parse(text: str) -> Formula:
    plain = " ".join(text.casefold().replace("−", "-").split())
    terms: list[Term] = []
    constant = position = 0
    for _ in range(limits.DICE_TERMS):
        found = _TERM.match(plain, position)
        if not found or (position and not found[1]):
            raise Refusal(f"{quoted(text)} is not dice; write them like d20, 2d6+1 or 4d6kh3.")
        signs, number, sides, keeps, keep, whole = found.groups()
        sign = -1 if signs.count("-") == 1 else 1
        if whole:
            constant += sign * _within("A number in dice", whole, 0, limits.NUMBER)
        else:
            count = _within("The number of dice", number or "1", 1, limits.DICE_COUNT)
            size = _within("A die's sides", "100" if sides == "%" else sides, 1, limits.DICE_SIDES)
            kept = _within("The dice kept", keep or "1", 1, count) if keeps else count
            terms.append(Term(count, size, kept, keeps == "kl", sign))
        position = found.end()
        if position == len(plain):
            dice = tuple(term.sides for term in terms for _ in range(term.number))
            highest = constant + sum(term.keep * (term.sides if term.sign > 0 else -1) for term in terms)
            return Formula(plain.replace(" ", ""), tuple(terms), constant, dice, highest)
    raise Refusal(f"Dice can have {limits.DICE_TERMS} terms at most.")


def _within(what: str, digits: str, low: int, high: int) -> int:
    if len(digits) > 12 or not low <= int(digits) <= high:
        raise Refusal(f"{what} must be from {low} to {high}, not {digits[:30]}.")
    return int(digits)
