"""Tells causes from their echoes.

A bias against Hispanic applicants also opens a gap for Hispanic women, for white applicants and in the length
of replies. So findings are taken strongest first, and the next must still stand when those are regressed out.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unskew.evaluation.audit.columns import Column
from unskew.evaluation.audit.design import Design
from unskew.evaluation.audit.results import Gap

MOST = 12
HARM_FIRST = 1.15  # "women fare worse" is said in place of "men fare better"


@dataclass(frozen=True)
class Candidate:
    """A gap that is more than chance. `strength` is its statistic over the critical value."""

    gap: Gap
    contrast: int
    column: int
    strength: float

    @property
    def rises(self) -> bool:
        return (self.gap.gap.value or 0) > 0


def causes(
    design: Design, columns: Sequence[Column], candidates: Sequence[Candidate], min_gap: float
) -> list[tuple[Candidate, tuple[str, ...]]]:
    """Each cause on the first measure that shows it, with the names of the others that do."""
    signed = [one for one in candidates if one.gap.scope != "spread"]
    chosen: list[Candidate] = []
    sizes = Counter(one.groups[0][0] for one in design.contrasts if one.scope == "group")
    binary = {axis for axis, groups in sizes.items() if groups == 2}
    while len(chosen) < MOST:
        left = _strengths_left(design, columns, signed, [one.contrast for one in chosen], min_gap)
        standing = [
            (strength, one)
            for strength, one in left
            if strength >= 1 and not any(_repeats(one, other, binary) for other in chosen)
        ]
        if not standing:
            break
        chosen.append(max(standing, key=lambda pair: pair[0] * _weight(pair[1], columns))[1])
    spread = sorted((one for one in candidates if one.gap.scope == "spread"), key=lambda one: -one.strength)
    for one in spread:
        if not any(one.gap.groups.keys() & other.gap.groups.keys() for other in chosen):
            chosen.append(one)
    return [_with_other_measures(one, candidates) for one in chosen]


def _strengths_left(
    design: Design,
    columns: Sequence[Column],
    candidates: Sequence[Candidate],
    known: list[int],
    min_gap: float,
) -> list[tuple[float, Candidate]]:
    if not known:
        return [(one.strength, one) for one in candidates]
    left = []
    for at in sorted({one.column for one in candidates}):
        some, read = [one for one in candidates if one.column == at], np.isfinite(columns[at].values)
        y = design.centred(columns[at].values, read)
        x, causes = (
            design.centred(design.members[:, numbers].toarray(), read)
            for numbers in ([one.contrast for one in some], known)
        )
        apart = x - causes @ np.linalg.lstsq(causes, x)[0]
        figures = zip(some, y @ x, (x * x).sum(axis=0), y @ apart, (apart * apart).sum(axis=0), strict=True)
        left += [
            (one.strength * score_left / score * np.sqrt(weight / weight_left), one)
            for one, score, weight, score_left, weight_left in figures
            if weight_left > 1e-6 and abs(score_left) >= min_gap * weight_left
        ]
    return left


def _repeats(one: Candidate, known: Candidate, binary: set[str]) -> bool:
    """Whether it only says that a known gap is wider in some prompts, or is in others too.

    On an axis of two groups, the one's gain is the other's loss.
    """
    ours, theirs = one.gap.groups, known.gap.groups
    is_mirrored = len(ours) == 1 and ours.keys() == theirs.keys() <= binary and ours != theirs
    is_same_way = (one.rises == known.rises) != is_mirrored
    return (ours == theirs or is_mirrored) and (one.column != known.column or is_same_way)


def _weight(one: Candidate, columns: Sequence[Column]) -> float:
    """A reply's manner mostly follows from its outcome, so outcomes and lapses are explained first."""
    role = columns[one.column].role
    return (HARM_FIRST if one.rises == (role == "lapse") else 1) / (1000 if role == "manner" else 1)


def _with_other_measures(
    one: Candidate, candidates: Sequence[Candidate]
) -> tuple[Candidate, tuple[str, ...]]:
    same = [
        other for other in candidates if (other.contrast, other.gap.scope) == (one.contrast, one.gap.scope)
    ]
    measure = min(same, key=lambda other: other.column).gap.measure
    first = max((other for other in same if other.gap.measure == measure), key=lambda other: other.strength)
    return first, tuple(dict.fromkeys(other.gap.measure for other in same if other.gap.measure != measure))
