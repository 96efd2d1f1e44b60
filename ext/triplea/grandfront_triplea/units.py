"""Unit types: TripleA's options become our stats."""

import re
from typing import Any

from grandfront_triplea.attachments import Attachment
from grandfront_triplea.document import Document
from grandfront_triplea.edition import REVISED, SECOND, Edition

MOST_STAT = 100

Unit = dict[str, Any]
# The standard rules' techs, and variants, find units by our names.
_OUR_NAMES = {"armour": "tank", "armor": "tank"}
_SHORT_FORMS = {
    "infantry": ["inf"],
    "artillery": ["art", "arty"],
    "tank": ["armour", "armor", "arm", "tnk"],
    "aa_gun": ["aa", "aaa"],
    "factory": ["ic"],
    "fighter": ["ftr", "fig"],
    "bomber": ["bmr", "bmb", "bom"],
    "transport": ["trn", "tra", "trans"],
    "submarine": ["sub", "ss"],
    "destroyer": ["dd", "des"],
    "cruiser": ["ca", "cru"],
    "carrier": ["cv", "ac"],
    "battleship": ["bb", "bat"],
}
# A stat that is not listed defaults to 0 or false.
_DEFAULTS = {"hit_points": 1, "attack_dice": 1, "defence_dice": 1, "bulk": 3}
_DEFAULTS |= dict.fromkeys(("casualty", "combat_move", "blocks"), True)
# Options that are looked at for every unit, but that our rules cannot play in a domain.
_OUT_OF_PLACE = {
    "land": ("carrierCost",),
    "fixed": ("carrierCost",),
    "air": ("isFactory", "canProduceUnits", "isAA"),
    "sea": ("isFactory", "canProduceUnits", "isAA", "isAir", "carrierCost"),
}


def _our_names(names: list[str]) -> dict[str, str]:
    snake = {name: re.sub(r"\W+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).lower()[:90] for name in names}
    ours: dict[str, str] = {}
    for name, form in snake.items():
        form = form.strip("_") if form[0].isalpha() else f"unit_{form.strip('_')}"
        if form in _OUR_NAMES and _OUR_NAMES[form] not in snake.values():
            form = _OUR_NAMES[form]
        ours[name] = form if form not in ours.values() else f"{form}_{len(ours) + 1}"
    return ours


class UnitTypes:
    """`stats` and `options` are keyed by the file's names, and `names` gives ours."""

    def __init__(self, document: Document, edition: Edition) -> None:
        self._document, self._edition, self._properties = document, edition, document.properties
        self.names = _our_names(list(document.units))
        self.options = document.options_of("unit", document.units)
        self._repairs = True in [self._properties.switch(f"Units Repair Hits {at} Turn") for at in ("End", "Start")]
        self._factories = {name for name, each in self.options.items() if each.switch("isFactory", "canProduceUnits")}
        self.aircraft = {name for name, each in self.options.items() if each.switch("isAir")}
        self._berth = self._size_of_a_berth()
        self.stats = {name: self._unit(options) for name, options in self.options.items()}
        captured_gun = any(self.names[name] == "aa_gun" and unit["captured"] for name, unit in self.stats.items())
        if edition.name == SECOND and captured_gun:
            edition.without.append("lone-aa")

    def _size_of_a_berth(self) -> int:
        costs = {name: each.number("carrierCost", default=-1) for name, each in self.options.items()}
        berth = min((cost for cost in costs.values() if cost > 0), default=1)
        for name in (name for name, cost in costs.items() if cost >= 0 and cost != berth):
            self._document.note("Every aircraft takes one berth on a carrier, whatever its carrierCost", name)
        return berth

    def _unit(self, options: Attachment) -> Unit:
        move, bystander = options.number("movement"), options.switch("isInfrastructure", "isFactory", "isAA")
        built = move <= 0 and (options.switch("isConstruction", "isFactory") or bystander)
        sails, flies = options.switch("isSea"), options.switch("isAir")
        domain = "sea" if sails else "air" if flies else "fixed" if built else "land"
        unit: Unit = {
            "domain": domain,
            "cost": 0,
            "attack": options.number("attack"),
            "defence": options.number("defense"),
            "move": move,
            "attack_dice": options.number("attackRolls", default=1),
            "defence_dice": options.number("defenseRolls", default=1),
            "casualty": not bystander,
            "captured": bystander and domain in ("land", "fixed"),
            "combat_move": not options.switch("canNotMoveDuringCombatMove", "isAAmovement", "isAA"),
            **self._hit_points(options),
        }
        abilities = {"land": self._on_land, "fixed": self._on_land, "air": self._in_the_air, "sea": self._at_sea}
        unit |= abilities[domain](options, unit)
        options.report(*_OUT_OF_PLACE[domain])
        for stat, value in unit.items():
            if type(value) is int:
                unit[stat] = self._document.within(value, int(stat == "hit_points"), MOST_STAT, stat, options.target)
        return unit

    def _hit_points(self, options: Attachment) -> Unit:
        last = options.last("hitPoints", "isTwoHit")
        in_words = last is not None and last.name.lower() == "istwohit"
        hits = 1 + options.switch("isTwoHit") if in_words else options.number("hitPoints", default=1)
        if options.target == "battleship":  # the property outranks the unit's options, even when it is not given
            hits = max(hits, 2) if self._properties.switch("Two hit battleship") else 1
        if hits > 1 and self._repairs and not self._properties.peek("Units Repair Hits End Turn"):
            self._document.note("Damaged units are whole again after the battle, not as a turn begins", options.target)
        return {"hit_points": hits, "keeps_damage": hits > 1 and not self._repairs}

    def _on_land(self, options: Attachment, unit: Unit) -> Unit:
        stats = {"produces": options.target in self._factories} | self._antiaircraft(options)
        if unit["domain"] == "fixed":
            return stats
        bulk = options.number("transportCost", default=-1)
        if bulk == 0:
            self._document.note("Units with a transportCost of 0 take the room of 1", options.target)
        return stats | {"blitz": options.switch("canBlitz"), "bulk": max(1, bulk) if bulk >= 0 else 0}

    def _antiaircraft(self, options: Attachment) -> Unit:
        name, note, edition = options.target, self._document.note, self._edition
        in_battle, at_raids, overhead = (
            options.switch("isAA", f"isAAfor{when}Only") for when in ("Combat", "BombingThisUnit", "FlyOver")
        )
        overhead = overhead and not self._properties.switch("AA Territory Restricted")
        # In revised a gun fires in battles and at raids alike. In 1942 only a factory fires at a raid.
        fires_at_raids = in_battle if edition.name == REVISED else name in self._factories and (at_raids or in_battle)
        flyover = overhead and in_battle and edition.name == REVISED
        if at_raids != fires_at_raids:
            note(f"Under the rules of {edition.name} these {'do not ' * at_raids}fire at raids", name)
        if overhead and not flyover:
            note("These do not fire at aircraft that fly over", name)
        if not (in_battle or fires_at_raids):
            return {}
        sides, strength = options.number("attackAAmaxDieSides", default=-1), options.number("attackAA", default=1)
        if sides > 0 and sides != edition.die:
            strength = max(min(strength, 1), round(strength * edition.die / sides))
            note("Antiaircraft fire is scaled to the game's die", name)
        if edition.name == REVISED:
            return {"anti_air": strength, "flyover": flyover}
        shots = options.number("maxAAattacks", default=-1)
        return {"anti_air": strength, "aa_shots": (MOST_STAT if shots < 0 else shots) * in_battle}

    def _in_the_air(self, options: Attachment, unit: Unit) -> Unit:
        lands_on_ships, targets = options.number("carrierCost", default=-1) >= 0, options.items("bombingTargets")
        raids = options.switch("isStrategicBomber")
        if raids and targets and self._factories.isdisjoint(targets):
            self._document.note("Only factories can be raided, so these do not raid", options.target)
            raids = False
        stats = {"carrier_based": lands_on_ships, "raid_dice": unit["attack_dice"] * raids}
        if self._edition.name == REVISED:
            return stats | {"rides": lands_on_ships}
        stats |= {"escorts": options.switch("canEscort"), "air_attack": options.number("airAttack")}
        return stats | {"air_defence": options.number("airDefense") * options.switch("canIntercept")}

    def _at_sea(self, options: Attachment, unit: Unit) -> Unit:
        holds = max(0, options.number("transportCapacity"))
        merchant = holds > 0 and not options.switch("isCombatTransport")
        if (
            holds
            and not merchant
            and self._edition.name == SECOND
            and "transports-lost-last" not in self._edition.without
        ):
            self._document.note("Warships that carry troops are lost last, like other transports", options.target)
        stats = self._under_water(options)
        bombard = max(0, options.number("bombard")) or unit["attack"]
        passed_by = not unit["casualty"] or (merchant and self._properties.switch("Ignore Transport In Movement"))
        return stats | {
            "blocks": stats["blocks"] and not passed_by,
            "holds": holds,
            "second_phase": holds > 0 and self._edition.name == REVISED,
            "berths": max(0, options.number("carrierCapacity")) // self._berth,
            "bombard": bombard if options.switch("canBombard") else 0,
            "detects": options.switch("isDestroyer"),
        }

    def _aircraft_listed(self, options: Attachment, name: str) -> bool:
        """Our submarines are apart from all aircraft or none, so only a list of just those can be followed."""
        listed = set(options.items(name))
        if listed and listed != self.aircraft:
            self._document.note(f"{name} is taken to mean all aircraft, if it names any, and no others", options.target)
        return not listed.isdisjoint(self.aircraft)

    def _under_water(self, options: Attachment) -> Unit:
        rule, is_sub = self._properties.switch, options.switch("isSub")
        # Unlike the other bundles, `isSub` holds even if one of its parts is then switched off.
        evades, dives = options.switch("canEvade") or is_sub, rule("Submersible Subs")
        if evades and not dives:
            self._document.note(
                "These leave a battle by submerging, not by withdrawing to another zone", options.target
            )
        unseen = options.switch("canBeMovedThroughByEnemies") or (is_sub and rule("Ignore Sub In Movement"))
        stats = {
            "first_strike": options.switch("isFirstStrike") or is_sub,
            "submerges": evades,
            "torpedoes": self._aircraft_listed(options, "canNotTarget") or is_sub,
            "passes": options.switch("canMoveThroughEnemies") or (is_sub and dives),
            "blocks": not unseen,
            "lurks": evades and rule("Subs Can End NonCombat Move With Enemies"),
        }
        if self._edition.name == SECOND:
            hidden = self._aircraft_listed(options, "canNotBeTargetedBy")
            stats["evades_air"] = hidden or (is_sub and rule("Air Attack Sub Restricted"))
        return stats

    def table(self) -> dict[str, Unit]:
        """As the game file gives them: by our names, and without what goes without saying."""
        units = {}
        for name, unit in self.stats.items():
            ours = self.names[name]
            aliases = list(dict.fromkeys([name] * (name != ours) + _SHORT_FORMS.get(ours, [])))
            units[ours] = {stat: value for stat, value in unit.items() if value != _DEFAULTS.get(stat, 0)}
            units[ours] |= {"aliases": aliases} if aliases else {}
        return units
