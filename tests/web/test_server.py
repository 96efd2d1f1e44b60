"""`grandfront web` answers its own page, and nobody else."""

import json
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from grandfront.protocol import MOST_BYTES
from web.serving import Board

DESCRIBE = '{"jsonrpc": "2.0", "id": 1, "method": "describe"}'


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    with closing(Board(tmp_path_factory.mktemp("local") / "games.sqlite")) as board:
        yield board


def test_it_serves_the_page_on_loopback_with_a_policy_against_other_sources(board):
    status, page, headers = board.ask("/")
    assert (urlsplit(board.url).hostname, status, page.lower().startswith(b"<!doctype html")) == (
        "127.0.0.1",
        200,
        True,
    )
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert board.ask("/rpc.js")[2]["Content-Type"].startswith("text/javascript")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://127.0.0.1:PORT"}, 200),
        ({"Host": "LOCALHOST:PORT", "Origin": "http://localhost:PORT"}, 200),
        ({"Content-Type": "application/json; charset=utf-8"}, 200),
        ({"Host": "rebound.example:PORT"}, 403),
        ({"Host": "rebound.example:PORT", "Origin": "http://rebound.example:PORT"}, 403),
        ({"Host": "127.0.0.1:PORT.example"}, 403),
        ({"Host": "127.0.0.1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-For": "192.0.2.7"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
    ids=str,
)
def test_host_and_origin(board, headers, status):
    headers = {name: value.replace("PORT", str(board.port)) for name, value in headers.items()}
    assert board.ask(body=DESCRIBE, headers=headers)[0] == status
    assert board.ask("/rpc.js", headers=headers)[0] == (403 if status == 403 else 200)


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/maps/../../server.py", "/server.py", "/maps"])
def test_only_the_files_of_the_page_are_served(board, path):
    assert board.ask(path)[0] == 404


def test_bad_messages_get_error_replies_and_the_game_carries_on(board):
    def request(method, **params):
        return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

    host = json.loads(board.ask(body=request("new_game", game="1942"))[1])["result"]["id"]
    for body, code in [("{", -32700), ("[" * 100_000, -32600), (DESCRIBE.ljust(2 * MOST_BYTES), -32600)]:
        assert json.loads(board.ask(body=body)[1])["error"]["code"] == code
    assert board.ask(body='{"jsonrpc": "2.0", "method": "describe"}')[:2] == (204, b"")
    assert json.loads(board.ask(body=request("push", id=host, action="done"))[1])["result"]["step"] == 1


def test_a_port_that_cannot_be_used_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in run("web", "--port", port, status=2)
    assert "--port" in run("web", "--port", "70000", status=2)
