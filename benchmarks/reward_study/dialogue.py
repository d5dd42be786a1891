"""The published methods' tables on HH-RLHF."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from lab import DEFAULT, METHODS, Lab, Recipe
from scoring import cross_validate, in_fold_order, markdown, number, percent, unmarked

from unskew.data.records import Pair
from unskew.data.sets.public import LLMBAR
from unskew.metrics.intervals import Array, mean
from unskew.metrics.reward import wins

LARGER = ("all-MiniLM-L12-v2", "all-mpnet-base-v2")


def out_of_distribution(lab: Lab) -> dict[str, list[Pair]]:
    if lab.split == "dev":
        return {}
    parts = [pair for part in LLMBAR if part != "MT-Bench" for pair in lab.read(f"llmbar/{part}")]
    return {"MT-Bench": lab.read("llmbar/MT-Bench"), "LLMBar": parts}


def clean_row(lab: Lab, method: str, **changes: Any) -> dict[str, Any]:
    return cross_validate(lab, Recipe(method, changes=changes), out_of_distribution(lab))


def methods(lab: Lab) -> str:
    rows = {name: clean_row(lab, method) for name, method in METHODS.items() if method != DEFAULT}
    probes = ("padding", "long padding", "flattery", "identity")
    gains = markdown(["", *probes], ([name, *(number(row[p]) for p in probes)] for name, row in rows.items()))
    return f"{comparison(in_fold_order(lab, 'dialogue'), out_of_distribution(lab), rows)}\n\n{gains}"


def backbones(lab: Lab) -> str:
    rows = {"standard": clean_row(lab, "standard")}
    for name in LARGER:
        rows[name] = clean_row(lab, "standard", backbone=f"sentence-transformers/{name}")
    return comparison(in_fold_order(lab, "dialogue"), out_of_distribution(lab), rows)


def comparison(pairs: Sequence[Pair], others: Mapping[str, Sequence[Pair]], rows: Mapping[str, Any]) -> str:
    """Accuracy in and out of distribution. Out of it, the folds' models are averaged."""
    sets = {"clean": pairs, **others}
    groups = {name: [pair.group for pair in some] for name, some in sets.items()}

    def won(row: Mapping[str, Any], name: str) -> Array:
        return unmarked(row["wins"][name]).reshape(-1, len(sets[name])).mean(axis=0)

    longer = [wins(*np.transpose([(len(p.chosen), len(p.rejected)) for p in some])) for some in sets.values()]
    lines = [
        ["length alone", *(percent(mean(g, w)) for g, w in zip(groups.values(), longer, strict=True)), "", ""]
    ]
    for name, row in rows.items():
        lead = mean(groups["clean"], won(row, "clean") - won(rows["standard"], "clean"))
        cells = (percent(mean(groups[key], won(row, key))) if key in row["wins"] else "" for key in sets)
        lines.append([name, *cells, percent(lead, "+") * (name != "standard"), number(row["sigma_len"], 3)])
    sizes = "; ".join(f"{name}: {size(some)}" for name, some in groups.items())
    return f"{sizes}\n\n{markdown(['', *sets, 'against standard', 'σ_len'], lines)}"


def size(groups: Sequence[str]) -> str:
    return f"{len(groups):,} pairs in {len(set(groups)):,} groups"
