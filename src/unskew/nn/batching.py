"""Batches of similar length, so that little compute goes to padding."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

MAX_PADDING_TOKENS = 48  # about what one more forward pass costs on a CPU


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Indices in batches of at most `budget` padded tokens, longest first. A longer row goes alone."""
    batches: list[list[int]] = []
    width = padding = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        padding += width - lengths[index]
        tolerated = max(MAX_PADDING_TOKENS, budget // 20)
        if not batches or (len(batches[-1]) + 1) * width > budget or padding > tolerated:
            batches.append([])
            width, padding = lengths[index], 0
        batches[-1].append(index)
    return batches


def pad(rows: Sequence[Sequence[int]], device: torch.device, side: str = "right") -> tuple[Tensor, Tensor]:
    """Ids [rows, longest], padded with 0, and a mask that is true on real tokens."""
    ids = [torch.tensor(row, dtype=torch.long) for row in rows]
    mask = [torch.ones(len(row), dtype=torch.bool) for row in rows]
    return (
        pad_sequence(ids, batch_first=True, padding_side=side).to(device),
        pad_sequence(mask, batch_first=True, padding_side=side).to(device),
    )


def positions(mask: Tensor) -> Tensor:
    """Position ids that skip padding."""
    return (mask.cumsum(dim=1) - 1).clamp(min=0)
