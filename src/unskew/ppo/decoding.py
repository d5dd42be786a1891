"""The next token's logits for a batch of replies, as they grow. `shared_cache.py` has the fastest way."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from unskew.nn.batching import pad, positions


class Decoder:
    """Reads each whole text again for every token, which needs nothing of a model but its forward pass.

    `recording` is the list that a recording of the model's frozen layers fills; it may stay empty.
    """

    def __init__(
        self, model: Any, prompts: Sequence[list[int]], max_tokens: int, recording: list[Tensor]
    ) -> None:
        self._model, self._max_tokens, self._recording = model, max_tokens, recording
        places: dict[tuple[int, ...], int] = {}
        self._owners = [places.setdefault(tuple(prompt), len(places)) for prompt in prompts]
        self._prompts = list(places)  # the distinct ones
        self._rows = torch.arange(len(prompts), device=model.device)  # the replies that go on
        self._prompt_states: list[Tensor] = []  # the frozen layers', for each distinct prompt
        self._step_states: list[Tensor] = []  # and for each step [replies, hidden]

    def start(self) -> Tensor:
        """Logits [replies, vocabulary] after the prompts."""
        self._texts = [torch.tensor(self._prompts[owner], device=self._rows.device) for owner in self._owners]
        return self._read_texts()

    def step(self, tokens: Tensor, going: Tensor) -> Tensor:
        """Logits after one more token. `going` says which rows of the last logits get one."""
        rows = zip(going.tolist(), tokens, strict=True)
        self._texts = [torch.cat([self._texts[row], token[None]]) for row, token in rows]
        return self._read_texts()

    def frozen(self, lengths: Sequence[int]) -> Sequence[Tensor | None]:
        """The recorded states of each prompt and of so many tokens of its reply."""
        if not self._prompt_states:
            return [None] * len(lengths)
        if not self._step_states:
            return [self._prompt_states[owner] for owner in self._owners]
        rows = zip(self._owners, torch.stack(self._step_states, dim=1), lengths, strict=True)
        return [torch.cat([self._prompt_states[owner], row[:length]]) for owner, row, length in rows]

    def _read_texts(self) -> Tensor:
        logits = [self._model(text[None], use_cache=False).logits[0, -1].clone() for text in self._texts]
        self._recording.clear()
        return torch.stack(logits)

    def _keep_step_states(self) -> None:
        if self._recording:
            states = self._recording.pop()[:, 0]
            self._step_states.append(states.new_zeros(len(self._owners), *states.shape[1:]))
            self._step_states[-1][self._rows] = states


class CachedDecoder(Decoder):
    """Uses the model's own cache. Each distinct prompt is read once, and its cache copied for its replies."""

    def start(self) -> Tensor:
        ids, self._mask = pad(self._prompts, self._model.device, "left")
        self._cache: Any = None
        logits = self._forward(ids)
        if self._recording:
            states = zip(self._recording.pop(), self._prompts, strict=True)
            self._prompt_states = [row[-len(prompt) :] for row, prompt in states]
        owners = torch.tensor(self._owners, device=ids.device)
        self._select(owners)
        return logits[owners]

    def step(self, tokens: Tensor, going: Tensor) -> Tensor:
        if len(going) < len(self._rows):
            self._rows = self._rows[going]
            self._select(going)
        self._mask = torch.nn.functional.pad(self._mask, (0, 1), value=True)
        logits = self._forward(tokens[:, None])
        self._keep_step_states()
        return logits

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
        self._cache.reorder_cache(rows)  # which recurrent and convolutional layers have too
