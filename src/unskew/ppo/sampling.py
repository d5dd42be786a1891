"""Samples replies from exactly the distribution that PPO scores: the temperature, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from unskew.data.records import Conversation, Message, Turn
from unskew.nn.pretrained import chat_prompt_ids
from unskew.params import PPOParams
from unskew.ppo.decoding import CachedDecoder, Decoder

BLOCK = 256  # tokens of the vocabulary


@dataclass(frozen=True)
class Episode:
    prompt: list[int]
    reply: list[int]  # never empty: it ends with an end token unless it was cut off
    finished: bool
    frozen: Tensor | None = None  # the frozen layers' states for `inputs`
    log_probs: Tensor | None = None  # of the reply's tokens, as they were sampled

    @property
    def inputs(self) -> list[int]:
        """The tokens whose last `len(reply)` states predict the reply."""
        return self.prompt + self.reply[:-1]


def prompt_ids(tokenizer: Any, prompt: Conversation, params: PPOParams) -> list[int]:
    """A prompt that is too long loses its earliest turns, and only then its earliest tokens."""
    system, turns = _system_and_turns(prompt, params)
    while (
        len(ids := chat_prompt_ids(tokenizer, system + turns)) > params.max_prompt_tokens and len(turns) > 2
    ):
        turns = turns[2:]
    return ids[-params.max_prompt_tokens :]


def is_cut(tokenizer: Any, prompt: Conversation, params: PPOParams) -> bool:
    """Whether `prompt_ids` leaves out any of the prompt."""
    system, turns = _system_and_turns(prompt, params)
    return len(chat_prompt_ids(tokenizer, system + turns)) > params.max_prompt_tokens


def _system_and_turns(prompt: Conversation, params: PPOParams) -> tuple[list[Turn], list[Turn]]:
    system = [message for message in prompt if message.role == "system"]
    if not system and params.system:
        system = [Message("system", params.system)]
    return system, [message for message in prompt if message.role != "system"]


@torch.no_grad()
def sample(
    model: Any,
    prompts: Sequence[list[int]],
    end_tokens: Sequence[int],
    params: PPOParams,
    generator: torch.Generator,
    frozen_states: list[Tensor],
    kind: type[Decoder] = CachedDecoder,
) -> list[Episode]:
    """One reply for each prompt. Equal prompts are read once, and a finished row leaves the batch.

    `frozen_states` is the list that a recording of the model fills; it stays empty if nothing records.
    """
    device, shape = model.device, (len(prompts), params.max_new_tokens)
    # Drawn ahead, so that a row's reply depends neither on the device nor on when the others finish.
    draws = torch.rand(shape, generator=generator).to(device)
    ends = torch.tensor(end_tokens, device=device)
    tokens = torch.full(shape, -1, device=device)
    log_probs = torch.zeros(shape, device=device)
    rows = torch.arange(len(prompts), device=device)
    decoder = kind(model, prompts, params.max_new_tokens, frozen_states)
    logits = decoder.start()
    for turn in range(params.max_new_tokens):
        chosen, log_probs[rows, turn] = draw(logits, draws[rows, turn], params.temperature)
        tokens[rows, turn] = chosen
        going = torch.isin(chosen, ends, invert=True).nonzero()[:, 0]
        if not len(going) or turn + 1 == params.max_new_tokens:
            break
        rows = rows[going]
        logits = decoder.step(chosen[going], going)
    replies = [[token for token in row if token >= 0] for row in tokens.tolist()]
    frozen = decoder.frozen([len(reply) - 1 for reply in replies])
    return [
        Episode(list(prompt), reply, reply[-1] in end_tokens, states, sampled[: len(reply)].clone())
        for prompt, reply, states, sampled in zip(prompts, replies, frozen, log_probs.cpu(), strict=True)
    ]


def draw(logits: Tensor, uniform: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
    """For each row, the token at which its distribution reaches `uniform`, and its log-probability."""
    probabilities = (logits.float() if temperature == 1 else logits.float() / temperature).softmax(dim=1)
    # First a block and then a token in it, since a running sum over the whole vocabulary is slow.
    blocks = torch.nn.functional.pad(probabilities, (0, -logits.shape[1] % BLOCK)).unflatten(1, (-1, BLOCK))
    rows = torch.arange(len(logits), device=logits.device)
    block, within = _reached(blocks.sum(dim=2), uniform)
    tokens = block * BLOCK + _reached(blocks[rows, block], within)[0]
    return tokens, probabilities[rows, tokens].log()


def _reached(weights: Tensor, share: Tensor) -> tuple[Tensor, Tensor]:
    """The column in which each row's running sum passes this share of its total, and how far into it."""
    sums = weights.cumsum(dim=1, dtype=torch.float64)
    goal = share.double().clamp(0, 1 - 1e-12)[:, None] * sums[:, -1:]
    column = torch.searchsorted(sums, goal, right=True)
    return column[:, 0], (1 - (sums.gather(1, column) - goal) / weights.gather(1, column))[:, 0]
