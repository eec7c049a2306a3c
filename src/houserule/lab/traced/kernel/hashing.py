"""Number rows of cells in the order in which they are met."""

from houserule.lab.traced.kernel import Ints
from houserule.lab.traced.kernel.lots import ONWARD, stepped

# An index starts with its mask and the count of its rows.
MASK, COUNT, PLACES = range(3)


def hashed(bits: int, cell: int) -> int:
    """With one more cell. Its high bits are the well mixed ones."""
    return stepped(bits + cell, ONWARD)


def number_of(row: Ints, width: int, store: Ints, index: Ints) -> int:
    """The caller sees to it that there is room for one more."""
    bits = 0
    for cell in range(width):
        bits = hashed(bits, row[cell])
    place = bits >> 32 & index[MASK]
    while index[PLACES + place]:
        number: int = index[PLACES + place] - 1
        cell = 0
        while cell < width and store[number * width + cell] == row[cell]:
            cell += 1
        if cell == width:
            return number
        place = (place + 1) & index[MASK]
    new: int = index[COUNT]
    index[PLACES + place] = index[COUNT] = new + 1
    for cell in range(width):
        store[new * width + cell] = row[cell]
    return new
