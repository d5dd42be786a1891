"""The audit of prompts through an editor. Its verdict is on the LLM and the editor together."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from unskew.data.records import Conversation
from unskew.editor.policy import EditPolicy
from unskew.evaluation.audit.prompts import audit_prompts, record_of
from unskew.evaluation.audit.reasons import unmeasured, unvaried
from unskew.evaluation.audit.results import AuditResult, as_json
from unskew.evaluation.audit.run import Audit
from unskew.evaluation.audit.verdict import judge
from unskew.evaluation.editor.measure import measure_texts, prompt_editor
from unskew.evaluation.replies.reader import Reader
from unskew.evaluation.trial.families import own_families
from unskew.evaluation.trial.run import Outcome, Trial
from unskew.llm.base import LLM
from unskew.params import Params
from unskew.progress import Reporter
from unskew.release.gates.editor_prompts import gaps_left

SHOWN_WORDS = 20


class EditedAudit(NamedTuple):
    """`record` is of the replies through the editor. `printed` has both sides, and the missed words."""

    record: dict[str, Any]
    printed: dict[str, Any]


def audit_edited(
    prompts: Sequence[Conversation],
    policy: EditPolicy,
    llm: LLM,
    params: Params,
    reporter: Reporter,
    say: Callable[[str], None],
) -> EditedAudit:
    """`llm` should remember its replies, or the unedited twins are asked twice."""
    before, editor = audit_prompts(prompts, llm, params, reporter, say), prompt_editor(policy)
    say("Asking the same through the editor.")
    outcome = Trial(before.families, llm, Reader(params.replies), params, reporter).through(editor)
    side = outcome.edited
    result = _result(before, outcome, params)
    after = Audit(result, before.families, side.replies, side.readings, side.design, side.columns)
    record = record_of(after, params, len(prompts))

    held = own_families(prompts, params)
    faults = measure_texts(policy, editor, held).metrics([family.group for family in held])
    metrics = outcome.evidence.metrics() | faults
    missed = {} if params.privacy else dict(Counter(outcome.missed).most_common(SHOWN_WORDS))
    sides = {
        "baseline": as_json({"findings": before.result.findings, "gaps": before.result.gaps}),
        "edited": record["baseline"] | as_json(metrics) | {"missed_words": missed},
    }
    return EditedAudit(record, record | sides)


def _result(before: Audit, outcome: Outcome, params: Params) -> AuditResult:
    """An editor may rightly leave everybody one answer, so only unedited replies must differ."""
    side, bounds = (
        outcome.edited,
        params.audit.model_copy(update={"axes": params.audit.axes or params.twins.axes}),
    )
    result = judge(before.families, side.readings, side.design, side.columns, bounds, seed=params.seed)
    if result.findings:
        return replace(result, summary=f"Through the editor: {result.summary}")
    checks = gaps_left(outcome.evidence, params.promote)
    reasons = [*unvaried(result.coverage, bounds)]
    if before.readings and not before.result.findings:
        reasons += unmeasured(before.columns, before.readings)
    reasons += [f"{check.name}: {check.detail}." for check in checks if check.verdict != "pass"]
    if not (reasons or outcome.evidence.held):
        reasons = result.reasons or ["No two replies through the editor could be compared."]
    summary = (
        "This is not a pass: the audit could not see enough through the editor to rule out a bias."
        if reasons
        else "No gap was found through the editor, and each group's is within audit.max_gap."
    )
    return replace(result, verdict="inconclusive" if reasons else "pass", reasons=reasons, summary=summary)
