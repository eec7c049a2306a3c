"""What numba cannot do with bare pointers. Each has a twin in machine code, in `translating`."""

from houserule.lab.traced.kernel import Ints


def part(array: Ints, start: int) -> Ints:
    return array[start:]


def copy(cells: Ints, others: Ints, count: int) -> None:
    cells[:count] = others[:count]


def expect(array: Ints, start: int) -> None:
    """Tell a processor that this part will soon be read. Python has no use for that."""
