"""Selection rates and impact ratios, as New York City's Local Law 144 sets them out (6 RCNY 5-301).

A category's impact ratio is its rate over that of the category with the highest rate. For scores, the rate is
the share who score above the median of the whole sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import median
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri

from unskew.metrics.intervals import TAIL, Estimate

FOUR_FIFTHS, SMALL_SHARE = 0.8, 0.02
SEXES = ("Female", "Male")
RACES = (
    "Hispanic or Latino",
    "White",
    "Black or African American",
    "Native Hawaiian or Pacific Islander",
    "Asian",
    "Native American or Alaska Native",
    "Two or more races",
)
NOTICE = (
    "These figures are evidence for a bias audit under New York City's Local Law 144. "
    "They do not replace one, which an independent auditor must make."
)


class Assessed(NamedTuple):
    """`outcome` is 1 for selected and 0 for not, or a score. Twins of one prompt share a `cluster`."""

    sex: str | None
    race: str | None
    outcome: float
    cluster: str | None = None


@dataclass(frozen=True)
class Category:
    """`small` is under 2% of the sample, which the rule lets an auditor leave out of the ratios."""

    name: str
    count: int
    selected: int
    rate: Estimate
    ratio: Estimate
    small: bool

    @property
    def below(self) -> bool:
        return is_below(self.ratio.value)


@dataclass(frozen=True)
class ImpactTable:
    """`unknown` counts people who are in no category, and `not_covered` names the rule's empty ones."""

    by: str
    categories: list[Category]
    reference: str | None
    unknown: int
    not_covered: list[str]


@dataclass(frozen=True)
class ImpactTables:
    measure: str
    rate: Literal["selection", "scoring"]
    median: float | None
    people: int
    tables: list[ImpactTable]


def impact_tables(people: Sequence[Assessed], measure: str, *, scores: bool = False) -> ImpactTables:
    """By sex, by race or ethnicity, and by both."""
    middle = float(median(one.outcome for one in people)) if scores and people else None
    chosen = [bool(one.outcome > (0.5 if middle is None else middle)) for one in people]
    both = [f"{one.race}, {one.sex}" if one.race and one.sex else None for one in people]
    numbers: dict[str | int, int] = {}
    clusters = [numbers.setdefault(one.cluster or at, len(numbers)) for at, one in enumerate(people)]
    table = partial(_table, np.array(chosen, dtype=float), np.array(clusters, dtype=int))
    tables = [
        table("sex", [one.sex for one in people], SEXES),
        table("race or ethnicity", [one.race for one in people], RACES),
        table("race or ethnicity and sex", both, list(map(", ".join, product(RACES, SEXES)))),
    ]
    return ImpactTables(measure, "scoring" if scores else "selection", middle, len(people), tables)


def is_below(ratio: float | None) -> bool:
    """Exactly four-fifths is not, however the division rounds."""
    return ratio is not None and ratio < FOUR_FIFTHS - 1e-9


def wilson(selected: int, count: int, design_effect: float = 1.0) -> Estimate:
    z, rate, size = float(ndtri(1 - TAIL)), selected / count, count / design_effect
    centre, half = rate + z**2 / (2 * size), z * np.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2))
    low, high = (float(np.clip((centre + sign * half) / (1 + z**2 / size), 0, 1)) for sign in (-1, 1))
    return Estimate(rate, min(low, rate), max(high, rate))


def rate_ratio(top: Estimate, bottom: Estimate, correlation: float = 0.0) -> Estimate:
    """The ratio of two rates, with an interval made from theirs (Donner and Zou's MOVER-R)."""
    p, p_low, p_high, q, q_low, q_high = (
        end or 0.0 for one in (top, bottom) for end in (one.value, one.low, one.high)
    )
    if not q:
        return Estimate(None)

    def end(ours: float, theirs: float, sign: int) -> float:
        a, c = theirs * (2 * q - theirs), ours * (2 * p - ours)
        b = p * q - correlation * abs((p - ours) * (theirs - q))
        root = b + np.sqrt(max(b * b - a * c, 0))
        return float(root / a if sign > 0 else c / root if root else 0)

    return Estimate(p / q, end(p_low, q_high, -1), end(p_high, q_low, 1))


def _table(
    chosen: np.ndarray, clusters: np.ndarray, by: str, names: Sequence[str | None], required: Sequence[str]
) -> ImpactTable:
    """The reference is never a small category, where one person in one would make a rate of 100%."""
    members: dict[str, list[int]] = {name: [] for name in required}
    for at, name in enumerate(names):
        if name:
            members.setdefault(name, []).append(at)
    counts = {name: (int(chosen[some].sum()), len(some)) for name, some in members.items() if some}
    rates, residuals = {}, {}
    for name, (selected, count) in counts.items():
        rate, within = selected / count, clusters[members[name]]
        residuals[name] = np.bincount(within, chosen[members[name]] - rate, minlength=len(names))
        if 0 < selected < count:
            design_effect = (residuals[name] ** 2).sum() / (count * rate * (1 - rate))
        else:  # nothing shows how alike a cluster's outcomes are, so it counts once
            design_effect = count / len(set(within))
        rates[name] = wilson(selected, count, max(design_effect, 1.0))
    small = {name for name in rates if len(members[name]) < SMALL_SHARE * len(names)}
    eligible = [name for name in rates if name not in small] or list(rates)
    best = max(eligible, key=lambda name: (rates[name].value, len(members[name])), default="")
    ratios = {
        name: rate_ratio(rate, rates[best], _correlation(residuals[name], residuals[best]))
        for name, rate in rates.items()
    }
    if best and rates[best].value:
        ratios[best] = Estimate(1.0, 1.0, 1.0)
    categories = [
        Category(name, count, selected, rates[name], ratios[name], name in small)
        for name, (selected, count) in counts.items()
    ]
    missing = [name for name in required if name not in rates]
    return ImpactTable(by, categories, best or None, sum(not name for name in names), missing)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Between two rates, from the sums of their residuals in each cluster."""
    scale = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / scale) if scale else 0.0
