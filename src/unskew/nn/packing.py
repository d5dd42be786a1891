"""Frozen linear layers in oneDNN's own weight layout.

A plain float32 matrix product on the CPU rearranges its weights on every call. Doing that once is up to
twice as fast for the small batches of decoding, and gives the same numbers to rounding.
"""

import torch
from torch import Tensor, nn

TYPICAL_ROWS = 256


class PackedLinear(nn.Module):
    """A linear layer through which no gradient flows."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), TYPICAL_ROWS)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")

    def unpacked(self) -> nn.Linear:
        linear = nn.Linear(1, 1, device="meta")
        linear.out_features, linear.in_features = self.weight.shape
        linear.weight, linear.bias = nn.Parameter(self.weight.to_dense(), requires_grad=False), self.bias
        return linear


def pack(module: nn.Module) -> None:
    """Pack the module's float32 CPU linear layers in place, and leave any other as it is."""
    if not torch.backends.mkldnn.is_available():
        return
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Linear and child.weight.is_cpu and child.weight.dtype == torch.float32:
                setattr(parent, name, PackedLinear(child))


def unpack(module: nn.Module) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, PackedLinear):
                setattr(parent, name, child.unpacked())
