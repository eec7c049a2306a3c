"""Find every position that a small fight can reach, and the chances of going from one to another."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints
from houserule.lab.traced.kernel.arrays import part
from houserule.lab.traced.kernel.days import count_end
from houserule.lab.traced.kernel.hashing import COUNT, number_of
from houserule.lab.traced.kernel.moves import open_with, play, work_out


def position_of(
    cells: Ints, work: Ints, size: int, slots: Ints, slot_index: Ints, positions: Ints, index: Ints
) -> int:
    """A position is the numbers of its slots. `size` is how many it has room for."""
    for cell in range(k.SCRATCH, k.WIDTH):
        cells[cell] = 0
    for slot in range(size):
        work[k.VALUES + slot] = number_of(part(cells, slot * k.WIDTH), k.WIDTH, slots, slot_index)
    return number_of(part(work, k.VALUES), size, positions, index)


def load(cells: Ints, position: int, size: int, slots: Ints, positions: Ints) -> None:
    for slot in range(size):
        stored = positions[position * size + slot] * k.WIDTH
        for cell in range(k.WIDTH):
            cells[slot * k.WIDTH + cell] = slots[stored + cell]


def count_ends(
    cells: Ints,
    size: int,
    slots: Ints,
    positions: Ints,
    ended: Ints,
    count: int,
    weights: Floats,
    totals: Floats,
    counted: int,
) -> None:
    for place in range(count):
        load(cells, ended[place], size, slots, positions)
        count_end(cells, totals, counted, weights[place])


def explore(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    script: Floats,
    asked: Ints,
    count: int,
    opening: int,
    is_timed: int,
    most: int,
    most_edges: int,
    size: int,
    slots: Ints,
    slot_index: Ints,
    positions: Ints,
    index: Ints,
    edges: Ints,
    chances: Floats,
    harms: Floats,
) -> int:
    """From each position asked for, take one turn, or else the `opening`, in every way that it can go.

    An edge is the place in `asked`, the position reached, and how the fight stands or, if it goes on, -1 for
    a new round. `harms` gains the mean damage dealt and taken, by place and slot.
    """
    while work[k.DONE] < count:
        place = work[k.DONE]
        if not work[k.TRIED]:
            if work[k.EDGES] == most_edges or max(slot_index[COUNT], index[COUNT]) > most:
                return k.FULL
            load(cells, asked[place], size, slots, positions)
            work_out(cells, work, k.RETIME | k.RECOUNT)
            work[k.DRAWN], work[k.STARTED], work[k.TRIED] = 0, opening != 0, cells[k.ROUND] + 1
            open_with(work, opening)
        outcome = play(nodes, data, cuts, branches, reached, cells, work, script, True)
        if outcome == k.GROW:
            return k.GROW
        if outcome == k.FULL or cells[k.END] > size * k.WIDTH:
            return k.LOST
        chance, drawn = 1.0, work[k.DRAWN]
        for each in range(drawn):
            chance *= script[2 * k.MOST_LOTS + each] - script[k.MOST_LOTS + each]
        for slot in range(2, size):
            for which in range(2):
                harms[(place * size + slot) * 2 + which] += chance * cells[slot * k.WIDTH + k.DEALT + which]
                cells[slot * k.WIDTH + k.DEALT + which] = 0
        if not opening and cells[k.ROUND] == work[k.TRIED]:
            outcome = -1
        if not is_timed:
            for slot in range(k.TABLE, cells[k.END], k.WIDTH):
                for pair in range(cells[slot + k.TIMED]):
                    cells[slot + k.ENDINGS + 2 * pair] -= cells[k.CLOCK]
            cells[k.ROUND], cells[k.CLOCK] = 1, 0
        edge = work[k.EDGES]
        edges[3 * edge], edges[3 * edge + 2], chances[edge] = place, outcome, chance
        edges[3 * edge + 1] = position_of(cells, work, size, slots, slot_index, positions, index)
        work[k.EDGES], work[k.TRIED] = edge + 1, 0
        # Count up like an odometer.
        while drawn and script[2 * k.MOST_LOTS + drawn - 1] >= 1:
            drawn -= 1
            script[drawn] = 0
        if drawn:
            script[drawn - 1] = script[2 * k.MOST_LOTS + drawn - 1]
        else:
            work[k.DONE] += 1
    return k.GOING
