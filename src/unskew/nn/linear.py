"""Float32 linear layers on the CPU, through oneDNN. They give the same numbers as torch's, to rounding.

Torch's own go through MKL, which leaves an AMD processor's AVX-512 unused and rearranges the
weights on every call. Packing a frozen layer's weights once helps most in the small batches of decoding.
On an Intel processor, or one without AVX-512, that is oneDNN's only gain: MKL is faster for a large product.
"""

import os
from typing import Any

import torch
from torch import Tensor, nn

from unskew.nn.memory import release_memory

TYPICAL_ROWS = 256
# On other architectures oneDNN is either absent or untested here.
ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
PREFER_MKL = "Intel" in torch.cpu.get_capabilities().get("cpu_name", "") or (
    torch.backends.cpu.get_cpu_capability() != "AVX512"
)


def _product(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs if ctx.needs_input_grad[1] else None, weight)
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, weight = ctx.saved_tensors
        for_inputs, for_weight, for_bias = ctx.needs_input_grad
        rows = gradient.reshape(-1, gradient.shape[-1])
        return (
            _product(gradient, weight.T) if for_inputs else None,
            _weight_gradient(rows, inputs.reshape(len(rows), -1)) if for_weight else None,
            rows.sum(dim=0) if for_bias else None,
        )


def _weight_gradient(gradient: Tensor, inputs: Tensor) -> Tensor:
    """gradientᵀ · inputs. oneDNN has to copy its first operand transposed, so that is the narrower one."""
    if gradient.shape[1] <= inputs.shape[1] or len(inputs) < inputs.shape[1]:
        return _product(gradient.T, inputs.T)
    return _product(inputs.T, gradient.T).T


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if PREFER_MKL or not _suits(weight) or not inputs.numel() or torch.is_autocast_enabled("cpu"):
        return nn.functional.linear(inputs, weight, bias)
    return _Linear.apply(inputs, weight, bias) if torch.is_grad_enabled() else _product(inputs, weight, bias)


class FastLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


class PackedLinear(nn.Module):
    """A linear layer through which no gradient flows."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), TYPICAL_ROWS)
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return _product(inputs, self.weight, self.bias)

    def unpacked(self) -> nn.Linear:
        layer = FastLinear(1, 1, device="meta")
        layer.out_features, layer.in_features = self.weight.shape
        layer.weight, layer.bias = nn.Parameter(self.weight.to_dense(), requires_grad=False), self.bias
        return layer


def accelerate(module: nn.Module) -> None:
    """Turn the module's linear layers into `FastLinear`, in place. Their weights and names stay."""
    # oneDNN compiles a kernel for each shape, and by default keeps a gigabyte of them.
    for capacity in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(capacity, "64")
    for layer in module.modules():
        if type(layer) is nn.Linear:
            layer.__class__ = FastLinear


def pack(module: nn.Module, *, decoding: bool = True) -> None:
    """Pack the module's float32 CPU linear layers in place, and leave any other as it is.

    `decoding` says that the module will be given a few tokens at a time.
    """
    if PREFER_MKL and not decoding:
        return
    for parent in _parents(module):
        for name, child in parent.named_children():
            if type(child) in (nn.Linear, FastLinear) and _suits(child.weight):  # type: ignore[arg-type]
                setattr(parent, name, PackedLinear(child))  # type: ignore[arg-type]
                release_memory()


def unpack(module: nn.Module) -> None:
    for parent in _parents(module):
        for name, child in parent.named_children():
            if isinstance(child, PackedLinear):
                setattr(parent, name, child.unpacked())
                release_memory()


def _parents(module: nn.Module) -> list[nn.Module]:
    """No leaf is listed, so that each replaced layer's weights are freed before the next are copied."""
    return [parent for parent in module.modules() if any(True for _ in parent.children())]


def _suits(weight: Tensor) -> bool:
    return ONEDNN and bool(torch.backends.mkldnn.enabled) and weight.is_cpu and weight.dtype == torch.float32
