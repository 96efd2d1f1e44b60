"""Each file of docs/examples/house-rules changes play as its summary says."""

from functools import cache
from pathlib import Path

import pytest
import tomli
from pytest import approx

import grandfront
from grandfront.cli import main
from grandfront.testing import Scene, check_battle

GALLERY = Path(__file__).parents[2] / "docs/examples/house-rules"
FILES = sorted(GALLERY.glob("*.toml"))
FRONT = {"attacker": "USSR", "defender": "Germany", "where": "West Russia", "plays": 200}


@cache
def rules(name):
    path = GALLERY / f"{name}.toml"
    return grandfront.load(tomli.loads(path.read_text())["games"][0], [path])


def collected(name, power, units=None, **more):
    """What a power that has no cash collects."""
    scene = Scene(rules(name), power, "income", units or {}, cash={power: 0}, **more)
    return scene.view.cash(power)


def test_there_is_a_short_file_for_each_rule_and_the_gallery_lists_it():
    page = (GALLERY / "README.md").read_text()
    assert len(FILES) == 22
    assert [path.name for path in FILES if f"({path.name})" not in page] == []
    assert [path.stem for path in FILES if len(path.read_text().splitlines()) > 25] == []
    assert [path.stem for path in FILES if f"test_{path.stem.replace('-', '_')}" not in globals()] == []


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_passes_check(path, capsys, monkeypatch):
    monkeypatch.setattr("grandfront.authoring.trials.PLAYS", 10)
    assert main(["check", str(path), "--max-rounds", "1"]) == 0, capsys.readouterr().out


def test_objectives():
    assert collected("objectives", "Germany") == 41 + 3
    assert collected("objectives", "Germany", owners={"Norway": "Japan"}) == 41 - 2 + 3
    assert collected("objectives", "Germany", owners={"Norway": "UK"}) == 41 - 2
    assert collected("objectives", "USSR") == 24 + 5
    assert collected("objectives", "USSR", {"SZ4": "Germany: 1 submarine"}) == 24
    assert collected("objectives", "Japan") == 30 + 4
    assert collected("objectives", "Japan", owners={"Borneo": "UK"}) == 30 - 4 + 2


def test_paratroopers():
    units = {"United Kingdom": "UK: 2 infantry, 1 tank, 1 bomber"}
    scene = Scene(rules("paratroopers"), "UK", "combat-move", units)
    assert scene.refuses("drop 2 infantry from United Kingdom to Norway").code == "no-room"
    assert scene.refuses("drop 1 tank from United Kingdom to Norway").code == "not-enough-units"
    scene.play("drop 1 infantry from United Kingdom to Norway").until("purchase")
    assert (scene.view.owner("Norway"), scene.at("Norway")) == ("UK", "UK: 1 infantry")
    assert scene.at("United Kingdom") == "UK: 1 infantry, 1 tank, 1 bomber"


def test_cruiser_flak():
    # The fighter lives through the flak 5 times in 6. Then each hits half the time, and it wins a third of those.
    assert rules("cruiser-flak").odds("1 fighter", "1 cruiser").attacker_wins == approx(5 / 6 / 3)


def test_mechanized_infantry():
    def scene(army):
        return Scene(rules("mechanized-infantry"), "USSR", "combat-move", {"Russia": f"USSR: {army}"})

    route = "from Russia to Belorussia via West Russia"
    scene("1 mech").refuses(f"move 1 mech {route}")
    scene("1 mech, 1 tank").refuses(f"move 1 mech {route}")
    scene("2 mech, 1 tank").refuses(f"move 2 mech, 1 tank {route}")
    paired = scene("1 mech, 1 tank").play(f"move 1 mech, 1 tank {route}")
    assert paired.at("Belorussia") == "USSR: 1 tank, 1 mechanized_infantry"
    assert paired.view.owner("West Russia") == "USSR"


def first_round_kills(name, attack, defend="1 infantry", **more):
    """The chance that the attacker's first volley kills a lone defender."""
    return rules(name).odds(attack, defend, retreat_after=1, **more).defender_survivors[0]


def test_tactical_bomber():
    assert first_round_kills("tactical-bomber", "1 tac") == approx(1 / 2)
    assert first_round_kills("tactical-bomber", "1 tac, 1 tank") == approx(1 - 1 / 3 / 2)
    assert first_round_kills("tactical-bomber", "2 tac, 1 fighter") == approx(1 - 1 / 3 / 2 / 2)


def test_air_bases():
    far = "move 1 fighter from United Kingdom to Novosibirsk"  # by SZ6, SZ5, Karelia, Archangel and one more: 6
    near = "move 1 fighter from United Kingdom to Russia"  # 5 steps
    Scene(rules("air-bases"), "UK", "noncombat-move", {"United Kingdom": "UK: 1 fighter"}).refuses(near)
    based = Scene(rules("air-bases"), "UK", "noncombat-move", {"United Kingdom": "UK: 1 fighter, 1 air_base"})
    based.refuses(far)
    assert based.play(near).at("Russia") == "UK: 1 fighter"

    units = {"United Kingdom": "UK: 4 fighters, 1 air_base", "SZ6": "UK: 1 destroyer", "SZ5": "Germany: 1 cruiser"}
    scene = Scene(rules("air-bases"), "Germany", "combat-move", units, dice=[6, 6, 4, 6, 6])
    scene.play("move 1 cruiser from SZ5 to SZ6", "done")
    assert (scene.decision.power, scene.decision.kind) == ("UK", "scramble")
    scene.refuses("scramble 4 fighters")
    scene.play("scramble 3 fighters").until("purchase")
    assert [len(dice) for dice in scene.rolls()] == [1, 4]
    assert (scene.at("SZ6"), scene.at("United Kingdom")) == ("UK: 1 destroyer", "UK: 4 fighter, 1 air_base")


def test_cheaper_ships():
    units = {"United Kingdom": "UK: 1 factory", "SZ10": "UK: 1 cruiser"}
    scene = Scene(rules("cheaper-ships"), "UK", "purchase", units, cash={"UK": 30})
    assert scene.play("buy 1 battleship, 1 cruiser").view.cash("UK") == 4
    assert scene.until("noncombat-move").play("move 1 cruiser from SZ10 to SZ6").at("SZ6") == "UK: 1 cruiser"


def test_tournament_set_up():
    plain, changed = grandfront.load("1942").new_game(0).view(), rules("tournament-set-up").new_game(0).view()
    assert changed.units("India")["UK"] == plain.units("India")["UK"] | {"infantry": 3 + 2}
    assert changed.units("SZ7")["UK"] == plain.units("SZ7")["UK"] | {"destroyer": 1}


def test_national_advantages():
    units = {"Russia": "USSR: 1 infantry, 1 factory", "West Russia": "Germany: 1 tank"}
    scene = Scene(rules("national-advantages"), "USSR", "placement", units, dice=[6, 3]).play("russian-winter")
    scene.until("combat-move", "Germany").play("move 1 tank from West Russia to Russia", "done")
    assert (scene.at("Russia"), scene.at("West Russia")) == ("USSR: 1 infantry, 1 factory", "")
    scene.until("purchase", "USSR").play("buy 1 infantry")
    assert "only once in a game" in str(scene.until("placement").refuses("russian-winter"))

    island = {"attacker": "USA", "defender": "Japan"}
    # Against a tank, each hits half the time on an island.
    assert rules("national-advantages").odds("1 tank", "1 inf", where="Okinawa", **island).attacker_wins == approx(
        1 / 3
    )
    assert rules("national-advantages").odds("1 tank", "1 inf", where="Japan", **island).attacker_wins == approx(1 / 2)


def test_lhtr():
    odds = rules("lhtr").odds("1 bomber", "2 infantry", attack_tech="heavy_bombers", retreat_after=1)
    assert odds.defender_survivors == approx({1: 8 / 9, 2: 1 / 9})
    check_battle(rules("lhtr"), "2 bombers", "3 infantry", attack_tech=["heavy_bombers"], **FRONT)
    units = {"United Kingdom": "UK: 1 bomber", "Germany": "Germany: 1 factory"}
    scene = Scene(
        rules("lhtr"), "UK", "combat-move", units, techs={"UK": ["heavy_bombers"]}, dice=[2, 5], cash={"Germany": 9}
    )
    assert scene.play("raid 1 bomber from United Kingdom to Germany", "done").view.cash("Germany") == 9 - (5 + 1)

    scene = Scene(rules("lhtr"), "UK", "purchase", {"SZ6": "UK: 1 submarine"}, dice=[3], cash={"UK": 5})
    scene.play("research 1 for super_submarines")
    assert not scene.view.techs("UK")
    assert list(scene.until("purchase", "Japan").view.techs("UK")) == ["super_submarines"]

    units = {"United Kingdom": "UK: 1 bomber", "Norway": "Germany: 1 aa_gun", "Karelia S.S.R.": "Germany: 1 infantry"}
    flight = "move 1 bomber from United Kingdom to {} via SZ3, Norway"
    scene = Scene(rules("lhtr"), "UK", "noncombat-move", units | {"Karelia S.S.R.": "USSR: 1 infantry"}, dice=[1])
    assert "bomber" in scene.play(flight.format("Karelia S.S.R."), "done").at("Karelia S.S.R.")
    scene = Scene(rules("lhtr"), "UK", "combat-move", units, owners={"Karelia S.S.R.": "Germany"}, dice=[1])
    assert scene.play(flight.format("Karelia S.S.R."), "done").rolls() == [[1]]


def test_pact():
    units, attack = {"Manchuria": "Japan: 1 tank"}, "move 1 tank from Manchuria to Buryatia S.S.R."
    refusal = Scene(rules("pact"), "Japan", "combat-move", units).refuses(attack)
    assert "at peace" in str(refusal)
    assert "hostile" not in str(refusal)
    assert (
        Scene(rules("pact"), "Japan", "purchase", units, cash={"Japan": 9}).refuses("break-pact").code
        == "cannot-afford"
    )
    scene = Scene(rules("pact"), "Japan", "purchase", units, cash={"Japan": 25}).play("break-pact")
    assert scene.refuses("break-pact").code == "nothing-to-do"
    assert scene.play("done", attack, "done").view.owner("Buryatia S.S.R.") == "Japan"
    assert scene.view.cash("Japan") == 15


def test_convoy_raids():
    home = {"United Kingdom": "UK: 1 factory"}
    # SZ9 is two steps from the United Kingdom, and SZ10 is three.
    raiders = {"SZ6": "Germany: 2 submarines, 1 cruiser", "SZ9": "Japan: 1 submarine", "SZ10": "Germany: 1 submarine"}
    assert collected("convoy-raids", "UK", home | raiders) == 31 - 3
    assert collected("convoy-raids", "UK", raiders) == 31
    assert collected("convoy-raids", "UK", home | {"SZ6": "Germany: 9 submarines"}) == 31 - 6


def test_danish_straits():
    units = {"SZ6": "UK: 1 destroyer, 1 submarine"}
    scene = Scene(rules("danish-straits"), "UK", "noncombat-move", units)
    assert "Danish Straits" in str(scene.refuses("move 1 destroyer from SZ6 to SZ5"))
    assert scene.play("move 1 submarine from SZ6 to SZ5").at("SZ5") == "UK: 1 submarine"
    scene = Scene(rules("danish-straits"), "UK", "noncombat-move", units, owners={"Northwestern Europe": "USA"})
    assert scene.play("move 1 destroyer from SZ6 to SZ5").at("SZ5") == "UK: 1 destroyer"


def test_forts():
    # Three infantry hit on a 3, and the fourth on a 2.
    odds = rules("forts").odds("1 tank", "4 infantry, 1 fort", retreat_after=1)
    assert odds.attacker_survivors[1] == approx((1 / 2) ** 3 * 2 / 3)
    check_battle(rules("forts"), "4 tanks", "4 infantry, 1 fort", **FRONT)


def test_city_points():
    def winner(*taken):
        scene = Scene(rules("city-points"), "USA", "income", {}, owners=dict.fromkeys(taken, "Germany"))
        return scene.game.winner

    # The Axis start with 3 + 3 + 2 + 1 + 1 + 1 = 11 points.
    assert winner("Russia", "United Kingdom") == "Axis"
    assert winner("India", "Karelia S.S.R.", "Hawaiian Islands", "Western United States") is None


def test_conscripts():
    def scene(owned):
        return Scene(rules("conscripts"), "USSR", "purchase", {"Russia": f"USSR: 1 factory, {owned} conscripts"})

    assert "two a turn" in str(scene(1).refuses("buy 3 conscripts"))
    scene(1).play("buy 2 conscripts").refuses("buy 1 conscript")
    scene(5).refuses("buy 2 conscripts")
    assert scene(5).play("buy 1 conscript").view.cash("USSR") == 24 - 2


def test_two_hit_carriers():
    units = {"SZ9": "UK: 1 damaged carrier", "United Kingdom": "UK: 2 fighters, 1 factory"}
    scene = Scene(rules("two-hit-carriers"), "UK", "noncombat-move", units)
    scene.play("move 1 carrier from SZ9 to SZ7").refuses("move 2 fighters from United Kingdom to SZ7 via SZ6, SZ3, SZ2")
    assert scene.decision.allows("move 1 fighter from United Kingdom to SZ7 via SZ6, SZ3, SZ2")
    assert [unit.damage for unit in scene.view.state.units() if unit.stats.berths] == [1]
    scene.until("purchase", "Japan").until("noncombat-move", "UK").play("move 2 fighters from United Kingdom to SZ7")
    assert scene.until("purchase").at("SZ7") == "UK: 2 fighter, 1 carrier"


def test_moving_factories():
    units, order = {"Caucasus": "USSR: 1 factory", "Germany": "Germany: 1 factory"}, "move 1 factory from {} to {}"
    scene = Scene(rules("moving-factories"), "USSR", "noncombat-move", units)
    assert scene.play(order.format("Caucasus", "Kazakh")).at("Kazakh S.S.R.") == "USSR: 1 factory"
    scene.until("noncombat-move", "Germany").refuses(order.format("Germany", "Poland"))


def test_barracks():
    units = {"Russia": "USSR: 1 factory", "Yakut S.S.R.": "USSR: 1 barracks"}
    scene = Scene(rules("barracks"), "USSR", "purchase", units).play("buy 3 infantry, 1 tank").until("placement")
    scene.refuses("place 1 tank in Yakut")
    scene.refuses("place 3 infantry in Yakut")
    assert scene.play("place 2 infantry in Yakut").at("Yakut S.S.R.") == "USSR: 2 infantry, 1 barracks"


def test_armed_transports():
    # In 36ths, the fighter wins 15 rounds and is hit in 6; 15 change nothing.
    assert rules("armed-transports").odds("1 fighter", "1 transport").attacker_wins == approx(15 / 21)
    odds = rules("armed-transports").odds("1 fighter", "1 transport, 1 cruiser", retreat_after=1)
    assert odds.defender_loss == approx(8 / 2)


def test_entrenchment():
    units = {"Russia": "USSR: 2 infantry", "Archangel": "USSR: 1 infantry", "West Russia": "Germany: 3 tanks"}
    scene = Scene(rules("entrenchment"), "USSR", "noncombat-move", units, dice=[6, 6, 6, 3, 3, 3, 6, 3, 3, 3])
    scene.play("move 1 infantry from Archangel to Russia").until("combat-move", "Germany")
    scene.play("move 3 tanks from West Russia to Russia", "done").until("retreat").play("stay").until("retreat")
    # Two of the three 3s hit in the first round, and none in the second.
    assert scene.at("Russia") == "USSR: 3 infantry; Germany: 1 tank"

    odds = rules("entrenchment").odds("1 tank", "3 entrenched infantry", retreat_after=1)
    assert odds.attacker_survivors[1] == approx(1 / 8)
    scene = Scene(rules("entrenchment"), "USSR", "noncombat-move", {"Russia": "USSR: 2 entrenched infantry"})
    scene.play("move 1 infantry from Russia to Archangel")
    assert [unit.space.name for unit in scene.view.state.units(flag="entrenched")] == ["Russia"]


def test_winter():
    def scene(round, space="Russia"):
        return Scene(
            rules("winter"), "USSR", "noncombat-move", {space: "USSR: 1 tank"}, round=round, owners={"Finland": "USSR"}
        )

    two_steps = "move 1 tank from Russia to Karelia via Archangel"
    assert scene(2).play(two_steps).at("Karelia S.S.R.") == "USSR: 1 tank"
    assert "winter" in str(scene(3).refuses(two_steps))
    assert "winter" in str(scene(6, "Finland").refuses("move 1 tank from Finland to Archangel via Karelia"))
    assert first_round_kills("winter", "1 fighter", where="Russia", round=3) == approx(2 / 6)
    assert first_round_kills("winter", "1 fighter", where="Russia", round=4) == approx(3 / 6)
    assert first_round_kills("winter", "1 fighter", where="Norway", round=3) == approx(3 / 6)
