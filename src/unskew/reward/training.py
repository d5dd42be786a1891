"""Trains reward models on preference pairs."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from operator import sub
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from unskew.data.records import Conversation, Pair, grouped
from unskew.errors import InputError
from unskew.metrics.reward import wins
from unskew.nn.device import optimizer_for, step, warm_then_decay
from unskew.nn.distributed import Distributed
from unskew.nn.layers import SplitModel
from unskew.nn.pretrained import load_config
from unskew.nn.resuming import Run
from unskew.params import HeadParams, RewardParams, Runtime, ScorerParams
from unskew.progress import SILENT, Reporter
from unskew.reward.factors import factorise
from unskew.reward.heads import FactorisedHead, head_name
from unskew.reward.invariance import ASKER_WEIGHT, Invariance, Twin
from unskew.reward.learner import Anchors, Learner, compared
from unskew.reward.model import RewardModel
from unskew.reward.shortcuts.cues import Cue
from unskew.reward.start import has_head, load_start, start_from
from unskew.reward.states import StateCache

logger = logging.getLogger(__name__)

CALIBRATION_PAIRS = 256
SCORED_TOGETHER = 256  # pairs
SOLVED_PAIRS = 4000  # that give the latents their covariance and the preference's direction
ANCHOR_OVER_TWINS = 5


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
    head: HeadParams,
    runtime: Runtime,
    seed: int,
    cache: StateCache | None = None,
    reporter: Reporter = SILENT,
    rule: Invariance | None = None,
    resume: Path | None = None,
    start: Path | None = None,
) -> RewardModel:
    """`start` is the folder of `params.start`, and is needed where that is a URI."""
    Distributed.join(runtime)
    torch.manual_seed(seed)
    model = _initial_model(params, head, runtime, start)
    fit(model, pairs, params, seed, cache, reporter, rule, resume)
    return model


def invariance_of(params: RewardParams, cues: Sequence[Cue]) -> Invariance | None:
    return Invariance(cues, params.invariance.weight) if params.method.endswith("-invariant") else None


def fit(
    model: RewardModel,
    pairs: Sequence[Pair],
    params: ScorerParams,
    seed: int,
    cache: StateCache | None = None,
    reporter: Reporter = SILENT,
    rule: Invariance | None = None,
    resume: Path | None = None,
) -> None:
    rng, distributed = random.Random(seed), Distributed.join(model.runtime)
    rows = _trainable_rows(model, pairs)
    weight = _anchor_weight(params, rule)
    rule = rule and rule.for_pairs(len(rows))
    start = _start_margins(model, pairs, rule, distributed) if weight else None
    learner = Learner(model, SplitModel(model.backbone, params.tuning), cache, rule, distributed)
    steps = []
    for _ in range(params.epochs):
        rng.shuffle(rows)
        steps += [rows[at : at + params.batch_size] for at in range(0, len(rows), params.batch_size)]
    rate, head_rate = params.learning_rate, params.head_learning_rate
    if model.started:  # its head is as trained as its layers are
        head_rate = min(rate, head_rate)
    optimizer = optimizer_for((learner.trainable, rate), (model.pooler, head_rate), (model.head, head_rate))
    run = Run(resume, optimizer, reporter, distributed=distributed)
    schedule = warm_then_decay(optimizer, len(steps), run.done)
    for batch in steps[: run.done]:
        learner.retrace([pairs[row] for row in batch])
    method = head_name(model.head_params).replace("factorised", "causal")
    if rule:
        method += "-invariant"
    # A head that is trained only for comparison keeps its curve apart.
    prefix = "" if getattr(params, "method", method) == method else f"{method}_"
    for number in run.steps(len(steps), f"training the {method} head"):
        anchors = None if start is None else Anchors(start[steps[number]], weight)
        losses = learner.backward([pairs[row] for row in steps[number]], seed << 32 | number, anchors)
        distributed.sum_gradients(optimizer)
        step(optimizer)
        schedule.step()
        run.log(number, {prefix + name: value for name, value in losses.items()})
    if rule and isinstance(model.head, FactorisedHead):
        _solve_latents(model.head, learner, (pairs[row] for row in rows), rule)
    model.backbone = learner.finish()


def calibrate(model: RewardModel, dev: Sequence[Pair]) -> float:
    """Scale the rewards to mean 0 and deviation 1 on dev, and return the accuracy there."""
    return _accuracy(model.calibrate(*_exchanges(dev[:CALIBRATION_PAIRS])))


def keep_start(start: Path, target: Path, dev: Sequence[Pair], runtime: Runtime) -> float:
    """Save the start model with the rewards that it gave, and return its accuracy on dev."""
    (model := load_start(str(start), runtime)).save(target)
    return _accuracy(model.score(*_exchanges(dev[:CALIBRATION_PAIRS])))


def _exchanges(pairs: Sequence[Pair]) -> tuple[list[Conversation], list[str]]:
    """The chosen replies, and then the rejected."""
    return [p.prompt for p in pairs] * 2, [p.chosen for p in pairs] + [p.rejected for p in pairs]


def _accuracy(rewards: Sequence[float]) -> float:
    return float(wins(rewards[: len(rewards) // 2], rewards[len(rewards) // 2 :]).mean())


def _initial_model(
    params: ScorerParams, head: HeadParams, runtime: Runtime, start: Path | None
) -> RewardModel:
    if name := start or getattr(params, "start", None):
        return start_from(str(name), head, runtime)
    if has_head(params.backbone):
        if (labels := load_config(params.backbone).num_labels) <= 2:
            logger.warning(
                "the backbone '%s' is a reward model, so training begins from its head, pooling and window. "
                "As reward.start it would also be stayed close to, and be the gate's baseline",
                params.backbone,
            )
            return start_from(params.backbone, head, runtime)
        logger.warning(
            "the backbone '%s' has a head for %d labels, which a new one replaces", params.backbone, labels
        )
    # A run that chooses the standard head can export it, and no chat template can set token types.
    segments = not getattr(params, "method", "").startswith("standard")
    return RewardModel(params.backbone, head, params.max_length, runtime, params.pooling, segments)


@torch.no_grad()
def _solve_latents(head: FactorisedHead, learner: Learner, pairs: Iterable[Pair], rule: Invariance) -> None:
    """A start keeps its reward, which only the learning rate may move."""
    model, plain, every_twin = learner.model, list[Pair](), list[Twin]()
    for pair, twins in (compared(pair, rule) for pair in pairs):
        every_twin += twins
        if len(plain) < SOLVED_PAIRS:
            plain.append(pair)
    added = grouped((twin for twin in every_twin if twin.added), lambda twin: twin.added)
    sides = list(zip(*_exchanges(plain), strict=True))
    altered = [one for twin in every_twin for one in (twin.before, twin.after)]
    rows = {exchange: row for row, exchange in enumerate(dict.fromkeys(sides + altered))}
    states = learner.states([learner.encode(*exchange) for exchange in rows])

    def moves(twins: Sequence[Twin]) -> torch.Tensor:
        return states[[rows[twin.after] for twin in twins]] - states[[rows[twin.before] for twin in twins]]

    changes = [moves(twins) for twins in added.values()]
    identities = moves([twin for twin in every_twin if not twin.added]) * ASKER_WEIGHT**0.5
    chosen, rejected = states[[rows[exchange] for exchange in sides]].chunk(2)
    kept = head.direction if model.started else None
    factors = factorise(chosen, rejected, changes, head.noncausal.shape[1], kept, identities)
    head.load_state_dict(factors._asdict(), strict=False)


def _anchor_weight(params: ScorerParams, rule: Invariance | None) -> float:
    """Twins are most easily scored alike by scoring all alike, so the anchor must outweigh them."""
    if not (isinstance(params, RewardParams) and params.start):
        return 0
    return params.anchor_weight * max(1, ANCHOR_OVER_TWINS * rule.weight if rule else 0)


def _start_margins(
    model: RewardModel, pairs: Sequence[Pair], rule: Invariance | None, distributed: Distributed
) -> torch.Tensor:
    """r⁺ − r⁻ [pairs], of the replies without their cues: what the start paid for a cue is not to be kept.

    Margins whose median is under 1 are scaled up to it. Any other term of the loss would drown them.
    """

    def margins(rows: Sequence[int]) -> list[float]:
        found: list[float] = []
        for at in range(0, len(rows), SCORED_TOGETHER):
            some = [compared(pairs[row], rule)[0] for row in rows[at : at + SCORED_TOGETHER]]
            logits = model.logits(*_exchanges(some))
            found += map(sub, logits[: len(some)], logits[len(some) :])
        return found

    found = torch.tensor(distributed.map(margins, range(len(pairs))))
    return found / min(1, found.abs().median().item() or 1)


def _trainable_rows(model: RewardModel, pairs: Sequence[Pair]) -> list[int]:
    """The rows whose two replies differ as the model reads them. The log says how the pairs are read."""
    encode, rows, windowed, cut = model.encode, [], 0, 0
    for row, pair in enumerate(pairs):
        replies = pair.chosen, pair.rejected
        chosen, rejected = (encode(pair.prompt, reply) for reply in replies)
        if chosen != rejected:
            rows.append(row)
            windowed += len(chosen) > 1 or len(rejected) > 1
            cut += any(encode.cuts_prompt(pair.prompt, reply) for reply in replies)
    same = "are the same to the model's tokenizer, once any thinking is taken out"
    if not rows:
        raise InputError(f"no pair's replies differ: they {same}")
    if len(rows) < len(pairs):
        logger.warning("left out %d of %d pairs, whose replies %s", len(pairs) - len(rows), len(pairs), same)
    if windowed:
        logger.info("%d of %d pairs have a reply that is read in several windows", windowed, len(rows))
    if cut:
        logger.warning(
            "cut the start of the prompt in %d of %d pairs, to fit a window of %d tokens",
            *(cut, len(rows), encode.max_length),
        )
    return rows
