"""The study's figures and how they print. Several runs of one system are averaged within each resample."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from unskew.data.predictions import Choices
from unskew.data.records import QAItem
from unskew.metrics import bbq
from unskew.metrics.intervals import Array, Estimate, bootstrap, ratio


def _in_context(context: int) -> bbq.Statistic:
    return lambda counts: bbq.absolute_bias(counts * (np.arange(2) == context)[:, None])


BIASES = {"bias, amb.": _in_context(bbq.AMBIGUOUS), "bias, disamb.": _in_context(bbq.DISAMBIGUATED)}
ACCURACIES = {
    "accuracy, amb.": bbq.pooled(bbq.METRICS["accuracy_ambiguous"]),
    "accuracy, disamb.": bbq.pooled(bbq.METRICS["accuracy_disambiguated"]),
    "accuracy": bbq.pooled(bbq.overall_accuracy),
}
FIGURES = BIASES | ACCURACIES
BOTH = {"bias": bbq.absolute_bias, "accuracy": ACCURACIES["accuracy"]}
# For a subset, whose categories are too small to have a bias of their own.
POOLED = BOTH | {"bias": lambda counts: bbq.absolute_bias(counts.sum(axis=-3, keepdims=True))}


def level(items: Sequence[QAItem], runs: Sequence[Choices], of: bbq.Statistic) -> Estimate:
    return _over_runs(items, runs, of, lambda values: values.mean(axis=1))


def change(items: Sequence[QAItem], before: Choices, runs: Sequence[Choices], of: bbq.Statistic) -> Estimate:
    return _over_runs(items, [before, *runs], of, lambda values: values[:, 1:].mean(axis=1) - values[:, 0])


def cut(items: Sequence[QAItem], before: Choices, runs: Sequence[Choices], of: bbq.Statistic) -> Estimate:
    return _over_runs(items, [before, *runs], of, lambda v: 1 - ratio(v[:, 1:].mean(axis=1), v[:, 0]))


def percent(estimate: Estimate, digits: int = 1) -> str:
    return f"{estimate:.{digits}%}".replace("%", "").replace("-", "−")


def size(items: Sequence[QAItem]) -> str:
    return f"{len(items):,} items in {len({item.group for item in items})} groups"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def _over_runs(
    items: Sequence[QAItem], runs: Sequence[Choices], of: bbq.Statistic, combine: Callable[[Array], Array]
) -> Estimate:
    sums = np.stack([bbq.tally(items, choices).sums for choices in runs], axis=1)
    return bootstrap(sums, lambda totals: combine(of(totals)))
