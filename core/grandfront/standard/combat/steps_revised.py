"""The battle rules of Revised, where they differ from 1942's."""

from dataclasses import replace
from functools import partial

from grandfront.plugin import (
    Leave,
    Order,
    Power,
    Question,
    RulesBuilder,
    Space,
    State,
    Unit,
    Units,
    Verb,
    Volley,
    own,
    rounds,
)
from grandfront.standard.bombing.factory_damage import factory_defence
from grandfront.standard.combat.amphibious import landing_party, stay_aboard
from grandfront.standard.combat.steps import AIRCRAFT, DETECTED, ENOUGH_DICE


def _aa_volley(rules: RulesBuilder) -> Volley:
    """However many guns there are, each aircraft faces one die."""
    guns = Units(having="anti_air")
    if rules._rule_running(factory_defence):  # a factory's anti_air is then for that rule's volley alone
        guns &= ~Units(having="produces")
    return Volley(
        guns,
        side="defender",
        when=rounds(1, 1),
        at=AIRCRAFT & ~Units(having="evades_aa"),
        strength="anti_air",
        dice=ENOUGH_DICE,
        one_per_target=True,
        each_type=True,
        spends=False,
    )


def aa_fire(rules: RulesBuilder) -> None:
    rules.battle("land").add("aa-fire", _aa_volley(rules), before="opening-losses")


def fly_over(rules: RulesBuilder) -> None:
    rules.battle("flyover").add("aa-fire", _aa_volley(rules))


def raid_aa_fire(rules: RulesBuilder) -> None:
    rules.battle("raid").add("aa-fire", _aa_volley(rules))


def first_strike(rules: RulesBuilder) -> None:
    sea = rules.battle("sea")
    sea.add("first-strike", Volley(Units(having="first_strike")), before="opening-losses")
    sea.replace("opening-losses", replace(sea["opening-losses"], when=~own(Units(having="detects"))))


def submerging(rules: RulesBuilder) -> None:
    sea = rules.battle("sea")
    dive = partial(Leave, Units(having="submerges"), when=~DETECTED, verb="submerge", flag="submerged")
    sea.add("attacker-submerges", dive(side="attacker"), after="losses")
    sea.add("defender-submerges", dive(side="defender"))


def _after_sea_battle(state: State, beach: Space) -> list[Unit]:
    return [unit for unit in landing_party(state, beach) if state["fought_over", unit.space]]


def _ask_to_land(state: State, beach: Space) -> Question | None:
    if state["landing_confirmed", beach] or not _after_sea_battle(state, beach):
        return None

    def land(state: State, _power: Power, _order: Order) -> None:
        state["landing_confirmed", beach] = 1

    def call_off(state: State, power: Power, _order: Order) -> None:
        stay_aboard(_after_sea_battle(state, beach))
        state.emit("call-off", f"{power} calls off the landing in {beach}.", power=power, space=beach)

    verbs = [Verb("land", "Go ashore.", land), Verb("call-off", "Keep the troops aboard.", call_off)]
    return Question(state.power, "landing", f"The sea is clear. Land in {beach}?", verbs, "land", beach)


def calling_off(rules: RulesBuilder) -> None:
    rules.declare_slot("landing_confirmed", per=["space"], lasts="phase")
    rules.on("before-battle").add("call-off", _ask_to_land, before="landing")
