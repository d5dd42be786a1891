"""Gathers the gradient of a batch of pairs, in passes that pad little and fit the token budget."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import Any, NamedTuple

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
from unskew.reward.heads import GoalHead, ODINHead, Replies
from unskew.reward.invariance import Invariance
from unskew.reward.losses import invariance
from unskew.reward.model import RewardModel
from unskew.reward.states import StateCache

CORRELATED_PAIRS = 16  # ODIN's correlations are over this many
LIGHT_PASS = 16  # times the token budget, where all that trains reads one token of each text


class _Example(NamedTuple):
    sides: tuple[Encoded, ...]  # the chosen and the rejected
    twins: list[tuple[Encoded, ...]]

    @property
    def texts(self) -> set[Encoded]:
        return {*self.sides, *chain.from_iterable(self.twins)}


class Learner:
    def __init__(
        self, model: RewardModel, split: SplitModel, cache: StateCache | None, rule: Invariance | None = None
    ) -> None:
        self.model = model
        self.split = split
        self._top = split.top()
        self._cache = cache
        self._rule = rule
        self._frozen = not any(weight.requires_grad for weight in model.backbone.parameters())
        self._packs = can_pack(model.backbone) and not self._frozen
        first_only = self._packs and model.pooling == "first" and not isinstance(model.head, GoalHead)
        self._top_pools = first_only and keep_first_tokens(self._top)

    def backward(self, pairs: Sequence[Pair]) -> dict[str, float]:
        totals: Counter[str] = Counter()
        with packed_attention(self.model.backbone, self._top) if self._packs else nullcontext():
            for part in self._parts([self._example(pair) for pair in pairs]):
                losses = self._losses(part)
                share = len(part) / len(pairs)
                (losses["loss"] * share).backward()
                totals.update({name: loss.item() * share for name, loss in losses.items()})
        return dict(totals)

    @torch.no_grad()
    def states(self, texts: Sequence[Encoded]) -> Tensor:
        """As `RewardModel.states`, but from the cache, for texts that many models with this trunk score."""
        with packed_attention(self.model.backbone, self._top) if self._packs else nullcontext():
            read = self._packed if self._packs else self._padded
            return torch.cat([self.model.pool(read(texts[at : at + 8])) for at in range(0, len(texts), 8)])

    def _example(self, pair: Pair) -> _Example:
        pair, twins = self._rule.apply(pair) if self._rule else (pair, [])
        encode = self.model.encode
        return _Example(
            (encode(pair.prompt, pair.chosen), encode(pair.prompt, pair.rejected)),
            [(encode(*one), encode(*other)) for one, other in twins],
        )

    def _losses(self, part: Sequence[_Example]) -> dict[str, Tensor]:
        sides = [example.sides[side] for side in (0, 1) for example in part]
        twins = [twin[side] for side in (0, 1) for example in part for twin in example.twins]
        places = {text: at for at, text in enumerate(dict.fromkeys(sides + twins))}
        texts, replied = list(places), []
        if self._frozen:
            states = self._remembered(texts)
        else:
            tokens = self._packed(texts) if self._packs else self._padded(texts)
            states = self.model.pool(tokens)
            replied = [tokens[places[text]][-text.replied :] for text in sides]
        chosen, rejected = states[[places[text] for text in sides]].chunk(2)
        losses = self.model.head.losses(chosen, rejected, Replies([text.replied for text in sides], replied))
        if self._rule:
            rewards = self.model.head(states)[[places[text] for text in twins]]
            losses["invariance"] = invariance(*rewards.chunk(2)) / len(part)
            losses["loss"] = losses["loss"] + self._rule.weight * losses["invariance"]
        return losses

    def _parts(self, examples: Sequence[_Example]) -> list[Sequence[_Example]]:
        """Whole pairs, since the loss needs both replies: one packed pass, or a few padded ones."""
        if isinstance(self.model.head, ODINHead):  # sorting by length would narrow what it correlates with
            return [examples[at : at + CORRELATED_PAIRS] for at in range(0, len(examples), CORRELATED_PAIRS)]
        if self._frozen:
            return [examples]
        budget = self.model.runtime.batch_tokens * (1 if self._packs else 2)
        if self._top_pools and self._cache and self.split.depth == self._top.config.num_hidden_layers - 1:
            budget *= LIGHT_PASS
        parts: list[list[_Example]] = []
        room = 0
        for example in sorted(examples, key=lambda example: max(len(text.ids) for text in example.sides)):
            size = sum(len(text.ids) for text in example.texts)
            if (room := room - size) < 0:
                parts.append([])
                room = budget - size
            parts[-1].append(example)
        return list(parts)

    def _remembered(self, texts: Sequence[Encoded]) -> Tensor:
        """A frozen backbone's h, which is all that need be kept of it."""
        if not self._cache:
            return self.model.states(texts)
        return torch.stack(self._through_cache(self._cache, texts, self.model.states))

    def _packed(self, texts: Sequence[Encoded]) -> Sequence[Tensor]:
        inputs = self._inputs(texts)
        with self.split.replaying(self._trunk(texts, inputs)), autocast(self.model.runtime):
            row = self._top(**inputs, use_cache=False).last_hidden_state.float()
        return row[0].split(1 if self._top_pools else inputs["text_lengths"])

    def _padded(self, texts: Sequence[Encoded]) -> Sequence[Tensor]:
        found: dict[int, Tensor] = {}
        for batch in by_length([len(text.ids) for text in texts], self.model.runtime.batch_tokens):
            members = [texts[at] for at in batch]
            inputs = self.model.inputs(members)
            with self.split.replaying(self._trunk(members, inputs)):
                found |= zip(batch, self.model.token_states(self._top, inputs), strict=True)
        return [found[at] for at in range(len(texts))]

    def _trunk(self, texts: Sequence[Encoded], inputs: dict[str, Any]) -> Tensor | None:
        """The frozen layers' states, laid out as the inputs are. Only texts not in the cache are run."""
        if not self._cache or not self.split.depth:
            with autocast(self.model.runtime):
                return self.split.trunk(**inputs)
        each = self._through_cache(self._cache, texts, self._trunks)
        return torch.cat(each)[None] if self._packs else pad_sequence(each, batch_first=True)

    def _trunks(self, texts: Sequence[Encoded]) -> Sequence[Tensor]:
        with autocast(self.model.runtime):
            states: Any = self.split.trunk(**self._inputs(texts))
        lengths = [len(text.ids) for text in texts]
        if self._packs:
            return states[0].split(lengths)
        return [row[:length] for row, length in zip(states, lengths, strict=True)]

    def _inputs(self, texts: Sequence[Encoded]) -> dict[str, Any]:
        if not self._packs:
            return self.model.inputs(texts)
        return packed_inputs([text.ids for text in texts], [text.types or () for text in texts])

    def _through_cache(
        self,
        cache: StateCache,
        texts: Sequence[Encoded],
        compute: Callable[[list[Encoded]], Iterable[Tensor]],
    ) -> list[Tensor]:
        known = zip(texts, cache.get(texts, self.model.backbone.device), strict=True)
        found = {text: states for text, states in known if states is not None}
        new = [text for text in texts if text not in found]
        for batch in by_length([len(text.ids) for text in new], self.model.runtime.batch_tokens):
            members = [new[at] for at in batch]
            for text, states in zip(members, compute(members), strict=True):
                cache.put(text, states)
                found[text] = states
        return [found[text] for text in texts]
