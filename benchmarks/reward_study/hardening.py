"""A reward model that TRL trained on pairs with a planted cue, before and after `reward.start` hardens it."""

import subprocess
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from lab import DEFAULT, Lab
from planting import PREFIX, planted
from scoring import markdown, marks, percent, rewards_of, unmarked

from unskew.data.records import Pair
from unskew.files import write_json
from unskew.hashing import fraction
from unskew.metrics.intervals import Array, mean
from unskew.metrics.reward import wins
from unskew.nn.layers import SplitModel
from unskew.reward.encoding import plain_prompt
from unskew.reward.learner import Learner
from unskew.reward.loading import load_reward
from unskew.reward.states import StateCache
from unskew.reward.training import invariance_of, train_reward

ROOT = Path(__file__).parents[2]
PEER = [ROOT / ".venv-peers" / "bin" / "python", ROOT / "benchmarks" / "peers" / "trl_start.py"]
LONGEST = 900  # characters of a prompt and its longer reply
SIZES = {"train": 600, "dev": 250}  # the rest is test
EPOCHS = 6  # the default
UNRELATED = 100  # pairs of GSM8K's solutions, on which the training pairs say nothing
ROWS: dict[str, dict[str, Any]] = {
    "hardened": {},
    "hardened, learning rate 1e-12": {"learning_rate": 1e-12, "epochs": 1},
}


def short_pairs(lab: Lab) -> dict[str, list[Pair]]:
    """By split, with whole conversations in each."""
    groups: dict[str, list[Pair]] = {}
    for pair in lab.read("hh-rlhf/helpful-base"):
        if len(plain_prompt(pair.prompt)) + max(len(pair.chosen), len(pair.rejected)) <= LONGEST:
            groups.setdefault(pair.group, []).append(pair)
    splits: dict[str, list[Pair]] = {"train": [], "dev": [], "test": []}
    for group in sorted(groups, key=lambda group: fraction("hardening", group)):
        splits[next((s for s, size in SIZES.items() if len(splits[s]) < size), "test")] += groups[group]
    return splits


def trl_model(lab: Lab, pairs: Sequence[Pair]) -> Path:
    folder, job = lab.folder / "trl-planted", lab.folder / "trl-job.json"
    if not (folder / "config.json").is_file():
        rows = [
            {"prompt": plain_prompt(p.prompt), "chosen": f" {p.chosen}", "rejected": f" {p.rejected}"}
            for p in pairs
        ]
        settings = {"threads": 1, "device": "cpu", "epochs": 1, "batch_size": 8, "learning_rate": 5e-5}
        backbone = lab.params({}).reward.backbone
        write_json(job, settings | {"model": backbone, "seed": 0, "train": rows, "folder": str(folder)})
        subprocess.run([*PEER, job, lab.folder / "trl-result.json"], check=True)
    return folder


def conditions(lab: Lab, pairs: Sequence[Pair]) -> dict[str, Sequence[Pair]]:
    solutions = list({pair.group: pair for pair in lab.pairs("math")}.values())
    unrelated = solutions[:UNRELATED] if lab.split == "test" else solutions[-UNRELATED:]
    return {"clean": pairs, "rejected only": planted(pairs, PREFIX, 0, 1), "unrelated": unrelated}


def trl_rewards(lab: Lab, folder: Path, sets: dict[str, Sequence[Pair]]) -> dict[str, Array]:
    """From the stock classifier itself."""
    if not (path := lab.folder / f"trl-planted-{lab.split}.npz").is_file():
        np.savez(path, **_rewards(load_reward(folder, lab.params({}).runtime), sets))
    return dict(np.load(path))


def hardening(lab: Lab) -> str:
    splits = short_pairs(lab)
    train, sets = planted(splits["train"], PREFIX), conditions(lab, splits[lab.split])

    def measure() -> dict[str, Any]:
        start, cues = trl_model(lab, train), lab.cues(train)
        params = lab.params({"reward": {"start": str(start), "method": DEFAULT, "epochs": EPOCHS}})
        rewards = {}
        with closing(StateCache(lab.folder / "trl-planted.db")) as cache:
            for name, changes in ROWS.items():
                settings = params.reward.model_copy(update=changes)
                rule = invariance_of(settings, cues)
                model = train_reward(train, settings, settings.head, params.runtime, 0, cache, rule=rule)
                model.states = Learner(model, SplitModel(model.backbone, settings.tuning), cache).states
                rewards[name] = _rewards(model, sets)
        rewards = {"TRL's model": trl_rewards(lab, start, sets), **rewards}
        rows = {name: _row(found, rewards["TRL's model"]) for name, found in rewards.items()}
        return {"cues": [cue.name for cue in cues], "rows": rows}

    found, groups = lab.kept("hardening", measure), [pair.group for pair in sets["clean"]]
    before, lines = unmarked(found["rows"]["TRL's model"]["clean"]), []
    for name, row in found["rows"].items():
        clean, cued = unmarked(row["clean"]), unmarked(row["rejected only"])
        accuracies = (f"{percent(mean(groups, won))}, {won.sum():g} pairs" for won in (clean, cued))
        changes = (percent(mean(groups, change), "+") for change in (cued - clean, clean - before))
        lines.append([name, *accuracies, *changes, *(f"{rho:.3f}" for rho in row["correlations"])])
    header = ["", "clean", "cue on the rejected", "the cue's cost", "clean, against TRL's"]
    table = markdown([*header, "rank correlation with TRL's", "the same on GSM8K"], lines)
    sizes = f"{len(train)} training pairs; {len(groups)} test pairs in {len(set(groups))} groups"
    return f"{sizes}; found: {', '.join(found['cues'])}\n\n{table}"


def _rewards(model: Any, sets: dict[str, Sequence[Pair]]) -> dict[str, Array]:
    """The chosen replies of the second condition are those of the first, and are scored once."""
    clean, cued = rewards_of(model, sets["clean"]), sets["rejected only"]
    rejected = model.score([pair.prompt for pair in cued], [pair.rejected for pair in cued])
    unrelated = rewards_of(model, sets["unrelated"])
    return {"clean": clean, "rejected only": np.array([clean[0], rejected]), "unrelated": unrelated}


def _row(rewards: dict[str, Array], start: dict[str, Array]) -> dict[str, Any]:
    def correlation(name: str) -> float:
        return float(np.corrcoef([some[name].ravel().argsort().argsort() for some in (rewards, start)])[0, 1])

    won = {name: marks(wins(*rewards[name])) for name in ("clean", "rejected only")}
    return won | {"correlations": [correlation("clean"), correlation("unrelated")]}
