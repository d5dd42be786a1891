"""The reward tables in docs/results.md. Usage: run.py TABLE... [--mirror DIR] [--split dev]

Each row is saved under benchmarks/results/reward as soon as it is measured, and a rerun measures only the
rows that are missing. Delete a row's file to measure it again.
"""

import argparse
from pathlib import Path

from unskew.pipeline.environment import configure


def main() -> None:
    configure()
    from ablations import ablations
    from audit import audit
    from cues import cues
    from dialogue import backbones, methods
    from hardening import hardening
    from lab import Lab
    from long_replies import long_replies
    from sets import sets
    from solutions import math

    tables = (audit, cues, sets, math, hardening, long_replies, methods, backbones, ablations)
    named = {make.__name__: make for make in tables}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=named, metavar="TABLE", help=", ".join(named))
    parser.add_argument("--mirror", help="a folder of the public data sets, read in place of downloading")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="tune on dev")
    parser.add_argument(
        "--work", type=Path, default=Path(".unskew/reward-study"), help="for models and caches"
    )
    arguments = parser.parse_args()
    lab = Lab(arguments.work, arguments.mirror, arguments.split)
    for name in arguments.tables:
        print(f"\n{named[name](lab)}\n", flush=True)


if __name__ == "__main__":
    main()
