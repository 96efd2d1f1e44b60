"""Which of two bots is the stronger."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Unpack

from grandfront import GrandfrontError, Rules
from grandfront.bots.discovery import Maker
from grandfront.lab.pairs import A, B, Outcomes, Pairing
from grandfront.lab.plans import seed_of
from grandfront.lab.runs import MOST_GAMES, Run, RunSettings, read_rules
from grandfront.lab.scores import verdict_of
from grandfront.lab.seats import Player
from grandfront.odds.options import switch
from grandfront.support.names import listed, whole_number

USUAL_LIMIT = 400  # games, for a match that is given no number
_RESULTS = {1.0: "wins", 0.0: "losses", 0.5: "unfinished"}


def _read_pair(bots: Any) -> dict[str, Player]:
    given = [bots] if isinstance(bots, Maker) else listed(bots, "the bots of a match")
    if len(given) != 2:
        raise GrandfrontError(f"a match takes two bots, such as general,greedy, not {len(given)}")
    return dict(zip((A, B), given, strict=True))


def match(
    rules: Rules,
    bots: Sequence[Player] | str,
    games: int | None = None,
    seed: int | None = None,
    *,
    stop_early: bool | None = None,
    **settings: Unpack[RunSettings],
) -> dict[str, Any]:
    """The first bot's score against the second. With no number of `games`, it stops early. See docs/lab.md."""
    pairing, players = Pairing(read_rules(rules)), _read_pair(bots)
    sequential = games is None if stop_early is None else switch({"stop_early": stop_early}, "stop_early")
    most = USUAL_LIMIT if games is None else whole_number(games, "games", 1, MOST_GAMES)
    if most % 2:
        raise GrandfrontError(f"a match plays each seed from both sides, so games must be even, not {most}")

    pairs, by_side = Outcomes(), {arm: Outcomes() for arm in pairing.sides}
    counts, played, diverged = Counter[tuple[str, str]](), 0, 0
    run = Run("match", dict.fromkeys(pairing.sides, rules), seed, {**settings, "bots": None}, players)
    run.design["seats"] = pairing.seats
    with run:
        records = run.play(((arm, seed_of(run.seed, n)) for n in range(most // 2) for arm in pairing.sides), most)
        for pair in zip(records, records, strict=True):
            played += 2
            if any("failure" in record for record in pair):
                continue
            pairs.add(pairing.outcome(pair))
            diverged += pair[0]["digest"] != pair[1]["digest"]
            for record in pair:
                by_side[record["arm"]].add(outcome := pairing.outcome([record]))
                counts[record["arm"], _RESULTS[outcome.score]] += 1
            if sequential and pairs.score.is_settled():
                break
        findings = pairs.result(sequential)
        findings |= {
            "verdict": verdict_of(findings["interval"]),
            "sequential": sequential,
            "stopped_early": played < most,
            "pairs": {"counted": pairs.score.count, "diverged": diverged},
            **{key: sum(counts[arm, key] for arm in by_side) for key in _RESULTS.values()},
            "by_side": {
                arm: own.result(sequential) | {key: counts[arm, key] for key in _RESULTS.values()}
                for arm, own in by_side.items()
            },
        }
        return run.result(played, findings)
