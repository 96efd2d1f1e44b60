"""No move is lost to a restart, a full store, another game or an old save."""

import pytest

import grandfront
from old_saves import DIVERGENCES, NEXT, OPENING, aged, played
from web.player import Player

FULL = """
const setItem = Storage.prototype.setItem;
Storage.prototype.setItem = function (key, value) {
  if (window.isFull) throw new DOMException("full", "QuotaExceededError");
  setItem.call(this, key, value);
};
"""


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


def test_with_storage_full_the_page_says_so_and_outlasts_a_restart_by_itself(restartable, tmp_path):
    player, restart = restartable
    page = player.page
    page.evaluate(f"() => {{ {FULL} }}")
    player.choose_rules("1942")
    player.start(["USSR"], seed=7)
    page.evaluate("window.isFull = true")
    play(player, *OPENING)
    assert "cannot store" in page.locator(".unstored").inner_text()
    assert page.evaluate("localStorage['grandfront-save']") is None  # it would lead back to an earlier position
    restart()
    assert grandfront.open_game(save(player, tmp_path)).digest() == played().digest()
    page.evaluate("window.isFull = false")
    play(player, NEXT)
    assert not page.locator(".unstored").is_visible()
    restart()
    page.reload()
    player.await_decision("combat-move")
    assert player.step == 4


def test_a_game_is_played_where_storage_is_forbidden(window, site):
    with window.new_page() as page:
        page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('no'); } })")
        page.goto(site)
        (player := Player(page)).start(["USSR"])
        play(player, "buy 1 tank")
        assert "cannot store" in page.locator(".unstored").inner_text()


def test_an_unsaved_game_ends_only_with_leave(player, page, tmp_path):
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.dismiss()))
    player.start(["USSR"])
    play(player, "buy 1 tank")
    page.reload()
    player.button("New or load").click()
    player.button("Start the game").click()
    played().save(other := tmp_path / "other.json")
    player.upload("Load a saved game…", other)
    player.button("Continue the game").click()
    player.button("Back to the game").click()
    assert player.step == 1 and ["not saved" in warning for warning in warnings] == [True, True]

    player.button("New or load").click()
    assert len(grandfront.open_game(save(player, tmp_path, "Save it first")).log) == 1
    page.locator(".unsaved").wait_for(state="hidden")
    load(player, other)
    assert (player.step, len(warnings)) == (3, 2)


def test_a_second_tab_warns_before_it_ends_the_first_ones_game(player, page, window, site):
    with window.new_page() as second:
        second.goto(site)
        Player(second).choose_rules("revised")
        player.start(["USSR"])
        play(player, "buy 1 tank")
        warnings = []
        second.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.dismiss()))
        Player(second).button("Start the game").click()
        assert "not saved" in warnings[0]
    play(player, "done")
    assert player.step == 2


def test_a_kept_game_that_cannot_be_opened_says_why_and_can_be_saved(page, site, tmp_path):
    page.goto(site)
    stored = {"grandfront-game": '{"host": "h", "spectator": "s"}', "grandfront-save": '{"host": "h", "save": "[]"}'}
    page.evaluate("stored => { Object.assign(localStorage, stored); }", stored)
    page.reload()
    assert "not a grandfront save" in page.locator(".start-screen > .error").inner_text()
    assert save(Player(page), tmp_path, "Save it first").read_text() == "[]"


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
    page.evaluate(
        "async () => (await import('./rpc.js')).call('close', {id: JSON.parse(localStorage['grandfront-game']).host})"
    )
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
