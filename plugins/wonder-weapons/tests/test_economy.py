from itertools import product

import pytest

PRICES = {
    "bomber": 12, "fighter": 8, "battleship": 18, "carrier": 12, "destroyer": 9, "submarine": 6, "transport": 6,
    "tank": 4, "aa_gun": 4, "artillery": 3, "infantry": 3, "2 infantry": 5, "5 infantry": 13,
}  # fmt: skip


@pytest.fixture
def price(armed):
    def price(weapons, *orders):
        scene = armed(f"USA: {weapons}", "USA", "purchase", {}, cash={"USA": 100})
        return 100 - scene.play(*(f"buy {order}" for order in orders)).view.cash("USA")

    return price


@pytest.fixture
def income(armed):
    def income(holders, power, units, **more):
        return armed(holders, power, "noncombat-move", units, cash={power: 0}, **more).play("done").view.cash(power)

    return income


@pytest.mark.rule("production-technology")
def test_production_technology(price, armed):
    assert {order: price("production-technology", order) for order in PRICES} == PRICES
    assert price("production-technology", "1 inf", "3 inf") == 10
    scene = armed("USSR: production-technology", "USSR", "purchase", {})
    assert (
        max(
            each["fields"]["units"]["most"].get("infantry", 0) for each in scene.decision.answers if each["do"] == "buy"
        )
        == 9
    )
    assert scene.play("buy 9 inf").view.cash("USSR") == 1


@pytest.mark.rule("railroad-grid-c")
@pytest.mark.rule("war-mobilization-b")
def test_factory_prices(price):
    weapons = ["railroad-grid", "war-mobilization", "railroad-grid, war-mobilization"]
    assert [price(held, "1 factory") for held in weapons] == [10, 25, 20]


@pytest.mark.rule("war-mobilization-a")
def test_factory_territories_pay_double_but_not_to_a_captor(income):
    assert (
        income("USSR: war-mobilization", "USSR", {"Russia": "USSR: 1 factory", "Caucasus": "USSR: 1 factory"})
        == 24 + 8 + 4
    )
    for holders in ("USSR: war-mobilization", "USSR: war-mobilization; Germany: war-mobilization"):
        assert income(holders, "Germany", {"Caucasus": "Germany: 1 factory"}, owners={"Caucasus": "Germany"}) == 44


@pytest.mark.rule("war-mobilization-c")
def test_infantry_is_raised_at_home_up_to_each_territorys_value(armed):
    units = {"Southern Europe": "Germany: 1 factory"}
    scene = armed("Germany: war-mobilization", "Germany", "purchase", units, owners={"Karelia": "Germany"})
    scene.play("buy 11 inf, 1 tank").until("placement")
    for refused in (
        "4 inf in Norway",
        "1 tank in Norway",
        "1 inf in Belorussia",
        "1 inf in West Russia",
        "1 inf in Karelia",
        "7 inf in Southern Europe",
    ):
        scene.refuses(f"place {refused}")
    assert scene.play("place 3 inf in Norway").at("Norway") == "Germany: 3 infantry"


def test_where_japan_raises_no_infantry(armed):
    scene = armed("Japan: war-mobilization", "Japan", "purchase", {}).play("buy 1 inf").until("placement")
    sites = {answer["fields"]["in"]["choices"][0] for answer in scene.decision.answers}
    assert sites == {"Japan", "Manchuria", "East Indies", "Okinawa"}


@pytest.mark.rule("fanaticism-c")
def test_an_ungarrisoned_homeland_pays_the_enemy_nothing(income):
    # Caucasus is worth 4; West Russia and Belorussia, 2 each, count as Soviet.
    taken = {"owners": {"Caucasus": "Germany"}}
    assert income("USSR: fanaticism", "Germany", {"Caucasus": "Germany: 1 tank"}, **taken) == 44 - 8
    assert (
        income("USSR: fanaticism", "Germany", {"Caucasus": "Germany: 1 inf", "Belorussia": "Japan: 1 inf"}, **taken)
        == 44 - 2
    )
    assert income("USA: fanaticism", "Japan", {}) == 30 - 3
    assert income("Germany: fanaticism", "USSR", {}, owners={"West Russia": "USSR", "Ukraine": "USSR"}) == 24 + 2


def test_resistance_takes_the_doubled_income_too(income):
    units = {"Caucasus": "Germany: 1 factory", "Belorussia": "Germany: 1 inf", "West Russia": "Germany: 1 inf"}
    assert income("USSR: fanaticism; Germany: war-mobilization", "Germany", units, owners={"Caucasus": "Germany"}) == 40


@pytest.mark.rule("fanaticism-d")
def test_the_treasury_is_destroyed_with_the_capital(armed):
    scene = armed("USSR: fanaticism", "Germany", "combat-move", {"West Russia": "Germany: 1 tank"})
    scene.play("move 1 tank from West Russia to Russia", "done")
    assert (scene.view.cash("USSR"), scene.view.cash("Germany")) == (0, 40)


def test_the_cheapest_army_counts_the_discount_on_infantry(rules):
    techs = {"attack_tech": ["production-technology"], "keep_land": True}
    costs = [
        3 * infantry - infantry // 2 + 3 * guns + 4 * tanks  # two infantry for 5, and the rest 1 cheaper
        for infantry, guns, tanks in product(range(1, 11), range(6), range(5))
        if rules.odds({"inf": infantry, "art": guns, "tank": tanks}, "4 inf", **techs).captures >= 0.9
    ]
    best = rules.cheapest_army("4 inf", 0.9, units=["inf", "art", "tank"], **techs)
    assert (best.cost, best.proven) == (min(costs), True)
    assert best.units["infantry"] >= 2  # or there would be no discount


@pytest.mark.rule("production-technology")
def test_two_infantry_for_five_is_offered(armed):
    scene = armed("UK: production-technology", "UK", "purchase", {"United Kingdom": "UK: 1 factory"}, cash={"UK": 20})
    field = next(each for each in scene.decision.answers if each["do"] == "buy")["fields"]["units"]
    assert field["most"]["infantry"] == 8
    assert [bill["IPC"] for bill in field["bills"]["infantry"]] == [3, 5, 8, 10, 13, 15, 18, 20]
