"""Plays games on a Dask cluster."""

from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib import import_module, metadata

from grandfront import GrandfrontError
from grandfront.lab.runner import Record, Ticket
from grandfront.lab.workers import Workers, play_for
from grandfront.support.names import brief

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


class Cluster(Workers):
    def __init__(self, address: str, packages: Mapping[str, str]) -> None:
        super().__init__()
        if not isinstance(address, str) or not address.strip():  # Dask would start a cluster of its own
            raise GrandfrontError(f"a scheduler is an address such as tcp://127.0.0.1:8786, not {brief(address)}")
        try:
            dask = import_module("distributed")
        except ImportError:
            raise GrandfrontError('a scheduler needs Dask: pip install ".[cluster]" in the project\'s folder') from None
        self.death, self._address = dask.KilledWorker, address
        try:
            self._client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as failure:
            raise GrandfrontError(f"cannot reach a Dask scheduler at {address}: {failure}") from None
        try:
            with self._connected():
                self._check(packages)
        except BaseException:
            self.close()
            raise

    def _check(self, packages: Mapping[str, str]) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise GrandfrontError(f"the scheduler at {self._address} has no workers") from None
        for name, version in packages.items():
            for worker, found in self._client.run(metadata.version, name, on_error="return").items():
                if found != version and not isinstance(found, OSError):  # the second is a worker that has just gone
                    has = found if isinstance(found, str) else "none"
                    raise GrandfrontError(f"this run needs {name} {version}, and the worker {worker} has {has}")

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as failure:
            if isinstance(failure, OSError | CancelledError) or self._client.status != "running":
                raise GrandfrontError(f"lost the scheduler at {self._address}: {failure}") from None
            raise

    def count(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, ticket: Ticket) -> "Future[Record]":
        return self._client.submit(play_for, self._run, ticket, pure=False)

    def play(self, tickets: Iterator[Ticket]) -> Iterator[Record]:
        with self._connected():
            yield from super().play(tickets)

    def close(self) -> None:
        self._client.close()
