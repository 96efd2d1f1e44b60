"""Opponents at one screen."""

import re

from old_saves import played
from web.player import Player

DRAWS = ["draw", "keep"] * 3 + ["draw", "reject", "draw", "keep"]


def named(player, cards):
    """The cards that are anywhere in the page, in sight or not, under any of its tabs."""
    text = ""
    for tab in ("Log", "Space", "Powers"):
        player.tab(tab)
        text += re.sub(r"[-_]", " ", player.page.content().lower())
    return {card for card in cards if re.sub(r"[-_]", " ", card) in text}


def load(player, game, path):
    game.save(path)
    player.upload("Load a saved game…", path)
    player.button("Continue the game").click()
    player.await_board()


def test_nothing_secret_is_in_the_page_while_a_battle_is_shown(player, page, tmp_path):
    moves = ["done", "move 3 infantry from Karelia to Belorussia", "move 3 infantry from Russia to West Russia"]
    game = played([*DRAWS, *moves], "revised", ["wonder-weapons"], seed=3)
    allies = {card for power in ("USSR", "UK", "USA") for card in game.view(power).techs(power)}
    cards = allies | set(game.view("Germany").techs("Germany"))
    load(player, game, tmp_path / "war.json")
    player.button("I am playing USSR").click()
    player.await_decision("combat-move")
    assert named(player, cards) == allies and len(cards) == 4

    battles = 0
    while not page.locator(".decision[data-kind=noncombat-move]").count():
        if page.locator(".battle:visible, .hand-over").count():
            battles += page.locator(".battle:visible").count()
            assert named(player, cards) == set()
        if page.locator(".hand-over").count():
            page.locator(".hand-over button").click()
            player.await_decision()
        else:
            player.accept_default()
    assert battles > 4
    assert named(player, cards) == allies and page.locator(".battle").inner_html() == ""

    player.button("Replay").click()
    page.locator(".battle:visible").wait_for()
    assert named(player, cards) == set()
    player.button("Back to the game").click()
    player.button("I am playing USSR").wait_for()


def test_secret_techs_from_a_position_are_guarded_and_may_be_weighed_in_private(player, page, tmp_path):
    position = {"phase": "combat-move", "powers": {"USSR": {"secret_techs": ["super-subs"]}}}
    game = played(["move 3 infantry from Russia to West Russia", "done"], "revised", position=position)
    while (game.decision.power, game.decision.kind) != ("USSR", "retreat"):
        game.push(game.decision.default)
    load(player, game, tmp_path / "war.json")
    cards = set(game.view("USSR").techs("USSR"))
    assert page.locator(".battle").is_visible() and named(player, cards) == set()
    player.button("In private").click()
    page.locator(".battle").wait_for(state="hidden")
    assert named(player, cards) == cards
    player.accept_default()
    assert page.locator(".battle").is_visible() and named(player, cards) == set()


def test_a_question_with_one_answer_says_why_it_is_asked_and_a_tall_tip_stays_on_the_map(page, site_board):
    rules = {"game": "revised", "variants": ["wonder-weapons"], "notes": {"handOver": False}}
    position = {"phase": "combat-move", "powers": {"USSR": {"secret_techs": ["super-subs"]}}}
    host = site_board.call("new_game", **rules, position=position)["id"]
    site_board.call("push", id=host, action="move 3 infantry, 1 artillery, 2 tanks from Russia to West Russia")
    page.set_viewport_size({"width": 1280, "height": 560})
    page.goto(f"{site_board.url}#game={host}")
    (player := Player(page)).await_decision("combat-move")
    assert not page.locator(".formality").count()
    player.point_at("West Russia")
    tip = page.locator(".tip:visible").bounding_box()
    assert tip["height"] > 250
    assert 0 < tip["y"] < tip["y"] + tip["height"] <= 560
    player.answer("Done")
    assert "no secret is given away" in page.locator(".formality").inner_text()
