"""A million dice, on each vector path."""

from functools import cache

import pytest

import grandfront
from grandfront.kernels.dice import generator

from .peers import require_numpy
from .timing import Work

DICE = 1_000_000
TARGETS = {"portable": None, "avx2": 7, "avx512": 10}


@cache
def numpy_roller():
    require_numpy()
    import numpy

    generator = numpy.random.default_rng(1)
    return lambda: generator.integers(1, 7, DICE, dtype=numpy.uint8)


@pytest.mark.parametrize("path", TARGETS)
def test_dice(race, path):
    if path not in generator.PATHS:
        pytest.skip(f"this build or CPU has no {path}")
    stream, peer = grandfront.Dice(seed=1), Work.calling(lambda: numpy_roller()())
    with generator.forcing(path):
        assert len(race(lambda: stream.roll(DICE), "NumPy", peer, TARGETS[path])) == DICE
