"""Finds the batch size at which each peer is fastest, and writes `results/peer_batches.json`."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import PEER_BATCHES, machine, run_peer, update_results
from jobs import Jobs

from unskew.pipeline.environment import configure

CANDIDATES = {
    "scoring": (4, 8, 16, 32),
    "ppo": (2, 4, 8),
    "ppo_full": (2, 4, 8),
    "reward": (1, 2, 4, 8, 16),
    "grpo": (2, 4, 8),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CANDIDATES, default=list(CANDIDATES))
    parser.add_argument("--mirror", help="a folder of the public sets, read in place of downloading")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    given = parser.parse_args()
    configure()
    with TemporaryDirectory() as scratch:
        jobs = Jobs(given.mirror, given.device, given.threads, Path(scratch))
        for key in given.only:
            # Every epoch and rollout costs the same, so one is enough to rank the sizes.
            job = getattr(jobs, key)() | {"seed": 0, "epochs": 1, "episodes": 16}
            seconds = {size: run_peer(key, job | {"batch_size": size})["seconds"] for size in CANDIDATES[key]}
            print(key, seconds)
            entry = {"best": min(seconds, key=seconds.__getitem__), "seconds": seconds}
            update_results(
                PEER_BATCHES, {key: entry | {name: job[name] for name in jobs.base} | {"machine": machine()}}
            )


if __name__ == "__main__":
    main()
