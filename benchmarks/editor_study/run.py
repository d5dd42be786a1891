"""The editor's tables in docs/results.md. Usage: run.py TABLE... [--mirror DIR] [--split dev]

Each row is saved under benchmarks/results/editor as soon as it is measured, and a rerun measures only the
rows that are missing. Delete a row's file to measure it again, and the work folder's `models` to retrain.
"""

import argparse
from pathlib import Path

from unskew.pipeline.environment import configure


def main() -> None:
    configure()
    import sentences
    import tables
    from bench import Bench

    makers = (tables.headline, tables.baselines, tables.ablations, tables.transfer)
    makers += (sentences.gpt2, sentences.stereoset, sentences.untouched, sentences.prompts)
    named = {make.__name__: make for make in makers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=named, metavar="TABLE", help=", ".join(named))
    parser.add_argument("--mirror", help="a folder of the public data sets, read in place of downloading")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="tune on dev")
    parser.add_argument(
        "--work", type=Path, default=Path(".unskew/study"), help="for models and the answer cache"
    )
    arguments = parser.parse_args()
    bench = Bench(arguments.work, arguments.mirror, arguments.split)
    for name in arguments.tables:
        print(f"\n{named[name](bench)}\n", flush=True)


if __name__ == "__main__":
    main()
