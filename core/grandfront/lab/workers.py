"""Spreads games over processes. Records come back in the order of the games, so the workers change nothing."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain, islice

from grandfront import GrandfrontError
from grandfront.lab.runner import GameRunner, Record, Task, failed

GAMES_AHEAD = 8  # for each worker: enough that one long game does not leave the others idle
MOST_DEATHS = 3

_here = threading.local()


def play_for(run: str, ticket: Task) -> Record:
    """What a worker does. It may serve one run after another."""
    if getattr(_here, "run", None) != run:
        _here.run, _here.runner = run, GameRunner()
    return ticket.play(_here.runner)


class Workers:
    """A subclass says how to hand out a game. A worker's death raises BrokenExecutor."""

    def __init__(self) -> None:
        self._run = os.urandom(8).hex()

    def count(self) -> int:
        raise NotImplementedError

    def submit(self, ticket: Task) -> "Future[Record]":
        raise NotImplementedError

    def collect(self, future: "Future[Record]") -> Record | None:
        """Its record, or None to be asked again, since the number of workers may have changed."""
        return future.result()

    def abandon(self, futures: "deque[Future[Record]]") -> None:
        futures.clear()

    def recover(self) -> None:
        """Be ready for more games after a death."""

    def close(self) -> None:
        raise NotImplementedError

    def _alone(self, ticket: Task) -> Record:
        """With no other game running, a death can be laid at this one's door."""
        for _ in range(MOST_DEATHS):
            try:
                future = self.submit(ticket)
                while (record := self.collect(future)) is None:
                    pass
                return record
            except BrokenExecutor:
                self.recover()
        return failed(ticket, f"the process that played this game died, {MOST_DEATHS} times in a row")

    def play(self, tickets: Iterator[Task]) -> Iterator[Record]:
        waiting: deque[Task] = deque()
        futures: deque[Future[Record]] = deque()  # of the first of those
        try:
            while True:
                waiting += islice(tickets, max(0, GAMES_AHEAD * self.count() - len(waiting)))
                if not waiting:
                    return
                try:
                    for ticket in islice(waiting, len(futures), None):
                        futures.append(self.submit(ticket))
                    if (record := self.collect(futures[0])) is None:
                        continue
                    futures.popleft()
                except BrokenExecutor:
                    self.abandon(futures)
                    self.recover()
                    record = self._alone(waiting[0])
                waiting.popleft()
                yield record
        finally:
            self.abandon(futures)


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    sys.stdout = sys.stderr
    threading.Thread(target=_follow_parent, daemon=True).start()


class Processes(Workers):
    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._most, self._jobs = jobs, 0
        self._pool: ProcessPoolExecutor | None = None

    def count(self) -> int:
        return self._jobs

    def play(self, tickets: Iterator[Task]) -> Iterator[Record]:
        """No more processes are started than there are games."""
        first = list(islice(tickets, self._most))
        if len(first) > self._jobs:
            self.close()
            self._jobs = len(first)
        return super().play(chain(first, tickets))

    def _start(self) -> ProcessPoolExecutor:
        """Workers that cannot even start are no game's fault."""
        for _ in range(MOST_DEATHS):
            try:
                self._pool = ProcessPoolExecutor(self._jobs, initializer=_start_worker)
                self._pool.submit(int).result()
            except (OSError, BrokenExecutor) as failure:
                problem = str(failure)
                self.close()
            else:
                return self._pool
        raise GrandfrontError(f"cannot start {self._jobs} processes: {problem}")

    def pool(self) -> ProcessPoolExecutor:
        self._pool = self._pool or self._start()
        return self._pool

    def submit(self, ticket: Task) -> "Future[Record]":
        return self.pool().submit(play_for, self._run, ticket)

    def close(self) -> None:
        if self._pool:
            for process in list(self._pool._processes.values()):  # shutdown alone would wait for their games
                process.kill()
            self._pool.shutdown()
        self._pool = None

    recover = close
