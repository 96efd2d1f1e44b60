import pytest

SUPPLY, FACTORIES, GUNS = "1.1-infantry-supply", "1.2-factories", "1.9-aa-guns"
BERLIN = {"Germany": "Germany: 1 factory"}
TOKYO = {"Japan": "Japan: 1 factory"}


@pytest.fixture(params=["whole", "alone"])
def under(request, enhanced, alone):
    """Scenes of a clause: once within the whole variant, and once by itself."""
    return lambda clause: enhanced if request.param == "whole" else alone(clause)


def buying(scenes, power, units=None, **more):
    return scenes(power, "purchase", units, cash={power: 60}, **more)


def placing(scenes, power, army, units=None, **more):
    return buying(scenes, power, units, **more).play(f"buy {army}").until("placement", power)


def sites(scene, unit):
    places = [answer["fields"] for answer in scene.decision.to_json()["answers"] if answer["do"] == "place"]
    return {space for fields in places if fields["units"]["most"].get(unit) for space in fields["in"]["choices"]}


def on_sale(scene):
    (buy,) = (answer for answer in scene.decision.to_json()["answers"] if answer["do"] == "buy")
    return buy["fields"]["units"]["most"]


@pytest.mark.rule("1.1-infantry-supply")
@pytest.mark.parametrize("unit", ["infantry", "paratrooper", "panzergrenadier"])
def test_conquered_land_raises_no_infantry_without_a_factory(under, unit):
    scene = placing(under(SUPPLY), "Germany", f"1 {unit}", BERLIN, owners={"Poland": "Germany"})
    assert "1.1" in str(scene.refuses(f"place 1 {unit} in Poland"))
    assert "Poland" not in sites(scene, unit)
    assert scene.play(f"place 1 {unit} in Czech-Hungary").at("Czech-Hungary") == f"Germany: 1 {unit}"


def test_conquered_land_raises_infantry_at_a_factory(enhanced):
    scene = placing(enhanced, "Germany", "3 infantry", {"Poland": "Germany: 1 factory"}, owners={"Poland": "Germany"})
    assert scene.play("place 3 infantry in Poland").at("Poland") == "Germany: 3 infantry, 1 factory"


@pytest.mark.rule("1.1-infantry-supply")
def test_a_factory_placed_this_turn_neither_raises_nor_supplies_infantry(under):
    scene = placing(under(SUPPLY), "Germany", "1 infantry, 1 factory", owners={"Poland": "Germany"})
    scene.play("place 1 factory in Poland")
    assert "1.1" in str(scene.refuses("place 1 infantry in Poland"))
    assert "1.1" in str(scene.refuses("place 1 infantry in Czech-Hungary"))


@pytest.mark.rule("1.1-infantry-supply")
@pytest.mark.parametrize("ship", ["cruiser", "submarine", "transport"])
def test_an_enemy_ship_cuts_an_island_off(under, ship):
    scene = placing(under(SUPPLY), "Japan", "1 infantry", TOKYO | {"SZ61": f"US: 1 {ship}"}, wars=["Japan-US"])
    refusal = scene.refuses("place 1 infantry in Formosa")
    assert "1.1" in str(refusal) and "supply" in refusal.reason
    assert "Formosa" not in sites(scene, "infantry")


@pytest.mark.parametrize("ships", [{}, {"SZ61": "US: 1 cruiser"}, {"SZ61": "Belgian-Dutch: 1 cruiser"}])
def test_supply_crosses_seas_that_are_empty_or_hold_no_enemy(enhanced, ships):
    scene = placing(enhanced, "Japan", "1 infantry", TOKYO | ships)
    assert scene.play("place 1 infantry in Formosa").at("Formosa") == "Japan: 1 infantry"


def test_supply_goes_round_a_blockade(enhanced):
    scene = placing(enhanced, "Britain", "1 infantry", {"UK": "Britain: 1 factory", "SZ12": "Germany: 1 sub"})
    assert scene.play("place 1 infantry in Egypt").at("Egypt") == "Britain: 1 infantry"


def siberia(scenes, garrison):
    """Every way out of the Urals is German, and Evenki alone may be empty. It leads to a factory in Yakut."""
    ring = ["Russia", "Archangel", "Novosibirsk"]
    units = dict.fromkeys(ring, "Germany: 1 infantry") | {"Yakut": "USSR: 1 factory"} | garrison
    owners = dict.fromkeys([*ring, "Evenki"], "Germany")
    return placing(scenes, "USSR", "1 infantry", units, owners=owners, wars=["Germany-USSR"])


def test_supply_crosses_enemy_land_that_is_empty(enhanced):
    assert siberia(enhanced, {}).play("place 1 infantry in Urals").at("Urals") == "USSR: 1 infantry"


@pytest.mark.rule("1.1-infantry-supply")
def test_supply_does_not_cross_enemy_land_that_is_occupied(under):
    assert "1.1" in str(siberia(under(SUPPLY), {"Evenki": "Germany: 1 tank"}).refuses("place 1 infantry in Urals"))


@pytest.mark.rule("1.1-infantry-supply")
def test_supply_does_not_cross_a_neutral(under):
    # Syria's neighbours are Turkey, Iraq and Trans-Jordan.
    units = {"France": "France: 1 factory", "SZ15": "Germany: 1 sub", "Trans-Jordan": "Germany: 1 infantry"}
    scene = placing(under(SUPPLY), "France", "1 infantry", units, owners={"Trans-Jordan": "Germany"})
    assert "1.1" in str(scene.refuses("place 1 infantry in Syria"))


def test_supply_crosses_an_allys_land(enhanced):
    units = {"France": "France: 1 factory", "SZ15": "Germany: 1 sub", "Trans-Jordan": "Britain: 1 infantry"}
    scene = placing(enhanced, "France", "1 infantry", units)
    assert scene.play("place 1 infantry in Syria").at("Syria") == "France: 1 infantry"


@pytest.mark.rule("1.1-infantry-supply")
def test_an_allys_factory_gives_no_supply(under):
    scene = placing(under(SUPPLY), "Britain", "1 infantry", {"France": "France: 1 factory"})
    assert "1.1" in str(scene.refuses("place 1 infantry in United Kingdom"))


@pytest.mark.rule("1.1-infantry-supply")
@pytest.mark.parametrize(
    ("power", "won", "expected"),
    [
        ("Germany", ["Finland", "Chile", "Turkey"], ["Rumania"]),
        (
            "Britain",
            ["Saudi Arabia"],
            ["Eastern Canada", "Western Canada", "Australia", "New Zealand", "South Africa", "India"],
        ),
        ("Japan", [], ["Okinawa", "Thailand"]),
        ("US", ["Brazil", "Mexico"], []),
    ],
)
def test_with_no_factory_at_all_only_self_sustained_land_raises_infantry(under, power, won, expected):
    allies = dict.fromkeys(won, power)
    scene = placing(under(SUPPLY), power, "1 infantry", owners=allies, state={"minor_ally_of": allies})
    assert sites(scene, "infantry") == {*won, *expected}
    for space in (*won, *expected):
        scene.game.copy().push(f"place 1 infantry in {space}")


@pytest.mark.rule("1.1-infantry-supply")
def test_italy_sustains_spain_and_argentina_but_not_its_colonies(enhanced):
    allies = {"Spain": "Italy", "Argentina": "Italy"}
    scene = placing(enhanced, "Italy", "1 infantry", owners=allies, state={"minor_ally_of": allies})
    assert sites(scene, "infantry") == {"Spain", "Argentina"}


def test_italy_raises_infantry_in_colonies_that_are_in_supply(enhanced):
    scene = placing(enhanced, "Italy", "1 infantry", {"Italy": "Italy: 1 factory"})
    assert sites(scene, "infantry") == {"Italy", "Libya", "Italian East Africa"}


@pytest.mark.rule("1.1-infantry-supply")
def test_france_has_no_self_sustained_land(under):
    blockade = {"SZ7": "Germany: 1 sub", "SZ13": "Germany: 1 sub", "France": "France: 1 factory"}
    blockade |= dict.fromkeys(["Germany", "Italy"], "Germany: 1 infantry")
    assert sites(placing(under(SUPPLY), "France", "1 infantry", blockade), "infantry") == {"France"}


@pytest.mark.rule("1.1-infantry-supply")
@pytest.mark.parametrize(("power", "space"), [("Germany", "Chile"), ("Britain", "Saudi Arabia"), ("US", "Mexico")])
def test_a_country_that_was_conquered_rather_than_won_raises_nothing(under, power, space):
    home = {"Germany": "Germany", "Britain": "United Kingdom", "US": "Eastern US"}[power]
    scene = placing(under(SUPPLY), power, "1 infantry", {home: f"{power}: 1 factory"}, owners={space: power})
    assert "1.1" in str(scene.refuses(f"place 1 infantry in {space}"))


@pytest.mark.rule("1.1-infantry-supply")
def test_a_soviet_minor_ally_raises_infantry_only_in_supply(under):
    def mongolia(owners):
        state, units = {"minor_ally_of": {"Mongolia": "USSR"}}, {"Russia": "USSR: 1 factory"}
        return placing(under(SUPPLY), "USSR", "1 infantry", units, owners={"Mongolia": "USSR"} | owners, state=state)

    assert "Mongolia" in sites(mongolia({}), "infantry")
    border = dict.fromkeys(["Novosibirsk", "Evenki", "Yakut", "Stanovoj", "Buryatia"], "Japan")
    assert "1.1" in str(mongolia(border).refuses("place 1 infantry in Mongolia"))


def test_all_of_china_raises_infantry_with_no_factory(enhanced):
    scene = placing(enhanced, "China", "3 infantry", owners={"Manchuria": "China"})
    scene.play("place 2 infantry in Manchuria", "place 1 infantry in Sikang")
    assert (scene.at("Manchuria"), scene.at("Sikang")) == ("China: 2 infantry", "China: 1 infantry")


def test_china_raises_infantry_in_tibet(enhanced):
    scene = placing(enhanced, "China", "1 infantry", owners={"Tibet": "China"})
    assert scene.play("place 1 infantry in Tibet").at("Tibet") == "China: 1 infantry"


def test_infantry_that_has_no_supply_anywhere_is_refunded(enhanced):
    scene = buying(enhanced, "USSR").play("buy 2 infantry").until("purchase", "Japan")
    assert scene.view.cash("USSR") == 60 + 28


@pytest.mark.rule("1.2-factories")
def test_a_captured_factory_is_destroyed_and_nobody_is_asked(under):
    units = {"Germany": "Germany: 1 tank", "Low Countries": "Britain: 1 infantry, 1 factory"}
    scene = under(FACTORIES)("Germany", "combat-move", units, owners={"Low Countries": "Britain"}, dice=[1, 6])
    scene.play("move 1 tank from Germany to Low Countries")
    while scene.decision.kind != "noncombat-move":
        assert scene.decision.kind != "demolition"
        scene.play(scene.decision.default)
    assert (scene.view.owner("Low Countries"), scene.at("Low Countries")) == ("Germany", "Germany: 1 tank")


@pytest.mark.rule("1.2-factories")
def test_a_blitz_destroys_a_factory(under):
    units = {"Finland": "Germany: 1 tank", "Karelia": "USSR: 1 factory"}
    scene = under(FACTORIES)("Germany", "combat-move", units, owners={"Finland": "Germany"}, wars=["Germany-USSR"])
    scene.play("move 1 tank from Finland to Archangel via Karelia").until("noncombat-move")
    assert (scene.view.owner("Karelia"), scene.at("Karelia")) == ("Germany", "")


@pytest.mark.rule("1.2-factories")
def test_liberation_destroys_a_factory_too(under):
    units = {"Russia": "USSR: 1 infantry", "Caucasus": "Germany: 1 factory"}
    scene = under(FACTORIES)("USSR", "combat-move", units, owners={"Caucasus": "Germany"}, wars=["Germany-USSR"])
    scene.play("move 1 infantry from Russia to Caucasus").until("noncombat-move")
    assert scene.at("Caucasus") == "USSR: 1 infantry"


def test_a_factory_outlives_an_attack_that_takes_nothing(enhanced):
    units = {"Finland": "Germany: 1 tank", "Karelia": "USSR: 1 infantry, 1 factory"}
    more = {"owners": {"Finland": "Germany"}, "wars": ["Germany-USSR"], "dice": [1, 1]}
    scene = enhanced("Germany", "combat-move", units, **more)
    assert scene.play("move 1 tank from Finland to Karelia").until("noncombat-move").at("Karelia") == "USSR: 1 factory"


@pytest.mark.rule("1.2-factories")
@pytest.mark.parametrize(
    ("placed", "refused"),
    [
        (["3 infantry in Rumania"], "1 tank in Rumania"),
        (["2 tanks, 1 infantry in Rumania"], "1 infantry in Rumania"),
        (["2 infantry in Rumania", "1 submarine in SZ16"], "1 tank in Rumania"),
        (["3 infantry in Rumania"], "1 submarine in SZ16"),
        (["3 infantry in Rumania"], "1 aa_gun in Rumania"),
        ([], "2 infantry, 2 tanks in Rumania"),
    ],
)
def test_the_value_of_a_territory_caps_all_that_it_builds(under, placed, refused):
    units = BERLIN | {"Rumania": "Germany: 1 factory"}
    scene = placing(under(FACTORIES), "Germany", "4 infantry, 2 tanks, 1 aa_gun, 1 submarine", units)
    scene.play(*(f"place {each}" for each in placed))
    assert "1.2" in str(scene.refuses(f"place {refused}"))


@pytest.mark.rule("1.2-factories")
def test_a_full_territory_is_no_longer_listed(under):
    scene = placing(under(FACTORIES), "Germany", "3 infantry, 1 tank", BERLIN | {"Rumania": "Germany: 1 factory"})
    assert sites(scene.play("place 3 infantry in Rumania"), "tank") == {"Germany"}


def test_a_new_factory_or_pen_does_not_count_against_the_value(enhanced):
    scene = placing(enhanced, "Germany", "3 infantry, 1 factory, 1 pen", BERLIN)
    scene.play("place 3 infantry in Rumania", "place 1 factory in Rumania", "place 1 pen in Rumania")
    assert scene.at("Rumania") == "Germany: 3 infantry, 1 factory, 1 pen"


def test_one_allowance_lets_no_tank_be_built_without_a_factory(enhanced):
    placing(enhanced, "Germany", "1 tank", BERLIN).refuses("place 1 tank in Rumania")


def test_an_air_transport_costs_6_and_needs_a_factory(enhanced):
    scene = buying(enhanced, "Germany", BERLIN).play("buy 1 air transport")
    assert scene.view.cash("Germany") == 54
    assert sites(scene.until("placement"), "air_transport") == {"Germany"}


@pytest.mark.rule("1.5-air-transport")
@pytest.mark.parametrize("held", [0, 1, 2])
def test_a_power_has_at_most_two_paratroopers(under, held):
    units = BERLIN | ({"Rumania": f"Germany: {held} paratroopers"} if held else {})
    scene = buying(under("1.5-air-transport"), "Germany", units)
    assert on_sale(scene).get("paratrooper", 0) == 2 - held
    assert "1.5" in str(scene.refuses(f"buy {3 - held} paratroopers"))
    scene.play(*["buy 1 paratrooper"] * (2 - held))
    assert "1.5" in str(scene.refuses("buy 1 paratrooper"))


def test_partners_each_have_their_own_paratroopers(enhanced):
    scene = buying(enhanced, "Italy", {"Italy": "Italy: 1 factory; Germany: 2 paratroopers"})
    assert scene.play("buy 2 paratroopers").view.cash("Italy") == 52


@pytest.mark.rule("1.9-aa-guns")
@pytest.mark.parametrize("space", ["Rumania", "Poland"])
def test_a_gun_needs_no_factory_even_in_conquered_land(under, space):
    scene = placing(under(GUNS), "Germany", "1 aa_gun", BERLIN, owners={"Poland": "Germany"})
    assert scene.play(f"place 1 aa_gun in {space}").at(space) == "Germany: 1 aa_gun"


@pytest.mark.rule("1.9-aa-guns")
def test_a_territory_builds_one_gun_a_turn(under):
    scene = placing(under(GUNS), "Germany", "2 aa_guns", BERLIN)
    assert "1.9" in str(scene.refuses("place 2 aa_guns in Germany"))
    scene.play("place 1 aa_gun in Germany")
    assert "1.9" in str(scene.refuses("place 1 aa_gun in Germany"))
    assert "Germany" not in sites(scene, "aa_gun")
    assert scene.play("place 1 aa_gun in Rumania").at("Rumania") == "Germany: 1 aa_gun"


@pytest.mark.rule("1.9-aa-guns")
@pytest.mark.parametrize(("space", "value"), [("Japan", 8), ("Manchuria", 3), ("Kiangsu", 2)])
def test_a_territory_holds_one_gun_less_than_its_value(under, space, value):
    def holding(guns):
        army = "Japan: 1 factory" + f", {guns} aa_guns" * bool(guns)
        return placing(under(GUNS), "Japan", "1 aa_gun", {space: army})

    assert "1.9" in str(holding(value - 1).refuses(f"place 1 aa_gun in {space}"))
    assert space not in sites(holding(value - 1), "aa_gun")
    assert holding(value - 2).play(f"place 1 aa_gun in {space}").view.units(space)["Japan"]["aa_gun"] == value - 1


@pytest.mark.rule("1.9-aa-guns")
@pytest.mark.parametrize("units", [{}, {"Formosa": "Japan: 1 factory"}])
def test_a_territory_worth_1_holds_no_gun(under, units):
    assert "1.9" in str(placing(under(GUNS), "Japan", "1 aa_gun", TOKYO | units).refuses("place 1 aa_gun in Formosa"))


@pytest.mark.rule("1.9-aa-guns")
def test_an_allys_gun_counts_towards_the_cap(under):
    scene = placing(under(GUNS), "Britain", "1 aa_gun", {"Egypt": "France: 1 aa_gun", "UK": "Britain: 1 factory"})
    assert "1.9" in str(scene.refuses("place 1 aa_gun in Egypt"))


def test_no_gun_is_built_in_land_taken_this_turn(enhanced):
    scene = buying(enhanced, "Germany", {"Germany": "Germany: 1 infantry, 1 factory"}).play("buy 1 aa_gun")
    scene.until("combat-move").play("move 1 infantry from Germany to Poland").until("placement")
    assert scene.view.owner("Poland") == "Germany"
    scene.refuses("place 1 aa_gun in Poland")


def test_the_defaults_place_guns_one_to_a_territory(enhanced):
    scene = placing(enhanced, "Germany", "3 aa_guns", BERLIN).until("purchase", "USSR")
    held = [scene.view.units(space).get("Germany", {}) for space in ("Germany", "Rumania", "Czech-Hungary", "Italy")]
    assert sorted(army.get("aa_gun", 0) for army in held) == [0, 1, 1, 1]


WEST_COAST = {"Western US": "US: 1 factory", "Eastern US": "US: 1 factory"}


@pytest.mark.rule("9.4-marines")
def test_marines_are_sold_from_round_4_for_one_more_than_infantry(under):
    early = buying(under("9.4-marines"), "US", WEST_COAST, round=3, wars=["Japan-US"])
    assert "9.4" in str(early.refuses("buy 1 marine"))
    assert not on_sale(early).get("marine")
    scene = buying(under("9.4-marines"), "US", WEST_COAST, round=4)
    assert on_sale(scene)["marine"] == 2
    assert scene.play("buy 1 marine").view.cash("US") == 56


@pytest.mark.rule("9.4-marines")
def test_there_are_at_most_two_marines_counting_those_at_sea(under):
    scene = buying(under("9.4-marines"), "US", WEST_COAST | {"SZ56": "US: 1 transport, 1 marine"}, round=4)
    assert "9.4" in str(scene.refuses("buy 2 marines"))
    assert "9.4" in str(scene.play("buy 1 marine").refuses("buy 1 marine"))


@pytest.mark.rule("9.4-marines")
def test_marines_come_only_from_western_us(under):
    scene = placing(under("9.4-marines"), "US", "2 marines", WEST_COAST, round=4)
    assert sites(scene, "marine") == {"Western US"}
    for space in ("Eastern US", "Central US"):
        assert "9.4" in str(scene.refuses(f"place 1 marine in {space}"))
    assert scene.play("place 2 marines in Western US").at("Western US") == "US: 1 factory, 2 marine"


@pytest.mark.rule("9.4-marines")
def test_marines_need_the_factory_there(under):
    scene = placing(under("9.4-marines"), "US", "1 marine, 1 infantry", {"Eastern US": "US: 1 factory"}, round=4)
    assert "9.4" in str(scene.refuses("place 1 marine in Western US"))


@pytest.mark.parametrize("unit", ["marine", "mechanized infantry"])
def test_american_units_are_for_the_us_alone(enhanced, unit):
    for power in ("Britain", "China", "Japan"):
        buying(enhanced, power, round=4).refuses(f"buy 1 {unit}")


@pytest.mark.rule("9.5-mechanized")
def test_mechanized_infantry_is_not_sold_before_round_4_even_at_war(under):
    scene = buying(under("9.5-mechanized"), "US", WEST_COAST, round=3, wars=["Japan-US"])
    assert "9.5" in str(scene.refuses("buy 1 mechanized infantry"))
    assert not on_sale(scene).get("mechanized_infantry")


@pytest.mark.rule("9.5-mechanized")
def test_mechanized_infantry_is_sold_from_round_4_even_at_peace(under):
    scene = buying(under("9.5-mechanized"), "US", WEST_COAST, round=4).play("buy 6 mechanized infantry")
    assert scene.view.cash("US") == 60 - 6 * 4
    scene.refuses("buy 1 mechanized infantry")
    scene.until("placement").play("place 6 mechanized infantry in Eastern US")


@pytest.mark.rule("9.6-us-transports")
def test_us_transports_cost_8(under):
    scene = under("9.6-us-transports")("US", "purchase", WEST_COAST, cash={"US": 15})
    assert on_sale(scene)["transport"] == 1
    scene.refuses("buy 2 transports")
    assert scene.play("buy 1 transport").view.cash("US") == 7
