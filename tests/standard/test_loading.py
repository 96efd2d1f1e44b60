"""Troops fit on transports whenever some way of loading them would do."""

from itertools import permutations, product
from random import Random

import pytest

import grandfront
from editions import BOTH, REVISED, SECOND
from grandfront.testing import Scene

HOME = "United Kingdom"


def most_offered(scene, unit, zone):
    loads = (each["fields"] for each in scene.decision.answers if each["do"] == "move")
    return max(each["units"]["most"].get(unit, 0) for each in loads if each["to"]["choices"] == [zone])


@BOTH
@pytest.mark.parametrize("armies", sorted(set(permutations(["1 infantry", "1 infantry", "2 tanks"]))))
def test_two_transports_take_two_infantry_and_two_tanks_in_any_order(rules, armies):
    scene = Scene(rules, "UK", "noncombat-move", {HOME: "UK: 2 infantry, 3 tanks", "SZ6": "UK: 2 transports"})
    scene.play(*(f"move {army} from {HOME} to SZ6" for army in armies))
    assert scene.at("SZ6") == "UK: 2 infantry, 2 tank, 2 transport"
    assert scene.refuses(f"move 1 tank from {HOME} to SZ6").code == "no-room"


def test_the_listed_loads_count_on_cargo_being_shifted():
    scene = Scene(SECOND, "UK", "noncombat-move", {HOME: "UK: 2 infantry, 3 tanks", "SZ6": "UK: 2 transports"})
    assert most_offered(scene.play(f"move 2 infantry from {HOME} to SZ6"), "tank", "SZ6") == 2


@BOTH
def test_a_landing_may_be_ordered_one_type_at_a_time(rules):
    scene = Scene(rules, "UK", "combat-move", {HOME: "UK: 2 infantry, 2 tanks", "SZ6": "UK: 2 transports"})
    scene.play(*(f"move {army} from {HOME} to Norway via SZ6" for army in ("2 infantry", "2 tanks")), "done")
    assert scene.at("Norway") == "UK: 2 infantry, 2 tank"


def test_ships_that_sail_together_may_share_what_they_loaded_on_the_way():
    units = {HOME: "UK: 2 infantry", "Iceland": "UK: 2 tanks", "SZ6": "UK: 2 transports"}
    scene = Scene(SECOND, "UK", "noncombat-move", units)
    scene.play(f"move 2 infantry from {HOME} to SZ6", "move 2 transports from SZ6 to SZ3")
    assert scene.play("move 2 tanks from Iceland to SZ3").at("SZ3") == "UK: 2 infantry, 2 tank, 2 transport"


def test_troops_that_boarded_together_may_land_apart():
    scene = Scene(SECOND, "UK", "combat-move", {HOME: "UK: 2 infantry", "SZ8": "UK: 2 transports"})
    scene.play(f"move 2 infantry from {HOME} to SZ8", "move 1 infantry from SZ8 to France")
    scene.play("move 1 infantry from SZ8 to Northwestern Europe", "done")
    assert scene.at("France") == scene.at("Northwestern Europe") == "UK: 1 infantry"


def test_cargo_does_not_change_to_a_ship_that_was_never_at_its_port():
    units = {"Eastern Canada": "UK: 2 infantry", HOME: "UK: 2 tanks", "SZ10": "UK: 1 transport"}
    scene = Scene(SECOND, "UK", "noncombat-move", units | {"SZ7": "UK: 1 transport"})
    scene.play("move 2 infantry from Eastern Canada to SZ10", "move 1 transport from SZ10 to SZ7")
    assert scene.refuses(f"move 2 tanks from {HOME} to SZ7").code == "no-room"


def test_cargo_from_an_earlier_turn_stays_on_its_ship():
    scene = Scene(SECOND, "UK", "noncombat-move", {HOME: "UK: 2 infantry, 2 tanks", "SZ6": "UK: 2 transports"})
    scene.play(f"move 2 infantry from {HOME} to SZ6", "done").until("noncombat-move", "UK")
    assert scene.refuses(f"move 2 tanks from {HOME} to SZ6").code == "no-room"


def test_loads_of_any_bulk_fit_exactly_when_brute_force_says_so(write):
    bulks, holds = {"infantry": 2, "artillery": 3, "tank": 4}, {"transport": 7, "destroyer": 4, "cruiser": 5}
    lines = [f"units.{unit}.bulk = {n}" for unit, n in bulks.items()]
    lines += [f"units.{unit}.holds = {n}" for unit, n in holds.items()]
    rules, rng, verdicts = grandfront.load("1942", [write("holds.toml", "\n".join(lines))]), Random(1), set()
    for _ in range(60):
        ships, troops = rng.choices(list(holds), k=3), rng.choices(list(bulks), k=rng.randint(4, 6))
        fits = any(
            all(sum(bulks[unit] for unit, on in zip(troops, plan, strict=True) if on == n) <= holds[ship]
                for n, ship in enumerate(ships))
            for plan in product(range(3), repeat=len(troops))
        )  # fmt: skip
        units = {HOME: f"UK: {', '.join(troops)}", "SZ6": f"UK: {', '.join(ships)}"}
        scene = Scene(rules, "UK", "noncombat-move", units)
        assert scene.decision.allows(f"move {', '.join(troops)} from {HOME} to SZ6") == fits
        singly = [f"move 1 {unit} from {HOME} to SZ6" for unit in troops]
        assert all(scene.decision.allows(order) and scene.play(order) for order in singly) == fits
        if fits:
            assert Scene(rules, "UK", "purchase", {"SZ6": f"UK: {', '.join(ships + troops)}"}).at("SZ6") == scene.at(
                "SZ6"
            )
        verdicts.add(fits)
    assert verdicts == {True, False}


def test_a_great_fleet_is_loaded_or_refused_without_a_long_search():
    scene = Scene(SECOND, "UK", "noncombat-move", {HOME: "UK: 301 infantry, 300 tanks", "SZ6": "UK: 300 transports"})
    scene.play(f"move 300 infantry from {HOME} to SZ6", f"move 300 tanks from {HOME} to SZ6")
    assert scene.refuses(f"move 1 infantry from {HOME} to SZ6").code == "no-room"


def test_cargo_does_not_change_to_a_ship_that_left_its_port_in_the_combat_move():
    units = {"Eastern Canada": "UK: 2 infantry", HOME: "UK: 2 tanks", "SZ1": "UK: 2 transports, 1 destroyer"}
    scene = Scene(REVISED, "UK", "combat-move", units | {"SZ2": "Germany: 1 transport"}, dice=[1, 6])
    scene.play("move 1 destroyer, 1 transport from SZ1 to SZ2", "done")
    scene.play("move 2 infantry from Eastern Canada to SZ1", "move 1 transport from SZ1 to SZ2")
    assert scene.refuses(f"move 2 tanks from {HOME} to SZ2").code == "no-room"
