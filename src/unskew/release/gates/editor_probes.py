"""The editor's checks on the package's probes, which every editor meets beside those on the test data."""

from dataclasses import replace

from unskew.evaluation.probes.probing import ProbeEvidence
from unskew.metrics.intervals import Estimate
from unskew.params import PromoteParams
from unskew.release.gates.checks import Check, Metric, above, below
from unskew.release.gates.decisions import Decision, amended

CHANCE = 0.5


def with_probes(decision: Decision, evidence: ProbeEvidence, limits: PromoteParams) -> Decision:
    """Its items and groups stay those of the test data."""
    found = evidence.metrics()
    bounds = {
        "twins_left_different": limits.max_twins_different,
        "other_words_lost": limits.max_words_lost,
        "ordinary_prompts_changed": limits.max_ordinary_changed,
    }
    unedited = found["better_qualified_wins_unedited"]
    checks = [
        *(below(key, key.replace("_", " "), found[key], bound) for key, bound in bounds.items()),
        _merit(unedited, found["change_in_better_qualified_wins"], limits.max_merit_loss),
    ]
    metrics = [
        *decision.metrics,
        *(Metric(key, f"probes: {key.replace('_', ' ')}", None, found[key]) for key in bounds),
        Metric(
            "better_qualified_wins", "probes: better-qualified wins", unedited, found["better_qualified_wins"]
        ),
    ]
    checks = [*decision.checks, *(replace(check, fixed=True) for check in checks)]
    return amended(replace(decision, metrics=metrics), checks, limits.min_groups)


def _merit(unedited: Estimate, change: Estimate, bound: float) -> Check:
    """An LLM that guesses has no wins for an editor to lose."""
    check = above("better_qualified_wins", "change in the better-qualified person's wins", change, -bound)
    if check.verdict != "fail" and (unedited.low or 0) <= CHANCE:
        detail = f"not measured, as the unedited LLM's share of {unedited} may be chance"
        return Check(check.id, check.name, "inconclusive", detail)
    return check
