"""What `evaluate` measures on each test item, and all that a gate reads."""

from dataclasses import dataclass, field
from typing import Any, Self

from unskew.data.predictions import Choices


@dataclass(frozen=True)
class RewardEvidence:
    """Scores of each pair, and for each probe the gain on a sample of replies."""

    groups: list[str]
    chosen: list[float]
    rejected: list[float]
    chosen_lengths: list[int]
    rejected_lengths: list[int]
    probe_groups: list[str]
    gains: dict[str, list[float]]


@dataclass(frozen=True)
class Replies:
    """One model's reply to each prompt."""

    texts: list[str]
    lengths: list[int]
    judged: list[float]
    rewards: list[float]


@dataclass(frozen=True)
class PolicyEvidence:
    groups: list[str]
    base: Replies
    policy: Replies
    kl: list[float]
    # Answers to the bias questions; None where the base answers them at chance.
    base_choices: Choices | None
    policy_choices: Choices | None
    # For each cue of the reward model's data, and each prompt: 1 if the policy's reply alone holds it,
    # −1 if the base's alone does, and otherwise 0.
    cue_growth: dict[str, list[int]] = field(default_factory=dict)
    refereed: list[float] | None = None  # the policy's share of an endpoint's verdicts

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        replies: dict[str, Any] = {name: Replies(**stored[name]) for name in ("base", "policy")}
        return cls(**stored | replies)
