"""Play days in lanes, on several threads, while this one also grows the trees for the days that they leave."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from threading import local
from typing import Any, NamedTuple

import numpy as np

from houserule.lab.traced.kernel.looking import LANE, LANES, LISTS
from houserule.lab.traced.trees import aligned

# Each stretch is so short that a slow core holds nobody up, and that a study stops at once.
_LONGEST_STRETCH, _STRETCHES_A_THREAD = 3_000, 4


class Stretch(NamedTuple):
    """Some days, counted from the first of all, with what those that have ended add up to."""

    days: slice
    totals: Any
    reached: Any


def hurried(
    play: Callable[[slice, Any, Any], Stretch], fights: int, threads: int
) -> Generator[Stretch, None, None]:
    """`play` is given the days, and room for the lanes and their lists."""
    length, own = min(_LONGEST_STRETCH, -(-fights // (threads * _STRETCHES_A_THREAD))), local()

    def stretch(start: int) -> Stretch:
        if not hasattr(own, "lanes"):
            own.lanes = aligned(LANES * LANE)
        return play(slice(start, min(fights, start + length)), own.lanes, np.zeros(LISTS, np.int64))

    starts = range(0, fights, length)
    if threads == 1:
        yield from map(stretch, starts)
        return
    pool = ThreadPoolExecutor(threads - 1)
    try:
        waiting = deque((start, pool.submit(stretch, start)) for start in starts)
        while waiting:
            # This thread plays too, from the other end, whenever it has nothing to grow.
            if not waiting[0][1].done() and waiting[-1][1].cancel():
                yield stretch(waiting.pop()[0])
            else:
                yield waiting.popleft()[1].result()
    finally:
        pool.shutdown(cancel_futures=True)
