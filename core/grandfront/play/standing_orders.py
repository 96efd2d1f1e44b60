"""Standing orders: a player's answers, given ahead, to what is asked in other powers' turns."""

from collections.abc import Mapping
from typing import Any

from grandfront.engine.action_reader import read_action
from grandfront.engine.actions import Action, action, split_action
from grandfront.engine.answers import largest_army
from grandfront.engine.battle.casualties import usual_losses
from grandfront.engine.events import plain
from grandfront.engine.plugin_checks import known_verbs
from grandfront.errors import GrandfrontError
from grandfront.play.decision import Decision
from grandfront.play.rules import Rules
from grandfront.play.view import View
from grandfront.rules.battle.order_of_loss import Orders
from grandfront.rules.data import schema
from grandfront.rules.ruleset import Ruleset
from grandfront.support.names import Names, brief, fold, listed, read_army

ASK, DEFAULT, OTHERWISE = "ask", "default", "otherwise"
MOST_ENTRIES = 200
MOST_TEXT = 500
_WORDS = {"ask": ASK, "askme": ASK, "default": DEFAULT}
_LABEL = "the standing orders"

Instruction = str | list[str]


def _read_order_of_loss(rules: Ruleset, given: Any) -> list[str]:
    names = [rules.world.unit_type(name).name for name in listed(given, "an order of loss")]
    if not names or len(set(names)) < len(names):
        raise GrandfrontError('an order of loss names unit types, each once, as in "infantry, artillery"')
    return names


def _read_instruction(rules: Ruleset, kind: str, given: Any) -> Instruction:
    verbs = () if kind == OTHERWISE else known_verbs(rules, kind)
    if isinstance(given, str) and (word := _WORDS.get(fold(given))):
        return word
    if kind == "casualties":
        return _read_order_of_loss(rules, given)
    if kind == OTHERWISE:
        raise GrandfrontError(f'expected "ask" or "default", got {brief(given)}')
    if not isinstance(given, str) or not given.isprintable() or len(given) > MOST_TEXT:
        wanted = f'"ask", "default" or an action of up to {MOST_TEXT} characters'
        raise GrandfrontError(f"expected {wanted}, got {brief(given)}")
    verb, words, _ = split_action(given)
    if verbs:
        Names("action", {name: name for name in verbs})(verb)
    if words and kind in ("interception", "scramble", "submerge"):
        read_army(words, rules.world.unit_type)
    return " ".join(given.split())


def _read_table(rules: Ruleset, given: Any, path: schema.Path) -> dict[str, Any]:
    with schema.located(_LABEL, path):
        if not isinstance(given, Mapping) or len(given) > MOST_ENTRIES:
            raise GrandfrontError(f"expected a table of up to {MOST_ENTRIES} entries, got {brief(given)}")
    table: dict[str, Any] = {}
    for typed, value in given.items():
        with schema.located(_LABEL, (*path, str(typed))):
            key = rules.world.space(typed).name if path == ("spaces",) else schema.label_key(typed).lower()
            if key in table:
                raise GrandfrontError(f"this is {key} again")
            is_table = (*path, key)[0] == "spaces" and len(path) < 2
            if not is_table:
                table[key] = _read_instruction(rules, key, value)
        if is_table:
            table[key] = _read_table(rules, value, (*path, key))
    return table


def _with_all(decision: Decision, verb: str) -> dict[str, Any] | None:
    """A bare verb that needs units takes all that may. None if that still leaves something to choose."""
    families = [each["fields"] for each in decision.answers if fold(each["do"]) == fold(verb)]
    if len(families) != 1:
        return None
    filled: dict[str, Any] = {"do": verb}
    for key, field in families[0].items():
        if field["type"] == "army":
            filled[key] = largest_army(field)
        elif len(field.get("choices", ())) == 1:
            filled[key] = field["choices"][0]
        else:
            return None
    return filled


class StandingOrders:
    """For each kind of decision: "ask", "default", an action, or for `casualties` an order of loss.

    `otherwise` stands for every kind that is not named, and `spaces` holds other orders for particular spaces.
    """

    def __init__(self, rules: Rules, orders: Mapping[str, Any]) -> None:
        self._orders = _read_table(rules._ruleset, orders, ())

    def __repr__(self) -> str:
        return f"<StandingOrders {self._orders}>"

    def to_json(self) -> dict[str, Any]:
        """The orders with their names spelt properly. They can be given to `StandingOrders` again."""
        return plain(self._orders)

    def _instruction(self, decision: Decision) -> Instruction:
        tables = self._orders.get("spaces", {}).get(decision.space, {}), self._orders
        return next((table[key] for table in tables for key in (decision.kind, OTHERWISE) if key in table), ASK)

    def answer(self, view: View) -> Action | None:
        """A legal action for the view's power, or None if its player must be asked, as always in its own turn."""
        decision, state = view.decision, view.state
        if decision is None or state["phase"] in state.rules.opening_names:
            return None
        if state.world.power(decision.power) in state.team(state.power):
            return None
        instruction = self._instruction(decision)
        if instruction in (ASK, DEFAULT):
            return decision.default if instruction == DEFAULT else None
        chosen: Any = instruction
        if isinstance(instruction, list):
            order = tuple(map(state.world.unit_type, instruction))
            chosen = usual_losses(state.copy(), Orders(order, order)) if state["battle_kind"] else None
        elif not decision.allows(chosen):
            chosen = _with_all(decision, instruction)
        if chosen is None or not decision.allows(chosen):
            return None
        verb, fields = read_action(state, decision._question, chosen)
        return action(verb.name, fields)
