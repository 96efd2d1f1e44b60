import pytest
from pytest import approx

import grandfront
from grandfront import IllegalAction
from grandfront.testing import check_battle

SNEAK, BANZAI, KAMIKAZE = "7.5-sneak-attack", "7.6-banzai", "7.7-kamikaze"
HOME, FALL, MARINES = "7.8-home-defence", "7.9-japanese-fall", "9.4-marines"
MISSES = [6] * 20
WAR = ["Japan-US"]


@pytest.fixture(params=["whole", "alone"])
def under(request, enhanced, alone):
    """Scenes of a clause: once within the whole variant, and once by itself."""
    return lambda clause: enhanced if request.param == "whole" else alone(clause)


@pytest.fixture(scope="module")
def at_war(tmp_path_factory):
    """The whole variant, with Japan and the US at war from the start, for `check_battle`."""
    path = tmp_path_factory.mktemp("pacific") / "pacific-war.toml"
    path.write_text(
        'games = ["waw"]\n'
        'powers.Japan.at_peace_with = ["USSR", "Britain", "France"]\n'
        'powers.US.at_peace_with = ["Germany"]\n'
    )
    return grandfront.load("waw", ["waw-enhanced", str(path)])


def verbs(scene):
    return {answer["do"] for answer in scene.decision.to_json()["answers"]}


@pytest.mark.rule("7.5-sneak-attack")
@pytest.mark.parametrize("target", ["US", "Britain", "France"])
def test_the_sneak_attack_waits_for_a_declaration_on_the_west(under, target):
    scene = under(SNEAK)("Japan", "combat-move")
    assert "7.5" in str(scene.refuses("sneak-attack"))
    assert "sneak-attack" not in verbs(scene)
    assert "sneak-attack" in verbs(scene.play(f"declare-war {target}"))
    scene.play("sneak-attack").refuses("sneak-attack")


@pytest.mark.rule("7.5-sneak-attack")
def test_a_sneak_attack_that_is_not_made_at_once_is_lost(under):
    scene = under(SNEAK)("Japan", "combat-move").play("declare-war US", "declare-war Britain", "done")
    assert "7.5" in str(scene.until("combat-move", "Japan").refuses("sneak-attack"))


@pytest.mark.rule("7.5-sneak-attack")
def test_war_on_the_ussr_allows_no_sneak_attack(under):
    assert "7.5" in str(under(SNEAK)("Japan", "combat-move", round=6).play("declare-war USSR").refuses("sneak-attack"))


@pytest.mark.rule("7.5-sneak-attack")
def test_a_war_that_others_declare_allows_no_sneak_attack(under):
    scene = under(SNEAK)("Germany", "combat-move", round=6).play("declare-war US")
    assert "7.5" in str(scene.until("combat-move", "Japan").refuses("sneak-attack"))
    scene.until("politics", "US").play("declare-war Japan")
    assert "7.5" in str(scene.until("combat-move", "Japan").refuses("sneak-attack"))


def test_a_second_declaration_allows_the_sneak_attack_only_if_it_is_unused(enhanced):
    for used in ([], ["sneak-attack"]):
        scene = enhanced("Japan", "combat-move").play("declare-war Britain", *used, "done")
        scene.until("combat-move", "Japan").play("declare-war US")
        assert scene.decision.allows("sneak-attack") == (not used)


def test_surprised_defenders_fire_at_1_for_one_round(enhanced):
    units = {"SZ52": "Japan: 1 cruiser", "SZ53": "US: 1 cruiser"}
    scene = enhanced("Japan", "combat-move", units, dice=[6, 2, 6, 3])
    scene.play("declare-war US", "sneak-attack", "move 1 cruiser from SZ52 to SZ53")
    # The first round is won with 1/2 * 5/6 and survived by both with the same; after it the cruisers are even.
    assert scene.game.odds_at("SZ53").attacker_wins == approx(5 / 12 + 5 / 12 / 3)
    assert scene.play("done").at("SZ53") == "Japan: 1 cruiser; US: 1 cruiser"
    assert scene.play("stay").at("SZ53") == "US: 1 cruiser"


def test_odds_of_a_sneak_attack(enhanced):
    odds = enhanced.rules.odds("1 inf", "1 inf", attacker="Japan", defender="US", attack_tech="sneak_attack")
    assert odds.captures == approx(5 / 36 + 25 / 36 / 4)


def two_fronts(scenes, dice):
    units = {"Kiangsu": "Japan: 2 infantry", "Hupeh": "China: 1 infantry", "Fukien": "China: 1 infantry"}
    scene = scenes("Japan", "combat-move", units, dice=[*dice, *MISSES])
    scene.play("move 1 infantry from Kiangsu to Hupeh", "move 1 infantry from Kiangsu to Fukien", "done")
    return scene.play("fight in Hupeh")


@pytest.mark.rule("7.6-banzai")
def test_after_one_banzai_the_next_battle_is_an_ordinary_one(under):
    scene = two_fronts(under(BANZAI), [2, 6, 2, 6]).play("banzai")
    assert (scene.view.owner("Hupeh"), scene.view.owner("Fukien")) == ("Japan", "China")
    assert (scene.decision.kind, scene.decision.space) == ("retreat", "Fukien")


def test_the_banzai_may_be_kept_for_a_later_battle(enhanced):
    scene = two_fronts(enhanced, [1, 6, 2, 6]).play("hold", "banzai")
    assert scene.view.owner("Fukien") == "Japan"


def test_there_is_another_banzai_next_turn(enhanced):
    units = {"Kiangsu": "Japan: 1 infantry", "Hupeh": "China: 1 infantry", "Sikang": "China: 1 infantry"}
    scene = enhanced("Japan", "combat-move", units, dice=[2, 6, 2, 6])
    scene.play("move 1 infantry from Kiangsu to Hupeh", "done", "banzai").until("combat-move", "Japan")
    assert scene.play("move 1 infantry from Hupeh to Sikang", "done", "banzai").view.owner("Sikang") == "Japan"


def test_odds_of_a_banzai(enhanced):
    odds = enhanced.rules.odds("1 infantry", "1 infantry", attacker="Japan", attack_tech="banzai")
    assert odds.captures == approx(2 / 9 + 4 / 9 / 4)


def dive(scenes, fleet, dice=(), pilots=1):
    units = {"Japan": f"Japan: {pilots} fighters", "SZ60": f"US: {fleet}", "Fukien": "China: 1 infantry"}
    return scenes("Japan", "combat-move", units, wars=WAR, dice=[*dice, *MISSES])


@pytest.mark.rule("7.7-kamikaze")
def test_kamikaze_are_not_sent_at_land(under):
    scene = dive(under(KAMIKAZE), "1 cruiser")
    assert "7.7" in str(scene.refuses("kamikaze 1 fighter from Japan to Fukien"))
    (answer,) = (answer for answer in scene.decision.to_json()["answers"] if answer["do"] == "kamikaze")
    assert answer["fields"]["to"]["choices"] == ["SZ60"]


@pytest.mark.parametrize(("die", "left"), [(5, ""), (6, "US: 1 cruiser")])
def test_a_kamikaze_hits_a_ship_on_5_and_is_lost(enhanced, die, left):
    scene = dive(enhanced, "1 cruiser", [die]).play("kamikaze 1 fighter from Japan to SZ60")
    assert scene.until("noncombat-move").at("SZ60") == left


@pytest.mark.rule("7.7-kamikaze")
def test_a_kamikaze_may_not_pick_a_carriers_fighter(under):
    scene = dive(under(KAMIKAZE), "1 cruiser, 1 carrier, 1 fighter")
    scene.play("kamikaze 1 fighter from Japan to SZ60", "done")
    assert scene.decision.kind == "targeting"
    scene.refuses("target 1 fighter")


def test_a_kamikaze_makes_a_battleship_a_cruiser(enhanced):
    scene = dive(enhanced, "1 battleship", [5]).play("kamikaze 1 fighter from Japan to SZ60")
    assert scene.until("noncombat-move").at("SZ60") == "US: 1 cruiser"


def test_odds_of_a_kamikaze(enhanced):
    odds = enhanced.rules.odds("1 kamikaze", "1 cruiser", attacker="Japan", defender="US")
    assert (odds.draw, odds.defender_wins) == approx((5 / 6, 1 / 6))


@pytest.mark.rule("7.7-kamikaze")
def test_in_the_odds_kamikaze_hit_no_aircraft(under):
    odds = under(KAMIKAZE).rules.odds("2 kamikaze", "1 carrier, 1 fighter", attacker="Japan", defender="US")
    assert (odds.defender_left["fighter"], odds.defender_left["carrier"]) == approx((1, 1 / 36))


def landing(scenes, troops, dice, goal="Japan", zone="SZ62", **more):
    units = {zone: f"US: 1 transport, {troops}", goal: "Japan: 1 infantry"} | more.pop("units", {})
    scene = scenes("US", "combat-move", units, wars=WAR, dice=[*dice, *MISSES], **more)
    return scene.play(f"move {troops} from {zone} to {goal}")


@pytest.mark.rule("7.8-home-defence")
def test_japanese_infantry_defends_japan_at_2(under):
    assert landing(under(HOME), "1 tank", [1, 2]).until("noncombat-move").at("Japan") == ""
    assert landing(under(HOME), "1 tank", [1, 3]).until("noncombat-move").at("Japan") == "US: 1 tank"


@pytest.mark.rule("7.8-home-defence")
def test_odds_in_japan(under):
    odds = under(HOME).rules.odds("1 infantry", "1 infantry", attacker="US", defender="Japan", where="Japan")
    assert odds.captures == approx(1 / 4)


def fall_of_japan(scenes):
    units = {"Manchuria": "Japan: 1 factory"}
    return landing(scenes, "1 tank", [1, 6], units=units, cash={"US": 0, "Japan": 20}).until("noncombat-move")


@pytest.mark.rule("7.9-japanese-fall")
def test_the_conqueror_of_japan_gets_no_cash(under):
    scene = fall_of_japan(under(FALL))
    assert (scene.view.owner("Japan"), scene.view.cash("US"), scene.view.cash("Japan")) == ("US", 0, 20)


@pytest.mark.rule("7.9-japanese-fall")
def test_japan_spends_all_its_cash_after_its_fall(under):
    scene = fall_of_japan(under(FALL)).until("purchase", "Japan").play("buy 1 fighter, 1 tank, 1 infantry")
    assert scene.view.cash("Japan") == 0
    scene.until("placement", "Japan").play("place 1 fighter, 1 tank in Manchuria")
    assert scene.at("Manchuria") == "Japan: 1 tank, 1 factory, 1 fighter"


def island(scenes, troops, dice):
    return landing(scenes, troops, dice, "Okinawa", "SZ60", round=4)


@pytest.mark.rule("9.4-marines")
def test_a_marine_lands_at_2_and_is_still_a_marine(under):
    scene = island(under(MARINES), "1 marine", [2, 6])
    assert scene.game.odds_at("Okinawa").captures == approx(2 / 9 + 4 / 9 / 4)
    assert scene.until("noncombat-move").at("Okinawa") == "US: 1 marine"


def test_a_marine_attacks_at_1_after_the_first_round(enhanced):
    scene = island(enhanced, "1 marine", [3, 6, 2, 1]).until("noncombat-move")
    assert scene.at("Okinawa") == "Japan: 1 infantry"


@pytest.mark.rule("9.4-marines")
def test_ordinary_infantry_is_never_named_as_marines(under):
    scene = island(under(MARINES), "1 infantry", [2, 1]).until("noncombat-move")
    assert scene.at("Okinawa") == "Japan: 1 infantry"


def test_there_are_no_rangers_to_buy(enhanced):
    scene = enhanced("US", "purchase", {"Western US": "US: 1 factory"}, round=4)
    with pytest.raises(IllegalAction):
        scene.play("buy 1 ranger")


def test_odds_of_a_marine(enhanced):
    rules = enhanced.rules
    assert rules.odds("1 marine", "1 infantry", attacker="US", amphibious=True).captures == approx(1 / 3)
    assert rules.odds("1 marine", "1 infantry", attacker="US").captures == approx(1 / 4)


@pytest.mark.parametrize(
    ("attacker", "attack", "defend", "where", "techs"),
    [
        ("Japan", "2 infantry, 1 fighter", "2 infantry, 1 fighter", "Hawaii", ["sneak_attack"]),
        ("Japan", "3 infantry", "2 infantry", "Hawaii", ["banzai"]),
        ("Japan", "1 kamikaze, 1 cruiser", "1 battleship", "SZ53", []),
        ("US", "3 infantry", "2 infantry", "Japan", []),
        ("US", "2 marines", "1 infantry", "Manchuria", []),
    ],
)
def test_play_agrees_with_the_odds(at_war, attacker, attack, defend, where, techs):
    defender = "US" if attacker == "Japan" else "Japan"
    check_battle(at_war, attack, defend, attacker=attacker, defender=defender, where=where, attack_tech=techs, plays=60)


def test_a_failed_chinese_attack_leaves_tibet_neutral(enhanced):
    units = {"Sikang": "China: 1 infantry", "Tibet": "Neutral: 1 infantry"}
    scene = enhanced("China", "combat-move", units, dice=[6, 1])
    scene.play("invade Tibet", "move 1 infantry from Sikang to Tibet", "done").until("combat-move", "China")
    assert scene.play("invade Tibet").view.owner("Tibet") == "Neutral"
