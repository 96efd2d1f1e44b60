import pytest

SOVIET, AXIS, LEND = "2.1-soviet-soil", "2.2-axis-soil", "3.1-lend-lease"


@pytest.fixture(params=["whole", "alone"])
def under(request, enhanced, alone):
    """Scenes of a clause: once within the whole variant, and once by itself."""
    return lambda clause: enhanced if request.param == "whole" else alone(clause)


def verbs(scene):
    return {answer["do"] for answer in scene.decision.to_json()["answers"]}


def goals(scene, verb):
    answers = scene.decision.to_json()["answers"]
    return {space for answer in answers if answer["do"] == verb for space in answer["fields"]["to"]["choices"]}


def in_persia(scenes, power, units, phase="noncombat-move", owners=None, **more):
    """Persia borders the Soviet Caucasus, and all three great Allies are at war."""
    owners = {"Persia": power} | (owners or {})
    return scenes(power, phase, units, owners=owners, wars=["Germany-USSR", "Germany-US"], **more)


@pytest.mark.rule("2.1-soviet-soil")
@pytest.mark.parametrize("power", ["Britain", "France", "US"])
@pytest.mark.parametrize("unit", ["infantry", "fighter"])
def test_western_units_may_not_end_their_move_in_soviet_land(under, power, unit):
    scene = in_persia(under(SOVIET), power, {"Persia": f"{power}: 1 {unit}"})
    assert "2.1" in str(scene.refuses(f"move 1 {unit} from Persia to Caucasus"))
    reach = scene.game.reach("Persia", unit, phase="noncombat")
    assert "India" in reach and "Caucasus" not in reach


@pytest.mark.rule("2.1-soviet-soil")
def test_the_ban_goes_by_who_holds_the_land_now(under):
    owners = {"Iraq": "USSR", "Caucasus": "Britain"}
    scene = in_persia(under(SOVIET), "Britain", {"Persia": "Britain: 2 infantry"}, owners=owners)
    assert "2.1" in str(scene.refuses("move 1 infantry from Persia to Iraq"))
    assert scene.play("move 1 infantry from Persia to Caucasus").at("Caucasus") == "Britain: 1 infantry"


@pytest.mark.rule("2.1-soviet-soil")
def test_western_troops_are_not_shipped_into_soviet_land(under):
    scene = in_persia(under(SOVIET), "Britain", {"SZ4": "Britain: 1 transport, 1 infantry"})
    assert "2.1" in str(scene.refuses("move 1 infantry from SZ4 to Archangel"))


@pytest.mark.rule("2.1-soviet-soil")
def test_western_troops_do_not_go_by_rail_into_soviet_land(under):
    scene = in_persia(under(SOVIET), "Britain", {"India": "Britain: 1 infantry"})
    assert "2.1" in str(scene.refuses("rail 1 infantry from India to Russia"))
    assert "Persia" in goals(scene, "rail") and "Russia" not in goals(scene, "rail")


@pytest.mark.rule("2.1-soviet-soil")
def test_western_troops_are_not_flown_into_soviet_land(enhanced):
    scene = in_persia(enhanced, "Britain", {"India": "Britain: 1 infantry, 1 air transport"})
    assert "2.1" in str(scene.refuses("airlift 1 infantry from India to Caucasus"))
    assert "Persia" in goals(scene, "airlift") and "Caucasus" not in goals(scene, "airlift")


@pytest.mark.parametrize("unit", ["tank", "fighter"])
def test_western_units_may_cross_soviet_land(enhanced, unit):
    scene = in_persia(enhanced, "Britain", {"Persia": f"Britain: 1 {unit}"}, owners={"Ukraine": "Britain"})
    assert scene.play(f"move 1 {unit} from Persia to Ukraine").at("Ukraine") == f"Britain: 1 {unit}"


@pytest.mark.rule("2.1-soviet-soil")
def test_a_fighter_may_not_attack_if_it_could_land_only_in_soviet_land(under):
    units = {"Persia": "Britain: 1 fighter", "East Poland": "Germany: 1 infantry"}
    scene = in_persia(under(SOVIET), "Britain", units, "combat-move", {"East Poland": "Germany"})
    scene.refuses("move 1 fighter from Persia to East Poland")
    assert "East Poland" not in scene.game.reach("Persia", "fighter", phase="combat")


def test_those_who_free_soviet_land_stay_that_turn_but_their_aircraft_leave(enhanced):
    units = {"Persia": "Britain: 1 infantry, 1 fighter", "Caucasus": "Germany: 1 infantry"}
    scene = in_persia(enhanced, "Britain", units, "combat-move", {"Caucasus": "Germany"}, dice=[1, 1, 6])
    scene.play("move 1 infantry, 1 fighter from Persia to Caucasus").until("purchase", "US")
    assert (scene.view.owner("Caucasus"), scene.at("Caucasus")) == ("USSR", "Britain: 1 infantry")
    assert scene.at("Persia") == "Britain: 1 fighter"


@pytest.mark.rule("2.1-soviet-soil")
def test_troops_that_begin_in_soviet_land_must_leave_it(under):
    scene = in_persia(under(SOVIET), "Britain", {"Caucasus": "Britain: 1 infantry"})
    assert "2.1" in str(scene.refuses("done"))
    assert "2.1" in str(scene.refuses("move 1 infantry from Caucasus to Russia"))
    assert scene.until("purchase", "US").at("Persia") == "Britain: 1 infantry"


@pytest.mark.rule("2.1-soviet-soil")
def test_aircraft_that_begin_in_soviet_land_must_leave_it(under):
    scene = in_persia(under(SOVIET), "Britain", {"Caucasus": "Britain: 1 fighter"})
    scene.refuses("done")
    assert scene.play("move 1 fighter from Caucasus to Persia", "done").at("Persia") == "Britain: 1 fighter"


def test_troops_with_no_way_out_of_soviet_land_are_not_removed(enhanced):
    scene = in_persia(enhanced, "Britain", {"Soviet Far East": "Britain: 1 infantry"})
    assert scene.until("purchase", "Japan").at("Soviet Far East") == "Britain: 1 infantry"


@pytest.mark.rule("2.1-soviet-soil")
def test_the_ussr_cannot_remove_western_units_for_cash(under):
    scene = in_persia(under(SOVIET), "USSR", {"Russia": "Britain: 1 fighter"}, "politics", cash={"USSR": 0})
    assert "intern" not in verbs(scene)
    scene.until("combat-move")
    assert (scene.at("Russia"), scene.view.cash("USSR")) == ("Britain: 1 fighter", 0)


def test_soviet_units_may_stay_in_western_land(enhanced):
    scene = in_persia(enhanced, "USSR", {"Caucasus": "USSR: 1 infantry"}, owners={"Persia": "Britain"})
    scene.play("move 1 infantry from Caucasus to Persia").until("purchase", "Japan")
    assert scene.at("Persia") == "USSR: 1 infantry"


@pytest.mark.rule("2.1-soviet-soil")
def test_chinese_units_may_not_stay_in_soviet_held_china(under):
    units, wars = {"Suiyuan": "China: 1 infantry"}, ["Japan-USSR", "Japan-US"]
    scene = under(SOVIET)("China", "noncombat-move", units, owners={"Manchuria": "USSR"}, wars=wars)
    assert "Manchuria" not in scene.game.reach("Suiyuan", "infantry", phase="noncombat")
    assert "2.1" in str(scene.refuses("move 1 infantry from Suiyuan to Manchuria"))


def in_asia(scenes, power, units, persia="Germany", **more):
    owners = {"Iraq": persia, "Persia": persia, "India": "Japan", "Afghanistan": persia}
    return scenes(power, "noncombat-move", units, owners=owners, wars=["Japan-Britain"], **more)


@pytest.mark.rule("2.2-axis-soil")
@pytest.mark.parametrize(("power", "start", "goal"), [("Germany", "Persia", "India"), ("Japan", "India", "Persia")])
@pytest.mark.parametrize(("verb", "unit"), [("move", "infantry"), ("move", "fighter"), ("rail", "tank")])
def test_germans_and_japanese_may_not_end_their_move_in_each_others_land(under, power, start, goal, verb, unit):
    scene = in_asia(under(AXIS), power, {start: f"{power}: 1 {unit}"})
    assert "2.2" in str(scene.refuses(f"{verb} 1 {unit} from {start} to {goal}"))
    assert goal not in scene.game.reach(start, unit, phase="noncombat")
    assert goal not in goals(scene, "rail")


@pytest.mark.rule("2.2-axis-soil")
@pytest.mark.parametrize(("power", "start", "goal"), [("Italy", "Persia", "India"), ("Japan", "India", "Persia")])
def test_italy_counts_as_german(enhanced, power, start, goal):
    scene = in_asia(enhanced, power, {start: f"{power}: 1 infantry"}, persia="Italy")
    assert "2.2" in str(scene.refuses(f"move 1 infantry from {start} to {goal}"))


def test_germans_may_stay_in_italy(enhanced):
    scene = in_asia(enhanced, "Germany", {"Persia": "Germany: 1 infantry"}, persia="Italy")
    scene.play("move 1 infantry from Persia to Iraq").until("purchase", "USSR")
    assert scene.at("Iraq") == "Germany: 1 infantry"


def test_germans_may_cross_japanese_land(enhanced):
    scene = in_asia(enhanced, "Germany", {"Persia": "Germany: 1 tank"})
    assert scene.play("move 1 tank from Persia to Afghanistan via India").at("Afghanistan") == "Germany: 1 tank"


@pytest.mark.rule("2.2-axis-soil")
def test_germans_that_begin_in_japanese_land_must_leave_it(under):
    scene = in_asia(under(AXIS), "Germany", {"India": "Germany: 1 infantry"})
    assert "2.2" in str(scene.refuses("done"))
    assert scene.until("purchase", "USSR").at("India") == ""


def test_a_german_fighter_may_land_on_a_japanese_carrier(enhanced):
    scene = in_asia(enhanced, "Germany", {"Persia": "Germany: 1 fighter", "SZ34": "Japan: 1 carrier"})
    scene.play("move 1 fighter from Persia to SZ34").until("purchase", "USSR")
    assert scene.view.units("SZ34")["Germany"] == {"fighter": 1}


def delivered(scenes, sender, amount, recipient):
    """What arrives, for each face of the die. The sender always pays in full."""
    arrivals = []
    for die in range(1, 7):
        scene = scenes(sender, "politics", cash={sender: 20, recipient: 0}, dice=[die])
        scene.play(f"lend {amount} to {recipient}")
        assert scene.view.cash(sender) == 20 - amount
        arrivals.append(scene.view.cash(recipient))
    return arrivals


@pytest.mark.rule("3.1-lend-lease")
@pytest.mark.parametrize(("sender", "recipient"), [("US", "Britain"), ("US", "China"), ("Britain", "France")])
def test_lend_lease_of_10_on_each_face(under, sender, recipient):
    assert delivered(under(LEND), sender, 10, recipient) == [1, 5, 6, 7, 8, 9]


@pytest.mark.rule("3.1-lend-lease")
@pytest.mark.parametrize(
    ("amount", "arrivals"),
    [(1, [1, 0, 0, 0, 0, 0]), (2, [1] * 6), (7, [1, 3, 4, 5, 5, 6]), (12, [1, 6, 8, 9, 9, 11])],
)
def test_the_loss_of_lend_lease_rounds_up(under, amount, arrivals):
    assert delivered(under(LEND), "US", amount, "Britain") == arrivals


@pytest.mark.rule("3.1-lend-lease")
def test_each_recipient_has_its_own_die(under):
    cash = {"US": 20, "USSR": 0, "Britain": 0}
    scene = under(LEND)("US", "politics", cash=cash, wars=["Germany-USSR"], dice=[1, 6])
    scene.play("lend 8 to USSR", "lend 8 to Britain")
    assert [scene.view.cash(power) for power in cash] == [4, 1, 7]


@pytest.mark.rule("9.11-china")
@pytest.mark.parametrize("wars", [[], ["Japan-US"]])
def test_china_may_take_tibet_for_no_fee(under, wars):
    units = {"Sikang": "China: 1 infantry", "Tibet": "Neutral: 1 infantry"}
    scene = under("9.11-china")("China", "combat-move", units, cash={"China": 0}, wars=wars, dice=[1, 6])
    assert scene.decision.allows("invade Tibet")
    scene.play("invade Tibet", "move 1 infantry from Sikang to Tibet").until("noncombat-move")
    assert (scene.view.owner("Tibet"), scene.at("Tibet")) == ("China", "China: 1 infantry")


def test_china_still_attacks_no_other_neutral_and_stays_at_home(enhanced):
    units = {"Chinghai": "China: 1 infantry", "Yunnan": "China: 1 infantry"}
    scene = enhanced("China", "combat-move", units, owners={"Burma": "Japan"})
    for order in ("invade Mongolia", "invade Afghanistan", "move 1 infantry from Yunnan to Burma"):
        scene.refuses(order)


@pytest.mark.rule("9.11-china")
def test_china_and_the_us_attack_in_one_battle(under):
    units = {"Hupeh": "US: 1 infantry; China: 2 infantry", "Kiangsu": "Japan: 1 infantry"}
    scene = under("9.11-china")("US", "combat-move", units, wars=["Japan-US"], dice=[6, 6, 1, 6])
    scene.play("move 1 infantry from Hupeh to Kiangsu", "done")
    assert "Kiangsu" in scene.game.reach("Hupeh", "infantry", phase="combat")
    scene.play("move 2 infantry from Hupeh to Kiangsu").until("noncombat-move")
    assert scene.rolls(side="attacker") == [[6, 6, 1]]
    assert (scene.view.owner("Kiangsu"), scene.at("Kiangsu")) == ("China", "US: 1 infantry; China: 2 infantry")


@pytest.mark.rule("2.1-soviet-soil")
def test_troops_that_freed_soviet_land_leave_by_the_transport_alongside(enhanced):
    units, owners = {"SZ4": "Britain: 1 transport, 2 infantry"}, {"Archangel": "Germany"}
    scene = enhanced("Britain", "combat-move", units, owners=owners, wars=["Germany-USSR"], round=4)
    scene.play("move 2 infantry from SZ4 to Archangel").until("purchase", "US").until("noncombat-move", "Britain")
    assert scene.refuses("done").rule == "waw-enhanced:2.1-soviet-soil"
    scene.until("purchase", "US")
    assert (scene.at("Archangel"), scene.view.units("SZ4")["Britain"]) == ("", {"infantry": 2, "transport": 1})


def test_troops_for_which_the_transport_has_no_room_stay(enhanced):
    units = {"SZ4": "Britain: 1 transport", "Archangel": "Britain: 3 infantry"}
    scene = enhanced("Britain", "noncombat-move", units, wars=["Germany-USSR"]).until("purchase", "US")
    assert scene.at("Archangel") == "Britain: 1 infantry"


@pytest.mark.rule("2.1-soviet-soil")
def test_aircraft_leave_soviet_land_too(enhanced):
    scene = enhanced("Britain", "noncombat-move", {"Archangel": "Britain: 1 bomber"}, wars=["Germany-USSR"])
    scene.until("purchase", "US")
    assert scene.at("Archangel") == ""
    assert [unit["type"] for unit in scene.view.to_json()["units"]] == ["bomber"]


@pytest.mark.rule("2.2-axis-soil")
def test_germans_leave_japan_by_the_transport_alongside(enhanced):
    scene = enhanced("Germany", "noncombat-move", {"Japan": "Germany: 1 tank", "SZ62": "Germany: 1 transport"})
    assert scene.until("purchase", "USSR").view.units("SZ62")["Germany"] == {"tank": 1, "transport": 1}
