"""Nothing is lost in silence: not by a change of rules on the start screen, nor by a dropped connection."""

import pytest

from web.player import Player

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def test_options_outlast_a_variant_and_a_change_of_game_or_are_named(player, page, site_board):
    player.choose_rules("revised", ["wonder-weapons", "simple-flak-subs"])
    page.locator("summary", has_text="Options").click()
    page.locator("input[name='revised:bid']").fill("UK:6")
    page.locator("input[name='revised:low_luck']").check()
    page.locator("input[name='wonder-weapons:atomic_ignores_cap']").check()
    page.locator("input[value=wonder-weapons]").uncheck()
    expect(page.locator(".left-out")).to_have_text("Left out, as not in these rules: the option Atomic ignores cap.")
    expect(page.locator("input[name='revised:bid']")).to_have_value("UK:6")
    expect(page.locator("input[name='revised:low_luck']")).to_be_checked()

    player.choose_rules("1942")
    player.start("all")
    assert site_board.call("describe", id=page.url.partition("=")[2])["request"] == {
        "game": "1942",
        "variants": ["simple-flak-subs"],
        "without": [],
        "options": {"1942:bid": {"UK": 6}, "1942:low_luck": True},
    }


@pytest.fixture
def tab(window):
    """Unlike `page`, it may have failed requests on its console."""
    faults = []
    with window.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error.stack))
        yield page
        page.unroute_all(behavior="ignoreErrors")
    assert not faults


def test_a_game_goes_on_after_a_dropped_connection_and_nothing_is_played_twice(tab, site_board):
    host = site_board.call("new_game", game="1942", seed=1, bots={"Axis": "greedy"})["id"]
    player, notice = Player(tab), tab.get_by_text("The server does not answer")

    def cut():
        tab.route("**/rpc", lambda route: route.abort())

    def mend():
        expect(notice).to_be_visible()
        tab.unroute("**/rpc")
        expect(notice).to_be_hidden()

    def lose_the_reply(method):
        def handle(route):
            if not lost and f'"{method}"' in route.request.post_data:
                lost.append(route.fetch())
                route.abort()
            else:
                route.fallback()

        lost = []
        tab.route("**/rpc", handle)
        return lost

    cut()  # while the page opens
    tab.goto(f"{site_board.url}#game={host}")
    mend()
    player.await_decision("purchase")

    cut()  # before an action has left
    player.type_action("done")
    mend()
    player.await_decision("combat-move")

    lost = lose_the_reply("push")
    player.type_action("done")
    player.await_decision("noncombat-move")
    assert lost
    assert site_board.call("status", id=host)["step"] == 2

    lost = lose_the_reply("bot")
    player.type_action("done")
    tab.wait_for_function("() => document.querySelector('.game').dataset.step > 4")
    assert lost
