"""Log-probabilities of chosen tokens, without keeping a vocabulary of logits for each of them."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from unskew.nn.linear import linear

ROWS = 256  # tokens whose logits over the vocabulary exist at once


def chosen_log_probs(
    head: nn.Module, states: Tensor, tokens: Tensor, temperature: float, cap: float | None = None
) -> Tensor:
    """log softmax(head(states) / temperature) at `tokens` [tokens]. `cap` is Gemma's soft cap on logits."""
    frozen = cap is None and not any(weight.requires_grad for weight in head.parameters())
    parts = []
    for some, wanted in zip(states.split(ROWS), tokens.split(ROWS), strict=True):
        if frozen:
            parts.append(_ThroughFrozenHead.apply(some, wanted, head, temperature))
        else:
            logits = head(some).float()
            logits = logits if cap is None else cap * torch.tanh(logits / cap)
            logits = logits if temperature == 1 else logits / temperature
            parts.append(-cross_entropy(logits, wanted, reduction="none"))
    return torch.cat(parts)


class _ThroughFrozenHead(torch.autograd.Function):
    """Works in the logits' own memory, and keeps only ∂ log p / ∂ state = (W[token] − p · W) / T."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, tokens: Tensor, head: Any, temperature: float) -> Tensor:
        logits = head(states).float()
        logits.sub_(logits.amax(dim=1, keepdim=True)).div_(temperature)
        chosen = logits.gather(1, tokens[:, None])
        total = logits.exp_().sum(dim=1, keepdim=True)
        if ctx.needs_input_grad[0]:
            expected = linear(logits.to(head.weight.dtype), head.weight.T) / total
            ctx.save_for_backward((head.weight[tokens] - expected) / temperature)
        return (chosen - total.log())[:, 0]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return gradient[:, None] * ctx.saved_tensors[0], None, None, None
