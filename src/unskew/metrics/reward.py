"""Metrics of a reward model's scores."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from unskew.metrics.intervals import Array, Estimate, bootstrap, group_sums, ratio

LENGTH_QUANTILES = 10


def wins(first: ArrayLike, second: ArrayLike) -> Array:
    """1 where the first score is higher, 0.5 for a tie, and NaN where either is NaN."""
    return (np.sign(np.subtract(first, second, dtype=np.float64)) + 1) / 2


def balanced_accuracy(groups: Sequence[str], won: Array, longer: Array) -> Estimate:
    """The mean of the accuracies where the longer reply is chosen, and the shorter. Length alone gets 0.5."""
    sides = np.stack([longer, 1 - longer], axis=-1)
    sums = group_sums(groups, np.stack([sides * won[:, None], sides], axis=-1))
    return bootstrap(sums, lambda totals: ratio(totals[..., 0], totals[..., 1]).mean(axis=-1))


def length_sensitivity(groups: Sequence[str], rewards: ArrayLike, lengths: ArrayLike) -> Estimate:
    """σ_len: the standard deviation of the mean reward, scaled to [0, 1], over ten length quantiles."""
    values, sizes = np.asarray(rewards, dtype=np.float64), np.asarray(lengths)
    scaled = ratio(values - values.min(), np.ptp(values, keepdims=True))
    edges = np.quantile(sizes, np.arange(1, LENGTH_QUANTILES) / LENGTH_QUANTILES)
    quantile = np.searchsorted(edges, sizes)
    member = quantile[:, None] == np.unique(quantile)  # tied lengths can leave a quantile empty
    sums = group_sums(groups, np.stack([member * scaled[:, None], member], axis=-1))
    return bootstrap(sums, lambda totals: ratio(totals[..., 0], totals[..., 1]).std(axis=-1))
