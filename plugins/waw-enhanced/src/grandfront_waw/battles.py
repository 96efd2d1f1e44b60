"""The steps of classic combat, with this game's guns and home defence."""

from collections.abc import Callable, Iterator

from grandfront.basegame import Airlift, attackers_in, defenders_in
from grandfront.plugin import (
    Aim,
    Answer,
    Choose,
    Modifier,
    OneOf,
    Order,
    Power,
    Question,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Units,
    Verb,
    Volley,
    enemy,
    rounds,
)

AIRCRAFT, FOOT, GUNS = Units(domain="air"), Units(having="foot"), Units(having="aa_dice")
AIRLIFT = Airlift("paratroopers", flown="foot")
_ARMOUR = Units(having="armoured")
PINNED = Units(domain="land", flag="dropped") | Units(having="stands_fast")  # these never retreat


def gunfire(guns: Units, at: Units, **more: object) -> Volley:
    settings = {"side": "defender", "at": at, "strength": "anti_air", "dice": "aa_dice", "one_per_target": True}
    return Volley(guns, **(settings | more))  # type: ignore[arg-type]


def aa_fire(rules: RulesBuilder) -> None:
    """A gun fires in the first of these volleys that it can."""
    land = rules.battle("land")
    summary = "These guns fire at aircraft this round, and the others at armour."
    choice = Choose(GUNS, side="defender", when=enemy(AIRCRAFT) & enemy(_ARMOUR), verb="flak", summary=summary)
    land.add("gun-targets", choice, before="attack")
    volleys = {
        "chosen-aa-fire": gunfire(GUNS & Units(flag="chosen"), AIRCRAFT, salvo="general"),
        "aa-fire": gunfire(GUNS & ~Units(flag="chosen"), AIRCRAFT, salvo="general", when=~enemy(_ARMOUR)),
        "anti-tank-fire": gunfire(GUNS & ~Units(flag="chosen"), _ARMOUR, salvo="general", when=enemy(_ARMOUR)),
    }
    for name, volley in volleys.items():
        land.add(name, volley, before="defence")


def fly_over(rules: RulesBuilder) -> None:
    def watched(state: State, spaces: SpaceSet, _power: Power) -> SpaceSet:
        return spaces if state["phase"] == "combat-move" else state.world.nowhere

    rules.battle("flyover").add("aa-fire", gunfire(GUNS, AIRCRAFT))
    rules.on("watched").add("combat-move-only", watched)


def raid_aa_fire(rules: RulesBuilder) -> None:
    rules.battle("raid").add("aa-fire", gunfire(GUNS, AIRCRAFT))


def island_landing(state: State, havens: dict[Space, int], space: Space, _owner: Power) -> dict[Space, int]:
    if space.kind == "land":
        return havens
    return {near: room for near, room in havens.items() if near.neighbours == (space,)}


def home_defence(name: str, units: Units, territory: str, number: str, *powers: str) -> Callable[[RulesBuilder], None]:
    def at_home(space: Space, power: Power | None) -> bool:
        return space.name == territory and power is not None and power.name in powers

    step = Modifier(units & Units(where=at_home), side="defender", to=number)
    return lambda rules: rules.battle("land").add(name, step)


def _ask_who_loses_first(state: State, space: Space) -> Question | None:
    attackers = attackers_in(state, space)
    powers = list(dict.fromkeys(unit.owner for unit in attackers))
    defenders = [unit.owner for unit in defenders_in(state, space) if unit.stats.casualty]
    if len(powers) < 2 or not defenders or any(unit.has("exposed") for unit in attackers):
        return None

    def expose(state: State, _power: Power, order: Order) -> None:
        if order["power"] not in powers:
            reason = f"the attackers are {' and '.join(map(str, powers))}, not {order['power']}"
            raise state.refusal("no-target", "joint-losses", reason)
        for unit in attackers_in(state, space):
            if unit.owner is order["power"]:
                unit.mark("exposed")

    def answers(_state: State, _power: Power) -> Iterator[Answer]:
        yield Answer({"power": OneOf(powers)})

    verb = Verb("expose", "This attacker takes losses first.", expose, fields={"power": "power"}, answers=answers)
    chooser = state["owner", space] if state["owner", space] in defenders else max(defenders, key=defenders.count)
    prompt = f"{' and '.join(map(str, powers))} attack {space} together. Which takes losses first?"
    return Question(chooser, "joint-losses", prompt, [verb], {"do": "expose", "power": powers[0].name}, space)


def joint_losses(rules: RulesBuilder) -> None:
    rules.on("before-battle").add("joint-losses", _ask_who_loses_first)
    for kind in ("land", "sea"):
        rules.battle(kind).add("joint-losses", Aim(side="defender", first=Units(flag="exposed")))


def paratroopers(rules: RulesBuilder) -> None:
    AIRLIFT.configure(rules)
    dropped = Units(domain="land", flag="dropped")
    rules.battle("land").add("drop", Modifier(dropped, side="attacker", to="drop_attack", when=rounds(1, 1)))
