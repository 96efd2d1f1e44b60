"""Save files: versioned JSON, by name throughout, written atomically."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from grandfront.engine.actions import Action, logged
from grandfront.engine.core_slots import foundation
from grandfront.engine.dice import Supply, read_dice, read_seed
from grandfront.engine.resuming import restore_paused
from grandfront.engine.set_up import MOST_ROUNDS, faults
from grandfront.engine.snapshot import fingerprint, restore, snapshot
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError, SaveError
from grandfront.play.checkpoints import Checkpoint, packages_of
from grandfront.play.commitment import Commitment, read_hex
from grandfront.play.origin import EarlierDice, Origin
from grandfront.rules.data.migrations import without_retired
from grandfront.rules.ruleset import Ruleset, read_request
from grandfront.support.files import TomlText, read_text, write_atomically
from grandfront.support.names import brief, whole_number
from grandfront.support.size_limits import MOST_DEPTH, is_too_deep

FORMAT = 2  # it adds `earlier_dice`; a save that has none is written in format 1
KIND = "grandfront save"
RULESETS_KEPT = 16


class Saved(NamedTuple):
    origin: Origin
    position: State
    log: list[Action]
    packages: dict[str, str]
    checkpoints: tuple[Checkpoint, ...]


def _embedded(toml: TomlText) -> dict[str, str]:
    return {"file": Path(toml.label).name, "toml": toml.text}


def rules_json(rules: Ruleset) -> dict[str, Any]:
    """A ruleset as data, with the text of each of its files, so that it needs only the installed packages."""
    request = rules.request
    variants = [
        {"name": source.name}
        | (_embedded(source.toml) if source.toml else {})
        | ({"rules": rules.selection.taken[source.name]} if source.name in request.taken else {})
        for source in request.variants
    ]
    without = [choice.name for choice in rules.selection.dropped]
    options = dict(rules.selection.given)
    game = {"based_on": request.game.name} | _embedded(rules.file.toml) if rules.file else rules.game
    return {"game": game, "variants": variants, "without": without, "options": options}


def same_rules(asked: Ruleset, saved: Ruleset) -> bool:
    return rules_json(asked) == rules_json(saved)


def rules_from_json(stored: dict[str, Any]) -> Ruleset:
    variants = [TomlText(each["file"], each["toml"]) if "toml" in each else each["name"] for each in stored["variants"]]
    game = stored["game"]
    game = TomlText(game["file"], game["toml"]) if isinstance(game, dict) else game
    request = read_request(game, variants, stored["without"], without_retired(stored["options"]), paths=False)
    request.taken = {each["name"]: each["rules"] for each in stored["variants"] if "rules" in each}
    request.saved = True
    return Ruleset(request, foundation)


class Rulesets:
    """Loads the rules of a save. Games under the same rules share them, which saves most of the cost of loading one."""

    def __init__(self) -> None:
        self._load = lru_cache(RULESETS_KEPT)(lambda text: rules_from_json(json.loads(text)))

    def __call__(self, stored: dict[str, Any]) -> Ruleset:
        return self._load(json.dumps(stored))


def _path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise SaveError(f"a save is named by a path, not {brief(path)}")
    return Path(path)


def _supply_json(supply: Supply) -> dict[str, Any]:
    """A seed is text, since it is too large for some JSON readers."""
    added = {"added_dice": supply.added} if supply.added else {}
    return {"seed": None if supply.seed is None else str(supply.seed), "dice": list(supply.supplied), **added}


def to_text(saved: Saved) -> str:
    rules, origin = saved.position.rules, saved.origin
    document = {
        "kind": KIND,
        "format": FORMAT if origin.earlier else 1,
        "packages": saved.packages,
        "rules": rules_json(rules),
        **_supply_json(origin.supply),
        "max_rounds": origin.max_rounds,
        "start": snapshot(origin.start),
        "position": snapshot(saved.position),
        "log": saved.log,
    }
    if origin.commitment:
        document["commitment"], document["salt"] = origin.commitment
    if origin.earlier:
        document["earlier_dice"] = [{"until": until, **_supply_json(supply)} for until, supply in origin.earlier]
    # Where these very rules wrote the save that was opened, they play its log to the same position.
    kept = [*saved.checkpoints[:-1], *(last for last in saved.checkpoints[-1:] if last.parting or last.is_foreign)]
    if kept:
        document["checkpoints"] = [
            {"step": each.step, "packages": each.packages, "position": snapshot(each.position)} for each in kept
        ]
    return json.dumps(document | {"checksum": fingerprint(document)}) + "\n"


def write(path: Any, saved: Saved) -> None:
    write_atomically(_path(path), to_text(saved).encode(), SaveError)


@contextmanager
def damaged_if_failing(path: Any) -> Iterator[None]:
    """A save may be wrong in any way at all, so whatever it makes go wrong is reported against the file."""
    try:
        yield
    except GrandfrontError as failure:
        raise SaveError(f"{path}: {failure}") from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as failure:
        raise SaveError(f"{path}: the save is damaged: {type(failure).__name__}: {brief(str(failure))}") from failure


def _package_trouble(packages: dict[str, str]) -> str:
    """Why rules that were saved may fail to load here."""
    absent, other = [], []
    for name, version in packages.items():
        try:
            if (installed := metadata.version(name)) != version:
                other.append(f"{name} {version} (here {installed})")
        except metadata.PackageNotFoundError:
            absent.append(f"{name} {version}")
    if absent:
        return f"it needs the package {' and '.join(absent)}, which is not installed: "
    return f"it was written with {' and '.join(other)}: " if other else ""


def _checked(text: str) -> dict[str, Any]:
    if is_too_deep(text):
        raise SaveError(f"the save is damaged: it is nested more than {MOST_DEPTH} levels deep")
    try:
        document = json.loads(text)
    except ValueError as failure:
        raise SaveError(f"the save is damaged or cut short; it is not valid JSON: {failure}") from None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise SaveError("this is not a grandfront save")
    if whole_number(document.get("format"), "the save's format", 1) > FORMAT:
        raise SaveError(f"save format {document['format']} is newer than this grandfront reads; upgrade grandfront")
    if document.pop("checksum", None) != fingerprint(document):
        raise SaveError("the save is damaged or was edited: its checksum does not match its content")
    return document


def _read_packages(stored: dict[str, str]) -> dict[str, str]:
    if not all(text.isprintable() for pair in stored.items() for text in pair):
        raise SaveError("the save is damaged: its packages are not names with versions")
    return stored


def _read_supply(start: State, stored: dict[str, Any]) -> Supply:
    seed = None if stored["seed"] is None else read_seed(stored["seed"])
    dice = read_dice(stored["dice"], start.world.die)
    added = whole_number(stored.get("added_dice", 0), "the number of added dice", 0, len(dice))
    return Supply(seed, dice, start["supplied_dice_used"], added)


def _read_earlier_dice(start: State, stored: list[dict[str, Any]], actions: int) -> Iterator[EarlierDice]:
    until = -1
    for each in stored:
        until = whole_number(each["until"], "the last action of earlier dice", until + 1, actions)
        yield EarlierDice(until, _read_supply(start, each))


def _read_commitment(document: dict[str, Any]) -> Commitment | None:
    """It is kept as it was written, even if it is wrong, for `verify` to judge."""
    if "commitment" not in document:
        return None
    return Commitment(read_hex(document["commitment"], "the commitment"), read_hex(document["salt"], "the salt"))


def restored(rules: Ruleset, stored: dict[str, Any], packages: dict[str, str]) -> State:
    return (restore if packages == packages_of(rules) else restore_paused)(rules, stored)


def _read_position(rules: Ruleset, stored: dict[str, Any], packages: dict[str, str]) -> State:
    position = restored(rules, stored, packages)
    if found := faults(position):
        raise SaveError(f"the saved position is impossible: {found[0]}")
    return position


def _read_checkpoints(rules: Ruleset, stored: list[dict[str, Any]], actions: int) -> Iterator[Checkpoint]:
    step = 0
    for each in stored:
        step = whole_number(each["step"], "a checkpoint's step", step, actions)
        packages = _read_packages(each["packages"])
        yield Checkpoint(step, _read_position(rules, each["position"], packages), packages)


def read(path: Any) -> Saved:
    return from_text(read_text(_path(path), SaveError), path)


def from_text(text: str, label: Any, load_rules: Callable[[Any], Ruleset] = rules_from_json) -> Saved:
    with damaged_if_failing(label):
        document = _checked(text)
        try:
            rules = load_rules(document["rules"])
        except GrandfrontError as failure:
            raise SaveError(f"{_package_trouble(document['packages'])}{failure}") from None
        packages = _read_packages(document["packages"])
        start = restored(rules, document["start"], packages)  # a sampled game may start in mid-battle
        position, supply = _read_position(rules, document["position"], packages), _read_supply(start, document)
        max_rounds = whole_number(document["max_rounds"], "max_rounds", 1, MOST_ROUNDS)
        log = [logged(action) for action in document["log"]]
        checkpoints = tuple(_read_checkpoints(rules, document.get("checkpoints", []), len(log)))
        earlier = tuple(_read_earlier_dice(start, document.get("earlier_dice", []), len(log)))
        origin = Origin(start, supply, max_rounds, earlier, _read_commitment(document))
        return Saved(origin, position, log, packages, checkpoints)
