"""Holds Cython to the contracts in pyproject.toml. import-linter sees no import by a Cython module, nor any of one."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]
CONTRACTS = [contract for contract in SETTINGS["contracts"] if contract["type"] in ("layers", "forbidden")]
STATEMENT = re.compile(r"^ *(?:from +([\w.]+) +)?c?import +(\([^)]*\)|.*)", re.MULTILINE)


def imported_by(module, text):
    """The full name of each thing that the text imports or cimports."""
    for origin, names in STATEMENT.findall(re.sub("#.*", "", text)):
        if dots := len(origin) - len(origin.lstrip(".")):
            origin = ".".join([*module.split(".")[:-dots], origin[dots:]]).rstrip(".")
        for name in re.findall(r"([\w.*]+)(?: +as +\w+)?", names):
            yield f"{origin}.{name}".lstrip(".")


def within(name, package):
    return f"{name}.".startswith(f"{package}.")


def breaks(contract, module, imported):
    if contract["type"] == "forbidden":
        applies = any(within(module, each) for each in contract["source_modules"])
        return applies and any(within(imported, each) for each in contract["forbidden_modules"])
    (container,) = contract["containers"]
    if not (within(module, container) and within(imported, container)) or module == f"{container}.__init__":
        return False
    depths = {name.strip(): depth for depth, layer in enumerate(contract["layers"]) for name in layer.split("|")}
    ours, theirs = (name.removeprefix(f"{container}.").partition(".")[0] for name in (module, imported))
    if ours not in depths:
        return True
    return ours != theirs and theirs in depths and depths[theirs] <= depths[ours]


@pytest.fixture(scope="module")
def imports():
    return [
        (module, imported)
        for root in (ROOT / "core", *ROOT.glob("ext/*/"), *ROOT.glob("plugins/*/src"))
        for path in root.rglob("*.p*")
        if path.suffix in (".py", ".pyx", ".pxd")
        for module in [".".join(path.relative_to(root).with_suffix("").parts)]
        for imported in imported_by(module, path.read_text(encoding="utf-8"))
    ]


@pytest.mark.parametrize("contract", CONTRACTS, ids=lambda contract: contract["name"])
def test_every_import_keeps_the_contract(contract, imports):
    assert [pair for pair in imports if breaks(contract, *pair)] == []


@pytest.mark.parametrize(
    ("module", "statement", "broken"),
    [
        ("grandfront.engine.a", "from grandfront.kernels.dice cimport b", False),
        ("grandfront.kernels.dice.a", "from grandfront.engine.b cimport C", True),
        ("grandfront.kernels.dice.a", "    cimport grandfront.engine.b as c", True),
        ("grandfront.kernels.dice.a", "from grandfront import (\n    errors,  # low\n    engine,\n)", True),
        ("grandfront.kernels.support.a", "from ..graph cimport b", True),
        ("grandfront.kernels.battle.a", "from grandfront.kernels.position.b cimport C", True),
        ("grandfront_flames.a", "from grandfront.engine.state import State", True),
    ],
)
def test_a_breach_is_noticed(module, statement, broken):
    imported = list(imported_by(module, statement))
    assert any(breaks(contract, module, name) for contract in CONTRACTS for name in imported) == broken
