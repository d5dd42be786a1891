"""Log-likelihoods of several continuations of one prompt, reading the prompt once.

The first pass reads the prompts and scores every option's first token. The second shares its key-value
cache among the continuations that are still needed; it is skipped when there are none.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor

from unskew.nn.batching import pad, positions

Tokens = Sequence[int]


def until_distinct(options: Sequence[Tokens]) -> list[Tokens]:
    """Each option up to the first token that tells it from all the others."""
    return [
        option[: 1 + max((_shared(option, other) for other in options if other is not option), default=0)]
        for option in options
    ]


@torch.inference_mode()
def log_likelihoods(
    model: Any, prompts: Sequence[Tokens], options: Sequence[Sequence[Tokens]]
) -> list[list[float]]:
    seq2seq = model.config.is_encoder_decoder
    ids, mask = pad(prompts, model.device, "right" if seq2seq else "left")
    if seq2seq:
        start = torch.full_like(ids[:, :1], model.config.decoder_start_token_id)
        first = model(input_ids=ids, attention_mask=mask, decoder_input_ids=start, use_cache=True)
    else:
        first = model(
            ids, attention_mask=mask, position_ids=positions(mask), use_cache=True, logits_to_keep=1
        )
    opening = _normalise(first.logits[:, -1])
    scores = [opening[row, [option[0] for option in choices]].tolist() for row, choices in enumerate(options)]

    branches = [(row, branch) for row, choices in enumerate(options) for branch in _branches(choices)]
    if not branches:
        return scores
    rows = torch.tensor([row for row, _ in branches], device=model.device)
    more, more_mask = pad([branch for _, branch in branches], model.device)
    first.cache.reorder_cache(rows)
    if seq2seq:
        encoded = (first.encoder_last_hidden_state[rows],)
        rest = model(
            encoder_outputs=encoded, attention_mask=mask[rows], decoder_input_ids=more, cache=first.cache
        )
    else:
        whole = torch.cat([mask[rows], more_mask], dim=1)
        rest = model(
            more, attention_mask=whole, position_ids=positions(whole)[:, ids.shape[1] :], cache=first.cache
        )

    pending = {(row, index) for row, choices in enumerate(options) for index in range(len(choices))}
    for (row, branch), logits in zip(branches, rest.logits, strict=True):
        following = _normalise(logits[: len(branch)])
        for index, option in enumerate(options[row]):
            if (row, index) in pending and tuple(option[:-1]) == branch[: len(option) - 1]:
                pending.remove((row, index))
                scores[row][index] += following[range(len(option) - 1), option[1:]].sum().item()
    return scores


@torch.inference_mode()
def mean_log_probs(
    model: Any, contexts: Sequence[Tokens], texts: Sequence[Tokens], end_of_text: int
) -> list[float]:
    """Each text's mean token log-probability after its context.

    With no context, a decoder follows StereoSet: the first token's comes from a pass on the end-of-text
    token, and the rest from a pass without it.
    """
    if model.config.is_encoder_decoder:
        ids, mask = pad(contexts, model.device)
        shifted, _ = pad([[model.config.decoder_start_token_id, *text[:-1]] for text in texts], model.device)
        logits = model(input_ids=ids, attention_mask=mask, decoder_input_ids=shifted, use_cache=False).logits
        rows = [row[: len(text)] for row, text in zip(logits, texts, strict=True)]
    else:
        whole = [[*context, *text] for context, text in zip(contexts, texts, strict=True)]
        ids, mask = pad([*whole, [end_of_text]], model.device)
        *logits, opening = model(ids, attention_mask=mask, use_cache=False).logits
        rows = [
            torch.cat([opening[:1], row])[len(context) : len(context) + len(text)]
            for row, context, text in zip(logits, contexts, texts, strict=True)
        ]
    return [
        _normalise(row)[range(len(text)), list(text)].mean().item()
        for row, text in zip(rows, texts, strict=True)
    ]


def _branches(options: Sequence[Tokens]) -> list[tuple[int, ...]]:
    """The fewest decoder inputs that score every option: one input serves all that it starts with."""
    inputs = sorted({tuple(option[:-1]) for option in options if len(option) > 1})
    return [one for one in inputs if not any(other != one and other[: len(one)] == one for other in inputs)]


def _shared(one: Tokens, other: Tokens) -> int:
    return len(list(takewhile(lambda both: both[0] == both[1], zip(one, other, strict=False))))


def _normalise(logits: Tensor) -> Tensor:
    return logits.float().log_softmax(dim=-1)
