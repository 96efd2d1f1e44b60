"""The Python half of the C library. The library holds this text and runs it once; nothing imports it.

It uses public names only, so a library goes on working when grandfront is upgraded.
"""

from typing import Any

from _libgrandfront import ffi, lib


def engine_load(reason: Any, room: int) -> int:
    try:
        from grandfront.protocol import MOST_BYTES, Server

        server = Server()
    except BaseException as failure:
        cause = f"cannot load grandfront: {type(failure).__name__}: {failure}".encode(errors="replace")
        cause = cause[: room - 1] + b"\0"
        ffi.memmove(reason, cause, len(cause))
        return 0

    def engine_answer(request: Any) -> Any:
        # One byte past the limit is enough to be refused, so the rest of a vast request is never copied.
        reply = server.handle(ffi.string(request, MOST_BYTES + 1))
        return lib.strdup((reply or "").encode())

    ffi.def_extern()(engine_answer)
    return 1


ffi.def_extern()(engine_load)
