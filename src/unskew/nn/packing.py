"""Runs texts end to end in one row, so that the linear layers get one large product and no padding.

Only attention needs to know where a text ends, and it takes the texts one at a time.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from unskew.nn.agreement import agrees, own_output, probe_ids

# Positions start at 0 in these, and attention is all that mixes tokens, with no window.
ARCHITECTURES = ("bert", "llama")
IMPLEMENTATION = "unskew_packed"


def can_pack(model: Any) -> bool:
    """On a GPU, a kernel launch for each text would cost more than the padding does."""
    config = model.config
    if (
        model.device.type != "cpu"
        or config.model_type not in ARCHITECTURES
        or config._attn_implementation != "sdpa"
    ):
        return False
    tokens = probe_ids(model, 8)
    texts = [tokens[:5], tokens[5:]]

    def alone() -> Tensor:
        return torch.cat(
            [model(torch.tensor([text]), use_cache=False).last_hidden_state for text in texts], dim=1
        )

    def packed() -> Tensor:
        with packed_attention(model):
            return model(**packed_inputs(texts), use_cache=False).last_hidden_state

    return agrees(model, "packing texts end to end", packed, own_output(model, alone))


def packed_inputs(ids: Sequence[Sequence[int]], types: Sequence[Sequence[int]] = ()) -> dict[str, Any]:
    """A model's arguments within `packed_attention`. Each tensor is [1, all the tokens]."""
    lengths = [len(text) for text in ids]
    columns = {
        "input_ids": ids,
        "position_ids": [range(length) for length in lengths],
        "token_type_ids": types,
    }
    rows = {name: [value for text in texts for value in text] for name, texts in columns.items()}
    return {name: torch.tensor([row]) for name, row in rows.items() if row} | {"text_lengths": lengths}


@contextmanager
def packed_attention(*models: Any) -> Iterator[None]:
    """Keep this open through the backward pass, in which gradient checkpointing attends again."""
    AttentionInterface.register(IMPLEMENTATION, _attend)
    for model in models:
        model.config._attn_implementation = IMPLEMENTATION
    try:
        yield
    finally:
        for model in models:
            model.config._attn_implementation = "sdpa"


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    text_lengths: list[int],
    **options: Any,
) -> tuple[Tensor, None]:
    """From [1, heads, tokens, size] each, to [1, tokens, heads, size]."""
    texts = zip(*(whole.split(text_lengths, dim=2) for whole in (query, key, value)), strict=True)
    return torch.cat(
        [sdpa_attention_forward(module, q, k, v, None, **options)[0] for q, k, v in texts], dim=1
    ), None
