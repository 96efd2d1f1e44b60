"""Each target makes one case from a random stream, and returns it with the call that reads it."""

import json
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import tomli

import grandfront
from fuzz.mutations import mutated_text, mutated_tree, mutated_xml, toml_text
from grandfront.bots import make_bot
from grandfront.engine.snapshot import fingerprint
from grandfront.play import saves
from grandfront.play.game import resume
from grandfront.protocol import Server
from grandfront.rules.loading.discovery import catalogue
from grandfront.support.files import TomlText
from grandfront_triplea import convert

SAMPLES = Path(__file__).parent.parent / "data/format-1"
ARMIES = ["3 infantry, 1 tank", "UK: 2 inf; USA: 2 x fighters", "1 damaged battleship + 2 subs", "inf and 2 armour"]
load = cache(grandfront.load)


@cache
def rulesets():
    variants = catalogue("variant")
    names = [game["name"] for game in catalogue("game")]
    return [(name, tuple(each["name"] for each in variants if name in each["games"])[-2:]) for name in names]


@cache
def moments(game, variants):
    """A game at each kind of decision and action that a round of bots comes to, with the action taken there."""
    try:
        played = load(game, variants).new_game(1, max_rounds=1)
    except grandfront.GrandfrontError:  # the variants conflict
        return moments(game, variants[1:])
    found, bots, rng = {}, {}, Random(1)
    while decision := played.decision:
        action = bots.setdefault(decision.power, make_bot("greedy")).choose(played.view(decision.power), rng)
        before = played.copy()
        played.push(action)
        logged = grandfront.Action(played._last.action)
        found.setdefault((decision.kind, logged["do"], len(logged)), (before, logged))
    return list(found.values())


def play_on(game, rng):
    """What was accepted must be fit to show, to play and to save."""
    for _ in range(6):
        if game.decision:
            json.dumps(game.view(game.decision.power).to_json())
            game.push(game.decision.sample(rng) if rng.random() < 0.3 else game.decision.default)
    saves.to_text(game._saved())


def armies(rng):
    attack, defend = (mutated_text(rng, rng.choice(ARMIES), ARMIES), rng.choice(ARMIES))[:: rng.choice([1, -1])]
    if rng.random() < 0.2:
        attack = mutated_tree(rng, {"UK": {"infantry": 2, "fighter": 1}, "USA": "1 tank"})
    rules = load(rng.choice(rulesets())[0])
    return (rules, attack, defend), lambda: rules.odds(attack, defend, trials=2)


def actions(rng):
    known = moments(*rng.choice(rulesets()))
    game, action = rng.choice(known)
    texts = [*(str(each) for _, each in known), "via SZ5, Russia using #1, #2", json.dumps(action)]
    given = mutated_tree(rng, dict(action)) if rng.random() < 0.4 else mutated_text(rng, str(action), texts)
    return (game, given), lambda: game.copy().push(given)


@lru_cache(16)
def _stored_rules(text, load=saves.rules_from_json):
    """Loading them would be nearly all of the work."""
    return load(json.loads(text))


def saved_games(rng):
    game, _ = rng.choice(moments(*rng.choice(rulesets())))
    text = saves.to_text(game._saved())
    save = json.loads(text)
    del save["checksum"]
    if rng.random() < 0.1:
        text = mutated_text(rng, text, [text])
    else:
        save = (
            save | {"position": mutated_tree(rng, save["position"])} if rng.random() < 0.7 else mutated_tree(rng, save)
        )
        text = json.dumps(save | {"checksum": fingerprint(save)})

    def read():
        saved = saves.from_text(text, "the save", lambda stored: _stored_rules(json.dumps(stored)))
        play_on(resume(saved, "the save", None), rng)

    return text, read


def _mutated_toml(rng, file):
    text = file.read_text(encoding="utf-8")
    return mutated_text(rng, text, [text]) if rng.random() < 0.3 else toml_text(mutated_tree(rng, tomli.loads(text)))


def variant_files(rng):
    text = _mutated_toml(rng, rng.choice([SAMPLES / "variant.toml", SAMPLES.parent / "duel.toml"]))
    return text, lambda: play_on(grandfront.load("1942", [TomlText("fuzz.toml", text)]).new_game(1), rng)


def game_files(rng):
    text = _mutated_toml(rng, SAMPLES / "game.toml")
    return text, lambda: play_on(grandfront.load(TomlText("fuzz.toml", text)).new_game(1), rng)


def triplea_games(rng):
    text = (SAMPLES.parent / "strait.xml").read_text(encoding="utf-8")
    text = mutated_text(rng, text, [text]) if rng.random() < 0.2 else mutated_xml(rng, text)

    def read():
        with TemporaryDirectory() as folder:
            path = Path(folder, "map/games/fuzz.xml")
            path.parent.mkdir(parents=True)
            path.write_bytes(text.encode(errors="surrogatepass"))
            toml, _ = convert(path)
        try:
            rules = grandfront.load(TomlText.typed("fuzz.toml", toml))
        except grandfront.GrandfrontError as failure:
            raise AssertionError("what is wrong should have been found in the XML, where it has a line") from failure
        play_on(rules.new_game(1), rng)

    return text, read


def position_files(rng):
    text = _mutated_toml(rng, SAMPLES / "position.toml")
    return text, lambda: play_on(load("1942").new_game(1, position=TomlText("fuzz.toml", text).parse()), rng)


def edits(rng):
    battle = SAMPLES.parent / "release-0.5" / "mid-battle.toml"
    changes = mutated_tree(rng, tomli.loads(rng.choice([battle, SAMPLES / "position.toml"]).read_text("utf-8")))

    def read():
        game = load("1942").new_game(1)
        game.edit(changes if isinstance(changes, dict) else {})  # text would be a path
        assert grandfront.loads(game.dumps()).digest() == game.digest()
        play_on(game, rng)

    return changes, read


def standing_orders(rng):
    usual = {"casualties": ["tank"], "submerge": "submerge 1 sub", "spaces": {"West Russia": {"retreat": "stay"}}}
    orders = mutated_tree(rng, usual)
    game = load("1942").new_game(1, position=SAMPLES.parent / "release-0.5" / "mid-battle.toml")
    return orders, lambda: grandfront.StandingOrders(load("1942"), orders).answer(game.view("Germany"))


@cache
def _server():
    return Server()


def _call(method, **params):
    return json.loads(_server().handle(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))


def protocol(rng):
    host = _call("new_game", game="revised", seed=1, position={"phase": "combat-move"})["result"]["id"]
    method, params = rng.choice(
        [
            ("describe", {"game": "1942", "without": ["blitz"], "options": {"bid": {"UK": 6}}}),
            ("new_game", {"game": "1942", "seed": "7", "dice": [1, 6], "position": {"round": 2}, "max_rounds": 3}),
            ("push", {"id": host, "action": {"do": "move", "units": {"tank": 1}, "from": "Russia", "to": "Ukraine"}}),
            ("seat", {"id": host, "powers": ["Axis", "UK"]}),
            ("view", {"id": host, "power": "UK", "at": 0}),
            ("events", {"id": host, "since": 0, "until": 2}),
            ("reach", {"id": host, "space": "Russia", "unit": "tank", "phase": "combat", "power": "USSR"}),
            ("odds", {"id": host, "space": "West Russia", "attack": {"tank": 2}, "attack_order": ["tank"]}),
            ("odds", {"game": "revised", "attack": "2 inf", "defend": "1 inf", "attack_tech": {"UK": ["rockets"]}}),
            ("odds", {"game": "1942", "attack": "1 inf", "defend": "1 inf", "waves": [{"attack": "1 tank"}]}),
        ]
    )
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    text = json.dumps(request | {"params": mutated_tree(rng, params)})
    if rng.random() < 0.3:
        text = rng.choice([mutated_text(rng, text, [text]), json.dumps(mutated_tree(rng, request))])

    def send():
        reply = json.loads(_server().handle(text) or "{}")
        for id in (host, (reply.get("result") or {}).get("id")):
            _call("close", id=id)
        assert reply.get("error", {}).get("code") != -32603, reply

    return text, send


TARGETS = {
    each.__name__: each
    for each in (armies, actions, saved_games, variant_files, game_files, triplea_games, position_files, protocol)
} | {each.__name__: each for each in (edits, standing_orders)}


def run_case(target, seed):
    """Return whether the case was accepted. Any error but a refusal carries the case."""
    case, read = TARGETS[target](Random(f"{target}/{seed}"))
    try:
        read()
    except grandfront.GrandfrontError as refusal:
        # That would be a stray exception, under a polite name.
        assert "is broken" not in str(refusal), (refusal, case)
        return False
    except Exception as failure:
        failure.add_note(f"{target}, seed {seed}: {case!r:.600}")
        raise
    return True
