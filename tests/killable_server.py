"""A server in a process of its own, which starts in milliseconds because it is forked."""

from contextlib import contextmanager
from multiprocessing import get_context

from grandfront.protocol import Server

_FORKS = get_context("forkserver")
_FORKS.set_forkserver_preload(["grandfront.protocol", "grandfront.games.edition_1942", "pytest"])


def _serve(store, pipe):
    server = Server(store)
    while True:
        pipe.send(server.handle(pipe.recv()))


@contextmanager
def killable_server(store):
    """Its process, and a pipe that takes messages and gives replies."""
    ours, theirs = _FORKS.Pipe()
    process = _FORKS.Process(target=_serve, args=(store, theirs))
    process.start()
    theirs.close()
    try:
        yield process, ours
    finally:
        process.kill()
        process.join()
        ours.close()
