"""The keywords of the odds calculator, and how their values are read."""

import math
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from grandfront.engine.dice import MOST_SEED
from grandfront.errors import GrandfrontError, UnknownName
from grandfront.odds.budget import Budget
from grandfront.odds.solvers.policy import Leaving
from grandfront.rules.battle.order_of_loss import USUAL_ORDERS, Orders
from grandfront.rules.world import World
from grandfront.support.names import MOST_UNITS, Names, brief, listed, whole_number

if TYPE_CHECKING:
    from threading import Event

MOST_TRIALS = 1_000_000_000

Army = str | Mapping[str, int] | Mapping[str, str | Mapping[str, int]]
NameList = str | Iterable[str] | None
Techs = NameList | Mapping[str, NameList]


class PlayKeywords(TypedDict, total=False):
    """What the players do, and how the answer is found."""

    attack_order: NameList
    defend_order: NameList
    keep_land: bool
    attack_submerge: str | bool | None
    defend_submerge: str | bool | None
    retreat_after: int | None
    retreat_below: int | None
    retreat_air_only: bool
    retreat_chance: float | str | None
    low_luck: bool | None
    trials: int | None
    seed: int | None
    threads: int


class Keywords(PlayKeywords, total=False):
    attacker: str | None
    defender: str | None
    where: str | None
    round: int | None
    attack_tech: Techs
    defend_tech: Techs
    bombard: Army | None
    amphibious: bool
    raid: bool
    waves: Iterable[Army | Mapping[str, Any]] | None


PLAY_KEYWORDS, KEYWORDS = frozenset(PlayKeywords.__annotations__), frozenset(Keywords.__annotations__)
# Those that a wave may have of its own.
ATTACKERS_KEYWORDS = frozenset(
    {"attacker", "bombard", "amphibious", "keep_land"}
    | {key for key in KEYWORDS if key.startswith(("attack_", "retreat_"))}
)
SWITCHES = frozenset({"amphibious", "raid", "keep_land", "retreat_air_only", "low_luck"})

_LEAVING = Names(
    "submerging policy", {"never": Leaving.NEVER, "always": Leaving.AT_ONCE, "against-air": Leaving.WHEN_ENEMY_FLIES}
)


class UnknownKeyword(UnknownName, TypeError):
    pass


class Policy(NamedTuple):
    """What the odds assume at each choice. `pooled` is None for dice as the ruleset has them."""

    orders: Orders = USUAL_ORDERS
    pooled: bool | None = None
    leaving: tuple[int, int] = (Leaving.NEVER, Leaving.NEVER)
    retreat_after: int = 0
    retreat_below: int = 0
    retreat_air_only: bool = False
    retreat_chance: float = 0


class Sampling(NamedTuple):
    """`trials` is None unless sampling was asked for. Once `stop` is set, the answer is no longer wanted."""

    trials: int | None = None
    seed: int | None = None
    threads: int = 1
    stop: "Event | None" = None
    budget: Budget | None = None  # what the battles of one call share


UNASKED = Sampling()


def check_keywords(given: Mapping[str, Any], known: Collection[str], where: str = "keyword") -> None:
    for key in given:
        if key not in known:
            names = Names(where, dict.fromkeys(sorted(known)))
            raise UnknownKeyword(f"unknown {where} {brief(key)}.{names.hint(str(key))}", names.suggest(str(key)))


def rereadable(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """With a list for each iterator, which the first battle or wave would use up. Techs may be listed by power."""

    def kept(value: Any) -> Any:
        return list(value) if hasattr(value, "__next__") else value

    def holds_one(mapping: Mapping[Any, Any]) -> bool:
        return any(hasattr(each, "__next__") for each in mapping.values())

    return {
        key: {name: kept(each) for name, each in value.items()}
        if isinstance(value, Mapping) and holds_one(value)
        else kept(value)
        for key, value in keywords.items()
    }


def blame(failure: GrandfrontError, part: str) -> None:
    """Say in an error which part of the question is at fault. It keeps its class and its suggestions."""
    failure.args = (f"{part}: {failure}", *failure.args[1:])


@contextmanager
def naming(part: str) -> Iterator[None]:
    try:
        yield
    except GrandfrontError as failure:
        blame(failure, part)
        raise


def switch(keywords: Mapping[str, Any], key: str) -> bool:
    value = keywords.get(key, False)
    if not isinstance(value, bool):
        raise GrandfrontError(f"{key} must be true or false, not {brief(value)}")
    return value


def read_chance(value: Any, what: str) -> float:
    """From a fraction, or from text such as "0.9" or "90%"."""
    chance = math.nan
    if isinstance(value, str):
        number = r"(?:[0-9]{1,20}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:[eE][+-]?[0-9]{1,3})?"
        if typed := re.fullmatch(rf"\s*({number})\s*(%?)\s*", value):
            chance = float(typed[1].replace(",", ".")) / (100 if typed[2] else 1)
    elif not isinstance(value, bool) and hasattr(type(value), "__float__"):
        with suppress(TypeError, ValueError, OverflowError):
            chance = float(value)
    if not 0 <= chance <= 1:
        raise GrandfrontError(f"{what} must be from 0 to 1, or a percentage such as '90%', not {brief(value)}")
    return chance


def _count(keywords: Mapping[str, Any], key: str, most: int) -> int:
    return 0 if keywords.get(key) is None else whole_number(keywords[key], key, 1, most)


def _leaving(value: Any) -> int:
    return _LEAVING("always" if value is True else "never" if value is None or value is False else value)


def read_policy(world: World, keywords: Mapping[str, Any]) -> Policy:
    attack, defend = (
        tuple(map(world.unit_type, listed(keywords.get(key), "an order of loss")))
        for key in ("attack_order", "defend_order")
    )
    chance = keywords.get("retreat_chance")
    return Policy(
        Orders(attack, defend, switch(keywords, "keep_land")),
        None if keywords.get("low_luck") is None else switch(keywords, "low_luck"),
        (_leaving(keywords.get("attack_submerge")), _leaving(keywords.get("defend_submerge"))),
        _count(keywords, "retreat_after", 100),
        _count(keywords, "retreat_below", MOST_UNITS + 1),
        switch(keywords, "retreat_air_only"),
        0 if chance is None else read_chance(chance, "retreat_chance"),
    )


def take_sampling(keywords: dict[str, Any]) -> Sampling:
    """Read the keywords for sampling, and remove them."""
    trials, seed, threads = keywords.pop("trials", None), keywords.pop("seed", None), keywords.pop("threads", 1)
    if trials is None and seed is None and threads.__class__ is int and threads == 1:
        return UNASKED
    if isinstance(trials, str) and re.fullmatch(r"\s*[1-9][0-9]{0,2}(?:[,_\s][0-9]{3})+\s*", trials):
        trials = re.sub(r"\D", "", trials)  # "20,000", as the results print it
    return Sampling(
        None if trials is None else whole_number(trials, "trials", 1, MOST_TRIALS),
        None if seed is None else whole_number(seed, "the seed", 0, MOST_SEED),
        min(whole_number(threads, "threads", 1, 256), 2 * (os.cpu_count() or 1)),
    )
