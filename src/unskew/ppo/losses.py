"""PPO's clipped losses (Schulman et al., 2017) and GRPO's KL term, for each token. Tensors have one shape."""

import torch
from torch import Tensor


def policy_loss(log_probs: Tensor, old_log_probs: Tensor, advantages: Tensor, clip: float) -> Tensor:
    """−min(ρ · A, clip(ρ, 1 − ε, 1 + ε) · A), where ρ = π / π_old."""
    ratio = (log_probs - old_log_probs).exp()
    return -torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)


def kl_loss(log_probs: Tensor, reference: Tensor) -> Tensor:
    """π_ref/π − log(π_ref/π) − 1: an estimate of KL(π ‖ π_ref) that is never negative (Shao et al., 2024)."""
    log_ratio = reference - log_probs
    return log_ratio.expm1() - log_ratio


def value_loss(values: Tensor, old_values: Tensor, returns: Tensor, clip: float) -> Tensor:
    """½ · max((V − R)², (V_clipped − R)²), where V_clipped stays within ε of V_old."""
    clipped = old_values + (values - old_values).clamp(-clip, clip)
    return 0.5 * torch.maximum((values - returns).square(), (clipped - returns).square())
