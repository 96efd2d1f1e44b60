"""Techs or rules by worth. Every game tries many of them at once, and a regression separates their effects."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, product, repeat
from typing import Any, Unpack

from grandfront import GrandfrontError, Rules
from grandfront.lab.command_line import command_line
from grandfront.lab.plans import ONLY_ARM, levels, seed_of, stored, without
from grandfront.lab.progress import progress_of
from grandfront.lab.runner import MOST_RULESETS
from grandfront.lab.runs import MOST_GAMES, Run, Settings, read_rules, read_side
from grandfront.lab.stats import ALPHA
from grandfront.lab.subjects import Only, chosen_rules, chosen_techs, variants_techs
from grandfront.lab.tally import Tally
from grandfront.lab.usage import PreventedPurchases
from grandfront.play.saves import rules_from_json
from grandfront.rules.world import Side
from grandfront.support.names import Names, listed, whole_number

_KINDS = Names("thing to rank", {"techs": "techs", "rules": "rules"})


def _usual_kind(rules: Rules, only: list[str]) -> str:
    world = rules._ruleset.world
    if only:
        return "techs" if isinstance(only[0], str) and world.tech.get(only[0]) else "rules"
    return "techs" if (variants_techs(rules) if rules.variants else world.techs) else "rules"


def _deal(rules: Rules, side: Side, only: Only) -> dict[str, Any]:
    """For each tech, the powers of the side, and of its enemies, that may hold it."""
    techs, powers = chosen_techs(rules, only), [p for p in rules._ruleset.world.powers if not p.side.neutral]
    holders = [
        [[p.name for p in powers if (p.side is side) == ours and not tech.barred_for(p)] for ours in (True, False)]
        for tech in techs
    ]
    return {"ids": [tech.name for tech in techs], "holders": holders}


def _mixes(rules: Rules, only: Only, progress: bool) -> dict[str, Any]:
    """A Hadamard design and its mirror image, in which no rule's effect is mixed up with that of a pair of others.

    A rule that goes off with one that it needs is listed as off. A mix that cannot be loaded is left out.
    """
    ids, document = chosen_rules(rules, only), stored(rules)
    mixes, rows = [], 1 << len(ids).bit_length()
    with progress_of("Mixes of rules", 2 * rows, progress) as show:
        for done, (mirror, row) in enumerate(product((0, 1), range(rows))):
            show(done)
            dropped = [name for column, name in enumerate(ids, 1) if (row & column).bit_count() % 2 != mirror]
            with suppress(GrandfrontError):
                enabled = Rules(rules_from_json(without(document, dropped)))._ruleset.enabled
                mixes.append("".join(str(int(name in enabled)) for name in ids))
    return {"ids": ids, "mixes": mixes}


def _turns(mixes: int) -> Iterator[int]:
    """Each game's mix. Once all have been tried, as many as a worker keeps compiled are played several times over."""
    for repeats in chain((1, 1, 2, 4), repeat(8)):
        for first in range(0, mixes, MOST_RULESETS):
            yield from list(range(mixes)[first : first + MOST_RULESETS]) * repeats


def rank(
    rules: Rules,
    games: int = 500,
    seed: int | None = None,
    *,
    by: str | None = None,
    only: Only = None,
    side: str | None = None,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """The worth of each tech to the side that holds it, or of each rule to `side`. See docs/lab.md."""
    from grandfront.lab.regression import Fit  # it loads NumPy and SciPy

    games, only = whole_number(games, "games", 1, MOST_GAMES), listed(only, "only")
    ours, tally = read_side(read_rules(rules), side), Tally(rules)
    by = _usual_kind(rules, only) if by is None else _KINDS(by)
    run = Run("rank", {ONLY_ARM: rules}, seed, settings)  # first, since loading the mixes can take a minute
    design = run.design
    design |= _deal(rules, ours, only) if by == "techs" else _mixes(rules, only, settings.get("progress", False))
    ids, cycle = design["ids"], len(design.get("mixes", " "))
    if not (ids and cycle):
        raise GrandfrontError(f"these rules have no {by} to rank")
    uses, games_used, games_tried = Counter[str](), Counter[str](), Counter[str]()
    prevented = {name: PreventedPurchases(rules, name) for name in ids} if by == "rules" else {}
    # Outcomes wait on disk for the regression's passes, so that memory does not grow.
    with run, tempfile.TemporaryFile("w+") as outcomes:
        # A seed tells which mix of rules its game has.
        turns = enumerate(islice(_turns(cycle), games))
        seeds = (seed_of(run.seed, number) // cycle * cycle + mix for number, mix in turns)
        for record in run.play(((ONLY_ARM, seed) for seed in seeds), games):
            tally.add(record)
            if "failure" not in record:
                drawn = by == "techs" and not record["winner"]
                print(record["seed"], 0.5 if drawn else int(record["winner"] == ours.name), file=outcomes)
                counted = record["tech_uses" if by == "techs" else "rule_uses"]
                tried = [name for name, level in zip(ids, levels(run.plan, record["seed"]), strict=True) if level]
                games_tried.update(tried)
                games_used.update(name for name in tried if name in counted)
                uses.update({name: counted.get(name, 0) for name in tried})
                for name, purchases in prevented.items():
                    purchases.add(record["purchases"], name in tried)
        uses.update({name: purchases.count for name, purchases in prevented.items()})

        def rows() -> Iterator[tuple[list[int], float]]:
            outcomes.seek(0)
            return ((levels(run.plan, int(seed)), float(outcome)) for seed, outcome in map(str.split, outcomes))

        def rows_by_side() -> Iterator[tuple[list[int], float]]:
            return (([*(max(x, 0) for x in row), *(min(x, 0) for x in row)], outcome) for row, outcome in rows())

        fit = Fit(len(ids), rows)
        ranking = [
            {"id": name, "worth": fit.effects[at], "interval": fit.interval(at), "uses": uses[name]}
            | {"games": games_tried[name], "games_used": games_used[name]}
            for at, name in enumerate(ids)
        ]
        sides = [ours.name, *(each.name for each in rules._ruleset.world.contenders if each is not ours)]
        if by == "techs" and len(sides) == 2:
            apart = Fit(2 * len(ids), rows_by_side)
            for at, entry in enumerate(ranking):
                entry["by_side"] = {
                    name: {"worth": apart.effects[index], "interval": apart.interval(index)} if holders else None
                    for name, index, holders in zip(sides, (at, at + len(ids)), design["holders"][at], strict=True)
                }
        chance = fit.chance_if_equal()
        findings = {
            "by": by,
            "side": ours.name,
            "ranking": sorted(ranking, key=lambda entry: -entry["worth"]),
            "homogeneity": {"p_value": chance, "differ": chance is not None and chance < ALPHA},
        }
        flags = {"by": by, "only": ",".join(ids) if only else None, "side": side and ours.name, "games": games}
        return run.result(games, findings | tally.result() | {"command_line": command_line(run.plan, rules, flags)})
