"""Fights between two types of unit at equal cost, from the odds calculator. No bot takes part."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Unpack, cast

from grandfront import GrandfrontError, Rules
from grandfront.engine.snapshot import fingerprint
from grandfront.lab.command_line import command_line
from grandfront.lab.plans import ONLY_ARM, seed_of
from grandfront.lab.runner import GameRunner, Record, Task
from grandfront.lab.runs import MOST_GAMES, Run, Settings, WorkSettings, read_rules
from grandfront.lab.subjects import purchasable
from grandfront.odds.options import check_keywords
from grandfront.support.names import MOST_MONEY, whole_number

USUAL_BUDGET = 60
MOST_IN_AN_ARMY, MOST_DUELS = 200, 2_500
UNEVEN = 0.15  # the share of the budget that an army may leave unspent without a warning
_ROLES = {"attack": "attack", "defend": "defence"}  # and the stat that a type needs for each


class Duel(NamedTuple):
    arm: str
    seed: int
    rules: str
    attack: Mapping[str, int]
    defend: Mapping[str, int]
    powers: Mapping[str, Any]
    trials: int | None

    def play(self, runner: GameRunner) -> Record:
        odds, record = runner.rules(self.rules).odds, {"arm": self.arm, "seed": self.seed}
        try:
            found = odds(self.attack, self.defend, seed=self.seed, **self.powers)
            if found.trials and self.trials:
                found = odds(self.attack, self.defend, seed=self.seed, trials=self.trials, **self.powers)
        except GrandfrontError as failure:
            return record | {"digest": "", "refusal": str(failure)}
        figures = {
            key: getattr(found, key) for key in ("attacker_wins", "defender_wins", "stalemate", "swing", "trials")
        }
        return record | {"digest": fingerprint([round(found.attacker_wins, 9)]), "odds": figures}


class _DuelRun(Run):
    note = (
        "These are fights between one type and another, to the death. Range, cargo and mixed armies count for nothing."
    )
    duels: Mapping[str, Duel]

    def task(self, arm: str, seed: int) -> Task:
        return self.duels[arm]._replace(seed=seed)


def _fighters(rules: Rules, power: str | None, role: str) -> dict[str, dict[str, Any]]:
    units = rules._units_of(power)
    return {
        name: stats
        for name in purchasable(rules)
        if (stats := units[name])["cost"] and stats["casualty"] and stats[_ROLES[role]] and stats["domain"] != "fixed"
        if role == "defend" or stats.get("combat_move", True)
    }


def _pairings(budget: int, attackers: Mapping[str, Any], defenders: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Aircraft attack on land and at sea, and defend on land."""
    for battle, defending in (("land", ("land", "air")), ("sea", ("sea",))):
        for attack, ours in attackers.items():
            for defend, theirs in defenders.items():
                counts = budget // ours["cost"], budget // theirs["cost"]
                if all(counts) and ours["domain"] in (battle, "air") and theirs["domain"] in defending:
                    yield {
                        **{"battle": battle, "attack": attack, "defend": defend},
                        **{"attackers": counts[0], "defenders": counts[1]},
                        **{"attack_cost": counts[0] * ours["cost"], "defend_cost": counts[1] * theirs["cost"]},
                    }


def _unseen(rules: Rules, powers: Mapping[str, str]) -> Iterator[str]:
    world = rules._ruleset.world
    for role, flag in (("attack", "attacker"), ("defend", "defender")):
        common = _fighters(rules, None, role)
        own = [power.name for power in world.powers if _fighters(rules, power.name, role) != common]
        if own and flag not in powers:
            yield f"These have units or prices of their own, which count only with --{flag}: {', '.join(own)}."
    if world.techs and rules.variants:
        yield "Nobody holds a tech in a duel, so a rule that changes techs does not show."


def _warnings(budget: int, *armies: Mapping[str, Any]) -> Iterator[str]:
    units = [(name, stats) for army in armies for name, stats in army.items()]
    if dear := dict.fromkeys(name for name, stats in units if stats["cost"] > budget):
        yield f"Left out, since one costs more than the budget: {', '.join(dear)}."
    spent = {name: budget - budget % stats["cost"] for name, stats in units if stats["cost"] <= budget}
    if short := [f"{name} ({amount})" for name, amount in spent.items() if amount < (1 - UNEVEN) * budget]:
        yield f"These spend much less than {budget}, so they look weaker than they are: {', '.join(short)}."
    if others := dict.fromkeys(name for name, stats in units if "also_costs" in stats):
        yield f"These also cost another resource, which is not counted: {', '.join(others)}."


def duel(
    rules: Rules,
    budget: int = USUAL_BUDGET,
    *,
    attacker: str | None = None,
    defender: str | None = None,
    games: int | None = None,
    seed: int | None = None,
    **settings: Unpack[WorkSettings],
) -> dict[str, Any]:
    """As many of each type as `budget` buys, against as many of each other. See docs/balancing.md."""
    check_keywords(settings, WorkSettings.__annotations__)
    world, budget = read_rules(rules)._ruleset.world, whole_number(budget, "the budget", 1, MOST_MONEY)
    trials = None if games is None else whole_number(games, "games", 1, MOST_GAMES)
    named = {"attacker": attacker, "defender": defender}
    powers = {role: world.power(name).name for role, name in named.items() if name is not None}
    armies = _fighters(rules, powers.get("attacker"), "attack"), _fighters(rules, powers.get("defender"), "defend")
    pairings = {f"{each['attack']} against {each['defend']}": each for each in _pairings(budget, *armies)}
    if not 0 < len(pairings) <= MOST_DUELS:
        too_many = f"these rules have {len(pairings):,} pairs of types, and a duel takes at most {MOST_DUELS:,}"
        raise GrandfrontError(too_many if pairings else f"a budget of {budget} buys no units that can fight each other")
    if (most := max(max(each["attackers"], each["defenders"]) for each in pairings.values())) > MOST_IN_AN_ARMY:
        raise GrandfrontError(f"a budget of {budget:,} buys {most:,} units, and a duel takes at most {MOST_IN_AN_ARMY}")
    run = _DuelRun("duel", {ONLY_ARM: rules}, 1 if seed is None else seed, cast(Settings, settings), {})
    run.design |= {"budget": budget, "trials": trials, **powers}
    text = json.dumps(run.plan["rules"][ONLY_ARM])
    run.duels = {
        arm: Duel(
            arm, 0, text, {each["attack"]: each["attackers"]}, {each["defend"]: each["defenders"]}, powers, trials
        )
        for arm, each in pairings.items()
    }
    with run:
        records = list(
            run.play(((arm, seed_of(run.seed, n)) for n, arm in enumerate(pairings)), len(pairings), "duels")
        )
        duels = [pairings[record["arm"]] | record["odds"] for record in records if "odds" in record]
        refusals = [f"Left out: {record['arm']}: {record['refusal']}" for record in records if "refusal" in record]
        if len(refusals) == len(records):
            raise GrandfrontError(records[0]["refusal"])
        warnings = [*_warnings(budget, *armies), *_unseen(rules, powers), *refusals]
        found = {"budget": budget, "duels": duels, "warnings": warnings}
        flags = {"budget": budget, **powers, "games": trials}
        return run.result(len(duels), found | {"command_line": command_line(run.plan, rules, flags)})
