"""The terms of CausalRM's loss (Yang et al., arXiv 2601.21350)."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid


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
