"""The JSON-RPC protocol, for frontends in any language. See docs/protocol.md."""

import json
from importlib.resources import files
from typing import Any

from grandfront.protocol.messages import MOST_BYTES
from grandfront.protocol.server import Server

__all__ = ["MOST_BYTES", "Server", "schema"]


def schema() -> dict[str, Any]:
    """The JSON Schema of every request and reply."""
    return json.loads(files(__name__).joinpath("schema.json").read_bytes())
