"""A real `grandfront web`, and a real browser to use it with."""

import json
import os
import shutil
from contextlib import closing
from importlib.util import find_spec

import pytest

import grandfront
from web.player import Player
from web.serving import Board

# Without these the browser calls home.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def require(found, what):
    if not found:
        stop = pytest.fail if os.environ.get("GRANDFRONT_REQUIRE_TOOLS") == "1" else pytest.skip
        stop(f"the browser tests need {what}")


@pytest.fixture(autouse=True)
def _own_data_folder(monkeypatch, tmp_path):
    """In case a test starts a board without --store."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def serving(folder, *flags):
    require(find_spec("starlette") and find_spec("uvicorn"), "the extra grandfront[web]")
    return closing(Board(folder / "games.sqlite", *flags))


@pytest.fixture(scope="session")
def site_board(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site")) as board:
        yield board


@pytest.fixture(scope="session")
def site(site_board):
    return site_board.url


@pytest.fixture
def restartable(window, tmp_path):
    """A player at a server of their own, and a function that kills that and starts another on its port."""
    with serving(tmp_path) as board, window.new_page() as page:
        page.goto(board.url)
        yield Player(page), board.restart


@pytest.fixture(scope="session")
def browser():
    require(shutil.which("chromium"), "chromium on the PATH")
    require(find_spec("playwright"), "the Python package playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, "--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def window(browser):
    """Tests share it, a tab each, since a window costs seconds to open."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    context.new_page()  # it would close with its last tab
    return context


@pytest.fixture
def page(window, site):
    """A blank page with empty storage. An error on its console, or a request to another origin, fails the test."""
    faults = []

    def check(request):
        if not request.url.removeprefix("blob:").startswith(site):
            faults.append(f"a request for {request.url}")

    page = window.new_page()
    page.on("request", check)
    page.on("console", lambda message: message.type == "error" and faults.append((message.text, message.location)))
    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    yield page
    if page.url.startswith(site):
        page.evaluate("localStorage.clear()")
    page.close()
    assert not faults


@pytest.fixture
def player(page, site):
    page.goto(site)
    return Player(page)


@pytest.fixture
def resume(page, site, tmp_path):
    """A player at a position, who plays both sides. It is put where 0.5 kept its game, to spare the start screen."""

    def resume(game, position, *actions, variants=()):
        started = grandfront.load(game, variants).new_game(seed=1, position=position)
        for action in actions:
            started.push(action)
        started.save(save := tmp_path / "game.json")
        people = [[power, None] for power in started.view().to_json()["powers"]]
        stored = {
            "grandfront-game": json.dumps({"host": "lost", "spectator": "lost", "players": people}),
            "grandfront-save": json.dumps({"host": "lost", "save": save.read_text(encoding="utf-8")}),
        }
        page.add_init_script(f"Object.assign(localStorage, {json.dumps(stored)})")
        page.goto(site)
        (player := Player(page)).await_board()
        return player

    return resume
