"""Friends play by links, each in a browser session of their own, at a board that asks for the host's key."""

import json
from contextlib import ExitStack

import pytest

import grandfront
from web.conftest import serving
from web.player import Player

PUBLIC = "https://games.example/"
# The attacks of each round. Every other decision takes its default.
ATTACKS = {
    (1, "USSR"): "move 4 infantry, 2 tanks from Russia to West Russia",
    (1, "Germany"): "move 3 infantry, 1 tank from Ukraine to Caucasus",
    (2, "USSR"): "move 3 infantry from Karelia to Baltic States",
}


@pytest.fixture
def board(tmp_path):
    with serving(tmp_path, "--public-url", PUBLIC) as board:
        yield board


@pytest.fixture
def visit(browser, board):
    """Opens a link in a session that shares no storage with any other. `urls` lists what it has asked for."""
    faults = []
    with ExitStack() as sessions:

        def visit(link):
            context = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
            page = sessions.enter_context(context).new_page()
            page.on("pageerror", lambda error: faults.append(error.stack))
            (player := Player(page)).urls = []
            page.on("request", lambda request: player.urls.append(request.url))
            page.goto(link.replace(PUBLIC, board.url))
            return player

        yield visit
    assert not faults


def as_host(visit, board):
    host = visit(board.url)
    host.page.get_by_label("The host's key").fill(board.key)
    host.button("Enter").click()
    return host


def test_two_friends_play_two_rounds_across_a_restart_and_once_the_defender_is_away(board, visit, tmp_path):
    host = as_host(visit, board)
    host.choose_rules("1942")
    for side in ("Allies", "Axis"):
        host.button("All friends", f"[data-side={side}]").click()
    host.page.locator("input[name=seed]").fill("7")
    host.page.locator("input[name=rounds]").fill("2")
    host.button("Start the game").click()
    labels = {"Allies": "USSR + UK + USA", "Axis": "Germany + Japan"}
    links = {side: host.page.get_by_label(f"Link for {label}").input_value() for side, label in labels.items()}
    game = host.page.url.partition("#game=")[2]
    urls = host.urls
    host.page.close()  # the game needs no page of the host's
    assert all(link.startswith(f"{PUBLIC}#seat=") for link in links.values())
    players = {side: visit(link) for side, link in links.items()}
    attacks, asked_in_others_turns = dict(ATTACKS), set()

    def play_until(goal, present):
        while (view := board.call("view", id=game))["waiting_for"] and (view["round"], view["turn"]) != goal:
            player = present[view["powers"][view["waiting_for"]]["side"]]
            player.page.locator(f'.game[data-step="{view["step"]}"] .decision').wait_for()
            if view["waiting_for"] != view["turn"]:
                asked_in_others_turns.add((view["round"], view["waiting_for"]))
            if view["phase"] == "combat-move" and (attack := attacks.pop((view["round"], view["turn"]), None)):
                with player.changing_step():
                    player.type_action(attack)
            else:
                player.accept_default()

    allies, axis = players.values()
    assert "Waiting for USSR. You play Germany, Japan." in axis.page.locator(".waiting").inner_text()
    assert [axis.button(name).count() for name in ("Save", "Players", "New or load", "Edit")] == [0] * 4
    play_until((1, "UK"), players)
    board.restart()  # neither page is reloaded
    play_until((2, "USSR"), players)

    axis.button("Orders").click()
    axis.page.locator("select[name=casualties]").select_option("In this order…")
    axis.page.get_by_label("Lose Artillery sooner").click()
    axis.page.locator("select[name=otherwise]").select_option("Take the default")
    axis.button("Give them for all my powers").click()
    axis.page.get_by_text("The orders stand.").wait_for()
    assert board.call("standing_orders", id=game)["orders"]["Japan"]["casualties"][:2] == ["artillery", "infantry"]
    axis.page.goto("about:blank")
    play_until((2, "Germany"), {"Allies": allies})
    axis.page.goto(links["Axis"].replace(PUBLIC, board.url))
    play_until(None, players)

    assert not attacks and asked_in_others_turns == {(1, "Germany"), (1, "USSR")}
    assert any(step.get("standing") for step in board.call("events", id=game)["steps"])
    for player in players.values():
        player.page.locator(".game-over").wait_for()
    axis.button("Summary").click()
    axis.page.get_by_label("Turn", exact=True).select_option("Round 2: USSR")
    axis.page.wait_for_function("() => document.querySelector('textarea').value.startsWith('## Round 2: USSR')")
    with axis.page.expect_download() as download:
        axis.button("Save the picture").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    commitment = axis.page.get_by_label("Commitment").input_value()
    assert grandfront.verify(grandfront.loads(board.call("save", id=game)["save"]), commitment)
    hidden = [board.key, game, *(link.partition("=")[2] for link in links.values())]
    logged = json.dumps([url.partition("#")[0] for url in urls + allies.urls + axis.urls]) + board.log.read_text()
    assert [each for each in hidden if each in logged] == []


def test_a_friend_plays_against_bots_a_spectator_watches_and_a_link_can_be_replaced(board, visit):
    notes = {"friends": ["Germany"]}
    game = board.call("new_game", game="1942", seed=7, bots={"Allies": "greedy", "Japan": "greedy"}, notes=notes)["id"]
    seat, spectator = (board.call("seat", id=game, powers=powers)["id"] for powers in (["Germany"], []))
    board.call("standing_orders", id=seat, orders={"otherwise": "default"})
    watcher, friend = visit(f"{PUBLIC}#seat={spectator}"), visit(f"{PUBLIC}#seat={seat}")
    friend.page.get_by_label("Speed").select_option("Turn by turn")
    friend.await_decision("purchase", "Germany")
    watcher.page.locator(f'.game[data-step="{friend.step}"]').get_by_text("You are watching").wait_for()
    assert [watcher.button(name).count() for name in ("Undo", "Orders", "Save", "Summary")] == [0, 0, 0, 1]

    host = as_host(visit, board)
    host.button("Open").click()
    host.page.locator(".waiting").wait_for()
    host.button("Players").click()
    host.page.locator(".invitation", has_text="Germany").get_by_text("Replace").click()
    friend.page.locator(".trouble", has_text="leads to no game").wait_for()
    host.page.locator("dialog select[name=Germany]").select_option("Human")
    host.page.locator(".invitation", has_text="Germany").wait_for(state="detached")
    host.button("Close").click()
    assert host.await_decision(power="Germany") == "purchase"
