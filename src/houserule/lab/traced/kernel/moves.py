"""Make a move by walking its tree."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints
from houserule.lab.traced.kernel.lots import lot, onward
from houserule.lab.traced.kernel.turns import next_move, next_turn, push, recount, reorder, retime


def place_in(branches: Ints, node: int, value: int) -> int:
    """Where the hash table has, or would have, a branch. It holds a mask, then nodes, values and children."""
    mask = branches[0]
    place: int = (node * 0x2545F491 + ((value ^ value >> 32) & 0xFFFFFFFF) * 0x1E3779B9) >> 16 & mask
    while branches[4 * place + 3] and (branches[4 * place + 1] != node or branches[4 * place + 2] != value):
        place = (place + 1) & mask
    return 4 * place + 1


def root_of(cells: Ints, work: Ints) -> int:
    """What tells the tree of the MOVE from all others."""
    kind: int = 4 * work[k.MOVE] + cells[k.PHASE]
    shapes: int = cells[k.TABLE + k.SHAPE] << k.SHAPE_BITS | cells[work[k.ACTOR] + k.SHAPE]
    return kind << 2 * k.SHAPE_BITS | shapes


def picked(work: Ints, candidates: int, register: int, passed: int) -> int:
    """The candidate after so many, of those whom no earlier register holds."""
    while True:
        slot: int = work[candidates]
        candidates += 1
        is_free = True
        for earlier in range(k.PICKED, register):
            is_free &= work[earlier] != slot
        if is_free:
            if not passed:
                return slot
            passed -= 1


def write(data: Ints, at: int, cells: Ints, work: Ints) -> None:
    """Apply a leaf: its sums, its plain changes, the moves that come next and those that come last."""
    sums, changes, soon, late = data[at], data[at + 1], data[at + 2], data[at + 3]
    at += 4
    for place in range(sums):
        one = at + 9 * place
        work[k.VALUES + place] = (
            data[one + 2]
            + cells[work[data[one + 3]] + data[one + 4]] * data[one + 5]
            + cells[work[data[one + 6]] + data[one + 7]] * data[one + 8]
        )
    for place in range(sums):
        cells[work[data[at]] + data[at + 1]] = work[k.VALUES + place]
        at += 9
    for _ in range(changes):
        cell = work[data[at]] + data[at + 1]
        cells[cell] = cells[cell] * data[at + 2] + data[at + 3]
        at += 4
    for place in range(soon + late):
        move, actor, other = data[at], work[data[at + 1]] + data[at + 2], work[data[at + 3]] + data[at + 4]
        push(work, move, actor, other)
        if place >= soon:
            for each in range(k.STACK + work[k.DEPTH] - 1, k.STACK + 2, -1):
                work[each] = work[each - 3]
            work[k.STACK], work[k.STACK + 1], work[k.STACK + 2] = move, actor, other
        at += 5


def work_out(cells: Ints, work: Ints, what: int) -> None:
    if what & k.RETIME:
        retime(cells, work)
    if what & k.RECOUNT:
        recount(cells, work)
    if what & k.REORDER and cells[k.PHASE] == k.FIGHTING:
        reorder(cells)


def step_on(work: Ints, node: int, keeps_trail: bool) -> None:
    if keeps_trail:
        work[k.TRAIL + work[k.STEPS]] = node
        work[k.STEPS] += work[k.STEPS] < k.LONGEST_TRAIL


def lead_alike(nodes: Ints, data: Ints, roll: int, face: int, other: int) -> bool:
    """Whether two faces have the same child and, if the roll has a cell, the same value for it."""
    children = nodes[roll + 3]
    values = children + nodes[roll + 2] * (nodes[roll + 4] != 0)
    return bool(
        data[children + face] == data[children + other] and data[values + face] == data[values + other]
    )


def descend(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    cells: Ints,
    work: Ints,
    script: Floats,
    scripted: bool,
    keeps_trail: bool,
) -> int:
    """Returns the leaf that the MOVE comes to, or else minus the reason why it comes to none.

    DRAWN is the stream of lots, or how many of a script's are used. For each of those it notes the lowest
    and the highest that would have done the same.
    """
    drawn, parent, value, work[k.STEPS] = work[k.DRAWN], k.ROOTS, root_of(cells, work), 0
    node: int = branches[place_in(branches, parent, value) + 2]
    while True:
        # Most tests go the usual way, and a processor runs ahead through a loop like this one.
        while nodes[node] >= k.TEST:
            value = cells[work[nodes[node + 1]] + nodes[node + 2]]
            if (value - nodes[node + 3]) | (nodes[node + 4] - value) < 0:
                break
            step_on(work, node, keeps_trail)
            node = nodes[node + 5]
        kind = nodes[node]
        if kind == k.LEAF:
            work[k.DRAWN] = drawn
            return node
        step_on(work, node, keeps_trail)
        if kind == k.TEST:
            node = nodes[node + 6]
        elif kind == k.SUM:
            cells[k.SCRATCH] = (
                cells[work[nodes[node + 1]] + nodes[node + 2]] * nodes[node + 3]
                + cells[work[nodes[node + 4]] + nodes[node + 5]] * nodes[node + 6]
            )
            node = nodes[node + 7]
        elif kind == k.SWITCH:
            parent = node
            node = branches[place_in(branches, parent, value) + 2]
        elif kind == k.UNGROWN:
            work[k.STUCK], work[k.STUCK_AT] = node if node else parent, value
            return -k.GROW
        elif scripted and drawn == k.MOST_LOTS:
            return -k.FULL
        elif kind == k.ROLL:
            start, totals, children = nodes[node + 1], nodes[node + 2], nodes[node + 3]
            share = script[drawn] if scripted else lot(onward(drawn))
            face = int(share * totals)
            while share < cuts[start + face]:
                face -= 1
            while share >= cuts[start + face + 1]:
                face += 1
            if nodes[node + 4]:
                cells[nodes[node + 4]] = data[children + totals + face]
            if scripted:
                script[k.MOST_LOTS + drawn] = cuts[start + face]
                while face + 1 < totals and lead_alike(nodes, data, node, face, face + 1):
                    face += 1
                script[2 * k.MOST_LOTS + drawn] = cuts[start + face + 1]
            node, drawn = data[children + face], drawn + 1 if scripted else onward(drawn)
        else:
            of_foes, register, passed = nodes[node + 1], nodes[node + 3], 0
            left = work[k.PARTY + of_foes] - (register - k.PICKED)
            if nodes[node + 2] and left > 0:
                passed = int((script[drawn] if scripted else lot(onward(drawn))) * left + k.NUDGE)
                if scripted:
                    script[k.MOST_LOTS + drawn] = passed / left
                    script[2 * k.MOST_LOTS + drawn] = (passed + 1) / left
                drawn = drawn + 1 if scripted else onward(drawn)
            if left > 0:
                listed = k.FOE_LIST if of_foes else k.PARTY_LIST
                is_first = register == k.PICKED
                work[register] = work[listed + passed] if is_first else picked(work, listed, register, passed)
            node = nodes[node + 4 + (left <= 0)]


def walk(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    script: Floats,
    scripted: bool,
) -> int:
    """Make the MOVE, and find the next."""
    leaf = descend(nodes, data, cuts, branches, cells, work, script, scripted, False)
    if leaf < 0:
        return -leaf
    reached[nodes[leaf + 3]] = 1
    if nodes[leaf + 1]:
        write(data, nodes[leaf + 1], cells, work)
    if nodes[leaf + 2]:
        work_out(cells, work, nodes[leaf + 2])
    next_move(cells, work)
    return k.FULL if work[k.DEPTH] > k.DEEPEST else k.GOING


def play(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    script: Floats,
    scripted: bool,
) -> int:
    """Play until the fight ends. With a script for its lots, play one turn."""
    outcome = k.GOING
    while not outcome:
        if work[k.MOVE]:
            outcome = walk(nodes, data, cuts, branches, reached, cells, work, script, scripted)
        elif scripted and work[k.STARTED]:
            break
        else:
            work[k.STARTED], outcome = 1, next_turn(cells, work)
    return outcome


def open_with(work: Ints, move: int) -> None:
    work[k.MOVE], work[k.ACTOR], work[k.OTHER], work[k.DEPTH] = move, k.TABLE, 0, 0
