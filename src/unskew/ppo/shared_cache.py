"""Decoding in which a group of replies attends to one copy of its prompt's keys and values.

Each layer has one buffer for each group: the prompt, and then a place for every reply at every step. A mask
shows a reply the prompt and its own places. Nothing is copied as the replies grow, and the prompt is read
from memory once for the group. The prompts go through the model end to end, their common opening only once.
"""

import math
from collections.abc import Callable
from itertools import groupby
from os.path import commonprefix
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from unskew.nn.batching import pad
from unskew.ppo.decoding import Decoder

IMPLEMENTATION = "unskew_shared"
MAX_GROUP = 16  # a query is multiplied with all its group's keys, so a larger group is split

Attend = Callable[[nn.Module, Tensor, Tensor, Tensor, float | None], Tensor]


class SharedCacheDecoder(Decoder):
    """For models in which attention is all that mixes tokens, with no window that a text outgrows."""

    def start(self) -> Tensor:
        device, prompts = self._model.device, self._prompts
        runs = math.gcd(*(len(list(run)) for _, run in groupby(self._owners)))
        self._size = max(size for size in range(1, MAX_GROUP + 1) if runs % size == 0)
        owners = torch.tensor(self._owners, device=device)
        self._groups, self._slots = owners[:: self._size], self._rows
        self._buffers: dict[nn.Module, tuple[Tensor, Tensor]] = {}  # [groups, heads, places, head size]
        self._turn = 0

        opening = len(commonprefix(prompts))
        origins = [(0, at) for at in range(opening)]  # the prompt and position of each token in the row
        places = []
        for number, prompt in enumerate(prompts):
            places.append([*range(opening), *range(len(origins), len(origins) + len(prompt) - opening)])
            origins += [(number, at) for at in range(opening, len(prompt))]
        self._places, real = pad(places, device)
        self._origins = torch.tensor(origins, device=device).T
        self._real, self._lengths = real[self._groups], real.sum(dim=1)[owners]

        ids = torch.tensor([[prompts[number][at] for number, at in origins]], device=device)
        last = torch.tensor([row[-1] for row in places], device=device)
        logits = self._forward(ids, self._origins[1:], self._attend_to_prompts, last)
        if self._recording:
            states = self._recording.pop()[0]
            self._prompt_states = [states[row] for row in places]
        return logits[0, owners]

    def step(self, tokens: Tensor, going: Tensor) -> Tensor:
        self._rows, self._slots = self._rows[going], self._slots[going]
        self._drop_finished_groups()
        own = torch.eye(self._size, dtype=torch.bool, device=tokens.device).repeat(1, self._turn + 1)
        visible = [self._real[:, None].expand(-1, self._size, -1), own.expand(len(self._real), -1, -1)]
        self._visible = torch.cat(visible, dim=2)[:, None]  # [groups, 1, replies, places so far]
        self._masks: dict[int, Tensor] = {}
        place = self._lengths[self._rows, None] + self._turn
        logits = self._forward(tokens[:, None], place, self._attend_to_cache, 1)
        self._keep_step_states()
        self._turn += 1
        return logits[:, 0]

    def _drop_finished_groups(self) -> None:
        """That copies the buffers, so it waits until it halves them."""
        live, groups = (self._slots // self._size).unique(return_inverse=True)
        if 2 * len(live) <= len(self._real):
            self._real, self._slots = self._real[live], groups * self._size + self._slots % self._size
            for layer, (keys, values) in self._buffers.items():
                self._buffers[layer] = keys[live], values[live]

    def _forward(self, ids: Tensor, place: Tensor, attend: Attend, keep: Tensor | int) -> Tensor:
        AttentionInterface.register(IMPLEMENTATION, _attention)
        config = self._model.config.get_text_config()
        before, config._attn_implementation = config._attn_implementation, IMPLEMENTATION
        try:
            return self._model(
                ids, position_ids=place, use_cache=False, logits_to_keep=keep, attend=attend
            ).logits
        finally:
            config._attn_implementation = before

    def _attend_to_prompts(
        self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None
    ) -> Tensor:
        """From [1, heads, tokens, head size] each, to [1, tokens, heads, head size]."""
        query, key, value = (
            row[0].transpose(0, 1)[self._places].transpose(1, 2) for row in (query, key, value)
        )
        room = (0, 0, 0, self._size * (self._max_tokens - 1))
        keys, values = (nn.functional.pad(part[self._groups].to(value.dtype), room) for part in (key, value))
        self._buffers[layer] = keys, values
        mixed = scaled_dot_product_attention(query, key, value, is_causal=True, scale=scale, enable_gqa=True)
        return mixed[self._origins[0], :, self._origins[1]][None]

    def _attend_to_cache(
        self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None
    ) -> Tensor:
        """From [replies, heads, 1, head size] each, to [replies, 1, heads, head size]."""
        keys, values = self._buffers[layer]
        groups, heads, end = len(keys), keys.shape[1], self._visible.shape[3]
        group, member = self._slots // self._size, self._slots % self._size
        place = end - self._size + member
        keys[group, :, place], values[group, :, place] = key[:, :, 0].to(keys.dtype), value[:, :, 0]
        # The query heads that share a key head, of all a group's replies, are rows of one product.
        sharing = query.shape[1] // heads
        queries = query.new_zeros(groups, heads, self._size, sharing, query.shape[3])
        queries[group, :, member] = query.reshape(len(query), heads, sharing, -1)
        if sharing not in self._masks:
            self._masks[sharing] = self._visible.repeat_interleave(sharing, dim=2)
        mixed = scaled_dot_product_attention(
            queries.flatten(2, 3), keys[:, :, :end], values[:, :, :end], self._masks[sharing], scale=scale
        )
        return mixed.unflatten(2, (self._size, sharing))[group, :, member].flatten(1, 2)[:, None]


def _attention(
    layer: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    attend: Attend,
    scaling: float | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    return attend(layer, query, key, value, scaling), None
