import pytest
from pytest import approx

import grandfront
from editions import REVISED, SECOND
from grandfront.testing import Scene


def having(tech, units, dice=(), rules=REVISED):
    """Germany wins a technology, if it is there to win, and comes to its combat move."""
    scene = Scene(rules, "Germany", "purchase", units, dice=[*range(1, 7), *dice])
    if scene.decision.allows(f"research 6 for {tech}"):
        scene.play(f"research 6 for {tech}")
    return scene.play("done")


@pytest.mark.rule("research")
@pytest.mark.parametrize(("dice", "techs"), [([1, 4], ["long_range_aircraft"]), ([6, 5], [])])
def test_a_die_must_show_the_technologys_number(dice, techs):
    scene = Scene(REVISED, "Germany", "purchase", {}, dice=dice).play("research 2 dice for long range aircraft")
    assert (scene.view.techs("Germany"), scene.view.cash("Germany")) == (techs, 30)
    assert scene.refuses("research 1 for rockets").code == "too-late"


def test_research_is_refused_without_money_after_buying_and_in_1942():
    scene = Scene(REVISED, "Germany", "purchase", {}, techs={"Germany": ["jets"]})
    assert scene.refuses("research 9 for rockets").code == "cannot-afford"
    assert scene.refuses("research 1 for jets").code == "not-open"
    assert scene.play("buy 1 inf").refuses("research 1 for rockets").code == "too-late"
    assert Scene(SECOND, "Germany", "purchase", {}).refuses("research 1 for rockets").code == "wrong-decision"


@pytest.mark.rule("jet-fighters")
def test_guns_cannot_fire_at_jets():
    scene = having("jet fighters", {"Ukraine": "Germany: 1 fighter", "Caucasus": "USSR: 1 inf, 1 aa"})
    assert not scene.play("move 1 fighter from Ukraine to Caucasus", "done").rolls("aa-fire")


def test_jets_defend_at_5():
    # The infantry hits 1 time in 6 and the fighter 5 in 6; a round decides nothing 5 times in 36.
    assert REVISED.odds("1 inf", "1 fighter", defend_tech="jets").defender_wins == approx(25 / 31)


@pytest.mark.rule("rockets")
def test_rockets_strike_each_factory_once_within_three_steps():
    units = {
        "Ukraine": "Germany: 2 aa",
        "Belorussia": "Germany: 1 aa",
        "Caucasus": "USSR: 1 factory",
        "Western US": "USA: 1 factory",
    }
    scene = having("rockets", units, [6]).play("done")
    scene.refuses("fire from Ukraine to Western US")
    scene.play("fire from Ukraine to Caucasus")
    assert (scene.view.cash("USSR"), scene.decision.kind) == (24 - 4, "noncombat-move")


@pytest.mark.rule("super-submarines")
def test_super_submarines_attack_at_3():
    scene = having("super submarines", {"SZ5": "Germany: 1 sub", "SZ6": "UK: 1 carrier"}, [3, 1]).play(
        "move 1 sub from SZ5 to SZ6", "done"
    )
    assert scene.rolls() == [[3]]


@pytest.mark.rule("long-range-aircraft")
def test_long_range_aircraft():
    scene = having("long range aircraft", {"Germany": "Germany: 1 fighter, 1 bomber"})
    assert [max(scene.game.reach("Germany", unit).values()) for unit in ("fighter", "bomber")] == [6, 8]


@pytest.mark.rule("combined-bombardment")
def test_destroyers_bombard_at_3():
    scene = having("combined bombardment", {"SZ5": "Germany: 1 dd, 1 transport, 1 inf", "Karelia": "USSR: 1 inf"}, [3])
    assert scene.play("move 1 inf from SZ5 to Karelia", "done").until("noncombat-move").rolls("bombardment") == [[3]]
    assert scene.view.owner("Karelia") == "Germany"


@pytest.mark.rule("heavy-bombers")
def test_heavy_bombers_roll_two_dice_and_the_cap_applies_to_their_sum():
    units = {"Ukraine": "Germany: 2 bombers", "Russia": "USSR: 1 factory", "Caucasus": "USSR: 2 inf"}
    scene = having("heavy bombers", units, [5, 6, 4, 4, 6, 6])
    scene.play("raid 1 bomber from Ukraine to Russia", "move 1 bomber from Ukraine to Caucasus", "done", "fight Russia")
    assert (scene.view.cash("USSR"), scene.at("Caucasus")) == (24 - 8, "Germany: 1 bomber")


@pytest.mark.rule("low-luck-research")
def test_low_luck_research_succeeds_on_the_number_of_dice_or_less():
    scene = Scene(
        grandfront.load("revised", options={"low_luck_research": True}), "Germany", "purchase", {}, dice=[3, 1, 1]
    )
    assert scene.play("research 3 for heavy bombers").view.techs("Germany") == ["heavy_bombers"]
