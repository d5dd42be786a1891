"""A BERT's last layer on a packed row, where only each text's first token is read.

The other tokens then need no query and no feed-forward pass. They need no keys or values either: with one
query q, the logit q·(Kx) is (Kᵀq)·x, and the weighted sum of the values Vx is V times that of the states x.
"""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn

from unskew.nn.agreement import agrees, own_output


class FirstTokens(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, row: Tensor, *args: Any, text_lengths: list[int], **kwargs: Any) -> Tensor:
        """From [1, all the tokens, hidden] to [1, texts, hidden]."""
        attention = self.layer.attention.self
        heads = (attention.num_attention_heads, attention.attention_head_size)
        first = row[0, [0, *accumulate(text_lengths[:-1])]]
        queries = attention.query(first).unflatten(1, heads) * attention.scaling
        # The key's bias adds the same to all of a head's logits, so the softmax removes it.
        probes = torch.einsum("ths,hsw->thw", queries, attention.key.weight.unflatten(0, heads))
        texts = zip(probes, row[0].split(text_lengths), strict=True)
        mixed = torch.stack([(probe @ states.T).softmax(dim=1) @ states for probe, states in texts])
        values = torch.einsum("thw,hsw->ths", mixed, attention.value.weight.unflatten(0, heads))
        attended = self.layer.attention.output(values.flatten(1) + attention.value.bias, first)
        return self.layer.feed_forward_chunk(attended)[None]


def keep_first_tokens(trainable: Any) -> bool:
    """Swap in `FirstTokens` for the last layer, if that is a BERT's and trains with no LoRA."""
    if trainable.config.model_type != "bert":
        return False
    last = trainable.encoder.layer[-1]
    if not hasattr(last, "attention") or not isinstance(last.attention.self.key, nn.Linear):
        return False
    generator = torch.Generator().manual_seed(0)
    row = torch.randn(1, 8, trainable.config.hidden_size, generator=generator).to(trainable.device)
    expected = own_output(
        trainable, lambda: torch.cat([last(text)[:, :1] for text in row.split([5, 3], 1)], dim=1)
    )
    fast = FirstTokens(last)
    if not agrees(
        trainable, "a last layer for first tokens alone", lambda: fast(row, text_lengths=[5, 3]), expected
    ):
        return False
    trainable.encoder.layer[-1] = fast
    return True
