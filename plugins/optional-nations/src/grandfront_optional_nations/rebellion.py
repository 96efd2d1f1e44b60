"""Italy's rebellion against Mussolini."""

from grandfront.plugin import Power, RulesBuilder, Space, State, collapse


def _check(state: State, _space: Space, _conqueror: Power, _loser: Power | None) -> None:
    world = state.world
    italy, germany = world.power("Italy"), world.power("Germany")
    lost = state.territories(state.enemies(italy))
    south = world.regions["africa"] | world.set_of([world.space("Sicily")])
    if not state["out_of_play", italy] and ((italy.capital and italy.capital in lost) or not south - lost):
        collapse(state, italy, germany, "Italy rebels against Mussolini.")
        state["heir", italy] = germany


def italian_rebellion(rules: RulesBuilder) -> None:
    rules.on("captured").add("italian-rebellion", _check)
