"""Gives the next token's logits for a batch of replies, as they grow."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from unskew.nn.batching import pad, positions


class CachedDecoder:
    """Uses the model's own cache. Each distinct prompt is read once, and its cache copied for its replies."""

    def __init__(self, model: Any, prompts: Sequence[list[int]], recording: list[Tensor]) -> None:
        self._model, self._recording = model, recording
        places: dict[tuple[int, ...], int] = {}
        self._owners = [places.setdefault(tuple(prompt), len(places)) for prompt in prompts]
        self._prompts = list(places)
        self._rows = torch.arange(len(prompts), device=model.device)
        self._read: list[Tensor] = []  # the frozen layers' states of each distinct prompt
        self._steps: list[Tensor] = []  # and of each step [replies, hidden]

    def start(self) -> Tensor:
        """Logits [replies, vocabulary] after the prompts."""
        ids, self._mask = pad(self._prompts, self._model.device, "left")
        self._cache = None
        logits = self._forward(ids)
        if self._recording:
            states = zip(self._recording.pop(), self._prompts, strict=True)
            self._read = [row[-len(prompt) :] for row, prompt in states]
        owners = torch.tensor(self._owners, device=ids.device)
        self._select(owners)
        return logits[owners]

    def step(self, tokens: Tensor, going: Tensor) -> Tensor:
        """Logits after one more token. `going` says which rows of the last step's batch go on."""
        if len(going) < len(self._rows):
            self._rows = self._rows[going]
            self._select(going)
        self._mask = torch.nn.functional.pad(self._mask, (0, 1), value=True)
        logits = self._forward(tokens[:, None])
        if self._recording:
            states = self._recording.pop()[:, 0]
            self._steps.append(states.new_zeros(len(self._owners), *states.shape[1:]))
            self._steps[-1][self._rows] = states
        return logits

    def frozen(self, lengths: Sequence[int]) -> Sequence[Tensor | None]:
        """The recorded states of each prompt and of so many tokens of its reply."""
        if not self._read:
            return [None] * len(lengths)
        steps = torch.stack(self._steps, dim=1) if self._steps else [self._read[0][:0]] * len(lengths)
        rows = zip(self._owners, steps, lengths, strict=True)
        return [torch.cat([self._read[owner], row[:length]]) for owner, row, length in rows]

    def _forward(self, ids: Tensor) -> Tensor:
        output = self._model(
            ids,
            attention_mask=self._mask,
            position_ids=positions(self._mask)[:, -ids.shape[1] :],
            cache=self._cache,
            use_cache=True,
            logits_to_keep=1,
        )
        self._cache = output.cache
        return output.logits[:, -1]

    def _select(self, rows: Tensor) -> None:
        self._mask = self._mask[rows]
        cache: Any = self._cache
        cache.reorder_cache(rows)  # the one way to pick rows that recurrent and convolutional layers have too
