"""Make the moves of many lanes by looking them up in the shortcuts.

A move is a long chain of look-ups, each of which waits for the last. So each link is done for all the lanes
before the next, which lets a processor work on several at once. Lanes are sorted into lists by arithmetic,
which it need not foresee.
"""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Ints
from houserule.lab.traced.kernel.arrays import LINE, add, alter, part
from houserule.lab.traced.kernel.lots import one_of, stepped
from houserule.lab.traced.kernel.moves import work_out, write
from houserule.lab.traced.kernel.turns import is_on, next_move, push

LANES = 32
# A lane is its cells and then its work. The odd lengths spread them over a processor's cache.
CELLS = k.MOST_SLOTS * k.WIDTH + 25 * LINE
LANE = (CELLS + k.WORK) // 512 * 512 + 512 + 21 * LINE
# `lists` holds these, each with room for all the lanes. FOUND is what the last link found for those MOVING.
ALL, STIRRED, MOVING, FOUND, UNFINISHED, WALKING, LISTS = range(0, 7 * LANES, LANES)

# A change is a leaf. It has what to add to a line of the actor's cells from DEALT on, and of the second
# character's; the leaf's remarks; whether there is MORE to it; and two moves that the actor THEN makes.
SECOND = LINE
REMARKS, MORE, THEN, LATER, REST, CLEARS = range(2 * LINE, 2 * LINE + 6)
# One that does more than add to those lines ALTERS the first two of each slot instead. It has by bit which
# of their cells to clear, and the AMOUNTS to add. Its REST is written as a leaf is.
AMOUNTS = 3 * LINE
ALTERS, QUEUES = k.EVERYTHING + 1, 2 * (k.EVERYTHING + 1)
# The shortcuts begin with a change that does nothing, and the table's shape under which they hold. Then, by
# move, they say where its ways are. Those are kept by the actor's shape.
UNDER, WAYS = AMOUNTS, AMOUNTS + 1
# A way has a step for the lots, and where in `work` the candidates for its second character are counted and
# listed. By that character's shape, it then has a table.
PICKS, COUNTED, LISTED, BY_SHAPE = range(4)
# A table has a step for the lots, the faces of its die, two registers, and for each look a cell's offset.
# The LAST look is through the FAR register. A look has a stride for every value that its cell can hold, and
# the face and the strides add up to the place of an entry.
ROLLS, FACES, NEAR, FAR, OFFSETS = range(5)
LAST, LOOKS, VALUES = 4, 5, 256 + LINE
STRIDES = OFFSETS + LOOKS
ENTRIES = STRIDES + LOOKS * VALUES
# An entry is where a change is kept. Or else its bits are inverted, and it is a node to walk on from, plus
# how many lots were drawn too soon.


def aim(shortcuts: Ints, lanes: Ints, lists: Ints, moving: int) -> None:
    """Find each one's way, and then its second character and its table."""
    for each in range(moving):
        cells = part(lanes, lists[MOVING + each])
        work = part(cells, CELLS)
        lists[FOUND + each] = shortcuts[shortcuts[WAYS + work[k.MOVE]] + cells[work[k.ACTOR] + k.SHAPE]]
    for each in range(moving):
        cells, way = part(lanes, lists[MOVING + each]), part(shortcuts, lists[FOUND + each])
        work = part(cells, CELLS)
        drawn = work[k.DRAWN] = stepped(work[k.DRAWN], way[PICKS])
        second = work[k.PICKED] = work[way[LISTED] + one_of(drawn, work[way[COUNTED]])]
        lists[FOUND + each] = way[BY_SHAPE + cells[second + k.SHAPE]]


def stride(table: Ints, slot: Ints, look: int) -> int:
    found: int = table[STRIDES + look * VALUES + slot[table[OFFSETS + look]]]
    return found


def look_up(shortcuts: Ints, lanes: Ints, lists: Ints, moving: int) -> None:
    """Find where each one's entry is, and then the entry."""
    for each in range(moving):
        cells, table = part(lanes, lists[MOVING + each]), part(shortcuts, lists[FOUND + each])
        work = part(cells, CELLS)
        near, far = part(cells, work[table[NEAR]]), part(cells, work[table[FAR]])
        drawn = work[k.DRAWN] = stepped(work[k.DRAWN], table[ROLLS])
        place = stride(table, near, 0) + stride(table, near, 1) + stride(table, near, 2)
        place += stride(table, near, 3) + stride(table, far, LAST)
        lists[FOUND + each] += ENTRIES + place + one_of(drawn, table[FACES])
    for each in range(moving):
        lists[FOUND + each] = shortcuts[lists[FOUND + each]]


def change(shortcuts: Ints, reached: Ints, lanes: Ints, lists: Ints, moving: int) -> int:
    """Returns how many are UNFINISHED, and how many WALKING, as one number."""
    unfinished = walking = 0
    for each in range(moving):
        lane = lists[UNFINISHED + unfinished] = lists[MOVING + each]
        cells = part(lanes, lane)
        work = part(cells, CELLS)
        entry = work[k.ENTRY] = lists[FOUND + each]
        amounts = part(shortcuts, max(entry, 0))
        unfinished += (amounts[MORE] | work[k.DEPTH]) != 0
        add(part(cells, work[k.ACTOR] + k.DEALT), amounts)
        add(part(cells, work[k.PICKED] + k.DEALT), part(amounts, SECOND))
        reached[amounts[REMARKS]] = 1
    for each in range(unfinished):
        lane = lists[UNFINISHED + each - walking] = lists[WALKING + walking] = lists[UNFINISHED + each]
        walking += lanes[lane + CELLS + k.ENTRY] < 0
    return unfinished - walking << 16 | walking


def give_up(work: Ints) -> None:
    """The day is left to be played by itself."""
    work[k.STUCK], work[k.MOVE], work[k.CALM] = 1, 0, 0


def finish(shortcuts: Ints, lanes: Ints, lists: Ints, unfinished: int) -> int:
    """Returns how many are MOVING again."""
    moving = 0
    for each in range(unfinished):
        lane = lists[MOVING + moving] = lists[UNFINISHED + each]
        cells = part(lanes, lane)
        work = part(cells, CELLS)
        leaf = part(shortcuts, work[k.ENTRY])
        if leaf[MORE] & ALTERS:
            if leaf[REST]:
                write(shortcuts, leaf[REST], cells, work)
            alter(part(cells, work[k.ACTOR]), leaf[CLEARS], part(leaf, AMOUNTS))
            alter(part(cells, work[k.PICKED]), leaf[CLEARS + 1], part(leaf, AMOUNTS + 2 * LINE))
            if leaf[MORE] & k.EVERYTHING:
                work_out(cells, work, leaf[MORE])
        if work[k.DEPTH] > k.DEEPEST:
            give_up(work)
        elif leaf[THEN] and is_on(work):
            work[k.MOVE] = leaf[THEN]
            if leaf[LATER]:
                push(work, leaf[LATER], work[k.ACTOR], 0)
        else:
            next_move(cells, work)
        moving += work[k.MOVE] != 0
    return moving
