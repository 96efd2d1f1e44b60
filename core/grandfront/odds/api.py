"""Reads a question to the calculator, and sends it to the part that answers it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple

from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.odds import budget
from grandfront.odds.armies import Combatant, Force
from grandfront.odds.circumstances import check_placed, in_round, with_battle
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
    rereadable,
    take_sampling,
)
from grandfront.odds.prepared_battle import needs_review
from grandfront.odds.result import Odds
from grandfront.odds.scenario import Scenario, scenario_for
from grandfront.odds.threads import run_jobs
from grandfront.rules.battle.steps import Cell
from grandfront.rules.world import Power, UnitType
from grandfront.support.names import MOST_UNITS, brief

if TYPE_CHECKING:
    from grandfront.odds.cheapest import Bill, CheapestArmy

MOST_BATTLES = 100_000
SOLVING_STEPS = 60  # for each pair of units that meet
WAVE_STEPS = 100_000


class Query(NamedTuple):
    """One that has been checked. It holds no compiled battle and no position, since a batch could not keep them all."""

    answer: Callable[[Sampling], Odds]
    idle: Idle
    steps: int  # about the least work that it can take


def _review(
    board: State, scenario: Scenario, kind: str, attackers: Collection[Cell], defenders: Collection[Cell]
) -> Idle:
    """Refuse a battle that could not be fought, and return the keywords that change nothing."""
    opposed, idle = scenario.review(kind, attackers, defenders)
    space = scenario.space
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


def _raid_query(board: State, scenario: Scenario, attack: Any, defend: Any, sampling: Sampling) -> Query:
    from grandfront.odds.raids import check_trials, heeds_techs, raid_odds, staged_raid

    check_trials(sampling)
    battle = staged_raid(board, scenario, attack, defend)[1]
    sides = ([cell for cell in battle.prepared.cells if cell.side == side] for side in (0, 1))
    idle = dict(scenario.review("raid", *sides).idle)
    for side, key in ((scenario.attacker, "attack_tech"), (scenario.defender, "defend_tech")):
        if key in idle and heeds_techs(board, scenario, attack, defend, side):
            del idle[key]
    return Query(
        lambda sampling: raid_odds(*staged_raid(board, scenario, attack, defend), sampling),
        idle,
        3 * budget.position_steps(sum(battle.counts)) + (sampling.trials or 0) * steps_a_trial(battle),
    )


def _waves_query(board: State, attack: Any, defend: Any, waves: Any, keywords: dict[str, Any], trials: int) -> Query:
    from grandfront.odds.waves import WaveAttack, later_waves

    later = later_waves(waves)
    wave_attack, idle, steps = WaveAttack(board, attack, defend, later, keywords), dict[str, str](), 0
    for number, wave in enumerate(wave_attack.waves, 1):
        with naming(f"wave {number}") if number > 1 else nullcontext():
            found = _review(board, wave.scenario, wave_attack.terrain, wave.attackers, wave_attack.defenders)
            if number == 1:
                idle, steps = dict(found), _least_steps(wave.attackers, wave_attack.defenders)
            else:
                refuse({key: why for key, why in found.items() if key in ATTACKERS_KEYWORDS})
    steps = trials * wave_attack.steps_a_trial() if trials else steps
    read_again = partial(WaveAttack, board, attack, defend, later, keywords)  # it holds the compiled battles
    return Query(lambda sampling: read_again().odds(sampling), idle, steps + WAVE_STEPS * len(wave_attack.waves))


def _board_for(board: State, attack: Any, defend: Any, keywords: dict[str, Any]) -> State:
    """As it would be in this battle, as far as any stat goes by that. It takes `round` from the keywords."""
    board = in_round(board, keywords.pop("round", None))
    if not board.rules.changes.read_battles or keywords.get("raid"):
        return board
    scenario = scenario_for(board, {key: keywords[key] for key in ("attacker", "defender", "where") if key in keywords})
    forces = scenario.attacker.read_any(attack), scenario.defender.read_any(defend)
    if scenario.space is None:
        check_placed(board.rules, [cell.type for force in forces for cell in force])
    return with_battle(board, scenario.space, forces, (scenario.attacker.power, scenario.defender.power))


def _read_query(board: State, attack: Any, defend: Any, keywords: dict[str, Any], sampling: Sampling) -> Query:
    """A raid meets its target as `board` has it."""
    if (waves := keywords.pop("waves", None)) is not None:
        keywords = rereadable(keywords)
    board = _board_for(board, attack, defend, keywords)
    scenario = scenario_for(board, keywords)
    if scenario.raid:
        if waves:
            raise GrandfrontError("a raid has no waves")
        return _raid_query(board, scenario, attack, defend, sampling)
    if waves is not None:
        return _waves_query(board, attack, defend, waves, keywords, sampling.trials or 0)
    attackers, defenders = scenario.attacker.read(attack), scenario.defender.read(defend)
    cells = [*attackers, *defenders]
    terrain, is_reviewed = scenario.check_units(cells)[0], keywords or needs_review(cells)
    idle = _review(board, scenario, terrain, attackers, defenders) if is_reviewed else {}
    steps = _least_steps(attackers, defenders)
    if sampling.trials:
        steps = sampling.trials * steps_a_trial(scenario.battle(attackers, defenders), sampling.trials)
    return Query(lambda sampling: evaluate(scenario.battle(attackers, defenders), sampling), idle, steps)


def odds(board: State, attack: Any, defend: Any, keywords: dict[str, Any]) -> Odds:
    sampling = take_sampling(keywords)
    if "waves" in keywords or "raid" in keywords or "round" in keywords or board.rules.changes.read_battles:
        query = _read_query(board, attack, defend, keywords, sampling)
        refuse(query.idle)
        return query.answer(sampling)
    scenario = scenario_for(board, keywords)
    attackers, defenders = scenario.attacker.read(attack), scenario.defender.read(defend)
    battle = scenario.battle(attackers, defenders)
    if keywords or battle.prepared.needs_review:
        refuse(_review(board, scenario, battle.prepared.kind, attackers, defenders))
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
    keywords = rereadable(keywords)
    if keywords.get("waves") is not None:
        from grandfront.odds.waves import later_waves

        keywords["waves"] = later_waves(keywords["waves"])
    # A fault in a shared keyword is no one battle's.
    read_policy(board.world, keywords)
    threads = take_sampling(dict(keywords)).threads
    keywords.pop("threads", None)
    stop, remedy = Event(), "split the batch, or ask for fewer trials"
    foreseen, spent = budget.Budget(remedy), budget.Budget(remedy)
    results: list[Any] = []  # each query, until its answer takes its place
    idle, heeded = dict[str, str](), set[str]()  # a shared keyword need only matter to one battle
    for index, battle in enumerate(given):
        try:
            own = _described(battle)
            asked = keywords | own
            sampling = take_sampling(asked)._replace(stop=stop, budget=spent)
            query = _read_query(board, asked.pop("attack"), asked.pop("defend"), asked, sampling)
            refuse({key: why for key, why in query.idle.items() if key in own})
            foreseen.spend(query.steps)
        except GrandfrontError as failure:
            blame(failure, label(index) if label else f"battles[{index}]")
            raise
        idle.update(query.idle)
        heeded |= keywords.keys() - query.idle.keys()
        results.append((query.answer, sampling))
    refuse({key: why for key, why in idle.items() if key not in heeded})

    def solve(job: int, _worker: int) -> None:
        answer, sampling = results[job]
        results[job] = answer(sampling)

    run_jobs(len(results), threads, solve, stop)
    return results


def cheapest_army(
    board: State, defend: Any, chance: Any, units: Any, attack: Any, keywords: dict[str, Any]
) -> "CheapestArmy":
    from grandfront.odds.cheapest import Search

    check_keywords(keywords, KEYWORDS - {"raid", "waves"})
    sampling = take_sampling(keywords)
    board = _board_for(board, attack or {}, defend, keywords)
    scenario = scenario_for(board, {"keep_land": True} | keywords)
    bill = _bill_for(board, scenario.attacker) if board.rules.handlers.get("bill") else None
    on_sale = _on_sale(board, scenario.attacker.power) if board.rules.handlers.get("purchase-limits") else {}
    search = Search(scenario, defend, attack, units, read_chance(chance, "chance"), sampling, bill, on_sale)
    idle = _review(board, scenario, search.terrain, [*search.present, *search.cells], search.defenders)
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


def _bill_for(board: State, buyer: Combatant) -> "Bill":
    """The rules' say on a purchase. With no power named it is the dearest, which leaves out national discounts."""
    state, techs = board.copy(), buyer.table.techs
    able = [power for power in state.world.powers if not any(tech.barred_for(power) for tech in techs)]
    powers = [buyer.power] if buyer.power else able or state.world.powers
    for power in powers:
        for tech in techs:
            state.grant_tech(power, tech)
    return lambda listed, army: max(state.refine("bill", listed, power, army) for power in powers)
