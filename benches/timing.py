"""Times the engine and its peers in one way: many short samples, taken in turn."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from multiprocessing import get_context
from time import perf_counter

SAMPLE_SECONDS = 0.005
SITTING_SECONDS = 1.5
FEWEST_SAMPLES = 15


@dataclass(frozen=True)
class Work:
    """Something to time. `run(n)` does it n times and returns the seconds taken. Nothing runs until it is timed.

    `work * 1000` is a thousand times as much.
    """

    run: Callable[[int], float]
    fewest: int = 1  # in a sample; work of random length needs enough that luck does not decide it
    count: float = 1

    @classmethod
    def calling(cls, call):
        def run(repeats):
            start = perf_counter()
            for _ in range(repeats):
                call()
            return perf_counter() - start

        return cls(run)

    def __mul__(self, count):
        return replace(self, count=self.count * count)


def in_new_process(function, *arguments):
    """So that it reuses no memory and no compiled battle."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


@contextmanager
def one_core():
    """Cores of a shared machine differ in load, so the engine and its peer take turns on one. Only Linux can say so."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def share_cores(pid):
    """Keep every thread of another process to the cores that this one may use."""
    with suppress(AttributeError, OSError):  # not Linux, or a thread has just ended
        for thread in os.listdir(f"/proc/{pid}/task"):
            os.sched_setaffinity(int(thread), os.sched_getaffinity(0))


def _sample_size(work):
    work.run(work.fewest)  # the first run may fill caches
    repeats = work.fewest
    while work.run(repeats) < SAMPLE_SECONDS:
        repeats *= 2
    return repeats


def typical_times(*works):
    """Seconds for each of two, in the turn with the median ratio.

    Other load comes and goes within seconds. The two samples of a turn meet the same load; two best times need not.
    """
    sizes = [_sample_size(work) for work in works]
    samples, end = [], perf_counter() + SITTING_SECONDS
    while len(samples) < FEWEST_SAMPLES or perf_counter() < end:
        samples.append([work.run(size) / size * work.count for work, size in zip(works, sizes, strict=True)])
    return sorted(samples, key=lambda times: times[0] / times[1])[len(samples) // 2]


def verdict(found, most):
    return f"(target at most {most:g}: {'met' if found <= most else 'MISSED'})"


def duration(seconds):
    scale, unit = next((each for each in ((1, "s"), (1e3, "ms"), (1e6, "µs")) if seconds * each[0] >= 1), (1e9, "ns"))
    return f"{figure(seconds * scale)} {unit}"


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
