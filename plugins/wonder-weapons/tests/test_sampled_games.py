import pytest

import grandfront
from grandfront.testing import Scene


def test_a_program_gets_a_weapon_that_tells_nothing_of_the_real_one(rules, weapons):
    def won(weapon, seed):
        scene = Scene(rules, "Germany", "purchase", {}, dice=[1]).play(f"research {weapon}")
        sample = scene.game.view("UK").sample_game(seed)
        while sample.decision.power != "UK" or sample.decision.kind != "purchase":
            sample.push(sample.decision.default)
        (tech,) = sample.view("Germany").techs("Germany")
        return tech

    drawn = [won("heavy tanks", seed) for seed in range(20)]
    assert drawn == [won("rockets", seed) for seed in range(20)]
    assert len(set(drawn) & set(weapons)) == len(set(drawn)) > 5


def test_only_weapons_in_the_deck_are_drawn(weapons):
    rules = grandfront.load("revised", ["wonder-weapons"], without=["heavy-tanks"])
    view = Scene(rules, "UK", "purchase", {}, secret_techs={"Germany": ["rockets"]}).view
    drawn = {tech for seed in range(200) for tech in view.sample_game(seed).view("Germany").techs("Germany")}
    assert drawn <= set(weapons) - {"heavy-tanks"}
    assert len(drawn) > 10


@pytest.mark.parametrize("viewer", [None, "UK", "Japan"])
def test_no_card_is_dealt_twice_in_the_opening(rules, viewer):
    game = rules.new_game(1)
    while (game.decision.power, game.decision.kind) != ("USA", "card"):
        game.push(game.decision.default)
    for seed in range(40):
        sample = game.view(viewer).sample_game(seed)
        assert sample.view(viewer) == game.view(viewer)
        sample.push(sample.decision.default)
        held = [tech for power in ("USSR", "Germany", "UK", "Japan", "USA") for tech in sample.view(power).techs(power)]
        assert len(set(held)) == len(held) >= 4
