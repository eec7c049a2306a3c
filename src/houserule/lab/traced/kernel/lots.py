"""Chance, in integers narrow enough for Python's and a processor's to agree."""

BITS = (1 << 62) - 1


def mixed(bits: int) -> int:
    """SplitMix's scrambler."""
    bits = ((bits ^ bits >> 30) * 0x3F58476D1CE4E5B9) & BITS
    bits = ((bits ^ bits >> 27) * 0x14D049BB133111EB) & BITS
    return bits ^ bits >> 31


def stream_of(seed: int, fight: int) -> int:
    """A fight's lots follow from this alone, so any fight can be played by itself."""
    return mixed((mixed(seed + 1) + fight) & BITS)


def onward(stream: int) -> int:
    """The stream once a lot is drawn: a linear congruential generator, with a multiplier of L'Ecuyer's."""
    return (stream * 2806196910506780709 + 1) & (1 << 63) - 1


def lot(stream: int) -> float:
    """The last that was drawn, from 0 up to 1."""
    return (stream >> 31) * (1 / (1 << 32))


def one_of(stream: int, count: int) -> int:
    """The same as `int(lot(stream) * count)`."""
    return (stream >> 31) * count >> 32
