"""How each command's result is told. Each module has its `title`, `summary`, `figures` and the `rows` of its CSV."""

from types import ModuleType

from grandfront.lab.reports.commands import balance, bench, compare, duel, match, rank, simulate, sweep
from grandfront.lab.reports.parts import Result

_MODULES = {
    module.__name__.rpartition(".")[2]: module
    for module in (balance, bench, compare, duel, match, rank, simulate, sweep)
}


def telling(result: Result) -> ModuleType:
    return _MODULES[result["command"]]
