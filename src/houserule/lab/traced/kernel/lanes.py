"""Play many days side by side, by the shortcuts.

One move is a long chain of look-ups, each of which waits for the last. So each stage of it is done for all
the lanes before the next, which lets a processor work on several at once. Between stages the lanes are
sorted into lists by arithmetic, which it need not foresee.
"""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints, Shorts
from houserule.lab.traced.kernel.arrays import REACH, alter, part
from houserule.lab.traced.kernel.days import begin_day, end_fight
from houserule.lab.traced.kernel.lots import one_of, onward
from houserule.lab.traced.kernel.moves import go_on, walk
from houserule.lab.traced.kernel.turns import calm_turn, next_turn

LANES = 16
# A lane is its cells and then its work. The odd length spreads the lanes over a processor's cache.
CELLS = k.MOST_SLOTS * k.WIDTH
LANE = (CELLS + k.WORK) // 512 * 512 + 512 + 8 * 21
# `lists` holds these, each with room for all the lanes. ALL starts with those that are playing.
ALL, STIRRED, MOVING, TABLES, CHANGING, WALKING, FOLLOWING, LISTS = range(0, 8 * LANES, LANES)

# The shortcuts begin with how many shapes and moves they know, and then have a way for each pair of those.
SHAPES, MOVES, WAYS = range(3)
# A way says which table's shape it holds for, and where in `work` the candidates for its second character
# are counted and listed. By that character's shape, it then has a table.
UNDER, COUNTED, LISTED, BY_SHAPE = range(4)
# A table has the faces of its die, then for each look a register, an offset and where its steps are kept,
# and then its entries. The face and the steps add up to the place of the entry.
LOOKS = 4
ENTRIES = 1 + 3 * LOOKS
# An entry above 0 is a change. It has what to add to the first cells of each slot, then by bit which of
# them to clear beforehand, and the leaf's remarks and what that leaves to be worked out again.
CLEARS, REMARKS, AFTERWARDS = 2 * REACH, 2 * REACH + 2, 2 * REACH + 3
# Any other entry is a node to walk on from, less how many of the two lots were drawn on the way there.


def take_calm_turns(lanes: Ints, lists: Ints, playing: int) -> int:
    """Returns how many are MOVING, and how many STIRRED, as one number."""
    moving = stirred = 0
    for each in range(playing):
        lane = lists[ALL + each]
        cells = part(lanes, lane)
        slot = calm_turn(cells, part(cells, CELLS))
        if slot:
            lists[MOVING + moving] = lane
            moving += cells[slot + k.GROUP] != 0
        else:
            lists[STIRRED + stirred] = each
            stirred += 1
    return moving << 16 | stirred


def aim(shortcuts: Shorts, lanes: Ints, lists: Ints, moving: int) -> None:
    shapes, moves = shortcuts[SHAPES], shortcuts[MOVES]
    for each in range(moving):
        cells = part(lanes, lists[MOVING + each])
        work = part(cells, CELLS)
        shape = min(cells[work[k.ACTOR] + k.SHAPE], shapes)
        way = shortcuts[WAYS + min(work[k.MOVE], moves) * (shapes + 1) + shape]
        if shortcuts[way + UNDER] != 4 * cells[k.TABLE + k.SHAPE] + cells[k.PHASE]:
            way = shortcuts[WAYS]
        left, drawn = work[shortcuts[way + COUNTED]], work[k.DRAWN]
        drawn = work[k.DRAWN + 1] = onward(drawn) if left > 1 else drawn
        second = work[k.PICKED] = work[shortcuts[way + LISTED] + one_of(drawn, left)]
        lists[TABLES + each] = shortcuts[way + BY_SHAPE + min(cells[second + k.SHAPE], shapes)]


def steps(shortcuts: Shorts, looks: Shorts, cells: Ints, work: Ints) -> int:
    """For two looks. A loop over all four is a third slower."""
    one: int = shortcuts[looks[2] + cells[work[looks[0]] + looks[1]]]
    other: int = shortcuts[looks[5] + cells[work[looks[3]] + looks[4]]]
    return one + other


def look_up(shortcuts: Shorts, lanes: Ints, lists: Ints, moving: int) -> int:
    """Returns how many are CHANGING. The others are WALKING."""
    changing = 0
    for each in range(moving):
        lane, table = lists[MOVING + each], part(shortcuts, lists[TABLES + each])
        cells, work = part(lanes, lane), part(lanes, lane + CELLS)
        drawn = work[k.DRAWN + 1]
        drawn = work[k.DRAWN + 2] = onward(drawn) if table[0] > 1 else drawn
        place = one_of(drawn, table[0]) + steps(shortcuts, part(table, 1), cells, work)
        place += steps(shortcuts, part(table, 7), cells, work)
        entry = work[k.ENTRY] = table[ENTRIES + place]
        lists[CHANGING + changing] = lists[WALKING + each - changing] = lane
        changing += entry > 0
    return changing


def change(shortcuts: Shorts, reached: Ints, lanes: Ints, lists: Ints, changing: int) -> int:
    """Returns how many are MOVING again."""
    following = moving = 0
    for each in range(changing):
        lane = lists[FOLLOWING + following] = lists[CHANGING + each]
        cells, work = part(lanes, lane), part(lanes, lane + CELLS)
        entry = part(shortcuts, work[k.ENTRY])
        alter(part(cells, work[k.ACTOR]), entry[CLEARS], entry)
        alter(part(cells, work[k.PICKED]), entry[CLEARS + 1], part(entry, REACH))
        reached[entry[REMARKS]], work[k.DRAWN] = 1, work[k.DRAWN + 2]
        following += entry[AFTERWARDS] | work[k.DEPTH] != 0
    for each in range(following):
        lane = lists[MOVING + moving] = lists[FOLLOWING + each]
        work = part(lanes, lane + CELLS)
        go_on(part(lanes, lane), work, shortcuts[work[k.ENTRY] + AFTERWARDS])
        moving += work[k.MOVE] != 0
    return moving


def walk_on(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    lanes: Ints,
    lists: Ints,
    walking: int,
    moving: int,
) -> int:
    """Returns how many are MOVING with these. A day that cannot go on is STUCK."""
    for each in range(walking):
        lane = lists[MOVING + moving] = lists[WALKING + each]
        cells, work = part(lanes, lane), part(lanes, lane + CELLS)
        node = -work[k.ENTRY]
        work[k.DRAWN] = work[k.DRAWN + (node & k.NODE - 1)]
        if walk(nodes, data, cuts, branches, reached, cells, work, cuts, False, node & -k.NODE):
            work[k.STUCK], work[k.CALM], work[k.MOVE] = 1, 0, 0
        moving += work[k.MOVE] != 0
    return moving


def hurry(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    shortcuts: Shorts,
    reached: Ints,
    lanes: Ints,
    lists: Ints,
    start: Ints,
    openings: Ints,
    seed: int,
    first: int,
    fights: int,
    totals: Floats,
    endings: Ints,
) -> None:
    """As `sample`, but a day that needs the engine is left without an ending."""
    for each in range(LANES):
        lists[ALL + each] = each * LANE
    playing = begun = turn = 0
    while playing or begun < fights:
        counts = take_calm_turns(lanes, lists, playing)
        moving = counts >> 16
        for place in range((counts & 0xFFFF) - 1, -1, -1):
            each = lists[STIRRED + place]
            lane = lists[MOVING + moving] = lists[ALL + each]
            cells, work = part(lanes, lane), part(lanes, lane + CELLS)
            is_over = work[k.STUCK] != 0
            outcome = k.GOING if is_over else next_turn(cells, work)
            if outcome:
                endings[work[k.DONE]] = end_fight(cells, work, start, openings, totals, outcome)
            if is_over or endings[work[k.DONE]]:
                playing -= 1
                lists[ALL + each], lists[ALL + playing] = lists[ALL + playing], lane
            else:
                moving += work[k.MOVE] != 0
        # Days begin a whole round apart, so that all lanes come to the same character's turn together.
        turn = turn - 1 if turn else start[k.END] // k.WIDTH - 3
        while not turn and playing < LANES and begun < fights:
            lane = lists[MOVING + moving] = lists[ALL + playing]
            work = part(lanes, lane + CELLS)
            begin_day(part(lanes, lane), work, start, openings, seed, first + begun)
            work[k.DONE], work[k.STUCK] = begun, 0
            playing, moving, begun = playing + 1, moving + 1, begun + 1
        while moving:
            aim(shortcuts, lanes, lists, moving)
            changing = look_up(shortcuts, lanes, lists, moving)
            walking, moving = moving - changing, change(shortcuts, reached, lanes, lists, changing)
            moving = walk_on(nodes, data, cuts, branches, reached, lanes, lists, walking, moving)
