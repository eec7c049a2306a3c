"""Play numbered days one after another, and count how they end."""

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import Floats, Ints
from houserule.lab.traced.kernel.arrays import copy
from houserule.lab.traced.kernel.lots import stream_of
from houserule.lab.traced.kernel.moves import open_with, play, work_out


def count_end(cells: Ints, totals: Floats, slots: int, weight: float) -> None:
    """Add how a day has left everyone."""
    flags = 0
    for slot in range(slots):
        start, part = k.FIRST + slot * k.WIDTH, k.BY_SLOT + slot * k.SLOT_TOTALS
        totals[part] += weight * cells[start + k.DEALT]
        totals[part + 1] += weight * cells[start + k.SUFFERED]
        if cells[start + k.FLAGS] & k.IS_PC:
            flags |= cells[start + k.FLAGS]
            for pool in range(3):
                totals[part + k.POOLS + pool] += weight * cells[start + k.NUMBERS + pool]
            totals[part + k.STATUSES + cells[start + k.STATUS]] += weight
    totals[k.ANY_DOWN] += weight * cells[k.FELL]
    totals[k.ANY_DEAD] += weight * ((flags & k.IS_DEAD) != 0)


def begin_day(cells: Ints, work: Ints, start: Ints, openings: Ints, seed: int, number: int) -> None:
    copy(cells, start, start[k.END])
    work_out(cells, work, k.RETIME | k.RECOUNT)
    work[k.DRAWN] = stream_of(seed, number)
    open_with(work, openings[0])


def end_fight(cells: Ints, work: Ints, start: Ints, openings: Ints, totals: Floats, outcome: int) -> int:
    """Open the day's next and return 0, or count the day and return how its last fight ended, and when."""
    bout = cells[k.BOUT]
    work[k.ROUNDS + bout] = cells[k.ROUND]
    if outcome == k.WON and openings[bout + 1]:
        cells[k.BOUT] += 1
        open_with(work, openings[bout + 1])
        return 0
    for each in range(bout + 1):
        totals[k.ENDS + work[k.ROUNDS + each]] += 1
        totals[k.WINS + each] += each < bout or outcome == k.WON
    count_end(cells, totals, start[k.END] // k.WIDTH - 2, 1.0)
    ending: int = 4 * cells[k.ROUND] + outcome
    return ending


def sample(
    nodes: Ints,
    data: Ints,
    cuts: Floats,
    branches: Ints,
    reached: Ints,
    cells: Ints,
    work: Ints,
    script: Floats,
    start: Ints,
    openings: Ints,
    seed: int,
    first: int,
    fights: int,
    totals: Floats,
    endings: Ints,
    waits: int,
) -> int:
    """Play those days from number `first` + DONE on that have no ending yet.

    `openings` ends with 0. TRIED is 1 while a day is under way. Unless it `waits` for the engine, it passes
    over a day that needs that.
    """
    while work[k.DONE] < fights:
        day = work[k.DONE]
        if endings[day]:
            work[k.DONE], work[k.TRIED] = day + 1, 0
            continue
        if not work[k.TRIED]:
            work[k.TRIED] = 1
            begin_day(cells, work, start, openings, seed, first + day)
        outcome = play(nodes, data, cuts, branches, reached, cells, work, script, False)
        if outcome < k.GROW:
            endings[day] = end_fight(cells, work, start, openings, totals, outcome)
        elif waits:
            return outcome
        else:
            work[k.DONE], work[k.TRIED] = day + 1, 0
    return k.GOING
