"""How well the default bot plays: python -m benches.strength [GAMES] [JOBS]."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random

import grandfront
from grandfront.bots import make_bot
from grandfront.lab import simulate

EDITIONS = ("revised", "1942")
BIDS = {"revised": {"USSR": 6, "UK": 6}, "1942": {"USSR": 12, "UK": 12}}
ISLANDS = ("Brazil", "Greenland", "West Indies", "Hawaiian Islands", "Midway")  # counted with the Americas
load = cache(grandfront.load)


def self_play(edition, seed):
    """The winner, and whether US troops fought outside the Americas: any of them, and any that had come by sea."""
    game, rng = load(edition).new_game(seed), Random(seed)
    world = game.view().state.world
    usa, bots = world.power("USA"), {power.name: make_bot("general") for power in world.powers}
    americas = world.distances(usa.capital, world.land).reached | world.set_of(
        filter(None, map(world.space.get, ISLANDS))
    )
    from_home, fought, shipped = set(), False, False
    while game.decision:
        view = game.view(game.decision.power)
        events = game.push(bots[view.power].choose(view, rng))
        if not shipped and any(event.kind in ("turn", "battle") for event in events):
            troops = view.state.units_of(usa, having="attack", domain="land")
            from_home = from_home & {unit.id for unit in troops} | {u.id for u in troops if u.space in americas}
            fields = {world.space(event.data["space"]) for event in events if event.data.get("battle") == "land"}
            for unit in (unit for unit in troops if (unit.target or unit.space) in fields - set(americas)):
                fought, shipped = True, shipped or unit.id in from_home
    return game.winner or "unfinished", fought, shipped


def main(games=200, jobs=1):
    for edition in EDITIONS:
        with ProcessPoolExecutor(jobs) as pool:
            winners, fought, shipped = zip(*pool.map(partial(self_play, edition), range(games)), strict=True)
        print(edition, "against itself:", dict(Counter(winners)), end="; ")
        print(f"US troops fight abroad in {sum(fought)}, after a crossing in {sum(shipped)}", flush=True)
        result = simulate(grandfront.load(edition, options={"bid": BIDS[edition]}), games // 2, 1, jobs=jobs)
        print(edition, f"with the bid {BIDS[edition]}:", result["wins"], "of", games // 2, flush=True)
    for rival in ("greedy", "random"):
        for edition in EDITIONS:
            for side, other in (("Allies", "Axis"), ("Axis", "Allies")):
                result = simulate(load(edition), games, 1, bots={other: rival}, jobs=jobs)
                counts = {key: result[key] for key in ("unfinished", "failed", "rounds_total")}
                print(
                    f"{edition}, as the {side} against {rival}: {result['wins'][side]} of {games}", counts, flush=True
                )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
