"""Make a move in many lanes at once, as it came out when it was made before.

How it comes out follows from the task, a few numbers of two characters, and a d20. Each step is done for all
the lanes before the next, which lets a processor work on several at once.
"""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Ints, lanes, packing
from houserule.lab.traced.kernel.arrays import expect, part
from houserule.lab.traced.kernel.hashing import PLACES, hashed
from houserule.lab.traced.kernel.lanes import HARMS, SEAT_BITS, move_of, slot_of
from houserule.lab.traced.kernel.lots import ONWARD, STILL, one_of, stepped

LANES, FACES = 96, 20
# A case is a task and two words, and then in 16 bits for each face the number of its outcome, or 0.
CASE, BY_FACE, CASE_BITS = 8, 3, 17
# An outcome has what to add to the actor's seat and to the second's, and a step for the lots. MORE is twice
# the count of the tasks that it QUEUES, plus 1 if the lane must be recounted. If that is only because someone
# FALLS, their seat is given.
SECOND, STEP, MORE, FALLS, QUEUES, OUTCOME = 2, 4, 5, 6, 7, 16
MOST_CASES, MOST_OUTCOMES, MOST_MOVES = 1 << CASE_BITS - 1, 1 << 14, 1 << 12

# `memory` has whether foes pick AT_RANDOM, how many cases are KNOWN, and what the lanes have SAVED over
# playing days one by one. That is counted in moves, and a walk or a day that is given up costs so many.
AT_RANDOM, KNOWN, SAVED = range(3)
WALK, LOST_DAY, MOST_LOSS = 8, 256, 300_000
# How the task in hand finds its second character: a step for the lots, the cells of a lane that count and
# list the candidates, and a seat to add to that.
PICKS, COUNTED, LISTED, FIXED = range(3, 7)
# Lists, each with room for all the lanes.
WAITING, MOVING, SECONDS, FOUND, UNFINISHED, EXPIRING, TOUCHED = range(8, 8 + 7 * LANES, LANES)
# TOUCHED has, for an NPC's move and for a PC's, the bytes that it has ever touched in each of two words.
SPARE = TOUCHED + 4 * MOST_MOVES
MODEL = SPARE + OUTCOME
FIRST_LANE = MODEL + lanes.LANE
CASES = FIRST_LANE + LANES * lanes.LANE
OUTCOMES = CASES + (CASE << CASE_BITS)
OUTCOME_INDEX = OUTCOMES + MOST_OUTCOMES * OUTCOME
RESTS = OUTCOME_INDEX + (PLACES + 4 * MOST_OUTCOMES + 7 & -8)
MEMORY = RESTS + packing.RESTS


def take_in_hand(memory: Ints, task: int, start: Ints) -> None:
    """Most who attack pick one enemy. Any other way of picking is found out when the move is walked."""
    actor, other = task & SEAT_BITS, task >> lanes.OTHER & SEAT_BITS
    step, counted, listed, fixed = STILL, lanes.NOTHING, lanes.NOTHING, 0
    if other or not move_of(task) & 1:
        fixed = other if other else actor
    elif start[slot_of(actor) + k.GROUP] != k.FOE:
        listed = lanes.FOE
    elif memory[AT_RANDOM]:
        step, counted, listed = ONWARD, lanes.PARTY, lanes.PARTY_LIST
    else:
        listed = lanes.PARTY_LIST
    memory[PICKS], memory[COUNTED], memory[LISTED], memory[FIXED] = step, counted, listed, fixed


def touched_by(memory: Ints, task: int, start: Ints) -> Ints:
    is_pc = (start[slot_of(task & SEAT_BITS) + k.FLAGS] & k.IS_PC) != 0
    return part(memory, TOUCHED + 4 * move_of(task) + 2 * is_pc)


def second_in(lane: Ints, picks: int, counted: int, listed: int) -> int:
    seat: int = lane[listed + one_of(stepped(lane[lanes.DRAWN], picks), lane[counted])]
    return seat


def key_of(word: int, touched: int) -> int:
    """Without the bytes that its move has never touched."""
    return word & (touched | -1 << packing.REST)


def home_of(task: int, one: int, other: int) -> int:
    """Where a case is kept, unless another got there first."""
    return CASES + CASE * (hashed(hashed(hashed(0, task), one), other) >> 63 - CASE_BITS)


def is_case(case: Ints, task: int, one: int, other: int) -> bool:
    return not (case[0] ^ task | case[1] ^ one | case[2] ^ other)


def outcome_of(case: Ints, face: int) -> int:
    number: int = case[BY_FACE + (face >> 2)] >> 16 * (face & 3) & 0xFFFF
    return number


def come_out(outcome: Ints, lane: Ints, actor: int, second: int) -> None:
    lane[actor] += outcome[0]
    lane[actor + HARMS] += outcome[HARMS]
    lane[second] += outcome[SECOND]
    lane[second + HARMS] += outcome[SECOND + HARMS]
    lane[lanes.DRAWN] = stepped(lane[lanes.DRAWN], outcome[STEP])


def recall(memory: Ints, task: int, touched: Ints, moving: int) -> int:
    """Returns how many of those MOVING are UNFINISHED. Their TASK is then their outcome, which may be 0."""
    actor, picks, counted, listed = task & SEAT_BITS, memory[PICKS], memory[COUNTED], memory[LISTED]
    own, others, fixed = key_of(-1, touched[0]), key_of(-1, touched[1]), memory[FIXED]
    for each in range(moving):
        lane = part(memory, memory[MOVING + each])
        second = memory[SECONDS + each] = second_in(lane, picks, counted, listed) + fixed
        home = memory[FOUND + each] = home_of(task, lane[actor] & own, lane[second] & others)
        expect(memory, home)
    rolls, unfinished, memory[SAVED] = stepped(picks, ONWARD), 0, memory[SAVED] + moving
    for each in range(moving):
        at = memory[UNFINISHED + unfinished] = memory[MOVING + each]
        lane, case, second = part(memory, at), part(memory, memory[FOUND + each]), memory[SECONDS + each]
        is_known = is_case(case, task, lane[actor] & own, lane[second] & others)
        number = is_known * outcome_of(case, one_of(stepped(lane[lanes.DRAWN], rolls), FACES))
        outcome = part(memory, OUTCOMES + OUTCOME * number)
        come_out(outcome, lane, actor, second)
        lane[lanes.TASK] = number
        unfinished += (outcome[MORE] | lane[lanes.DEPTH]) != 0
    return unfinished
