"""Play days on several threads, while this one also grows the trees for the days that they leave."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

# Each stretch is so short that a slow core holds nobody up, and that a study stops at once.
_LONGEST_STRETCH, _STRETCHES_A_THREAD = 5_000, 4


class Stretch(NamedTuple):
    """Some days, counted from the first of all, with what those that have ended add up to."""

    days: slice
    totals: Any
    reached: Any


def hurried(play: Callable[[slice], Stretch], fights: int, threads: int) -> Generator[Stretch, None, None]:
    length = min(_LONGEST_STRETCH, -(-fights // (threads * _STRETCHES_A_THREAD)))

    def stretch(start: int) -> Stretch:
        return play(slice(start, min(fights, start + length)))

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
