"""The rules of Germany, Japan, the US, China and the USSR."""

import pytest
from pytest import approx

EAST = ["Germany-USSR"]
MISSES = [6] * 30
CHINA = ("Sikang", "Yunnan", "Hupeh", "Fukien", "Suiyuan", "Ningxia", "Chinghai")


def strengths(scene, side, round=1):
    volleys = (event.data for event in scene.events if event.kind == "volley")
    shots = (shot for each in volleys if (each["side"], each["round"]) == (side, round) for shot in each["shots"])
    return sorted((shot["unit"], shot["strength"]) for shot in shots)


def cash(scene, *powers):
    return [scene.view.cash(power) for power in powers]


def takes(base, power, start, goal, units=None, **more):
    """One infantry walks into an undefended territory, and all that follows is left to the caller."""
    scene = base(power, "combat-move", {start: f"{power}: 1 infantry"} | (units or {}), **more)
    scene.play(f"move 1 infantry from {start} to {goal}")
    while scene.decision.kind in ("combat-move", "demolition"):
        scene.play(scene.decision.default)
    return scene


@pytest.mark.rule("two-impulses")
def test_germany_moves_and_fights_twice_but_builds_and_collects_once(base):
    scene = base("Germany", "purchase", {"Germany": "Germany: 1 infantry"}, round=1).play("buy 1 infantry", "done")
    scene.play("move 1 infantry from Germany to Poland", "done", "done")
    assert (scene.decision.power, scene.decision.kind) == ("Germany", "combat-move")
    scene.play("invade East Poland", "move 1 infantry from Poland to East Poland", "done", "done")
    scene.refuses("place 1 infantry in Poland")
    assert scene.until("purchase", "USSR").view.cash("Germany") == 30 - 3 + 25 + 3 + 1


def test_land_of_the_first_impulse_takes_aircraft_and_trains_in_the_second(base):
    units = {"Germany": "Germany: 2 infantry, 1 fighter"}
    scene = base("Germany", "combat-move", units, round=1).play("move 1 infantry from Germany to Poland", "done")
    scene.refuses("move 1 fighter from Germany to Poland")
    assert scene.refuses("rail 1 infantry from Germany to Rumania").rule == "waw:rail"
    scene.play("done", "done", "move 1 fighter from Germany to Poland", "rail 1 infantry from Germany to Poland")
    assert scene.until("purchase", "USSR").at("Poland") == "Germany: 2 infantry, 1 fighter"


def test_an_attack_that_failed_is_renewed_in_the_second_impulse(base):
    units = {"Germany": "Germany: 1 tank, 1 fighter", "Poland": "Neutral: 1 infantry"}
    scene = base("Germany", "combat-move", units, round=1, dice=[6, 6, 6, 1, 1, 6])
    attack = ("move 1 tank, 1 fighter from Germany to Poland", "done")
    scene.play(*attack, "retreat", "move 1 fighter from Poland to Germany", "done", *attack)
    assert scene.view.owner("Poland") == "Germany"


@pytest.mark.rule("fall-of-italy")
def test_italys_first_fall_costs_4_and_three_infantry_of_germanys_choice(base):
    units = {"Germany": "Germany: 4 infantry, 1 tank", "Libya": "Germany: 2 infantry"}
    scene = takes(base, "Britain", "France", "Italy", units)
    assert cash(scene, "Germany", "Britain") == [26, 33]
    assert (scene.decision.kind, scene.decision.power) == ("forfeit", "Germany")
    for order in ("4 infantry in Germany", "1 tank in Germany", "3 infantry in Libya", "1 infantry in Italy"):
        scene.refuses(f"remove {order}")
    scene.play("remove 2 infantry in Libya").until("noncombat-move")
    assert (scene.at("Germany"), scene.at("Libya")) == ("Germany: 3 infantry, 1 tank", "")


def test_germany_forfeits_only_what_it_has(base):
    scene = takes(base, "Britain", "France", "Italy", {"Libya": "Germany: 1 infantry"}, cash={"Germany": 1})
    assert (cash(scene, "Germany", "Britain"), scene.at("Libya")) == ([0, 30], "")


def test_italys_second_fall_costs_nothing(base):
    units = {"France": "Britain: 2 infantry", "Balkans": "Germany: 1 tank"}
    scene = takes(base, "Britain", "France", "Italy", units, owners={"Balkans": "Germany"}, dice=[1, 6, 1, 6])
    scene.until("combat-move", "Germany").play("move 1 tank from Balkans to Italy").until("combat-move", "Britain")
    before = cash(scene, "Germany", "Britain")
    scene.play("move 1 infantry from France to Italy").until("noncombat-move")
    assert (scene.view.owner("Italy"), cash(scene, "Germany", "Britain")) == ("Britain", before)


@pytest.mark.rule("rumanian-indemnity")
@pytest.mark.rule("rumanian-infantry")
def test_rumanias_first_fall_costs_3_and_two_infantry(base):
    scene = takes(base, "USSR", "Ukraine", "Rumania", {"Germany": "Germany: 5 infantry"}, wars=EAST)
    assert (cash(scene, "Germany", "USSR"), scene.at("Germany")) == ([27, 31], "Germany: 3 infantry")


@pytest.mark.parametrize(("wars", "state", "paid"), [([], {}, 0), (EAST, {}, 3), (EAST, {"Rumania": 1}, 0)])
def test_rumania_counts_only_once_and_in_the_eastern_war(base, wars, state, paid):
    more = {"wars": wars, "state": {"has_fallen": state}, "owners": {"Balkans": "Britain"}}
    assert cash(takes(base, "Britain", "Balkans", "Rumania", **more), "Germany", "Britain") == [30 - paid, 29 + paid]


@pytest.mark.rule("fall-of-germany")
def test_germany_fights_on_from_italy(base):
    scene = takes(base, "Britain", "France", "Germany", {"Italy": "Germany: 6 infantry"})
    assert (cash(scene, "Germany", "Britain"), scene.at("Italy")) == ([15, 44], "Germany: 2 infantry")
    scene.until("purchase", "Germany").play("buy 1 infantry").until("purchase", "USSR")
    assert scene.view.cash("Germany") == 15 - 3 + 25 - 10


@pytest.mark.rule("fall-of-germany")
@pytest.mark.parametrize(("first", "last"), [("Germany", "Italy"), ("Italy", "Germany")])
def test_germany_is_beaten_with_italy(base, first, last):
    units = {"Libya": "Germany: 1 tank", "SZ5": "Germany: 1 cruiser", "Egypt": "Britain: 1 infantry"}
    scene = takes(base, "Britain", "France", last, units, owners={first: "Britain"})
    assert (scene.at("Libya"), scene.at("SZ5"), scene.view.cash("Germany")) == ("", "", 0)
    assert scene.until("noncombat-move", "China").until("purchase").decision.power == "USSR"
    scene.until("combat-move", "Britain").play("move 1 infantry from Egypt to Libya").until("noncombat-move")
    assert scene.view.owner("Libya") == "Britain"


def test_a_beaten_germanys_land_falls_even_to_a_power_that_was_at_peace(base):
    scene = takes(base, "Britain", "France", "Italy", {"Ukraine": "USSR: 1 infantry"}, owners={"Germany": "Britain"})
    scene.until("combat-move", "USSR").play("move 1 infantry from Ukraine to Rumania", "done")
    assert scene.view.owner("Rumania") == "USSR"


def test_beating_germany_does_not_bring_back_peace_time_production(base):
    more = {"owners": {"Germany": "Britain"}, "wars": [*EAST, "Germany-US"]}
    scene = takes(base, "Britain", "France", "Italy", **more).until("purchase", "USSR")
    assert (scene.view.cash("US"), scene.decision.allows("buy 9 infantry")) == (18 + 35, True)


@pytest.mark.rule("plot-against-hitler")
@pytest.mark.parametrize(("die", "bonus", "left"), [(1, 5, 3), (2, 5, 3), (3, 0, 3), (5, 0, 3), (6, 0, 1)])
def test_the_plot_against_hitler(base, die, bonus, left):
    scene = base("Germany", "politics", {"Germany": "Germany: 3 infantry, 3 tanks"}, dice=[die]).play("plot")
    assert (scene.at("Germany"), scene.view.cash("Germany")) == (f"Germany: {left} infantry, {left} tank", 30)
    scene.until("purchase", "Japan").until("purchase", "USSR")
    assert scene.view.cash("Germany") == 30 + 2 * (25 + bonus)


def test_the_plot_is_germanys_and_comes_once(base):
    scene = base("Germany", "politics", owners={"Egypt": "Germany"}, dice=[3]).play("plot")
    scene.refuses("plot")
    scene.until("purchase", "USSR").until("politics", "Germany").refuses("plot")
    base("US", "politics").refuses("plot")


@pytest.mark.rule("sneak-attack")
def test_the_sneak_attack_lasts_one_round_of_each_battle(base):
    units = {"Thailand": "Japan: 1 tank", "Burma": "Britain: 1 infantry, 1 fighter"}
    units |= {"SZ60": "Japan: 1 cruiser", "SZ50": "US: 1 battleship"}
    scene = base("Japan", "combat-move", units, dice=MISSES, wars=["Japan-Britain", "Japan-US"]).play("sneak-attack")
    scene.play("move 1 tank from Thailand to Burma", "move 1 cruiser from SZ60 to SZ50", "done")
    for _ in range(2):
        scene.until("retreat").play("stay", "retreat")
    assert strengths(scene, "defender") == [("battleship", 1), ("fighter", 1), ("infantry", 1)]
    assert strengths(scene, "defender", 2) == [("battleship", 4), ("fighter", 4), ("infantry", 2)]


def test_the_sneak_attack_is_japans_and_comes_once(base):
    units = {"Thailand": "Japan: 1 tank", "Burma": "Britain: 1 infantry"}
    scene = base("Japan", "combat-move", units, dice=MISSES, wars=["Japan-Britain"]).play("sneak-attack")
    scene.until("combat-move", "Germany").refuses("sneak-attack")
    scene.until("combat-move", "Japan").refuses("sneak-attack")
    assert strengths(scene.play("move 1 tank from Thailand to Burma", "done"), "defender") == [("infantry", 2)]


def test_sneak_attack_odds(base):
    def wins(defender):
        sides = {"attacker": "Japan", "defender": defender, "attack_tech": "sneak_attack"}
        return base.rules.odds("1 infantry", "1 infantry", **sides).attacker_wins

    # The first round is won with 5/36 and missed by both with 25/36; the rest is won with 1/4.
    assert [wins(power) for power in ("US", "Britain", "France", "Belgian-Dutch")] == approx([5 / 16] * 4)
    assert [wins(power) for power in ("USSR", "China", "Neutral")] == approx([1 / 4] * 3)


@pytest.mark.rule("banzai")
def test_banzai_infantry_opens_at_2_and_cannot_retreat(base):
    units = {"Kiangsu": "Japan: 1 infantry, 1 tank", "Hupeh": "China: 1 infantry"}
    scene = base("Japan", "combat-move", units, dice=[6, 6, 6, 1, 6])
    scene.play("move 1 infantry, 1 tank from Kiangsu to Hupeh", "done", "banzai", "retreat")
    assert strengths(scene, "attacker") == [("infantry", 2), ("tank", 3)]
    assert strengths(scene, "attacker", 2) == [("infantry", 1)]
    assert (scene.at("Kiangsu"), scene.at("Hupeh")) == ("Japan: 1 tank", "Japan: 1 infantry")


def test_three_banzai_charges_a_turn(base):
    fronts = {"Kiangsu": "Fukien", "Manchuria": "Suiyuan", "Burma": "Yunnan", "Tibet": "Sikang", "Mongolia": "Ningxia"}
    units = dict.fromkeys(fronts, "Japan: 1 infantry") | dict.fromkeys(fronts.values(), "China: 1 infantry")
    scene = base("Japan", "combat-move", units, owners=dict.fromkeys(fronts, "Japan"), dice=[1, 6] * 5)
    scene.play(*(f"move 1 infantry from {start} to {goal}" for start, goal in fronts.items()), "done")
    for answer in ("banzai", "hold", "banzai", "banzai"):
        scene.until("banzai").play(answer)
    assert scene.decision.kind == "noncombat-move"
    assert [strength for _, strength in strengths(scene, "attacker")] == [1, 1, 2, 2, 2]


def test_banzai_odds(base):
    # The first round is won with 2/9 and missed by both with 4/9; the rest is won with 1/4.
    def wins(*techs):
        return base.rules.odds("1 inf", "1 inf", attacker="Japan", defender="US", attack_tech=techs).attacker_wins

    assert wins("banzai") == approx(2 / 9 + 4 / 9 / 4)
    assert wins("banzai", "sneak_attack") == approx(5 / 18 + 10 / 18 / 4)


@pytest.mark.rule("kamikaze")
@pytest.mark.parametrize(("die", "left"), [(5, "US: 1 transport"), (6, "US: 1 transport, 1 carrier")])
def test_a_kamikaze_flies_one_way_and_picks_its_target(base, die, left):
    # SZ62, SZ59, SZ57 and SZ53 are the fighter's four steps.
    units = {"Japan": "Japan: 1 fighter", "SZ53": "US: 1 transport, 1 carrier"}
    scene = base("Japan", "combat-move", units, wars=["Japan-US"], dice=[die, *MISSES])
    scene.refuses("move 1 fighter from Japan to SZ53")
    scene.play("kamikaze 1 fighter from Japan to SZ53", "done", "target 1 carrier")
    assert (scene.at("SZ53"), scene.at("Japan"), scene.decision.kind) == (left, "", "noncombat-move")


def test_limits_of_the_kamikaze(base):
    units = {"Japan": "Japan: 2 fighters, 1 bomber, 1 tank", "SZ53": "US: 1 cruiser", "SZ54": "US: 1 cruiser"}
    scene = base("Japan", "combat-move", units | {"SZ61": "Britain: 1 cruiser"}, wars=["Japan-US"])
    dives = [each["fields"] for each in scene.decision.answers if each["do"] == "kamikaze"]
    listed = {unit: set(each["to"]["choices"]) for each in dives for unit in each["units"]["most"]}
    assert listed == {"fighter": {"SZ53"}, "bomber": {"SZ53", "SZ54"}}
    for army, goal in (("1 fighter", "SZ54"), ("1 fighter", "SZ61"), ("1 fighter", "SZ60"), ("1 tank", "SZ53")):
        scene.refuses(f"kamikaze {army} from Japan to {goal}")
    scene.play("kamikaze 1 bomber from Japan to SZ54", "kamikaze 1 fighter from Japan to SZ53")
    assert scene.refuses("kamikaze 1 fighter from Japan to SZ53").code == "over-limit"


def test_only_japan_has_kamikaze(base):
    scene = base("Germany", "combat-move", {"Germany": "Germany: 1 fighter", "France": "France: 1 infantry"})
    scene.refuses("kamikaze 1 fighter from Germany to France")


def test_a_gun_may_stop_a_kamikaze(base):
    units = {"Kiangsu": "Japan: 1 fighter", "Hupeh": "China: 1 infantry, 1 aa gun"}
    scene = base("Japan", "combat-move", units, dice=[1, 1]).play("kamikaze 1 fighter from Kiangsu to Hupeh", "done")
    assert (scene.at("Hupeh"), scene.rolls(side="attacker")) == ("China: 1 infantry, 1 aa_gun", [])


@pytest.mark.rule("kamikaze")
def test_the_target_of_a_kamikaze_still_fires(base):
    # A hit (5/6) wins unless the dying infantry hits back (1/3); after a miss it is one infantry against another.
    odds = base.rules.odds("1 kamikaze, 1 infantry", "1 infantry", attacker="Japan", defender="China")
    assert odds.attacker_wins == approx(5 / 6 * 2 / 3 + 1 / 6 / 4)


def tokyo_falls(base, dice=()):
    units = {"SZ62": "US: 1 transport, 1 infantry", "Kiangsu": "Japan: 1 infantry"}
    units |= {"SZ60": "Japan: 1 cruiser, 1 transport, 1 tank"}
    scene = base("US", "combat-move", units, wars=["Japan-US"], dice=dice)
    return scene.play("move 1 infantry from SZ62 to Japan").until("noncombat-move")


@pytest.mark.rule("japanese-indemnity")
def test_japan_pays_its_captor_half(base):
    assert cash(tokyo_falls(base), "Japan", "US") == [10, 28]


@pytest.mark.rule("fall-of-japan")
def test_japan_surrenders_at_the_end_of_its_next_turn(base):
    scene = tokyo_falls(base).until("noncombat-move", "Japan")
    assert scene.at("Kiangsu") == "Japan: 1 infantry"
    scene.play("done")
    assert (scene.at("Kiangsu"), scene.at("SZ60"), scene.view.cash("Japan")) == ("", "", 0)


def test_japan_survives_by_retaking_its_capital(base):
    scene = tokyo_falls(base, [1, 6, 1, 6]).until("combat-move", "Japan")
    scene.play("move 1 cruiser, 1 transport from SZ60 to SZ62", "move 1 tank from SZ62 to Japan")
    scene.until("purchase", "Britain")
    assert (scene.view.owner("Japan"), scene.at("Kiangsu")) == ("Japan", "Japan: 1 infantry")
    assert scene.view.cash("Japan") == 10 + 16


@pytest.mark.rule("fall-of-us")
def test_without_its_capital_the_us_has_no_money(base):
    more = {"owners": {"Panama": "Germany"}, "wars": ["Germany-US"]}
    scene = takes(base, "Germany", "Panama", "Eastern US", **more)
    assert cash(scene, "Germany", "US") == [48, 0]
    assert cash(scene.until("purchase", "Germany"), "US", "China") == [0, 14]


def test_the_us_collects_again_once_it_is_freed(base):
    scene = takes(base, "US", "Central US", "Eastern US", owners={"Eastern US": "Germany"}, wars=["Germany-US"])
    assert scene.until("purchase", "Germany").view.cash("US") == 18 + 35


def chinese(base, phase, units=None, **more):
    return base("US", phase, units, **more).until(phase, "China")


def test_china_buys_only_infantry_at_2(base):
    scene = chinese(base, "purchase", cash={"China": 30})
    for order in ("buy 1 tank", "buy 1 factory", "buy 1 fighter", "buy 1 paratrooper", "research 1"):
        scene.refuses(order)
    assert scene.play("buy 3 infantry").view.cash("China") == 24


@pytest.mark.rule("china")
def test_china_stays_in_china(base):
    units = {"Yunnan": "China: 1 infantry, 1 fighter", "Suiyuan": "China: 1 infantry"}
    scene = chinese(base, "combat-move", units, owners={"Indo-China": "Japan"})
    for order in ("move 1 infantry from Yunnan to Indo-China", "invade Tibet", "invade Mongolia"):
        assert scene.refuses(order).rule == "waw:china"
    scene.play("move 1 infantry from Suiyuan to Manchuria", "done").until("noncombat-move", "China")
    assert scene.view.owner("Manchuria") == "China"
    scene.refuses("move 1 infantry from Yunnan to Burma")
    assert set(scene.game.reach("Yunnan", "fighter", phase="noncombat")) == set(CHINA) - {"Yunnan"}


@pytest.mark.rule("china-attacks-alone")
@pytest.mark.parametrize(("start", "army"), [("Hupeh", "1 infantry"), ("Hupeh", "1 fighter"), ("SZ61", "1 infantry")])
def test_china_does_not_join_an_american_attack(base, start, army):
    units = {"Hupeh": "US: 1 infantry, 1 fighter; China: 1 infantry", "SZ61": "US: 1 transport, 1 infantry"}
    scene = base("US", "combat-move", units | {"Kiangsu": "Japan: 1 infantry"}, wars=["Japan-US"])
    scene.play(f"move {army} from {start} to Kiangsu", "done")
    assert scene.refuses("move 1 infantry from Hupeh to Kiangsu").rule == "waw:china-attacks-alone"


@pytest.mark.rule("china")
def test_china_is_out_of_play_while_it_has_no_land(base):
    more = {"owners": dict.fromkeys(set(CHINA) - {"Fukien"}, "Japan"), "wars": ["Japan-Britain"]}
    scene = takes(base, "Japan", "Kiangsu", "Fukien", {"Burma": "Britain: 1 infantry"}, **more)
    assert scene.until("purchase", "US").play("done").decision.kind == "combat-move"
    scene.until("combat-move", "Britain").play("move 1 infantry from Burma to Yunnan").until("purchase", "US")
    assert (scene.view.owner("Yunnan"), scene.play("done").decision.power) == ("China", "China")


@pytest.mark.parametrize("wars", [[], ["Japan-USSR"]])
def test_the_ussr_treats_china_as_a_neutral(base, wars):
    units = {"Kazakh": "USSR: 1 tank", "Chinghai": "China: 1 infantry"}
    base("USSR", "noncombat-move", units, wars=wars).refuses("move 1 tank from Kazakh to Chinghai")
    scene = base("USSR", "combat-move", units, wars=wars, dice=[1, 6])
    scene.refuses("move 1 tank from Kazakh to Chinghai")
    scene.play("invade Chinghai", "move 1 tank from Kazakh to Chinghai", "done")
    assert (scene.view.owner("Chinghai"), scene.view.cash("USSR")) == ("USSR", 28)


@pytest.mark.rule("purges")
def test_soviet_armour_attacks_at_2_through_the_first_turn_at_war(base):
    units = {"Ukraine": "USSR: 1 tank", "Rumania": "Germany: 1 infantry"}
    scene = base("USSR", "noncombat-move", units, round=4, dice=MISSES).play("done").until("politics", "USSR")
    scene.play("declare-war Germany")
    for _ in range(2):
        scene.until("combat-move", "USSR").play("move 1 tank from Ukraine to Rumania", "done", "retreat", "done")
    volleys = [event.data for event in scene.events if event.kind == "volley" and event.data["side"] == "attacker"]
    assert [volley["shots"][0]["strength"] for volley in volleys] == [2, 3]


@pytest.mark.rule("purges")
def test_odds_of_purged_armour(base):
    assert base.rules.odds("1 tank", "1 infantry", attacker="USSR").attacker_wins == approx(2 / 5)
    reformed = base.rules.odds("1 tank", "1 infantry", attacker="USSR", attack_tech="army_reforms")
    assert reformed.attacker_wins == approx(1 / 2)


@pytest.mark.rule("moving-factories")
def test_one_soviet_factory_moves_two_territories_and_still_builds(base):
    units = {"Karelia": "USSR: 1 factory", "Caucasus": "USSR: 1 factory"}
    scene = base("USSR", "purchase", units).play("buy 1 tank").until("noncombat-move")
    scene.refuses("move 1 factory from Karelia to Evenki")
    scene.play("move 1 factory from Karelia to Urals")
    scene.refuses("move 1 factory from Caucasus to Kazakh")
    assert scene.play("done", "place 1 tank in Urals").at("Urals") == "USSR: 1 tank, 1 factory"


def test_where_a_factory_may_not_move(base):
    units = {"Karelia": "USSR: 1 factory", "Russia": "USSR: 1 factory", "SZ4": "USSR: 1 transport"}
    scene = base("USSR", "noncombat-move", units, wars=EAST, owners={"Finland": "Britain"})
    for goal in ("Russia", "SZ4", "Finland"):
        scene.refuses(f"move 1 factory from Karelia to {goal}")
    base("USSR", "combat-move", units).refuses("move 1 factory from Karelia to Archangel")
    scene = base("Germany", "noncombat-move", {"Germany": "Germany: 1 factory"})
    scene.refuses("move 1 factory from Germany to Czech-Hungary")


def moscow_falls(base, units=None, **more):
    units = {"Russia": "USSR: 1 factory"} | (units or {})
    return takes(base, "Germany", "Belorussia", "Russia", units, owners={"Belorussia": "Germany"}, wars=EAST, **more)


@pytest.mark.rule("fall-of-russia")
def test_the_ussr_pays_half_and_names_a_capital(base):
    scene = moscow_falls(base)
    assert cash(scene, "Germany", "USSR") == [44, 14]
    assert (scene.decision.kind, scene.decision.power) == ("capital", "USSR")
    for space in ("Russia", "Belorussia", "India", "SZ4"):
        scene.refuses(f"capital {space}")
    assert scene.play("capital Urals").until("purchase", "USSR").play("buy 1 infantry").view.cash("USSR") == 11


@pytest.mark.rule("scorched-earth")
def test_the_factory_and_three_of_russias_value_go_east(base):
    scene = moscow_falls(base).play("capital Urals")
    assert (scene.at("Russia"), scene.at("Urals")) == ("Germany: 1 infantry", "USSR: 1 factory")
    scene.until("purchase", "USSR").play("buy 2 tanks").until("placement").play("place 2 tanks in Urals")
    assert cash(scene.until("purchase", "Japan"), "Germany", "USSR") == [44 + 25 + 1 + 3, 14 - 10 + 28 - 1 - 6 + 3]


def test_freeing_russia_restores_both_values(base):
    scene = moscow_falls(base, {"Kazakh": "USSR: 1 tank"}, dice=[1, 6]).play("capital Urals")
    scene.until("combat-move", "USSR").play("move 1 tank from Kazakh to Russia").until("purchase", "Japan")
    assert scene.view.cash("USSR") == 14 + 28 - 1


@pytest.mark.rule("fall-of-russia")
def test_the_loss_of_the_second_capital_costs_everything(base):
    scene = moscow_falls(base).play("capital Urals").until("combat-move", "Germany")
    german, soviet = cash(scene, "Germany", "USSR")
    scene.play("move 1 infantry from Russia to Urals").until("noncombat-move")
    assert cash(scene, "Germany", "USSR") == [german + soviet, 0]
    assert scene.until("purchase", "Japan").view.cash("USSR") == 0
