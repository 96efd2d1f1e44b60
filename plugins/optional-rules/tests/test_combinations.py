import pytest

import grandfront

TECHS = {
    "japanese-tech-transfer": "Japan",
    "kamikaze": "Japan",
    "guerrilla-warfare": "China",
    "underground-factories": "Germany",
    "mobile-factories": "USSR",
    "scorched-earth": "USSR",
}
RULES = {*TECHS, "spring-1941", "initial-confusion", "starvation"}
POCKET = {"Okinawa": "Japan: 3 infantry", "SZ51": "UK: 1 submarine"}


def seen_in_play(table, rules):
    """The rules that show themselves in a first and a ninth round."""
    first, seen = table(rules, "Germany", "research", POCKET).turn(1, "China"), set()
    seen |= {"spring-1941"} if first.view.owner("Belorussia") == "USSR" else set()
    seen |= {"initial-confusion"} if first.said("confusion") else set()
    seen |= {"starvation"} if first.at("Okinawa") == "Japan: 2 infantry" else set()
    late = table(rules, "Germany", "research", {}, round=9)
    for power in ("Germany", "USSR", "Japan", "China"):
        offers = late.turn(9, power).offers()
        seen |= {rule for rule in TECHS if rule.replace("-", "_") in offers}
    return seen


@pytest.mark.parametrize("rule", sorted(RULES))
def test_each_rule_alone(table, load, rule):
    forced = {"initial-confusion"} if rule == "spring-1941" else set()
    assert seen_in_play(table, load(f"optional-rules:{rule}")) == {rule} | forced


@pytest.mark.parametrize("rule", sorted(RULES))
def test_each_rule_dropped(table, load, rule):
    dependent = {"spring-1941"} if rule == "initial-confusion" else set()
    assert seen_in_play(table, load("optional-rules", without=(rule,))) == RULES - {rule} - dependent


@pytest.mark.parametrize("variant", ["optional-rules", "optional-rules:starvation"])
@pytest.mark.parametrize("game", ["flames", "1942"])
def test_another_edition_is_refused(game, variant):
    with pytest.raises(grandfront.GrandfrontError, match=f"optional-rules is for flames-advanced, not {game}"):
        grandfront.load(game, [variant])


@pytest.fixture(scope="module")
def everything(load):
    pytest.importorskip("grandfront_optional_nations")
    pytest.importorskip("grandfront_optional_units")
    return load("optional-rules", "optional-nations", "optional-units")


def test_all_nine_rules_work_beside_the_other_variants(table, everything):
    assert seen_in_play(table, everything) == RULES


def test_the_order_of_the_variants_does_not_change_the_set_up(load, everything):
    other = load("optional-units", "optional-nations", "optional-rules")
    one, two = (rules.new_game(1).view().to_json() for rules in (everything, other))
    assert one["spaces"] == two["spaces"]
    assert {name: each["resources"] for name, each in one["powers"].items()} == {
        name: each["resources"] for name, each in two["powers"].items()
    }


def test_finland_keeps_the_baltic_states_and_nobody_starts_in_a_battle(table, everything):
    game = table.of(everything.new_game(1))
    assert (game.view.owner("Baltic States"), game.value("Baltic States")) == ("Finland", 2)
    assert set(game.view.units("Baltic States")) == {"Finland"}
    assert not game.turn(2, "Germany").said("battle")


def test_a_minor_nations_transfer_is_delayed_too(table, everything):
    early = table(everything, "Germany", "research", {}, round=6, stock={"Italy": {"EU": 9}}).turn(6, "Italy")
    assert "round 7" in early.refuses("research italian tech transfer").reason
    assert "italian_tech_transfer" in early.turn(7, "Italy").research("italian_tech_transfer").view.techs("Italy")


def test_italian_ships_are_no_target_for_the_neutral_us_but_can_start_the_war(table, everything):
    game = table(everything, "USA", "combat-move", {"SZ11": "USA: 1 destroyer", "SZ12": "Italy: 1 cruiser"})
    assert game.refuses("move 1 destroyer from SZ11 to SZ12").rule.endswith("spring-1941")
    game.until("combat-move", "Italy").play("move 1 cruiser from SZ12 to SZ11", "done").until("noncombat-move")
    assert "wartime_economy" in game.view.techs("USA")


def test_the_optional_units_count_as_tanks_artillery_and_aircraft_for_a_host(table, everything):
    units = {"SZ4": "USA: 1 transport, 1 aa gun, 1 military truck", "Iceland": "USA: 1 medium bomber"}
    game = table(everything, "USA", "noncombat-move", units)
    game.play("move 1 aa gun, 1 military truck from SZ4 to Archangel", "move 1 medium bomber from Iceland to Archangel")
    assert game.turn(2, "Japan").view.units("Archangel") == {
        "USSR": {"aa_gun": 1, "military_truck": 1, "medium_bomber": 1}
    }


def test_a_medium_bomber_may_dive(table, everything):
    units = {"Japan": "Japan: 1 medium bomber", "SZ55": "USA: 1 cruiser"}
    game = table(everything, "Japan", "combat-move", units, techs={"Japan": ["kamikaze"]})
    game.play("move 1 medium bomber from Japan to SZ55", "done").fight()
    assert game.damage("SZ55", "USA") == [("cruiser", 5)]
    assert "wartime_economy" in game.view.techs("USA")


def test_medium_bombers_are_not_transferred_to_japan(table, everything):
    techs = {"Germany": ["medium_bombers_1"], "Japan": ["japanese_tech_transfer"]}
    table(everything, "Japan", "research", {}, techs=techs, round=9).refuses("receive medium bombers 1")


def test_underground_factories_are_germanys_alone_to_pay_for(table, everything):
    units = {"Germany": "Germany: 2 ic_2", "Italy": "Italy: 1 ic_4"}
    game = table(everything, "Germany", "research", units, cash={"Germany": 20}, stock={"Germany": {"EU": 5}})
    assert game.research("underground_factories").funds("Germany") == (20 - 2 * 4, 0)


def test_close_allies_each_starve_once_in_their_shared_turn(table, everything):
    units = {"Belorussia": "Germany: 6 infantry; Romania: 3 infantry, 1 aa gun"}
    owners = {"Belorussia": "Germany", "Poland": "USSR", "Baltic States": "USSR"}
    game = table(everything, "Germany", "research", units, owners=owners).turn(1, "USSR")
    assert game.view.units("Belorussia") == {"Germany": {"infantry": 4}, "Romania": {"infantry": 2, "aa_gun": 1}}


def test_two_guerrilla_hits_do_not_kill_a_finn(table, everything):
    game = table(
        everything, "China", "placement", {"Manchuria": "Finland: 1 infantry"}, techs={"China": ["guerrilla_warfare"]}
    )
    assert game.play("ambush 2 infantry in Manchuria").at("Manchuria") == "Finland: 1 infantry"
