"""Prices, purchases, placement and demolition in the base game."""

import pytest

KINDS = (
    "infantry", "tank", "fighter", "bomber", "transport", "submarine", "cruiser", "carrier", "battleship", "aa_gun",
    "factory",
)  # fmt: skip
PRICES = {
    "Germany": (3, 5, 12, 15, 8, 7, 14, 18, 24, 5, 15),
    "Japan": (3, 6, 11, 15, 8, 8, 14, 17, 24, 5, 15),
    "Britain": (3, 5, 12, 15, 8, 8, 13, 18, 24, 5, 15),
    "France": (3, 6, 12, 16, 8, 8, 14, 20, 24, 5, 15),
    "USSR": (3, 5, 12, 16, 8, 8, 15, 20, 26, 5, 15),
    "US": (3, 5, 12, 15, 7, 8, 14, 18, 24, 5, 15),
}
YARDS = {
    "Germany": "Germany",
    "Japan": "Japan",
    "Britain": "United Kingdom",
    "France": "France",
    "USSR": "Caucasus",
    "US": "Eastern US",
}
WARS = ["Germany-USSR", "Germany-US"]


def on_sale(scene):
    (answer,) = (each for each in scene.decision.answers if each["do"] == "buy")
    return {kind for kind, most in answer["fields"]["units"]["most"].items() if most}


@pytest.fixture
def shop(base):
    def shop(power, units=None, cash=100, wars=WARS, **more):
        yard = {YARDS[power]: f"{power}: 1 factory"} if power in YARDS else {}
        return base(power, "purchase", yard | (units or {}), cash={power: cash}, wars=wars, **more)

    return shop


@pytest.fixture
def placing(shop):
    return lambda army, *units, **more: shop("Germany", *units, **more).play(f"buy {army}").until("placement")


@pytest.mark.parametrize("power", PRICES)
def test_national_prices(shop, power):
    paid = [100 - shop(power).play(f"buy 1 {kind}").view.cash(power) for kind in KINDS]
    assert tuple(paid) == PRICES[power]


def test_china_buys_only_infantry_at_2(shop):
    scene = shop("China")
    assert on_sale(scene) == {"infantry"}
    for kind in (*KINDS[1:], "paratrooper"):
        scene.refuses(f"buy 1 {kind}")
    assert scene.play("buy 3 inf").view.cash("China") == 94


def test_one_short_of_the_price_is_not_enough(shop):
    assert shop("Japan", cash=5).refuses("buy 1 tank").code == "cannot-afford"
    assert shop("Japan", cash=6).play("buy 1 tank").view.cash("Japan") == 0


@pytest.mark.parametrize(
    ("power", "special"),
    [
        ("Germany", {"ss_panzer", "panzergrenadier", "pen"}),
        ("USSR", {"guards"}),
        ("US", {"mechanized_infantry"}),
        ("Japan", set()),
        ("Britain", set()),
        ("France", set()),
    ],
)
def test_each_power_buys_only_its_own_special_units(shop, power, special):
    scene, allowed = shop(power), {*KINDS, "paratrooper", *special}
    assert on_sale(scene) == allowed
    for kind in ("ss_panzer", "panzergrenadier", "pen", "guards", "mechanized_infantry", "partisan", "marine",
                 "heavy_bomber", "damaged_battleship", "kamikaze"):  # fmt: skip
        if kind not in allowed:
            scene.refuses(f"buy 1 {kind}")


@pytest.mark.parametrize(
    ("power", "kind", "price", "most"),
    [
        pytest.param("Japan", "paratrooper", 4, 4, marks=pytest.mark.rule("paratroopers")),
        pytest.param("Germany", "ss_panzer", 7, 4, marks=pytest.mark.rule("ss-panzers")),
        pytest.param("Germany", "panzergrenadier", 4, 6, marks=pytest.mark.rule("panzergrenadiers")),
        pytest.param("US", "mechanized_infantry", 4, 6, marks=pytest.mark.rule("mechanized-infantry")),
        pytest.param("USSR", "guards", 4, 6, marks=pytest.mark.rule("guards")),
    ],
)
def test_special_units_have_a_price_and_a_most_in_play(shop, power, kind, price, most):
    scene = shop(power, {YARDS[power]: f"{power}: 1 factory, {most - 2} {kind}"})
    scene.refuses(f"buy 3 {kind}")
    assert scene.play(f"buy 1 {kind}", f"buy 1 {kind}").view.cash(power) == 100 - 2 * price
    assert kind not in on_sale(scene)
    assert f"at most {most}" in scene.refuses(f"buy 1 {kind}").reason


def test_units_at_sea_count_towards_the_most_in_play(shop):
    shop("Germany", {"SZ5": "Germany: 2 transports, 4 paratroopers"}).refuses("buy 1 paratrooper")


@pytest.mark.parametrize(("power", "kind"), [("US", "mechanized_infantry"), ("USSR", "guards")])
def test_guards_and_mechanized_infantry_need_a_war(shop, power, kind):
    scene = shop(power, wars=[])
    assert kind not in on_sale(scene)
    assert "at war" in scene.refuses(f"buy 1 {kind}").reason


@pytest.mark.rule("levies")
def test_a_territory_raises_infantry_up_to_its_value_with_no_factory(placing):
    scene = placing("4 inf")
    scene.refuses("place 4 inf in Rumania")
    scene.play("place 3 inf in Rumania").refuses("place 1 inf in Rumania")
    assert scene.at("Rumania") == "Germany: 3 infantry"


@pytest.mark.rule("levies")
def test_the_two_allowances_add_up_and_cannot_be_swapped(placing):
    scene = placing("4 inf, 4 tanks", {"Rumania": "Germany: 1 factory"})
    scene.refuses("place 4 inf in Rumania")
    scene.refuses("place 4 tanks in Rumania")
    scene.play("place 3 tanks in Rumania", "place 3 inf in Rumania")
    scene.refuses("place 1 inf in Rumania")
    scene.refuses("place 1 tank in Rumania")


@pytest.mark.rule("levies")
def test_special_infantry_counts_as_infantry(placing):
    scene = placing("1 inf, 1 paratrooper, 1 panzergrenadier")
    scene.play("place 1 paratrooper, 1 panzergrenadier in Czech-Hungary").refuses("place 1 inf in Czech-Hungary")


@pytest.mark.parametrize("kind", ["tank", "ss_panzer", "aa_gun", "fighter"])
def test_other_units_need_a_factory(placing, kind):
    placing(f"1 {kind}").refuses(f"place 1 {kind} in Rumania")


@pytest.mark.parametrize("kind", ["infantry", "factory"])
def test_nothing_is_built_where_there_is_no_value_or_on_the_land_of_an_ally(shop, kind):
    scene = shop("Britain").play(f"buy 1 {kind}").until("placement")
    scene.refuses(f"place 1 {kind} in Gibraltar")
    scene.refuses(f"place 1 {kind} in France")
    scene.play(f"place 1 {kind} in Sudan")


def test_infantry_is_not_refused_for_want_of_a_factory(placing):
    assert "factory" not in placing("1 inf").refuses("place 1 inf in Poland").reason


def test_land_builds_only_from_the_turn_after_its_capture(shop):
    units = {"Rumania": "Germany: 1 inf", "Ukraine": "USSR: 1 factory"}
    scene = shop("Germany", units).play("buy 1 inf, 1 tank", "done", "move 1 inf from Rumania to Ukraine")
    scene.until("placement")
    scene.refuses("place 1 inf in Ukraine")
    scene.refuses("place 1 tank in Ukraine")
    scene.until("purchase", "Germany").play("buy 2 inf, 2 tanks").until("placement")
    assert scene.play("place 2 inf, 2 tanks in Ukraine").at("Ukraine") == "Germany: 3 infantry, 2 tank, 1 factory"


def test_a_territory_has_one_factory_and_a_new_one_builds_nothing_yet(placing):
    scene = placing("2 factories, 1 tank, 3 inf")
    scene.refuses("place 1 factory in Germany")
    scene.refuses("place 2 factories in Rumania")
    scene.play("place 1 factory in Rumania").refuses("place 1 tank in Rumania")
    scene.play("place 3 inf in Rumania")


def test_ships_count_against_their_factory(placing):
    scene = placing("2 subs, 2 tanks", {"Rumania": "Germany: 1 factory"})
    scene.play("place 2 subs in SZ16").refuses("place 2 tanks in Rumania")
    scene.play("place 1 tank in Rumania")


def test_guns_may_be_stacked(placing):
    scene = placing("2 aa", {"Germany": "Germany: 1 factory, 1 aa"})
    assert scene.play("place 2 aa in Germany").at("Germany") == "Germany: 3 aa_gun, 1 factory"


def test_new_fighters_are_not_placed_on_carriers(placing):
    scene = placing("1 fighter, 1 carrier", {"SZ5": "Germany: 1 carrier"})
    scene.refuses("place 1 fighter in SZ5")
    scene.refuses("place 1 fighter, 1 carrier in SZ5")


@pytest.mark.rule("blockade")
def test_no_ship_is_placed_among_enemies(placing):
    scene = placing("1 sub", {"SZ5": "Britain: 1 transport", "Italy": "Germany: 1 factory"})
    assert scene.refuses("place 1 sub in SZ5").rule == "waw:blockade"
    scene.play("place 1 sub in SZ14")


def test_ships_of_a_power_at_peace_are_no_blockade(placing):
    placing("1 sub", {"SZ5": "USSR: 1 cruiser"}, wars=[]).play("place 1 sub in SZ5")


@pytest.mark.rule("refunds")
def test_a_ship_that_cannot_be_placed_is_refunded(shop):
    units = {"SZ5": "Britain: 1 transport"}
    idle = shop("Germany", units).until("purchase", "USSR")
    scene = shop("Germany", units).play("buy 1 sub").until("purchase", "USSR")
    assert scene.view.cash("Germany") == idle.view.cash("Germany")


@pytest.mark.rule("purchase-limit")
def test_no_more_is_bought_than_can_be_placed(shop):
    scene = shop("Germany", cash=200)
    scene.refuses("buy 11 tanks")
    scene.refuses("buy 22 inf")  # its land is worth 21; Sweden and Finland only pay
    assert scene.play("buy 10 tanks, 21 inf").view.cash("Germany") == 200 - 50 - 63


def test_the_default_places_a_full_purchase(placing):
    scene = placing("10 tanks, 21 inf", cash=200).until("purchase")
    assert (scene.at("Germany"), scene.at("Libya")) == (
        "Germany: 10 infantry, 10 tank, 1 factory",
        "Germany: 1 infantry",
    )


@pytest.mark.rule("demolition")
def test_an_owner_demolishes_in_its_turn(shop):
    scene = shop("Germany", {"Italy": "Germany: 1 factory, 1 inf", "France": "France: 1 factory"})
    assert scene.play("demolish in Italy").at("Italy") == "Germany: 1 infantry"
    assert scene.view.cash("Germany") == 100
    for space in ("Italy", "France"):
        assert scene.refuses(f"demolish in {space}").rule == "waw:demolition"


@pytest.fixture
def threatened(base):
    def threatened(attack, order, defend="1 inf, 1 factory", dice=(1, 6)):
        units = {"Rumania": f"Germany: {attack}", "Ukraine": f"USSR: {defend}", "SZ16": "Germany: 1 transport"}
        return base("Germany", "combat-move", units, wars=WARS, dice=dice).play(order, "done")

    return threatened


@pytest.mark.rule("demolition")
@pytest.mark.parametrize(("choice", "left"), [("demolish", "1 tank"), ("keep", "1 tank, 1 factory")])
@pytest.mark.parametrize("route", ["", " via SZ16"])
def test_an_attacked_factory_is_demolished_or_captured(threatened, route, choice, left):
    scene = threatened("1 tank", f"move 1 tank from Rumania to Ukraine{route}")
    assert (scene.decision.kind, scene.decision.power, scene.rolls()) == ("demolition", "USSR", [])
    assert scene.play(choice).at("Ukraine") == f"Germany: {left}"


@pytest.mark.rule("demolition")
@pytest.mark.parametrize("goal", ["Ukraine", "Caucasus"])
def test_an_undefended_factory_can_be_demolished_even_in_a_blitz(threatened, goal):
    scene = threatened("1 tank", f"move 1 tank from Rumania to {goal}", "1 factory")
    assert (scene.decision.kind, scene.decision.power) == ("demolition", "USSR")
    assert "factory" not in scene.play("demolish").at("Ukraine")
    assert scene.view.owner("Ukraine") == "Germany"


def test_a_demolished_factory_is_gone_though_the_attack_fails(threatened):
    scene = threatened("1 tank", "move 1 tank from Rumania to Ukraine", dice=[6, 1])
    assert scene.play("demolish").at("Ukraine") == "USSR: 1 infantry"


def test_a_raid_cannot_be_dodged_by_demolition(threatened):
    assert threatened("1 bomber", "raid 1 bomber from Rumania to Ukraine").decision.kind == "noncombat-move"
