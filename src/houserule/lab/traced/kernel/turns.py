"""Who stands, whose turn it is, and which move comes next."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Ints


def recount(cells: Ints, work: Ints) -> None:
    """It decides by arithmetic, since a processor cannot foresee who has fallen."""
    party = foes = fallen = groups = 0
    flags = cells[k.TABLE + k.FLAGS]
    for slot in range(k.FIRST, cells[k.END], k.WIDTH):
        group, own = cells[slot + k.GROUP], cells[slot + k.FLAGS]
        work[k.PARTY_LIST + party] = work[k.FOE_LIST + foes] = slot
        party += group == k.PC
        foes += group == k.FOE
        fallen |= 0 if group else own
        flags |= own
        groups |= 1 << group
    work[k.PCS] = party
    cells[k.FELL] |= (fallen & k.IS_PC) != 0
    if groups & 1 << k.ALLY:
        for slot in range(k.FIRST, cells[k.END], k.WIDTH):
            work[k.PARTY_LIST + party] = slot
            party += cells[slot + k.GROUP] == k.ALLY
    work[k.PARTY], work[k.FOES], work[k.ALL_FLAGS] = party, foes, flags


def is_on(work: Ints) -> bool:
    return bool(work[k.PCS] * work[k.FOES])


def is_before(clock: int, turn: int, other_clock: int, other_turn: int) -> bool:
    return clock < other_clock + (turn < other_turn)


def retime(cells: Ints, work: Ints) -> None:
    """Find when the first of anyone's conditions runs out."""
    clock = turn = k.NEVER
    for slot in range(k.TABLE, cells[k.END], k.WIDTH):
        for each in range(cells[slot + k.TIMED]):
            pair = slot + k.ENDINGS + 2 * each
            if is_before(cells[pair], cells[pair + 1], clock, turn):
                clock, turn = cells[pair], cells[pair + 1]
    work[k.DUE_CLOCK], work[k.DUE_TURN] = clock, turn


def has_come(cells: Ints, clock: int, turn: int) -> bool:
    return not is_before(cells[k.CLOCK], cells[k.TURN], clock, turn)


def is_due(cells: Ints, slot: int) -> bool:
    """Whether one of its conditions may have run out."""
    for each in range(cells[slot + k.TIMED]):
        pair = slot + k.ENDINGS + 2 * each
        if has_come(cells, cells[pair], cells[pair + 1]):
            return True
    return False


def reorder(cells: Ints) -> None:
    """Link the slots by their places in the order. Those up to the CURSOR have had their turns."""
    slot = k.HEAD
    while slot != cells[k.CURSOR]:
        slot = cells[slot + k.NEXT]
        cells[slot + k.TAKEN] = cells[k.SHUFFLED] = 1
    cells[k.HEAD + k.NEXT], cells[k.CURSOR] = 0, k.HEAD
    for slot in range(cells[k.END] - k.WIDTH, k.TABLE, -k.WIDTH):
        if cells[slot + k.FLAGS] & k.TAKES_TURNS:
            link = k.HEAD + k.NEXT
            while cells[link] and cells[cells[link] + k.PLACE] < cells[slot + k.PLACE]:
                link = cells[link] + k.NEXT
            cells[slot + k.NEXT] = cells[link]
            cells[link] = slot


def waiting(cells: Ints) -> int:
    """The next who has not had their turn in this round, or 0."""
    slot: int = cells[cells[k.CURSOR] + k.NEXT]
    while slot and cells[slot + k.TAKEN]:
        slot = cells[slot + k.NEXT]
    return slot


def new_round(cells: Ints) -> None:
    cells[k.ROUND] += 1
    cells[k.CLOCK] += k.ROUND_SECONDS
    cells[k.TURN], cells[k.CURSOR] = 0, k.HEAD
    if cells[k.SHUFFLED]:
        cells[k.SHUFFLED] = 0
        for each in range(k.FIRST, cells[k.END], k.WIDTH):
            cells[each + k.TAKEN] = 0


def push(work: Ints, move: int, actor: int, other: int) -> None:
    top = k.STACK + work[k.DEPTH]
    work[k.DEPTH] += 3
    work[top], work[top + 1], work[top + 2] = move, actor, other


def advance(cells: Ints, work: Ints) -> None:
    """Give the next their turn, and queue what that can do to anyone, last first."""
    first = cells[k.PHASE] == k.OPENING
    if first:
        cells[k.PHASE], cells[k.CURSOR] = k.FIGHTING, k.HEAD
        reorder(cells)
    is_new_round = not waiting(cells)
    if is_new_round:
        new_round(cells)
    slot = cells[k.ACTING] = cells[k.CURSOR] = waiting(cells)
    cells[k.TURN] = max(cells[k.TURN], cells[slot + k.PLACE])
    own, anyones = cells[slot + k.FLAGS] | cells[k.TABLE + k.FLAGS], work[k.ALL_FLAGS]
    restless = k.WATCHES | k.TICKS if first or is_new_round else k.WATCHES
    push(work, k.BEGIN, slot, 0)
    if anyones & k.STARTS_ROUND and (first or is_new_round):
        push(work, k.START_ROUND, k.EACH, k.STARTS_ROUND)
    if own & k.OPENS_TURN:
        push(work, k.OPEN_TURN, slot, 0)
    if anyones & restless or has_come(cells, work[k.DUE_CLOCK], work[k.DUE_TURN]):
        for each in range(cells[k.END] - k.WIDTH, 0, -k.WIDTH):
            if (cells[each + k.FLAGS] | cells[k.TABLE + k.FLAGS]) & restless:
                push(work, k.PASS_ROUND if is_new_round else k.SETTLE, each, 0)
            elif is_due(cells, each):
                push(work, k.SETTLE, each, 0)
        if own & k.STARTS_TURN and (own & k.WATCHES or is_due(cells, slot)):
            push(work, k.OWE, slot, 0)


def next_move(cells: Ints, work: Ints) -> None:
    """Make the next of those that wait the MOVE. It is 0 if there is none."""
    work[k.MOVE] = 0
    while work[k.DEPTH]:
        work[k.DEPTH] -= 3
        top = k.STACK + work[k.DEPTH]
        move, actor, other = work[top], work[top + 1], work[top + 2]
        if move == k.ADVANCE:
            advance(cells, work)
            continue
        if actor == k.EACH:
            for_all = cells[k.TABLE + k.FLAGS] & other & (k.PRESENT - 1)
            if for_all or work[k.ALL_FLAGS] & other:
                for slot in range(cells[k.END] - k.WIDTH, 0, -k.WIDTH):
                    if for_all or cells[slot + k.FLAGS] & other:
                        push(work, move, slot, 0)
            continue
        own = cells[actor + k.FLAGS] | cells[k.TABLE + k.FLAGS]
        if move == k.BEGIN and not (work[k.DEPTH] or cells[k.OWED] or own & k.STARTS_TURN):
            move = k.ACTION * (cells[actor + k.GROUP] != 0)
        if cells[actor + k.SHAPE] and (not move & 1 or is_on(work)):
            work[k.MOVE], work[k.ACTOR], work[k.OTHER] = move, actor, other
            return


def next_turn(cells: Ints, work: Ints) -> int:
    """Returns how the fight has ended, if it has."""
    if not work[k.FOES]:
        return k.WON
    if not work[k.PCS]:
        return k.LOST
    if cells[k.ROUND] == k.MOST_ROUNDS and not waiting(cells):
        return k.DRAW
    last = cells[k.ACTING]
    if last and (cells[last + k.FLAGS] | cells[k.TABLE + k.FLAGS]) & k.ENDS_TURN:
        push(work, k.ADVANCE, 0, 0)
        push(work, k.END_TURN, last, 0)
    else:
        advance(cells, work)
    next_move(cells, work)
    return k.GOING
