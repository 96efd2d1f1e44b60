"""Data that follows from other data. It is worked out last, so that it follows a variant's changes too."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.data.schema import Path


class DataFault(RulesError):
    """Raised by a derivation. The error that the user sees names the file that set the key."""

    def __init__(self, key: Path, problem: str) -> None:
        super().__init__(problem)
        self.key = key


Fault = Callable[[Path, str], RulesError]


def _copy_traits(tree: dict[str, Any], name: str, fault: Fault) -> None:
    entry = tree["powers"][name]
    model = tree["powers"][entry["like"]]
    if model.get("like"):
        raise fault(("powers", name, "like"), f"{entry['like']} is itself like another power")
    theirs, own = model.get("units", {}), entry.get("units", {})
    entry["units"] = {kind: theirs.get(kind, {}) | own.get(kind, {}) for kind in theirs | own}


def _take_over(tree: dict[str, Any], heir: str) -> None:
    spaces = tree["spaces"]
    for name in tree["powers"][heir]["takes_over"]:
        former = spaces[name].get("owner")
        if tree["powers"][heir].get("plays_with") not in (None, former):
            continue  # a partner splits off from its senior, and takes nothing from anyone else
        spaces[name]["owner"] = heir
        for place in (name, *(near for near in spaces[name].get("neighbours", ()) if spaces[near]["kind"] == "sea")):
            armies = dict(spaces[place].get("units", {}))
            if former in armies:
                army = Counter(armies.pop(former))
                spaces[place]["units"] = armies | {heir: dict(army + Counter(armies.get(heir, {})))}


def derive(tree: dict[str, Any], fault: Fault) -> None:
    for name, entry in tree["powers"].items():
        if entry.get("like"):
            _copy_traits(tree, name, fault)
        if entry.get("takes_over"):
            _take_over(tree, name)
        for other in entry.get("at_war_with", ()):
            theirs = tree["powers"][other]
            if theirs["side"] == entry["side"]:
                raise fault(("powers", name, "at_war_with"), f"{other} is on the same side")
    for name, entry in tree["stats"].items():
        if unknown := [stat for stat in entry.get("best_of", ()) if stat not in tree["stats"]]:
            raise fault(("stats", name, "best_of"), f"there is no stat {unknown[0]!r}")
    for name, entry in tree["units"].items():
        if isinstance(model := entry.get("like"), str) and tree["units"][model].get("like"):
            raise fault(("units", name, "like"), f"{model} is itself like another unit")
        basis = entry["premium_over"][0] if entry.get("premium_over") else None
        if basis and tree["units"][basis].get("premium_over"):
            raise fault(("units", name, "premium_over"), f"{basis} is itself priced by a premium")
