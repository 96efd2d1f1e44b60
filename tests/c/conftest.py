import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from grandfront import GrandfrontError
from grandfront_c import toolchain
from grandfront_c.library import build

HERE = Path(__file__).parent


def cannot_run(reason):
    (pytest.fail if os.environ.get("GRANDFRONT_REQUIRE_TOOLS") == "1" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def tool():
    """Find a program, or skip the test."""

    def tool(name):
        if not (found := shutil.which(name)):
            cannot_run(f"{name} is not installed")
        return found

    return tool


@pytest.fixture(scope="session")
def cc(tool):
    compiler = tool("cc")
    return lambda *arguments: subprocess.run([compiler, "-Wall", "-Werror", *arguments], check=True)


@pytest.fixture(scope="session")
def embeddable():
    try:
        toolchain.python_headers()
        toolchain.libpython()
    except GrandfrontError as failure:
        cannot_run(str(failure))


@pytest.fixture(scope="session")
def library(cc, embeddable, tmp_path_factory):
    return build(tmp_path_factory.mktemp("library") / "a folder, with spaces")[0]


@pytest.fixture(scope="session")
def host_program(cc, library, tmp_path_factory):
    program = tmp_path_factory.mktemp("host") / "host"
    cc(HERE / "host.c", f"-I{library.parent}", "-pthread", "-ldl", "-o", program)
    return program


class Host:
    """A running host.c."""

    def __init__(self, process):
        self.process = process

    def at_once(self, *commands):
        self.process.stdin.write("\t".join(commands).encode(errors="surrogateescape") + b"\n")
        self.process.stdin.flush()
        lines = [self.process.stdout.readline() for _ in commands]
        assert all(lines), f"the host has ended with status {self.process.wait()}"
        return [line.decode("ascii").removesuffix("\n") for line in lines]

    def obey(self, command):
        return self.at_once(command)[0]

    def open(self, python=sys.executable):
        return self.obey("open" if python is None else f"open {python}") == "1"

    @staticmethod
    def request(method, **params):
        return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

    def call(self, method, **params):
        return json.loads(self.obey(f"call {self.request(method, **params)}"))

    def result(self, method, **params):
        reply = self.call(method, **params)
        assert "result" in reply, reply
        return reply["result"]


@pytest.fixture
def start(host_program, library, tmp_path):
    """Start a host, with more environment variables. It must live to the end of its input, and print nothing more."""
    processes = []

    def start(**variables):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen([host_program, library], cwd=tmp_path, env=os.environ | variables, **pipes)
        processes.append(stack.enter_context(process))
        return Host(process)

    with ExitStack() as stack:
        yield start
        for process in processes:
            assert (process.communicate()[0], process.returncode) == (b"", 0)


@pytest.fixture
def host(start):
    """One that is open."""
    host = start()
    assert host.open()
    return host
