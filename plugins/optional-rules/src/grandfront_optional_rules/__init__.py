"""KurtGodel7's optional rules for Advanced Flames and Steel: Spring 1941, further techs, and starvation."""

from collections.abc import Iterable
from importlib.resources import files

from grandfront.plugin import Advice, Plugin, Rule, RulesBuilder, View, hookimpl
from grandfront_optional_rules import advice, confusion, evacuation, guerrillas, kamikaze, notes, spring, starvation

GRANDFRONT_API = 1

RULES = (
    Rule(
        "spring-1941",
        "The game begins in 1941, with the US neutral until it is attacked, and research delayed.",
        spring.spring_1941,
        needs=["initial-confusion"],
    ),
    Rule(
        "initial-confusion",
        "The USSR does not move on its first turn, and its combat values are halved for two rounds.",
        confusion.initial_confusion,
    ),
    Rule(
        "kamikaze",
        "Japan may research kamikazes, which deal 5 damage to a ship and need no place to land.",
        kamikaze.kamikaze,
        needs=["main-combat"],
        idle_without=["research"],
    ),
    Rule(
        "guerrilla-warfare",
        "China may research guerrillas, which score two hits a turn in occupied China.",
        guerrillas.guerrilla_warfare,
        idle_without=["research"],
    ),
    Rule(
        "mobile-factories",
        "The USSR may research moving the levels of its ICs.",
        evacuation.mobile_factories,
        idle_without=["research"],
    ),
    Rule("starvation", "A surrounded stack loses one land unit in each full three.", starvation.starvation),
    Rule(
        "japanese-tech-transfer",
        "From round 7, Japan may pay to receive one German air tech a turn.",
        idle_without=["research"],
    ),
    Rule(
        "underground-factories",
        "Germany may make its facilities twice as hard to bomb.",
        idle_without=["research", "raids"],
    ),
    Rule(
        "scorched-earth",
        "The USSR may research scorched earth, which lowers the value of a territory that is attacked.",
        idle_without=["research"],
    ),
)


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin(
        "The Spring 1941 scenario, six further techs, and starvation.",
        credit='From "Optional Rules", by KurtGodel7.',
        games=["flames-advanced"],
        data=[files(__name__) / "spring.toml", files(__name__) / "techs.toml"],
        events={
            "confusion": {"power": "name"},
            "ambush": {"power": "name", "space": "name", "hits": "army"},
            "war": {"power": "name", "target": "name", "space": "name"},
        },
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    rules.on("describe-tech").add("optional-rules", notes.figures)


@hookimpl
def advise_bot(view: View) -> Iterable[Advice]:
    return advice.advise(view)
