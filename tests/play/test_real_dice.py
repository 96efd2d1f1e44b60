import pickle
from random import Random

import pytest

import grandfront
from editions import REVISED, RULESETS, SECOND
from grandfront import GrandfrontError, OutOfDice

ARMIES = {
    "Russia": {"units": {"USSR": "2 infantry, 1 artillery, 1 tank"}},
    "West Russia": {"units": {"Germany": "1 infantry", "Japan": "2 fighters"}},
}


def attack(rules=SECOND, dice=()):
    game = rules.new_game(position={"clear": True, "phase": "combat-move", "spaces": ARMIES}, dice=dice)
    game.push("move 2 infantry, 1 artillery, 1 tank from Russia to West Russia")
    return game


def wanted(game, action="done"):
    with pytest.raises(OutOfDice) as shortage:
        game.push(action)
    return shortage.value


def shots(shortage):
    return [(shot["power"], shot["unit"], shot["strength"], shot["dice"]) for shot in shortage.shots]


def test_a_roll_says_who_rolls_how_many_where_and_at_what_strength():
    game = attack(dice=[6])
    first = pickle.loads(pickle.dumps(wanted(game)))
    assert {key: value for key, value in first.to_json().items() if key != "shots"} == {
        "power": "USSR", "count": 4, "missing": 3, "sides": 6, "space": "West Russia", "purpose": "attack",
        "side": "attacker", "round": 1,
    }  # fmt: skip
    assert [shot[1:] for shot in shots(first)] == [
        ("infantry", 2, 1), ("infantry", 1, 1), ("artillery", 2, 1), ("tank", 3, 1),
    ]  # fmt: skip
    assert [event.kind for event in first.events] == ["battle"]
    game.add_dice([6, 6, 6])
    second = wanted(game)
    assert (second.power, second.side, second.missing) == ("Germany", "defender", 3)
    assert shots(second) == [("Germany", "infantry", 2, 1), ("Japan", "fighter", 4, 2)]


def test_low_luck_asks_for_one_die_against_the_remainder():
    game = attack(grandfront.load("1942", options={"low_luck": True}))
    assert shots(wanted(game)) == [("USSR", None, (2 + 1 + 2 + 3) % 6, 1)]


def test_units_that_fire_in_turn_are_asked_for_one_by_one(write):
    steps = """
        [battles.land.opening]
        new = "barrage"
        side = "defender"
        before = "attack"
    """
    game = attack(grandfront.load("1942", [write("barrage.toml", steps)]))
    asked = []
    for _ in range(3):
        asked += shots(wanted(game))
        game.add_dice([6])
    assert sorted(asked) == [("Germany", "infantry", 2, 1), *[("Japan", "fighter", 4, 1)] * 2]


def test_a_roll_outside_a_battle():
    shortage = wanted(REVISED.new_game(dice=[]), "research 2 for rockets")
    assert (shortage.power, shortage.count, shortage.purpose, shortage.space) == ("USSR", 2, "research", None)


def test_a_mistyped_die_is_taken_back_before_it_is_rolled():
    game = attack()
    game.add_dice([6, 6, 6, 1])
    assert (game.take_back_dice(1), game.dice_left) == ([1], [6, 6, 6])
    with pytest.raises(GrandfrontError, match="from 0 to 3"):
        game.take_back_dice(4)
    assert (wanted(game).missing, game.take_back_dice(), wanted(game).missing) == (1, [6, 6, 6], 4)


@pytest.mark.parametrize("kept", [lambda game: game, lambda game: grandfront.loads(game.dumps())])
def test_pop_takes_back_the_dice_that_were_added_and_no_earlier_ones(kept):
    game = attack()
    game.add_dice([6] * 7)
    game.push("done")
    game.add_dice([1, 1, 1, 1, 6, 6, 6])
    game.push("stay")
    game = kept(game)
    game.pop()
    assert (game.dice_left, wanted(game, "stay").missing) == ([], 4)
    game.add_dice([6, 6, 6, 5, 6, 6, 6])
    game.push("stay")
    assert game.view().units("West Russia")["Japan"] == {"fighter": 2}
    assert grandfront.loads(game.dumps())._replayed().digest() == game.digest()


def test_dice_that_were_given_at_the_start_stay_after_pop():
    game = attack(dice=[6] * 7)
    events = game.push("done")
    game.add_dice([1])
    game.pop()
    assert (game.dice_left, game.push("done")) == ([6] * 7, events)


@pytest.mark.parametrize(("game", "variants"), RULESETS)
def test_the_dice_asked_for_are_those_that_are_rolled_in_every_installed_ruleset(game, variants):
    played, rng, battles = grandfront.load(game, variants).new_game(dice=[], max_rounds=1), Random(2), 0
    while played.decision:
        action, asked = played.decision.sample(rng), []
        while True:
            try:
                events = played.push(action)
                break
            except OutOfDice as shortage:
                assert shortage.power and shortage.purpose and shortage.missing == shortage.count
                assert sum(shot["dice"] for shot in shortage.shots) == (shortage.count if shortage.side else 0)
                asked.append((shortage, [rng.randint(1, shortage.sides) for _ in range(shortage.missing)]))
                played.add_dice(asked[-1][1])
        volleys = [event.data for event in events if event.kind == "volley"]
        for shortage, dice in asked:
            roll = shortage.space, shortage.round, shortage.purpose, shortage.side, dice
            for volley in (v for v in volleys if (v["space"], v["round"], v["step"], v["side"], v["dice"]) == roll):
                needs = [shot["strength"] for shot in shortage.shots for _ in range(shot["dice"])]
                if None not in needs:
                    hits = sum(die <= need for die, need in zip(dice, needs, strict=True))
                    if game != "flames":  # where a pool's whole points are not rolled for
                        hits += volley.get("pool", 0) // shortage.sides
                    assert volley["hits"] <= hits
                    battles += volley["hits"] == hits
        assert played.dice_left == []
    assert battles  # a rule may cap a volley's hits, but seldom does
