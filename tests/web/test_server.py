"""`grandfront web` answers its own page, and nobody else."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from grandfront.protocol import MOST_BYTES

JSON = {"Content-Type": "application/json"}
DESCRIBE = '{"jsonrpc": "2.0", "id": 1, "method": "describe"}'


@contextmanager
def serving():
    command = [sys.executable, "-m", "grandfront", "web", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, urlsplit(json.loads(process.stdout.readline())["url"])
        finally:
            process.kill()


@pytest.fixture(scope="module")
def address():
    with serving() as (_, address):
        yield address


def ask(address, path="/rpc", body=None, headers=JSON):
    with closing(HTTPConnection(address.hostname, address.port, timeout=60)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def test_it_serves_the_page_on_loopback_with_a_policy_against_other_sources(address):
    status, page, headers = ask(address, "/")
    assert (address.hostname, status, page.lower().startswith(b"<!doctype html")) == ("127.0.0.1", 200, True)
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert ask(address, "/rpc.js")[2]["Content-Type"].startswith("text/javascript")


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
        ({"Content-Type": "text/plain"}, 415),
    ],
    ids=str,
)
def test_host_and_origin(address, headers, status):
    headers = JSON | {name: value.replace("PORT", str(address.port)) for name, value in headers.items()}
    assert ask(address, body=DESCRIBE, headers=headers)[0] == status
    assert ask(address, "/rpc.js", headers=headers)[0] == (403 if status == 403 else 200)


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/maps/../../server.py", "/server.py", "/maps"])
def test_only_the_files_of_the_page_are_served(address, path):
    assert ask(address, path)[0] == 404


def test_bad_messages_get_error_replies_and_the_game_carries_on(address):
    def request(method, **params):
        return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

    host = json.loads(ask(address, body=request("new_game", game="1942"))[1])["result"]["id"]
    for body, code in [("{", -32700), ("[" * 100_000, -32600), (DESCRIBE.ljust(2 * MOST_BYTES), -32600)]:
        assert json.loads(ask(address, body=body)[1])["error"]["code"] == code
    assert ask(address, body='{"jsonrpc": "2.0", "method": "describe"}')[:2] == (204, b"")
    assert json.loads(ask(address, body=request("push", id=host, action="done"))[1])["result"]["step"] == 1


def test_ctrl_c_stops_it_quietly(heeding_ctrl_c):
    with serving() as (process, address):
        assert ask(address, body=DESCRIBE)[0] == 200
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].strip() == "grandfront: interrupted"


def test_a_port_that_cannot_be_used_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in run("web", "--port", port, status=2)
    assert "--port" in run("web", "--port", "70000", status=2)
