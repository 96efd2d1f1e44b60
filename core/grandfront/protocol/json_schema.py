"""The published JSON Schema: schema.json, with the parts that follow from it or from the installed plugins."""

import json
from importlib.resources import files
from typing import Any

from grandfront.protocol.event_types import event_definitions

_ONLY_FOR_ODDS = ("space", "armies", "raid", "waves")


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _record(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def schema() -> dict[str, Any]:
    """The JSON Schema of every request, reply and event."""
    document = json.loads(files("grandfront.protocol").joinpath("schema.json").read_bytes())
    parts = document["$defs"]
    shared = {key: part for key, part in parts["odds.params"]["properties"].items() if key not in _ONLY_FOR_ODDS}
    parts["cheapest.params"]["properties"] = shared | parts["cheapest.params"]["properties"]
    methods = [name.removesuffix(".params") for name in parts if name.endswith(".params")]
    for name in (f"{method}.result" for method in methods):
        if "$ref" in parts[name]:  # a generator gives a bare reference no name of its own
            parts[name] = {"allOf": [parts[name]]}
    parts["reply"]["properties"]["result"] = {"anyOf": [_ref(f"{method}.result") for method in methods]}
    pairs = {method: _record({part: _ref(f"{method}.{part}") for part in ("params", "result")}) for method in methods}
    # Generators make types only for what the root leads to.
    about = "No message: it pairs each method with its params and its result, for generated types."
    parts["methods"] = _record(pairs) | {"description": about, "not": {}}
    document["anyOf"].append(_ref("methods"))
    parts |= json.loads(json.dumps(event_definitions()))  # so that a caller may change any part
    return document
