"""A result in words, tables and charts, for the terminal, the page and Markdown alike."""

from grandfront.lab.plans import ONLY_ARM
from grandfront.lab.reports.commands import telling
from grandfront.lab.reports.parts import Bullets, Part, Result, Table, basis

MOST_FAILURES_SHOWN = 10


def title_of(result: Result) -> str:
    return telling(result).title(result)


def figures_of(result: Result) -> dict[str, str]:
    """SVG documents by name."""
    return dict(telling(result).figures(result, basis(result)))


def failure_text(seed: int, arm: str, failure: Result) -> str:
    saved = f" Saved to {failure['save']}" if failure.get("save") else ""
    return (
        f"The game with seed {seed}{f' ({arm})' * (arm != ONLY_ARM)} failed: {failure['message'].rstrip('.')}.{saved}"
    )


def summary_of(result: Result) -> list[Part]:
    parts = [part for part in telling(result).summary(result) if not isinstance(part, Table | Bullets) or part.rows]
    if failed := result.get("failed"):
        parts.append(f"Games that failed, and are counted apart: {failed:,}.")
        parts += [failure_text(each["seed"], each["arm"], each) for each in result["failures"][:MOST_FAILURES_SHOWN]]
    parts.append(f"{result['note']} {basis(result)}")
    return parts + ([f"Signature {result['signature']}"] if "signature" in result else [])
