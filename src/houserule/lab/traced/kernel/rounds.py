"""Play many fights side by side in lanes, round by round, while nothing in them is out of the ordinary."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints, lanes, packing
from houserule.lab.traced.kernel import recalling as r
from houserule.lab.traced.kernel.arrays import copy, part
from houserule.lab.traced.kernel.days import begin_day, end_fight
from houserule.lab.traced.kernel.hashing import COUNT, MASK, number_of
from houserule.lab.traced.kernel.lanes import (
    LANE,
    ORDER,
    SEATS,
    TASK,
    count_out,
    end_turns,
    give_up,
    is_on,
    move_of,
    recount,
    seat_of,
    seats_in,
    spread_out,
    take_in,
)
from houserule.lab.traced.kernel.learning import learn
from houserule.lab.traced.kernel.lots import STILL, stream_of
from houserule.lab.traced.kernel.moves import walk
from houserule.lab.traced.kernel.packing import NO_WORD, NOT_DUE, REST, a_round_later
from houserule.lab.traced.kernel.recalling import recall, take_in_hand, touched_by
from houserule.lab.traced.kernel.turns import reorder

# On a lane's stack, beneath what comes before a turn: the turn itself.
_THE_TURN = -1


def make_ready(memory: Ints) -> None:
    """Outcome 0 does nothing, and leaves its lane unfinished."""
    if not memory[r.OUTCOME_INDEX + COUNT]:
        memory[r.OUTCOME_INDEX + MASK] = 4 * r.MOST_OUTCOMES - 1
        memory[r.RESTS + packing.INDEX + MASK] = 4 * packing.MOST_RESTS - 1
        memory[r.SPARE + r.STEP], memory[r.SPARE + r.MORE] = STILL, -1
        number_of(part(memory, r.SPARE), r.OUTCOME, part(memory, r.OUTCOMES), part(memory, r.OUTCOME_INDEX))


def open_fight(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    rests: Ints,
    start: Ints,
    lane: Ints,
) -> bool:
    """Walk what comes before the first turn of a day that has begun. Returns whether the lane holds that."""
    seats = seats_in(start)
    while work[k.MOVE]:
        if walk(nodes, data, cuts, branches, reached, cells, work, cuts, False):
            return False
    fits = cells[k.ROSTER] == start[k.ROSTER] and cells[k.PHASE] == k.OPENING
    fits &= not (cells[k.TABLE + k.FLAGS] & k.PRESENT - 1 or cells[k.TABLE + k.TIMED])
    for cell in range(k.TABLE, k.FIRST):
        fits &= cells[cell] == start[cell]
    if not fits:
        return False
    cells[k.PHASE] = k.FIGHTING
    reorder(cells)
    end_turns(lane, seats)
    rank, slot = ORDER, cells[k.HEAD + k.NEXT]
    while slot:
        lane[rank] = cells[slot + k.PLACE] << lanes.PLACE | seat_of(slot)
        rank, slot = rank + 1, cells[slot + k.NEXT]
    lane[lanes.ROUND], lane[lanes.CLOCK], lane[lanes.FELL] = cells[k.ROUND], cells[k.CLOCK], cells[k.FELL]
    for seat in range(SEATS, SEATS + 2 * seats, 2):
        fits &= take_in(rests, lane, seat, cells, start)
    lane[lanes.DRAWN] = work[k.DRAWN]
    recount(rests, lane, seats)
    return bool(fits)


def pass_round(rests: Ints, lane: Ints, seats: int, spare: Ints) -> None:
    lane[lanes.ROUND] += 1
    lane[lanes.CLOCK] += k.ROUND_SECONDS
    if not rests[packing.ANY_TIMED]:
        return
    due = NOT_DUE
    for seat in range(SEATS, SEATS + 2 * seats, 2):
        word = a_round_later(rests, lane[seat], spare)
        if word == NO_WORD:
            give_up(lane, seats)
            return
        lane[seat], due = word, min(due, rests[packing.DUE + (word >> REST)])
    lane[lanes.DUE] = due << lanes.PLACE


def next_task(lane: Ints, seats: int, rank: int) -> int:
    """The next that waits, or 0."""
    while lane[lanes.DEPTH]:
        lane[lanes.DEPTH] -= 1
        task: int = lane[lanes.STACK + lane[lanes.DEPTH]]
        if task == _THE_TURN:
            if not is_on(lane):
                give_up(lane, seats)
            task = lane[ORDER + rank]
        if move_of(task) and (not move_of(task) & 1 or is_on(lane)):
            return task
    return 0


def queue_endings(rests: Ints, lane: Ints, seats: int, turn: int) -> None:
    """Settle each whose condition may have run out, before this turn."""
    place, due, depth = turn >> lanes.PLACE, NOT_DUE, 1
    lane[lanes.STACK] = _THE_TURN
    for seat in range(SEATS + 2 * seats - 2, SEATS - 2, -2):
        own = rests[packing.DUE + (lane[seat] >> REST)]
        lane[lanes.STACK + depth] = place << lanes.PLACE | k.SETTLE << lanes.MOVE | seat
        depth += own <= place
        due = due if own <= place else min(due, own)
    lane[lanes.DUE], lane[lanes.DEPTH] = due << lanes.PLACE, depth
    if move_of(turn) == k.BEGIN and rests[packing.DUE + (lane[turn & lanes.SEAT_BITS] >> REST)] <= place:
        give_up(lane, seats)


def begin_turns(memory: Ints, seats: int, rank: int) -> int:
    """Returns how many are WAITING with a task."""
    waiting = due = 0
    for at in range(r.FIRST_LANE, r.FIRST_LANE + r.LANES * LANE, LANE):
        task = memory[at + TASK] = memory[at + ORDER + rank]
        memory[r.WAITING + waiting] = at
        if task < memory[at + lanes.DUE]:
            waiting += move_of(task) != 0
        else:
            memory[r.EXPIRING + due] = at
            due += 1
    for each in range(due):
        at = memory[r.WAITING + waiting] = memory[r.EXPIRING + each]
        lane = part(memory, at)
        queue_endings(part(memory, r.RESTS), lane, seats, lane[TASK])
        lane[TASK] = next_task(lane, seats, rank)
        waiting += lane[TASK] != 0
    return waiting


def gather(memory: Ints, task: int, waiting: int) -> int:
    """Those of the WAITING who have this task are MOVING instead. Returns how many."""
    moving = 0
    for each in range(waiting):
        at = memory[r.MOVING + moving] = memory[r.WAITING + each - moving] = memory[r.WAITING + each]
        moving += memory[at + TASK] == task
    return moving


def finish(rests: Ints, lane: Ints, outcome: Ints, seats: int, rank: int) -> int:
    """Returns its next task."""
    if outcome[r.FALLS]:
        count_out(rests, lane, seats, outcome[r.FALLS])
    elif outcome[r.MORE] & 1:
        recount(rests, lane, seats)
    depth, queued = lane[lanes.DEPTH], outcome[r.MORE] >> 1
    if depth + queued > lanes.DEEPEST:
        give_up(lane, seats)
        return 0
    for place in range(queued):
        lane[lanes.STACK + depth + place] = outcome[r.QUEUES + place]
    lane[lanes.DEPTH] += queued
    return next_task(lane, seats, rank)


def take_turns(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    memory: Ints,
    start: Ints,
    rank: int,
) -> None:
    """In every lane, the turn of this rank in its order."""
    rests, seats = part(memory, r.RESTS), seats_in(start)
    waiting = begin_turns(memory, seats, rank)
    while waiting:
        task = memory[memory[r.WAITING + waiting - 1] + TASK]
        moving = gather(memory, task, waiting)
        waiting -= moving
        take_in_hand(memory, task, start)
        for each in range(recall(memory, task, touched_by(memory, task, start), moving)):
            at = memory[r.WAITING + waiting] = memory[r.UNFINISHED + each]
            lane = part(memory, at)
            outcome = r.OUTCOMES + r.OUTCOME * lane[TASK]
            if not lane[TASK]:
                outcome = learn(nodes, data, cuts, branches, reached, cells, work, memory, start, lane, task)
            if outcome:
                lane[TASK] = finish(rests, lane, part(memory, outcome), seats, rank)
                waiting += lane[TASK] != 0
            else:
                give_up(lane, seats)


def hurry(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    memory: Ints,
    start: Ints,
    openings: Ints,
    seed: int,
    first: int,
    fights: int,
    totals: Floats,
    endings: Ints,
) -> None:
    """As `sample`, for days of one fight. It leaves any that no lane can hold, and all if lanes lose time."""
    make_ready(memory)
    # Lanes that lose time while the trees are young get another try.
    memory[r.SAVED] += 2 * fights
    rests, seats, model = part(memory, r.RESTS), seats_in(start), part(memory, r.MODEL)
    begun, playing, has_model = 0, 1, False
    while playing:
        playing = 0
        for at in range(r.FIRST_LANE, r.FIRST_LANE + r.LANES * LANE, LANE):
            lane = part(memory, at)
            if lane[lanes.DAY] and is_on(lane) and lane[lanes.ROUND] < k.MOST_ROUNDS:
                pass_round(rests, lane, seats, part(work, k.VALUES))
                playing += 1
                continue
            if lane[lanes.DAY]:
                memory[r.SAVED] += r.LOST_DAY
                spread_out(rests, lane, seats, cells)
                outcome = k.DRAW if is_on(lane) else k.LOST if lane[lanes.FOE] else k.WON
                endings[lane[lanes.DAY] - 1] = end_fight(cells, work, start, openings, totals, outcome)
            give_up(lane, seats)
            if begun == fights or memory[r.SAVED] < -r.MOST_LOSS:
                continue
            stream = stream_of(seed, first + begun)
            begun, playing, memory[r.SAVED] = begun + 1, playing + 1, memory[r.SAVED] - r.LOST_DAY
            if has_model:
                copy(lane, model, lanes.STACK)
                lane[lanes.DRAWN] = stream
            else:
                begin_day(cells, work, start, openings, seed, first + begun - 1)
                is_open = open_fight(nodes, data, cuts, branches, reached, cells, work, rests, start, lane)
                copy(cells, start, k.FIRST)
                cells[k.PHASE] = k.FIGHTING
                if not is_open:
                    give_up(lane, seats)
                    continue
                # Where no lot is drawn before the first turn, every day opens alike.
                has_model = lane[lanes.DRAWN] == stream
                copy(model, lane, lanes.STACK)
            lane[lanes.DAY] = begun
        for rank in range(seats):
            take_turns(nodes, data, cuts, branches, reached, cells, work, memory, start, rank)
