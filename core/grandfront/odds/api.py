"""Reads a question to the calculator, and sends it to the part that answers it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple

from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.odds import budget
from grandfront.odds.armies import Belligerent, Force
from grandfront.odds.dispatch import EXACT_WORK, evaluate, steps_a_trial
from grandfront.odds.idle_options import Idle, refuse
from grandfront.odds.options import (
    ATTACKERS_KEYWORDS,
    KEYWORDS,
    Sampling,
    blame,
    check_keywords,
    naming,
    read_chance,
    read_policy,
    take_sampling,
)
from grandfront.odds.result import Odds
from grandfront.odds.scenario import Setting, setting_for
from grandfront.odds.threads import share_out
from grandfront.rules.battle.steps import Cell
from grandfront.rules.world import Power, UnitType
from grandfront.support.names import MOST_UNITS, brief

if TYPE_CHECKING:
    from grandfront.odds.cheapest import Bill, CheapestArmy

MOST_BATTLES = 100_000
SOLVING_STEPS = 60  # for each pair of units that meet
WAVE_STEPS = 100_000


class Question(NamedTuple):
    """One that has been checked. It holds no compiled battle and no position, since a batch could not keep them all."""

    answer: Callable[[Sampling], Odds]
    idle: Idle
    steps: int  # about the least work that it can take


def _review(
    board: State, setting: Setting, kind: str, attackers: Collection[Cell], defenders: Collection[Cell]
) -> Idle:
    """Refuse a battle that could not be fought, and return the keywords that change nothing."""
    opposed, idle = setting.review(kind, attackers, defenders)
    space = setting.space
    if space and space.impassable and not (board["owner", space] or board.units(space)):  # a rule may have opened it
        raise GrandfrontError(f"{space} is impassable, so no battle is fought there; give another `where`, or none")
    for one, other in opposed:
        if other in board.friends(one):
            who = "itself" if one is other else f"its ally, {other}"
            raise GrandfrontError(f"{one} cannot attack {who}; name powers that are on opposite sides")
    return idle


def _least_steps(attackers: Force, defenders: Force) -> int:
    """Of an exact answer, or of giving up on one."""
    fewer = min(sum(attackers.values()), sum(defenders.values()))
    return min(SOLVING_STEPS * fewer * fewer, EXACT_WORK // budget.MULTIPLICATIONS_A_STEP)


def _pose_raid(board: State, setting: Setting, attack: Any, defend: Any, sampling: Sampling) -> Question:
    from grandfront.odds.raids import check_trials, heeds_techs, raid_odds, staged_raid

    check_trials(sampling)
    battle = staged_raid(board, setting, attack, defend)[1]
    sides = ([cell for cell in battle.arena.cells if cell.side == side] for side in (0, 1))
    idle = dict(setting.review("raid", *sides).idle)
    for side, key in ((setting.attacker, "attack_tech"), (setting.defender, "defend_tech")):
        if key in idle and heeds_techs(board, setting, attack, defend, side):
            del idle[key]
    return Question(
        lambda sampling: raid_odds(*staged_raid(board, setting, attack, defend), sampling),
        idle,
        3 * budget.position_steps(sum(battle.counts)) + (sampling.trials or 0) * steps_a_trial(battle),
    )


def _pose_waves(board: State, attack: Any, defend: Any, waves: Any, keywords: dict[str, Any], trials: int) -> Question:
    from grandfront.odds.waves import Assault

    assault, idle, steps = Assault(board.rules, attack, defend, waves, keywords), dict[str, str](), 0
    for number, wave in enumerate(assault.waves, 1):
        with naming(f"wave {number}") if number > 1 else nullcontext():
            found = _review(board, wave.setting, assault.terrain, wave.attackers, assault.defenders)
            if number == 1:
                idle, steps = dict(found), _least_steps(wave.attackers, assault.defenders)
            else:
                refuse({key: why for key, why in found.items() if key in ATTACKERS_KEYWORDS})
    steps = trials * assault.steps_a_trial() if trials else steps
    return Question(assault.odds, idle, steps + WAVE_STEPS * len(assault.waves))


def _pose(board: State, attack: Any, defend: Any, keywords: dict[str, Any], sampling: Sampling) -> Question:
    """A raid meets its target as `board` has it."""
    waves = keywords.pop("waves", None)
    setting = setting_for(board.rules, keywords)
    if setting.raid:
        if waves:
            raise GrandfrontError("a raid has no waves")
        return _pose_raid(board, setting, attack, defend, sampling)
    if waves is not None:
        return _pose_waves(board, attack, defend, waves, keywords, sampling.trials or 0)
    attackers, defenders = setting.attacker.read(attack), setting.defender.read(defend)
    idle = _review(board, setting, setting.muster([*attackers, *defenders])[0], attackers, defenders)
    steps = _least_steps(attackers, defenders)
    if sampling.trials:
        steps = sampling.trials * steps_a_trial(setting.battle(attackers, defenders), sampling.trials)
    return Question(lambda sampling: evaluate(setting.battle(attackers, defenders), sampling), idle, steps)


def odds(board: State, attack: Any, defend: Any, keywords: dict[str, Any]) -> Odds:
    sampling = take_sampling(keywords)
    if "waves" in keywords or "raid" in keywords:
        question = _pose(board, attack, defend, keywords, sampling)
        refuse(question.idle)
        return question.answer(sampling)
    setting = setting_for(board.rules, keywords)
    attackers, defenders = setting.attacker.read(attack), setting.defender.read(defend)
    battle = setting.battle(attackers, defenders)
    if keywords or battle.arena.names_powers:
        refuse(_review(board, setting, battle.arena.kind, attackers, defenders))
    return evaluate(battle, sampling)


def odds_at(known: State, space: Any, attack: Any, keywords: dict[str, Any]) -> Odds:
    from grandfront.odds.on_board import current

    return current.odds_at(known, space, attack, keywords.pop("attacker"), keywords.pop("raid"), keywords)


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
    stop, remedy = Event(), "split the batch, or ask for fewer trials"
    foreseen, spent = budget.Budget(remedy), budget.Budget(remedy)
    results: list[Any] = []  # each question, until its answer takes its place
    idle, heeded = dict[str, str](), set[str]()  # a shared keyword need only matter to one battle
    for index, battle in enumerate(given):
        try:
            own = _described(battle)
            asked = keywords | own
            sampling = take_sampling(asked)._replace(stop=stop, budget=spent)
            question = _pose(board, asked.pop("attack"), asked.pop("defend"), asked, sampling)
            refuse({key: why for key, why in question.idle.items() if key in own})
            foreseen.spend(question.steps)
        except GrandfrontError as failure:
            blame(failure, label(index) if label else f"battles[{index}]")
            raise
        idle.update(question.idle)
        heeded |= keywords.keys() - question.idle.keys()
        results.append((question.answer, sampling))
    refuse({key: why for key, why in idle.items() if key not in heeded})

    def solve(job: int, _worker: int) -> None:
        answer, sampling = results[job]
        results[job] = answer(sampling)

    share_out(len(results), threads, solve, stop)
    return results


def cheapest_army(
    board: State, defend: Any, chance: Any, units: Any, attack: Any, keywords: dict[str, Any]
) -> "CheapestArmy":
    from grandfront.odds.cheapest import Search

    check_keywords(keywords, KEYWORDS - {"raid", "waves"})
    sampling = take_sampling(keywords)
    setting = setting_for(board.rules, {"keep_land": True} | keywords)
    bill = _bill_for(board, setting.attacker) if board.rules.handlers.get("bill") else None
    on_sale = _on_sale(board, setting.attacker.power) if board.rules.handlers.get("purchase-limits") else {}
    search = Search(setting, defend, attack, units, read_chance(chance, "chance"), sampling, bill, on_sale)
    idle = _review(board, setting, search.terrain, [*search.present, *search.cells], search.defenders)
    # The rules' say on a purchase may read a tech that no battle does.
    refuse({key: why for key, why in idle.items() if key in keywords and not (bill and key == "attack_tech")})
    return search.run()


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
