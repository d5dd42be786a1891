"""Lays episodes out for a forward pass, and gives the states and log-probabilities of their replies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unskew.nn.batching import by_length, pad
from unskew.ppo.logits import chosen_log_probs
from unskew.ppo.sampling import Episode


@dataclass(frozen=True)
class Batch:
    inputs: dict[str, Tensor]  # the model's arguments
    rows: Tensor  # with `columns`, where each token of the replies is predicted [tokens]
    columns: Tensor
    tokens: Tensor  # those tokens, one episode after another
    frozen: Tensor | None  # the frozen layers' states, laid out as the inputs are, if they were recorded


@dataclass(frozen=True)
class Scorer:
    """With `shares_prompts`, neighbours with one prompt are one row: the prompt, and then each reply.

    A mask hides the replies from one another, and each one's positions go on from the prompt's. With
    `skips_prompt_logits`, the head is applied to the replies' states alone, outside the model's forward pass.
    """

    budget: int  # tokens in a pass
    shares_prompts: bool = False
    skips_prompt_logits: bool = False

    def passes(self, episodes: Sequence[Episode]) -> list[list[int]]:
        """The episodes' indices, in passes that fit the budget."""
        rows = self._rows(episodes)
        lengths = [
            len(episodes[row[0]].prompt) + sum(len(episodes[at].reply) - 1 for at in row) for row in rows
        ]
        return [[at for row in batch for at in rows[row]] for batch in by_length(lengths, self.budget)]

    def lay_out(self, episodes: Sequence[Episode], model: Any) -> Batch:
        ids, places, branches, frozen, picks = [], [], [], [], []
        for number, row in enumerate(self._rows(episodes)):
            first = episodes[row[0]]
            start = len(first.prompt)
            text, place, branch = list(first.prompt), list(range(start)), [0] * start
            for at in row:
                read = episodes[at].reply[:-1]
                picks += [
                    (number, column) for column in (start - 1, *range(len(text), len(text) + len(read)))
                ]
                text += read
                place += range(start, start + len(read))
                branch += [at + 1] * len(read)
            ids.append(text)
            places.append(place)
            branches.append(branch)
            if known := [states for at in row if (states := episodes[at].frozen) is not None]:
                frozen.append(
                    torch.cat([known[0], *(states[start:] for states in known[1:])]).to(model.device)
                )
        input_ids, mask = pad(ids, model.device)
        inputs = {"input_ids": input_ids, "attention_mask": mask}
        if len(ids) < len(episodes):
            inputs["position_ids"] = pad(places, model.device)[0]
            inputs["attention_mask"] = _branching_mask(pad(branches, model.device)[0], model)
        rows, columns = torch.tensor(picks, device=model.device).T
        tokens = torch.tensor([token for episode in episodes for token in episode.reply], device=model.device)
        return Batch(
            inputs, rows, columns, tokens, pad_sequence(frozen, batch_first=True) if frozen else None
        )

    def log_probs(self, model: Any, batch: Batch, temperature: float) -> Tensor:
        """log π of the replies' tokens [tokens]."""
        if not self.skips_prompt_logits:
            logits = model(**batch.inputs, use_cache=False).logits[batch.rows, batch.columns]
            return (logits.float() / temperature).log_softmax(dim=1).gather(1, batch.tokens[:, None])[:, 0]
        config = model.config.get_text_config()
        # Cohere multiplies its logits, Granite divides them, and Gemma caps them.
        scale = (getattr(config, "logit_scale", None) or 1) / (getattr(config, "logits_scaling", None) or 1)
        cap = getattr(config, "final_logit_softcapping", None)
        states = reply_states(model.base_model, batch)
        return chosen_log_probs(model.get_output_embeddings(), states, batch.tokens, temperature / scale, cap)

    def _rows(self, episodes: Sequence[Episode]) -> list[list[int]]:
        rows: list[list[int]] = []
        room = 0
        for at, episode in enumerate(episodes):
            room -= len(episode.reply) - 1
            if not (self.shares_prompts and rows and room >= 0 and episode.prompt == episodes[at - 1].prompt):
                rows.append([])
                room = self.budget - len(episode.inputs)
            rows[-1].append(at)
        return rows


def reply_states(backbone: Any, batch: Batch) -> Tensor:
    """The final states that predict the replies' tokens [tokens, hidden]."""
    states = backbone(**batch.inputs, use_cache=False).last_hidden_state
    # A prompt's last state is picked for each reply, and only this way sums its gradients in a fixed order.
    return states.flatten(0, 1).index_select(0, batch.rows * states.shape[1] + batch.columns)


def _branching_mask(branches: Tensor, model: Any) -> Tensor:
    """Additive [rows, 1, tokens, tokens]. A token sees the prompt (branch 0) and its own branch so far."""
    seen = ((branches[:, None] == branches[:, :, None]) | (branches[:, None] == 0)).tril()
    dtype = model.config.dtype
    return torch.zeros_like(seen, dtype=dtype).masked_fill(~seen, torch.finfo(dtype).min)[:, None]
