"""No move is lost to a restart, a stale tab, another game or an old save."""

import json

import pytest

import grandfront
from old_saves import DIVERGENCES, NEXT, OPENING, aged, played
from web.player import Player


def play(player, *actions):
    for action in actions:
        with player.changing_step():
            player.type_action(action)


def load(player, path):
    player.upload("Load a saved game…", path)
    player.button("Continue the game").click()
    player.await_board()


def save(player, folder, label="Save"):
    with player.page.expect_download() as download:
        player.button(label).click()
    download.value.save_as(path := folder / "downloaded.json")
    return path


def seats(page):
    return page.locator(".seating select").evaluate_all("seats => seats.map(seat => seat.value)")


def test_a_restart_takes_back_no_move_no_dice_and_no_undo(restartable):
    player, restart = restartable
    player.choose_rules("1942")
    player.start(["USSR"], seed=7)
    play(player, *OPENING, NEXT)
    with player.changing_step():
        player.button("Undo").click()
    restart()
    player.page.reload()
    player.await_decision("combat-move")
    assert player.step == 3

    play(player, "done")
    player.await_decision()  # the defender's bot may have chosen its losses first
    step, dice = player.step, player.page.locator(".battle .die").all_inner_texts()
    restart()
    player.page.reload()
    player.await_decision()
    assert (player.step, player.page.locator(".battle .die").all_inner_texts()) == (step, dice) != (step, [])
    if player.button("Undo").is_enabled():
        player.button("Undo").click()
        assert "Dice have been rolled" in player.page.locator(".toast:visible").inner_text()


def test_games_are_listed_opened_and_deleted_with_the_browsers_storage_forbidden(restartable):
    player, restart = restartable
    page = player.page
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('no'); } })")
    page.reload()
    player.choose_rules("1942")
    player.start(["USSR"])
    play(player, "buy 1 tank")
    player.button("New or load").click()
    player.choose_rules("revised")
    player.start(["USSR"])
    restart()
    play(player, "done")  # the page has not been reloaded
    player.button("New or load").click()
    rows = page.locator(".stored-game")
    rows.first.wait_for()
    assert rows.locator("b").all_inner_texts() == ["revised", "1942"]

    page.once("dialog", lambda dialog: dialog.accept())
    rows.first.get_by_text("Delete").click()
    rows.nth(1).wait_for(state="detached")
    assert not player.button("Back to the game").count()
    page.reload()
    player.button("Open").click()
    assert (player.await_decision(), player.step) == ("purchase", 1)


def test_a_second_tab_follows_the_first_and_a_stale_one_plays_nothing(player, page, window):
    player.choose_rules("1942")
    player.start(["USSR"])
    with window.new_page() as live, window.new_page() as stale:
        stale.route("**/wait", lambda route: None)  # it hears no news
        for tab in (live, stale):
            tab.goto(page.url)
            Player(tab).await_decision("purchase")
        play(player, "done")
        Player(live).await_decision("combat-move")
        Player(stale).type_action("done")
        stale.get_by_text("The game had moved on").wait_for()
        assert (Player(stale).await_decision(), Player(stale).step) == ("combat-move", 1)
        stale.unroute_all(behavior="ignoreErrors")


def keep_in_browser(page, site, save, **ticket):
    """As release 0.5 did."""
    page.goto(site)
    ticket = {"host": "h", "spectator": "s", "seats": [], "freeUndo": False, "handOver": None} | ticket
    record = {"save": save, "revision": 3, "isOnDisk": False, "host": "h"}
    stored = {"grandfront-game": json.dumps(ticket), "grandfront-save": json.dumps(record)}
    page.evaluate("stored => { Object.assign(localStorage, stored); }", stored)
    page.reload()


def test_a_game_that_the_browser_kept_moves_to_the_store_with_its_players(page, site, tmp_path):
    played().save(path := tmp_path / "kept.json")
    players = [["USSR", None], ["Germany", "greedy"], ["UK", None], ["Japan", "general"], ["USA", None]]
    keep_in_browser(page, site, path.read_text(), players=players)
    (player := Player(page)).await_decision("combat-move")
    assert page.evaluate("localStorage.length") == 0
    page.reload()
    assert grandfront.open_game(save(player, tmp_path)).digest() == played().digest()
    player.button("Players").click()
    assert page.locator("dialog select[name=Germany]").input_value() == "Bot: greedy"


def test_a_kept_game_that_cannot_be_opened_stays_says_why_and_can_be_saved(page, site, tmp_path):
    keep_in_browser(page, site, "[]")
    page.reload()
    assert "not a grandfront save" in page.locator(".stranded .error").inner_text()
    assert save(Player(page), tmp_path, "Save it").read_text() == "[]"


def test_a_loaded_save_has_its_own_seats_or_else_people_in_all(player, page, tmp_path):
    player.start(["USSR", "Japan"])
    play(player, "buy 1 tank")
    own = save(player, tmp_path)
    player.button("New or load").click()
    player.start(["Germany"])
    player.button("New or load").click()
    played().save(other := tmp_path / "other.json")
    for path, humans in ((other, 5), (own, 2)):
        player.upload("Load a saved game…", path)
        page.get_by_text(path.name).wait_for()
        assert seats(page).count("Human") == humans
        assert page.locator(".seating select[name=USSR]").input_value() == "Human"


@pytest.mark.parametrize("divergence", DIVERGENCES)
def test_an_old_save_lists_its_log_and_plays_on(player, page, tmp_path, divergence):
    load(player, aged(played(), tmp_path / "old.json", DIVERGENCES[divergence][0]))
    play(player, NEXT)
    page.reload()
    player.await_decision()
    log = player.tab("Log").inner_text()
    assert OPENING[2] in log and "1 tank" in log
    player.button("Replay").click()
    with player.changing_step():
        page.get_by_label("Previous turn").click()
    assert player.step == 3
    with player.changing_step():
        player.button("Back to the game").click()
    with player.changing_step():
        player.button("Undo").click()
    assert player.step == 3 and player.button("Undo").is_disabled()


def test_an_old_save_shows_the_battle_that_it_was_paused_in(player, page, tmp_path):
    load(player, aged(played([*OPENING, "done"]), tmp_path / "old.json", DIVERGENCES["refused"][0]))
    assert "Battle for West Russia" in page.locator(".battle").inner_text()
    while player.await_decision() != "noncombat-move":
        player.accept_default()
    assert "Since the save" in player.tab("Log").inner_text()
