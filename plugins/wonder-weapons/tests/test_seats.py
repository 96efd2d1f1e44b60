"""Through the protocol, an opponent's seat learns neither the seed nor an unrevealed weapon."""

import json

import pytest

import grandfront
from grandfront.protocol import Server

SEED = 8_675_309_424_242
RULES = {"game": "revised", "variants": ["wonder-weapons"]}
WEAPONS = [tech.name for tech in grandfront.load(**RULES).new_game(0).view().state.world.techs]


@pytest.fixture(scope="module")
def call():
    server = Server()

    def call(method, **params):
        reply = json.loads(server.handle(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))
        return reply.get("result", reply.get("error"))

    return call


def soviet_traffic(call, weapon):
    """All that the USSR can find out, before it attacks, of a Germany that holds a weapon and researches the next."""
    position = {"power": "Germany", "powers": {"Germany": {"secret_techs": [weapon], "cash": 100}}}
    host = call("new_game", **RULES, seed=SEED, position=position)["id"]
    seat = call("seat", id=host, powers=["USSR"])["id"]
    researched = call("push", id=host, action=f"research {WEAPONS[WEAPONS.index(weapon) - 1]}")
    assert researched["step"] == 1
    battle = {"attacker": "Germany", "defender": "USSR", "attack": "2 inf, 1 art, 2 tanks, 1 ftr", "defend": "4 inf"}
    return [
        call(method, id=seat, **params)
        for method, params in [
            *((method, {}) for method in ("describe", "decision", "view", "events", "undo", "bot", "save", "digest")),
            ("view", {"at": 0}),
            ("view", {"power": "Germany"}),
            ("allows", {"action": f"research {WEAPONS[0]}"}),
            ("odds", battle),
            ("odds", {"attacker": "Germany", "attack": "2 subs, 1 battleship", "defend": "1 destroyer, 2 transports"}),
            ("odds", {"space": "Russia", "attack": "1 bomber", "raid": True}),
            ("odds", {"space": "West Russia", "attacker": "USSR", "attack": "5 inf, 1 art, 1 fighter"}),
            *(("reach", {"space": "Germany", "unit": unit}) for unit in ("fighter", "tank", "infantry")),
            ("reach", {"space": "SZ5", "unit": "destroyer"}),
        ]
    ]


def test_what_a_seat_is_told_is_the_same_whichever_weapon_the_enemy_has(call):
    first, *others = (soviet_traffic(call, weapon) for weapon in WEAPONS)
    assert len(others) == 15
    assert all(traffic == first for traffic in others)
    assert first[2]["powers"]["Germany"]["secret_techs"] == 1
    assert str(SEED) not in json.dumps(first)


def test_in_a_game_a_weapon_is_named_to_the_enemy_only_once_it_is_revealed(call):
    host = call("new_game", **RULES, seed=SEED, options={"start": "historical"}, max_rounds=2)["id"]
    axis, allies = (call("seat", id=host, powers=[side])["id"] for side in ("Axis", "Allies"))
    secrets, step = {"intelligence", "heavy-tanks", "war-mobilization"}, 0
    while True:
        heard, view = call("events", id=axis, since=step), call("view", id=axis)
        secrets -= {each["tech"] for told in heard["steps"] for each in told["events"] if each["kind"] == "reveal"}
        # Its own choices may list any weapon, and it may come to research one of these itself.
        text = json.dumps([heard, view | {"decision": None}])
        secrets -= {name for power in ("Germany", "Japan") for name in view["state"].get("program", {}).get(power, ())}
        assert [name for name in (*secrets, str(SEED)) if name in text] == []
        if not view["waiting_for"]:
            break
        step = call("bot", id=axis if view["decision"] else allies)["step"]
    assert secrets
    assert all(name in json.dumps(call("events", id=allies)) for name in secrets)


def test_a_move_that_reveals_a_weapon_cannot_be_undone(call):
    position = {"power": "Germany", "phase": "noncombat-move"}
    position["powers"] = {"Germany": {"secret_techs": ["fleet-train"]}}
    position |= {"clear": True, "spaces": {"SZ5": {"units": {"Germany": "1 destroyer"}}}}
    seat = call("seat", id=call("new_game", **RULES, seed=SEED, position=position)["id"], powers=["Germany"])["id"]
    call("push", id=seat, action="move 1 destroyer from SZ5 to SZ7")
    assert call("undo", id=seat)["step"] == 0
    assert call("push", id=seat, action="move 1 destroyer from SZ5 to SZ13")["events"][0]["kind"] == "reveal"
    assert "a secret has been shown" in call("undo", id=seat)["message"]
