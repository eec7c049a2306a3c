"""Make a lane's move by walking its tree, and remember how it came out if it can come out so again."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints, lanes, packing
from houserule.lab.traced.kernel import recalling as r
from houserule.lab.traced.kernel.arrays import part
from houserule.lab.traced.kernel.hashing import COUNT, number_of
from houserule.lab.traced.kernel.lanes import HARMS, SEAT_BITS, move_of, seat_of, slot_of, spread_out, take_in
from houserule.lab.traced.kernel.lots import ONWARD, STILL, one_of, stepped
from houserule.lab.traced.kernel.moves import descend, write
from houserule.lab.traced.kernel.packing import REST, rest_of
from houserule.lab.traced.kernel.recalling import (
    come_out,
    home_of,
    is_case,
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
    is_fair = nodes[node + 2] == r.FACES and not nodes[node + 4]
    for face in range(r.FACES * is_fair):
        is_fair &= cuts[nodes[node + 1] + face] == face / r.FACES
    return bool(is_fair)


def note_trail(nodes: Ints, cuts: Floats, work: Ints, memory: Ints) -> None:
    """It goes FURTHER unless it picks as the task in hand does, or not at all, and then rolls a d20 at most."""
    is_drawn, has_picked = memory[r.PICKS] != STILL, bool(memory[r.FIXED])
    work[FURTHER] |= work[k.STEPS] == k.LONGEST_TRAIL
    for step in range(work[k.STEPS]):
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


def case_for(memory: Ints, task: int, one: int, other: int) -> Ints:
    """Where it is kept, or else the empty place where it would be."""
    at = home_of(task, one, other)
    while memory[at] and not is_case(part(memory, at), task, one, other):
        at = at + r.CASE if at + r.CASE < r.OUTCOMES else r.CASES
    return part(memory, at)


def remember(nodes: Ints, data: Ints, memory: Ints, case: Ints, outcome: Ints, roll: int, face: int) -> None:
    """For every face that leads the same way."""
    number = number_of(outcome, r.OUTCOME, part(memory, r.OUTCOMES), part(memory, r.OUTCOME_INDEX))
    children = part(data, nodes[roll + 3])
    for each in range(r.FACES):
        if not outcome_of(case, each) and (not roll or children[each] == children[face]):
            case[r.BY_FACE + (each >> 2)] |= number << 16 * (each & 3)


def is_stirred(rests: Ints, task: int, before: int, word: int) -> bool:
    """Whether its lane must be recounted."""
    was, now = rest_of(rests, before), rest_of(rests, word)
    was_due = packing.NOT_DUE if move_of(task) == k.SETTLE else rests[packing.DUE + (before >> REST)]
    is_changed = was[k.GROUP] != now[k.GROUP] or was[k.FLAGS] != now[k.FLAGS]
    return bool(is_changed or rests[packing.DUE + (word >> REST)] < was_due)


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
    rests, seats, touched = (
        part(memory, r.RESTS),
        start[k.END] // k.WIDTH - 2,
        touched_by(memory, task, start),
    )
    actor, other, drawn = task & SEAT_BITS, task >> lanes.OTHER & SEAT_BITS, lane[lanes.DRAWN]
    second = second_in(lane, memory[r.PICKS], memory[r.COUNTED], memory[r.LISTED]) + memory[r.FIXED]
    face = one_of(stepped(drawn, stepped(memory[r.PICKS], ONWARD)), r.FACES)
    one, two, own_harms, other_harms = lane[actor], lane[second], lane[actor + HARMS], lane[second + HARMS]
    case = case_for(memory, task, one & (touched[0] | -1 << REST), two & (touched[1] | -1 << REST))
    if outcome_of(case, face):
        at = r.OUTCOMES + r.OUTCOME * outcome_of(case, face)
        come_out(part(memory, at), lane, actor, second, reached)
        return at

    memory[r.WALKED] += 1
    spread_out(rests, lane, seats, cells)
    recount(cells, work)
    cells[k.TURN], work[k.MOVE], work[k.DRAWN], work[k.DEPTH] = task >> lanes.PLACE, move_of(task), drawn, 0
    work[k.ACTOR], work[k.OTHER] = slot_of(actor), slot_of(other) if other else 0
    leaf = descend(nodes, data, cuts, branches, cells, work, cuts, False, True)
    at = nodes[max(leaf, 0) + 1]
    is_late = at and data[at + 3] and move_of(task) != k.BEGIN
    if leaf < 0 or nodes[leaf + 2] & k.REORDER or is_late or (at and data[at + 2] + data[at + 3] > 8):
        return 0
    work[TOUCHED] = work[TOUCHED + 1] = work[WRITTEN] = work[ROLL] = 0
    work[FURTHER], lane[lanes.DRAWN], reached[nodes[leaf + 3]] = nodes[leaf + 4], work[k.DRAWN], 1
    note_trail(nodes, cuts, work, memory)
    if at:
        note_leaf(data, at, work)
        write(data, at, cells, work)
    fits, outcome = not work[WRITTEN] & 3, part(memory, r.SPARE)
    for cell in range(r.OUTCOME):
        outcome[cell] = 0
    for seat in range(lanes.SEATS, lanes.SEATS + 2 * seats, 2):
        if work[WRITTEN] >> slot_of(seat) // k.WIDTH & 1:
            before = lane[seat]
            fits &= take_in(rests, lane, seat, cells, start)
            outcome[r.MORE] |= is_stirred(rests, task, before, lane[seat])
    outcome[r.MORE] |= move_of(task) == k.SETTLE and is_stirred(rests, task, one, lane[actor])
    for place in range(work[k.DEPTH] // 3):
        move, by, on = work[k.STACK + 3 * place], work[k.STACK + 3 * place + 1], work[k.STACK + 3 * place + 2]
        fits &= by >= k.FIRST and move < r.MOST_MOVES
        seated = move << lanes.MOVE | (seat_of(on) if on >= k.FIRST else 0) << lanes.OTHER | seat_of(by)
        outcome[r.QUEUES + place] = task >> lanes.PLACE << lanes.PLACE | seated
        outcome[r.MORE] += 2
    has_room = memory[r.KNOWN] < 1 << r.CASE_BITS - 1 and memory[r.OUTCOME_INDEX + COUNT] < r.MOST_OUTCOMES
    if fits and has_room and not work[FURTHER]:
        outcome[0], outcome[HARMS] = lane[actor] - one, lane[actor + HARMS] - own_harms
        if second != actor:
            outcome[r.SECOND], outcome[r.SECOND + HARMS] = (
                lane[second] - two,
                lane[second + HARMS] - other_harms,
            )
        outcome[r.STEP], outcome[r.REMARKS] = STILL, nodes[leaf + 3]
        while stepped(drawn, outcome[r.STEP]) != work[k.DRAWN]:
            outcome[r.STEP] = stepped(outcome[r.STEP], ONWARD)
        touched[0] |= work[TOUCHED]
        touched[1] |= work[TOUCHED + 1]
        one, two = one & (touched[0] | -1 << REST), two & (touched[1] | -1 << REST)
        case = case_for(memory, task, one, two)
        memory[r.KNOWN] += not case[0]
        case[0], case[1], case[2] = task, one, two
        remember(nodes, data, memory, case, outcome, work[ROLL], face)
    return r.SPARE if fits else 0
