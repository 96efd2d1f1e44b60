"""Shares jobs among threads. The solvers run without the GIL.

ThreadPoolExecutor would not do: Python waits for its workers at exit, so Ctrl-C would wait for a long exact solve.
"""

from collections.abc import Callable
from threading import Event, Thread


class Abandoned(Exception):
    """The caller has stopped waiting for the answer."""


def run_jobs(jobs: int, threads: int, do: Callable[[int, int], object], stop: Event) -> None:
    """Call `do(job, worker)` for each job. On an error or Ctrl-C, `stop` is set and no worker is waited for."""
    waiting, failures = iter(range(jobs)), list[BaseException]()

    def work(worker: int) -> None:
        for job in waiting:
            if stop.is_set():
                raise Abandoned
            do(job, worker)

    def help_out(worker: int) -> None:
        try:
            work(worker)
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    helpers = [Thread(target=help_out, args=(worker,), daemon=True) for worker in range(1, min(threads, jobs))]
    try:
        for helper in helpers:
            helper.start()
        work(0)
        for helper in helpers:
            helper.join()
    except Abandoned:
        if not failures:
            raise
    except BaseException:
        stop.set()
        raise
    if failures:
        raise failures[0]
