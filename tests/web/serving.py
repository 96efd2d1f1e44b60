"""A real `grandfront web` on loopback, with a store of the test's own."""

import json
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


class Board:
    """With a `--public-url` it is shared, and asks for the host's key, though it still listens only on loopback."""

    def __init__(self, store, *flags):
        self.store, self.flags, self.port = store, flags, 0
        self.log = Path(f"{store}.log")
        self._start()

    def _start(self):
        command = [sys.executable, "-m", "grandfront", "web", "--port", str(self.port), "--store", self.store, "--json"]
        with self.log.open("a") as log:
            self.process = subprocess.Popen([*command, *self.flags], stdout=subprocess.PIPE, stderr=log, text=True)
        self.announced = json.loads(self.process.stdout.readline())
        self.url = self.announced["url"]
        self.port = urlsplit(self.url).port
        self.key = Path(self.announced["key_file"]).read_text().strip() if "key_file" in self.announced else None

    def close(self):
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.close()
        self._start()

    def ask(self, path="/rpc", body=None, headers=None, key=None):
        """The status, body and headers of the answer."""
        usual = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, usual | (headers or {}))
            response = connection.getresponse()
            return response.status, response.read(), response.headers

    def reply(self, method, key=None, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return json.loads(self.ask(body=json.dumps(request), key=key)[1])

    def call(self, method, **params):
        """As the host."""
        reply = self.reply(method, self.key, **params)
        assert "result" in reply, reply
        return reply["result"]
