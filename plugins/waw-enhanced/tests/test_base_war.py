"""The order of play, war and peace, and peace-time production."""

import pytest


def declarations(scene):
    answers = (each for each in scene.decision.answers if each["do"] == "declare-war")
    return {power for each in answers for power in each["fields"]["power"]["choices"]}


def ready_to_declare(base, power, units=None, **more):
    return base(power, "combat-move" if power in ("Germany", "Japan") else "politics", units, **more)


def test_order_of_play_with_partners_phase_by_phase(base):
    scene, asked = base("Germany", "purchase"), []
    while scene.game.round == 2:
        if scene.decision.kind != "politics":
            asked.append((scene.decision.power, scene.decision.kind))
        scene.play(scene.decision.default)
    teams = (["Germany"], ["USSR"], ["Japan"], ["Britain", "France"], ["US", "China"])
    phases = ("purchase", "combat-move", "noncombat-move")
    assert asked == [(power, phase) for team in teams for phase in phases for power in team]


def test_starting_cash_and_the_first_incomes(base):
    game = base.rules.new_game(seed=1)
    cash = {"Germany": 30, "USSR": 28, "Japan": 20, "Britain": 29, "France": 13, "US": 18, "China": 7}
    income = {"Germany": 25, "USSR": 28, "Japan": 16, "Britain": 29, "France": 13, "US": 18, "China": 7}
    assert {power: game.view().cash(power) for power in cash} == cash
    while game.round == 1:
        game.push(game.decision.default)
    assert {power: game.view().cash(power) - cash[power] for power in cash} == income


def test_partners_have_their_own_money_and_units(base):
    units = {"France": "Britain: 1 tank; France: 1 infantry"}
    scene = base("Britain", "purchase", units, cash={"Britain": 3, "France": 6})
    scene.refuses("buy 2 infantry")
    scene.play("buy 1 infantry", "done", "buy 2 infantry", "done")
    assert (scene.view.cash("Britain"), scene.view.cash("France")) == (0, 0)
    scene.refuses("move 1 infantry from France to Italy")
    scene.until("placement", "Britain").refuses("place 1 infantry in France")
    scene.play("place 1 infantry in Egypt").until("placement", "France").play("place 2 infantry in France")
    assert (scene.at("Egypt"), scene.at("France")) == ("Britain: 1 infantry", "Britain: 1 tank; France: 3 infantry")


@pytest.mark.rule("war-dates")
@pytest.mark.parametrize(
    ("power", "target", "first"),
    [
        ("Germany", "USSR", 4),
        ("USSR", "Germany", 5),
        ("Japan", "USSR", 6),
        ("USSR", "Japan", 6),
        ("Britain", "Japan", 6),
        ("US", "Germany", 5),
        ("US", "Japan", 5),
    ],
)
def test_each_declaration_has_its_first_round(base, power, target, first):
    early = ready_to_declare(base, power, round=first - 1)
    assert target not in declarations(early)
    assert not early.decision.allows(f"declare-war {target}")
    due = ready_to_declare(base, power, round=first)
    assert target in declarations(due)
    assert "war" in [event.kind for event in due.play(f"declare-war {target}").events]


def test_an_early_declaration_is_told_the_date(base):
    refusal = base("Germany", "combat-move", round=3).refuses("declare-war USSR")
    assert (refusal.code, refusal.rule) == ("too-early", "waw:war-dates")
    assert "round 4" in str(refusal)


@pytest.mark.parametrize(("power", "targets"), [("Germany", {"US"}), ("Japan", {"Britain", "US"})])
def test_declarations_of_the_first_round(base, power, targets):
    scene = base(power, "combat-move", round=1)
    assert declarations(scene) == targets
    scene.play(*(f"declare-war {target}" for target in sorted(targets)))
    assert declarations(scene) == set()


def test_france_cannot_get_round_the_british_date(base):
    scene = base("Britain", "combat-move", round=5).until("combat-move", "France")
    assert scene.refuses("declare-war Japan").code == "too-early"


def test_each_side_declares_in_its_own_phase(base):
    assert base("Germany", "politics", round=4).refuses("declare-war USSR").code == "wrong-phase"
    assert base("USSR", "combat-move", round=5).refuses("declare-war Germany").code == "wrong-phase"
    base("Germany", "noncombat-move", round=4).refuses("declare-war USSR")


@pytest.mark.parametrize("target", ["Germany", "Japan", "Britain", "France", "Neutral", "Vichy"])
def test_no_war_on_friends_neutrals_or_present_enemies(base, target):
    base("Germany", "combat-move", round=6).refuses(f"declare-war {target}")


def test_land_is_closed_until_war_is_declared(base):
    scene = base("Germany", "combat-move", {"Rumania": "Germany: 1 infantry"}, round=4)
    assert "Ukraine" not in scene.game.reach("Rumania", "infantry", phase="combat")
    assert "declare-war USSR" in str(scene.refuses("move 1 infantry from Rumania to Ukraine"))
    assert "Ukraine" in scene.play("declare-war USSR").game.reach("Rumania", "infantry", phase="combat")
    assert scene.play("move 1 infantry from Rumania to Ukraine", "done").view.owner("Ukraine") == "Germany"


@pytest.mark.parametrize("phase", ["combat-move", "noncombat-move"])
def test_land_at_peace_is_not_overflown(base, phase):
    units = {"Manchuria": "Japan: 1 bomber", "Suiyuan": "China: 1 infantry"}
    goal = "Suiyuan" if phase == "combat-move" else "Japan"
    order = f"move 1 bomber from Manchuria to {goal} via Buryatia"
    base("Japan", phase, units).refuses(order)
    assert "Japan: 1 bomber" in base("Japan", phase, units, wars=["Japan-USSR"]).play(order).at(goal)


def test_no_raid_on_a_power_at_peace(base):
    units = {"Germany": "Germany: 1 bomber", "Karelia": "USSR: 1 factory"}
    base("Germany", "combat-move", units).refuses("raid 1 bomber from Germany to Karelia")


def test_no_landing_on_a_power_at_peace(base):
    scene = base("Japan", "combat-move", {"SZ50": "Japan: 1 transport, 1 infantry"})
    scene.refuses("move 1 infantry from SZ50 to Philippines")
    scene.play("declare-war US", "move 1 infantry from SZ50 to Philippines", "done")
    assert scene.view.owner("Philippines") == "Japan"


def test_the_victim_may_strike_back_before_its_own_date(base):
    scene = base("Germany", "combat-move", {"Ukraine": "USSR: 1 infantry"}, round=4).play("declare-war USSR")
    scene.until("combat-move", "USSR").play("move 1 infantry from Ukraine to Rumania", "done")
    assert scene.view.owner("Rumania") == "USSR"


@pytest.mark.parametrize("target", ["Britain", "France"])
def test_war_on_britain_or_france_is_war_on_both(base, target):
    scene = base("Japan", "combat-move", {"Thailand": "Japan: 2 infantry"}).play(f"declare-war {target}")
    scene.play("move 1 infantry from Thailand to Burma", "move 1 infantry from Thailand to Indo-China", "done")
    assert (scene.view.owner("Burma"), scene.view.owner("Indo-China")) == ("Japan", "Japan")


def test_one_war_does_not_bring_another(base):
    units = {"SZ50": "Japan: 1 transport, 1 infantry", "Rumania": "Germany: 1 infantry"}
    scene = base("Japan", "combat-move", units, round=6).play("declare-war Britain", "declare-war USSR")
    scene.refuses("move 1 infantry from SZ50 to Philippines")
    scene.until("combat-move", "Germany").refuses("move 1 infantry from Rumania to Ukraine")


def test_the_war_in_china_leaves_the_us_at_peace(base):
    scene = base("Japan", "combat-move", {"Kiangsu": "Japan: 1 infantry"}, cash={"US": 0})
    scene.play("move 1 infantry from Kiangsu to Hupeh").until("purchase", "Germany")
    assert (scene.view.owner("Hupeh"), scene.view.cash("US")) == ("Japan", 18)


def test_powers_at_peace_share_and_cross_sea_zones(base):
    units = {"SZ60": "Japan: 2 cruisers", "SZ50": "US: 1 battleship"}
    scene = base("Japan", "noncombat-move", units)
    scene.play("move 1 cruiser from SZ60 to SZ50", "move 1 cruiser from SZ60 to SZ49 via SZ50")
    scene.until("purchase", "Germany")
    assert (scene.at("SZ50"), scene.at("SZ49")) == ("Japan: 1 cruiser; US: 1 battleship", "Japan: 1 cruiser")
    assert scene.rolls() == []


@pytest.mark.parametrize(("unit", "start"), [("cruiser", "SZ60"), ("fighter", "Okinawa")])
def test_ships_at_peace_are_no_target(base, unit, start):
    scene = base("Japan", "combat-move", {start: f"Japan: 1 {unit}", "SZ50": "US: 1 transport"}, dice=[1, 6])
    order = f"move 1 {unit} from {start} to SZ50"
    assert "declare-war US" in str(scene.refuses(order))
    assert scene.play("declare-war US", order, "done").at("SZ50") == f"Japan: 1 {unit}"


def test_bystanders_take_no_part_in_a_sea_battle(base):
    units = {"SZ11": "Germany: 1 cruiser", "SZ9": "Britain: 1 transport; US: 1 battleship"}
    scene = base("Germany", "combat-move", units, dice=[1, 6]).play("move 1 cruiser from SZ11 to SZ9", "done")
    assert (scene.at("SZ9"), scene.rolls()) == ("Germany: 1 cruiser; US: 1 battleship", [[1], [6]])


def test_ships_that_share_a_zone_fight_once_war_is_declared(base):
    scene = base("Japan", "combat-move", {"SZ50": "Japan: 1 cruiser; US: 1 transport"}, dice=[1, 6])
    assert scene.play("declare-war US", "done").until("noncombat-move").at("SZ50") == "Japan: 1 cruiser"


def test_a_fleet_at_peace_does_not_stop_a_landing(base):
    units = {"SZ62": "Japan: 1 transport, 1 infantry", "SZ61": "US: 1 battleship"}
    scene = base("Japan", "combat-move", units).play("move 1 transport from SZ62 to SZ61")
    assert scene.play("move 1 infantry from SZ61 to Fukien", "done").view.owner("Fukien") == "Japan"


@pytest.mark.rule("us-peace-production")
def test_the_us_collects_half_until_round_5(base):
    def collected(**more):
        return base("US", "noncombat-move", cash={"US": 0}, **more).until("purchase", "Germany").view.cash("US")

    assert [collected(round=round) for round in (1, 4, 5)] == [18, 18, 35]
    assert [collected(wars=[f"{enemy}-US"]) for enemy in ("Germany", "Japan")] == [35, 35]
    assert collected(wars=["Japan-Britain", "Germany-USSR"]) == 18
    assert [collected(owners={space: "US"}) for space in ("Peru", "Mexico")] == [18, 19]


@pytest.mark.rule("soviet-peace-spending")
def test_the_ussr_at_peace_spends_half_its_income(base):
    scene = base("USSR", "purchase", {"Russia": "USSR: 1 factory"}, cash={"USSR": 60})
    assert scene.refuses("buy 5 infantry").rule == "waw:soviet-peace-spending"
    most = [each["fields"]["units"]["most"] for each in scene.decision.answers if each["do"] == "buy"]
    assert [max(army.get(unit, 0) for army in most) for unit in ("infantry", "tank", "bomber")] == [4, 2, 0]
    scene.play("buy 3 infantry").refuses("buy 2 infantry")
    scene.play("buy 1 tank").refuses("buy 1 infantry")
    assert scene.until("purchase", "Japan").view.cash("USSR") == 60 - 14 + 28


def test_the_soviet_limit_rounds_up_and_has_no_date(base):
    scene = base("USSR", "purchase", owners={"East Poland": "USSR"}, round=9)
    scene.play("buy 5 infantry").refuses("buy 1 infantry")


def test_research_is_outside_the_soviet_limit(base):
    scene = base("USSR", "purchase", dice=[1, 1]).play("research 2", "buy 4 infantry")
    assert scene.view.cash("USSR") == 28 - 10 - 12


@pytest.mark.parametrize("enemy", ["Germany", "Japan"])
def test_war_lifts_the_soviet_limit(base, enemy):
    scene = base("USSR", "politics", round=6).play(f"declare-war {enemy}").until("purchase")
    assert scene.play("buy 9 infantry").view.cash("USSR") == 1


@pytest.mark.rule("soviet-war-bonus")
def test_the_ussr_gets_12_only_if_germany_declares(base):
    def soviet_cash(power, target):
        return ready_to_declare(base, power, round=6).play(f"declare-war {target}").view.cash("USSR")

    assert soviet_cash("Germany", "USSR") == 28 + 12
    assert soviet_cash("USSR", "Germany") == soviet_cash("Japan", "USSR") == soviet_cash("Germany", "US") == 28


def test_undo_restores_the_peace(base):
    scene = base("Germany", "combat-move", {"Rumania": "Germany: 1 infantry"}, round=4)
    before = scene.game.digest()
    scene.play("declare-war USSR").game.pop()
    assert scene.game.digest() == before
    scene.refuses("move 1 infantry from Rumania to Ukraine")
