"""The named rules of the base game, in the order of the sections of README.md."""

from dataclasses import replace

from grandfront.basegame import standard_rule
from grandfront.plugin import Rule, Units, began_with
from grandfront_waw import (
    assaults,
    battles,
    building,
    dutch,
    economy,
    falls,
    france,
    influence,
    invasions,
    nations,
    navy,
    partisans,
    pens,
    rail,
    research,
    surrenders,
    war,
)
from grandfront_waw.battles import FOOT, home_defence
from grandfront_waw.common import handler

_TECHNOLOGIES = ("jet-fighters", "rockets", "super-submarines", "long-range-aircraft", "industry", "heavy-bombers")
_CLASSIC = (
    standard_rule("canals"),
    standard_rule("bombardment"),
    standard_rule("raids"),
    replace(
        standard_rule("raid-treasury", capped=False),
        summary="A raid costs the owner its dice in cash, with no cap.",
        needs=["raids"],
    ),
    replace(
        standard_rule("retreat", pinned=battles.PINNED, when=~began_with(Units(flag="invading"))),
        summary="The attacker may retreat after any round, but nothing retreats from a landing.",
    ),
    standard_rule("submarine-targets"),
    replace(
        standard_rule("submarine-first-strike", volley=navy.FIRST_STRIKE),
        summary="Attacking submarines fire first, and their victims do not reply.",
    ),
    Rule(
        "submarine-withdrawal",
        "After a round, either side's submarines may withdraw one zone.",
        navy.submarine_withdrawal,
    ),
    Rule(
        "island-landing",
        "Fighters that lose their carrier can reach only an island in its zone.",
        handler("havens", "islands", battles.island_landing),
    ),
    Rule(
        "blockade",
        "No new ship is placed in a zone that holds enemies.",
        handler("placement-limits", "blockade", building.blockade),
    ),
    Rule(
        "research",
        "Dice bought before the purchase may win one of six technologies.",
        research.Research().configure,
        idle_without=[_TECHNOLOGIES],
    ),
    Rule(
        "rockets",
        "Technology 2: one gun a turn strikes an enemy factory for a die of cash.",
        research.rockets,
        needs=["research"],
    ),
    Rule(
        "heavy-bombers",
        "Technology 6: for a fee, bombers are made heavy and roll 3 dice.",
        research.heavy_bombers,
        needs=["research"],
    ),
    Rule(
        "bomber-replenishing",
        "A heavy bomber is ordinary again after one mission.",
        handler("pending", "spent-loads", research.spend_loads),
        needs=["heavy-bombers"],
    ),
    *map(standard_rule, ("purchase-limit", "refunds", "low-luck", "bids")),
)
_POLITICS = (
    Rule("war-dates", "Each declaration of war has its earliest round.", war.dates),
    Rule(
        "us-peace-production",
        "At peace in the early rounds, the US collects half its income.",
        handler("income", "peace", economy.us_peace),
    ),
    Rule(
        "soviet-peace-spending",
        "At peace, the USSR spends at most half its income on units.",
        handler("purchase-limits", "soviet-peace", economy.soviet_peace),
    ),
    Rule(
        "soviet-war-bonus",
        "The USSR gets cash if Germany declares war first.",
        handler("war-declared", "soviet-bonus", war.war_bonus),
    ),
    Rule("neutrals", "A neutral may be invaded; if it survives, it joins the attacker's enemies.", invasions.neutrals),
    Rule(
        "poland",
        "Germany may attack Poland with no declaration.",
        handler("open-to-attack", "poland", invasions.poland),
    ),
    Rule(
        "swiss-passes",
        "Only infantry may attack Switzerland.",
        handler("move-bans", "switzerland", invasions.swiss_passes),
        needs=["neutrals"],
    ),
    Rule(
        "rumanian-attack",
        "At peace, the USSR may pay Germany to attack Rumania.",
        invasions.rumanian_attack,
        needs=["neutrals"],
    ),
    Rule(
        "low-countries",
        "An attack on one Belgian or Dutch territory turns the rest British; the fleet follows later.",
        dutch.low_countries,
    ),
    Rule("influence", "Germany, Britain and the US may roll to win over some neutrals.", influence.influence),
    Rule(
        "sweden", "Sweden pays Germany until it is attacked.", handler("revenue", "sweden", influence.paying("Sweden"))
    ),
    Rule("finland", "Finland pays Germany until it is attacked, and joins it against the USSR.", influence.finland),
)
_UNITS = (
    Rule(
        "levies",
        "Any held territory raises infantry up to its value; a factory makes as many other units.",
        handler("production-lines", "levies", building.levies),
    ),
    Rule("demolition", "An owner may destroy a factory, in its turn or when it is attacked.", building.demolition),
    Rule(
        "battleship-damage",
        "A battleship that was hit cannot attack until it is repaired.",
        navy.battleship_damage,
        needs=["two-hit-battleships"],
    ),
    Rule("aa-fire", "In each round a gun fires 3 dice at aircraft or at armour.", battles.aa_fire),
    Rule("aa-fly-over", "Guns fire at aircraft that cross their territory in the combat move.", battles.fly_over),
    Rule("raid-aa-fire", "Guns fire at bombers that raid their territory.", battles.raid_aa_fire, needs=["raids"]),
    Rule("paratroopers", "Paratroopers can be bought and dropped, and infantry can be flown.", battles.paratroopers),
    Rule("marines", "Marines attack at 2 in the first round of a landing.", assaults.marines),
    Rule(
        "named-marines",
        "Each turn the US may name some landing infantry as marines.",
        assaults.named_marines,
        needs=["marines"],
    ),
    Rule("pens", "Germany may build pens, which shelter submarines from all but air strikes.", pens.pens),
    Rule(
        "pen-yards",
        "A pen is built only where there is a factory.",
        needs=["pens"],
    ),
    Rule(
        "partisans",
        "The USSR raises partisans in occupied land, which deny it to the enemy and may link up.",
        partisans.partisans,
    ),
    Rule(
        "japanese-home-defence",
        "Japanese infantry defends Japan at 3.",
        home_defence("japanese-home", FOOT, "Japan", "home_infantry_defence", "Japan"),
    ),
    Rule(
        "british-home-defence",
        "British infantry defends the United Kingdom at 3.",
        home_defence("british-home", FOOT, "United Kingdom", "home_infantry_defence", "Britain"),
    ),
    Rule(
        "british-air-defence",
        "British fighters defend the United Kingdom at 5.",
        home_defence("british-air", Units("fighter"), "United Kingdom", "home_fighter_defence", "Britain"),
    ),
    Rule(
        "finnish-defence",
        "Finnish infantry defends Finland at 3.",
        home_defence("finns", Units("infantry"), "Finland", "finnish_defence", "Neutral", "Germany"),
    ),
    Rule(
        "swiss-defence",
        "Swiss infantry defends at 3.",
        home_defence("swiss", Units("infantry"), "Switzerland", "swiss_defence", "Neutral"),
    ),
)
_COOPERATION = (
    Rule(
        "joint-losses",
        "When partners attack together, the defender says which takes losses first.",
        battles.joint_losses,
    ),
    Rule(
        "liberation",
        "Liberated land goes back to its original owner, if that is in play.",
        handler("captor", "liberation", falls.liberation),
    ),
    Rule(
        "soviet-internment",
        "The USSR may remove Western units from its land, for half their price.",
        nations.internment,
    ),
    Rule("lend-lease", "The US and Britain may send money, of which a die may lose some.", economy.lend_lease),
    Rule("rail", "A few land units a turn go any distance through friendly land.", rail.rail),
)
_NATIONS = (
    Rule(
        "two-impulses",
        "In round 1 Germany moves and fights twice.",
        handler("impulses", "blitz", nations.opening_impulses),
    ),
    Rule(
        "fall-of-italy",
        "When Italy first falls, Germany pays the captor and removes infantry.",
        handler("fallen", "italy", surrenders.italy_falls),
    ),
    Rule(
        "rumanian-indemnity",
        "When Rumania first falls in a war with the USSR, Germany pays the captor.",
        handler("fallen", "rumanian-indemnity", surrenders.rumanian_indemnity),
    ),
    Rule(
        "rumanian-infantry",
        "When Rumania first falls in a war with the USSR, Germany removes infantry.",
        handler("fallen", "rumanian-infantry", surrenders.rumanian_infantry),
    ),
    Rule(
        "fall-of-germany",
        "Germany's fall costs it half its cash and some infantry; with Italy lost too, it is beaten.",
        surrenders.germany_falls,
    ),
    Rule("plot-against-hitler", "Once a game Germany may roll for more income, at the risk of a purge.", nations.plot),
    Rule(
        "sneak-attack",
        "For one turn of Japan's choice, Western defenders fire at 1 in the first round.",
        assaults.sneak_attack,
    ),
    Rule("banzai", "In a few battles a turn, Japanese infantry opens at 2 and cannot retreat.", assaults.banzai),
    Rule("kamikaze", "Japanese aircraft may fly one way, and hit a chosen target on 5 or less.", assaults.kamikaze),
    Rule("fall-of-japan", "Japan surrenders unless it retakes its capital in its next turn.", surrenders.japan_falls),
    Rule(
        "japanese-indemnity",
        "Japan pays its conqueror half its cash.",
        handler("fallen", "japanese-indemnity", surrenders.indemnity("Japan", "japan_indemnity_percent")),
    ),
    Rule(
        "fall-of-britain",
        "Britain moves its capital, and surrenders once the Commonwealth is lost too.",
        surrenders.britain_falls,
    ),
    Rule(
        "british-exile",
        "Britain pays its conqueror half its cash; its new capital gains a factory and value.",
        surrenders.british_exile,
        needs=["fall-of-britain"],
    ),
    Rule("vichy", "When France falls, dice divide its empire and fleet between Vichy and Britain.", france.vichy),
    Rule(
        "french-treasury",
        "Germany takes the French treasury.",
        handler("armistice", "treasury", france.german_loot),
        needs=["vichy"],
    ),
    Rule(
        "vichy-rallies",
        "When France is freed, all of Vichy becomes British.",
        handler("france-freed", "rally", france.vichy_rallies),
        needs=["vichy"],
    ),
    Rule(
        "fall-of-us", "Without its capital the US loses its cash, and neither collects nor buys.", surrenders.us_falls
    ),
    Rule(
        "china", "China builds only infantry, stays in China, and is out of play while it has no land.", nations.china
    ),
    Rule(
        "china-attacks-alone",
        "Chinese units never attack together with the US.",
        handler("move-bans", "china-alone", nations.china_alone),
    ),
    Rule(
        "purges",
        "Soviet armour attacks at 2 until the end of the USSR's first turn at war.",
        handler("turn-ends", "purges", nations.end_purges),
    ),
    Rule(
        "moving-factories",
        "One Soviet factory a turn may move in the noncombat move.",
        handler("move-bans", "factories", building.moving_factories),
    ),
    Rule(
        "fall-of-russia",
        "The USSR pays its conqueror half its cash, and moves its capital once.",
        surrenders.russia_falls,
    ),
    Rule(
        "scorched-earth",
        "Russia is worth less to the Axis; its factory and some value go to the new capital.",
        surrenders.scorched_earth,
        needs=["fall-of-russia"],
    ),
    Rule(
        "victory",
        "The Axis wins by income or by capitals, and the Allies by beating Germany and Japan.",
        handler("round-ends", "victory", surrenders.victory),
    ),
)
RULES = (*_CLASSIC, *_POLITICS, *_UNITS, *_COOPERATION, *_NATIONS)
