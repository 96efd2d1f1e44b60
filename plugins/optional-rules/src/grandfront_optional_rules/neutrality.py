"""The US while it is neutral, and its entry into the war."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from grandfront.basegame import Ban, attackers_in, defenders_in
from grandfront.plugin import (
    BattleResult,
    Income,
    Note,
    Outcome,
    Phase,
    Power,
    Proposal,
    RulesBuilder,
    Space,
    State,
    Stats,
)

RULE = "spring-1941"
WITHHELD = ("rapid_industrialization", "wartime_economy")


def is_neutral(state: State, power: Power) -> bool:
    return power.name == "USA" and not state["us_at_war"]


def _withhold_techs(tree: dict[str, Any]) -> None:
    for tech in (tree["techs"][name] for name in WITHHELD):
        tech["held_by"] = tuple(holder for holder in tech.get("held_by", ()) if holder != "USA")


def _note_given_funds(tree: dict[str, Any]) -> None:
    usa = tree["powers"]["USA"]
    usa["given"] = {name.upper() for name in usa.get("stock", {})} | ({"PU"} if "cash" in usa else set())


def _cut_first_income(tree: dict[str, Any]) -> None:
    usa, percent = tree["powers"]["USA"], tree["numbers"]["neutral_percent"]
    given = usa.pop("given")
    if "PU" not in given:
        usa["cash"] = usa["cash"] * percent // 100
    if "EU" not in given:
        usa["stock"]["EU"] = usa["stock"]["EU"] * percent // 100


def _penalties(state: State, lines: list[Income], power: Power) -> list[Income]:
    if not is_neutral(state, power):
        return lines
    numbers, totals = state.world.numbers, Counter[Any]()
    for line in lines:
        totals[line.resource] += line.amount
    ends = {None: numbers["neutral_pu_until"], state.world.resource("EU"): numbers["neutral_eu_until"]}
    cuts = {key: totals[key] * numbers["neutral_percent"] // 100 - totals[key] for key in ends}
    return lines + [Income(cuts[key], "as a neutral", resource=key) for key in ends if state["round"] < ends[key]]


def _bans(state: State, power: Power) -> Iterator[Ban]:
    if is_neutral(state, power):
        germany, world = state.world.power("Germany"), state.world
        others = tuple(enemy for enemy in state.enemies(power) if enemy is not germany)
        targets = (world.regions["atlantic"] & state.spaces_with(germany, domain="sea")) - state.spaces_with(others)
        reason = "the neutral US may attack only German ships in the Atlantic, and so not {space}"
        yield Ban(world.passable - targets, RULE, reason, combat=True)
        abroad = state.territories(world.power("UK")) - world.regions["canada"]
        reason = "the neutral US sends only aircraft, tanks and artillery to {space}"
        yield Ban(abroad, RULE, reason, units=_stays_home, crossing=True)


def _is_materiel(stats: Stats) -> bool:
    return stats.domain == "air" or stats.tank_class or stats.artillery_class


def _stays_home(stats: Stats) -> bool:
    return not _is_materiel(stats)


def _welcome(state: State, power: Power, host: Power) -> Callable[[Stats], bool] | None:
    guests = {"USSR": _is_materiel, "China": lambda stats: stats.fighter_class}
    return guests.get(host.name) if is_neutral(state, power) else None


class _Adoption(Phase):
    def begin(self, state: State) -> None:
        host, usa = state.power, state.world.power("USA")
        if is_neutral(state, usa) and host in state.friends(usa) and host is not usa:
            land = state.territories(host) - state.world.regions["canada"]
            state.transform(
                [u for u in state.units(owner=usa) if u.space in land and _is_materiel(u.stats)], owner=host
            )


def _grant_withheld(state: State) -> None:
    if state["us_at_war"] and state.rules.uses("american-industry"):
        for name in WITHHELD:
            state.grant_tech(state.world.power("USA"), state.world.tech(name))


def _attacked(state: State, victim: Power | None, space: Space) -> None:
    if victim and is_neutral(state, victim) and victim in state.enemies(state.power):
        state["us_at_war"] = 1
        text = f"{state.power} has attacked the US in {space}. The US enters the war."
        state.emit("war", text, power=state.power, target=victim, space=space)
        _grant_withheld(state)


def _before_battle(state: State, space: Space) -> None:
    if attackers_in(state, space):
        ships = [unit.owner for unit in defenders_in(state, space) if unit.type.domain == "sea"]
        for victim in (state["owner", space], *ships):
            _attacked(state, victim, space)


def _after_raid(state: State, result: BattleResult) -> None:
    if result.kind == "raid":
        _attacked(state, state["owner", result.space], result.space)


def _preview_raid(state: State, proposal: Proposal) -> Iterator[Outcome]:
    """The engine supposes a battle or a capture, but not the end of a raid."""
    if proposal.verb == "raid":
        after = proposal.after.copy()
        _attacked(after, after["owner", proposal.order["to"]], proposal.order["to"])
        yield from (Outcome(f"After the raid: {event.text}", grave=True) for event in after.events if event.text)


def _lend_lease(state: State, usual: tuple[int, str], power: Power) -> tuple[int, str]:
    return (state.world.numbers["neutral_lend_lease"], RULE) if is_neutral(state, power) else usual


def _notes(state: State) -> Iterator[Note]:
    if is_neutral(state, usa := state.world.power("USA")):
        text = "Neutral until it is attacked. It may attack only German ships in the Atlantic."
        yield Note(text, power=usa, topic="standing")
        yield Note("The US is neutral. An attack on its land or its ships brings it into the war.")


def configure(rules: RulesBuilder) -> None:
    rules.on("describe-state").add(RULE, _notes)
    rules.declare_slot("us_at_war")
    rules.derivations.add("withheld-techs", _withhold_techs, before="techs")
    rules.derivations.add("given-funds", _note_given_funds, before="treasuries")
    rules.derivations.add("neutral-funds", _cut_first_income, after="treasuries")
    rules.phases.add("adoption", _Adoption(), before="income")
    rules.on("set-up").add(RULE, _grant_withheld)
    rules.on("levies").add(RULE, _penalties)
    rules.on("move-bans").add(RULE, _bans)
    rules.on("welcome").add(RULE, _welcome)
    rules.on("lend-lease-limit").add(RULE, _lend_lease)
    rules.on("before-battle").add(RULE, _before_battle, after="landing")
    rules.on("preview").add(RULE, _preview_raid)
    rules.announce("war", "The US enters the war")
    rules.on("battle-ends").add(RULE, _after_raid)
    rules.on("captured").add(RULE, lambda state, space, _conqueror, loser: _attacked(state, loser, space))
