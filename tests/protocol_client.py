"""A client of the protocol that checks all of its traffic against the published schema."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from grandfront.protocol import Server, schema


def _closed(part):
    """The schema allows keys that later releases may add. Today's traffic must have only those that it lists."""
    if isinstance(part, list):
        return list(map(_closed, part))
    if not isinstance(part, dict):
        return part
    shut = {"additionalProperties": False} if part.get("type") == "object" and "properties" in part else {}
    return shut | {key: _closed(value) for key, value in part.items()}


@cache
def validator(name):
    return Draft202012Validator({"$defs": _closed(schema()["$defs"]), "$ref": f"#/$defs/{name}"})


def _with_few_shapes(result):
    """A map's 30,000 points are all alike to the schema, and would take seconds."""
    outlines = result and result.get("outlines")
    return result | {"outlines": outlines | {"spaces": dict([*outlines["spaces"].items()][:6])}} if outlines else result


class Client:
    def __init__(self, store=None):
        self.store, self.server = store, Server(store)

    def restart(self):
        self.server.close()
        self.server = Server(self.store)

    def send(self, message):
        """Send text, bytes or data, which need not be a proper request."""
        text = self.server.handle(message if isinstance(message, str | bytes) else json.dumps(message))
        if text is None:
            return None
        assert text.isascii() and "\n" not in text
        reply = json.loads(text)
        for each in reply if isinstance(reply, list) else [reply]:
            validator("reply").validate(each | {"result": None} if "result" in each else each)
        return reply

    def __call__(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        reply = self.send(request)
        assert "error" not in reply, reply["error"]
        validator("request").validate(request)
        validator(f"{method}.result").validate(_with_few_shapes(reply["result"]))
        return reply["result"]

    def error(self, method, **params):
        reply = self.send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert "error" in reply, reply
        return reply["error"]

    def start(self, game="1942", **params):
        return self("new_game", game=game, **{"seed": 7} | params)["id"]

    def seat(self, host, *powers):
        return self("seat", id=host, powers=list(powers))["id"]

    def push(self, id, *actions):
        return [self("push", id=id, action=action) for action in actions][-1]

    def digest(self, id):
        return self("digest", id=id)["digest"]
