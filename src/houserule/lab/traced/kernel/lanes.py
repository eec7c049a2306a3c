"""A lane is a fight in few words: who stands, who is to do what, and a packed slot for each character."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Ints, packing
from houserule.lab.traced.kernel.arrays import part
from houserule.lab.traced.kernel.packing import NO_WORD, NOT_DUE, REST, pack, rest_of, unpack

MOST_SEATS, DEEPEST = 24, 28
# The cell NOTHING holds 0. FOE is the first foe who stands, and PARTY counts those in the PARTY_LIST.
NOTHING, DRAWN, TASK, DEPTH, DUE, FOE, PARTY, PCS = range(8)
# A seat has a word, and then the damage that is suffered with, above that, the damage that is dealt.
SEATS, HARMS, DEALT = 8, 1, 32
PARTY_LIST = SEATS + 2 * MOST_SEATS
# By rank, the task with which each turn begins.
ORDER = PARTY_LIST + MOST_SEATS
# The day's number is counted from 1, and is 0 in a lane that is free.
DAY, ROUND, CLOCK, FELL, STACK = range(ORDER + MOST_SEATS, ORDER + MOST_SEATS + 5)
# An odd number of lines spreads the lanes over a processor's cache.
LANE = (STACK + DEEPEST + 7 | 8) & -8

# A task is its actor's seat and, from these bits on, its other's seat, its move and the place of the turn.
OTHER, MOVE, PLACE = 6, 12, 30
SEAT_BITS, MOVE_BITS = (1 << OTHER) - 1, (1 << PLACE - MOVE) - 1
NO_TURN = -1 << PLACE


def slot_of(seat: int) -> int:
    return k.FIRST + (seat - SEATS) * (k.WIDTH // 2)


def seat_of(slot: int) -> int:
    return SEATS + (slot - k.FIRST) // (k.WIDTH // 2)


def seats_in(cells: Ints) -> int:
    seats: int = (cells[k.END] - k.FIRST) // k.WIDTH
    return seats


def move_of(task: int) -> int:
    return task >> MOVE & MOVE_BITS


def is_on(lane: Ints) -> bool:
    return bool(lane[PCS] * lane[FOE])


def end_turns(lane: Ints, seats: int) -> None:
    lane[DUE] = NOT_DUE << PLACE
    for rank in range(seats):
        lane[ORDER + rank] = NO_TURN


def give_up(lane: Ints, seats: int) -> None:
    """The day is left to be played by itself."""
    lane[DAY] = lane[DEPTH] = lane[PCS] = 0
    end_turns(lane, seats)


def recount(rests: Ints, lane: Ints, seats: int) -> None:
    """It decides by arithmetic, since a processor cannot foresee who has fallen."""
    party = foe = groups = fallen = 0
    due = NOT_DUE
    for seat in range(SEATS, SEATS + 2 * seats, 2):
        rest = rest_of(rests, lane[seat])
        group = rest[k.GROUP]
        lane[PARTY_LIST + party] = seat
        party += group == k.PC
        foe = foe if foe else seat * (group == k.FOE)
        fallen |= 0 if group else rest[k.FLAGS]
        groups |= 1 << group
        due = min(due, rests[packing.DUE + (lane[seat] >> REST)])
    lane[PCS], lane[FOE], lane[DUE] = party, foe, due << PLACE
    lane[FELL] |= (fallen & k.IS_PC) != 0
    if groups & 1 << k.ALLY:
        for seat in range(SEATS, SEATS + 2 * seats, 2):
            lane[PARTY_LIST + party] = seat
            party += rest_of(rests, lane[seat])[k.GROUP] == k.ALLY
    lane[PARTY] = party
    if not is_on(lane):
        end_turns(lane, seats)
        return
    for rank in range(ORDER, ORDER + seats):
        opener = rest_of(rests, lane[lane[rank] & SEAT_BITS])[k.FLAGS] >> k.OPENER
        lane[rank] = lane[rank] & ~(MOVE_BITS << MOVE) | (opener << MOVE if lane[rank] >= 0 else 0)


def count_out(rests: Ints, lane: Ints, seats: int, fallen: int) -> None:
    """As `recount`, where all that has changed is that one has fallen, and has no more turns."""
    party, is_pc = 0, (rest_of(rests, lane[fallen])[k.FLAGS] & k.IS_PC) != 0
    for each in range(lane[PARTY]):
        seat = lane[PARTY_LIST + party] = lane[PARTY_LIST + each]
        party += seat != fallen
    lane[PARTY], lane[PCS], lane[FELL] = party, lane[PCS] - is_pc, lane[FELL] | is_pc
    while lane[FOE] and rest_of(rests, lane[lane[FOE]])[k.GROUP] != k.FOE:
        lane[FOE] = lane[FOE] + 2 if lane[FOE] + 2 < SEATS + 2 * seats else 0
    if not is_on(lane):
        end_turns(lane, seats)
        return
    for rank in range(ORDER, ORDER + seats):
        lane[rank] &= ~(MOVE_BITS << MOVE) if lane[rank] & SEAT_BITS == fallen else -1


def spread_out(rests: Ints, lane: Ints, seats: int, cells: Ints) -> None:
    """Into the cells of a fight, whose table and roster are those of its start."""
    cells[k.ROUND], cells[k.CLOCK], cells[k.FELL] = lane[ROUND], lane[CLOCK], lane[FELL]
    for seat in range(SEATS, SEATS + 2 * seats, 2):
        slot = part(cells, slot_of(seat))
        unpack(rests, lane[seat], lane[CLOCK], slot)
        slot[k.DEALT], slot[k.SUFFERED] = lane[seat + HARMS] >> DEALT, lane[seat + HARMS] & (1 << DEALT) - 1


def take_in(rests: Ints, lane: Ints, seat: int, cells: Ints, start: Ints) -> bool:
    """Whether that slot fits in the lane. Its character must not have changed sides."""
    slot = part(cells, slot_of(seat))
    fits = not (slot[k.DEALT] | slot[k.SUFFERED]) >> 16
    fits &= not slot[k.GROUP] or slot[k.GROUP] == start[slot_of(seat) + k.GROUP]
    lane[seat + HARMS] = slot[k.DEALT] << DEALT | slot[k.SUFFERED] if fits else 0
    word = pack(rests, lane[CLOCK], slot)
    lane[seat] = max(word, 0)
    return fits and word != NO_WORD
