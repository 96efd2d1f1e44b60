"""What players are told of each weapon, and of the programs that are under way."""

from collections.abc import Iterator, Mapping
from functools import partial

from grandfront.plugin import Note, RulesBuilder, State, Tech, spoken
from grandfront_wonder_weapons.deck import PARTS, parts_of


def _parts(summaries: Mapping[str, str], _state: State, told: list[str], tech: Tech) -> list[str]:
    """A weapon does what those of its parts do that are on."""
    if tech.name not in PARTS:
        return told
    return [summaries[part] for part in parts_of(tech.name) if part in summaries] or ["It is not in this game."]


def _terms(state: State, tech: Tech) -> Iterator[str]:
    if tech.name in PARTS:
        yield f"A program costs {state.world.numbers['program_cost']}. It rolls at once and needs a 1; next turn 1-2."
        yield "Each turn adds one more. The weapon arrives as the turn of its success ends."


def _programs(state: State) -> Iterator[Note]:
    for power, serial, need in state.rows("programs"):
        weapon = next((tech for tech in state.world.techs if state["program", power, tech] == serial), None)
        roll = "a 1" if need == 1 else f"1-{need}"
        chance = min(need, state.world.die) / state.world.die
        outlook = (
            f"Its next roll needs {roll} ({chance:.0%})." if need else "It succeeded, and arrives as the turn ends."
        )
        text = f"Program {serial}: {spoken(weapon) if weapon else 'a secret weapon'}. {outlook}"
        yield Note(text, power=power, tech=weapon, topic="research")


def configure(rules: RulesBuilder, summaries: Mapping[str, str]) -> None:
    """`summaries` are those of all the variant's rules, by id."""
    rules.on("describe-tech").add("parts", partial(_parts, {k: v for k, v in summaries.items() if rules.uses(k)}))
    rules.on("describe-state").add("programs", _programs)
    if rules.uses("research"):
        rules.on("describe-research").add("programs", _terms)
