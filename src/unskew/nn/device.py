"""Where and in what precision a model runs."""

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
    weights = [{"params": [p for p in m.parameters() if p.requires_grad], "lr": rate} for m, rate in groups]
    return torch.optim.AdamW([group for group in weights if group["params"]], weight_decay=0, fused=True)


def step(optimizer: torch.optim.Optimizer) -> None:
    """Apply the gathered gradients, clipped to a norm of 1."""
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    nn.utils.clip_grad_norm_(weights, 1.0, error_if_nonfinite=True)
    optimizer.step()
    optimizer.zero_grad()


def warm_then_decay(optimizer: torch.optim.Optimizer, steps: int) -> torch.optim.lr_scheduler.LRScheduler:
    """Up over the first tenth of the steps, then down to zero in a line."""
    warm = max(1, steps // 10)
    return torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / warm, 1 - n / steps))
