"""What players are told of the technologies, and of what the rules remember."""

from collections.abc import Iterator

from grandfront.plugin import Note, RulesBuilder, State, Tech
from grandfront_waw.common import axis, nation, number
from grandfront_waw.economy import income


def _uses(state: State, told: list[str], tech: Tech) -> list[str]:
    """The figures are the rules' own, which a variant may change."""
    if tech.name == "rockets":
        most = number(state, "rockets_a_turn")
        return [
            *told,
            f"Its owner loses one die of cash. {f'Only {most}' if most else 'Every gun'} may fire in a turn.",
        ]
    if tech.name == "heavy_bombers":
        fee, most = number(state, "heavy_bomber_fee"), number(state, "heavy_bombers_a_turn")
        return [
            *told,
            f"That costs {fee} a bomber at the purchase, for up to {most} a turn, and lasts until it fights.",
        ]
    if tech.name == "sneak_attack":
        return [*told, f"Western defenders fire at {number(state, 'sneak_attack_defence')} in the first round."]
    if tech.name == "banzai":
        return [*told, f"Infantry attacks at {number(state, 'banzai_attack')} in the first round."]
    return told


def _terms(state: State, tech: Tech) -> Iterator[str]:
    if tech.roll and state.rules.uses("research"):
        price, needed = number(state, "research_die"), number(state, "research_succeeds_on")
        yield f"Research dice cost {price} each. Each that shows {needed} or more wins a technology."
        yield f"A second die then says which: this one on a {tech.roll}."


def _notes(state: State) -> Iterator[Note]:
    for space in state.world.land:
        owner = state["owner", space]
        if owner and state["minor_ally_of", space] is owner:
            yield Note(f"It is a minor ally of {owner}.", space=space)
        if state["german_marker", space] and owner is nation(state, "Vichy"):
            yield Note("It is Vichy under a German marker, and pays Germany.", space=space)
        if owner and owner.side.neutral and state["attacked_in_round", space]:
            attack = f"{state['attacked_by', space]} attacked it in round {state['attacked_in_round', space]}"
            yield Note(f"{attack}, so it no longer counts as neutral.", space=space)
    for power in state.world.powers:
        if seat := state["new_capital", power]:
            yield Note(f"Its capital has moved to {seat}.", power=power)
            yield Note(f"It is now the capital of {power}.", space=seat)
    if state.rules.uses("sneak-attack") and state["sneak_attack_made"]:
        yield Note("It has made its one sneak attack.", power=nation(state, "Japan"))


def _victory(state: State) -> Iterator[Note]:
    needed, with_russia = number(state, "victory_income"), number(state, "victory_income_with_russia")
    yield Note(
        f"The Axis has an income of {income(state, *axis(state))}. It wins with {needed}, or {with_russia} and Russia; "
        f"or with its own capitals and {number(state, 'victory_capitals')} of those of the USSR, Britain and the US. "
        "The Allies win once Germany and Japan are out."
    )


def configure(rules: RulesBuilder) -> None:
    rules.on("describe-tech").add("figures", _uses)
    rules.on("describe-research").add("discoveries", _terms)
    rules.on("describe-state").add("waw", _notes)
    if rules.uses("victory"):
        rules.on("describe-state").add("victory", _victory)
