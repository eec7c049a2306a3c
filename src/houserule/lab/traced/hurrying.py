"""Play days on several threads, while this one also grows the trees for the days that they leave."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

# A stretch is so short that a study stops at once.
_LONGEST_STRETCH, _SHORTEST_STRETCH = 10_000, 400


def _cut(fights: int, threads: int) -> Iterator[slice]:
    """They grow shorter, so that the threads finish together."""
    start = 0
    while start < fights:
        length = min(_LONGEST_STRETCH, max(_SHORTEST_STRETCH, (fights - start) // (2 * threads - 1)))
        yield slice(start, start := min(fights, start + length))


def hurried(players: Sequence[Callable[[slice], None]], fights: int) -> Generator[slice, None, None]:
    """Each stretch of days once it is played, in no fixed order. The first player plays on this thread."""
    waiting, played = deque(_cut(fights, len(players))), deque[slice]()

    def play_next(player: Callable[[slice], None]) -> bool:
        try:
            days = waiting.popleft()
        except IndexError:
            return False
        player(days)
        played.append(days)
        return True

    def play_on(player: Callable[[slice], None]) -> None:
        while play_next(player):
            pass

    with ThreadPoolExecutor(len(players)) as pool:
        try:
            helpers = [pool.submit(play_on, player) for player in players[1:]]
            while played or play_next(players[0]):
                yield played.popleft()
            for helper in helpers:
                helper.result()
            yield from played
        finally:
            waiting.clear()
