"""The falls of Britain and France, Vichy, and the Dutch."""

import pytest

EMPIRE = ("Algeria", "French West Africa", "French Equatorial Africa", "Madagascar", "Syria", "Indo-China")
COMMONWEALTH = ("Eastern Canada", "Western Canada", "Australia", "New Zealand", "South Africa", "India")
DUTCH = {
    "Low Countries": "Belgian-Dutch: 1 infantry",
    "East Indies": "Belgian-Dutch: 1 infantry",
    "Borneo": "Belgian-Dutch: 1 infantry",
    "SZ38": "Belgian-Dutch: 1 cruiser",
}
MISSES = [6] * 20


def owners(scene, *spaces):
    return [scene.view.owner(space) for space in spaces]


def london_falls(base, units=None, **more):
    scene = base("Germany", "combat-move", {"SZ6": "Germany: 1 transport, 1 infantry"} | (units or {}), **more)
    return scene.play("move 1 infantry from SZ6 to United Kingdom", "done")


def paris_falls(base, dice, units=None, **more):
    """The dice are for the six colonies, and then for the fleets."""
    scene = base("Germany", "combat-move", {"Germany": "Germany: 1 infantry"} | (units or {}), dice=dice, **more)
    return scene.play("move 1 infantry from Germany to France", "done")


def under_vichy(base, power, phase, units=None, marked=(), owners=None, **more):
    owners = dict.fromkeys(EMPIRE, "Vichy") | {"France": "Germany"} | (owners or {})
    state = {"german_marker": dict.fromkeys(marked, 1)}
    return base(power, phase, units, owners=owners, out=["France"], state=state, **more)


@pytest.mark.rule("fall-of-britain")
def test_britain_names_a_capital_in_a_home_country_that_it_holds(base):
    scene = london_falls(base, owners={"India": "Japan"})
    assert (scene.decision.kind, scene.decision.power) == ("capital", "Britain")
    seats = scene.decision.answers[0]["fields"]["space"]["choices"]
    assert set(seats) == {"Eastern Canada", "Australia", "New Zealand", "South Africa"}
    for space in ("India", "Western Canada", "Egypt", "United Kingdom"):
        scene.refuses(f"capital {space}")


@pytest.mark.rule("british-exile")
def test_britain_pays_half_and_gains_a_factory_and_value(base):
    scene = london_falls(base).play("capital New Zealand")
    assert [scene.view.cash(power) for power in ("Germany", "Britain", "France")] == [30 + 14, 15, 13]
    assert scene.at("New Zealand") == "Britain: 1 factory"
    scene.until("purchase", "Britain").play("buy 2 tanks").until("placement").play("place 2 tanks in New Zealand")
    assert scene.until("purchase", "US").view.cash("Britain") == 15 - 10 + 29 - 8 + 3


def test_the_new_capital_gets_no_second_factory(base):
    assert london_falls(base, {"India": "Britain: 1 factory"}).play("capital India").at("India") == "Britain: 1 factory"


@pytest.mark.parametrize("power", ["Britain", "France"])
def test_freeing_the_united_kingdom_ends_the_bonus(base, power):
    scene = london_falls(base, {"SZ8": f"{power}: 1 transport, 1 tank"}, dice=[1, 6]).play("capital India")
    scene.until("combat-move", power).play("move 1 tank from SZ8 to United Kingdom").until("purchase", "US")
    assert (scene.view.cash("Britain"), scene.at("India")) == (15 + 29, "Britain: 1 factory")


@pytest.mark.rule("fall-of-britain")
def test_britain_surrenders_at_the_end_of_its_turn_without_the_commonwealth(base):
    units = {"Egypt": "Britain: 1 tank", "Syria": "France: 1 infantry"}
    scene = london_falls(base, units, owners=dict.fromkeys(COMMONWEALTH, "Germany")).until("noncombat-move", "Britain")
    assert scene.at("Egypt") == "Britain: 1 tank"
    scene.until("purchase", "US")
    assert (scene.at("Egypt"), scene.view.cash("Britain"), scene.at("Syria")) == ("", 0, "France: 1 infantry")
    assert scene.until("noncombat-move", "Japan").until("purchase").decision.power == "France"


@pytest.mark.parametrize("kept", ["Western Canada", "New Zealand", "United Kingdom"])
def test_one_home_country_keeps_britain_in_the_war(base, kept):
    lost = dict.fromkeys({*COMMONWEALTH, "United Kingdom"} - {kept}, "Germany")
    scene = base("Britain", "noncombat-move", {"Egypt": "Britain: 1 tank"}, owners=lost).until("purchase", "US")
    assert scene.at("Egypt") == "Britain: 1 tank"


@pytest.mark.rule("vichy")
@pytest.mark.parametrize(
    ("die", "heir", "german", "british"),
    [(1, "Vichy", 7, 0), (2, "Vichy", 7, 0), (3, "Vichy", 0, 0), (4, "Vichy", 0, 0), (5, "Britain", 0, 7)],
)
def test_a_die_decides_each_colony(base, die, heir, german, british):
    scene = paris_falls(base, [die] * 6, {"Syria": "France: 1 infantry, 1 fighter"}, cash={"France": 0})
    assert owners(scene, *EMPIRE) == [heir] * 6
    assert scene.at("Syria") == f"{heir}: 1 infantry, 1 fighter"
    scene.until("purchase", "US")
    cash = [scene.view.cash(power) for power in ("Germany", "Britain", "France", "Vichy")]
    assert cash == [30 + 25 + 6 + german, 29 + 29 + british, 0, 0]


def test_each_colony_has_its_own_die(base):
    assert sorted(owners(paris_falls(base, [1, 2, 3, 4, 5, 6]), *EMPIRE)) == ["Britain"] * 2 + ["Vichy"] * 4


@pytest.mark.rule("vichy")
@pytest.mark.parametrize(("die", "heir"), [(1, ""), (2, ""), (3, "Vichy"), (4, "Vichy"), (5, "Britain")])
def test_a_die_decides_each_fleet(base, die, heir):
    scene = paris_falls(base, [6] * 6 + [die], {"SZ13": "France: 1 infantry, 1 transport, 1 battleship"})
    assert scene.at("SZ13") == (heir and f"{heir}: 1 infantry, 1 transport, 1 battleship")


def test_french_units_abroad_become_british(base):
    units = {"Egypt": "France: 1 tank", "SZ12": "Britain: 1 transport; France: 1 infantry"}
    scene = paris_falls(base, [1] * 7, units)
    assert (scene.at("Egypt"), scene.at("SZ12")) == ("Britain: 1 tank", "Britain: 1 infantry, 1 transport")


@pytest.mark.parametrize(("die", "left"), [(1, ""), (3, "Vichy: 1 transport"), (5, "Britain: 1 infantry, 1 transport")])
def test_british_cargo_shares_the_fate_of_a_french_ship(base, die, left):
    assert paris_falls(base, [6] * 6 + [die], {"SZ12": "France: 1 transport; Britain: 1 infantry"}).at("SZ12") == left


@pytest.mark.rule("french-treasury")
def test_germany_takes_the_french_treasury(base):
    scene = paris_falls(base, MISSES)
    assert [scene.view.cash(power) for power in ("Germany", "France", "Britain")] == [43, 0, 29]


def test_france_takes_no_more_turns(base):
    scene = paris_falls(base, MISSES).until("purchase", "Britain").play("done")
    assert (scene.decision.power, scene.decision.kind) == ("Britain", "combat-move")


def test_a_blitz_through_france_brings_its_fall(base):
    scene = base("Germany", "combat-move", {"Germany": "Germany: 1 tank"}, dice=[3] * 6)
    scene.play("move 1 tank from Germany to Italy via France", "done")
    assert owners(scene, "France", "Algeria") == ["Germany", "Vichy"]


def test_a_colony_taken_along_with_france_stays_german(base):
    scene = base("Germany", "combat-move", {"Germany": "Germany: 1 inf", "Libya": "Germany: 1 inf"}, dice=MISSES)
    scene.play("move 1 infantry from Germany to France", "move 1 infantry from Libya to Algeria", "done")
    assert owners(scene, "Algeria", "Syria") == ["Germany", "Britain"]


def test_british_troops_may_leave_new_vichy_land(base):
    scene = paris_falls(base, [3] * 6, {"Syria": "Britain: 1 infantry, 1 fighter; France: 1 infantry"})
    scene.until("noncombat-move", "Britain").refuses("done")
    scene.play("move 1 infantry, 1 fighter from Syria to Trans-Jordan").until("purchase", "US")
    assert (scene.at("Syria"), scene.at("Trans-Jordan")) == ("Vichy: 1 infantry", "Britain: 1 infantry, 1 fighter")


@pytest.mark.parametrize("garrison", ["", "; France: 1 infantry"])
def test_british_troops_may_attack_new_vichy_land_from_within(base, garrison):
    scene = paris_falls(base, [3] * 6 + [1, 6], {"Madagascar": f"Britain: 1 tank{garrison}"})
    scene.until("combat-move", "Britain").play("invade Madagascar").until("purchase", "US")
    assert (scene.view.owner("Madagascar"), scene.at("Madagascar")) == ("Britain", "Britain: 1 tank")


def test_troops_that_neither_leave_nor_attack_are_interned(base):
    scene = paris_falls(base, [3] * 6, {"Madagascar": "Britain: 1 tank"}).until("purchase", "US")
    assert (scene.view.owner("Madagascar"), scene.at("Madagascar")) == ("Vichy", "")


@pytest.mark.parametrize(("power", "start"), [("Britain", "Trans-Jordan"), ("Germany", "Turkey")])
def test_either_side_invades_vichy_for_nothing(base, power, start):
    units = {start: f"{power}: 1 tank", "Syria": "Vichy: 1 infantry"}
    scene = under_vichy(base, power, "combat-move", units, owners={start: power}, dice=[1, 6], cash={power: 0})
    scene.refuses(f"move 1 tank from {start} to Syria")
    scene.play("invade Syria", f"move 1 tank from {start} to Syria", "done")
    assert owners(scene, "Syria", "Algeria") == [power, "Vichy"]


def test_vichy_ships_block_nobody(base):
    units = {"SZ12": "Britain: 2 cruisers", "SZ13": "Vichy: 1 battleship", "SZ14": "Germany: 1 transport"}
    scene = under_vichy(base, "Britain", "combat-move", units, dice=[1, 6])
    scene.play("move 1 cruiser from SZ12 to SZ14", "done", "move 1 cruiser from SZ12 to SZ13").until("purchase", "US")
    assert (scene.at("SZ13"), scene.at("SZ14")) == ("Britain: 1 cruiser; Vichy: 1 battleship", "Britain: 1 cruiser")


def test_a_vichy_fleet_may_be_attacked(base):
    units = {"SZ12": "Britain: 1 cruiser", "SZ13": "Vichy: 1 cruiser"}
    scene = under_vichy(base, "Britain", "combat-move", units, dice=[1, 6])
    scene.play("invade SZ13", "move 1 cruiser from SZ12 to SZ13").until("noncombat-move")
    assert (scene.at("SZ13"), scene.view.cash("Britain")) == ("Britain: 1 cruiser", 29)


@pytest.mark.parametrize("order", ["1 infantry from Trans-Jordan to Syria", "1 cruiser from SZ12 to SZ17"])
def test_an_attack_on_a_fleet_opens_nothing_else_of_vichy(base, order):
    units = {"SZ12": "Britain: 1 cruiser", "Trans-Jordan": "Britain: 1 infantry"}
    scene = under_vichy(base, "Britain", "combat-move", units | dict.fromkeys(("SZ13", "SZ17"), "Vichy: 1 cruiser"))
    scene.play("invade SZ13").refuses(f"move {order}")


@pytest.mark.parametrize("marked", [(), ("Syria",)])
def test_germans_cross_only_marked_land(base, marked):
    held = {"Turkey": "Germany", "Trans-Jordan": "Germany"}
    scene = under_vichy(base, "Germany", "noncombat-move", {"Turkey": "Germany: 1 tank"}, marked, held)
    scene.refuses("move 1 tank from Turkey to Syria")
    assert ("Trans-Jordan" in scene.game.reach("Turkey", "tank", phase="noncombat")) == bool(marked)
    assert scene.decision.allows("move 1 tank from Turkey to Trans-Jordan") == bool(marked)


def test_germans_attack_across_marked_land_without_taking_it(base):
    units = {"Turkey": "Germany: 1 tank", "Syria": "Vichy: 1 infantry"}
    scene = under_vichy(base, "Germany", "combat-move", units, ["Syria"], {"Turkey": "Germany"})
    scene.play("move 1 tank from Turkey to Trans-Jordan", "done")
    assert owners(scene, "Syria", "Trans-Jordan") == ["Vichy", "Germany"]


def test_a_marker_gives_nobody_else_a_way_through(base):
    units, held = {"Turkey": "Britain: 1 tank"}, {"Turkey": "Britain"}
    scene = under_vichy(base, "Britain", "noncombat-move", units, ["Syria"], held)
    scene.refuses("move 1 tank from Turkey to Trans-Jordan")


@pytest.mark.rule("vichy")
def test_japan_occupies_vichy_indo_china_with_no_battle_and_no_war(base):
    units = {"Thailand": "Japan: 2 infantry", "Indo-China": "Vichy: 2 infantry, 1 fighter"}
    scene = under_vichy(base, "Japan", "combat-move", units).play("move 1 infantry from Thailand to Indo-China")
    scene.refuses("move 1 infantry from Thailand to Burma")
    assert scene.play("done").decision.kind == "noncombat-move"
    assert (scene.view.owner("Indo-China"), scene.at("Indo-China"), scene.rolls()) == ("Japan", "Japan: 1 infantry", [])


def test_japan_occupies_indo_china_from_the_sea(base):
    units = {"SZ36": "Japan: 1 transport, 1 infantry", "Indo-China": "Vichy: 1 infantry"}
    scene = under_vichy(base, "Japan", "combat-move", units).play("move 1 infantry from SZ36 to Indo-China", "done")
    assert (scene.view.owner("Indo-China"), scene.rolls()) == ("Japan", [])


@pytest.mark.rule("vichy-rallies")
@pytest.mark.parametrize("power", ["Britain", "US", "USSR"])
def test_freeing_france_makes_it_and_all_vichy_british(base, power):
    units = {"Spain": f"{power}: 1 infantry", "Syria": "Vichy: 1 infantry", "SZ17": "Vichy: 1 cruiser"}
    more = {"owners": {"Spain": power, "Indo-China": "Japan"}, "wars": ["Germany-US", "Germany-USSR"]}
    scene = under_vichy(base, power, "combat-move", units, ["Syria"], **more)
    scene.play("move 1 infantry from Spain to France").until("noncombat-move")
    assert owners(scene, "France", *EMPIRE) == ["Britain"] * 6 + ["Japan"]
    assert (scene.at("Syria"), scene.at("SZ17")) == ("Britain: 1 infantry", "Britain: 1 cruiser")
    assert scene.until("purchase", "Germany").until("purchase", "USSR").view.cash("Germany") == 30 + 25


def test_france_falls_only_once(base):
    held = dict.fromkeys((*EMPIRE, "France"), "Britain")
    scene = paris_falls(base, [1] * 6, owners=held, out=["France"], cash={"France": 0})
    assert (owners(scene, *EMPIRE), scene.view.cash("Britain")) == (["Britain"] * 6, 29)


@pytest.mark.rule("low-countries")
def test_an_attack_on_the_low_countries_turns_their_empire_british(base):
    power = start = "Germany"
    scene = base(power, "combat-move", DUTCH | {start: f"{power}: 1 tank"}, dice=[1, 6])
    scene.refuses(f"move 1 tank from {start} to Low Countries")
    scene.play("invade Low Countries", f"move 1 tank from {start} to Low Countries").until("purchase", "US")
    assert owners(scene, "Low Countries", "Belgian Congo", "East Indies", "Borneo") == [power, *["Britain"] * 3]
    assert (scene.at("Borneo"), scene.at("SZ38")) == ("Britain: 1 infantry", "Belgian-Dutch: 1 cruiser")


def test_britain_does_not_gain_the_dutch_empire_by_attacking_it(base):
    scene = base("Britain", "combat-move", DUTCH | {"Sudan": "Britain: 1 infantry"})
    scene.play("invade Belgian Congo", "move 1 infantry from Sudan to Belgian Congo").until("purchase", "US")
    assert owners(scene, "Belgian Congo", "Low Countries", "East Indies", "Borneo") == ["Britain", *["Germany"] * 3]


@pytest.mark.rule("low-countries")
def test_the_dutch_fleet_sails_for_britain_in_round_5(base):
    scene = base("Britain", "noncombat-move", DUTCH, round=4)
    scene.refuses("move 1 cruiser from SZ38 to SZ35")
    assert scene.until("noncombat-move", "China").at("SZ38") == "Belgian-Dutch: 1 cruiser"
    scene.until("noncombat-move", "Britain").play("move 1 cruiser from SZ38 to SZ35")
    assert (scene.at("SZ35"), scene.view.owner("Borneo")) == ("Britain: 1 cruiser", "Belgian-Dutch")


@pytest.mark.parametrize(("target", "owner"), [("Britain", "Britain"), ("US", "Belgian-Dutch")])
def test_japans_war_on_britain_releases_the_fleet(base, target, owner):
    scene = base("Japan", "combat-move", DUTCH).play(f"declare-war {target}").until("purchase", "Britain")
    assert scene.at("SZ38") == f"{owner}: 1 cruiser"


def test_japans_attack_on_the_dutch_releases_the_fleet(base):
    scene = base("Japan", "combat-move", DUTCH | {"SZ49": "Japan: 1 transport, 1 tank"}, dice=[1, 6])
    scene.play("invade Borneo", "move 1 tank from SZ49 to Borneo").until("noncombat-move", "Britain")
    assert owners(scene, "Borneo", "East Indies", "Low Countries") == ["Japan", "Britain", "Britain"]
    assert scene.play("move 1 cruiser from SZ38 to SZ35").at("SZ35") == "Britain: 1 cruiser"


def test_the_dutch_fleet_defends_itself(base):
    scene = base("Japan", "combat-move", DUTCH | {"SZ37": "Japan: 1 cruiser"}, dice=[6, 3])
    scene.play("invade SZ38", "move 1 cruiser from SZ37 to SZ38").until("purchase", "Britain")
    assert scene.at("SZ38") == "Britain: 1 cruiser"


def test_japan_may_attack_the_east_indies_and_their_fleet_in_either_order(base):
    units = DUTCH | {"SZ37": "Japan: 1 cruiser, 1 transport, 1 tank"}
    for first, second in (("East Indies", "SZ38"), ("SZ38", "East Indies")):
        scene = base("Japan", "combat-move", units, dice=[1, 6, 1, 6]).play(f"invade {first}", f"invade {second}")
        scene.play("move 1 cruiser, 1 transport from SZ37 to SZ38", "move 1 tank from SZ38 to East Indies")
        assert scene.until("noncombat-move").view.owner("East Indies") == "Japan"


@pytest.mark.parametrize(
    ("invaded", "defenders"), [(["SZ13"], {"transport": 1}), (["SZ13", "SZ14"], {"transport": 1, "battleship": 1})]
)
def test_a_second_vichy_fleet_fights_only_if_it_is_invaded_too(base, invaded, defenders):
    units = {"SZ12": "Britain: 1 cruiser", "SZ13": "Vichy: 1 transport"}
    units["SZ14"] = "Vichy: 1 battleship; Germany: 1 transport; Britain: 1 cruiser"
    scene = under_vichy(base, "Britain", "combat-move", units)
    scene.play(*(f"invade {zone}" for zone in invaded), "move 1 cruiser from SZ12 to SZ13").until("noncombat-move")
    fought = {event.data["space"]: event.data["defenders"] for event in scene.events if event.kind == "battle"}
    assert fought == {"SZ13": {"transport": 1}, "SZ14": defenders}


def test_a_second_vichy_fleet_still_blocks_nobody(base):
    units = {"SZ12": "Britain: 2 cruisers", "SZ13": "Vichy: 1 transport", "SZ14": "Vichy: 1 battleship"}
    scene = under_vichy(base, "Britain", "combat-move", units, dice=[1, 6])
    scene.play("invade SZ13", "move 1 cruiser from SZ12 to SZ13").until("noncombat-move")
    assert "Britain" in scene.play("move 1 cruiser from SZ12 to SZ14").at("SZ14")
