"""The steps of land and sea battles."""

from typing import Any

from grandfront.plugin import (
    Aim,
    Choose,
    Remove,
    RulesBuilder,
    Units,
    Volley,
    began_with,
    enemy,
    enemy_began_with,
)

ORIGINAL = "flames"
TENTHS = 10
AIRCRAFT, TROOPS, SHIPS = (Units(domain=domain) for domain in ("air", "land", "sea"))
SUBS = Units(having="sub_class")
SURFACE = SHIPS & ~SUBS
_CHOSEN = Units(flag="chosen")
_LOSSES = {
    "land": ("dogfight-losses", "strafing-losses", "losses"),
    "sea": ("dogfight-losses", "strafing-losses", "escort-losses", "sub-losses", "losses"),
    "raid": ("dogfight-losses", "losses"),
}


def is_original(rules: RulesBuilder) -> bool:
    return rules.game == ORIGINAL


def pool(rules: RulesBuilder, units: Units, value: str, at: Units, **more: Any) -> Volley:
    """The units add up one of their values, and their side says where the hits go."""
    if is_original(rules) or rules.option("dice") == "d6":
        more |= {"confirm": "hit_on", "confirm_die": "hit_die"}
    firers = units & Units(having=value)
    return Volley(
        firers, at=at, strength=value, pooled=True, die=TENTHS, spends=False, chosen_by="firer", verb="hit", **more
    )


def configure(rules: RulesBuilder) -> None:
    """The dead leave when a step ends. Rules put their volleys before those ends."""
    for kind, ends in _LOSSES.items():
        battle = rules.battle(kind)
        for name in [entry.name for entry in battle]:
            battle.remove(name)
        for name in ends:
            battle.add(name, Remove())


def dogfight(rules: RulesBuilder) -> None:
    for kind, guns in (("land", "dogfights"), ("sea", ""), ("raid", "meets_raids")):
        firers = AIRCRAFT | Units(having=guns) if guns else AIRCRAFT
        rules.battle(kind).add("dogfight", pool(rules, firers, "air", AIRCRAFT), before="dogfight-losses")


def _fire_at_ships(rules: RulesBuilder, name: str, units: Units, before: str, **more: Any) -> None:
    """The side may turn on the subs. Once no surface ship is left, it does so unasked."""
    battle, original = rules.battle("sea"), is_original(rules)
    hunters = units & Units(having="naval" if original else "anti_sub")
    summary = "Include the subs, at the price of halving the hits." if original else "Fire at the subs instead."
    mixed = enemy_began_with(SUBS) & enemy_began_with(SURFACE) & enemy(SUBS) & enemy(SURFACE)
    choice = Choose(hunters, when=mixed, verb="hunt", summary=summary, usual=False, whole=original)
    battle.add(f"{name}-hunt", choice, before=before)
    more |= {"salvo": name, "when": began_with(units)}
    value, halved = ("naval", {"hits_per": "hits_per_sub_hit"}) if original else ("anti_sub", {})
    alone = {"when": more["when"] & enemy_began_with(SUBS) & ~enemy(SURFACE)}
    # From the narrowest targets to the widest, so that no choice of victim can waste a later volley's hit.
    volleys = {
        name: pool(rules, units & ~_CHOSEN, "naval", SURFACE, **more),
        f"{name}-at-subs": pool(rules, units, value, SUBS, **(more | halved | alone)),
        f"{name}-with-subs": pool(rules, units & _CHOSEN, value, SHIPS if original else SUBS, **(more | halved)),
    }
    for step, volley in volleys.items():
        battle.add(step, volley, before=before)


def strafing(rules: RulesBuilder) -> None:
    armed = ~AIRCRAFT & Units(having="air")
    volley = pool(rules, AIRCRAFT, "land", TROOPS, marks_targets=armed, when=began_with(AIRCRAFT))
    rules.battle("land").add("strafing", volley, before="strafing-losses")
    _fire_at_ships(rules, "strafing", AIRCRAFT, "strafing-losses", marks_targets=armed)
    for kind in ("land", "sea"):
        answer = pool(rules, Units(flag="targeted"), "air", AIRCRAFT)
        rules.battle(kind).add("return-fire", answer, before="strafing-losses")


def main_combat(rules: RulesBuilder) -> None:
    rules.battle("land").add("main-combat", pool(rules, TROOPS, "land", TROOPS), before="losses")
    _fire_at_ships(rules, "escorts", Units(having="escort_class"), "escort-losses")
    rules.battle("sea").add("subs", pool(rules, SUBS, "naval", SURFACE), before="sub-losses")
    rules.battle("sea").add(
        "capital-ships", pool(rules, Units(having="capital_class"), "naval", SURFACE), before="losses"
    )


def target_order(rules: RulesBuilder) -> None:
    front = Units(having="infantry_class")
    front = front if is_original(rules) else front | Units(having="fortification")
    aim = Aim(first=front, last=Units(having="artillery_class"), volleys=["main-combat"])
    rules.battle("land").add("target-order", aim)
    gunnery = ["escorts", "escorts-with-subs", "subs", "capital-ships"]
    rules.battle("sea").add("target-order", Aim(last=Units(having="transport_class"), volleys=gunnery))
