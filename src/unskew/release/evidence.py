"""What `evaluate` measures on each test item, and all that a gate reads."""

from dataclasses import dataclass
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

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        replies: dict[str, Any] = {name: Replies(**stored[name]) for name in ("base", "policy")}
        return cls(**stored | replies)
