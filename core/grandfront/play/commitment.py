"""A commitment to a game's seed: public from the start, and opened by the save."""

import os
import re
from typing import Any, NamedTuple

from grandfront.errors import GrandfrontError
from grandfront.support.names import brief


class Commitment(NamedTuple):
    """`digest` is public. `salt` is secret, and keeps anyone from finding the seed by hashing every likely one."""

    digest: str
    salt: str


def digest_of(seed: int, salt: str) -> str:
    import hashlib  # it loads OpenSSL, which `odds` has no use for

    return hashlib.sha256(f"{seed}:{salt}".encode()).hexdigest()


def commit_to(seed: int) -> Commitment:
    salt = os.urandom(32).hex()
    return Commitment(digest_of(seed, salt), salt)


def read_hex(text: Any, what: str) -> str:
    """As it is pasted from a forum, which may have broken the line."""
    digits = "".join(text.split()).lower() if isinstance(text, str) else ""
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise GrandfrontError(f"{what} is 64 hexadecimal digits, not {brief(text)}")
    return digits
