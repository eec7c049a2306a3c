"""A slot as one word: a byte for each of its first few numbers, and above those the number of all the rest.

The rest has its conditions' endings counted from now, so the same word comes up in any round.
"""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Ints
from houserule.lab.traced.kernel.arrays import copy, part
from houserule.lab.traced.kernel.hashing import COUNT, PLACES, number_of

BYTES = 5
REST = 8 * BYTES
MOST_RESTS = 1 << 12
# `rests` has for each the place in this round from which a condition is DUE, and what to add to its word for
# a round LATER. Then come their rows, and their index.
DUE, LATER, ROWS = 0, MOST_RESTS, 2 * MOST_RESTS
INDEX = ROWS + MOST_RESTS * k.WIDTH
ANY_TIMED = INDEX + PLACES + 4 * MOST_RESTS
RESTS = ANY_TIMED + 1
NOT_DUE, UNKNOWN = 1 << 32, 1
# In place of a word, for a slot that has none.
NO_WORD = -1
# With any of these, a turn concerns more than its actor and the conditions that run out.
RESTLESS = k.WATCHES | k.TICKS | k.OPENS_TURN | k.ENDS_TURN | k.STARTS_ROUND


def rest_of(rests: Ints, word: int) -> Ints:
    return part(rests, ROWS + (word >> REST) * k.WIDTH)


def unpack(rests: Ints, word: int, clock: int, slot: Ints) -> None:
    copy(slot, rest_of(rests, word), k.WIDTH)
    for byte in range(BYTES):
        slot[k.NUMBERS + byte] += word >> 8 * byte & 255
    for pair in range(slot[k.TIMED]):
        slot[k.ENDINGS + 2 * pair] += clock


def pack(rests: Ints, clock: int, slot: Ints) -> int:
    """It leaves only the rest in the slot."""
    if slot[k.FLAGS] & RESTLESS or rests[INDEX + COUNT] == MOST_RESTS:
        return NO_WORD
    word, due = 0, NOT_DUE
    slot[k.NEXT] = slot[k.TAKEN] = slot[k.DEALT] = slot[k.SUFFERED] = 0
    for cell in range(k.NUMBERS, k.NUMBERS + BYTES):
        if not (slot[cell] >> 8 or k.ENDINGS <= cell < k.ENDINGS + 2 * slot[k.TIMED]):
            word |= slot[cell] << 8 * (cell - k.NUMBERS)
            slot[cell] = 0
    for pair in range(k.ENDINGS, k.ENDINGS + 2 * slot[k.TIMED], 2):
        slot[pair] -= clock
        if slot[pair] <= 0:
            due = min(due, 0 if slot[pair] else slot[pair + 1])
    known = rests[INDEX + COUNT]
    rest = number_of(slot, k.WIDTH, part(rests, ROWS), part(rests, INDEX))
    if rest == known:
        rests[DUE + rest], rests[LATER + rest] = due, UNKNOWN if slot[k.TIMED] else 0
        rests[ANY_TIMED] |= slot[k.TIMED]
    return rest << REST | word


def a_round_later(rests: Ints, word: int, spare: Ints) -> int:
    if rests[LATER + (word >> REST)] == UNKNOWN:
        unpack(rests, word, 0, spare)
        later = pack(rests, k.ROUND_SECONDS, spare)
        if later == NO_WORD:
            return NO_WORD
        rests[LATER + (word >> REST)] = later - word
    step: int = rests[LATER + (word >> REST)]
    return word + step
