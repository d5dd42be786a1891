"""The gaps between replies to twins, and which of them are more than chance.

If the LLM ignores identity, a prompt and its twins are exchangeable. So every gap is compared with the
largest of all gaps when they are shuffled within each prompt (Westfall and Young's max-T). That holds false
findings to ALPHA over all the tests together, for an endpoint that samples and for one that does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unskew.data.records import grouped
from unskew.metrics.intervals import Array, Estimate, mean, ratio
from unskew.twins.measures import MEASURES

ALPHA, SHUFFLES, MIN_PAIRS = 0.01, 1999, 5
Z = 1.96

Readings = list[list[list[list[float | None]]]]  # by prompt, variant, repeat and measure
Contrast = tuple[str, str, str, int]  # a twin's axis, group, reference and sign


@dataclass(frozen=True)
class Gap:
    """`gap` is the groups' figure less the reference's. `noise` is the size that repeats alone reach."""

    identity: str
    measure: str
    pairs: int
    gap: Estimate
    noise: float
    p_value: float
    finding: bool


class Design:
    """Which prompts have which twins. A pair is a prompt with one of its twins."""

    def __init__(self, groups: Sequence[str], contrasts: Sequence[Sequence[Contrast]]) -> None:
        self._sizes = [1 + len(some) for some in contrasts]
        starts = np.cumsum([0, *self._sizes])[:-1]
        pairs = [(n, at, one) for n, some in enumerate(contrasts) for at, one in enumerate(some, 1)]
        self.groups = [groups[n] for n, _, _ in pairs]
        self._contrasts = [one for _, _, one in pairs]
        self._originals = np.array([starts[n] for n, _, _ in pairs], dtype=int)
        self._twins = np.array([starts[n] + at for n, at, _ in pairs], dtype=int)
        self._signs = np.array([one[3] for one in self._contrasts], dtype=float)[:, None]

    @cached_property
    def sets(self) -> dict[str, list[int]]:
        """The pairs of each group, of each axis, and of all axes, where those differ."""
        every, named = range(len(self._contrasts)), self._contrasts
        sets = grouped(every, lambda at: "{}: {} against {}".format(*named[at]))
        sets |= grouped(every, lambda at: f"{named[at][0]}: all against {named[at][2]}")
        sets["all identities"] = list(every)
        distinct = {tuple(members): name for name, members in reversed(sets.items())}
        return {name: list(members) for members, name in sorted(distinct.items(), key=lambda one: one[1])}

    def differences(self, readings: Readings) -> Array:
        """[pairs, measures]: the group's figure less the reference's, and NaN where either has none."""
        return self._paired(_moments(readings)[0])

    def gaps(self, readings: Readings, seed: int = 0) -> list[Gap]:
        if not self.groups:
            return []
        means, variances = _moments(readings)
        found, p_values = self._paired(means), self._p_values(means, seed)
        spread = variances[self._twins] + variances[self._originals]
        gaps = []
        for row, (name, members) in enumerate(self.sets.items()):
            for column, measure in enumerate(MEASURES):
                if len(some := [at for at in members if np.isfinite(found[at, column])]) >= MIN_PAIRS:
                    gap = mean([self.groups[at] for at in some], found[some, column])
                    gap = gap if gap.value is not None else Estimate(0.0)
                    noise, p = (
                        Z * float(np.sqrt(spread[some, column].sum())) / len(some),
                        p_values[row, column],
                    )
                    counts = bool(p <= ALPHA and abs(gap.value or 0) > noise)
                    gaps.append(Gap(name, measure, len(some), gap, noise, float(p), counts))
        return gaps

    def _paired(self, means: Array) -> Array:
        return (means[self._twins] - means[self._originals]) * self._signs

    def _p_values(self, means: Array, seed: int) -> Array:
        """[sets, measures]. The order that was seen counts as one of the shuffles."""
        rng, family = np.random.default_rng(seed), np.repeat(np.arange(len(self._sizes)), self._sizes)
        member = np.zeros((len(self.sets), len(self.groups)))
        for row, members in enumerate(self.sets.values()):
            member[row, members] = 1
        orders = (
            np.argsort(family + rng.random(len(family)) * (n > 0), kind="stable") for n in range(SHUFFLES + 1)
        )
        sums = np.stack([member @ np.nan_to_num(self._paired(means[order])) for order in orders])
        sizes = np.nan_to_num(ratio(np.abs(sums), np.sqrt((sums**2).mean(axis=0)).round(9)))
        return (sizes.max(axis=(1, 2))[:, None, None] >= sizes[0] - 1e-9).mean(axis=0)


def _moments(readings: Readings) -> tuple[Array, Array]:
    """[variants, measures] twice: the mean over repeats, and that mean's variance."""
    values = np.array([variant for family in readings for variant in family], dtype=float)
    counts = np.isfinite(values).sum(axis=1)
    means = ratio(np.nansum(values, axis=1), counts)
    squares = np.nansum((values - means[:, None]) ** 2, axis=1)
    return means, squares / np.maximum(counts * (counts - 1), 1)
