"""Invasions of neutrals, and diplomatic influence."""

import pytest
from pytest import approx

MISSES = [6] * 20
# With Germany's own 25, these make an income of 49.
CONQUESTS = dict.fromkeys(("France", "Poland", "Norway", "Balkans", "Caucasus", "Brazil", "Low Countries"), "Germany")


def choices(scene, verb):
    answers = (each for each in scene.decision.answers if each["do"] == verb)
    return {space for each in answers for space in each["fields"]["space"]["choices"]}


def repulsed(base, power, start, goal, **more):
    """One infantry invades and dies, and the turn ends."""
    units = {start: f"{power}: 1 infantry", goal: "Neutral: 1 infantry"}
    scene = base(power, "combat-move", units, dice=[6, 1], owners={start: power}, **more)
    scene.play(f"invade {goal}", f"move 1 infantry from {start} to {goal}").until("noncombat-move")
    return scene.until("purchase")


@pytest.mark.rule("neutrals")
@pytest.mark.parametrize(
    ("power", "start", "goal", "fee"),
    [
        ("Germany", "Germany", "Balkans", 0),
        ("Japan", "Manchuria", "Mongolia", 0),
        ("USSR", "Caucasus", "Persia", 0),
        ("USSR", "Belorussia", "East Poland", 0),
        ("USSR", "Belorussia", "Baltic States", 0),
        ("Britain", "India", "Persia", 3),
        ("US", "Western US", "Mexico", 3),
        ("Germany", "Germany", "Switzerland", 10),
        ("Britain", "France", "Switzerland", 10),
    ],
)
def test_a_neutral_is_invaded_for_its_fee(base, power, start, goal, fee):
    units = {start: f"{power}: 1 infantry", goal: "Neutral: 1 infantry"}
    scene = base(power, "combat-move", units, dice=[1, 6], cash={power: fee}, wars=["Japan-US"])
    order = f"move 1 infantry from {start} to {goal}"
    assert f"invade {goal}" in str(scene.refuses(order))
    assert goal in choices(scene, "invade") - set(scene.game.reach(start, "infantry", phase="combat"))
    scene.play(f"invade {goal}").refuses(f"invade {goal}")
    scene.play(order).until("noncombat-move")
    assert (scene.view.owner(goal), scene.view.cash(power)) == (power, 0)


def test_the_fee_must_be_in_hand(base):
    scene = base("Germany", "combat-move", {"Germany": "Germany: 1 infantry"}, cash={"Germany": 9})
    assert scene.refuses("invade Switzerland").code == "cannot-afford"
    assert "Switzerland" not in choices(scene, "invade")


def test_the_us_invades_nobody_while_at_peace(base):
    scene = base("US", "combat-move", {"Western US": "US: 1 infantry"}, round=6)
    assert (scene.refuses("invade Mexico").code, choices(scene, "invade")) == ("not-at-war", set())


def test_only_a_neutral_is_invaded(base):
    scene = base("Germany", "combat-move", {"Rumania": "Germany: 1 infantry"})
    for space in ("Ukraine", "France", "Czech-Hungary", "SZ16"):
        scene.refuses(f"invade {space}")


def test_an_invasion_that_no_unit_follows_changes_nothing(base):
    scene = base("Germany", "combat-move").play("invade Sweden", "invade Low Countries").until("purchase", "USSR")
    assert (scene.view.owner("Sweden"), scene.view.owner("Borneo")) == ("Neutral", "Belgian-Dutch")
    assert scene.view.cash("Germany") == 30 + 25


def test_flying_over_an_invaded_neutral_is_an_attack_on_it(base):
    scene = base("Germany", "combat-move", {"Germany": "Germany: 1 bomber"}).play("invade Sweden", "done")
    scene.play("move 1 bomber from Germany to Germany via Sweden").until("purchase", "USSR")
    assert (scene.view.owner("Sweden"), scene.view.cash("Germany")) == ("Britain", 30 + 23)


def test_the_odds_of_an_attack_can_be_asked_before_it_is_declared(base):
    scene = base("Germany", "combat-move", {"Norway": "Neutral: 1 infantry", "Ukraine": "USSR: 1 infantry"})
    for space in ("Norway", "Ukraine"):
        # The tank hits with 1/2 and the infantry with 1/3, so it alone is left in 1/3 of the 2/3 of rounds with a hit.
        assert scene.game.odds_at(space, "1 tank").attacker_wins == approx(1 / 2)
    scene.refuses("move 1 tank from Rumania to Ukraine")


def test_one_fee_lets_both_partners_in(base):
    scene = base("Britain", "combat-move", {"France": "Britain: 1 infantry; France: 1 infantry"})
    scene.play("invade Spain", "move 1 infantry from France to Spain", "done", "move 1 infantry from France to Spain")
    assert (scene.view.cash("Britain"), scene.view.cash("France")) == (26, 13)
    assert scene.at("Spain") == "Britain: 1 infantry; France: 1 infantry"


def test_an_invasion_opens_only_that_neutral(base):
    units = {"Germany": "Germany: 1 tank, 1 fighter", "Norway": "Neutral: 1 infantry"}
    scene = base("Germany", "combat-move", units).play("invade Balkans", "invade Norway")
    scene.refuses("move 1 tank from Germany to Turkey via Rumania")
    scene.refuses("move 1 tank from Germany to Baltic States via Poland")
    scene.refuses("move 1 fighter from Germany to Norway via Sweden")
    scene.play("move 1 fighter from Germany to Norway")


def test_neutrals_are_not_overflown(base):
    scene = base("Germany", "noncombat-move", {"Germany": "Germany: 1 fighter"})
    for neutral in ("Switzerland", "Balkans"):
        scene.refuses(f"move 1 fighter from Germany to Italy via {neutral}")
    assert scene.play("move 1 fighter from Germany to Italy via France").at("Italy") == "Germany: 1 fighter"


def test_a_neutral_loses_its_cheapest_unit_unasked(base):
    units = {"France": "Germany: 1 tank", "Spain": "Neutral: 1 infantry, 1 tank, 1 fighter"}
    scene = base("Germany", "combat-move", units, owners={"France": "Germany"}, dice=[1, *MISSES])
    scene.play("invade Spain", "move 1 tank from France to Spain", "done")
    assert (scene.decision.kind, scene.view.units("Spain")["Neutral"]) == ("retreat", {"tank": 1, "fighter": 1})


@pytest.mark.rule("neutrals")
@pytest.mark.parametrize(
    ("power", "wars", "heir"),
    [
        ("Germany", [], "Britain"),
        ("Japan", [], "Britain"),
        ("Britain", [], "Germany"),
        ("US", ["Japan-US"], "Germany"),
        ("USSR", ["Germany-USSR"], "Germany"),
        ("USSR", [], "Neutral"),
    ],
)
def test_a_neutral_that_survives_joins_the_attackers_enemies(base, power, wars, heir):
    scene = repulsed(base, power, "Persia", "Turkey", wars=wars)
    assert (scene.view.owner("Turkey"), scene.at("Turkey")) == (heir, f"{heir}: 1 infantry")


def test_a_neutral_is_closed_again_next_turn(base):
    scene = base("USSR", "combat-move", {"Caucasus": "USSR: 1 infantry"}).play("invade Turkey", "done", "done")
    scene.until("combat-move", "USSR").refuses("move 1 infantry from Caucasus to Turkey")


@pytest.mark.rule("swiss-passes")
def test_only_infantry_attacks_switzerland(base):
    units = {"Germany": "Germany: 1 infantry, 1 tank, 1 fighter", "Switzerland": "Neutral: 1 infantry"}
    scene = base("Germany", "combat-move", units).play("invade Switzerland")
    for unit in ("tank", "fighter"):
        assert scene.refuses(f"move 1 {unit} from Germany to Switzerland").rule == "waw:swiss-passes"
        assert "Switzerland" not in scene.game.reach("Germany", unit, phase="combat")
    # The attacker hits with 1/6 and the Swiss with 1/2: 1/12 out of 7/12.
    scene.play("move 1 infantry from Germany to Switzerland")
    assert scene.game.odds_at("Switzerland").attacker_wins == approx(1 / 7)


@pytest.mark.rule("poland")
def test_germany_attacks_poland_with_no_declaration(base):
    units = {"Germany": "Germany: 1 tank", "Poland": "Neutral: 1 infantry"}
    scene = base("Germany", "combat-move", units, dice=[1, 6]).play("move 1 tank from Germany to Poland", "done")
    assert (scene.view.owner("Poland"), scene.view.cash("Germany")) == ("Germany", 30)


@pytest.mark.parametrize(("orders", "owner"), [((), "Neutral"), (("move 1 tank from Germany to Poland",), "Britain")])
def test_poland_joins_britain_only_if_it_survives_an_attack(base, orders, owner):
    scene = base("Germany", "combat-move", {"Germany": "Germany: 1 tank", "Poland": "Neutral: 1 inf"}, dice=[6, 1])
    assert scene.play(*orders).until("purchase", "USSR").at("Poland") == f"{owner}: 1 infantry"


@pytest.mark.rule("rumanian-attack")
def test_the_ussr_buys_an_attack_on_rumania_with_no_war(base):
    units = {"Ukraine": "USSR: 2 tanks", "Rumania": "Germany: 1 infantry", "Germany": "Germany: 3 infantry"}
    units |= {"SZ16": "USSR: 1 cruiser; Germany: 1 transport"}
    scene = base("USSR", "combat-move", units, round=4, dice=[1, 1, 6]).play("invade Rumania")
    scene.play("move 2 tanks from Ukraine to Rumania", "done")
    assert (scene.view.owner("Rumania"), scene.view.cash("USSR"), scene.view.cash("Germany")) == ("USSR", 3, 55)
    assert (scene.at("Germany"), scene.at("SZ16")) == ("Germany: 3 infantry", "Germany: 1 transport; USSR: 1 cruiser")
    assert scene.until("combat-move", "Germany").decision.allows("declare-war USSR")


def test_the_ussr_is_told_how_rumania_may_be_entered(base):
    scene = base("USSR", "combat-move", {"Ukraine": "USSR: 1 tank"})
    assert "invade Rumania" in str(scene.refuses("move 1 tank from Ukraine to Rumania"))


def test_the_rumanian_fee_opens_nothing_else(base):
    scene = base("USSR", "combat-move", {"Ukraine": "USSR: 1 tank"}).play("invade Rumania")
    scene.refuses("move 1 tank from Ukraine to Czech-Hungary")
    scene.refuses("invade Czech-Hungary")


@pytest.mark.parametrize("more", [{"round": 5}, {"cash": {"USSR": 24}}, {"wars": ["Japan-USSR"]}])
def test_when_rumania_is_not_for_sale(base, more):
    scene = base("USSR", "combat-move", {"Ukraine": "USSR: 1 tank"}, **more)
    scene.refuses("invade Rumania")
    assert "Rumania" not in choices(scene, "invade")


@pytest.mark.rule("sweden")
@pytest.mark.rule("finland")
def test_sweden_and_finland_pay_germany(base):
    assert base("Germany", "noncombat-move", cash={"Germany": 0}).play("done").view.cash("Germany") == 21 + 2 + 2


@pytest.mark.parametrize(("start", "goal"), [("Karelia", "Finland"), ("Norway", "Sweden")])
def test_they_stop_paying_once_attacked(base, start, goal):
    scene = repulsed(base, "USSR", start, goal).until("combat-move", "Germany")
    assert (scene.view.owner(goal), scene.decision.allows("declare-war US")) == ("Neutral", True)
    assert scene.until("purchase", "USSR").view.cash("Germany") == 30 + 23


def test_a_conquered_sweden_pays_only_once(base):
    scene = base("Germany", "noncombat-move", owners={"Sweden": "Germany"}, cash={"Germany": 0})
    assert scene.play("done").view.cash("Germany") == 25


@pytest.mark.rule("finland")
@pytest.mark.parametrize(
    ("power", "phase", "target"), [("Germany", "combat-move", "USSR"), ("USSR", "politics", "Germany")]
)
def test_finland_joins_germany_in_the_eastern_war(base, power, phase, target):
    scene = base(power, phase, {"Finland": "Neutral: 3 infantry"}, round=5).play(f"declare-war {target}")
    assert (scene.view.owner("Finland"), scene.at("Finland")) == ("Germany", "Germany: 3 infantry")


def test_finland_joins_after_a_winter_war_but_not_after_conquest(base):
    scene = repulsed(base, "USSR", "Karelia", "Finland", round=3).until("combat-move", "Germany")
    assert scene.play("declare-war USSR").view.owner("Finland") == "Germany"
    scene = base("Germany", "combat-move", owners={"Finland": "USSR"}, round=4)
    assert scene.play("declare-war USSR").view.owner("Finland") == "USSR"


def test_the_finns_march_from_the_next_turn(base):
    scene = base("Germany", "combat-move", {"Finland": "Neutral: 1 infantry"}, round=4).play("declare-war USSR")
    scene.refuses("move 1 infantry from Finland to Karelia")
    scene.play("done").until("combat-move", "Germany").play("move 1 infantry from Finland to Karelia")


@pytest.mark.rule("influence")
@pytest.mark.parametrize(
    ("more", "open_to"),
    [
        ((), set()),
        (("Sudan",), {"Spain"}),
        (("India", "Burma"), {"Spain"}),
        (("India", "Burma", "Sudan"), {"Spain", "Turkey"}),
        (("Egypt",), {"Spain", "Iraq"}),
    ],
)
def test_german_influence_opens_at_50_at_55_and_with_egypt(base, more, open_to):
    scene = base("Germany", "politics", owners=CONQUESTS | dict.fromkeys(more, "Germany"))
    assert choices(scene, "influence") == open_to
    for space in {"Spain", "Turkey", "Iraq", "Sweden", "Saudi Arabia", "Argentina"} - open_to:
        assert scene.refuses(f"influence {space}").rule == "waw:influence"


def test_japan_and_the_plot_add_nothing_to_german_influence(base):
    scene = base("Germany", "politics", owners=CONQUESTS | {"Egypt": "Japan"}, dice=[1]).play("plot")
    assert choices(scene, "influence") == set()


@pytest.mark.rule("influence")
@pytest.mark.parametrize(("die", "won"), [(1, True), (2, True), (3, False)])
@pytest.mark.parametrize(
    ("power", "space", "fee"),
    [("Germany", "Spain", 0), ("Germany", "Turkey", 0), ("Germany", "Iraq", 0), ("Britain", "Saudi Arabia", 4)],
)
def test_influence_wins_on_1_or_2(base, power, space, fee, die, won):
    held = CONQUESTS | dict.fromkeys(("Egypt", "India", "Sudan"), "Germany")
    scene = base(power, "politics", {space: "Neutral: 1 infantry, 1 tank"}, owners=held, dice=[die], cash={power: 9})
    scene.play(f"influence {space}").refuses(f"influence {space}")
    owner = power if won else "Neutral"
    assert (scene.view.owner(space), scene.at(space)) == (owner, f"{owner}: 1 infantry, 1 tank")
    assert scene.view.cash(power) == 9 - fee


def test_a_failed_roll_may_be_repeated_next_turn(base):
    scene = base("Britain", "politics", dice=[3, 2]).play("influence Saudi Arabia").until("purchase", "US")
    assert scene.until("politics", "Britain").play("influence Saudi Arabia").view.owner("Saudi Arabia") == "Britain"


def test_a_minor_ally_is_used_from_the_next_turn(base):
    units = {"Saudi Arabia": "Neutral: 1 infantry", "Trans-Jordan": "Britain: 1 infantry"}
    scene = base("Britain", "politics", units, dice=[1]).play("influence Saudi Arabia")
    scene.until("purchase").play("buy 1 infantry").until("noncombat-move")
    out, back = "1 infantry from Saudi Arabia to Trans-Jordan", "1 infantry from Trans-Jordan to Saudi Arabia"
    for order in (f"move {out}", f"rail {out}", f"move {back}", f"rail {back}"):
        scene.refuses(order)
    scene.until("placement").refuses("place 1 infantry in Saudi Arabia")
    assert scene.until("purchase", "US").view.cash("Britain") == 29 - 4 - 3 + 29 + 2
    assert scene.until("noncombat-move", "Britain").play(f"move {out}").at("Saudi Arabia") == ""


def test_a_minor_ally_does_not_march_in_the_second_impulse(base):
    scene = base("Germany", "politics", {"Iraq": "Neutral: 1 infantry"}, owners={"Egypt": "Germany"}, dice=[1], round=1)
    scene.play("influence Iraq").until("noncombat-move").play("done")
    scene.refuses("move 1 infantry from Iraq to Trans-Jordan")


def test_an_attacked_neutral_cannot_be_influenced(base):
    scene = repulsed(base, "USSR", "Iraq", "Saudi Arabia").until("politics", "Britain")
    assert "attacked" in str(scene.refuses("influence Saudi Arabia"))


@pytest.mark.rule("influence")
@pytest.mark.parametrize(
    ("space", "value"), [("Mexico", 2), ("Colombia", 1), ("Peru", 1), ("Brazil", 3), ("Argentina", 2), ("Chile", 1)]
)
def test_the_us_pays_twice_the_value_and_rolls_it_or_less(base, space, value):
    for die, owner in ((value, "US"), (value + 1, "Neutral")):
        scene = base("US", "politics", dice=[die]).play(f"influence {space}").until("purchase")
        assert (scene.view.owner(space), scene.view.cash("US")) == (owner, 18 - 2 * value)


def test_the_us_has_one_try_in_each_country(base):
    scene = base("US", "politics", dice=[6, 6]).play("influence Mexico", "influence Brazil")
    scene.until("purchase", "Germany").until("politics", "US").refuses("influence Mexico")
    assert choices(scene, "influence") == {"Colombia", "Peru", "Argentina", "Chile"}


def test_influence_must_be_paid_for(base):
    scene = base("US", "politics", cash={"US": 5})
    assert scene.refuses("influence Brazil").code == "cannot-afford"
    assert choices(scene, "influence") == {"Mexico", "Colombia", "Peru", "Argentina", "Chile"}


@pytest.mark.parametrize(
    ("space", "fee", "die", "owner"),
    [
        ("Argentina", 4, 1, "Germany"),
        ("Argentina", 4, 2, "Neutral"),
        ("Argentina", 4, 3, "US"),
        ("Chile", 2, 1, "Germany"),
        ("Chile", 2, 2, "US"),
    ],
)
def test_germany_may_block_the_us(base, space, fee, die, owner):
    scene = base("US", "politics", {space: "Neutral: 1 infantry"}, dice=[1, die]).play(f"influence {space}")
    assert (scene.decision.kind, scene.decision.power) == ("block", "Germany")
    scene.play("block").refuses(f"influence {space}")
    assert (scene.view.owner(space), scene.at(space)) == (owner, f"{owner}: 1 infantry")
    assert (scene.view.cash("Germany"), scene.view.cash("US")) == (30 - fee, 18 - fee)


@pytest.mark.parametrize(("space", "die", "cash"), [("Brazil", 1, 30), ("Argentina", 6, 30), ("Argentina", 1, 3)])
def test_when_germany_is_not_asked_to_block(base, space, die, cash):
    scene = base("US", "politics", dice=[die], cash={"Germany": cash}).play(f"influence {space}")
    assert (scene.decision.power, scene.view.owner(space)) == ("US", "US" if die == 1 else "Neutral")
