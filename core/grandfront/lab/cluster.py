"""Plays games on a Dask cluster.

Each game is tied to one worker. So only workers whose versions have been checked get games, and Dask adds no retries of
its own to ours.
"""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager
from importlib import import_module, metadata
from time import monotonic, sleep

from grandfront import GrandfrontError
from grandfront.lab.runner import Record, Task
from grandfront.lab.workers import Workers, play_for
from grandfront.support.names import brief

CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # for the first worker to come
RESTART_SECONDS = 20  # and for another, once the last has gone
POLL_SECONDS = 0.5


class Cluster(Workers):
    def __init__(self, address: str, packages: Mapping[str, str]) -> None:
        super().__init__()
        if not isinstance(address, str) or not address.strip():  # Dask would start a cluster of its own
            raise GrandfrontError(f"a scheduler is an address such as tcp://127.0.0.1:8786, not {brief(address)}")
        try:
            dask = import_module("distributed")
        except ImportError:
            raise GrandfrontError('a scheduler needs Dask: pip install ".[cluster]" in the project\'s folder') from None
        self._killed, self._address, self._packages = dask.KilledWorker, address, packages
        self._threads: dict[str, int] = {}  # of each worker that has been checked
        self._sent: dict[Future[Record], str] = {}  # the worker of each game
        self._last_survey = 0.0
        try:
            self._client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as failure:
            raise GrandfrontError(f"cannot reach a Dask scheduler at {address}: {failure}") from None
        try:
            with self._connected():
                self._survey(WORKER_SECONDS, "has no workers")
        except BaseException:
            self.close()
            raise

    def _checked(self, workers: set[str]) -> set[str]:
        """Those that are still there."""
        for name, version in self._packages.items():
            answers = self._client.run(metadata.version, name, workers=[*workers], on_error="return") if workers else {}
            workers = {worker for worker, found in answers.items() if not isinstance(found, OSError)}
            for worker in (worker for worker in workers if answers[worker] != version):
                has = answers[worker] if isinstance(answers[worker], str) else "none"
                raise GrandfrontError(f"this run needs {name} {version}, and the worker {worker} has {has}")
        return workers

    def _survey(self, patience: float, complaint: str) -> None:
        """Find the workers that there are now, and wait for one if there is none."""
        deadline = monotonic() + patience
        while True:
            threads = self._client.nthreads()
            usable = (threads.keys() & self._threads) | self._checked(threads.keys() - self._threads)
            self._threads, self._last_survey = {worker: threads[worker] for worker in sorted(usable)}, monotonic()
            if usable:
                return
            if monotonic() > deadline:
                raise GrandfrontError(f"the scheduler at {self._address} {complaint}")
            sleep(POLL_SECONDS)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as failure:
            if isinstance(failure, OSError | CancelledError) or self._client.status != "running":
                raise GrandfrontError(f"lost the scheduler at {self._address}: {failure}") from None
            raise

    def recover(self) -> None:
        self._survey(RESTART_SECONDS, f"has lost its last worker, and no other came in {RESTART_SECONDS} seconds")

    def count(self) -> int:
        if monotonic() - self._last_survey > POLL_SECONDS:
            self.recover()
        return sum(self._threads.values())

    def submit(self, ticket: Task) -> "Future[Record]":
        busy = Counter(worker for future, worker in self._sent.items() if not future.done())
        worker = min(self._threads, key=lambda worker: busy[worker] / self._threads[worker])
        future = self._client.submit(play_for, self._run, ticket, pure=False, workers=[worker])
        self._sent[future] = worker
        return future

    def collect(self, future: "Future[Record]") -> Record | None:
        try:
            record = future.result(timeout=POLL_SECONDS)
        except self._killed as failure:  # a worker that comes back under its old address
            raise BrokenExecutor from failure
        except TimeoutError:
            self.recover()
            if self._sent[future] not in self._threads:
                del self._sent[future]
                raise BrokenExecutor from None
            return None
        del self._sent[future]
        return record

    def abandon(self, futures: "deque[Future[Record]]") -> None:
        """Dask gives up the games whose futures are gone."""
        while futures:
            self._sent.pop(futures.pop(), None)

    def play(self, tickets: Iterator[Task]) -> Iterator[Record]:
        with self._connected():
            yield from super().play(tickets)

    def close(self) -> None:
        self._client.close()
