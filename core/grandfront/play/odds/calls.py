"""Reads a question to the calculator, and sends it to the part that answers it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, Any

from grandfront.errors import GrandfrontError
from grandfront.play.state import State
from grandfront.rules.names import MOST_UNITS, brief
from grandfront.rules.odds.evaluation import evaluate
from grandfront.rules.odds.forces import Belligerent
from grandfront.rules.odds.keywords import (
    KEYWORDS,
    Sampling,
    blame,
    check_keywords,
    read_chance,
    read_policy,
    take_sampling,
)
from grandfront.rules.odds.result import Odds
from grandfront.rules.odds.setting import setting_for
from grandfront.rules.odds.workers import share_out
from grandfront.rules.world import Power, UnitType

if TYPE_CHECKING:
    from grandfront.rules.odds.cheapest import Bill, CheapestArmy

MOST_BATTLES = 100_000


def _pose(
    board: State, attack: Any, defend: Any, keywords: dict[str, Any], later: Sampling | None
) -> Callable[[Sampling], Odds]:
    """Check a question, and return what answers it. A raid meets its target as `board` has it.

    One that is to be answered `later` holds no compiled battle and no position, since a batch could not keep them all.
    """
    waves = keywords.pop("waves", None)
    setting = setting_for(board.rules, keywords)
    if setting.raid:
        from grandfront.play.odds.raids import check_trials, staged_raid

        if waves:
            raise GrandfrontError("a raid has no waves")
        staged = staged_raid(board, setting, attack, defend)
        if later is None:
            return staged
        check_trials(later)
        return lambda sampling: staged_raid(board, setting, attack, defend)(sampling)
    if waves is not None:
        from grandfront.rules.odds.waves import Assault

        return Assault(board.rules, attack, defend, waves, keywords).odds
    attackers, defenders = setting.attacker.read(attack), setting.defender.read(defend)
    if later:
        setting.muster([*attackers, *defenders])
    return lambda sampling: evaluate(setting.battle(attackers, defenders), sampling)


def odds(board: State, attack: Any, defend: Any, keywords: dict[str, Any]) -> Odds:
    sampling = take_sampling(keywords)
    return _pose(board, attack, defend, keywords, None)(sampling)


def odds_at(known: State, space: Any, attack: Any, keywords: dict[str, Any]) -> Odds:
    from grandfront.play.odds import live

    return live.odds_at(known, space, attack, keywords.pop("attacker"), keywords.pop("raid"), keywords)


def _described(battle: Any) -> dict[str, Any]:
    if isinstance(battle, Mapping):
        check_keywords(battle, KEYWORDS - {"threads"} | {"attack", "defend"})
        if "attack" not in battle or "defend" not in battle:
            raise GrandfrontError("it needs both `attack` and `defend`")
        return dict(battle)
    if isinstance(battle, str) or not isinstance(battle, Sequence) or len(battle) != 2:
        raise GrandfrontError(f"a battle is a pair of armies or a mapping, not {brief(battle)}")
    return {"attack": battle[0], "defend": battle[1]}


def batch(
    board: State, battles: Any, keywords: dict[str, Any], label: Callable[[int], str] | None = None
) -> list[Odds]:
    """`label` names a battle, by its index, in an error."""
    if isinstance(battles, str | Mapping) or not isinstance(battles, Iterable):
        raise GrandfrontError(f"battles must be a list, not {brief(battles)}")
    given = list(islice(battles, MOST_BATTLES + 1))
    if len(given) > MOST_BATTLES:
        raise GrandfrontError(f"a batch may hold at most {MOST_BATTLES:,} battles")
    check_keywords(keywords, KEYWORDS)
    # A keyword's iterator would be used up by the first battle.
    keywords = {key: list(value) if hasattr(value, "__next__") else value for key, value in keywords.items()}
    # A fault in a shared keyword is no one battle's.
    read_policy(board.world, keywords)
    threads = take_sampling(dict(keywords)).threads
    keywords.pop("threads", None)
    stop = Event()
    results: list[Any] = []  # each question, until its answer takes its place
    for index, battle in enumerate(given):
        try:
            asked = keywords | _described(battle)
            trials, seed, _, _ = take_sampling(asked)
            sampling = Sampling(trials, seed, 1, stop)
            answer = _pose(board, asked.pop("attack"), asked.pop("defend"), asked, sampling)
        except GrandfrontError as failure:
            blame(failure, label(index) if label else f"battles[{index}]")
            raise
        results.append((answer, sampling))

    def solve(job: int, _worker: int) -> None:
        answer, sampling = results[job]
        results[job] = answer(sampling)

    share_out(len(results), threads, solve, stop)
    return results


def cheapest_army(
    board: State, defend: Any, chance: Any, units: Any, attack: Any, keywords: dict[str, Any]
) -> "CheapestArmy":
    from grandfront.rules.odds.cheapest import Search

    check_keywords(keywords, KEYWORDS - {"raid", "waves"})
    sampling = take_sampling(keywords)
    setting = setting_for(board.rules, {"keep_land": True} | keywords)
    bill = _bill_for(board, setting.attacker) if board.rules.handlers.get("bill") else None
    on_sale = _on_sale(board, setting.attacker.power) if board.rules.handlers.get("purchase-limits") else {}
    return Search(setting, defend, attack, units, read_chance(chance, "chance"), sampling, bill, on_sale).run()


def _on_sale(board: State, buyer: Power | None) -> dict[UnitType, int]:
    """The most of each type that a power may buy at the start. With none named, what most of the powers may."""
    from statistics import median_low  # it is slow to import, and `odds` has no use for it

    powers = [buyer] if buyer else [power for power in board.world.powers if not power.side.neutral]
    limits = [board.gather("purchase-limits", power) for power in powers]
    return {
        kind: max(
            0, median_low(min((each.most for each in own if each.kind is kind), default=MOST_UNITS) for own in limits)
        )
        for kind in board.world.unit_types
    }


def _bill_for(board: State, buyer: Belligerent) -> "Bill":
    """The rules' say on a purchase. With no power named it is the dearest, which leaves out national discounts."""
    state, techs = board.copy(), buyer.table.techs
    able = [power for power in state.world.powers if not any(tech.barred_for(power) for tech in techs)]
    powers = [buyer.power] if buyer.power else able or state.world.powers
    for power in powers:
        for tech in techs:
            state.grant_tech(power, tech)
    return lambda listed, army: max(state.refine("bill", listed, power, army) for power in powers)
