"""`grandfront serve --stdio`, as another process meets it."""

import json
import os
import subprocess
import sys

import grandfront
from grandfront.protocol import MOST_BYTES

NOISY = """
import os
print("printed on import")
RULES = [Rule("noise", "A test.", lambda rules: os.write(1, b"written by a library"))]
"""


def test_it_answers_each_line_at_once_and_outlives_bad_ones(variant, tmp_path):
    noisy = variant("noisy", NOISY)
    with subprocess.Popen(
        [sys.executable, "-m", "grandfront", "serve", "--stdio"],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site"), "LC_ALL": "C", "PYTHONUTF8": "0"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as server:

        def send(line):
            server.stdin.write(line)
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        def request(method, **params):
            return json.dumps({"jsonrpc": "2.0", "id": "é", "method": method, "params": params}, ensure_ascii=False)

        started = send(f"\ufeff{request('new_game', game='1942', seed=7, variants=[noisy])}\r\n".encode())
        digest = request("digest", id=started["result"]["id"]).encode()
        assert started["id"] == "é"
        assert send(b"\n \r\n{oops\n")["error"]["code"] == -32700
        assert send(b"\xff\xfe\n")["error"]["code"] == -32700
        for length in (MOST_BYTES + 1, MOST_BYTES + 2, 2 * MOST_BYTES + 9):
            assert "larger than 16 MB" in send(digest.ljust(length) + b"\n")["error"]["message"]
        expected = {"digest": grandfront.load("1942").new_game(7).digest()}
        assert send(digest.ljust(MOST_BYTES) + b"\r\n")["result"] == expected
        rest, printed = server.communicate(digest)  # the last line need not end
    assert (json.loads(rest)["result"], server.returncode) == (expected, 0)
    assert b"printed on import" in printed
    assert b"written by a library" in printed
