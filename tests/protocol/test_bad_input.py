"""Whatever is sent gets a reply, and the games carry on."""

import json

import pytest

from grandfront.protocol import MOST_BYTES, schema
from grandfront.protocol.methods import METHODS

DESCRIBE = {"jsonrpc": "2.0", "id": 1, "method": "describe"}
BAD_MESSAGES = {
    "empty": ("", -32700),
    "cut-short": ('{"jsonrpc": "2.0", "id": 1', -32700),
    "not-utf-8": (b'{"method": "\xff"}', -32700),
    "lone-surrogate": ('"\ud800"', -32700),
    "nan": ('{"jsonrpc": "2.0", "id": NaN, "method": "describe"}', -32700),
    "long-number": ("9" * 5000, -32700),
    "endless-string": ("[[" * 20 + '"' + '\\"[' * 200_000, -32700),
    "deep-lists": ("[" * 100_000 + "]" * 100_000, -32600),
    "deep-objects": ('{"a":' * 65 + "1" + "}" * 65, -32600),
    "oversized": (" " * MOST_BYTES + "{}", -32600),
    "empty-batch": ([], -32600),
    "long-batch": ([DESCRIBE] * 1001, -32600),
    "number": (7, -32600),
    "old-version": (DESCRIBE | {"jsonrpc": "1.0"}, -32600),
    "method-not-text": (DESCRIBE | {"method": 3}, -32600),
    "id-true": (DESCRIBE | {"id": True}, -32600),
    "id-infinite": ('{"jsonrpc": "2.0", "id": 1e999, "method": "describe"}', -32600),
    "stray-key": (DESCRIBE | {"game": "1942"}, -32600),
    "params-text": (DESCRIBE | {"params": "1942"}, -32600),
    "params-by-position": (DESCRIBE | {"params": ["1942"]}, -32602),
    "unknown-method": (DESCRIBE | {"method": "__init__"}, -32601),
}


@pytest.mark.parametrize("name", BAD_MESSAGES)
def test_a_bad_message(call, name):
    message, code = BAD_MESSAGES[name]
    assert call.send(message)["error"]["code"] == code


def test_brackets_in_text_are_not_nesting(call):
    assert call.send(DESCRIBE | {"id": '\\"[{' * 100})["id"] == '\\"[{' * 100


def test_batches_and_notifications(call):
    host = call.start()
    buy = {"jsonrpc": "2.0", "method": "push", "params": {"id": host, "action": "buy 1 inf"}}
    assert call.send(buy) is None
    assert call.send([buy, {"jsonrpc": "2.0", "method": "nothing"}]) is None
    view, bad = call.send([{"jsonrpc": "2.0", "id": "a", "method": "view", "params": {"id": host}}, buy, 1])
    assert (view["id"], view["result"]["step"], bad["id"], bad["error"]["code"]) == ("a", 2, None, -32600)


@pytest.mark.parametrize(
    ("method", "params", "told"),
    [
        ("new_game", {}, "the parameter game is missing"),
        ("new_game", {"game": "revized"}, "Did you mean 'revised'"),
        ("new_game", {"game": "1942", "varients": []}, "Did you mean 'variants'"),
        ("new_game", {"game": "1942", "seed": True}, "seed must be a whole number or text, not true"),
        ("new_game", {"game": "1942", "seed": -1}, "the seed"),
        ("new_game", {"game": "1942", "variants": [7]}, "an installed name"),
        ("new_game", {"game": "1942", "variants": [{"toml": "units.tank.cots = 1"}]}, "variant-1.toml: units.tank"),
        ("new_game", {"game": "1942", "position": ""}, "the position is empty"),
        ("open", {"save": "{}"}, "not a grandfront save"),
        ("open", {"save": "[" * 100_000}, "damaged"),
        ("describe", {"variants": ["x"]}, "game, or the id"),
        ("odds", {"game": "1942", "attack": "1 inf"}, "attack and defend"),
        ("odds", {"game": "1942", "attack": "1 inf", "defend": "1 inf", "trials": 10**9}, "trials"),
        ("odds", {"game": "1942", "attack": "1 inf", "defend": "1 inf", "threads": 2}, "'threads'"),
    ],
)
def test_a_bad_parameter_is_named(call, method, params, told):
    error = call.error(method, **params)
    assert error["code"] == -32602
    assert told in error["message"]


def test_no_request_reads_a_path(call, write, resealed, monkeypatch):
    file = write("cheap.toml", "units.tank.cost = 1")
    bare, position = write("bare", "units.tank.cost = 1"), write("start.toml", "round = 2")
    monkeypatch.chdir(file.parent)
    host = call.start()
    save = json.loads(call("save", id=host)["save"])
    write("war.json", json.dumps(save))
    for name in (str(file), file.name, f"{file}:cheap", bare.name):
        naming = resealed(save | {"rules": save["rules"] | {"variants": [{"name": name}]}})
        for method, params in [
            ("new_game", {"game": "1942", "variants": [name]}),
            ("new_game", {"game": name}),
            ("describe", {"game": "1942", "variants": name}),
            ("open", {"save": naming}),
            ("bot", {"id": host, "name": name}),
            ("bot", {"id": host, "name": "./bot.so"}),
        ]:
            assert "is not installed" in call.error(method, **params)["message"]
    assert "not valid TOML" in call.error("new_game", game="1942", position=str(position))["message"]
    assert "not valid JSON" in call.error("open", save="war.json")["message"]
    labelled = call("describe", game="1942", variants=[{"toml": "units.tank.cost = 2", "file": str(file)}])
    assert labelled["units"]["tank"]["cost"] == 2


@pytest.mark.parametrize("fault", ["KeyError('the secret')", "SystemExit('the secret')"])
def test_a_fault_in_a_plugin_changes_nothing_and_tells_nothing(call, variant, capsys, fault):
    source = f"""
    def crash(state, power, order):
        state.earn(power, 5, "too soon")
        raise {fault}
    RULES = [Rule("crash", "Test.", lambda rules: rules.verbs("purchase").add("crash", Verb("crash", "Fail.", crash)))]
    """
    host = call.start(variants=[variant("faulty", source)])
    before = call.digest(host)
    error = call.error("push", id=host, action="crash")
    assert (error["code"], call.digest(host)) == (-32603, before)
    assert "the secret" not in error["message"]
    assert "the secret" in capsys.readouterr().err


ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 2**70, "", " ", "\0", "\ud800", "é", "x" * 3000, "USSR", "Russia", "1 inf"),
    *([], [None], [[]], [{}], [1.5], ["USSR", 1], {}, {"": {}}, {"do": []}, {"tank": [1]}, {"toml": "\ud800"}),
    *({"do": "buy", "units": {"tank": {}}}, [{"toml": "name = '\ud800'\nunits.tank.cost = 1"}], [{"attack": [[]]}]),
]


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"close"}))
def test_odd_values_never_fault_the_server(call, method):
    host, bystander = call.start(), call.start()
    before = call.digest(bystander)
    sound = {"id": host, "space": "Russia", "unit": "tank", "action": "done", "powers": [], "dice": [1], "save": "{}"}
    names = schema()["$defs"][f"{method}.params"]["properties"]
    base = {name: sound[name] for name in names if name in sound}
    base = {"new_game": {"game": "1942"}, "odds": {"id": host, "attack": "1 inf", "defend": "1 inf"}}.get(method, base)
    for name in names:
        for value in ODD_VALUES:
            reply = json.loads(
                call.server.handle(json.dumps(DESCRIBE | {"method": method, "params": base | {name: value}}))
            )
            assert reply.get("error", {}).get("code") != -32603, (name, value)
    assert call.digest(bystander) == before
