"""`import-triplea`."""

import os
from argparse import Namespace
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError, Rules
from grandfront.engine.core_slots import foundation
from grandfront.rules.ruleset import Ruleset, read_request
from grandfront.support.files import MOST_BYTES, TomlText, write_atomically
from grandfront_triplea import convert


def _check_loads(text: str, source: str, out: str) -> None:
    if len(text.encode()) > MOST_BYTES:
        raise GrandfrontError(f"{source}: its game file would be larger than {MOST_BYTES >> 20} MB")
    try:
        Rules(Ruleset(read_request(TomlText.typed(out, text), (), (), {}, paths=False), foundation)).new_game(0)
    except GrandfrontError as failure:
        raise GrandfrontError(f"{source}: the game would not load, so nothing is written: {failure}") from None


def triplea(args: Namespace) -> dict[str, Any]:
    text, report = convert(Path(args.file))
    if os.path.exists(args.out) and os.path.samefile(args.file, args.out):
        raise GrandfrontError(f"--out would overwrite {args.file}; choose another name")
    _check_loads(text, args.file, args.out)
    write_atomically(Path(args.out), text.encode(), GrandfrontError)
    if not args.json:
        print(f"Wrote {args.out}: {report['name']}, on the rules of {report['based_on']}.")
        counts = "spaces", "sea_zones", "borders", "unit_types", "placed_units", "outlines"
        print(", ".join(f"{report[key]:,} {key.replace('_', ' ')}" for key in counts))
        print("Production:", ", ".join(f"{player} {amount}" for player, amount in report["production"].items()))
        if report["ignored"]:
            print("\nIgnored or approximated:", *report["ignored"], sep="\n- ")
    return report
