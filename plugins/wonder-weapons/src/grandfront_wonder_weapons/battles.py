"""The weapons that are steps of a battle."""

from dataclasses import replace

from grandfront.plugin import (
    Barrage,
    Choose,
    Modifier,
    Remove,
    RulesBuilder,
    Snipe,
    Units,
    enemy,
    enemy_began_with,
    own,
    rounds,
)

_FIRST_ROUND = rounds(1, 1)
_AIRCRAFT, _FIGHTERS, _CHOSEN = Units(domain="air"), Units("fighter"), Units(flag="chosen")
_SUPER_SUBS = Units("submarine", tech="super-subs")


def naval_strike(rules: RulesBuilder) -> None:
    sea = rules.battle("sea")
    strike = Snipe(Units("fighter", tech="improved-fighters"), when=_FIRST_ROUND, cover=_FIGHTERS)
    sea.add("naval-strike", strike, first=True)
    sea.add("naval-strike-losses", Remove(~_FIGHTERS, when=_FIRST_ROUND), after="naval-strike")


def wolf_pack(rules: RulesBuilder) -> None:
    sea, transports, destroyers = rules.battle("sea"), Units("transport"), Units("destroyer")
    exposed, warships = enemy(transports, screened_by=destroyers), enemy(Units(domain="sea") & ~transports)
    hunt = Choose(
        _SUPER_SUBS, verb="torpedo", summary="Fire two dice at an unescorted transport, as this round's shot."
    )
    steps = {
        "hunt-past-warships": replace(hunt, when=exposed & warships, one_per=exposed),
        "hunt-transports": replace(hunt, when=exposed & ~warships),
        "torpedoes": Snipe(_SUPER_SUBS & _CHOSEN, at=transports, dice=2, screened_by=destroyers),
        "torpedo-losses": Remove(transports),
    }
    for name, step in steps.items():
        sea.add(name, step, before="first-strike" if "first-strike" in sea else "opening-losses")


def stealth(rules: RulesBuilder) -> None:
    alone = _FIRST_ROUND & ~enemy_began_with(~_SUPER_SUBS)
    rules.battle("sea").add("stealth", Modifier(cap=2, when=alone))


def dual_purpose_guns(rules: RulesBuilder) -> None:
    land, guns = rules.battle("land"), Units("aa_gun", tech="gunnery")
    summary = "One gun may fire at the aircraft, and then does not defend in this round."
    # Only one gun fires, so there is nothing to choose while an ally's does as well.
    others, radar = Units("aa_gun") & ~guns, Units(tech="radar")
    needed = _FIRST_ROUND & enemy(_AIRCRAFT) & (~own(others) | (own(guns & radar) & ~own(others & radar)))
    choice = Choose(guns, side="defender", when=needed, verb="elevate", summary=summary, most=1)
    land.add("elevate", choice, before="aa-fire")
    land.replace("aa-fire", replace(land["aa-fire"], units=land["aa-fire"].units & (~guns | _CHOSEN)))
    land.add("elevated", Modifier(guns & _CHOSEN, cap=0))


def barrage(rules: RulesBuilder) -> None:
    land, infantry = rules.battle("land"), Units("infantry")
    guns = Units(having="barrage_dice") & ~Units(flag="landed")
    fire = Barrage(guns, when=_FIRST_ROUND & enemy(infantry), at=infantry, strength=1, dice="barrage_dice")
    land.add("barrage", fire, after="opening-losses")
    land.add("barrage-losses", Remove(), after="barrage")


def air_strike(rules: RulesBuilder) -> None:
    land = rules.battle("land")
    steps = {
        "aa-losses": Remove(),
        "air-strike": Snipe(Units("fighter", tech="blitzkrieg"), when=_FIRST_ROUND, cover=_AIRCRAFT),
        "air-strike-losses": Remove(),
    }
    for name, step in steps.items():
        land.add(name, step, before="bombardment" if "bombardment" in land else "opening-losses")


def breakthrough(rules: RulesBuilder) -> None:
    bonus = Modifier(Units("tank", tech="blitzkrieg"), side="attacker", add=1, when=~enemy(Units("tank", "fighter")))
    rules.battle("land").add("breakthrough", bonus)
