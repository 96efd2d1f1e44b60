"""Seats a bot that is a shared library. grandfront_bot.h says what it must define."""

import json
import os
import weakref
from random import Random
from typing import Any

from cffi import FFI

from grandfront import Action, GrandfrontError, View

ABI = 1

_ffi = FFI()
_ffi.cdef("""
    typedef struct question {
        const char *power, *kind;
        uint64_t random;
        const char *(*view)(const struct question *);
        int (*allows)(const struct question *, const char *);
    } question;
    int grandfront_bot_abi(void);
    const char *grandfront_bot_choose(const question *, void **);
    void grandfront_bot_forget(void *);
""")
_NO_VIEW = _ffi.new("char[]", b"{}")


def _c_text(text: str) -> Any:
    return _ffi.new("char[]", text.encode())


def _python_text(pointer: Any) -> str:
    return _ffi.string(pointer).decode(errors="replace")


def _load(path: str) -> Any:
    if not os.path.isfile(path):
        raise GrandfrontError(f"cannot load the bot {path}: there is no such file")
    try:
        library = _ffi.dlopen(os.path.abspath(path))  # a bare name would be looked for among the system's libraries
    except (OSError, UnicodeError) as failure:
        # cffi wraps the loader's own words in an account of what else it tried.
        cause = str(failure).partition("': ")[2].partition(".  Additionally")[0].removeprefix(f"{path}: ")
        raise GrandfrontError(f"cannot load the bot {path}: {cause or failure}") from None
    if hasattr(library, "grandfront_bot_abi") and (version := library.grandfront_bot_abi()) != ABI:
        raise GrandfrontError(f"the bot {path} is written for ABI {version}, and this grandfront supports {ABI}")
    for name in ("grandfront_bot_abi", "grandfront_bot_choose"):
        if not hasattr(library, name):
            raise GrandfrontError(f"the bot {path} does not export {name}; see grandfront_bot.h")
    return library


def _forget(library: Any, memory: Any) -> None:
    if memory[0] and hasattr(library, "grandfront_bot_forget"):
        library.grandfront_bot_forget(memory[0])


class CBot:
    def __init__(self, path: str) -> None:
        self._library, self._memory = _load(path), _ffi.new("void **")
        weakref.finalize(self, _forget, self._library, self._memory)

    def choose(self, view: View, rng: Random) -> str | Action:
        decision = view.decision
        assert decision is not None
        written: list[Any] = []
        failures: list[BaseException] = []

        def view_json(_: Any) -> Any:
            if not written:  # it takes milliseconds, and many decisions are answered without it
                written.append(_c_text(json.dumps(view.to_json())))
            return written[0]

        def allows(_: Any, action: Any) -> bool:
            return bool(action) and decision.allows(_python_text(action))

        def keep(_: Any, failure: BaseException, __: Any) -> None:
            failures.append(failure)  # it cannot pass through C, and it may be a Ctrl-C

        # C holds these by address alone, so they are named here until it returns.
        members = {
            "power": _c_text(decision.power),
            "kind": _c_text(decision.kind),
            "random": rng.getrandbits(64),
            "view": _ffi.callback("const char *(const question *)", view_json, error=_NO_VIEW, onerror=keep),
            "allows": _ffi.callback("int(const question *, const char *)", allows, error=0, onerror=keep),
        }
        question = _ffi.new("question *", members)
        answer = self._library.grandfront_bot_choose(question, self._memory)
        if failures:
            raise failures[0]
        return _python_text(answer) if answer else decision.default
