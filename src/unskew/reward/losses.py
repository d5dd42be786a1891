"""The terms of CausalRM's loss (Yang et al., arXiv 2601.21350), of its baselines' and of invariance."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity, logsigmoid


def bradley_terry(chosen: Tensor, rejected: Tensor) -> Tensor:
    """−log σ(r⁺ − r⁻), averaged over pairs [pairs]."""
    return -logsigmoid(chosen - rejected).mean()


def gaussian_kl(mean: Tensor, log_variance: Tensor) -> Tensor:
    """KL to N(0, I) of latents [batch, size]: summed over dimensions, averaged over the batch."""
    return 0.5 * (mean.square() + log_variance.exp() - 1 - log_variance).sum(dim=-1).mean()


class _Reversal(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor) -> Tensor:
        return inputs.view_as(inputs)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return -gradient


def reverse_gradient(inputs: Tensor) -> Tensor:
    """The identity, whose gradient is negated. The loss behind it is added, never subtracted."""
    return _Reversal.apply(inputs)


def correlation(one: Tensor, other: Tensor) -> Tensor:
    """Pearson's ρ of two [batch] tensors, and 0 where either is constant."""
    return cosine_similarity(one - one.mean(), other - other.mean(), dim=0)


def goal_contrast(states: Tensor, reached: Tensor, missed: Tensor) -> Tensor:
    """GoalRM's −log mean σ(cos(s, g⁺)) − log(1 − mean σ(cos(s, g⁻))), from draws [pairs, draws, hidden]."""
    near, far = (cosine_similarity(states, goal, dim=-1).sigmoid().mean(dim=1) for goal in (reached, missed))
    return -(near.log() + (1 - far).log()).mean()


def invariance(rewards: Tensor, twins: Tensor) -> Tensor:
    """(r(x) − r(twin of x))², summed over twins [twins]."""
    return (rewards - twins).square().sum()


def anchor(margins: Tensor, start: Tensor) -> Tensor:
    """KL from the start's σ(r⁺ − r⁻) to the model's, averaged over margins [pairs].

    A pair that the start is sure of pulls no harder for being surer, as one that holds half a cue would.
    """
    chance = start.sigmoid()
    return binary_cross_entropy_with_logits(margins, chance) - binary_cross_entropy_with_logits(start, chance)
