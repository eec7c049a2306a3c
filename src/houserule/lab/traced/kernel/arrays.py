"""What numba cannot do with bare pointers. Each has a twin in machine code, in `translating`."""

from houserule.lab.traced.kernel import Ints

# So many cells fill a line of a processor's cache, and are added in one go.
LINE = 8


def part(array: Ints, start: int) -> Ints:
    return array[start:]


def copy(cells: Ints, others: Ints, count: int) -> None:
    cells[:count] = others[:count]


def add(cells: Ints, amounts: Ints) -> None:
    for cell in range(LINE):
        cells[cell] += amounts[cell]


def alter(cells: Ints, clears: int, amounts: Ints) -> None:
    """Of two lines of cells, clear those whose bits are set, and add to them all."""
    for cell in range(2 * LINE):
        cells[cell] = amounts[cell] + (0 if clears >> cell & 1 else cells[cell])
