"""The schema has a type for each result and each kind of event, and TypeScript can use them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.protocol import schema
from grandfront.protocol.methods import METHODS
from protocol_client import validator
from recorded_games import RULESETS

ROOT = Path(__file__).parents[2]
PLUGIN = """
from grandfront.plugin import Plugin, hookimpl

GRANDFRONT_API = 1

@hookimpl
def describe_plugin():
    return Plugin("Bets.", events=%r)
"""
# It compiles only if each result and event is an object of known fields, and each mistake is noticed.
CHECKS = """
import type { Event, Methods } from "./protocol.js";
type Vague<T> = string extends keyof T ? true : [keyof T] extends [never] ? true : false;
type Untyped = { [M in keyof Methods]: true extends Vague<NonNullable<Methods[M]["result"]>> ? M : never };
export const untyped: [Untyped[keyof Methods]] extends [never] ? "none" : Untyped[keyof Methods] = "none";
export const methods: (keyof Methods)[] = %(methods)r;
export const kinds: Event["kind"][] = %(kinds)r;
export function read(event: Event, view: Methods["view"]["result"]): number {
  // @ts-expect-error
  view.unit;
  // @ts-expect-error
  if (event.kind === "turn") event.hits;
  return event.kind === "volley" ? event.shots[0].strength : view.spaces.Russia.units.USSR.tank;
}
// @ts-expect-error
export const params: Methods["push"]["params"] = { id: "a" };
"""


def declared_kinds():
    return [name.removesuffix(".event") for name in schema()["$defs"] if name.endswith(".event")]


def test_every_method_has_a_result():
    assert schema()["$defs"]["methods"]["properties"].keys() == METHODS.keys()
    assert all(f"{method}.result" in schema()["$defs"] for method in METHODS)


def test_every_kind_of_event_in_the_source_has_a_type():
    """Add a missing one to protocol/event_types.py, or to the `events` of its plugin."""
    sources = [path for folder in ("core", "plugins/*/src") for path in ROOT.glob(f"{folder}/**/*.py*")]
    texts = [path.read_text(encoding="utf-8") for path in sources if path.suffix in (".py", ".pyx")]
    emitted = {kind for text in texts for kind in re.findall(r'(?:\.emit|\bEvent)\(\s*"([^"]+)"', text)}
    assert len(emitted) > 40 and emitted - set(declared_kinds()) == set()


@pytest.mark.parametrize("name", RULESETS)
def test_the_events_of_random_play_have_the_declared_fields(name):
    game_name, variants, options = RULESETS[name]
    rules, shapes = grandfront.load(game_name, variants, options=options), {}
    for bot_name, rounds in (("random", 4), ("greedy", 1)):
        game, rng = rules.new_game(1, max_rounds=rounds), Random(1)
        bots = {power: make_bot(bot_name) for power in game.view().to_json()["powers"]}
        while True:
            for event in game.events:
                shapes[event.kind, *((key, type(value)) for key, value in event.data.items())] = event.to_json()
            if not game.decision:
                break
            game.push(bots[game.decision.power].choose(game.view(game.decision.power), rng))
    assert len(shapes) > 8
    for event in shapes.values():
        validator(f"{event['kind']}.event").validate(event)


def test_a_plugin_adds_kinds_and_fields(install):
    install("casino", PLUGIN % {"gamble": {"won": "flag", "at": "name?"}, "income": {"power": "name", "bet": "number"}})
    gamble, income = (schema()["$defs"][f"{kind}.event"] for kind in ("gamble", "income"))
    assert (gamble["required"], gamble["properties"]["won"]) == (["kind", "text", "won"], {"type": "boolean"})
    assert income["required"] == ["kind", "text", "power"] and {"amount", "bet"} < income["properties"].keys()


def test_an_event_that_is_not_declared_is_valid_but_a_wrong_one_is_not():
    assert validator("event").is_valid({"kind": "gamble", "text": "", "won": True})
    assert not validator("event").is_valid({"kind": "turn", "text": "", "round": "one", "power": "UK"})


def test_an_unknown_type_is_refused_by_name(install):
    install("casino", PLUGIN % {"gamble": {"won": "boolean"}})
    with pytest.raises(grandfront.GrandfrontError, match=r"casino is broken.*gamble\.won.*flag"):
        grandfront.load("1942", ["casino"])
    assert "gamble" not in declared_kinds()


def test_the_node_client_compiles_and_plays_in_other_processes(tmp_path):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("GRANDFRONT_REQUIRE_TOOLS") == "1" else pytest.skip)("this test needs npm")
    folder = tmp_path / "node"
    shutil.copytree(ROOT / "docs/examples/node", folder, ignore=shutil.ignore_patterns("node_modules", "*.js"))
    (folder / "checks.ts").write_text(CHECKS % {"methods": list(METHODS), "kinds": declared_kinds()})
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command in ("npm ci --no-audit --no-fund", "npm run build", "node client.js"):
        ran = subprocess.run(command.split(), cwd=folder, env=environment, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stdout + ran.stderr
    chance = grandfront.load("1942").odds("4 infantry, 1 artillery, 2 tanks", "3 infantry, 1 artillery, 1 tank")
    assert ran.stdout.startswith(f"The attack wins {chance.attacker_wins:.0%} of the time\n")
    assert len(re.findall(r"collects \d+", ran.stdout)) == 5 and re.search(r"After [1-9]\d* hits", ran.stdout)
    assert "resolved" not in (folder / "package-lock.json").read_text()
