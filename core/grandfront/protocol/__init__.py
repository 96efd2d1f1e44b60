"""The JSON-RPC protocol, for frontends in any language. See docs/protocol.md."""

from grandfront.protocol.json_schema import schema
from grandfront.protocol.messages import MOST_BYTES
from grandfront.protocol.server import Server

__all__ = ["MOST_BYTES", "Server", "schema"]
