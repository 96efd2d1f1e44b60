import pytest

# Each tech's nation and EUs.
TECHS = {
    "japanese_tech_transfer": ("Japan", 3),
    "kamikaze": ("Japan", 2),
    "guerrilla_warfare": ("China", 1),
    "underground_factories": ("Germany", 5),
    "mobile_factories": ("USSR", 1),
    "scorched_earth": ("USSR", 1),
}
POWERS = ("Germany", "USSR", "Japan", "China", "UK", "USA")


@pytest.mark.parametrize("tech", TECHS)
def test_each_tech_has_its_price_and_is_bought_once(scene, tech):
    power, price = TECHS[tech]
    rich = scene(power, "research", {}, cash={power: 30}, stock={power: {"EU": 20}}, round=7)
    assert tech not in rich.view.techs(power)
    assert rich.research(tech).funds(power) == (30, 20 - price)
    assert tech in rich.refuses(f"research {tech}").reason


@pytest.mark.parametrize("tech", ["japanese_tech_transfer", "kamikaze", "underground_factories"])
def test_a_tech_is_refused_for_one_eu_too_few(scene, tech):
    power, price = TECHS[tech]
    poor = scene(power, "research", {}, stock={power: {"EU": price - 1}}, round=7)
    assert tech not in poor.offers()
    assert f"{price} EU" in poor.refuses(f"research {tech}").reason


@pytest.mark.parametrize("power", POWERS)
def test_another_nations_tech_is_refused(scene, power):
    turn = scene(power, "research", {}, stock={power: {"EU": 20}}, round=7)
    assert set(turn.offers()) & set(TECHS) == {tech for tech in TECHS if TECHS[tech][0] == power}
    for tech in (tech for tech in TECHS if TECHS[tech][0] != power):
        assert tech in turn.refuses(f"research {tech}").reason


def transfers(scene, german, japanese=(), **more):
    techs = {"Germany": german, "Japan": ["japanese_tech_transfer", *japanese]}
    return scene("Japan", "research", {}, techs=techs, stock={"Japan": {"EU": 4}}, round=7, **more)


@pytest.mark.rule("japanese-tech-transfer")
def test_japan_receives_one_tech_a_turn_from_round_7(scene):
    german = {"Germany": ["piston_engines_3", "fighters_3"]}
    game = scene("Japan", "research", {}, techs=german, stock={"Japan": {"EU": 5}}, round=6)
    assert "japanese_tech_transfer" not in game.offers()
    game.turn(7, "Japan").research("japanese_tech_transfer").play("receive piston engines 2")
    assert game.offers("receive") == []
    game.refuses("receive fighters 2")
    game.turn(8, "Japan").play("receive fighters 2")
    assert {"piston_engines_2", "fighters_2"} <= set(game.view.techs("Japan"))
    assert game.view.cash("Japan", "EU") == 5 - 3


def test_the_transfer_is_refused_in_round_6(scene):
    early = scene("Japan", "research", {}, round=6)
    assert "round 7" in early.refuses("research japanese tech transfer").reason


def test_nothing_is_received_without_the_transfer(scene):
    turn = scene("Japan", "research", {}, techs={"Germany": ["piston_engines_2"]}, round=7)
    assert turn.offers("receive") == []
    turn.refuses("receive piston engines 2")


def test_the_eight_air_tracks_and_no_others_are_transferred(scene):
    air = ["fighters_2", "dive_bombers_2", "torpedo_bombers_2", "strategic_bombers_2", "piston_engines_5"]
    air += ["jet_engines_2", "jet_fighters_1", "jet_fighter_bombers_1"]
    others = ["artillery_1", "combat_2", "light_tanks_2", "medium_tanks_1", "radar_1", "rockets_1"]
    turn = transfers(scene, [*air, *others, "flying_wings"], ["piston_engines_4", "jet_engines_1"])
    assert sorted(turn.offers("receive")) == sorted(air)
    for tech in (*others, "flying_wings"):
        assert tech in turn.refuses(f"receive {tech}").reason


@pytest.mark.parametrize(
    ("german", "wanted", "named"),
    [
        ([], "piston_engines_2", "Germany"),
        (["piston_engines_3"], "piston_engines_3", "piston_engines_2"),
        (["piston_engines_2", "fighters_2"], "fighters_2", "piston_engines_2"),
        (["piston_engines_4", "jet_engines_1"], "jet_engines_1", "piston_engines_4"),
    ],
)
def test_germany_must_have_the_tech_and_japan_its_prerequisites(scene, german, wanted, named):
    assert named in transfers(scene, german).refuses(f"receive {wanted}").reason


@pytest.mark.parametrize(("first", "second"), [("research", "receive"), ("receive", "research")])
def test_a_track_rises_one_level_in_a_turn_by_either_means(scene, first, second):
    transfers(scene, ["piston_engines_3"]).play(f"{first} piston engines 2").refuses(f"{second} piston engines 3")


def test_a_received_tech_works_at_once(scene):
    techs = {"Germany": ["piston_engines_2", "fighters_2"], "Japan": ["japanese_tech_transfer", "piston_engines_2"]}
    turn = scene(
        "Japan", "research", {"Kwangtung": "Japan: 1 fighter", "Yunnan": "China: 1 fighter"}, techs=techs, round=7
    )
    turn.play("receive fighters 2").until("combat-move").play("move 1 fighter from Kwangtung to Yunnan", "done")
    assert turn.until("retreat").pools("dogfight", "attacker") == [2.0]


@pytest.mark.rule("underground-factories")
def test_underground_factories_cost_4_pus_for_each_ic_held(scene):
    units = {"Germany": "Germany: 2 ic_2, 1 rail_1", "Karelia": "Germany: 1 ic_0", "France": "Germany: 1 mpc_1"}
    units |= {"Japan": "Japan: 1 ic_1"}
    more = {"owners": {"Karelia": "Germany"}, "stock": {"Germany": {"EU": 5}}}
    assert scene("Germany", "research", units, cash={"Germany": 13}, **more).research("underground_factories").funds(
        "Germany"
    ) == (1, 0)
    short = scene("Germany", "research", units, cash={"Germany": 11}, **more)
    assert "underground_factories" not in short.offers()
    assert "12 PU" in short.refuses("research underground factories").reason


def bomb(game, hits):
    """One round of a raid on France, by a pool 0.7 short of `hits`, so that the d10 decides the last hit."""
    game.until("combat-move", "UK").play(f"raid {raiders(hits)} from United Kingdom to France", "done")
    while game.decision.kind != "noncombat-move":
        game.play("retreat" if game.decision.kind == "retreat" else game.decision.default)
    return game.play("land").at("France")


def raiders(hits):
    return f"{hits // 5 - 1} flying wings, 1 strategic bomber, 2 jet fighter bombers"  # 5 each, 2.7, and 0.8 each


@pytest.mark.rule("underground-factories")
@pytest.mark.parametrize(
    ("facility", "hits", "left"),
    [
        ("ic_4", 20, "Germany: 1 ic_3"),
        ("ic_1", 20, "Germany: 1 ic_0"),
        ("mpc_3", 20, "Germany: 1 mpc_2"),
        ("rail_2", 20, "Germany: 1 rail_1"),
        ("nuclear_centre_2", 20, "Germany: 1 nuclear_centre_1"),
        ("ic_0", 60, ""),
        ("laboratory", 80, ""),
    ],
)
def test_the_hits_that_an_underground_facility_takes(scene, facility, hits, left):
    units = {"France": f"Germany: 1 {facility}", "United Kingdom": f"UK: {raiders(hits)}"}
    for die, scored, after in ((10, hits - 1, f"Germany: 1 {facility}"), (1, hits, left)):
        game = scene("Germany", "research", units, dice=[die] * 2).research("underground_factories")
        assert bomb(game, hits) == after
        assert [volley["hits"] for volley in game.volleys("bombing")] == [scored]


@pytest.mark.parametrize(("owner", "techs"), [("Germany", []), ("Japan", ["underground_factories"])])
def test_other_factories_lose_a_level_to_10_hits(scene, owner, techs):
    units = {"France": f"{owner}: 1 ic_4", "United Kingdom": f"UK: {raiders(20)}"}
    game = scene("UK", "combat-move", units, dice=[1] * 2, owners={"France": owner}, techs={"Germany": techs})
    assert bomb(game, 20) == f"{owner}: 1 ic_2"


def test_raid_odds_know_of_underground_factories(scene):
    units = {"France": "Germany: 1 rail_5", "United Kingdom": "UK: 3 flying wings"}
    game = scene("UK", "combat-move", units, techs={"Germany": ["underground_factories"]})
    game.play("raid 3 flying wings from United Kingdom to France")
    assert game.view.odds_at("France").damage == pytest.approx({3 * 15 // 20: 1})


def factories(scene, **units):
    units = {space: f"USSR: {army}" for space, army in units.items()}
    return scene("USSR", "research", units, stock={"USSR": {"EU": 12}}).research("mobile_factories")


@pytest.mark.rule("mobile-factories")
def test_an_ic_gives_up_two_levels_in_each_turn(scene):
    game = factories(scene, Karelia="1 ic_5", Russia="1 ic_1", Caucasus="1 ic_0")
    assert game.refuses("evacuate 3 from Karelia to Russia").rule.endswith("mobile-factories")
    game.play("evacuate 1 from Karelia to Russia", "evacuate 1 from Karelia to Caucasus")
    game.refuses("evacuate 1 from Karelia to Russia")
    assert [game.at(space) for space in ("Karelia", "Russia", "Caucasus")] == [f"USSR: 1 ic_{n}" for n in (3, 2, 1)]
    assert game.view.cash("USSR", "EU") == 12 - 1
    game.turn(2, "USSR").play("evacuate 2 from Karelia to Russia")
    assert (game.at("Karelia"), game.at("Russia")) == ("USSR: 1 ic_1", "USSR: 1 ic_4")


def test_the_limit_is_for_each_ic_and_none_for_the_receiver(scene):
    game = factories(scene, Caucasus="1 ic_2, 1 ic_8", Russia="1 ic_0")
    game.refuses("evacuate 5 from Caucasus to Russia")
    game.play("evacuate 4 from Caucasus to Russia")
    assert (game.at("Caucasus"), game.at("Russia")) == ("USSR: 1 ic_0, 1 ic_6", "USSR: 1 ic_4")


@pytest.mark.parametrize(
    "order",
    [
        "2 from Karelia to Caucasus",  # only one level to give
        "2 from Caucasus to Russia",  # past level 10
        "1 from Caucasus to Caucasus",
        "1 from Caucasus to Vologda",
        "1 from Caucasus to Archangel",
        "1 from Archangel to Caucasus",
        "1 from Caucasus to India",
        "1 from India to Caucasus",
        "1 from Germany to Caucasus",
        "0 from Caucasus to Karelia",
    ],
)
def test_evacuations_that_are_refused(scene, order):
    units = {"Karelia": "USSR: 1 ic_1", "Caucasus": "USSR: 1 ic_4", "Russia": "USSR: 1 ic_9"}
    units |= {"Archangel": "USSR: 1 mpc_2", "India": "UK: 1 ic_2", "Germany": "Germany: 1 ic_2"}
    scene("USSR", "research", units, techs={"USSR": ["mobile_factories"]}).refuses(f"evacuate {order}")


def test_evacuation_needs_the_tech(scene):
    game = scene("USSR", "research", {"Karelia": "USSR: 1 ic_2", "Russia": "USSR: 1 ic_2"})
    assert game.answers("evacuate") == []
    assert "mobile_factories" in game.refuses("evacuate 1 from Karelia to Russia").reason


def test_evacuation_and_upgrades_have_separate_limits(scene):
    game = factories(scene, Karelia="1 ic_4", Russia="1 ic_0")
    game.play("upgrade ic in Russia", "evacuate 2 from Karelia to Russia", "upgrade ic in Russia")
    game.refuses("upgrade ic in Russia")
    game.play("upgrade ic in Karelia").refuses("evacuate 1 from Karelia to Russia")
    assert (game.at("Karelia"), game.at("Russia")) == ("USSR: 1 ic_3", "USSR: 1 ic_4")


def test_levels_go_from_the_highest_ic_to_the_lowest_unless_they_are_named(scene):
    game = factories(scene, Caucasus="1 ic_2, 1 ic_6", Russia="1 ic_1, 1 ic_4")
    ids = {unit["type"]: unit["id"] for space in ("Caucasus", "Russia") for unit in game.units(space, "USSR")}
    game.play("evacuate 1 from Caucasus to Russia")
    assert (game.at("Caucasus"), game.at("Russia")) == ("USSR: 1 ic_2, 1 ic_5", "USSR: 1 ic_2, 1 ic_4")
    game.play(f"evacuate 2 from Caucasus to Russia using #{ids['ic_2']}, #{ids['ic_4']}")
    assert (game.at("Caucasus"), game.at("Russia")) == ("USSR: 1 ic_0, 1 ic_5", "USSR: 1 ic_2, 1 ic_6")


def test_levels_may_move_between_the_ics_of_one_territory(scene):
    game = factories(scene, Russia="1 ic_1, 1 ic_6")
    assert game.play("evacuate 2 from Russia to Russia").at("Russia") == "USSR: 1 ic_3, 1 ic_4"


def test_listed_evacuations_are_those_that_are_allowed(scene):
    game = factories(scene, Karelia="1 ic_0", Caucasus="1 ic_1, 1 ic_3", Russia="1 ic_9")
    listed = {
        (levels, start, goal)
        for fields in game.answers("evacuate")
        for levels in range(fields["levels"]["least"], fields["levels"]["most"] + 1)
        for start in fields["from"]["choices"]
        for goal in fields["to"]["choices"]
    }
    spaces = ("Karelia S.S.R.", "Caucasus", "Russia")
    orders = [(levels, start, goal) for levels in range(1, 5) for start in spaces for goal in spaces if start != goal]
    orders += [(1, space, space) for space in spaces]
    assert listed == {order for order in orders if game.decision.allows("evacuate {} from {} to {}".format(*order))}
    assert (3, "Caucasus", "Karelia S.S.R.") in listed


@pytest.mark.rule("scorched-earth")
def test_each_attack_may_scorch_1_pu_down_to_a_value_of_1(scene):
    units = {"Manchuria": "Japan: 1 battle tank", "Buryatia": "USSR: 1 blockhouse", "Ukraine": "Germany: 1 battle tank"}
    game = scene("USSR", "research", units | {"Caucasus": "USSR: 1 blockhouse"}).research("scorched_earth")
    far, near = game.value("Buryatia S.S.R."), game.value("Caucasus")
    assert far == 2 and near > 3
    game.until("combat-move", "Japan").play("move 1 battle tank from Manchuria to Buryatia", "done")
    assert (game.decision.kind, game.decision.power, game.said("volley")) == ("scorch", "USSR", [])
    game.play("scorch", "retreat")
    for round in (2, 3):
        game.turn(round, "Germany", "combat-move")
        game.play("move 1 battle tank from Ukraine to Caucasus", "done", "scorch", "retreat")
        game.until("combat-move", "Japan").play("move 1 battle tank from Manchuria to Buryatia", "done")
        game.refuses("scorch")
        game.play("retreat")
    assert (game.value("Buryatia S.S.R."), game.value("Caucasus")) == (1, near - 2)


@pytest.mark.parametrize(("choice", "lost"), [("scorch", 1), ("spare", 0)])
def test_the_conqueror_collects_what_is_left(scene, choice, lost):
    game = scene("Germany", "purchase", {"Ukraine": "Germany: 1 infantry"}, techs={"USSR": ["scorched_earth"]})
    value, before = game.value("Caucasus"), game.income("Germany")[0]
    game.play("move 1 infantry from Ukraine to Caucasus", "done", choice)
    assert game.income("Germany")[0] == before + value - lost


@pytest.mark.parametrize(
    ("techs", "order"),
    [
        ([], "move 1 infantry from Ukraine to Caucasus"),
        (["scorched_earth"], "raid 1 bomber from Ukraine to Caucasus"),
        (["scorched_earth"], "move 1 infantry from Libya to Egypt"),
    ],
)
def test_no_scorching_without_the_tech_in_a_raid_or_abroad(scene, techs, order):
    units = {"Ukraine": "Germany: 1 infantry, 1 bomber", "Caucasus": "USSR: 1 infantry, 1 ic_2"}
    units |= {"Libya": "Germany: 1 infantry", "Egypt": "USSR: 1 infantry"}
    game = scene("Germany", "combat-move", units, techs={"USSR": techs}).play(order, "done")
    assert game.decision.kind == "retreat"


def guerrillas(scene, units, **more):
    return scene("China", "research", units, **more).research("guerrilla_warfare").until("placement", "China")


@pytest.mark.rule("guerrilla-warfare")
@pytest.mark.parametrize("space", ["Manchuria", "Kwangtung", "Kiangsu", "Yunnan"])
def test_guerrillas_score_two_hits_in_each_turn(scene, space):
    game = guerrillas(scene, {space: "Japan: 2 infantry, 3 artillery"}, owners={space: "Japan"})
    assert game.refuses(f"ambush 3 artillery in {space}").rule.endswith("guerrilla-warfare")
    game.play(f"ambush 2 infantry in {space}")
    assert game.at(space) == "Japan: 1 infantry, 3 artillery"
    game.turn(2, "China", "placement").play(f"ambush 2 artillery in {space}")
    assert game.at(space) == "Japan: 1 infantry, 1 artillery"


def test_guerrillas_strike_one_territory_once(scene):
    units = {"Manchuria": "Japan: 3 artillery", "Kwangtung": "Japan: 3 artillery"}
    game = scene("China", "purchase", units, techs={"China": ["guerrilla_warfare"]}).play("buy 1 light infantry")
    game.until("placement").play("ambush 1 artillery in Manchuria")
    game.refuses("ambush 1 artillery in Kwangtung")
    assert game.answers("ambush") == []


def test_wounds_heal_as_chinas_turn_ends(scene):
    units = {"Manchuria": "Japan: 1 infantry, 1 fighter"}
    game = scene("China", "purchase", units, techs={"China": ["guerrilla_warfare"]}).play("buy 1 light infantry")
    game.until("placement").play("ambush 1 infantry, 1 fighter in Manchuria")
    assert game.damage("Manchuria", "Japan") == [("fighter", 1), ("infantry", 1)]
    assert game.until("research", "UK").damage("Manchuria", "Japan") == []


def test_damage_from_a_battle_adds_to_the_ambush(scene):
    units = {"Anhwei": "China: 1 artillery, 2 infantry", "Manchuria": "Japan: 1 battle tank"}
    game = scene("China", "combat-move", units, techs={"China": ["guerrilla_warfare"]}, dice=[10])
    game.play("move 1 artillery, 2 infantry from Anhwei to Manchuria", "done").until("retreat").play("retreat")
    game.until("placement", "China").play("ambush 2 battle tanks in Manchuria")  # 4 + 2 hits
    assert (game.at("Manchuria"), game.view.owner("Manchuria")) == ("", "Japan")


@pytest.mark.parametrize(
    "order",
    [
        "1 infantry in French Indo-China Thailand",
        "1 infantry in Japan",
        "1 infantry in Szechwan",
        "1 infantry in Kwangtung",
        "1 ic_1 in Manchuria",
        "1 fighter in Manchuria",
        "2 artillery in Manchuria",
    ],
)
def test_ambushes_that_are_refused(scene, order):
    units = {"Manchuria": "Japan: 1 infantry, 1 artillery, 1 ic_1", "Szechwan": "China: 1 infantry"}
    units |= {"French Indo-China Thailand": "Japan: 1 infantry", "Japan": "Japan: 1 infantry"}
    game = guerrillas(scene, units | {"Kwangtung": "UK: 1 infantry"}, owners={"Kwangtung": "UK"})
    assert [fields["in"]["choices"] for fields in game.answers("ambush")] == [["Manchuria"]]
    game.refuses(f"ambush {order}")


def test_guerrillas_strike_at_germans_too(scene):
    game = guerrillas(scene, {"Sinkiang": "Germany: 1 infantry"}, owners={"Sinkiang": "Germany"})
    assert game.play("ambush 2 infantry in Sinkiang").at("Sinkiang") == ""


def test_an_ambush_needs_the_tech(scene):
    game = scene("China", "purchase", {"Manchuria": "Japan: 1 infantry"}).play("buy 1 light infantry")
    assert "guerrilla_warfare" in game.until("placement").refuses("ambush 2 infantry in Manchuria").reason


def test_placing_the_last_unit_does_not_forfeit_the_ambush(scene):
    game = scene("China", "purchase", {"Manchuria": "Japan: 1 infantry"}, techs={"China": ["guerrilla_warfare"]})
    game.play("buy 1 light infantry").until("placement").play("place 1 light infantry in Szechwan")
    assert game.play("ambush 2 infantry in Manchuria").at("Manchuria") == ""
