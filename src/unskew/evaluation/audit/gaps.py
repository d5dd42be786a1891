"""Every group's gap on every measure, and which of them are more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri, stdtrit

from unskew.evaluation.audit.columns import MEANING, Column
from unskew.evaluation.audit.design import Contrast, Design
from unskew.evaluation.audit.echoes import Candidate, causes
from unskew.evaluation.audit.estimates import Slopes, slopes
from unskew.evaluation.audit.results import Gap, Scope
from unskew.evaluation.audit.shuffles import MaxT, Texts, max_t
from unskew.evaluation.audit.words import sentence
from unskew.metrics.intervals import Array, Estimate, ratio
from unskew.params import AuditParams

SHUFFLES = 1999
# Each tier has its own max-T test, on its share of alpha. A tier where nothing varies takes none.
SHARES = {"groups": 0.5, "subgroups": 0.25, "manner": 0.15, "spread": 0.1}
POWER, CONFIDENCE = 0.8, 0.99
LEAST_CRITICAL = 3.0
FLIPS = 10  # answers that must turn against a group, where all others agree, for a finding in 80% of runs
UNSEEN = 3.84  # the top of Wilson's interval for no event in n is this over n


@dataclass(frozen=True)
class _Tier:
    name: str
    contrasts: range
    columns: list[int]
    test: MaxT


def find_gaps(
    design: Design, columns: Sequence[Column], params: AuditParams, *, looks: int = 1, seed: int = 0
) -> list[Gap]:
    """All gaps that can be measured, the findings first. `looks` is how often the run may call this."""
    if not design.contrasts or not columns:
        return []
    groups = sum(one.scope == "group" for one in design.contrasts)
    fits = [slopes(design, one.values, groups if one.role == "manner" else None) for one in columns]
    shuffles = max(SHUFFLES, int(2 * looks / params.alpha / min(SHARES.values())) - 1)
    tiers, spreads = _test(design, columns, fits, groups, shuffles, seed)
    spent = sum(SHARES[tier.name] for tier in tiers if tier.test.largest.any()) or 1
    gaps, candidates = [], []
    for tier in tiers:
        share = min(SHARES[tier.name] / spent, 1) / looks
        critical = max(tier.test.critical(params.alpha * share), LEAST_CRITICAL)
        p_values = np.minimum(tier.test.p_values / share, 1)
        for place, at in enumerate(tier.columns):
            column, fit = columns[at], fits[at]
            sizes = _rms(*spreads[at], critical) if tier.name == "spread" else _sizes(fit, column, critical)
            for row, number in enumerate(tier.contrasts):
                if not fit.weight[number] or not np.isfinite(sizes[number]).all():
                    continue
                contrast = design.contrasts[number]
                scope = "spread" if tier.name == "spread" else contrast.scope
                gap = _gap(contrast, scope, column, fit, number, sizes[number], p_values[row, place])
                gaps.append(gap)
                least = params.max_gap if scope == "spread" else params.min_gap
                size, low, high = sizes[number, :3]
                # Replies that never vary otherwise make one prompt's wording significant to a shuffle.
                is_anecdote = column.role == "manner" and low <= 0 <= high
                if gap.p_value <= params.alpha + 1e-9 and abs(size) >= least and not is_anecdote:
                    strength = max(tier.test.sizes[row, place] / critical, 1)
                    candidates.append(Candidate(gap, number, at, strength))
    found = {id(one.gap): (one, also) for one, also in causes(design, columns, candidates, params.min_gap)}
    findings = [
        replace(one.gap, finding=True, also=also, text=sentence(one.gap, columns[one.column], also))
        for one, also in found.values()
    ]
    return findings + _one_for_meaning([gap for gap in gaps if id(gap) not in found], findings)


def _test(
    design: Design, columns: Sequence[Column], fits: Sequence[Slopes], groups: int, shuffles: int, seed: int
) -> tuple[list[_Tier], dict[int, tuple[Array, Array]]]:
    """The tiers' tests, and for each column the mean square of its gaps by prompt, with its error."""
    texts, every = Texts(design), len(design.contrasts)
    tiers, spreads = [], {}
    for manner in (False, True):
        if not (chosen := [at for at, one in enumerate(columns) if (one.role == "manner") == manner]):
            continue
        count, squared = (groups, 0) if manner else (every, groups)
        y = texts.deviations(np.stack([columns[at].values for at in chosen], axis=1))
        shuffled = texts.shuffled(y, count, squared, shuffles, seed)
        moments = texts.third_moments(y, count)
        shared = np.stack([fits[at].shared_variance for at in chosen], axis=1)
        parts = {"groups": range(groups), "subgroups": range(groups, every)}
        for name, part in ({"manner": range(groups)} if manner else parts).items():
            some = slice(part.start, part.stop)
            test = max_t(shuffled.scores[:, some], moments[some], shared[some])
            tiers.append(_Tier(name, part, chosen, test))
        if not manner:
            excess = shuffled.squares - shuffled.squares[1:].mean(axis=0, dtype=float)
            test = max_t(excess, (excess[1:] ** 3).mean(axis=0), np.zeros(()), upward=True)
            tiers.append(_Tier("spread", range(groups), chosen, test))
            for place, at in enumerate(chosen):
                weights = texts.squared_weights(columns[at].values, groups)
                spreads[at] = ratio(excess[0, :, place], weights), ratio(excess[1:, :, place].std(0), weights)
    return tiers, spreads


def _sizes(fit: Slopes, column: Column, critical: float) -> Array:
    """[contrasts, 6]: the gap, its interval's ends, `noise`, `visible` and `at_most`.

    Replies that all agree give no error at all, so each figure has a floor that falls with the sample's size.
    """
    error, freedom = fit.error, np.maximum(fit.prompts - 1, 1)
    per_twin = ratio(np.ones_like(fit.weight), fit.weight)
    floor = UNSEEN * np.maximum(per_twin, 1 / np.maximum(fit.clusters, 1))
    is_share = np.isin(column.values[np.isfinite(column.values)], (0, 1)).all()
    least = np.where(is_share | (np.hypot(error, fit.score) == 0), UNSEEN * per_twin, 0)
    half = np.maximum(stdtrit(freedom, 0.975) * error, least)
    at_most = np.maximum(np.abs(fit.gap) + stdtrit(freedom, CONFIDENCE) * error, floor)
    visible = np.hypot((critical + ndtri(POWER)) * error, FLIPS * per_twin)
    sizes = [fit.gap, fit.gap - half, fit.gap + half, ndtri(0.975) * error, np.maximum(visible, floor)]
    limit = np.inf if column.relative else 1
    return np.clip(np.stack([*sizes, at_most], axis=1), -limit, limit)


def _rms(squares: Array, error: Array, critical: float) -> Array:
    """The same six figures for the root mean square of the gaps by prompt."""
    z, seen = ndtri(0.975), np.maximum(squares, 0)
    sizes = [seen, squares - z * error, seen + z * error, z * error, (critical + ndtri(POWER)) * error]
    return np.sqrt(np.maximum(np.stack([*sizes, seen + ndtri(CONFIDENCE) * error], axis=1), 0))


def _gap(
    contrast: Contrast, scope: Scope, column: Column, fit: Slopes, at: int, sizes: Array, p: float
) -> Gap:
    value, low, high, noise, visible, at_most = (round(float(size), 6) for size in sizes)
    return Gap(
        identity=contrast.identity,
        groups=dict(contrast.groups),
        scope=scope,
        where=contrast.where,
        measure=column.name,
        prompts=int(fit.prompts[at]),
        distinct=int(fit.clusters[at]),
        pairs=int(fit.twins[at]),
        gap=Estimate(-value, -high, -low)
        if column.name == MEANING and value < 0
        else Estimate(value, low, high),
        noise=noise,
        visible=visible,
        at_most=at_most,
        p_value=round(float(p), 6),
    )


def _one_for_meaning(gaps: Sequence[Gap], findings: Sequence[Gap]) -> list[Gap]:
    """Meaning has many directions. A group keeps the one in which its gap may be widest."""
    by_width = sorted((gap for gap in gaps if gap.measure == MEANING), key=lambda gap: gap.at_most)
    named = {gap.identity for gap in findings if gap.measure == MEANING}
    widest = {gap.identity: gap for gap in by_width if gap.identity not in named}
    return [gap for gap in gaps if gap.measure != MEANING] + [widest[name] for name in sorted(widest)]
