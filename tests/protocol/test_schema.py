"""The published schema and the manual say what the server does. The other tests check their traffic against it."""

import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from editions import RULESETS
from grandfront.odds.options import KEYWORDS
from grandfront.protocol import schema
from grandfront.protocol.faults import Code
from grandfront.protocol.methods import METHODS
from grandfront.protocol.parameters import Parameters

MANUAL = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")


def test_the_command_prints_a_valid_schema(run):
    published = run("serve", "--schema", "--json")
    Draft202012Validator.check_schema(published)
    request = {"jsonrpc": "2.0", "id": 1, "method": "push", "params": {"id": "a", "action": "done"}}
    assert Draft202012Validator(published).is_valid([request])
    assert not Draft202012Validator(published).is_valid(request | {"params": {"id": "a"}})


@pytest.mark.parametrize("method", METHODS)
def test_the_schema_has_the_parameters_of_each_method(method):
    declared, published = Parameters(METHODS[method]), schema()["$defs"][f"{method}.params"]
    keywords = {"odds": KEYWORDS - {"threads"}, "cheapest": KEYWORDS - {"threads", "raid", "waves"}}
    assert published["properties"].keys() == declared.types.keys() | keywords.get(method, set())
    assert published.get("required", []) == declared.required


def test_every_method_and_error_is_published():
    assert set(schema()["$defs"]["request"]["properties"]["method"]["enum"]) == METHODS.keys()
    assert set(re.findall(r"^\| `(\w+)` \|", MANUAL, re.MULTILINE)) == METHODS.keys()
    assert set(map(int, re.findall(r"^\| (-\d+) \|", MANUAL, re.MULTILINE))) == {*Code, -32000}


@pytest.mark.parametrize(("game", "variants"), RULESETS, ids=str)
def test_the_traffic_of_every_installed_ruleset_fits(call, game, variants):
    host = call.start(game, variants=variants)
    assert call("describe", id=host)["variants"] == variants
    seen = set()
    for _ in range(40):
        played = call("bot", id=host, name="greedy")
        # Checking a view is slow, so it is done once after each kind of action.
        if played["action"]["do"] not in seen:
            seen.add(played["action"]["do"])
            assert call("view", id=host, power=played["waiting_for"])["decision"] is not None
    assert len(call("events", id=host)["steps"]) == 41
