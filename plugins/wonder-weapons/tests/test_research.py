from collections import Counter
from fractions import Fraction

import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.testing import Scene


def held(game, power):
    return game.view(power).techs(power)


@pytest.mark.rule("research")
def test_a_program_is_paid_once_and_its_weapon_comes_at_the_end_of_the_turn(rules):
    scene = Scene(rules, "Germany", "purchase", {}, dice=[1]).play("research heavy tanks")
    assert (scene.view.cash("Germany"), held(scene.until("noncombat-move").game, "Germany")) == (20, [])
    assert held(scene.play("done").game, "Germany") == ["heavy-tanks"]


def test_chances_by_turn(rules):
    """Every face is tried on every turn, after a 6 on each turn before."""
    unfinished, chances = Fraction(1), []
    for turn in range(6):
        wins = 0
        for face in range(1, 7):
            scene = Scene(rules, "USA", "purchase", {}, dice=[6] * turn + [face]).play("research radar")
            for _ in range(turn):
                scene.play("done").until("purchase", "USA")
            wins += bool(held(scene.until("purchase", "USSR").game, "USA"))
        chances.append(unfinished * wins / 6)
        unfinished -= chances[-1]
    assert chances == [Fraction(n, d) for n, d in ((1, 6), (5, 18), (5, 18), (5, 27), (25, 324), (5, 324))]


def test_several_programs_run_at_once_and_roll_in_the_order_started(rules):
    scene = Scene(rules, "Germany", "purchase", {}, dice=[6, 6, 2, 3]).play(
        "research radar", "research rockets", "done"
    )
    assert held(scene.until("purchase", "Germany").until("purchase", "UK").game, "Germany") == ["radar"]


def test_refusals_name_the_rule(rules):
    scene = Scene(rules, "UK", "purchase", {}, dice=[6], techs={"UK": ["rockets"]})
    assert scene.refuses("research atomic bomb").rule == "wonder-weapons:atomic-bomb"
    assert "already has rockets" in scene.refuses("research rockets").reason
    scene.play("research radar")
    second, poor = scene.refuses("research radar"), scene.refuses("research gunnery")
    assert (second.rule, poor.rule, poor.code) == (
        "wonder-weapons:research",
        "wonder-weapons:research",
        "cannot-afford",
    )
    assert "only one" in second.reason


def test_the_atomic_bomb_is_refused_in_positions_and_odds_too(rules):
    with pytest.raises(GrandfrontError, match="rule wonder-weapons:atomic-bomb"):
        Scene(rules, "UK", "purchase", {}, techs={"UK": ["atomic-bomb"]})
    with pytest.raises(GrandfrontError, match="only Germany and USA"):
        rules.odds("1 bomber", "1 inf", attacker="Japan", attack_tech="atomic-bomb")


def test_it_does_not_fit_1942():
    with pytest.raises(GrandfrontError, match="wonder-weapons is for revised, not 1942"):
        grandfront.load("1942", ["wonder-weapons"])


def test_a_weapons_name_takes_or_drops_all_its_parts():
    fewer = grandfront.load("revised", ["wonder-weapons"], without=["gunnery", "rockets", "radar-a"])
    offered = Scene(fewer, "USA", "purchase", {}).decision.answers[0]["fields"]["weapon"]["choices"]
    assert (len(offered), "gunnery" in offered, "rockets" in offered, "radar" in offered) == (14, False, False, True)
    alone = grandfront.load("revised", ["wonder-weapons:blitzkrieg"])
    assert [rule["id"] for rule in alone.rules if rule["enabled"] and rule["source"] != "revised"] == [
        "research",
        "blitzkrieg-a",
        "blitzkrieg-b",
    ]


@pytest.mark.rule("opening-choice")
def test_a_power_may_start_with_twenty_in_units(rules):
    game = rules.new_game(0)
    assert (game.decision.power, game.decision.kind) == ("USSR", "opening")
    for refused in ("7 inf in Russia", "1 inf in India", "1 sub in SZ5", "1 sub in SZ2", "1 factory in Russia"):
        assert not game.decision.allows(f"place {refused}")
    game.push("place 1 sub in SZ4")
    assert not game.decision.allows("draw")
    game.push("place 4 inf in Russia"), game.push("done")
    view = game.view()
    assert (view.units("SZ4")["USSR"]["submarine"], view.cash("USSR"), game.decision.power) == (2, 24, "Germany")


def top_card(number):
    """The eight dice that turn up a card."""
    return [number // 6**place % 6 + 1 for place in range(8)]


@pytest.mark.rule("opening-choice")
def test_a_kept_card_leaves_the_deck_and_a_rejected_one_goes_back(rules):
    game = rules.new_game(0, dice=top_card(0) * 3)
    for action in ("draw", "reject", "draw", "keep", "draw", "keep"):
        game.push(action)
    assert [held(game, power) for power in ("USSR", "Germany", "UK")] == [
        [],
        ["heavy-bombers"],
        ["long-range-aircraft"],
    ]
    assert [game.view().cash(power) for power in ("USSR", "Germany")] == [44, 40]


def test_another_power_must_reject_the_atomic_bomb(rules):
    game = rules.new_game(0, dice=top_card(15))
    game.push("draw")
    assert (str(game.decision.default), [each["do"] for each in game.decision.answers]) == ("reject", ["reject"])
    with pytest.raises(grandfront.IllegalAction, match="rule wonder-weapons:atomic-bomb"):
        game.push("keep")


def test_the_deck_is_fair(rules, weapons):
    drawn = Counter()
    for seed in range(1600):
        game = rules.new_game(seed)
        game.push("draw")
        drawn[game.view("USSR").to_json()["state"]["card"]["USSR"]] += 1
    assert set(drawn) == set(weapons)
    assert sum((count - 100) ** 2 / 100 for count in drawn.values()) < 45  # chi-square, 15 degrees of freedom


@pytest.mark.rule("historical-start")
def test_the_historical_start():
    game = grandfront.load("revised", ["wonder-weapons"], options={"start": "historical"}).new_game(
        0, dice=[1, 2, 1], max_rounds=1
    )
    powers = ("USSR", "Germany", "UK", "Japan", "USA")
    assert [held(game, power) for power in powers] == [[], ["blitzkrieg"], ["intelligence"], [], []]
    while game.decision:
        game.push(game.decision.default)
    assert [held(game, power) for power in powers] == [
        ["heavy-tanks"],
        ["blitzkrieg"],
        ["intelligence"],
        [],
        ["war-mobilization"],
    ]
    assert game.view("Japan").to_json()["state"]["program"] == {"Japan": {"fanaticism": 1}}


def test_no_opening():
    game = grandfront.load("revised", ["wonder-weapons"], options={"start": "none"}).new_game(0)
    assert (game.decision.kind, game.view().cash("USSR")) == ("purchase", 24)


def test_a_starting_fighter_may_go_on_a_carrier_with_room(rules):
    game = rules.new_game(0)
    while game.decision.power != "UK":
        game.push(game.decision.default)
    assert not game.decision.allows("place 2 fighters in SZ35")
    game.push("place 1 fighter in SZ35")
    assert game.view().units("SZ35")["UK"]["fighter"] == 2
