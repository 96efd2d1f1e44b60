"""Research in the base game, and each of its six technologies."""

import pytest
from pytest import approx

from grandfront.testing import check_battle

TECHS = ["jet_fighters", "rockets", "super_submarines", "long_range_aircraft", "industry", "heavy_bombers"]
MISSES = [6] * 40


def offered(scene, verb):
    return [answer["fields"] for answer in scene.decision.answers if answer["do"] == verb]


@pytest.fixture
def germany(base):
    def germany(phase, units=None, techs=(), cash=30, **more):
        units = {"Germany": "Germany: 1 factory"} | (units or {})
        purses = {"Germany": cash, "France": 20, "Britain": 20, "USSR": 20}
        return base("Germany", phase, units, techs={"Germany": techs}, cash=purses, **more)

    return germany


@pytest.mark.rule("research")
@pytest.mark.parametrize(("die", "tech"), list(enumerate(TECHS, 1)))
def test_a_6_wins_the_technology_that_a_second_die_picks(germany, die, tech):
    scene = germany("purchase", dice=[5, 6, die]).play("research 2")
    assert (list(scene.view.techs("Germany")), scene.view.cash("Germany")) == ([tech], 20)


def test_other_dice_win_nothing_and_there_is_no_second_try(germany):
    scene = germany("purchase", dice=[1, 2, 3, 4, 5]).play("research 5")
    assert (list(scene.view.techs("Germany")), scene.view.cash("Germany")) == ([], 5)
    assert scene.refuses("research 1").rule == "waw:research"
    assert not offered(scene, "research")


def test_each_6_wins_a_technology_and_one_already_held_is_rolled_again(germany):
    scene = germany("purchase", techs=["jet_fighters"], dice=[6, 6, 1, 3, 3, 1, 4]).play("research 2")
    assert set(scene.view.techs("Germany")) == {"jet_fighters", "super_submarines", "long_range_aircraft"}


def test_research_ends_when_all_six_are_held(germany):
    scene = germany("purchase", techs=TECHS[:5], dice=[6, 6, 6]).play("research 3")
    assert set(scene.view.techs("Germany")) == set(TECHS)
    germany("purchase", techs=TECHS).refuses("research 1")


def test_dice_are_limited_by_cash(germany):
    scene = germany("purchase", cash=14)
    assert offered(scene, "research") == [{"dice": {"type": "number", "least": 1, "most": 2}}]
    scene.refuses("research 3")
    scene.refuses("research 0")
    assert not offered(germany("purchase", cash=4), "research")


def test_research_comes_before_any_unit(germany):
    assert germany("purchase").play("buy 1 inf").refuses("research 1").rule == "waw:research"


def test_china_does_no_research(base):
    assert base("China", "purchase", cash={"China": 20}).refuses("research 1").rule == "waw:research"


def test_partners_research_separately(base):
    scene = base("Britain", "purchase", dice=[6, 1, 6, 3]).play("research 1", "done", "research 1")
    assert [list(scene.view.techs(power)) for power in ("Britain", "France")] == [
        ["jet_fighters"],
        ["super_submarines"],
    ]


@pytest.mark.rule("jet-fighters")
def test_jets_hit_on_5_in_defence(germany):
    units = {"Italy": "Germany: 1 fighter", "France": "France: 1 inf"}
    scene = germany("purchase", units, dice=[6, 1, 6, 5]).play("research 1")
    assert list(scene.view.techs("Germany")) == ["jet_fighters"]
    scene.until("combat-move", "France").play("move 1 inf from France to Italy", "done")
    assert scene.at("Italy") == "Germany: 1 fighter"


def test_jets_defend_at_5_and_attack_as_before(base):
    odds = base.rules.odds("1 fighter", "1 fighter", attack_tech="jets", defend_tech="jets", retreat_after=1)
    assert (odds.attacker_wins, odds.defender_wins) == approx((1 / 2 * 1 / 6, 1 / 2 * 5 / 6))


def test_british_jets_at_home_defend_at_5_and_no_more(base):
    setting = {"attacker": "Germany", "defender": "Britain", "where": "United Kingdom", "retreat_after": 1}
    assert base.rules.odds("1 fighter", "1 fighter", defend_tech="jets", **setting).attacker_wins == approx(1 / 12)


@pytest.mark.rule("super-submarines")
def test_super_submarines_attack_at_3_at_once(germany):
    units = {"SZ5": "Germany: 1 sub", "SZ6": "Britain: 1 cruiser"}
    scene = germany("purchase", units, dice=[6, 3, 3, 1, 6, 6]).play("research 1", "done")
    scene.play("move 1 sub from SZ5 to SZ6", "done")
    assert (scene.rolls(), scene.at("SZ6")) == ([[3]], "Germany: 1 submarine")


def test_odds_of_super_submarines(base):
    odds = base.rules.odds("1 sub", "1 sub", attack_tech="super subs", defend_tech="super subs")
    assert odds.attacker_wins == approx((1 / 2) / (1 - 1 / 2 * 2 / 3))


@pytest.mark.rule("long-range-aircraft")
@pytest.mark.parametrize(("kind", "steps"), [("fighter", 6), ("bomber", 8), ("heavy_bomber", 8)])
def test_long_range_works_at_once(germany, kind, steps):
    scene = germany("purchase", {"Italy": f"Germany: 1 {kind}"}, dice=[6, 4])
    assert max(scene.game.reach("Italy", kind).values()) == steps - 2
    assert max(scene.play("research 1", "done").game.reach("Italy", kind).values()) == steps


@pytest.mark.rule("industry")
def test_industry_works_at_once(germany):
    scene = germany("purchase", dice=[6, 5]).play("research 1", "buy 3 inf, 2 tanks")
    assert scene.view.cash("Germany") == 30 - 5 - 3 * 2 - 2 * 4


def test_industry_takes_just_1_off_every_price(germany):
    prices = {"infantry": 3, "tank": 5, "fighter": 12, "bomber": 15, "transport": 8, "submarine": 7, "cruiser": 14}
    prices |= {"carrier": 18, "battleship": 24, "aa_gun": 5, "factory": 15}
    prices |= {"paratrooper": 4, "ss_panzer": 7, "panzergrenadier": 4, "pen": 8}
    paid = {k: 30 - germany("purchase", techs=["industry"]).play(f"buy 1 {k}").view.cash("Germany") for k in prices}
    assert paid == {kind: price - 1 for kind, price in prices.items()}


def test_industry_does_not_make_partisans_free(base):
    setting = {"wars": ["Germany-USSR"], "owners": {"Ukraine": "Germany"}, "techs": {"USSR": ["industry"]}}
    assert base("USSR", "purchase", cash={"USSR": 9}, **setting).play("buy 1 partisan, 1 guards").view.cash("USSR") == 5


@pytest.fixture
def launch(germany):
    def launch(units, **more):
        targets = {"United Kingdom": "Britain: 1 factory, 1 aa", "France": "France: 1 factory"}
        return germany("combat-move", targets | units, ["rockets"], **more).play("done")

    return launch


@pytest.mark.rule("rockets")
def test_one_gun_a_turn_strikes_for_a_die_of_cash(germany):
    units = {"Germany": "Germany: 2 aa", "Italy": "Germany: 1 aa", "France": "France: 1 factory, 1 aa"}
    scene = germany("purchase", units, dice=[6, 2, 5]).play("research 1", "done", "done")
    assert scene.decision.kind == "rockets"
    scene.play("fire from Germany to France")
    assert (scene.view.cash("France"), scene.view.cash("Germany"), scene.decision.kind) == (15, 25, "noncombat-move")
    assert scene.play("done").until("noncombat-move", "Germany").view.state["round"] == 3
    assert sum("rocket on France" in event.text for event in scene.events if event.kind == "money") == 2


def test_rockets_reach_three_spaces(launch):
    scene = launch({"Germany": "Germany: 1 aa", "Czech-Hungary": "Germany: 1 aa"}, dice=[4])
    listed = {each["from"]["choices"][0]: set(each["to"]["choices"]) for each in offered(scene, "fire")}
    assert listed == {"Germany": {"France", "United Kingdom"}, "Czech-Hungary": {"France"}}
    scene.refuses("fire from Czech-Hungary to United Kingdom")
    assert scene.play("fire from Germany to United Kingdom").view.cash("Britain") == 16


def test_rockets_strike_only_the_factories_of_enemies(launch):
    scene = launch({"Germany": "Germany: 1 aa", "Karelia": "USSR: 1 factory", "Italy": "Germany: 1 factory"})
    for target in ("Karelia", "Italy", "Algeria"):
        assert scene.refuses(f"fire from Germany to {target}").code == "no-target"
    assert scene.play("done").view.cash("France") == 20


def test_a_gun_at_sea_fires_no_rocket(launch):
    assert launch({"SZ5": "Germany: 1 transport, 1 aa"}).decision.kind == "noncombat-move"


def test_two_impulses_give_one_rocket(launch):
    scene = launch({"Germany": "Germany: 2 aa"}, round=1).play("fire from Germany to France", "done", "done")
    assert scene.decision.kind == "noncombat-move"


@pytest.mark.rule("heavy-bombers")
def test_two_bombers_a_turn_are_made_heavy_for_5_each(germany):
    scene = germany("purchase", {"Italy": "Germany: 3 bombers"}, dice=[6, 6])
    assert scene.refuses("supply in Italy").rule == "waw:heavy-bombers"
    scene.play("research 1").refuses("supply in Germany")
    scene.play("supply in Italy", "supply in Italy")
    assert (scene.at("Italy"), scene.view.cash("Germany")) == ("Germany: 1 bomber, 2 heavy_bomber", 15)
    assert (scene.refuses("supply in Italy").code, offered(scene, "supply")) == ("over-limit", [])


def test_a_supply_must_be_afforded(germany):
    scene = germany("purchase", {"Italy": "Germany: 2 bombers"}, ["heavy_bombers"], cash=9).play("supply in Italy")
    assert scene.refuses("supply in Italy").code == "cannot-afford"


def test_the_technology_alone_adds_no_dice(base):
    game = base.rules.new_game(1, position={"powers": {"Germany": {"techs": ["heavy_bombers"]}}})
    odds = game.view().odds("1 bomber", "1 inf", attacker="Germany", retreat_after=1)
    assert odds.attacker_wins == approx(2 / 3 * 2 / 3)


def test_a_heavy_bomber_attacks_with_three_dice_and_defends_with_one(base):
    assert base.rules.odds("1 heavy_bomber", "1 inf", retreat_after=1).attacker_wins == approx(26 / 27 * 2 / 3)
    assert base.rules.odds("1 inf", "1 heavy_bomber").attacker_wins == approx(5 / 11)
    setting = {"attacker": "Germany", "defender": "Britain", "where": "Egypt", "plays": 60}
    check_battle(base.rules, "1 inf, 1 heavy_bomber", "3 inf, 1 aa", **setting)


@pytest.fixture
def heavy(germany):
    def heavy(france, dice=MISSES, also=""):
        units = {"Italy": f"Germany: 1 bomber{also}", "France": f"France: {france}"}
        return germany("purchase", units, ["heavy_bombers"], dice=dice).play("supply in Italy", "done")

    return heavy


@pytest.mark.rule("bomber-replenishing")
def test_a_heavy_bomber_rolls_three_dice_for_a_whole_battle_and_is_then_ordinary(heavy):
    scene = heavy("1 inf").play("move 1 heavy_bomber from Italy to France", "done", "stay", "retreat")
    assert scene.rolls(side="attacker") == [[6, 6, 6]] * 2
    assert scene.at("France") == "Germany: 1 bomber; France: 1 infantry"


@pytest.mark.rule("bomber-replenishing")
def test_a_heavy_bomber_raids_with_three_dice_and_is_then_ordinary(heavy):
    scene = heavy("1 factory", [2, 3, 6]).play("raid 1 heavy_bomber from Italy to France", "done")
    assert (scene.view.cash("France"), scene.view.units("France")["Germany"]) == (9, {"bomber": 1})


@pytest.mark.rule("bomber-replenishing")
def test_a_heavy_bomber_drops_two_and_is_then_ordinary(heavy):
    scene = heavy("1 inf", [2, 2, 6], also=", 3 paratroopers")
    assert scene.refuses("drop 3 paratroopers from Italy to France").code == "no-room"
    scene.play("drop 2 paratroopers from Italy to France", "done").until("noncombat-move")
    assert scene.view.units("France")["Germany"] == {"bomber": 1, "paratrooper": 2}


def test_a_heavy_bomber_keeps_its_load_until_it_is_used(heavy):
    scene = heavy("1 inf").play("done", "move 1 heavy_bomber from Italy to Libya", "done").until("purchase", "Germany")
    assert scene.at("Libya") == "Germany: 1 heavy_bomber"


def test_a_spent_bomber_has_only_the_rest_of_its_range(heavy):
    scene = heavy("1 factory").play("raid 1 heavy_bomber from Italy to France via SZ14, SZ13, SZ12, SZ7", "done")
    scene.refuses("move 1 bomber from France to Czech-Hungary")
    scene.play("move 1 bomber from France to Germany")
