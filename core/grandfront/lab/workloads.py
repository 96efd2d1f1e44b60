"""Work that is the same with a rule and without it, for timing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from grandfront import Game, GrandfrontError, IllegalAction, Rules
from grandfront.lab.plans import stored, without
from grandfront.lab.runner import GameRunner, Ticket, position_with
from grandfront.lab.usage import UsageCounter
from grandfront.odds.armies import HeldTechs
from grandfront.play.saves import rules_from_json
from grandfront.rules.loading.selection import Choice

MOST_DEFAULTS = 100  # on the way to the decision that an order answers
TYPES_IN_AN_ARMY = 4
UNITS_OF_A_TYPE = 3
Work = Callable[[], object]


class Case(NamedTuple):
    """Each pair is the work with the rule and without it. `odds` is None if no battle suits both."""

    play: tuple[Work, Work]
    odds: tuple[Work, Work] | None
    orders: int
    uses: int
    also_off: list[str]


def _touched(rules: Rules, rule: Choice, section: str) -> set[str]:
    """The techs or units for which a rule sets data."""
    data = rules._ruleset.world.data
    origins = [*data.origins.items(), *((path, origin) for path, _, origin in data.additions)]
    keys = {str(key) for path, origin in origins if origin.author.name == rule.name for key in path}
    return keys & rules._ruleset.world.tree[section].keys()


def _techs(arms: tuple[Rules, Rules], rule: Choice) -> list[str]:
    """Those that bring a rule to life: it sets their data, or is named after them."""
    world = arms[0]._ruleset.world
    named = world.tech.get(rule.rule.group or rule.rule.id)
    wanted = _touched(arms[0], rule, "techs") | ({named.name} if named else set())
    return [tech.name for tech in world.techs if tech.name in wanted]


def _held(rules: Rules, techs: list[str], power: Any = None) -> list[str]:
    found = (tech for tech in rules._ruleset.world.techs if tech.name in techs)
    return [tech.name for tech in found if not (power and tech.barred_for(power))]


def _moment(game: Game) -> tuple[Any, ...]:
    decision, state = game.decision, game._state
    asked = (decision.power, decision.kind, decision.space) if decision else ()
    return game.round, state.power.name, state["phase"], *asked


def _answered(game: Game, moment: tuple[Any, ...], action: Mapping[str, Any]) -> Game | None:
    """A copy that has taken the defaults up to that moment, and then the action; None if it cannot."""
    game = game.copy()
    for _ in range(MOST_DEFAULTS):
        if game.decision is None or game.round > moment[0]:
            break
        if _moment(game) == moment:
            try:
                game.push(action)
            except IllegalAction:
                break
            return game
        game.push(game.decision.default)
    return None


def _in_step(lead: Game, games: list[Game]) -> tuple[list[Game], int]:
    """The games after each order of the lead that all of them accept, and how many those are."""
    orders, log, lead = 0, lead.log, Game(lead._origin)
    for action in log:
        answered = [after for game in games if (after := _answered(game, _moment(lead), action))]
        if len(answered) == len(games):
            games, orders = answered, orders + 1
        lead.push(action)
    for game in games:
        while game.decision:
            game.push(game.decision.default)
    return games, orders


def _replaying(game: Game) -> Work:
    origin, log = game._origin, game.log

    def replay() -> Game:
        again = Game(origin)
        for action in log:
            again.push(action)
        return again

    return replay


def _battles(arms: tuple[Rules, Rules], rule: Choice) -> Iterator[tuple[dict[str, int], dict[str, int], bool]]:
    """On land, at sea and on a beach, between the units that the rule changes and the cheapest others."""
    touched, units = _touched(arms[0], rule, "units"), arms[1].units
    kinds = [kind for kind in arms[0]._ruleset.world.unit_types if units.get(kind.name, {}).get("cost")]
    kinds.sort(key=lambda kind: (kind.name not in touched, units[kind.name]["cost"]))

    def army(domain: str, types: int, stat: str = "cost") -> dict[str, int]:
        names = [kind.name for kind in kinds if kind.domain == domain and units[kind.name].get(stat)]
        return dict.fromkeys(names[:types], UNITS_OF_A_TYPE)

    planes = army("air", 1, "attack")
    troops, ships = army("land", TYPES_IN_AN_ARMY - 1, "attack"), army("sea", TYPES_IN_AN_ARMY - 1, "attack")
    garrison = troops | planes | dict.fromkeys(army("land", 1, "anti_air"), 1)
    yield troops | planes, garrison, False
    yield ships | planes, ships | dict.fromkeys(army("sea", 1, "bombard"), 1), False
    yield troops | planes, garrison, True


def _solving(arms: tuple[Rules, Rules], rule: Choice, techs: list[str]) -> tuple[Work, Work] | None:
    def work(rules: Rules, battles: list[Any]) -> Work:
        held: Any = dict.fromkeys(("attack_tech", "defend_tech"), HeldTechs(_held(rules, techs)))
        return lambda: [rules.odds(attack, defend, amphibious=landing, **held) for attack, defend, landing in battles]

    battles = []
    for battle in _battles(arms, rule):
        with suppress(GrandfrontError):
            for rules in arms:
                work(rules, [battle])()
            battles.append(battle)
    return (work(arms[0], battles), work(arms[1], battles)) if battles else None


def case_of(rules: Rules, name: str, seed: int, max_rounds: int, bots: Mapping[str, str]) -> Case:
    """Bots play the opening rounds once, and both rulesets are then given the same orders."""
    rule, document = rules._ruleset.selection.find(name), stored(rules)
    # Both are compiled afresh, so that neither has the warmer caches.
    arms = Rules(rules_from_json(document)), Rules(rules_from_json(without(document, [rule.name])))
    techs = _techs(arms, rule)
    dealt = [
        {power.name: held for power in each._ruleset.world.powers if (held := _held(each, techs, power))}
        for each in arms
    ]
    record, lead = GameRunner({"": arms[1]}).play(Ticket("", seed, "", bots, max_rounds, dealt[1], ""))
    if "failure" in record:
        raise GrandfrontError(record["failure"]["message"])
    starts: list[Any] = [
        {"position": position_with(each, own), "max_rounds": max_rounds} for each, own in zip(arms, dealt, strict=True)
    ]
    games, orders = _in_step(lead, [each.new_game(seed, **start) for each, start in zip(arms, starts, strict=True)])
    watch = UsageCounter(rules)
    watched = watch.new_game(seed, **starts[0])
    for action in games[0].log:
        watch.push(watched, action)
    also_off = sorted(arms[0]._ruleset.enabled - arms[1]._ruleset.enabled - {rule.name})
    play = _replaying(games[0]), _replaying(games[1])
    return Case(play, _solving(arms, rule, techs), orders, watch.rule_uses[rule.name], also_off)
