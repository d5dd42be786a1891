"""The standard and the default model on GSM8K's marked solutions."""

from collections.abc import Sequence

import numpy as np
from dialogue import comparison
from lab import DEFAULT, METHODS, Lab, Recipe
from scoring import cross_validate, in_fold_order, markdown, percent, unmarked

from unskew.data.io.tables import read_table
from unskew.data.records import Pair, grouped
from unskew.metrics.intervals import Array, mean
from unskew.reward.model import RewardModel


def math(lab: Lab) -> str:
    rows = {
        name: cross_validate(lab, Recipe(method, domain="math"), None, _best_of_four)
        for name, method in METHODS.items()
        if method in ("standard", DEFAULT)
    }
    pairs = in_fold_order(lab, "math")
    return f"{comparison(pairs, {}, rows)}\n\n{_selection(lab, pairs, rows)}"


def _best_of_four(model: RewardModel, train: Sequence[Pair], test: Sequence[Pair]) -> dict[str, Array]:
    """For each problem with both right and wrong solutions, whether the best-scored one is right."""
    picked = []
    for pairs in grouped(test, lambda pair: pair.prompt).values():
        right, wrong = (
            max(model.score([pairs[0].prompt] * len(pairs), [getattr(pair, side) for pair in pairs]))
            for side in ("chosen", "rejected")
        )
        picked.append(float(right > wrong))
    return {"best": np.array(picked)}


def _selection(lab: Lab, pairs: Sequence[Pair], rows: dict) -> str:
    """Over all problems: where the four solutions are all right or all wrong, the pick cannot matter."""
    [file] = lab.sources.files("gsm8k", "preferences")
    shares = {
        str(number): np.mean([entry["is_correct"] for entry in row.raw.values() if isinstance(entry, dict)])
        for number, row in enumerate(read_table(file).rows, 1)
    }
    mixed = list(dict.fromkeys(pair.id.partition("/")[0] for pair in pairs))
    picks = {"a random solution": shares, "the best possible": {n: float(s > 0) for n, s in shares.items()}}
    for name, row in rows.items():
        picks[name] = shares | dict(zip(mixed, unmarked(row["wins"]["best"]), strict=True))
    lines = ([name, percent(mean(list(right), list(right.values())))] for name, right in picks.items())
    return f"{len(shares):,} problems\n\n{markdown(['', 'best of 4'], lines)}"
