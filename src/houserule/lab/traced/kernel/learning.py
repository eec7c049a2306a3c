"""Make a lane's move by walking its tree, and remember how it came out if it can come out so again."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints, lanes, packing
from houserule.lab.traced.kernel import recalling as r
from houserule.lab.traced.kernel.arrays import part
from houserule.lab.traced.kernel.hashing import COUNT, number_of
from houserule.lab.traced.kernel.lanes import (
    HARMS,
    SEAT_BITS,
    move_of,
    seat_of,
    seats_in,
    slot_of,
    spread_out,
    take_in,
)
from houserule.lab.traced.kernel.lots import ONWARD, STILL, one_of, stepped
from houserule.lab.traced.kernel.moves import descend, lead_alike, write
from houserule.lab.traced.kernel.packing import REST, rest_of
from houserule.lab.traced.kernel.recalling import (
    come_out,
    home_of,
    is_case,
    key_of,
    outcome_of,
    second_in,
    touched_by,
)
from houserule.lab.traced.kernel.turns import recount

# What a walk has shown, in `work`: the bytes that it touched in each word, whether it went FURTHER than
# those two characters, by bit the slots that it has WRITTEN, and the node of its roll.
TOUCHED, FURTHER, WRITTEN, ROLL = k.NOTED, k.NOTED + 2, k.NOTED + 3, k.NOTED + 4


def note_cell(work: Ints, register: int, offset: int) -> None:
    if not register:
        work[FURTHER] |= offset >= k.FIRST
    elif k.NUMBERS <= offset < k.NUMBERS + packing.BYTES:
        work[TOUCHED + (register != k.ACTOR)] |= 255 << 8 * (offset - k.NUMBERS)


def note_written(work: Ints, register: int, offset: int) -> None:
    note_cell(work, register, offset)
    work[WRITTEN] |= 1 << (work[register] + offset) // k.WIDTH


def note_leaf(data: Ints, at: int, work: Ints) -> None:
    sums, changes = data[at], data[at + 1]
    for row in range(at + 4, at + 4 + 9 * sums, 9):
        note_written(work, data[row], data[row + 1])
        note_cell(work, data[row + 3], data[row + 4])
        note_cell(work, data[row + 6], data[row + 7])
    for row in range(at + 4 + 9 * sums, at + 4 + 9 * sums + 4 * changes, 4):
        note_written(work, data[row], data[row + 1])


def is_d20(nodes: Ints, cuts: Floats, node: int) -> bool:
    is_fair = nodes[node + 2] == r.FACES
    for face in range(r.FACES * is_fair):
        is_fair &= cuts[nodes[node + 1] + face] == face / r.FACES
    return bool(is_fair)


def note_trail(nodes: Ints, cuts: Floats, work: Ints, memory: Ints) -> None:
    """It goes FURTHER unless it picks as the task in hand does, if at all, and then rolls a d20 at most."""
    is_drawn, has_picked = memory[r.PICKS] != STILL, bool(memory[r.FIXED])
    work[FURTHER] |= work[k.STEPS] == k.LONGEST_TRAIL
    for step in range(work[k.STEPS]):
        if work[FURTHER]:
            return
        node = work[k.TRAIL + step]
        if nodes[node] == k.PICK:
            is_usual = nodes[node + 1] == (memory[r.LISTED] == lanes.FOE) and nodes[node + 2] == is_drawn
            work[FURTHER] |= has_picked or work[ROLL] != 0 or not is_usual
            has_picked = True
        elif nodes[node] == k.ROLL:
            work[FURTHER] |= work[ROLL] != 0 or (is_drawn and not has_picked) or not is_d20(nodes, cuts, node)
            work[ROLL] = node
        else:
            note_cell(work, nodes[node + 1], nodes[node + 2])
            if nodes[node] == k.SUM:
                note_cell(work, nodes[node + 4], nodes[node + 5])


def case_for(memory: Ints, task: int, touched: Ints, one: int, other: int) -> Ints:
    """Where the case of these two words is kept, or else the empty place where it would be.

    One that is away from home changes places with the one there, so that common cases are found at once.
    """
    one, other = key_of(one, touched[0]), key_of(other, touched[1])
    at = home = home_of(task, one, other)
    while memory[at] and not is_case(part(memory, at), task, one, other):
        at = at + r.CASE if at + r.CASE < r.OUTCOMES else r.CASES
    if not memory[at]:
        return part(memory, at)
    for cell in range(r.CASE * (at != home)):
        memory[at + cell], memory[home + cell] = memory[home + cell], memory[at + cell]
    return part(memory, home)


def remember(nodes: Ints, data: Ints, memory: Ints, case: Ints, roll: int, face: int) -> None:
    """The SPARE outcome, for every face that leads the same way."""
    number = number_of(
        part(memory, r.SPARE), r.OUTCOME, part(memory, r.OUTCOMES), part(memory, r.OUTCOME_INDEX)
    )
    for each in range(r.FACES):
        if not outcome_of(case, each) and (not roll or lead_alike(nodes, data, roll, each, face)):
            case[r.BY_FACE + (each >> 2)] |= number << 16 * (each & 3)


def note_stir(rests: Ints, outcome: Ints, task: int, seat: int, before: int, word: int) -> None:
    """Whether a change of this seat's word means that its lane must be recounted."""
    was, now = rest_of(rests, before), rest_of(rests, word)
    was_due = packing.NOT_DUE if move_of(task) == k.SETTLE else rests[packing.DUE + (before >> REST)]
    is_sooner = rests[packing.DUE + (word >> REST)] < was_due
    if is_sooner or was[k.GROUP] != now[k.GROUP] or was[k.FLAGS] != now[k.FLAGS]:
        falls = was[k.GROUP] != 0 and not (now[k.GROUP] or now[k.FLAGS] >> k.OPENER)
        outcome[r.FALLS] = seat * (falls and not (is_sooner or outcome[r.MORE]))
        outcome[r.MORE] = 1


def take_back(cells: Ints, work: Ints, memory: Ints, start: Ints, lane: Ints, task: int) -> bool:
    """What a walk has written and queued, into the lane and the SPARE outcome. Returns whether it fits."""
    rests, outcome, fits = part(memory, r.RESTS), part(memory, r.SPARE), not work[WRITTEN] & 3
    for cell in range(r.OUTCOME):
        outcome[cell] = 0
    for seat in range(lanes.SEATS, seat_of(start[k.END]), 2):
        before = lane[seat]
        if work[WRITTEN] >> slot_of(seat) // k.WIDTH & 1:
            fits &= take_in(rests, lane, seat, cells, start)
        if lane[seat] != before or seat == task & SEAT_BITS:
            note_stir(rests, outcome, task, seat, before, lane[seat])
    for place in range(work[k.DEPTH] // 3):
        move, by, on = work[k.STACK + 3 * place], work[k.STACK + 3 * place + 1], work[k.STACK + 3 * place + 2]
        fits &= by >= k.FIRST and move < r.MOST_MOVES
        seated = move << lanes.MOVE | (seat_of(on) if on >= k.FIRST else 0) << lanes.OTHER | seat_of(by)
        outcome[r.QUEUES + place] = task >> lanes.PLACE << lanes.PLACE | seated
        outcome[r.MORE] += 2
    return bool(fits)


def apply(nodes: Ints, data: Ints, reached: Ints, cells: Ints, work: Ints, leaf: int) -> None:
    reached[nodes[leaf + 3]] = 1
    work[FURTHER] |= nodes[leaf + 4]
    if nodes[leaf + 1]:
        note_leaf(data, nodes[leaf + 1], work)
        write(data, nodes[leaf + 1], cells, work)


def can_hold(nodes: Ints, data: Ints, leaf: int, move: int) -> bool:
    """Whether a lane can hold what it queues. What a turn's start queues last is last in a lane too."""
    if leaf < 0 or nodes[leaf + 2] & k.REORDER:
        return False
    at = nodes[leaf + 1]
    return not at or (
        data[at + 2] + data[at + 3] <= r.OUTCOME - r.QUEUES and (not data[at + 3] or move == k.BEGIN)
    )


def walk_for(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    memory: Ints,
    start: Ints,
    lane: Ints,
    task: int,
) -> bool:
    """Make the task in hand by its tree. Returns whether the lane can hold what it does."""
    actor, other = task & SEAT_BITS, task >> lanes.OTHER & SEAT_BITS
    spread_out(part(memory, r.RESTS), lane, seats_in(start), cells)
    recount(cells, work)
    cells[k.TURN], work[k.DRAWN], work[k.DEPTH] = task >> lanes.PLACE, lane[lanes.DRAWN], 0
    work[k.MOVE], work[k.ACTOR], work[k.OTHER] = move_of(task), slot_of(actor), slot_of(other) if other else 0
    leaf = descend(nodes, data, cuts, branches, cells, work, cuts, False, True)
    if not can_hold(nodes, data, leaf, move_of(task)):
        return False
    work[TOUCHED] = work[TOUCHED + 1] = work[WRITTEN] = work[ROLL] = work[FURTHER] = 0
    lane[lanes.DRAWN] = work[k.DRAWN]
    note_trail(nodes, cuts, work, memory)
    apply(nodes, data, reached, cells, work, leaf)
    leads_to_action = work[k.MOVE] == k.BEGIN and work[k.DEPTH] == 3 and work[k.STACK] == k.ACTION
    if leads_to_action and not (work[FURTHER] or work[ROLL] or nodes[leaf + 2]):
        # An action that picks nobody and rolls nothing, as when it queues several attacks, needs no task.
        work[k.MOVE] = k.ACTION
        leaf = descend(nodes, data, cuts, branches, cells, work, cuts, False, True)
        note_trail(nodes, cuts, work, memory)
        is_quiet = can_hold(nodes, data, leaf, k.ACTION) and not (work[FURTHER] or work[ROLL])
        work[FURTHER] = work[ROLL] = 0
        if is_quiet:
            work[k.DEPTH] = 0
            apply(nodes, data, reached, cells, work, leaf)
    return take_back(cells, work, memory, start, lane, task)


def learn(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    memory: Ints,
    start: Ints,
    lane: Ints,
    task: int,
) -> int:
    """Make the task in hand. Returns where in `memory` its outcome is, or 0 if the lane cannot hold that."""
    actor, drawn, touched = task & SEAT_BITS, lane[lanes.DRAWN], touched_by(memory, task, start)
    second = second_in(lane, memory[r.PICKS], memory[r.COUNTED], memory[r.LISTED]) + memory[r.FIXED]
    face = one_of(stepped(drawn, stepped(memory[r.PICKS], ONWARD)), r.FACES)
    one, other, own_harms, other_harms = lane[actor], lane[second], lane[actor + HARMS], lane[second + HARMS]
    known = outcome_of(case_for(memory, task, touched, one, other), face)
    if known:
        come_out(part(memory, r.OUTCOMES + r.OUTCOME * known), lane, actor, second)
        return r.OUTCOMES + r.OUTCOME * known

    memory[r.SAVED] -= r.WALK
    if not walk_for(nodes, data, cuts, branches, reached, cells, work, memory, start, lane, task):
        return 0
    is_full = memory[r.KNOWN] == r.MOST_CASES or memory[r.OUTCOME_INDEX + COUNT] == r.MOST_OUTCOMES
    if is_full or work[FURTHER]:
        return r.SPARE
    outcome = part(memory, r.SPARE)
    outcome[0], outcome[HARMS] = lane[actor] - one, lane[actor + HARMS] - own_harms
    if second != actor:
        outcome[r.SECOND], outcome[r.SECOND + HARMS] = (
            lane[second] - other,
            lane[second + HARMS] - other_harms,
        )
    outcome[r.STEP] = STILL
    while stepped(drawn, outcome[r.STEP]) != lane[lanes.DRAWN]:
        outcome[r.STEP] = stepped(outcome[r.STEP], ONWARD)
    touched[0] |= work[TOUCHED]
    touched[1] |= work[TOUCHED + 1]
    case = case_for(memory, task, touched, one, other)
    memory[r.KNOWN] += not case[0]
    case[0], case[1], case[2] = task, key_of(one, touched[0]), key_of(other, touched[1])
    remember(nodes, data, memory, case, work[ROLL], face)
    return r.SPARE
