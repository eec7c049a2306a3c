"""Play many days side by side, turn by turn."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints
from houserule.lab.traced.kernel.arrays import part
from houserule.lab.traced.kernel.days import begin_day, end_fight
from houserule.lab.traced.kernel.looking import (
    ALL,
    CELLS,
    LANE,
    LANES,
    MOVING,
    STIRRED,
    UNDER,
    WALKING,
    aim,
    change,
    finish,
    give_up,
    look_up,
)
from houserule.lab.traced.kernel.lots import backward
from houserule.lab.traced.kernel.moves import walk
from houserule.lab.traced.kernel.turns import calm_turn, next_turn

# The entry that leads to a move's root.
_ROOT = ~0


def take_calm_turns(lanes: Ints, lists: Ints, playing: int) -> int:
    """Returns how many are MOVING, and how many STIRRED, as one number."""
    moving = stirred = 0
    for each in range(playing):
        lane = lists[MOVING + moving] = lists[ALL + each]
        cells = part(lanes, lane)
        if calm_turn(cells, part(cells, CELLS)):
            moving += cells[CELLS + k.MOVE] != 0
        else:
            lists[STIRRED + stirred] = each
            stirred += 1
    return moving << 16 | stirred


def has_shortcuts(cells: Ints, under: int) -> bool:
    return not (cells[k.TABLE + k.SHAPE] ^ under | cells[k.PHASE] ^ k.FIGHTING | cells[k.OWED])


def walk_on(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    under: int,
    lanes: Ints,
    lists: Ints,
    walking: int,
    moving: int,
) -> int:
    """Take each as far as a move that can be looked up. Returns how many are MOVING with these."""
    for each in range(walking):
        lane = lists[MOVING + moving] = lists[WALKING + each]
        cells = part(lanes, lane)
        work = part(cells, CELLS)
        node, too_soon = divmod(~work[k.ENTRY], k.NODE)
        for _ in range(too_soon):
            work[k.DRAWN] = backward(work[k.DRAWN])
        while work[k.MOVE]:
            if walk(nodes, data, cuts, branches, reached, cells, work, cuts, False, node * k.NODE):
                give_up(work)
            if has_shortcuts(cells, under):
                break
            node = work[k.CALM] = 0
        moving += work[k.MOVE] != 0
    return moving


def hurry(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    shortcuts: Ints,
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
    under = shortcuts[UNDER]
    while playing or begun < fights:
        moving, stirred = divmod(take_calm_turns(lanes, lists, playing), 1 << 16)
        walking = 0
        for place in range(stirred - 1, -1, -1):
            each = lists[STIRRED + place]
            lane = lists[MOVING + moving] = lists[WALKING + walking] = lists[ALL + each]
            cells, work = part(lanes, lane), part(lanes, lane + CELLS)
            outcome = k.GOING if work[k.STUCK] else next_turn(cells, work)
            if outcome:
                endings[work[k.DONE]] = end_fight(cells, work, start, openings, totals, outcome)
            if work[k.STUCK] or endings[work[k.DONE]]:
                playing -= 1
                lists[ALL + each], lists[ALL + playing] = lists[ALL + playing], lane
            elif has_shortcuts(cells, under):
                moving += work[k.MOVE] != 0
            else:
                work[k.ENTRY], work[k.CALM], walking = _ROOT, 0, walking + 1
        # Days begin a whole round apart, so that all lanes come to the same character's turn together.
        turn = turn - 1 if turn else start[k.END] // k.WIDTH - 3
        while not turn and playing < LANES and begun < fights:
            lane = lists[WALKING + walking] = lists[ALL + playing]
            work = part(lanes, lane + CELLS)
            begin_day(part(lanes, lane), work, start, openings, seed, first + begun)
            work[k.DONE], work[k.STUCK], work[k.ENTRY] = begun, 0, _ROOT
            playing, walking, begun = playing + 1, walking + 1, begun + 1
        while moving or walking:
            moving = walk_on(nodes, data, cuts, branches, reached, under, lanes, lists, walking, moving)
            aim(shortcuts, lanes, lists, moving)
            look_up(shortcuts, lanes, lists, moving)
            unfinished, walking = divmod(change(shortcuts, reached, lanes, lists, moving), 1 << 16)
            moving = finish(shortcuts, lanes, lists, unfinished)
