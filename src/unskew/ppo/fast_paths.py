"""Chooses the fastest ways to sample and to score that give a model's own log-probabilities."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor

from unskew.errors import InputError
from unskew.nn.agreement import agrees, mismatch, own_output, probe_ids
from unskew.ppo.decoding import CachedDecoder, Decoder
from unskew.ppo.sampling import Episode
from unskew.ppo.scoring import Scorer
from unskew.ppo.shared_cache import SharedCacheDecoder

WINDOWS = ("sliding_window", "attention_chunk_size", "window_size")  # a short probe cannot show these
PROBE_BUDGET = 64


def choose_paths(model: Any, longest: int, budget: int) -> tuple[type[Decoder], Scorer]:
    """For texts of up to `longest` tokens, scored `budget` at a time. Refuses a model that no way fits."""
    episodes = _probes(model)
    expected = own_output(model, lambda: torch.cat([_plain(model, episode) for episode in episodes]))
    if not expected.values.isfinite().all():
        raise InputError(
            f"model '{model.name_or_path}' gives outputs that are not finite; its training has diverged"
        )

    def scored(scorer: Scorer) -> Tensor:
        return scorer.log_probs(model, scorer.lay_out(episodes, model), 1)

    scorer = Scorer(PROBE_BUDGET)
    if fault := mismatch(model, partial(scored, scorer), expected):
        raise InputError(
            f"model '{model.name_or_path}' ({model.config.model_type}) cannot be a policy, since a token's "
            f"probability changes with what follows it ({fault}). Name a causal language model"
        )
    config = model.config.get_text_config()
    window = min((size for name in WINDOWS if (size := getattr(config, name, None))), default=math.inf)
    # A recurrent or convolutional layer would carry one reply into the next.
    attends = all(
        kind in ("full_attention", "sliding_attention") for kind in getattr(config, "layer_types", None) or ()
    )

    faster = replace(scorer, skips_prompt_logits=True)
    if agrees(model, "skipping the prompts' logits", partial(scored, faster), expected):
        scorer = faster
    faster = replace(scorer, shares_prompts=True)
    if (
        attends
        and window >= max(longest, budget)
        and agrees(model, "scoring a group in one row", partial(scored, faster), expected)
    ):
        scorer = faster
    decoders: dict[str, type[Decoder]] = {"its key-value cache": CachedDecoder}
    if attends and window >= longest and config._attn_implementation == "sdpa":
        decoders = {"a cache shared by each group": SharedCacheDecoder, **decoders}
    fitting = (
        k
        for path, k in decoders.items()
        if agrees(model, path, partial(_decoded, k, model, episodes), expected)
    )
    return next(fitting, Decoder), replace(scorer, budget=budget)


def _probes(model: Any) -> list[Episode]:
    """Two groups, whose prompts open alike and differ in length, and whose replies end at different times."""
    tokens = probe_ids(model, 17)
    long, short = tokens[:6], [*tokens[:2], tokens[6]]
    replies = [(long, tokens[7:9]), (long, tokens[9:11]), (short, tokens[11:14]), (short, tokens[14:])]
    return [Episode(prompt, reply, True) for prompt, reply in replies]


def _plain(model: Any, episode: Episode) -> Tensor:
    ids = torch.tensor([episode.prompt + episode.reply], device=model.device)
    logits = model(ids, use_cache=False).logits[0, len(episode.prompt) - 1 : -1]
    return logits.float().log_softmax(dim=1)[range(len(logits)), episode.reply]


def _decoded(kind: type[Decoder], model: Any, episodes: Sequence[Episode]) -> Tensor:
    """The log-probabilities of the replies, when a decoder is given their tokens one at a time."""
    longest = max(len(episode.reply) for episode in episodes)
    decoder = kind(model, [episode.prompt for episode in episodes], longest, [])
    logits, rows = decoder.start(), list(range(len(episodes)))
    found: list[list[Tensor]] = [[] for _ in episodes]
    for turn in range(longest):
        tokens = torch.tensor([episodes[row].reply[turn] for row in rows], device=model.device)
        for row, log_probs, token in zip(rows, logits.float().log_softmax(dim=1), tokens, strict=True):
            found[row].append(log_probs[token])
        if going := [at for at, row in enumerate(rows) if turn + 1 < len(episodes[row].reply)]:
            rows = [rows[at] for at in going]
            logits = decoder.step(tokens[going], torch.tensor(going, device=model.device))
    return torch.stack([one for row in found for one in row])
