"""Unbiased counter-based dice."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint64_t


def stream_key(uint64_t seed, *parts):
    """The key of the stream that `seed` sets aside for the purpose numbered by `parts`."""
    cdef uint64_t key = draw(seed, 0)
    for part in parts:
        key = derive(key, part)
    return key


def roll(uint64_t key, uint64_t first, Py_ssize_t count, int sides):
    """Dice number `first` onward of a stream, one byte each."""
    if count < 0 or not 2 <= sides <= 255:
        raise ValueError(f"cannot roll {count} dice with {sides} sides")
    cdef bytes dice = PyBytes_FromStringAndSize(NULL, count)
    cdef uint8_t *out = <uint8_t *> PyBytes_AS_STRING(dice)
    with nogil:
        fill(key, first, count, sides, out)
    return dice
