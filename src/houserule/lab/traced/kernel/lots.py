"""Chance, in integers narrow enough for Python's and a processor's to agree."""

BITS = (1 << 62) - 1
# Steps of a multiplicative congruential generator. The multiplier is from L'Ecuyer's tables.
STILL, ONWARD = 1, 3512401965023503517


def mixed(bits: int) -> int:
    """SplitMix's scrambler."""
    bits = ((bits ^ bits >> 30) * 0x3F58476D1CE4E5B9) & BITS
    bits = ((bits ^ bits >> 27) * 0x14D049BB133111EB) & BITS
    return bits ^ bits >> 31


def stream_of(seed: int, fight: int) -> int:
    """A fight's lots follow from this alone, so any fight can be played by itself."""
    return 2 * mixed((mixed(seed + 1) + fight) & BITS) + 1


def stepped(stream: int, step: int) -> int:
    return stream * step & 2 * BITS + 1


def onward(stream: int) -> int:
    """The stream once a lot is drawn."""
    return stepped(stream, ONWARD)


def lot(stream: int) -> float:
    """The last that was drawn, from 0 up to 1."""
    return (stream >> 31) * (1 / (1 << 32))


def one_of(stream: int, count: int) -> int:
    """The same as `int(lot(stream) * count)`."""
    return (stream >> 31) * count >> 32
