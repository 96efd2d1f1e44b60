"""Each count is that of the actions in a script to which the rule makes a difference, worked out by hand."""

from functools import cache
from types import SimpleNamespace

import pytest

import grandfront
from grandfront import GrandfrontError, IllegalAction
from grandfront.lab.usage import UsageCounter
from grandfront.testing import Scene

MISSES = [6] * 40


@cache
def watch_of(game, *variants):
    return UsageCounter(grandfront.load(game, variants))


class Watched(Scene):
    def __init__(self, watch, *arguments, **keywords):
        self.watch = watch
        super().__init__(SimpleNamespace(new_game=watch.new_game), *arguments, **keywords)

    def play(self, *actions):
        for action in actions:
            self.events += self.watch.push(self.game, action)
        return self

    def uses(self, source):
        return {name.partition(":")[2]: n for name, n in self.watch.rule_uses.items() if name.startswith(f"{source}:")}


def attack(watch, attackers, defenders, *, sea=False, dice=MISSES, **keywords):
    """Germany attacks, as far as the first decision of the battle."""
    start, goal = ("SZ5", "SZ6") if sea else ("Archangel", "Karelia S.S.R.")
    units = {start: f"Germany: {attackers}", goal: f"USSR: {defenders}"}
    scene = Watched(watch, "Germany", "combat-move", units, owners={"Archangel": "Germany"}, dice=dice, **keywords)
    scene.play(f"move {attackers} from {start} to {goal}", "done")
    while scene.decision.kind in ("reaction", "engagement"):
        scene.play("pass" if scene.decision.kind == "reaction" else "fight")
    return scene


@pytest.fixture
def weapons():
    return watch_of("revised", "wonder-weapons")


@pytest.fixture
def flak():
    return watch_of("1942", "simple-flak-subs")


@pytest.mark.parametrize(
    ("weapon", "attackers", "defenders", "sea", "expected"),
    [
        ("heavy-tanks", "1 tank", "1 infantry", False, {"heavy-tanks": 1}),
        ("heavy-tanks", "1 infantry", "1 tank", False, {}),
        ("blitzkrieg", "1 tank", "1 infantry", False, {"blitzkrieg-b": 1}),
        ("blitzkrieg", "1 tank", "1 tank", False, {}),
        ("blitzkrieg", "1 fighter", "1 infantry", False, {"blitzkrieg-a": 1}),
        ("improved-fighters", "1 fighter", "1 infantry", False, {"improved-fighters-a": 1}),
        ("improved-fighters", "1 fighter", "1 destroyer", True, {"improved-fighters-a": 1, "improved-fighters-c": 1}),
        ("gunnery", "1 artillery", "1 infantry", False, {"gunnery-d": 1}),
        ("gunnery", "1 artillery", "1 tank", False, {}),
        ("gunnery", "1 battleship", "1 destroyer", True, {"gunnery-b": 1}),
        ("super-subs", "1 submarine", "1 destroyer", True, {"super-subs-a": 1, "super-subs-c": 1}),
        ("super-subs", "1 submarine", "1 submarine", True, {"super-subs-a": 1}),  # the cap is 2, and so is its defence
        ("heavy-bombers", "1 bomber", "1 infantry", False, {}),
        ("long-range-aircraft", "1 fighter", "1 infantry", False, {}),
    ],
)
def test_a_weapon_counts_in_a_round_of_battle_only_if_it_changes_the_dice(
    weapons, weapon, attackers, defenders, sea, expected
):
    scene = attack(weapons, attackers, defenders, sea=sea, techs={"Germany": [weapon]})
    assert scene.uses("wonder-weapons") == expected
    assert weapons.tech_uses == ({weapon: 1} if expected else {})


@pytest.mark.parametrize(
    ("weapon", "phase", "actions", "expected"),
    [
        (
            "production-technology",
            "purchase",
            ["buy 1 tank", "buy 1 infantry", "buy 1 infantry"],
            {"production-technology": 2},
        ),
        ("production-technology", "purchase", ["buy 1 factory"], {}),
        ("railroad-grid", "purchase", ["buy 1 factory", "buy 1 tank"], {"railroad-grid-c": 1}),
        ("railroad-grid", "noncombat-move", ["move 1 infantry from Germany to Balkans"], {}),
        ("railroad-grid", "noncombat-move", ["move 1 infantry from Germany to Ukraine S.S.R."], {"railroad-grid-a": 1}),
        ("railroad-grid", "noncombat-move", ["annex Switzerland"], {"railroad-grid-b": 1}),
        ("long-range-aircraft", "noncombat-move", ["move 1 fighter from Germany to Norway"], {}),
        ("fleet-train", "noncombat-move", ["move 1 destroyer from SZ5 to SZ7"], {}),
        ("fleet-train", "noncombat-move", ["move 1 destroyer from SZ5 to SZ12"], {"fleet-train-b": 1}),
        ("war-mobilization", "placement", ["done"], {"war-mobilization-a": 1}),
        ("rockets", "rockets", ["fire from Germany to United Kingdom"], {"rockets": 1}),
        ("rockets", "rockets", ["done"], {}),
    ],
)
def test_a_weapon_counts_for_each_price_move_or_income_that_it_changes(weapons, weapon, phase, actions, expected):
    units = {
        "Germany": "Germany: 1 infantry, 1 fighter, 1 factory, 1 aa_gun",
        "SZ5": "Germany: 1 destroyer",
        "United Kingdom": "UK: 1 factory",
    }
    scene = Watched(weapons, "Germany", phase, units, techs={"Germany": [weapon]}).play(*actions)
    assert scene.uses("wonder-weapons") == expected
    assert weapons.tech_uses[weapon] == sum(expected.values())


def test_long_range_counts_for_the_step_past_the_old_range(weapons):
    scene = Watched(
        weapons,
        "Germany",
        "noncombat-move",
        {"Algeria": "Germany: 2 fighter"},
        techs={"Germany": ["long-range-aircraft"]},
    )
    scene.play("move 1 fighter from Algeria to Norway")  # SZ13, Western Europe, SZ6, Norway
    assert scene.uses("wonder-weapons") == {}
    scene.play("move 1 fighter from Algeria to West Russia via Libya, SZ14, Balkans, Ukraine S.S.R.")
    assert scene.uses("wonder-weapons") == {"long-range-aircraft": 1}


@pytest.mark.parametrize(
    ("held", "expected"),
    [
        (["heavy-bombers"], {"heavy-bombers": 1}),
        (["atomic-bomb"], {}),
        (["heavy-bombers", "atomic-bomb"], {"heavy-bombers": 1, "atomic-bomb": 1}),
    ],
)
def test_the_atomic_bomb_counts_only_with_a_way_to_deliver_it(weapons, held, expected):
    units = {"Germany": "Germany: 1 bomber", "Russia": "USSR: 1 factory"}
    scene = Watched(weapons, "Germany", "combat-move", units, techs={"Germany": held}, dice=MISSES)
    scene.play("raid 1 bomber from Germany to Russia", "done")
    assert scene.uses("wonder-weapons") == weapons.tech_uses == expected


def test_a_defender_s_weapons_count(weapons):
    attack(weapons, "1 fighter", "1 infantry, 1 aa_gun", techs={"USSR": ["radar", "fanaticism"]}).until("retreat")
    assert weapons.tech_uses == {"radar": 1, "fanaticism": 1}
    assert (weapons.rule_uses["wonder-weapons:radar-a"], weapons.rule_uses["wonder-weapons:fanaticism-a"]) == (1, 1)


@pytest.mark.parametrize(("answer", "uses"), [("pass", 0), ("redeploy 1 infantry from Karelia S.S.R. to Archangel", 1)])
def test_a_reaction_counts_when_it_is_taken_and_not_when_it_is_offered(weapons, answer, uses):
    scene = Watched(
        weapons, "Germany", "combat-move", {"Karelia S.S.R.": "USSR: 1 infantry"}, techs={"USSR": ["intelligence"]}
    )
    scene.play("done", answer)
    assert weapons.rule_uses["wonder-weapons:intelligence"] == weapons.tech_uses["intelligence"] == uses


def test_a_secret_weapon_counts_as_an_open_one_does(weapons):
    scene = attack(weapons, "1 tank", "1 infantry", secret_techs={"Germany": ["heavy-tanks", "rockets", "radar"]})
    scene.play("stay")
    assert weapons.tech_uses == {"heavy-tanks": 2}
    assert scene.uses("wonder-weapons") == {"heavy-tanks": 2, "secrecy": 1}


@pytest.mark.parametrize(
    ("attackers", "defenders", "sea", "dice", "expected"),
    [
        ("1 tank", "1 infantry", False, MISSES, {}),
        ("1 tank, 1 fighter", "1 aa_gun", False, MISSES, {"flak-unit": 1}),
        ("1 tank, 1 fighter", "1 aa_gun", False, [6, 6, 1], {"flak-unit": 1, "flak-hits-air": 1}),
        ("2 fighter", "1 aa_gun", False, [6, 6, 1], {"flak-unit": 1}),
        ("1 cruiser", "1 destroyer", True, MISSES, {"destroyer-defence": 1}),
        ("1 destroyer", "1 cruiser", True, MISSES, {}),
        ("1 submarine", "1 cruiser", True, MISSES, {"plain-subs": 1}),  # it would have fired first
    ],
)
def test_flak_and_submarines_in_a_round_of_battle(flak, attackers, defenders, sea, dice, expected):
    assert attack(flak, attackers, defenders, sea=sea, dice=dice).uses("simple-flak-subs") == expected


@pytest.mark.parametrize(
    ("target", "defenders", "expected"),
    [
        ("Caucasus", "1 factory", {"raid-damage": 1, "raid-defence": 1}),  # the factory would have fired
        ("Archangel", "1 infantry", {"raid-anywhere": 1}),
        ("Archangel", "1 fighter", {"raid-anywhere": 1, "raid-defence": 1}),
    ],
)
def test_raids(flak, target, defenders, expected):
    units = {"Germany": "Germany: 1 bomber", target: f"USSR: {defenders}"}
    scene = Watched(flak, "Germany", "combat-move", units, dice=MISSES)
    assert scene.play(f"raid 1 bomber from Germany to {target}", "done").uses("simple-flak-subs") == expected


@pytest.mark.parametrize(("zone", "uses"), [("SZ5", 1), ("SZ10", 0)])
def test_submarines_count_for_an_income_that_they_lower(flak, zone, uses):
    Watched(flak, "Germany", "placement", {zone: "UK: 2 submarines"}).play("done")
    assert flak.rule_uses["simple-flak-subs:sub-raiding"] == uses


@pytest.mark.parametrize(
    ("attackers", "defenders", "sea", "dice", "then", "expected"),
    [
        (
            "1 infantry, 1 artillery",
            "1 infantry",
            False,
            MISSES,
            ["stay", "retreat"],
            {"artillery-support": 2, "retreat": 1},
        ),
        ("1 tank, 1 artillery", "1 infantry", False, MISSES, ["stay"], {}),
        ("1 fighter", "1 infantry, 1 aa_gun", False, MISSES, ["stay"], {"aa-fire": 1}),
        ("1 cruiser", "1 battleship", True, MISSES, [], {}),
        ("1 cruiser", "1 battleship", True, [1, 6], [], {"two-hit-battleships": 1}),
        ("1 cruiser", "1 transport", True, MISSES, [], {"defenceless-transports": 1}),
        ("1 cruiser", "1 transport, 1 cruiser", True, [1, 1], [], {"transports-lost-last": 1}),
    ],
)
def test_the_printed_rules_of_battle(attackers, defenders, sea, dice, then, expected):
    uses = attack(watch_of("1942"), attackers, defenders, sea=sea, dice=dice).play(*then).uses("1942")
    uses.pop("transports-do-not-block", None)
    assert uses == expected


def test_a_rule_is_used_when_its_tech_is():
    watch = watch_of("revised")
    attack(watch, "1 bomber", "1 infantry", techs={"Germany": ["heavy_bombers", "jet_fighters"]})
    assert (watch.rule_uses, watch.tech_uses) == ({"revised:heavy-bombers": 1}, {"heavy_bombers": 1})


def test_a_variant_file_needs_no_help(write):
    path = write(
        "house.toml",
        """
        [rules.cheap-tanks]
        summary = "Tanks cost 4."
        units.tank.cost = 4
        [rules.same-infantry]
        summary = "It changes nothing."
        units.infantry.cost = 3
        [rules.militia]
        summary = "A new unit."
        units.militia = { domain = "land", cost = 2, defence = 1 }
        [rules.dear-research]
        summary = "Dice cost 6."
        numbers.research_die = 6
        [rules.rich-russia]
        summary = "More to start with."
        add.powers.USSR.cash = 20
        [rules.fast-ships]
        summary = "No ship is bought or moved."
        add.units.battleship.move = 1
        """,
    )
    watch = UsageCounter(grandfront.load("revised", [path]))
    game = watch.new_game(1)
    for action in ("research 1 for rockets", "buy 1 tank", "buy 2 tanks, 1 militia", "buy 1 infantry", "done"):
        watch.push(game, action)
    house = {"house:rich-russia": 1, "house:dear-research": 1, "house:cheap-tanks": 2, "house:militia": 1}
    assert watch.rule_uses == house | {"revised:research": 1}


def test_a_plugin_s_code_needs_no_help(variant):
    source = """
        def bonus(state, power):
            yield Income(2 * (power.name == "Germany"), "as a bonus")
        def toll(state):
            state.pay(state.power, state.power.name == "UK", "as a toll")
        RULES = [
            Rule("bonus", "A bonus.", lambda rules: rules.on("income").add("bonus", bonus)),
            Rule("toll", "A toll.", lambda rules: rules.on("turn-ends").add("toll", toll)),
            Rule("idle", "Nothing.", lambda rules: rules.on("bill").add("idle", lambda state, bill, *_: bill)),
            Rule("no-flak", "Guns hold their fire.", lambda rules: rules.battle("land").remove("aa-fire")),
        ]
    """
    watch = UsageCounter(grandfront.load("1942", [variant("mine", source)]))
    game = watch.new_game(1, max_rounds=2)
    watch.push(game, "buy 1 tank")
    while game.decision:
        watch.push(game, game.decision.default)
    assert (watch.rule_uses["mine:bonus"], watch.rule_uses["mine:toll"], watch.rule_uses["mine:idle"]) == (2, 2, 0)
    assert attack(watch, "1 tank", "1 infantry, 1 aa_gun").uses("mine") == {}
    assert attack(watch, "1 fighter", "1 infantry, 1 aa_gun").play("stay").uses("mine") == {"no-flak": 1}


def test_what_is_only_tried_or_is_refused_counts_nothing(weapons):
    held = {"Germany": ["production-technology", "heavy-tanks", "war-mobilization"]}
    units = {"Eastern Europe": "Germany: 1 tank, 1 factory", "Karelia S.S.R.": "USSR: 1 infantry"}
    scene = Watched(weapons, "Germany", "purchase", units, techs=held)
    assert scene.decision.allows("research radar") and scene.decision.allows("buy 2 infantry")
    scene.game.odds_at("Karelia S.S.R.", "1 tank")
    scene.game.copy().push("buy 1 tank")
    with pytest.raises(IllegalAction):
        scene.play("buy 100 infantry")
    scene.play("done")
    assert not weapons.rule_uses and not weapons.tech_uses


def test_an_action_that_was_tried_first_counts_once(weapons):
    scene = Watched(weapons, "Germany", "purchase", {}, techs={"Germany": ["production-technology"]})
    for action in ({"do": "buy", "units": {"infantry": 2}}, {"do": "research", "weapon": "radar"}):
        assert scene.decision.allows(action)
        scene.play(action)
    assert scene.uses("wonder-weapons") == {"production-technology": 1, "research": 1}


def test_a_game_from_elsewhere_is_refused(flak):
    with pytest.raises(GrandfrontError, match="not started by this counter"):
        flak.push(grandfront.load("1942").new_game(1), "done")


def test_a_hit_that_will_convert_a_unit_counts(variant):
    step = "Convert(Units('battleship', damaged=True), into='cruiser')"
    source = f"RULES = [Rule('hulks', 'Hulks.', lambda rules: rules.battle('sea').add('hulks', {step}))]"
    watch = UsageCounter(grandfront.load("1942", [variant("mine", source)]))
    assert attack(watch, "1 cruiser", "1 battleship", sea=True).uses("mine") == {}
    assert attack(watch, "1 cruiser", "1 battleship", sea=True, dice=[1, 6]).uses("mine") == {"hulks": 1}


def test_a_rule_counts_when_it_leaves_a_unit_nothing_to_fire_at():
    scene = attack(watch_of("1942"), "1 fighter", "1 submarine, 1 cruiser", sea=True)
    assert scene.play("stay").uses("1942")["submarine-targets"] == 1  # the submarine does not submerge


def test_a_volley_counts_though_another_rule_s_step_names_it(variant):
    source = """
        salvo = Volley(Units("tank"), side="attacker", strength=1, spends=False)
        bonus = Modifier(Units("tank"), add=1, volleys=["salvo"])
        RULES = [
            Rule("salvo", "Tanks fire early.", lambda rules: rules.battle("land").add("salvo", salvo, first=True)),
            Rule("bonus", "And better.", lambda rules: rules.battle("land").add("bonus", bonus)),
        ]
    """
    watch = UsageCounter(grandfront.load("1942", [variant("mine", source)]))
    assert attack(watch, "1 infantry", "1 infantry").uses("mine") == {}
    assert attack(watch, "1 tank", "1 infantry").uses("mine") == {"salvo": 1, "bonus": 1}


def test_a_game_goes_on_though_it_could_never_settle_without_a_rule(variant):
    source = """
        class Wait(Phase):
            def decide(self, state):
                state["phase_to_follow"] = None if state.first("released") else "wait"
        def waiting(rules):
            rules.declare_event("released")
            rules.phases.add("wait", Wait(), after="purchase")
        RULES = [
            Rule("wait", "It repeats.", waiting),
            Rule("release", "It ends.", lambda rules: rules.on("released").add("yes", lambda state: True)),
        ]
    """
    watch = UsageCounter(grandfront.load("1942", [variant("mine", source)]))
    assert Watched(watch, "USSR", "purchase", {}).play("done").uses("mine") == {"release": 1}


def test_a_dearer_factory_counts(weapons):
    scene = Watched(weapons, "Germany", "purchase", {}, techs={"Germany": ["war-mobilization"]})
    assert scene.play("buy 1 factory", "buy 1 tank").uses("wonder-weapons") == {"war-mobilization-b": 1}


@pytest.mark.parametrize(("cash", "expected"), [(10, {"fanaticism-d": 1}), (0, {})])
def test_a_scorched_treasury_counts_if_it_held_anything(weapons, cash, expected):
    keywords = {"owners": {"Archangel": "Germany"}, "techs": {"USSR": ["fanaticism"]}, "cash": {"USSR": cash}}
    scene = Watched(weapons, "Germany", "combat-move", {"Archangel": "Germany: 1 infantry"}, **keywords)
    assert scene.play("move 1 infantry from Archangel to Russia", "done").uses("wonder-weapons") == expected
    assert weapons.tech_uses["fanaticism"] == len(expected)


def test_the_opening_counts_and_a_card_that_is_only_held_does_not(weapons):
    game = weapons.new_game(1)
    weapons.push(game, "draw")
    weapons.push(game, game.decision.default)
    assert (weapons.rule_uses, weapons.tech_uses) == ({"wonder-weapons:opening-choice": 2}, {})
    weapons.new_game(1)
    assert not weapons.rule_uses


@pytest.mark.parametrize("declared_by", ["rule", "variant"])
def test_a_rule_s_bookkeeping_is_no_use_of_it(variant, declared_by):
    source = f"""
        def declare(rules):
            rules.declare_flag("dug_in", lasts="game")
            rules.declare_slot("turns_seen")
            rules.declare_list("diary", ["power"])
        def note(state, *_):
            state["turns_seen"] += 1
            state.set_rows("diary", [[state.power]])
            state.emit("dug-in", "They dig in.")
            for unit in state.units(type=state.world.unit_type("infantry")):
                unit.mark("dug_in")
            if state["turns_seen"] == 3:
                state.earn(state.power, 1, "for digging")
        def digging(rules):
            {"declare(rules)" if declared_by == "rule" else "pass"}
            rules.on("turn-ends").add("digging", note)
        @hookimpl
        def configure_rules(rules):
            {"declare(rules)" if declared_by == "variant" else "pass"}
        RULES = [Rule("digging", "It pays once.", digging)]
    """
    watch = UsageCounter(grandfront.load("1942", [variant("mine", source)]))
    game, counts = watch.new_game(1, max_rounds=1), {}
    while game.decision:
        power = game.decision.power
        watch.push(game, game.decision.default)
        counts[power] = watch.rule_uses["mine:digging"]
    assert list(counts.values()) == [0, 0, 1, 1, 1]
