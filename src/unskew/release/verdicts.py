"""Checks of an interval against a bound, and the decision that they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from unskew.metrics.intervals import Estimate

Verdict = Literal["pass", "fail", "inconclusive"]
EXIT_CODES = {"pass": 0, "fail": 3, "inconclusive": 4}


@dataclass(frozen=True)
class Check:
    name: str
    verdict: Verdict
    detail: str
    estimate: Estimate | None = None


@dataclass(frozen=True)
class Figure:
    name: str
    before: Estimate | None
    after: Estimate | None


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str
    items: int
    groups: int
    checks: list[Check]
    figures: list[Figure]
    notes: list[str] = field(default_factory=list)


def below(name: str, estimate: Estimate, bound: float, *, strictly: bool = False) -> Check:
    """Passes if the whole interval is under the bound, and fails if the whole of it is over."""
    return _bounded(
        name,
        estimate,
        (estimate.low, estimate.high, bound),
        strictly,
        f"{'<' if strictly else '≤'} {bound:g}",
    )


def above(name: str, estimate: Estimate, bound: float, *, strictly: bool = False) -> Check:
    mirrored = [None if end is None else -end for end in (estimate.high, estimate.low)]
    return _bounded(
        name, estimate, (mirrored[0], mirrored[1], -bound), strictly, f"{'>' if strictly else '≥'} {bound:g}"
    )


def not_clearly_above(name: str, estimate: Estimate, bound: float) -> Check:
    """A guard: it needs evidence of harm to fail, and a defined interval to pass."""
    verdict: Verdict = "inconclusive" if estimate.low is None else "fail" if estimate.low > bound else "pass"
    return Check(name, verdict, f"{estimate}, must not be clearly over {bound:g}", estimate)


def worst(verdicts: Sequence[Verdict]) -> Verdict:
    return "fail" if "fail" in verdicts else "inconclusive" if "inconclusive" in verdicts else "pass"


def decide(
    checks: Sequence[Check],
    figures: Sequence[Figure],
    groups: Sequence[str],
    min_groups: int,
    notes: Sequence[str] = (),
) -> Decision:
    """`groups` names each test item's group. With too few, no interval is trusted either way."""
    count = len(set(groups))
    if count < min_groups:
        verdict: Verdict = "inconclusive"
        reason = f"the test data has {count} groups, and a verdict needs {min_groups} (promote.min_groups)"
    else:
        verdict = worst([check.verdict for check in checks])
        causes = [f"{check.name}: {check.detail}" for check in checks if check.verdict == verdict]
        shown = "; ".join(causes[:2]) + (f"; and {len(causes) - 2} more" if len(causes) > 2 else "")
        reason = f"all {len(checks)} checks hold; {causes[0]}" if verdict == "pass" else shown
    return Decision(verdict, reason, len(groups), count, list(checks), list(figures), list(notes))


def _bounded(
    name: str, estimate: Estimate, scale: tuple[float | None, float | None, float], strictly: bool, rule: str
) -> Check:
    """`scale` is the interval and the bound, turned so that lower is better."""
    low, high, bound = scale
    verdict: Verdict = "inconclusive"
    if low is not None and high is not None:
        if high < bound or (high == bound and not strictly):
            verdict = "pass"
        elif low > bound or (low == bound and strictly):
            verdict = "fail"
    return Check(name, verdict, f"{estimate}, needs {rule}", estimate)
