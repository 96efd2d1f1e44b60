"""Hold the calculator's result against the solver's."""

from collections import Counter
from math import sqrt

from .results import OUTCOMES

NUMBERS = (*OUTCOMES, "captures", "attacker_loss", "defender_loss", "swing", "rounds")
TABLES = ("attacker_left", "defender_left", "attacker_survivors", "defender_survivors", "damage")
ARMIES = ("attacker_armies", "defender_armies")


def figures_of(odds):
    """A public result, in the form of `Result.figures`."""
    figures = Counter({name: getattr(odds, name) for name in NUMBERS})
    for name in TABLES:
        for entry, value in (getattr(odds, name) or {}).items():
            figures[name, entry] = value
    for name in ARMIES:
        armies = [tuple(sorted(Counter(each["units"]).elements())) for each in getattr(odds, name)]
        assert len(set(armies)) == len(armies), f"{name} lists an army twice"
        assert armies == sorted(armies, key=len, reverse=True), f"{name} is not largest first"
        for army, each in zip(armies, getattr(odds, name), strict=True):
            figures[name, army] = each["chance"]
    return figures


def assert_within(odds, expected, tolerance):
    """Compare every figure of every wave. `tolerance` takes the solver's result, and gives each figure's leeway."""
    stages = odds.waves or ()
    assert len(stages) == len(expected.waves), f"{len(stages)} waves, not {len(expected.waves)}"
    for number, (ours, theirs) in enumerate(zip((odds, *stages), (expected, *expected.waves), strict=True)):
        got, wanted, leeway = figures_of(ours), theirs.figures(), tolerance(theirs)
        wrong = [
            f"{key}: {got[key]}, but the solver has {float(wanted[key])}"
            for key in dict.fromkeys([*got, *wanted])
            if not abs(got[key] - wanted[key]) <= leeway(key)
        ]
        assert not wrong, "\n".join([f"after wave {number}:" if number else "the result:", *wrong])


def assert_exact(odds, expected):
    assert (odds.method, odds.trials, odds.interval) == ("exact", None, None), odds.method
    assert_within(odds, expected, lambda _: lambda key: 1e-9)


def assert_sampled(odds, expected, trials):
    def tolerance(result):
        variances = result.variances()
        # The solver has no variance of the rounds. They spread no more than a geometric wait, whose deviation is
        # below its mean.
        variances["rounds"] = max(result.rounds, 1) ** 2
        # Rare endings are far from normal, so anything that varies at all may be out by three trials more.
        return lambda key: 4.5 * sqrt(variances[key] / trials) + (3 / trials if variances[key] else 1e-9)

    assert (odds.method, odds.trials) == ("sampled", trials), (odds.method, odds.trials)
    assert_within(odds, expected, tolerance)
    p, z = odds.attacker_wins, 1.96
    half = z * sqrt(p * (1 - p) / trials + (z / trials / 2) ** 2)
    wilson = [(p + z * z / trials / 2 + sign * half) / (1 + z * z / trials) for sign in (-1, 1)]
    assert all(abs(a - b) < 1e-6 for a, b in zip(odds.interval, wilson, strict=True)), (odds.interval, wilson)


def differ(first, second):
    """Whether two of the solver's results are far enough apart for a comparison to tell."""
    first, second = first.figures(), second.figures()
    return any(abs(first[key] - second[key]) > 1e-4 for key in [*first, *second])
