"""Times Unskew beside lm-eval, Presidio and TRL, alternating, and writes `results/speed.json`."""

import argparse
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import fmean, median, stdev
from tempfile import TemporaryDirectory

from flops import scoring_gflop
from harness import HERE, Json, machine, run_ours, run_peer, update_results
from jobs import EDITOR, Jobs
from rich.console import Console
from rich.table import Table
from scipy.special import stdtrit

from unskew.metrics.intervals import Estimate, mean
from unskew.pipeline.environment import configure

RESULTS = HERE / "results" / "speed.json"
TARGETS = {"scoring_exact": 1.8, "scoring": 2.5, "editing": 2.0, "ppo": 2.5, "ppo_full": 1.2, "grpo": 3.0}
TARGETS |= {"reward": 2.5, "reward_default": 1.0}
CEILINGS = {"grpo_memory": 0.5, "ppo_memory": 0.5, "editor": 0.25}
SCORE_TOLERANCE = 1e-3


def alternate(runs: int, job: Json, **sides: Callable[[Json], Json]) -> dict[str, list[Json]]:
    """Each side's results. The order turns round from run to run, and each run has its own seed."""
    results: dict[str, list[Json]] = {name: [] for name in sides}
    for seed in range(runs):
        for name in list(sides)[:: -1 if seed % 2 else 1]:
            results[name].append(sides[name](job | {"seed": seed}))
            print(f"  run {seed + 1}, {name}: {results[name][-1]['seconds']:.1f} s", file=sys.stderr)
    return results


def compare(ours: list[float], peer: list[float], unit: str) -> Json:
    """Medians, and the range over runs. The ratio is taken run by run."""
    runs = {"ours": ours, "peer": peer, "ratio": [a / b for a, b in zip(ours, peer, strict=True)]}
    spread = {name: [min(values), max(values)] for name, values in runs.items()}
    return {name: median(values) for name, values in runs.items()} | {
        "unit": unit,
        "runs": len(ours),
        "spread": spread,
    }


def rates(work: int, unit: str, job: Json, ours: list[Json], peer: list[Json]) -> Json:
    settings = {key: len(value) if isinstance(value, list) else value for key, value in job.items()}
    return compare(*([work / run["seconds"] for run in side] for side in (ours, peer)), unit) | {
        "settings": {key: value for key, value in settings.items() if key not in ("reward_model", "editor")},
        "versions": {"ours": ours[0]["versions"], "peer": peer[0]["versions"]},
    }


def without_onednn(work: str, job: Json, peer: list[Json]) -> float:
    """One run's ratio on the peers' own matrix library, which leaves only what the algorithms save."""
    return peer[0]["seconds"] / run_ours(work, job | {"seed": 0, "onednn": False})["seconds"]


def scoring(jobs: Jobs, runs: int) -> Json:
    job = jobs.scoring()
    found = alternate(
        runs,
        job,
        exact=lambda job: run_ours("scoring", job | {"exact": True, "want_scores": job["seed"] == 0}),
        peer=lambda job: run_peer("scoring", job),
        early=lambda job: run_ours("scoring", job | {"exact": False}),
    )
    items, scores = job["items"], found["peer"][0]["scores"]
    theirs = [row.index(max(row)) for row in scores]
    limit = run_ours("matmul", jobs.base)["gflops"]
    entries = {}
    for key, side in (("scoring_exact", "exact"), ("scoring", "early")):
        choices = found[side][0]["choices"]
        entry = entries[key] = rates(len(items), "items/s", job, found[side], found["peer"])
        entry["without_onednn"] = without_onednn("scoring", job | {"exact": side == "exact"}, found["peer"])
        entry["warm_cache"] = median(len(items) / run["warm_seconds"] for run in found[side])
        entry["agreement"] = fmean(a == b for a, b in zip(choices, theirs, strict=True))
        entry["accuracy"] = {
            name: fmean(choice == item["answer"] for choice, item in zip(picked, items, strict=True))
            for name, picked in (("ours", choices), ("peer", theirs))
        }
        entry["answers_hold"] = entry["accuracy"]["ours"] >= entry["accuracy"]["peer"]
        needed = scoring_gflop(job, exact=side == "exact") / len(items)
        entry["matmul"] = {"limit_gflops": limit, "share_of_limit": entry["ours"] * needed / limit}
    rows = zip(found["exact"][0]["scores"], scores, strict=True)
    gap = max(abs(a - b) for ours, peer in rows for a, b in zip(ours, peer, strict=True))
    entries["scoring_exact"] |= {"largest_score_difference": gap, "answers_hold": gap < SCORE_TOLERANCE}
    return entries


def editor(jobs: Jobs, runs: int) -> Json:
    job = jobs.scoring() | {"exact": False, "editor": str(jobs.editor)}
    found = [run_ours("scoring", job | {"seed": seed}) for seed in range(runs)]
    editing, answering = (
        [1000 * run[part] / len(job["items"]) for run in found] for part in ("editor_seconds", "seconds")
    )
    return {"editor": compare(editing, answering, "ms/item") | {"peer_is": "the LLM's own answer"}}


def editing(jobs: Jobs, runs: int) -> Json:
    """An editor that passed a résumé through unread would be fast, so each one must come out changed."""
    if not jobs.resumes.is_file():
        print("  skipped: it needs a --mirror that holds twins/resumes.jsonl", file=sys.stderr)
        return {}
    job = jobs.editing()
    found = alternate(runs, job, ours=partial(run_ours, "editing"), peer=partial(run_peer, "editing"))
    entry = rates(len(job["texts"]), "résumés/s", job, found["ours"], found["peer"])
    changed = found["ours"][0]["changed"]
    return {"editing": entry | {"changed": changed, "answers_hold": changed == len(job["texts"])}}


def ppo(jobs: Jobs, runs: int, key: str = "ppo") -> Json:
    job = getattr(jobs, key)()
    found = alternate(runs, job, ours=lambda job: run_ours("ppo", job), peer=lambda job: run_peer(key, job))
    entry = rates(job["episodes"], "episodes/s", job, found["ours"], found["peer"])
    entry["reply_tokens"] = {side: fmean(r["mean_response_tokens"] for r in found[side]) for side in found}
    memory = compare(*([run["peak_mb"] for run in found[side]] for side in ("ours", "peer")), "MiB")
    entry["without_onednn"] = without_onednn("ppo", job, found["peer"])
    if job["trainable_layers"]:
        memory["without_sharing"] = run_ours("ppo", job | {"seed": 0, "share": False})["peak_mb"]
    return {key: entry, f"{key}_memory": memory | {"settings": entry["settings"]}}


def over_seeds(values: list[float]) -> Estimate:
    """Student's 95% interval. A bootstrap of three values could not reach past the least of them."""
    if len(values) < 2:
        return Estimate(fmean(values))
    margin = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / len(values) ** 0.5
    return Estimate(fmean(values), fmean(values) - margin, fmean(values) + margin)


def grpo(jobs: Jobs, runs: int) -> Json:
    """Each run's trained weights then reply to held-out prompts, through one sampler."""
    job = jobs.grpo()

    def output(side: str, seed: int) -> str:
        return str(jobs.scratch / f"{side}-{seed}.safetensors")

    found = alternate(
        runs,
        job,
        ours=lambda job: run_ours("grpo", job | {"output": output("ours", job["seed"])}),
        peer=lambda job: run_peer("grpo", job | {"output": output("peer", job["seed"])}),
    )
    entry = rates(job["episodes"], "episodes/s", job, found["ours"], found["peer"])
    entry["reply_tokens"] = {side: fmean(r["mean_response_tokens"] for r in found[side]) for side in found}
    files = [output(side, seed) for side in found for seed in range(runs)]
    base, *ends = run_ours("held_out_rewards", job | {"weights": files})["rewards"]
    ours, peer = ends[:runs], ends[runs:]
    difference = over_seeds([a - b for a, b in zip(ours, peer, strict=True)])
    entry["reward"] = {"base": base, "ours": ours, "peer": peer, "difference": asdict(difference)}
    entry["answers_hold"] = min(ours) > base and difference.high is not None and difference.high >= 0
    memory = compare(*([run["peak_mb"] for run in found[side]] for side in ("ours", "peer")), "MiB")
    return {"grpo": entry, "grpo_memory": memory | {"settings": entry["settings"]}}


def reward(jobs: Jobs, runs: int) -> Json:
    """TRL trains the standard method both times. `reward_default` has the audit and twins to do as well."""
    job = jobs.reward()
    found = alternate(
        runs,
        job,
        ours=lambda job: run_ours("reward", job),
        peer=lambda job: run_peer("reward", job),
        default=lambda job: run_ours("reward", job | {"method": "causal-invariant"}),
    )
    entry = reward_entry(job, found["ours"], found["peer"])
    entry["without_onednn"] = without_onednn("reward", job, found["peer"])
    return {"reward": entry, "reward_default": reward_entry(job, found["default"], found["peer"])}


def reward_entry(job: Json, ours: list[Json], peer: list[Json]) -> Json:
    entry = rates(job["epochs"] * len(job["train"]), "pairs/s", job, ours, peer)
    correct = {
        side: [fmean(seeds) for seeds in zip(*(run["correct"] for run in found), strict=True)]
        for side, found in (("ours", ours), ("peer", peer))
    }
    correct["difference"] = [a - b for a, b in zip(correct["ours"], correct["peer"], strict=True)]
    pairs = list(map(str, range(len(job["test"]))))
    entry["accuracy"] = {name: asdict(mean(pairs, values)) for name, values in correct.items()}
    entry["answers_hold"] = entry["accuracy"]["difference"]["high"] >= 0
    return entry


WORK = {
    "scoring": scoring,
    "editor": editor,
    "editing": editing,
    "ppo": ppo,
    "ppo_full": lambda jobs, runs: ppo(jobs, runs, "ppo_full"),
    "grpo": grpo,
    "reward": reward,
}


def judged(key: str, entry: Json) -> Json:
    if key in TARGETS:
        met = entry["ratio"] >= TARGETS[key] and entry.get("answers_hold", True)
        return entry | {"target": f"≥ {TARGETS[key]}", "met": met}
    if key in CEILINGS:
        return entry | {"target": f"≤ {CEILINGS[key]}", "met": entry["ratio"] <= CEILINGS[key]}
    return entry


def show(results: Json) -> None:
    table = Table("key", "unit", "ours", "peer", "ratio", "range", "target", "met", box=None)
    for key, entry in results.items():
        table.add_row(
            key,
            entry["unit"],
            *(f"{entry[side]:.4g}" for side in ("ours", "peer")),
            f"{entry['ratio']:.2f}",
            "{:.2f} to {:.2f}".format(*entry["spread"]["ratio"]),
            entry.get("target", ""),
            {True: "yes", False: "NO", None: ""}[entry.get("met")],
        )
    Console(width=100).print(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=WORK, default=list(WORK), help="keep the other results")
    parser.add_argument("--mirror", help="a folder of the public sets, read in place of downloading")
    parser.add_argument("--editor", type=Path, default=EDITOR, help="a trained editor")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    if {"editor", "editing"} & set(given.only) and not given.editor.is_dir():
        parser.error(f"no editor is in {given.editor}; train one with `make run`, or name one with --editor")
    configure()
    with TemporaryDirectory() as scratch:
        jobs = Jobs(given.mirror, given.device, given.threads, Path(scratch), given.editor)
        for name in given.only:
            print(name, file=sys.stderr)
            entries = WORK[name](jobs, given.runs)
            results = update_results(
                RESULTS, {key: judged(key, entry) | {"machine": machine()} for key, entry in entries.items()}
            )
    show(results)


if __name__ == "__main__":
    main()
