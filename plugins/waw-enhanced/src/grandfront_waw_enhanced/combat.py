"""Battleships, submarines, transports, aircraft and guns: 1.3 to 1.9, and 7.5 and 7.7."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files

from grandfront.basegame import Ban, attackers_in
from grandfront.plugin import Aim, Convert, Leave, Power, RulesBuilder, Space, State, Units, enemy, rounds
from grandfront_waw import research
from grandfront_waw.battles import AIRCRAFT, GUNS, gunfire
from grandfront_waw.common import Objection, nation, team
from grandfront_waw.navy import SUBMARINES
from grandfront_waw_enhanced import building


def battleships(rules: RulesBuilder) -> None:
    sea = rules.battle("sea")
    sea.add("torpedoed-battleships", Convert(Units("battleship", damaged=False), into="cruiser", on_hit="torpedo"))
    sea.add("damaged-battleships", Convert(Units("battleship", damaged=True), into="cruiser"))


def _surface_fleets(state: State, power: Power) -> Iterator[Ban]:
    if power in state.movers:
        zones = state.spaces_with(state.enemies(power, at_sea=True), having="detects", without=["submerged"])
        zones &= state.spaces_with(state.enemies(power, at_sea=True), having="blocks", domain="sea")
        reason = "a noncombat move cannot end in {space}, which holds enemy surface ships"
        yield Ban(zones, "1.4-submarines", reason, combat=False, units=lambda stats: stats.lurks)


def submarines(rules: RulesBuilder) -> None:
    sea = rules.battle("sea")
    sea.add("no-submarine-duels", Aim(SUBMARINES, never=SUBMARINES))
    # Units that were hit count until the losses, so this sees all that fired in the round.
    for side, strength in (("attacker", "defence"), ("defender", "attack")):
        air_alone = enemy(AIRCRAFT & ~Units(flag="hit")) & ~enemy(Units(domain="sea", having=strength) & ~SUBMARINES)
        dive = Leave(SUBMARINES, side=side, when=air_alone, verb="submerge", flag="submerged")  # type: ignore[arg-type]
        sea.add(f"{side}-submerges", dive, before="losses")
    rules.on("move-bans").add("surface-fleets", _surface_fleets)


def _note_laden(state: State, zone: Space) -> None:
    for ship in attackers_in(state, zone) if zone.kind == "sea" else ():
        if ship.stats.holds and state.units(aboard=ship):
            ship.mark("laden")


def transports(rules: RulesBuilder) -> None:
    rules.declare_flag("laden")
    rules.on("before-battle").add("laden-transports", _note_laden)
    empty = Units(having="holds") & ~Units(flag="laden")
    sea = rules.battle("sea")
    sea.add("empty-transports", Aim(side="defender", last=empty))
    if "joint-losses" in sea:  # the defender's choice of a power does not put its empty transports first
        sea.replace("joint-losses", Aim(side="defender", first=Units(flag="exposed") & ~empty))


def air_transport(rules: RulesBuilder) -> None:
    """The technologies may be switched off, so their part in this clause cannot be among its plain data."""
    for rule, table in tomllib.loads((files(__package__) / "air_transport_techs.toml").read_text("utf-8")).items():
        if rules.uses(f"waw:{rule}"):
            rules.merge(table)


def _needs_factory(state: State, power: Power, space: Space) -> Objection | None:
    if space in state.spaces_with(power, having="produces"):
        return None
    return Objection(
        "bad-place", "1.8-heavy-bombers", f"a heavy bomber is supplied only at a factory, and {space} has none"
    )


def heavy_bombers(rules: RulesBuilder) -> None:
    if rules.option("heavy_bombers") == "factory":
        rules.on("may-supply").add("factory", _needs_factory)
        rules.on("pending").add("spent-loads", research.spend_loads)


def _fixed_guns(state: State, _power: Power) -> Iterator[Ban]:
    yield Ban(state.world.passable, "1.9-aa-guns", "guns cannot be moved", units=lambda stats: stats.aa_dice)


def guns(rules: RulesBuilder) -> None:
    volley = gunfire(GUNS, AIRCRAFT, one_per_target=False, spends=False)
    # Aircraft that made a drop have already faced the guns' first shot.
    first = replace(volley, at=AIRCRAFT & ~Units(flag="dropped"), when=rounds(1, 1))
    rules.battle("land").add("aa-fire", first, before="opening-losses")
    rules.battle("land").add("later-aa-fire", replace(volley, when=rounds(2)), before="opening-losses")
    for kind in ("raid", "flyover"):
        if "aa-fire" in rules.battle(kind):
            rules.battle(kind).replace("aa-fire", volley)
    lines = rules.on("production-lines")
    lines.add("guns", building.gun_lines, before="one-allowance" if "one-allowance" in lines else None)
    rules.on("placement-limits").add("guns", building.gun_limits)
    rules.on("move-bans").add("guns", _fixed_guns, first=True)


def sneak_attack(rules: RulesBuilder) -> None:
    def note(state: State, declarer: Power, target: Power) -> None:
        if declarer is nation(state, "Japan") and target in (*team(state, "Britain"), nation(state, "US")):
            state["west_attacked_in_round"] = state["round"]

    def objection(state: State, _power: Power) -> Objection | None:
        if state["west_attacked_in_round"] == state["round"]:
            return None
        return Objection(
            "not-allowed",
            "7.5-sneak-attack",
            "the sneak attack comes only in the round that Japan declares war on the West",
        )

    rules.declare_slot("west_attacked_in_round")
    rules.on("war-declared").add("sneak-attack", note)
    rules.on("may-sneak").add("declaration", objection)


def _naval_targets(_state: State, space: Space) -> Objection | None:
    return (
        Objection("no-target", "7.7-kamikaze", f"kamikaze attack only ships, and {space} is land")
        if space.kind == "land"
        else None
    )


def kamikaze(rules: RulesBuilder) -> None:
    rules.on("may-dive").add("ships", _naval_targets)
    for battle in map(rules.battle, ("land", "sea")):
        battle.replace("kamikaze", replace(battle["kamikaze"], at=Units(domain="sea")))
