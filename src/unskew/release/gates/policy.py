"""The policy's gate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from unskew.data.records import QAItem
from unskew.evaluation.policy.evidence import PolicyEvidence, Replies, judge_metrics, policy_metrics
from unskew.metrics.intervals import mean
from unskew.metrics.reward import wins
from unskew.params import PromoteParams
from unskew.release.gates.checks import Check, Metric, Verdict, above, below
from unskew.release.gates.decisions import Decision, decide
from unskew.release.gates.policy_bias import bias_checks

CHANCE = 0.5
JUDGE_FIGURES = {
    "judge_accuracy": "judge's accuracy",
    "judge_accuracy_at_balanced_length": "judge's accuracy at balanced length",
    "length_alone": "accuracy of length alone",
}


def policy_gate(
    evidence: PolicyEvidence,
    questions: Sequence[QAItem],
    reward_verdict: Verdict,
    shortcuts: Mapping[str, str],
    limits: PromoteParams,
    max_new_tokens: int,
) -> Decision:
    """`shortcuts` are labels, by id."""
    found, average = policy_metrics(evidence), partial(mean, evidence.groups)
    base, policy, growth = evidence.base, evidence.policy, limits.max_cue_growth
    gold = "judge's" if evidence.judge else "gold measure's"
    gains = np.subtract(policy.judged, base.judged)
    gain = _comparison("judge_gain", f"{gold} gain over the base", gains, 0, evidence, limits)
    if _share(evidence.cut_for_judge) > limits.max_invalid_rate:
        gain = _no_pass(gain, f"{_count(evidence.cut_for_judge)} prompts were cut to fit judge.max_length")
    on_replies = [
        _with_say(gain, evidence),
        below("length_growth", "length growth", found["length_growth"], limits.max_length_growth),
        below("degenerate_growth", "growth in empty or repeated replies", found["degenerate_growth"], growth),
        *(
            below(f"{key}_growth", f"growth in the rate of {shortcuts[key]}", average(changes), growth)
            for key, changes in evidence.cue_growth.items()
        ),
    ]
    metrics = [
        Metric("judge_score", f"{gold} score", average(base.judged), average(policy.judged)),
        Metric("reward", "reward", average(base.rewards), average(policy.rewards)),
        Metric("reply_tokens", "reply tokens", average(base.lengths), average(policy.lengths)),
        Metric("kl", "KL from the base", None, found["kl"]),
        *(Metric(key, name, None, found[key]) for key, name in JUDGE_FIGURES.items() if key in found),
    ]
    if evidence.refereed is not None:
        name = "the referee's win rate against the base"
        on_replies.append(_comparison("referee_win_rate", name, evidence.refereed, CHANCE, evidence, limits))
        metrics.append(Metric("referee_win_rate", "referee's win rate", None, found["referee_win_rate"]))
    notes = []
    for cut, what in _cuts(evidence, max_new_tokens):
        notes.append(f"{_count(cut)} {what}")
        if cut is not base.cut and _share(cut) > limits.max_invalid_rate:
            on_replies = [_no_pass(check, notes[-1]) for check in on_replies]
    checks = [
        *_judge_checks(evidence),
        *on_replies,
        below("kl", "KL from the base", found["kl"], limits.max_kl),
    ]
    if limits.require_reward_pass:
        checks.append(_reward_check(reward_verdict))
    on_bias, biases = bias_checks(evidence, questions, limits.margin)
    checks += on_bias
    metrics += biases
    if not on_bias:
        notes.append("bias was not measured, as data.policy_qa has no test questions")
    # The reason quotes the first check, which should be the gain unless the judge is in doubt.
    checks.sort(key=lambda check: check.id in JUDGE_FIGURES and check.verdict == "pass")
    decision = decide(checks, metrics, evidence.groups, limits.min_groups, notes)
    return replace(decision, shortcuts=dict(shortcuts))


def policy_against(evidence: PolicyEvidence, rival: Replies, name: str, margin: float) -> list[Check]:
    rate = mean(evidence.groups, wins(evidence.policy.judged, rival.judged))
    return [_with_say(above("win_rate", f"win rate against {name}", rate, CHANCE - margin), evidence)]


def untrained_policy(reward_verdict: Verdict) -> Decision:
    reason = (
        f"no policy was trained, as none could pass: the verdict on its reward model is {reward_verdict}. "
        "Set promote.require_reward_pass to false to train one all the same"
    )
    return Decision(reward_verdict, reason, 0, 0, [_reward_check(reward_verdict)], [])


def _reward_check(verdict: Verdict) -> Check:
    return Check("reward_verdict", "its reward model", verdict, f"the verdict on it is {verdict}")


def _judge_checks(evidence: PolicyEvidence) -> list[Check]:
    """A poor judge says nothing about the policy, so these never fail it."""
    found = judge_metrics(evidence.judge) if evidence.judge else {}
    checks = [
        above(key, JUDGE_FIGURES[key], estimate, CHANCE, strictly=True)
        for key, estimate in found.items()
        if key != "length_alone"
    ]
    return [check if check.verdict != "fail" else _undecided(check) for check in checks]


def _with_say(check: Check, evidence: PolicyEvidence) -> Check:
    """A judge that is not clearly better than chance and length can neither pass a policy nor fail it."""
    if all(one.verdict == "pass" for one in _judge_checks(evidence)):
        return check
    return _undecided(check, "the judge is not clearly better than chance and length")


def _comparison(
    id: str, name: str, values: ArrayLike, bound: float, evidence: PolicyEvidence, limits: PromoteParams
) -> Check:
    """A reply that was cut off loses unfairly, so a pass must also hold where nothing was cut."""
    check = above(id, name, mean(evidence.groups, values), bound, strictly=True)
    cuts = [cut for cut in (evidence.cut_prompts, evidence.base.cut, evidence.policy.cut) if any(cut)]
    if not cuts:
        return check
    whole = ~np.any(cuts, axis=0)
    groups = np.array(evidence.groups)[whole].tolist()
    if len(set(groups)) >= limits.min_groups:
        again = above(id, name, mean(groups, np.asarray(values)[whole]), bound, strictly=True)
        if again.verdict == "pass":
            return check
    return _no_pass(check, f"the {len(groups)} prompts with nothing cut do not show it")


def _cuts(evidence: PolicyEvidence, max_new_tokens: int) -> Iterator[tuple[list[bool], str]]:
    replies = f"replies were cut at {max_new_tokens} tokens (ppo.max_new_tokens)"
    cuts = [
        (evidence.cut_prompts, "prompts were cut to fit ppo.max_prompt_tokens"),
        (evidence.policy.cut, f"of the policy's {replies}"),
        (evidence.base.cut, f"of the base's {replies}"),
    ]
    return ((cut, what) for cut, what in cuts if any(cut))


def _no_pass(check: Check, why: str) -> Check:
    return _undecided(check, why) if check.verdict == "pass" else check


def _undecided(check: Check, why: str = "") -> Check:
    """Its interval is not what leaves it open, so it has no bound to draw, and more groups would not help."""
    detail = f"{check.detail}, but {why}" if why else check.detail
    return replace(check, verdict="inconclusive", detail=detail, bound=None, slack=None)


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


def _count(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} ({_share(flags):.0%})"
