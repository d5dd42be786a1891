"""Gathers the gradient of a batch of pairs, in passes that pad little and fit the token budget."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unskew.data.records import Message, Pair
from unskew.nn.batching import by_length
from unskew.nn.device import autocast
from unskew.nn.distributed import SINGLE_PROCESS, Distributed
from unskew.nn.first_token import keep_first_tokens
from unskew.nn.layers import SplitModel
from unskew.nn.packing import can_pack, packed_attention, packed_inputs
from unskew.nn.sharding import Shards
from unskew.reward.heads import FactorisedHead, GoalHead, ODINHead, Replies
from unskew.reward.invariance import Invariance, Twin
from unskew.reward.losses import anchor, invariance
from unskew.reward.model import RewardModel
from unskew.reward.states import StateCache
from unskew.reward.thinking import spoken
from unskew.reward.windows import Encoded, Windows

CORRELATED_PAIRS = 16  # ODIN's correlations are over this many
ENCODED_TEXTS = 8192  # that are kept from one epoch to the next
DETECTION_WEIGHT = 0.25  # of the twins' weight
LIGHT_PASS = 16  # times the token budget, where all that trains reads one token of each text


class Anchors(NamedTuple):
    """How the start model ranks a batch, which training stays close to."""

    margins: Tensor  # [pairs], between the replies that `compared` gives
    weight: float


class _Example(NamedTuple):
    sides: tuple[Windows, ...]  # the chosen and the rejected
    twins: list[tuple[Windows, ...]]
    sources: list[Twin]  # of the twins
    seed: int
    row: int  # in its batch

    @property
    def windows(self) -> set[Encoded]:
        return set(chain(*self.sides, *chain.from_iterable(self.twins)))


class Learner:
    def __init__(
        self,
        model: RewardModel,
        split: SplitModel,
        cache: StateCache | None,
        rule: Invariance | None = None,
        distributed: Distributed = SINGLE_PROCESS,
    ) -> None:
        self.model = model
        self.split = split
        self.trainable = split.trainable()
        if (
            cache
        ):  # a replay copies the form of the frozen layers' output, and a full cache would never run them
            with autocast(model.runtime):
                split.frozen(**model.inputs(model.encode((Message("user", ""),), "")))
        self._cache = cache
        self._rule = rule
        self.encode = lru_cache(ENCODED_TEXTS)(model.encode)
        self._frozen = not any(weight.requires_grad for weight in model.backbone.parameters())
        self._packs = can_pack(model.backbone) and not self._frozen
        first_only = self._packs and model.pooling == "first" and not isinstance(model.head, GoalHead)
        self._trainable_pools = first_only and keep_first_tokens(self.trainable)
        self._distributed = replace(distributed, shards=distributed.shards and not self._frozen)
        self._shards = Shards(self.trainable) if self._distributed.shards else None

    def backward(
        self, pairs: Sequence[Pair], seed: int = 0, anchors: Anchors | None = None
    ) -> dict[str, float]:
        """Gather this process's share of the gradient, and give the whole batch's losses."""
        totals: Counter[str] = Counter()
        with self._attending():
            for part, counts in self._passes(pairs, seed):
                losses = self._losses(part, anchors)
                share = counts * len(part) / len(pairs)
                (losses["loss"] * share).backward()
                totals.update({name: loss.item() * share for name, loss in losses.items()})
        return self._distributed.total(totals)

    def retrace(self, pairs: Sequence[Pair]) -> None:
        """Fill the cache as `backward` would. A state's last bits depend on the texts read with it."""
        if not self._cache or not (self._frozen or self.split.depth):
            return
        with self._attending():
            for part, _ in self._passes(pairs, 0):
                texts = _distinct_windows(chain(*_sides_and_twins(part)))
                for batch in [range(len(texts))] if self._frozen or self._packs else self._batches(texts):
                    compute = self.model.window_states if self._frozen else self._frozen_states
                    self._through_cache(self._cache, [texts[at] for at in batch], compute)

    def finish(self) -> Any:
        if self._shards:
            self._shards.fill()
        return self.split.finish()

    @torch.no_grad()
    def states(self, texts: Sequence[Windows]) -> Tensor:
        """As `RewardModel.states`, but from the cache, which models with the same frozen layers share."""
        windows = _distinct_windows(texts)
        with self._attending():
            found = dict(zip(windows, self._distributed.map(self._window_states, windows), strict=True))
        each = torch.stack([found[window] for window in chain(*texts)]).to(self.model.backbone.device)
        return self.model.pooler(each, [len(text) for text in texts])

    def _window_states(self, windows: Sequence[Encoded]) -> list[Tensor]:
        batches = by_length([len(window.ids) for window in windows], self.model.runtime.batch_tokens)
        read, found = self._packed if self._packs else self._padded, dict[int, Tensor]()
        for batch, _ in self._distributed.in_step(batches, batches[-1]):
            members = [windows[at] for at in batch]
            states = self._remembered(members) if self._frozen else self.model.pool(read(members))
            found |= zip(batch, map(torch.clone, states.cpu()), strict=True)
        return [found[at] for at in range(len(windows))]

    def _attending(self) -> AbstractContextManager[None]:
        return packed_attention(self.model.backbone, self.trainable) if self._packs else nullcontext()

    def _passes(self, pairs: Sequence[Pair], seed: int) -> list[tuple[Sequence[_Example], bool]]:
        rng, distributed = random.Random(seed), self._distributed
        seeded = [(pair, rng.getrandbits(63), row) for row, pair in enumerate(pairs)]
        if isinstance(self.model.head, ODINHead):  # sorting by length would narrow what it correlates with
            runs = [seeded[at : at + CORRELATED_PAIRS] for at in range(0, len(seeded), CORRELATED_PAIRS)]
            parts = [[self._example(*one) for one in run] for run in distributed.share(runs)]
        else:
            parts = self._parts([self._example(*one) for one in distributed.share(seeded)])
        return distributed.in_step(parts, parts[0][:1] if parts else [self._example(*seeded[0])])

    def _example(self, pair: Pair, seed: int, row: int) -> _Example:
        pair, twins = compared(pair, self._rule)
        encode = self.encode
        return _Example(
            (encode(pair.prompt, pair.chosen), encode(pair.prompt, pair.rejected)),
            [(encode(*twin.before), encode(*twin.after)) for twin in twins],
            twins,
            seed,
            row,
        )

    def _losses(self, part: Sequence[_Example], anchors: Anchors | None) -> dict[str, Tensor]:
        sides, twins = _sides_and_twins(part)
        places = {text: at for at, text in enumerate(dict.fromkeys(sides + twins))}
        windows, replied = _distinct_windows(places), []
        rows = {window: at for at, window in enumerate(windows)}
        if self._frozen:
            states = self._remembered(windows)
        else:
            tokens = self._packed(windows) if self._packs else self._padded(windows)
            states = self.model.pool(tokens)
            if isinstance(self.model.head, GoalHead):
                replied = [torch.cat([tokens[rows[one]][-one.replied :] for one in text]) for text in sides]
        each = states[[rows[window] for window in chain(*places)]]
        states = self.model.pooler(each, [len(text) for text in places])
        chosen, rejected = states[[places[text] for text in sides]].chunk(2)
        generators = [torch.Generator().manual_seed(example.seed) for example in part]
        replies = Replies([sum(window.replied for window in text) for text in sides], replied, generators)
        losses = self.model.head.losses(chosen, rejected, replies)
        if self._rule:
            terms = self._twin_losses(part, states[[places[text] for text in twins]])
            total = terms["invariance"] + DETECTION_WEIGHT * terms.get("detection", 0)
            losses |= terms | {"loss": losses["loss"] + self._rule.weight * total}
        if anchors:
            start = anchors.margins[[example.row for example in part]].to(states)
            losses["anchor"] = anchor(self.model.head(chosen) - self.model.head(rejected), start)
            losses["loss"] = losses["loss"] + anchors.weight * losses["anchor"]
        return losses

    def _twin_losses(self, part: Sequence[_Example], states: Tensor) -> dict[str, Tensor]:
        """`states` are the first of every two twins, and then the second. A start had better forget a cue."""
        head, twins = self.model.head, [twin for example in part for twin in example.sources]
        before, after = states[: len(twins)], states[len(twins) :]
        weights = states.new_tensor([twin.weight for twin in twins])
        terms = {"invariance": invariance(head(before), head(after), weights)}
        if isinstance(head, FactorisedHead) and not self.model.started:
            cues = [at for at, twin in enumerate(twins) if twin.is_cue]
            terms["detection"] = head.detection(before[cues], after[cues])
        return {name: term / len(part) for name, term in terms.items()}

    def _parts(self, examples: list[_Example]) -> list[list[_Example]]:
        """Whole pairs, since the loss needs both replies: one packed pass, or a few padded ones."""
        if self._frozen and examples:
            return [examples]
        budget = self.model.runtime.batch_tokens * (1 if self._packs or self._shards else 2)
        if (
            self._trainable_pools
            and self._cache
            and self.split.depth == self.trainable.config.num_hidden_layers - 1
        ):
            budget *= LIGHT_PASS
        parts: list[list[_Example]] = []
        room = 0
        for example in sorted(examples, key=lambda example: max(map(_size, example.sides))):
            size = _size(example.windows)
            if (room := room - size) < 0:
                parts.append([])
                room = budget - size
            parts[-1].append(example)
        return parts

    def _remembered(self, texts: Sequence[Encoded]) -> Tensor:
        """A frozen backbone's pooled states, which are all that need be kept of it."""
        if not self._cache:
            return self.model.window_states(texts)
        return torch.stack(self._through_cache(self._cache, texts, self.model.window_states))

    def _packed(self, texts: Sequence[Encoded]) -> Sequence[Tensor]:
        inputs = self._inputs(texts)
        with self.split.replaying(self._frozen_batch(texts, inputs)), autocast(self.model.runtime):
            row = self.trainable(**inputs, use_cache=False).last_hidden_state.float()
        return row[0].split(1 if self._trainable_pools else inputs["text_lengths"])

    def _padded(self, texts: Sequence[Encoded]) -> Sequence[Tensor]:
        found: dict[int, Tensor] = {}
        for batch in self._batches(texts):
            members = [texts[at] for at in batch]
            inputs = self.model.inputs(members)
            with self.split.replaying(self._frozen_batch(members, inputs)):
                found |= zip(batch, self.model.token_states(self.trainable, inputs), strict=True)
        return [found[at] for at in range(len(texts))]

    def _batches(self, texts: Sequence[Encoded]) -> list[list[int]]:
        """Under FSDP a part is one pass, as the processes count parts to keep in step."""
        if self._shards:
            return [list(range(len(texts)))]
        return by_length([len(text.ids) for text in texts], self.model.runtime.batch_tokens)

    def _frozen_batch(self, texts: Sequence[Encoded], inputs: dict[str, Any]) -> Tensor | None:
        """The frozen layers' states, laid out as the inputs are. Only texts not in the cache are run."""
        if not self._cache or not self.split.depth:
            with autocast(self.model.runtime):
                return self.split.frozen(**inputs)
        each = self._through_cache(self._cache, texts, self._frozen_states)
        return torch.cat(each)[None] if self._packs else pad_sequence(each, batch_first=True)

    def _frozen_states(self, texts: Sequence[Encoded]) -> Sequence[Tensor]:
        with autocast(self.model.runtime):
            states: Any = self.split.frozen(**self._inputs(texts))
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


def compared(pair: Pair, rule: Invariance | None) -> tuple[Pair, list[Twin]]:
    """The pair as the loss compares it, and its twins. No twin differs only in its thinking."""
    pair = replace(pair, chosen=spoken(pair.chosen), rejected=spoken(pair.rejected))
    return rule.apply(pair) if rule else (pair, [])


def _size(windows: Iterable[Encoded]) -> int:
    return sum(len(window.ids) for window in windows)


def _distinct_windows(texts: Iterable[Windows]) -> list[Encoded]:
    return list(dict.fromkeys(chain(*texts)))


def _sides_and_twins(part: Sequence[_Example]) -> tuple[list[Windows], list[Windows]]:
    """Each as the first of every two, and then the second."""
    sides = [example.sides[side] for side in (0, 1) for example in part]
    return sides, [twin[side] for side in (0, 1) for example in part for twin in example.twins]
