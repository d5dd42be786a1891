"""Where and in what precision a model runs."""

from typing import Any

import torch
from torch import nn

from unskew.errors import InputError
from unskew.params import Runtime


def device_of(runtime: Runtime) -> torch.device:
    if runtime.device == "cuda" and not torch.cuda.is_available():
        raise InputError("runtime.device is cuda, but torch finds no GPU; set it to auto or cpu")
    return torch.device("cuda" if runtime.device != "cpu" and torch.cuda.is_available() else "cpu")


def autocast(runtime: Runtime) -> torch.autocast:
    """Computes in `runtime.dtype`, while trained weights stay in float32."""
    return torch.autocast(device_of(runtime).type, torch.bfloat16, enabled=runtime.dtype == "bfloat16")


def optimizer_for(*groups: tuple[nn.Module, float]) -> torch.optim.Optimizer:
    """AdamW over the trained weights of each module, at that module's learning rate."""
    weights = [
        {
            "params": [p for p in module.parameters() if p.requires_grad and is_sharded(p) == sharded],
            "lr": rate,
        }
        for module, rate in groups
        for sharded in (False, True)  # one fused step cannot mix the two
    ]
    return torch.optim.AdamW([group for group in weights if group["params"]], weight_decay=0, fused=True)


def step(optimizer: torch.optim.Optimizer) -> None:
    """Apply the gathered gradients, clipped to a norm of 1."""
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    kinds = [[w for w in weights if w.grad is not None and is_sharded(w) == kind] for kind in (False, True)]
    norms = [whole(nn.utils.get_total_norm([w.grad for w in some])) for some in kinds if some]
    norm = nn.utils.get_total_norm(norms, error_if_nonfinite=True)
    for some in kinds:
        nn.utils.clip_grads_with_norm_(some, 1.0, norm)
    optimizer.step()
    optimizer.zero_grad()


def warm_then_decay(
    optimizer: torch.optim.Optimizer, steps: int, done: int = 0
) -> torch.optim.lr_scheduler.LRScheduler:
    """Up over the first tenth of the steps, then down to zero in a line."""
    warm = max(1, steps // 10)
    return torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda n: min((done + n + 1) / warm, 1 - (done + n) / steps)
    )


def is_sharded(tensor: torch.Tensor) -> bool:
    return hasattr(tensor, "full_tensor")


def whole(tensor: Any) -> torch.Tensor:
    return tensor.full_tensor() if is_sharded(tensor) else tensor
