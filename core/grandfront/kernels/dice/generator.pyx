"""Unbiased counter-based dice."""

from contextlib import contextmanager
from zlib import crc32

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint64_t


cdef extern from "dice/fill.h" nogil:
    int gf_widest_path() noexcept
    void gf_fill_on(int path, uint64_t key, uint64_t first, uint64_t count, unsigned sides, uint8_t *out) noexcept

cdef dict numbers = {}  # by name
cdef int path = gf_widest_path()
# The vector paths that this build and this CPU have, narrowest first.
PATHS = ("portable", "avx2", "avx512")[:path + 1]


@contextmanager
def forcing(name):
    """For tests and benchmarks: `roll` takes one of PATHS, on every thread."""
    global path
    if name not in PATHS:
        raise ValueError(f"the paths here are {', '.join(PATHS)}, not {name!r}")
    earlier, path = path, PATHS.index(name)
    try:
        yield
    finally:
        path = earlier


def stream_key(uint64_t seed, *parts):
    """The key of the stream that `seed` sets aside for the purpose numbered by `parts`."""
    cdef uint64_t key = draw(seed, 0)
    for part in parts:
        key = derive(key, part)
    return key


def key_for(uint64_t seed, tuple purpose not None):
    """`stream_key`, where each part that is no number counts by its name."""
    cdef uint64_t key = draw(seed, 0)
    for part in purpose:
        if type(part) is not int:
            name = str(part)
            part = numbers.get(name)
            if part is None:
                part = numbers[name] = crc32(name.encode())
        key = derive(key, part)
    return key


def roll(uint64_t key, uint64_t first, Py_ssize_t count, int sides):
    """Dice number `first` onward of a stream, one byte each."""
    if count < 0 or not 2 <= sides <= 255:
        raise ValueError(f"cannot roll {count} dice with {sides} sides")
    cdef bytes dice = PyBytes_FromStringAndSize(NULL, count)
    cdef uint8_t *out = <uint8_t *> PyBytes_AS_STRING(dice)
    with nogil:
        gf_fill_on(path, key, first, count, sides, out)
    return dice
