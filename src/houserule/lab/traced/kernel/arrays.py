"""What numba cannot do with bare pointers. Each has a twin in machine code, in `compiling`."""

from houserule.lab.traced.kernel import Ints, Shorts

REACH = 16


def part(array: Ints, start: int) -> Ints:
    return array[start:]


def copy(cells: Ints, others: Ints, count: int) -> None:
    cells[:count] = others[:count]


def alter(cells: Ints, clears: int, amounts: Shorts) -> None:
    """Clear those of the first cells whose bits are set, and add to them all."""
    for cell in range(REACH):
        cells[cell] = amounts[cell] + (0 if clears >> cell & 1 else cells[cell])
