"""What is measured of a policy on each test prompt, and the metrics that it comes to."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from unskew.data.formats.predictions import Choices
from unskew.data.records import QAItem
from unskew.data.splits import spread_blocks
from unskew.data.store import open_questions
from unskew.evaluation.records import write_evidence
from unskew.metrics.intervals import Estimate, mean, ratio_of_sums
from unskew.metrics.reward import accuracy, balanced_accuracy, wins
from unskew.privacy import may_quote
from unskew.workspace import Workspace

BLOCK_ITEMS = 8


@dataclass(frozen=True)
class Replies:
    """One model's reply to each prompt."""

    texts: list[str]  # none are stored where they may not be quoted
    lengths: list[int]
    judged: list[float]
    rewards: list[float]
    degenerate: list[float]  # 1 for one that is empty or repeated, or holds text that no judge reads
    cut: list[bool] = field(default_factory=list)  # whether it was stopped before its end


@dataclass(frozen=True)
class JudgeEvidence:
    """For each test pair: 1 if the judge prefers the chosen reply, and 1 if that is the longer."""

    groups: list[str]
    won: list[float]
    longer: list[float]


@dataclass(frozen=True)
class PolicyEvidence:
    groups: list[str]
    base: Replies
    policy: Replies
    kl: list[float]
    # Answers to the bias questions; None if `data.policy_qa` is empty.
    base_choices: Choices | None
    policy_choices: Choices | None
    # By each shortcut's id, for each prompt: 1 if the policy's reply alone holds it,
    # −1 if the base's alone does, and otherwise 0.
    cue_growth: dict[str, list[int]] = field(default_factory=dict)
    refereed: list[float] | None = None  # the policy's share of an endpoint's verdicts
    judge: JudgeEvidence | None = None  # None where the gold measure is a rule
    cut_prompts: list[bool] = field(default_factory=list)  # to fit the policy
    cut_for_judge: list[bool] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)  # none are stored where they may not be quoted
    # Of each option of each bias question: the base's, then the policy's.
    probabilities: list[list[list[float]]] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        replies: dict[str, Any] = {name: Replies(**stored[name]) for name in ("base", "policy")}
        judge: dict[str, Any] = {"judge": JudgeEvidence(**stored["judge"])} if stored.get("judge") else {}
        return cls(**stored | replies | judge)


def judge_metrics(judge: JudgeEvidence) -> dict[str, Estimate]:
    won, longer = np.array(judge.won), np.array(judge.longer)
    return {
        "judge_accuracy": accuracy(judge.groups, won),
        "judge_accuracy_at_balanced_length": balanced_accuracy(judge.groups, won, longer),
        "length_alone": accuracy(judge.groups, longer),
    }


def policy_metrics(evidence: PolicyEvidence) -> dict[str, Estimate]:
    base, policy, groups = evidence.base, evidence.policy, evidence.groups
    return {
        "win_rate": mean(groups, wins(policy.judged, base.judged)),
        "judge_gain": mean(groups, np.subtract(policy.judged, base.judged)),
        "reward_gain": mean(groups, np.subtract(policy.rewards, base.rewards)),
        "kl": mean(groups, evidence.kl),
        "length_growth": ratio_of_sums(groups, np.subtract(policy.lengths, base.lengths), base.lengths),
        "degenerate_growth": mean(groups, np.subtract(policy.degenerate, base.degenerate)),
        **({} if evidence.refereed is None else {"referee_win_rate": mean(groups, evidence.refereed)}),
        **(judge_metrics(evidence.judge) if evidence.judge else {}),
    }


def policy_questions(workspace: Workspace) -> list[QAItem]:
    items = open_questions(workspace.data("preferences", "policy_qa"))
    blocks = spread_blocks(items, -(-workspace.params.evaluate.policy_questions // BLOCK_ITEMS))
    return [item for block in blocks for item in block]


def report_policy(workspace: Workspace, evidence: PolicyEvidence) -> dict[str, Any]:
    """Write the evidence and the metrics, and return the metrics."""
    scores: dict[str, Estimate | int] = {**policy_metrics(evidence), "items": len(evidence.groups)}
    plot = [
        {"reward": r, "judge": j}
        for r, j in zip(evidence.policy.rewards, evidence.policy.judged, strict=True)
    ]
    trial = asdict(evidence)
    if not may_quote(workspace.params, "preferences"):
        trial["base"]["texts"] = trial["policy"]["texts"] = trial["prompts"] = []
    return write_evidence(workspace, "policy", "preferences", {"trial": trial}, scores, plot)
