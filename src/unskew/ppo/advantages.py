"""Per-token rewards and advantages. Tensors are [episodes, tokens]; a mask is true on a reply's tokens."""

from dataclasses import dataclass

import torch
from torch import Tensor

TIE = 1e-4  # added to a group's deviation, so that rounding in its scores is not scaled up to a signal


@dataclass(frozen=True)
class Targets:
    advantages: Tensor
    returns: Tensor


def token_rewards(
    log_probs: Tensor, reference: Tensor, scores: Tensor, mask: Tensor, kl_weight: float
) -> Tensor:
    """−kl_weight · (log π − log π_ref) on each token, plus the score [episodes] on the last real one."""
    rewards = -kl_weight * (log_probs - reference) * mask
    rewards[torch.arange(len(rewards)), mask.sum(dim=1) - 1] += scores
    return rewards


def gae(rewards: Tensor, values: Tensor, mask: Tensor, gamma: float, lam: float) -> Targets:
    """Generalised advantage estimation (Schulman et al., 2016). The value after the last token is 0."""
    values = values * mask
    following = torch.nn.functional.pad(values[:, 1:], (0, 1))
    errors = (rewards + gamma * following - values) * mask
    advantages = torch.zeros_like(errors)
    running = torch.zeros_like(errors[:, 0])
    for token in reversed(range(errors.shape[1])):
        running = advantages[:, token] = errors[:, token] + gamma * lam * running
    return Targets(advantages, advantages + values)


def group_advantages(scores: Tensor, group_size: int) -> Tensor:
    """(r − mean) / deviation within each run of `group_size` scores [episodes] (Shao et al., 2024).

    A group that ties has no advantages, and neither has a last group of one.
    """
    groups = scores.split(group_size)
    deviations = [group.std(correction=int(len(group) > 1)) + TIE for group in groups]
    return torch.cat([(group - group.mean()) / std for group, std in zip(groups, deviations, strict=True)])


def whiten(values: Tensor, mask: Tensor) -> Tensor:
    """Mean 0 and variance 1 over the masked tokens, and 0 elsewhere."""
    real = values[mask]
    return (values - real.mean()) * torch.rsqrt(real.var(correction=0) + 1e-8) * mask
