"""Which rules, techs or units the lab looks at. Of rules and techs: those named, the variants', or else the game's."""

from collections.abc import Iterable

from grandfront import GrandfrontError, Rules
from grandfront.rules.world import Tech
from grandfront.standard.economy.purchase import for_sale
from grandfront.support.names import listed

Only = Iterable[str] | str | None


def chosen_rules(rules: Rules, only: Only) -> list[str]:
    selection = rules._ruleset.selection
    named = list(map(selection.find, listed(only, "only")))
    for choice in (choice for choice in named if choice.off):
        raise GrandfrontError(f"the rule {choice.name} is off: {choice.off}")
    added = [choice for choice in selection.enabled if choice.source.name != rules._ruleset.base]
    return list(dict.fromkeys(choice.name for choice in named or added or selection.enabled))


def variants_techs(rules: Rules) -> list[Tech]:
    """Those that a variant brings or changes."""
    world = rules._ruleset.world
    touched = {path[1] for path, origin in world.data.origins.items() if path[0] == "techs" and not origin.author.base}
    return [tech for tech in world.techs if tech.name in touched]


def purchasable(rules: Rules) -> list[str]:
    """The unit types that some power may buy at the start."""
    world = rules._ruleset.world
    on_sale = {kind for power in world.powers for kind in for_sale(rules._set_up, power)}
    return [kind.name for kind in world.unit_types if kind in on_sale]


def chosen_techs(rules: Rules, only: Only) -> list[Tech]:
    world = rules._ruleset.world
    return list(dict.fromkeys(map(world.tech, listed(only, "only")))) or variants_techs(rules) or list(world.techs)
