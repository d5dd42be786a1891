"""Free-text replies from a seq2seq or decoder-only model. Finished rows leave the batch."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from unskew.llm.base import SAMPLING_TEMPERATURE
from unskew.nn.batching import pad, positions

KEEP_ROWS = 0.8  # shrinking the batch copies its cache, so that waits until no more than this share goes on


@torch.inference_mode()
def decode(
    model: Any,
    prompts: Sequence[Sequence[int]],
    ends: Sequence[int],
    max_tokens: int,
    generator: torch.Generator | None,
    temperature: float = SAMPLING_TEMPERATURE,
    goes_on: Callable[[int, list[int], Tensor], bool] = lambda *_: True,
) -> list[list[int]]:
    """Greedy without a generator. A sample has a temperature, and none of the model's top-k or penalties.

    `goes_on` gets a prompt's index, its reply so far and the last token's logits, and may end that reply.
    """
    seq2seq = model.config.is_encoder_decoder
    ids, mask = pad(prompts, model.device, "right" if seq2seq else "left")
    if seq2seq:
        encoded = _encode_once(model, ids, mask)
        ids = torch.full_like(ids[:, :1], model.config.decoder_start_token_id)
    replies: list[list[int]] = [[] for _ in prompts]
    rows, finished, cache = list(range(len(prompts))), set(), None
    for _ in range(max_tokens):
        inputs = (
            {"encoder_outputs": (encoded,), "decoder_input_ids": ids}
            if seq2seq
            else {"input_ids": ids, "position_ids": positions(mask)[:, -ids.shape[1] :], "logits_to_keep": 1}
        )
        output = model(**inputs, attention_mask=mask, cache=cache, use_cache=True)
        cache, ids = output.cache, _pick(output.logits[:, -1], generator, temperature)
        for row, token, logits in zip(rows, ids[:, 0].tolist(), output.logits[:, -1], strict=True):
            if token in ends:
                finished.add(row)
            elif row not in finished:
                replies[row].append(token)
                if not goes_on(row, replies[row], logits):
                    finished.add(row)
        going = [at for at, row in enumerate(rows) if row not in finished]
        if not going:
            break
        if not seq2seq:
            mask = torch.cat([mask, torch.ones_like(mask[:, :1])], dim=1)
        if len(going) <= KEEP_ROWS * len(rows):
            cache.reorder_cache(torch.tensor(going, device=ids.device))
            rows, ids, mask = [rows[at] for at in going], ids[going], mask[going]
            if seq2seq:
                encoded = encoded[going]
    return replies


def _encode_once(model: Any, ids: Tensor, mask: Tensor) -> Tensor:
    """Several draws from one prompt share its encoding."""
    distinct, rows = torch.stack([ids, mask.long()], dim=1).unique(dim=0, return_inverse=True)
    return model.get_encoder()(input_ids=distinct[:, 0], attention_mask=distinct[:, 1]).last_hidden_state[
        rows
    ]


def _pick(logits: Tensor, generator: torch.Generator | None, temperature: float) -> Tensor:
    if generator is None:
        return logits.argmax(dim=-1, keepdim=True)
    probabilities = (logits.float() / temperature).softmax(dim=-1)
    return torch.multinomial(probabilities.cpu(), 1, generator=generator).to(logits.device)
