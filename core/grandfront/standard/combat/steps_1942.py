"""The battle rules of 1942 Second Edition, where they differ from Revised's."""

from grandfront.plugin import (
    Aim,
    Destroy,
    Leave,
    RulesBuilder,
    State,
    Units,
    Volley,
    can_be_hit,
    can_hit,
    enemy,
    own,
    rounds,
)
from grandfront.standard.combat import amphibious
from grandfront.standard.combat.pending_battles import Front
from grandfront.standard.combat.steps import AIRCRAFT, DETECTED

_TRANSPORTS = Units(having="holds")
_GUNS = Units(domain="land", having="anti_air")
_FIRST_STRIKE = Volley(Units(having="first_strike"), when=~DETECTED)


def aa_fire(rules: RulesBuilder) -> None:
    volley = Volley(
        Units(having="aa_shots"),
        side="defender",
        when=rounds(1, 1),
        at=AIRCRAFT & ~Units(having="evades_aa"),
        strength="anti_air",
        dice="aa_shots",
        one_per_target=True,
        spends=False,
    )
    rules.battle("land").add("aa-fire", volley, before="opening-losses")


def lone_aa(rules: RulesBuilder, *, guns: Units = _GUNS) -> None:
    guns &= ~Units(having="defence")
    step = Destroy(guns, side="defender", when=~own(Units(having="casualty") & ~guns) & enemy(~Units(flag="offshore")))
    land = rules.battle("land")
    land.add("lone-aa", step, after="opening-losses")
    land.add("last-aa", step, after="losses")


def _in_order(_state: State, fronts: list[Front]) -> list[Front]:
    raids = [front for front in fronts if front.kind == "raid"]
    return raids or [front for front in fronts if front.amphibious] or fronts


def battle_order(rules: RulesBuilder) -> None:
    rules.on("battle-order").add("raids-and-landings-first", _in_order)


def submerging(rules: RulesBuilder) -> None:
    dive = Leave(Units(having="submerges"), when=~DETECTED, verb="submerge", flag="submerged")
    rules.battle("sea").add("submerge", dive, before="opening-losses")


def first_strike(rules: RulesBuilder, *, volley: Volley = _FIRST_STRIKE) -> None:
    rules.battle("sea").add("first-strike", volley, before="opening-losses")


def air_needs_destroyer(rules: RulesBuilder) -> None:
    aim = Aim(AIRCRAFT, when=~own(Units(having="detects")), never=Units(having="evades_air"), apart=False)
    rules.battle("sea").add("air-needs-destroyer", aim)


def bombardment(rules: RulesBuilder, *, per_landed: int = 1) -> None:
    rules.merge({"numbers": {"bombard_per_landed": per_landed}})
    amphibious.bombardment(rules, victims_fire_back=True)


def transports_lost_last(rules: RulesBuilder) -> None:
    rules.battle("sea").add("transports-lost-last", Aim(last=_TRANSPORTS))


def defenceless_transports(rules: RulesBuilder) -> None:
    step = Destroy(_TRANSPORTS, side="defender", when=~can_hit() & can_be_hit(_TRANSPORTS))
    sea = rules.battle("sea")
    sea.add("defenceless-transports", step, before="first-strike" if "first-strike" in sea else "opening-losses")
    sea.add("abandoned-transports", step, after="losses")
