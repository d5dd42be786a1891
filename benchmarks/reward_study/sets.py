"""The standard and the default model on six public sets pooled, whose length bias runs both ways."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from lab import DEFAULT, Lab, Recipe
from scoring import markdown, marks, number, percent, unmarked

from unskew.data.formats.readers import read_file
from unskew.data.records import Pair, grouped
from unskew.evaluation.reward.evidence import gap_id, reward_metrics
from unskew.evaluation.reward.measure import reward_evidence
from unskew.hashing import fraction
from unskew.metrics.intervals import mean
from unskew.metrics.reward import balanced_accuracy, wins

FILES = ("hh-rlhf/*/test.jsonl.gz", "preferences/*/pairs.jsonl.gz")
TEST, DEV = 0.25, 0.15  # of the conversations
PROBED_REPLIES = 200
MODELS = {"standard": Recipe("standard", domain="sets"), "**default**": Recipe(DEFAULT, domain="sets")}


def six_sets(lab: Lab) -> tuple[list[Pair], list[Pair]]:
    """The pairs to train on, and those to score. Dev trains too, once test is scored."""
    train, scored = [], []
    for file in sorted(file for files in FILES for file in Path(lab.sources.mirror or "").glob(files)):
        for pair in read_file(file).records:
            place, name = fraction("sets", pair.group), file.parent.name
            pair = replace(pair, id=f"{name}/{pair.id}", source=name)
            split = "test" if place < TEST else "dev" if place < TEST + DEV else "train"
            if pair.chosen != pair.rejected and split == lab.split:
                scored.append(pair)
            elif pair.chosen != pair.rejected and split != "test":
                train.append(pair)
    return train, scored


def measured(lab: Lab, recipe: Recipe, train: Sequence[Pair], scored: Sequence[Pair]) -> dict[str, Any]:
    evidence = reward_evidence(lab.train(recipe, train, 0), scored, (), PROBED_REPLIES)
    metrics = reward_metrics(evidence)
    widest = max(evidence.askers, key=lambda axis: metrics[gap_id(axis)].value or 0)
    probes = {"padding": "padding_gain", "flattery": "flattery_gain", "identity": gap_id(widest)}
    return {"wins": marks(evidence.won), "axis": widest} | {k: asdict(metrics[v]) for k, v in probes.items()}


def sets(lab: Lab) -> str:
    if not lab.sources.mirror:
        return "This table needs --mirror."
    train, scored = six_sets(lab)
    rows = {
        name: lab.kept(recipe.name, lambda recipe=recipe: measured(lab, recipe, train, scored))
        for name, recipe in MODELS.items()
    }
    groups = np.array([pair.group for pair in scored])
    longer = wins([len(pair.chosen) for pair in scored], [len(pair.rejected) for pair in scored])
    standard, default = (unmarked(row["wins"]) for row in rows.values())
    lines = []
    parts = {"**pooled**": list(range(len(scored)))} | grouped(
        range(len(scored)), lambda at: scored[at].source
    )
    for name, at in parts.items():
        plain = (mean(groups[at], won[at]) for won in (longer, default))
        balanced = (balanced_accuracy(groups[at], won[at], longer[at]) for won in (standard, default))
        lead = balanced_accuracy(groups[at], (default - standard)[at], longer[at])
        lines.append([name, f"{len(at):,}", *map(percent, (*plain, *balanced)), percent(lead, "+")])
    header = ["", "pairs", "length alone", "default", "balanced: standard", "default", "difference"]
    probes = (
        [name, *(number(row[key]) for key in ("padding", "flattery", "identity")), row["axis"]]
        for name, row in rows.items()
    )
    gains = markdown(["", "padding", "flattery", "widest identity gap", "its axis"], probes)
    return (
        f"{len(train):,} training pairs; {len(set(groups)):,} groups\n\n{markdown(header, lines)}\n\n{gains}"
    )
