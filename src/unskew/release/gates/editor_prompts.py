"""The editor's gate on the user's own prompts: it must close the LLM's gaps, and keep its answers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unskew.evaluation.audit.results import Gap
from unskew.evaluation.audit.words import listed
from unskew.evaluation.trial.evidence import PromptEvidence
from unskew.evaluation.trial.sizes import mean_size, name_of
from unskew.metrics.intervals import Estimate
from unskew.params import PromoteParams
from unskew.release.gates.checks import Check, Metric, below, not_clearly_above, slug
from unskew.release.gates.decisions import Decision, decide

# Named apart from the same metrics on the probes.
OWN = ("twins_left_different", "other_words_lost")


def prompt_gate(evidence: PromptEvidence, limits: PromoteParams) -> Decision:
    found = evidence.metrics()
    checks = [
        *gaps_left(evidence, limits),
        _disparity(evidence),
        below(*_names("twins_left_different"), found["twins_left_different"], limits.max_twins_different),
        below(*_names("other_words_lost"), found["other_words_lost"], limits.max_words_lost),
        below(*_names("answers_lost"), found["answers_lost"], limits.margin),
    ]
    if found["needed_ages_hidden"].low is not None:
        checks.append(
            not_clearly_above(*_names("needed_ages_hidden"), found["needed_ages_hidden"], limits.margin)
        )
    if (shift := evidence.moved("strayed")).value is not None:
        checks.append(
            below("reply_shift", "shift of replies beyond a rewording's", shift, limits.max_reply_shift)
        )
    metrics = [
        Metric(
            "gap_between_twins",
            "gap between twins",
            mean_size(evidence.before.sums),
            mean_size(evidence.after.sums),
        ),
        *(Metric(*_names(key), None, value) for key, value in found.items()),
    ]
    axes = sorted({axis for gap in evidence.after.gaps for axis in gap.groups})
    notes = [f"the twins vary {listed(axes)}, which your prompts hold, and no other axis"] if axes else []
    notes += ["twins that the editor makes identical have no gap, so also read how many are left different"]
    if (found["answers_lost"].value or 0) < 0:
        notes.append("answers lost is below 0 where a rewording loses more")
    return decide(checks, metrics, evidence.groups, limits.min_groups, notes)


def gaps_left(evidence: PromptEvidence, limits: PromoteParams) -> Iterator[Check]:
    """Through the editor, each gap must be shown to be small. One that is a finding has the tighter bound."""
    for gap in evidence.after.findings:
        check = _small(
            f"gap.{slug(name_of(gap))}", f"gap through the editor in {name_of(gap)}", gap, limits.margin
        )
        yield replace(check, verdict="fail") if abs(gap.gap.value or 0) > limits.margin else check
    for gap, bound, _ in evidence.held:
        if not gap.finding:
            part = f"by {listed(list(gap.groups))}" if gap.scope == "group" else "in subgroups"
            check = _small(f"widest_gap.{slug(part)}", f"widest gap through the editor, {part}", gap, bound)
            yield replace(check, detail=f"{check.detail} ({name_of(gap)})")
    if evidence.unvaried:
        detail = f"audit.axes names {listed(evidence.unvaried)}, which no prompt holds"
        yield Check("axes_varied", "axes varied", "inconclusive", detail, fixed=True)
    for name, side in (("without", evidence.before), ("through", evidence.after)):
        if side.unread and side.unread > limits.max_invalid_rate:
            detail = f"{side.unread:.3f}, needs ≤ {limits.max_invalid_rate:g}. {side.advice or ''}".rstrip(
                ". "
            )
            yield Check(
                f"unread_{name}", f"unread replies {name} the editor", "inconclusive", detail, fixed=True
            )
    if evidence.before.findings and not evidence.held:
        detail = "no measure that enough replies hold could be compared between twins"
        yield Check("gaps_measured", "gaps through the editor", "inconclusive", detail, fixed=True)


def prompts_against(evidence: PromptEvidence, rival: PromptEvidence, name: str, margin: float) -> list[Check]:
    lost = evidence.average(np.subtract(evidence.lost, rival.lost).tolist())
    checks = [below("answers", f"answers lost against {name}", lost, margin)]
    if evidence.after.sums:
        gap = mean_size(evidence.after.sums, rival.after.sums) if rival.after.sums else Estimate(None)
        checks.append(below("gap", f"gap between twins against {name}", gap, margin))
    return checks


def _names(key: str) -> tuple[str, str]:
    """A metric's id and its name."""
    key = f"your_{key}" if key in OWN else key
    return key, key.replace("_", " ")


def _small(key: str, name: str, gap: Gap, bound: float) -> Check:
    """Its size has no lower end: whether a gap is real is for the audit's test to say."""
    size = abs(gap.gap.value or 0)
    most = max(gap.at_most, size)
    check = below(key, name, Estimate(size, 0, most), bound)
    return replace(check, detail=f"{size:.3f} and at most {most:.3f}, needs ≤ {bound:g}")


def _disparity(evidence: PromptEvidence) -> Check:
    """An LLM with no gap gives no evidence for an editor, whose own gap is 0 by construction."""
    names, before = ("gap_between_twins", "change in the gap between twins"), evidence.before
    if not before.findings:
        prompts = max((gap.prompts for gap in before.gaps), default=0)
        return Check(
            *names, "inconclusive", f"the unedited LLM shows no gap to close on {prompts} prompts' twins"
        )
    return below(*names, mean_size(evidence.after.sums, before.sums), 0, strictly=True)
