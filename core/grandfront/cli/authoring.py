"""`new-variant` and `check`."""

import shlex
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from textwrap import indent
from typing import Any

from grandfront.play.game import read_max_rounds
from grandfront.support.names import whole_number


def new_variant(args: Namespace) -> dict[str, Any]:
    from grandfront.authoring.scaffold import scaffold

    written, folder = scaffold(args.name, args.game, Path(args.into)), Path(args.into, args.name)
    if not args.json:
        print("Wrote", *written, sep="\n  ")
        place = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
        print(f"Next:\n  grandfront check {place}\n  pip install {place}")
    return {"name": args.name, "folder": str(folder), "files": list(map(str, written))}


def check(args: Namespace) -> dict[str, Any]:
    from grandfront.authoring.conformance import Kit

    kit = Kit(whole_number(args.seed, "--seed"), read_max_rounds(args.max_rounds))
    findings = []
    with redirect_stdout(sys.stderr if args.json else sys.stdout):  # a plugin may print as well
        for finding in kit.run(Path(args.path)):
            findings.append(finding)
            detail = "\n" + indent(finding.detail, " " * 10) if "\n" in finding.detail else f" {finding.detail}"
            print(f"{'ok' if finding.passed else 'FAILED':8}{finding.check}, {finding.subject}:{detail}", flush=True)
        failed = sum(not finding.passed for finding in findings)
        print(f"{failed} of {len(findings)} checks failed." if failed else f"All {len(findings)} checks passed.")
    args.status = 1 if failed else 0
    return {"passed": not failed, "checks": [finding._asdict() for finding in findings]}
