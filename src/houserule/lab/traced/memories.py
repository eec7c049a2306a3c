"""What the lanes remember of the fights of one plan. Each thread at work has a memory to itself.

A leaf is marked as reached only when it is learned, so no other plan can share them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from houserule.lab.plan import Plan
from houserule.lab.traced.kernel import recalling

# So many cells fill a line of the processor's cache.
_LINE = 8


class Memories:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._free: SimpleQueue[Any] = SimpleQueue()

    def _new(self) -> Any:
        room = np.zeros(recalling.MEMORY + _LINE, np.int64)
        memory = room[-room.ctypes.data // room.itemsize % _LINE :]
        memory[recalling.AT_RANDOM] = self.plan.terms.at_random
        return memory

    @contextmanager
    def one(self) -> Iterator[Any]:
        """One that an interruption has left half written is not used again."""
        try:
            memory = self._free.get_nowait()
        except Empty:
            memory = self._new()
        yield memory
        self._free.put(memory)
