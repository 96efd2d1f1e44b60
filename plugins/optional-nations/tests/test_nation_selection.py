from itertools import combinations
from pathlib import Path

import pytest

import grandfront
from grandfront.testing import Scene, check_battle

# Territory value, MPs and ICs.
SHARES = {"italy": (7, 4, 1), "finland": (5, 2, 0), "romania": (8, 3, 1)}
RULES = [*SHARES, "close-ally", "italian-rebellion", "molotov-cocktail", "minor-tech-transfer"]
NEEDS = {"italian-rebellion": "italy", "molotov-cocktail": "finland"}
SHARED = ["close-ally", "minor-tech-transfer"]
SUBSETS = [subset for size in range(4) for subset in combinations(SHARES, size)]
MINORS = ["Italy", "Finland", "Romania"]


@pytest.fixture
def in_play(choices):
    """The rules that show in play."""

    def in_play(rules):
        minors = [power for power in rules.new_game(0).view().to_json()["powers"] if power in MINORS]
        shown = {power.lower() for power in minors}
        if minors and Scene(rules, "Germany", "purchase", {}).play("done").decision.kind == "purchase":
            shown.add("close-ally")
        if any("transfer" in tech for p in minors for tech in choices(Scene(rules, p, "research", {}, round=7))):
            shown.add("minor-tech-transfer")
        if "italy" in shown:
            scene = Scene(rules, "UK", "combat", {"Italy": "UK: 4 infantry; Italy: 1 infantry"})
            shown |= {"italian-rebellion"} if scene.view.owner("Libya") == "Germany" else set()
        if "finland" in shown:
            scene = Scene(rules, "Finland", "combat", {"Karelia": "Finland: 3 infantry; USSR: 1 medium tank"})
            shown |= {event.data["step"] for event in scene.events if event.kind == "volley"} & {"molotov-cocktail"}
        return shown

    return in_play


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_alone(load, in_play, play_round, rule):
    rules = load(f"optional-nations:{rule}")
    nation = NEEDS.get(rule, rule)
    own = {nation, *SHARED, *(each for each in NEEDS if NEEDS[each] == nation)}
    expected = set(RULES) if rule in SHARED else own
    assert in_play(rules) == {each for each in RULES if rules.enabled(each)} == expected
    assert play_round(rules.new_game(0))[-1][0] == "USA"


@pytest.mark.parametrize("rule", SHARED)
def test_a_shared_rule_with_one_nation(load, in_play, rule):
    assert in_play(load("optional-nations:romania", f"optional-nations:{rule}")) == {"romania", *SHARED}


@pytest.mark.parametrize("rule", [*SHARED, "molotov-cocktail"])
def test_what_a_nation_brings_can_be_dropped(load, in_play, rule):
    kept = {"finland", "molotov-cocktail", *SHARED} - {rule}
    assert in_play(load("optional-nations:finland", without=(rule,))) == kept


@pytest.mark.parametrize("rule", SHARED)
def test_a_shared_rule_is_off_with_no_nation_and_refused_by_name(load, rule):
    assert not load("optional-nations", without=tuple(SHARES)).enabled(rule)
    with pytest.raises(grandfront.GrandfrontError, match=f"{rule} was asked for.*italy or finland or romania"):
        load(f"optional-nations:{rule}", without=tuple(SHARES))


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_dropped(load, in_play, rule):
    kept = {each for each in RULES if rule not in (each, NEEDS.get(each))}
    assert in_play(load("optional-nations", without=(rule,))) == kept


@pytest.mark.parametrize("subset", SUBSETS, ids="+".join)
def test_the_nations_come_out_of_germany_s_share(load, holdings, purse, play_round, subset):
    game = load("optional-nations", without=tuple(each for each in SHARES if each not in subset)).new_game(0)
    value, manpower, cities = (whole - sum(SHARES[each][at] for each in subset) for at, whole in enumerate((60, 20, 7)))
    income = (value + 2 * cities, manpower, cities)
    assert sum(holdings(game.view(), "Germany").values()) == value
    assert purse(game.view(), "Germany") == income
    assert ("Sicily" in game.view().to_json()["spaces"]) == ("italy" in subset)
    for each in subset:
        assert sum(holdings(game.view(), each.title()).values()) == SHARES[each][0]
    buyers = [power for power, kind in play_round(game) if kind == "purchase"]
    assert buyers == ["Germany", *map(str.title, subset), "USSR", "Japan", "China", "UK", "USA"]
    assert purse(game.view(), "Germany") == tuple(2 * amount for amount in income)


@pytest.mark.parametrize("variant", ["optional-nations", *(f"optional-nations:{rule}" for rule in RULES)])
@pytest.mark.parametrize("game", ["flames", "1942"])
def test_other_games_are_refused_by_name(game, variant):
    with pytest.raises(grandfront.GrandfrontError, match=f"optional-nations.*for flames-advanced, not {game}"):
        grandfront.load(game, [variant])


@pytest.fixture
def with_units(load):
    pytest.importorskip("grandfront_optional_units")
    return load("optional-nations", "optional-units")


@pytest.fixture
def with_rules(load):
    pytest.importorskip("grandfront_optional_rules")
    return load("optional-nations", "optional-rules")


@pytest.fixture
def with_both(load, with_units, with_rules):
    return load("optional-rules", "optional-units", "optional-nations")


@pytest.mark.parametrize("power", MINORS)
def test_the_minors_get_no_optional_unit_or_its_track(with_units, power):
    scene = Scene(with_units, power, "purchase", {}, cash={power: 50})
    for unit in ("aa_gun", "mechanized_infantry", "military_truck", "medium_bomber"):
        assert unit in scene.refuses(f"buy 1 {unit}").reason
    assert "medium_bombers" in Scene(with_units, power, "research", {}).refuses("research medium bombers 1").reason


def test_rome_s_aa_gun_is_italy_s(with_units):
    assert with_units.new_game(0).view().units("Rome")["Italy"]["aa_gun"] == 1


def test_cocktails_hit_trucks_and_mechanized_infantry_but_no_gun(with_units):
    armies = "Finland: 3 infantry; USSR: 1 military truck, 1 mechanized infantry, 1 aa gun, 1 infantry"
    scene = Scene(with_units, "Finland", "combat", {"Karelia": armies})
    assert scene.decision.answers[0]["fields"]["units"]["most"] == {"military_truck": 1, "mechanized_infantry": 2}


def test_cocktails_against_optional_units_agree_with_the_odds(with_units):
    attack = "3 mechanized infantry, 1 military truck, 1 medium bomber"
    setting = {"attacker": "USSR", "defender": "Finland", "where": "Finland"}
    check_battle(with_units, attack, "3 infantry", plays=80, seed=5, **setting)


def test_a_german_truck_reaches_a_partner_s_conquest(with_units):
    units = {"Germany": "Germany: 1 military truck, 1 infantry", "Baltic States": "Finland: 1 infantry"}
    scene = Scene(with_units, "Finland", "combat-move", units).play("move 1 infantry from Baltic States to Karelia")
    scene.until("noncombat-move", "Germany").play("rail 1 infantry from Germany to Karelia")
    assert set(scene.view.units("Karelia")) == {"Germany", "Finland"}


def test_spring_1941_leaves_the_minors_their_land(with_rules, holdings, purse):
    view = with_rules.new_game(0).view()
    for power in MINORS:
        assert (sum(holdings(view, power).values()), purse(view, power)[1]) == SHARES[power.lower()][:2]


def test_spring_1941_delays_their_research(with_rules):
    def italy(round):
        return Scene(with_rules, "Italy", "research", {}, round=round)

    assert "round 7" in italy(6).refuses("research italian tech transfer").reason
    assert "italian_tech_transfer" in italy(7).play("research italian tech transfer").view.techs("Italy")
    assert "round 3" in italy(2).refuses("research piston engines 2").reason


def test_an_italian_attack_brings_the_us_into_the_war(with_rules):
    scene = Scene(with_rules, "Italy", "combat-move", {"SZ13": "Italy: 1 cruiser", "SZ12": "USA: 1 transport"})
    assert "wartime_economy" not in scene.view.techs("USA")
    scene.play("move 1 cruiser from SZ13 to SZ12").until("noncombat-move")
    assert "wartime_economy" in scene.view.techs("USA")


def test_each_partner_s_stack_starves_once(with_rules):
    ring = dict.fromkeys(["Belorussia", "Ukraine"], "USSR")
    units = {"West Russia": "Germany: 3 infantry; Italy: 6 infantry; Romania: 2 infantry"}
    scene = Scene(with_rules, "Germany", "noncombat-move", units, owners=ring | {"West Russia": "Germany"})
    left = scene.until("purchase", "USSR").view.units("West Russia")
    assert left == {"Germany": {"infantry": 2}, "Italy": {"infantry": 4}, "Romania": {"infantry": 2}}


def test_underground_factories_are_germany_s_alone(with_rules):
    units = {"Germany": "Germany: 2 ic_2", "Italy": "Italy: 1 ic_4"}
    scene = Scene(with_rules, "Germany", "research", units, cash={"Germany": 20}, stock={"Germany": {"EU": 5}})
    assert scene.play("research underground factories").view.cash("Germany") == 20 - 2 * 4
    scene.until("research", "Italy").refuses("research underground factories")


def test_all_three_packages_together(with_both, in_play, play_round, tmp_path):
    assert in_play(with_both) == set(RULES)
    game = with_both.new_game(0)
    assert {power for power, _ in play_round(game)} >= {"Germany", *MINORS, "USA"}
    game.save(tmp_path / "game.json")
    assert grandfront.open_game(tmp_path / "game.json").digest() == game.digest()


def test_a_save_of_version_0_1_gains_no_nation():
    game = grandfront.open_game(Path(__file__).parent / "data" / "close-ally-alone.json")
    assert not set(MINORS) & set(game.view().to_json()["powers"])
    assert str(game.pop()) == "done"
