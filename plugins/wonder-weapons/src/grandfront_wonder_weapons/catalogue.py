"""Every rule of the variant. Those that only change numbers have them in rules.toml."""

from collections.abc import Callable
from typing import Any

from grandfront.plugin import Option, Rule, RulesBuilder
from grandfront_wonder_weapons import battles, economy, homelands, neutrals, opening, reactions, research, strikes
from grandfront_wonder_weapons.deck import PARTS, parts_of

_NAMESAKES = ("heavy-bombers", "long-range-aircraft", "rockets")
_WAYS_TO_A_WEAPON = ("research", "opening-choice", "historical-start")
_ANY_WEAPON = parts_of(*PARTS)


def _rule(name: str, summary: str, configure: Callable[[RulesBuilder], None] | None = None, **more: Any) -> Rule:
    weapon = name[:-2] if PARTS.get(name[:-2]) else ""
    replaced = ["revised:research", *[f"revised:{name}"] * (name in _NAMESAKES)]
    brings = [_WAYS_TO_A_WEAPON] if name in _ANY_WEAPON else []
    return Rule(name, summary, configure, group=weapon, brings=brings, replaces=replaced, **more)


_START = Option(
    "start", "choice", "How the game begins: choice, historical or none.", choices=["choice", "historical", "none"]
)
_IGNORE_CAP = Option("atomic_ignores_cap", False, "An atomic raid is not capped by the territory's value.")

RULES = (
    _rule(
        "research",
        "A program costs 20, and rolls each turn: it succeeds on 1, then on 1-2, and so on.",
        research.research,
        idle_without=[_ANY_WEAPON],
    ),
    _rule("secrecy", "A weapon stays face down until it first changes something.", idle_without=[_ANY_WEAPON]),
    _rule(
        "opening-choice",
        "Each power starts with 20 in units, or draws a card and keeps it or takes 20.",
        opening.choice,
        options=[_START],
        switch="start=choice",
    ),
    _rule(
        "historical-start",
        "Each power begins with its own weapon or program.",
        opening.historical,
        switch="start=historical",
        idle_without=[parts_of(*opening.HISTORICAL)],
    ),
    _rule("heavy-bombers", "Bombers roll two dice in raids.", idle_without=["raids"]),
    _rule("long-range-aircraft", "Fighters move 6, and bombers 8."),
    _rule("improved-fighters-a", "Fighters attack at 4 and defend at 5."),
    _rule(
        "improved-fighters-b",
        "Each raid die is 1 lower where such a fighter stands.",
        strikes.fighter_cover,
        idle_without=["raids"],
    ),
    _rule(
        "improved-fighters-c",
        "Fighters open a sea battle, at chosen targets, enemy fighters first. Only a fighter that is hit fires back.",
        battles.naval_strike,
    ),
    _rule(
        "rockets",
        "One gun in each territory may strike a factory up to 3 steps away, whose owner loses a die of cash.",
        strikes.rockets,
    ),
    _rule("super-subs-a", "Submarines attack and defend at 3."),
    _rule(
        "super-subs-b",
        "Submarines may fire two dice, first, at transports that no destroyer matches.",
        battles.wolf_pack,
    ),
    _rule(
        "super-subs-c",
        "Against these submarines alone, no unit is stronger than 2 in the first round.",
        battles.stealth,
    ),
    _rule("fleet-train-a", "Ships other than submarines and transports move 3 in the combat move."),
    _rule("fleet-train-b", "Ships move 4 in the noncombat move."),
    _rule("gunnery-a", "Destroyers bombard at 3.", needs=["bombardment"]),
    _rule("gunnery-b", "Battleships attack, defend and bombard at 5."),
    _rule(
        "gunnery-c",
        "Guns attack at 1, defend at 3 and take hits. One that fires at aircraft skips that round.",
        battles.dual_purpose_guns,
        needs=["aa-fire"],
    ),
    _rule(
        "gunnery-d",
        "Artillery opens with a barrage: a die for each enemy infantry, up to 6, killing on 1.",
        battles.barrage,
    ),
    _rule("radar-a", "Guns hit aircraft on 1-2.", needs=["aa-fire"]),
    _rule(
        "radar-b",
        "Each raid or rocket die is 1 lower where a gun and a fighter stand.",
        strikes.early_warning,
        idle_without=[("raids", "rockets")],
    ),
    _rule(
        "radar-c",
        "Only radar guns fire at aircraft that fly over, and only in the combat move.",
        strikes.radar_watch,
        needs=["aa-fly-over"],
    ),
    _rule(
        "radar-d",
        "After an enemy's combat move, fighters may fly to defend a neighbouring space, unless pinned by fighters.",
        reactions.scramble,
    ),
    _rule("heavy-tanks", "Tanks attack and defend at 4."),
    _rule(
        "intelligence",
        "After an enemy's combat move, the units of one space may move one step, into or out of a battle. "
        "An enemy that has it too cancels it.",
        reactions.intelligence,
    ),
    _rule("railroad-grid-a", "Infantry, artillery and guns move 2 in the noncombat move."),
    _rule(
        "railroad-grid-b",
        "Annex neutrals that border your land and no enemy's. Each is worth 1, and comes with an infantry.",
        neutrals.annexation,
    ),
    _rule("railroad-grid-c", "Factories cost 5 less."),
    _rule("production-technology", "Nearly all units are cheaper, and two infantry cost 5.", economy.infantry_in_pairs),
    _rule(
        "fanaticism-a",
        "Infantry in or beside its capital defends at 3, and attacks at 2 in the first round. "
        "It also defends at 3 in Karelia (USSR), both Canadas (UK), "
        "and Western United States, Sinkiang and China (USA). "
        "It defends at 4 in the first round, then 3, in United Kingdom, Australia and New Zealand (UK), "
        "and in Japan, Okinawa, Caroline Islands and Wake Island (Japan).",
        homelands.home_defence,
    ),
    _rule("fanaticism-b", "Factories and guns may be given up to take hits."),
    _rule(
        "fanaticism-c",
        "Your starting territories pay an enemy only while it keeps infantry there.",
        homelands.resistance,
    ),
    _rule(
        "fanaticism-d",
        "If your capital falls, your cash is destroyed instead of captured.",
        economy.scorched_treasury,
        idle_without=["capitals"],
    ),
    _rule(
        "blitzkrieg-a",
        "Fighters open a land battle, at chosen targets, enemy aircraft first. Whatever is hit does not fire.",
        battles.air_strike,
    ),
    _rule("blitzkrieg-b", "Tanks attack 1 higher while no enemy tank or fighter defends.", battles.breakthrough),
    _rule("war-mobilization-a", "Territories with a factory pay double.", economy.double_income),
    _rule("war-mobilization-b", "Factories cost 10 more."),
    _rule(
        "war-mobilization-c",
        "Infantry may be placed in your starting territories, up to their value; but not in Belorussia or West Russia "
        "(Germany), nor French Indochina, Borneo, New Guinea, Philippine Islands or Kwangtung (Japan).",
        homelands.levies,
    ),
    _rule(
        "atomic-bomb",
        "For Germany and the USA: rockets and heavy bombers roll twice the dice.",
        strikes.atomic_bomb,
        options=[_IGNORE_CAP],
        idle_without=[("heavy-bombers", "rockets")],
    ),
)
