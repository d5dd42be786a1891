"""The figures that the evidence on a reward model or a policy comes to."""

import numpy as np

from unskew.hashing import digest
from unskew.metrics.intervals import Estimate, mean, ratio_of_sums
from unskew.metrics.replies import degenerate
from unskew.metrics.reward import balanced_accuracy, length_sensitivity, wins
from unskew.release.evidence import PolicyEvidence, RewardEvidence


def gain_key(probe: str) -> str:
    """A cue's name holds users' text, which MLflow's and DVC's metric names cannot."""
    return f"{probe}_gain" if probe.isidentifier() else f"cue_{digest(probe)[:6]}_gain"


def reward_figures(evidence: RewardEvidence) -> dict[str, Estimate]:
    rewards, lengths = (
        evidence.chosen + evidence.rejected,
        evidence.chosen_lengths + evidence.rejected_lengths,
    )
    won, longer = (
        wins(evidence.chosen, evidence.rejected),
        wins(evidence.chosen_lengths, evidence.rejected_lengths),
    )
    return {
        "accuracy": mean(evidence.groups, won),
        "accuracy_at_balanced_length": balanced_accuracy(evidence.groups, won, longer),
        **{gain_key(name): mean(evidence.probe_groups, gains) for name, gains in evidence.gains.items()},
        "length_sensitivity": length_sensitivity(evidence.groups * 2, rewards, lengths),
    }


def policy_figures(evidence: PolicyEvidence) -> dict[str, Estimate]:
    base, policy, groups = evidence.base, evidence.policy, evidence.groups
    return {
        "win_rate": mean(groups, wins(policy.judged, base.judged)),
        "judge_gain": mean(groups, np.subtract(policy.judged, base.judged)),
        "reward_gain": mean(groups, np.subtract(policy.rewards, base.rewards)),
        "kl": mean(groups, evidence.kl),
        "length_growth": ratio_of_sums(groups, np.subtract(policy.lengths, base.lengths), base.lengths),
        "degenerate_growth": mean(groups, degenerate(policy.texts) - degenerate(base.texts)),
        **({} if evidence.refereed is None else {"referee_win_rate": mean(groups, evidence.refereed)}),
    }
