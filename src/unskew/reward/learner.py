"""Gathers the gradient of a batch of pairs, in passes that pad little and fit the token budget."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unskew.data.records import Pair
from unskew.nn.batching import by_length
from unskew.nn.device import autocast
from unskew.nn.first_token import keep_first_tokens
from unskew.nn.layers import SplitModel
from unskew.nn.packing import can_pack, packed_attention, packed_inputs
from unskew.reward.encoding import Encoded
from unskew.reward.model import RewardModel
from unskew.reward.states import StateCache


class Learner:
    def __init__(self, model: RewardModel, split: SplitModel, cache: StateCache | None) -> None:
        self.model = model
        self.split = split
        self._top = split.top()
        self._cache = cache
        self._packs = can_pack(model.backbone)
        self._top_pools = self._packs and model.pooling == "first" and keep_first_tokens(self._top)

    def backward(self, pairs: Sequence[Pair]) -> dict[str, float]:
        encode = self.model.encode
        texts = [(encode(pair.prompt, pair.chosen), encode(pair.prompt, pair.rejected)) for pair in pairs]
        pooled = self._pooled_packed if self._packs else self._pooled_padded
        totals: Counter[str] = Counter()
        with packed_attention(self.model.backbone, self._top) if self._packs else nullcontext():
            for part in self._parts(texts):
                states = pooled([pair[side] for side in (0, 1) for pair in part])
                losses = self.model.head.losses(*states.chunk(2))
                share = len(part) / len(pairs)
                (losses["loss"] * share).backward()
                totals.update({name: loss.item() * share for name, loss in losses.items()})
        return dict(totals)

    def _parts(self, texts: Sequence[tuple[Encoded, Encoded]]) -> list[list[tuple[Encoded, Encoded]]]:
        """Whole pairs, since the loss needs both replies: one packed pass, or a few padded ones."""
        budget = self.model.runtime.batch_tokens * (1 if self._packs else 2)
        parts: list[list[tuple[Encoded, Encoded]]] = []
        room = 0
        for pair in sorted(texts, key=lambda pair: max(len(text.ids) for text in pair)):
            if (room := room - sum(len(text.ids) for text in pair)) < 0:
                parts.append([])
                room = budget - sum(len(text.ids) for text in pair)
            parts[-1].append(pair)
        return parts

    def _pooled_packed(self, texts: Sequence[Encoded]) -> Tensor:
        inputs = packed_inputs([text.ids for text in texts], [text.types or () for text in texts])
        with self.split.replaying(self._trunk(texts, inputs)), autocast(self.model.runtime):
            row = self._top(**inputs, use_cache=False).last_hidden_state.float()
        if self._top_pools:
            return row[0]
        each = row[0].split(inputs["text_lengths"])
        if self.model.pooling == "mean":
            return torch.stack([states.mean(dim=0) for states in each])
        return torch.stack([states[0 if self.model.pooling == "first" else -1] for states in each])

    def _pooled_padded(self, texts: Sequence[Encoded]) -> Tensor:
        batches = by_length([len(text.ids) for text in texts], self.model.runtime.batch_tokens)
        pooled = []
        for batch in batches:
            members = [texts[at] for at in batch]
            inputs = self.model.inputs(members)
            with self.split.replaying(self._trunk(members, inputs)):
                pooled.append(self.model.pooled(self._top, inputs))
        return torch.cat(pooled)[torch.tensor([at for batch in batches for at in batch]).argsort()]

    def _trunk(self, texts: Sequence[Encoded], inputs: dict[str, Any]) -> Tensor | None:
        """The frozen layers' states, laid out as the inputs are."""
        if self._cache:
            known = [
                states for states in self._cache.get(texts, self.model.backbone.device) if states is not None
            ]
            if len(known) == len(texts):
                return torch.cat(known)[None] if self._packs else pad_sequence(known, batch_first=True)
        with autocast(self.model.runtime):
            computed = self.split.trunk(**inputs)
        if self._cache and computed is not None:
            each = computed[0].split(inputs["text_lengths"]) if self._packs else computed
            for text, states in zip(texts, each, strict=True):
                self._cache.put(text, states[: len(text.ids)])
        return computed
