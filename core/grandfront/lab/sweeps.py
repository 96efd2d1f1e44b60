"""One number or option at each of several values, on the same seeds."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from grandfront import Rules
from grandfront.lab import caveats
from grandfront.lab.changes import in_words, unit_changes
from grandfront.lab.command_line import command_line
from grandfront.lab.lead import LEAD_ROUND, Lead
from grandfront.lab.paired_change import PairedChange
from grandfront.lab.plans import described, measure_lead_at, seed_of
from grandfront.lab.precision import Precision
from grandfront.lab.runs import Run, Settings, read_rules, read_side
from grandfront.lab.stats import Mean, share
from grandfront.lab.subjects import purchasable
from grandfront.lab.tally import Tally
from grandfront.lab.varying import Value, Varied, read_vary
from grandfront.rules.data.schema import dotted

USUAL_GAMES = 50  # at each value


def _point(value: Value, side: str, arm: Mapping[str, Any], lead: Mean, units: Iterable[str]) -> dict[str, Any]:
    rate, decided = arm["win_rates"][side], sum(arm["wins"].values())
    return {
        "value": value,
        "win_rate": rate["rate"],
        "interval": rate["interval"],
        "of_decided": share(arm["wins"][side], decided),
        "lead": lead.result(),
        "bought": {unit: caveats.bought_in(arm, unit) for unit in units},
        **{key: arm[key] for key in ("wins", "unfinished", "purchases")},
    }


def sweep(
    rules: Rules,
    vary: str | Mapping[str, Iterable[Value]],
    games: int | None = None,
    seed: int | None = None,
    *,
    side: str | None = None,
    precision: float | None = None,
    lead_round: int = LEAD_ROUND,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """The win rate and the purchases at each value of `vary`, such as "units.cruiser.cost=8..12".

    See docs/balancing.md.
    """
    (path, values), ours = read_vary(vary), read_side(read_rules(rules), side).name
    length, varied = Precision(games, USUAL_GAMES, precision), Varied(rules, path)
    arms = varied.arms(values)
    names, first, last = list(arms), *(list(arms.values())[at] for at in (0, -1))
    lead = Lead(ours, [rules, *arms.values()])
    tallies, leads = {arm: Tally(each) for arm, each in arms.items()}, {arm: Mean() for arm in arms}
    ends, played = PairedChange(ours, lead), 0
    run = Run("sweep", arms, seed, settings)
    lead_round = measure_lead_at(run.design, lead_round)
    with run:
        wanted = ((arm, seed_of(run.seed, number)) for number in range(length.games) for arm in arms)
        records = run.play(wanted, length.games * len(arms))
        for played, row in enumerate(zip(*[records] * len(arms), strict=True), 1):
            ends.add(row[0], row[-1])
            for record in row:
                tallies[record["arm"]].add(record)
                if "failure" not in record:
                    leads[record["arm"]].add(lead(record["standing"]))
            if length.wanted and length.is_reached(played, max(tally.widest() for tally in tallies.values())):
                break
        summaries = [tally.result() for tally in tallies.values()]
        on_sale = dict.fromkeys(unit for each in arms.values() for unit in purchasable(each))
        units = on_sale | {unit: None for each in summaries for own in each["purchases"].values() for unit in own}
        changed = list(unit_changes(first, last))
        warnings = [
            *caveats.undecided(summaries, run.plan["max_rounds"]),
            *caveats.lopsided(summaries, "--set bid=SIDE:AMOUNT"),
            *caveats.hardly_bought([unit for unit in changed if unit in on_sale], summaries),
            *caveats.unmoved(ends.won.pairs, ends.diverged, names),
            *caveats.imprecise(length),
        ]
        typed = vary.strip() if isinstance(vary, str) else f"{dotted(path)}={','.join(names)}"
        flags = {"vary": typed, "games": played, "side": side and ours, "lead_round": run.design.get("lead_round")}
        found = {
            "side": ours,
            "base": described(rules, varied.option),
            "key": dotted(path),
            "changes": in_words(first, last),
            "units": changed,
            "points": [
                _point(value, ours, arm, leads[name], units)
                for value, name, arm in zip(values, names, summaries, strict=True)
            ],
            "first_to_last": ends.result(),
            "lead_round": min(lead_round, run.plan["max_rounds"]),
            "precision": length.result(),
            "warnings": warnings,
            "command_line": command_line(run.plan, rules, flags),
        }
        return run.result(played, found)
