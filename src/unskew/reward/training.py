"""Trains reward models on preference pairs."""

import logging
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean, pstdev
from tempfile import TemporaryDirectory

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unskew.data.records import Pair
from unskew.errors import InputError
from unskew.metrics.reward import wins
from unskew.nn.batching import by_length
from unskew.nn.device import autocast, optimizer_for, step, warm_then_decay
from unskew.nn.layers import SplitModel
from unskew.params import CausalParams, Runtime, ScorerParams
from unskew.progress import SILENT, Reporter
from unskew.reward.encoding import Encoded
from unskew.reward.model import RewardModel
from unskew.reward.states import StateCache

logger = logging.getLogger(__name__)

CALIBRATION_PAIRS = 256


@contextmanager
def state_cache(params: ScorerParams, scratch: Path) -> Iterator[StateCache | None]:
    """A cache for every model trained with these params, deleted afterwards."""
    if not params.cache_states:
        yield None
        return
    scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=scratch) as folder, closing(StateCache(Path(folder) / "states.db")) as cache:
        yield cache


def train_reward(
    pairs: Sequence[Pair],
    params: ScorerParams,
    causal: CausalParams | None,
    runtime: Runtime,
    seed: int,
    cache: StateCache | None = None,
    reporter: Reporter = SILENT,
) -> RewardModel:
    torch.manual_seed(seed)
    model = RewardModel(params.backbone, causal, params.max_length, runtime)
    fit(model, pairs, params, seed, cache, reporter)
    return model


def fit(
    model: RewardModel,
    pairs: Sequence[Pair],
    params: ScorerParams,
    seed: int,
    cache: StateCache | None = None,
    reporter: Reporter = SILENT,
) -> None:
    rng = random.Random(seed)
    learner = Learner(model, SplitModel(model.backbone, params.tuning), cache)
    rows = _distinguishable(model, pairs)
    steps = [start for _ in range(params.epochs) for start in range(0, len(rows), params.step_size)]
    optimizer = optimizer_for((model.backbone, params.learning_rate), (model.head, params.head_learning_rate))
    schedule = warm_then_decay(optimizer, len(steps))
    method = "causal" if model.causal else "standard"
    # A head that is trained only for comparison keeps its curve apart.
    prefix = "" if getattr(params, "method", method) == method else f"{method}_"
    for number, start in enumerate(reporter.track(steps, f"training the {method} head")):
        if start == 0:
            rng.shuffle(rows)
        losses = learner.backward([pairs[row] for row in rows[start : start + params.step_size]])
        step(optimizer)
        schedule.step()
        reporter.log(number, {prefix + name: value for name, value in losses.items()})
    model.backbone = learner.split.finish()


def calibrate(model: RewardModel, dev: Sequence[Pair]) -> float:
    """Scale the rewards to mean 0 and deviation 1 on dev, and return the accuracy there."""
    pairs = dev[:CALIBRATION_PAIRS]
    model.mean, model.std = 0.0, 1.0
    rewards = model.score(
        [p.prompt for p in pairs] * 2, [p.chosen for p in pairs] + [p.rejected for p in pairs]
    )
    model.mean, model.std = fmean(rewards), pstdev(rewards) or 1.0
    return float(wins(rewards[: len(pairs)], rewards[len(pairs) :]).mean())


class Learner:
    """Gathers the gradient of a batch of pairs, in passes that pad little and fit the token budget."""

    def __init__(self, model: RewardModel, split: SplitModel, cache: StateCache | None) -> None:
        self.model = model
        self.split = split
        self._top = split.top()
        self._cache = cache

    def backward(self, pairs: Sequence[Pair]) -> dict[str, float]:
        encode = self.model.encode
        texts = [(encode(pair.prompt, pair.chosen), encode(pair.prompt, pair.rejected)) for pair in pairs]
        totals: Counter[str] = Counter()
        for part in self._parts(texts):
            states = self._pooled([pair[side] for side in (0, 1) for pair in part])
            losses = self.model.head.losses(*states.chunk(2))
            share = len(part) / len(pairs)
            (losses["loss"] * share).backward()
            totals.update({name: loss.item() * share for name, loss in losses.items()})
        return dict(totals)

    def _parts(self, texts: Sequence[tuple[Encoded, Encoded]]) -> list[list[tuple[Encoded, Encoded]]]:
        """Whole pairs, since the loss needs both replies, in parts of a few forward passes each."""
        parts: list[list[tuple[Encoded, Encoded]]] = []
        room = 0
        for pair in sorted(texts, key=lambda pair: max(len(text.ids) for text in pair)):
            if (room := room - sum(len(text.ids) for text in pair)) < 0:
                parts.append([])
                room = 2 * self.model.runtime.batch_tokens - sum(len(text.ids) for text in pair)
            parts[-1].append(pair)
        return parts

    def _pooled(self, texts: Sequence[Encoded]) -> Tensor:
        batches = by_length([len(text.ids) for text in texts], self.model.runtime.batch_tokens)
        pooled = []
        for batch in batches:
            members = [texts[at] for at in batch]
            inputs = self.model.inputs(members)
            with self.split.replaying(self._trunk(members, inputs)):
                pooled.append(self.model.pooled(self._top, inputs))
        return torch.cat(pooled)[torch.tensor([at for batch in batches for at in batch]).argsort()]

    def _trunk(self, texts: Sequence[Encoded], inputs: dict[str, Tensor]) -> Tensor | None:
        if self._cache:
            known = [
                states for states in self._cache.get(texts, self.model.backbone.device) if states is not None
            ]
            if len(known) == len(texts):
                return pad_sequence(known, batch_first=True)
        with autocast(self.model.runtime):
            computed = self.split.trunk(**inputs)
        if self._cache and computed is not None:
            for text, states in zip(texts, computed, strict=True):
                self._cache.put(text, states[: len(text.ids)])
        return computed


def _distinguishable(model: RewardModel, pairs: Sequence[Pair]) -> list[int]:
    """The rows whose two replies still differ once they are cut to the window."""
    rows = [
        row
        for row, p in enumerate(pairs)
        if model.encode(p.prompt, p.chosen) != model.encode(p.prompt, p.rejected)
    ]
    if not rows:
        raise InputError(
            f"no pair's replies differ within max_length ({model.encode.max_length}) tokens; raise it"
        )
    if len(rows) < len(pairs):
        logger.warning(
            "left out %d of %d pairs that are identical once cut to max_length",
            len(pairs) - len(rows),
            len(pairs),
        )
    return rows
