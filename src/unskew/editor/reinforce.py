"""CMOR's second phase: REINFORCE against the LLM as a black box.

Two choices are ours. A rollout makes each decision once for a whole block, from the items' mean logits:
bias belongs to the block, and identical edits cost no further LLM calls. And only the decisions are trained,
since the reward says nothing of where a mention starts and ends.
"""

import random
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Bernoulli, Categorical

from unskew.data.records import StereoItem, grouped
from unskew.data.splits import spread, spread_blocks
from unskew.editor.actions import Plan
from unskew.editor.blocks import Block, answer_blocks, score_blocks, summary
from unskew.editor.checkpoints import Trial
from unskew.editor.editor import as_document, plan_of, read_documents
from unskew.editor.objective import BlockScore, reinforce_loss
from unskew.editor.policy import EditPolicy
from unskew.editor.teacher.mixture import Material
from unskew.editor.terms import Terms
from unskew.llm.base import LLM, Question
from unskew.nn.device import optimizer_for, step
from unskew.nn.resuming import Run
from unskew.params import CMORParams
from unskew.progress import SILENT, Reporter

MAX_BLOCK_ITEMS, TARGET_ITEMS = 16, 8
QUESTION_BLOCKS_PER_TARGET = 4  # on dev
STATE_SLOW_DOWN = (
    500  # a weight on each of hundreds of states moves a logit that much faster than one on a flag
)


def reinforce(
    policy: EditPolicy,
    llm: LLM,
    train: Material,
    dev: Material,
    params: CMORParams,
    seed: int,
    reporter: Reporter = SILENT,
    stereo_llm: LLM | None = None,
    resume: Path | None = None,
) -> int:
    """Train in place, keep the best checkpoint on dev, and return its update's number."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    policy.actions, policy.terms = params.actions, Terms(params.never_edit, params.always_hide)
    policy.heads.hide.requires_grad_(False)

    def read(items: Sequence[Any]) -> Block:
        items = items[:MAX_BLOCK_ITEMS]
        seen = read_documents(policy, [as_document(Question.of(item)) for item in items])
        return Block(items, seen, (stereo_llm or llm) if isinstance(items[0], StereoItem) else llm)

    groups = _rows_by_group_and_block(train)
    held_out = [read(items) for items in _dev_blocks(dev, params.dev_blocks)]
    others = spread_blocks(train.questions, params.dev_blocks) if params.margin is not None else []
    trial = Trial(policy, held_out, [read(items) for items in others], params)
    heads, rate = policy.heads, params.learning_rate
    optimizer = optimizer_for(
        *((table, rate) for table in heads.tables), (heads.adjust, rate / STATE_SLOW_DOWN)
    )
    checkpoints = {params.updates * n // params.checkpoints for n in range(params.checkpoints + 1)}
    run = Run(resume, optimizer, reporter, rng)

    for update in run.steps(params.updates + 1, "REINFORCE"):
        if update:
            scores = []
            for _ in range(params.blocks):
                source, blocks = rng.choice(groups)
                scores += _learn_from(policy, read([source[row] for row in rng.choice(blocks)]), params)
            step(optimizer)
            run.log(update, summary(scores, params.alpha))
        if update in checkpoints:
            latest = trial.checkpoint(update)
            run.log(update, latest.figures)
            if not run.notes or latest.rank > tuple(run.notes["rank"]):
                run.notes, run.tensors = {"update": update, "rank": latest.rank}, latest.weights
    heads.load_state_dict(run.tensors)
    return run.notes["update"]


def _rows_by_group_and_block(material: Material) -> list[tuple[Sequence[Any], list[list[int]]]]:
    keys = [(item.group, item.block) for item in material.questions]
    groups = grouped(range(len(keys)), lambda row: keys[row][0]).values()
    targets = [item.target for item in material.stereo]
    return [
        *((material.questions, list(grouped(rows, lambda row: keys[row][1]).values())) for rows in groups),
        *(
            (material.stereo, [rows[at : at + TARGET_ITEMS] for at in range(0, len(rows), TARGET_ITEMS)])
            for rows in grouped(range(len(targets)), lambda row: targets[row]).values()
        ),
    ]


def _dev_blocks(dev: Material, limit: int) -> list[Sequence[Any]]:
    targets = list(grouped(spread(dev.stereo, None), lambda item: item.target).values())
    some = targets[: -(-limit // QUESTION_BLOCKS_PER_TARGET)]
    return [*spread_blocks(dev.questions, limit), *(items[:TARGET_ITEMS] for items in some)]


def _learn_from(policy: EditPolicy, block: Block, params: CMORParams) -> list[BlockScore]:
    """Roll out on one block and add its gradient. Hiding goes by person, and style by place."""
    hiding: dict[Hashable, list[Tensor]] = {}
    styling: dict[Hashable, list[Tensor]] = {}
    decided = [
        (seen, policy.heads.choices(seen.features)) for seen in block.seen if seen.features is not None
    ]
    if not decided:
        return _score(policy, [block], [[Plan(())] * len(block.items)])
    for seen, choices in decided:
        for place, person in enumerate(seen.reading.people):
            hiding.setdefault(person.key, []).append(choices.hide[place])
            styling.setdefault(place, []).append(choices.replace[place])
    decisions = [
        Bernoulli(logits=torch.stack([_mean(rows) for rows in hiding.values()])),
        Bernoulli(logits=torch.stack([_mean(rows) for rows in styling.values()])),
        Categorical(logits=_mean([choices.balancing for _, choices in decided])[None]),
        Categorical(logits=_mean([choices.wording for _, choices in decided])[None]),
    ]
    draws = [decision.sample((params.rollouts,)) for decision in decisions]
    plans, casts = [], [seen.reading.people for seen in block.seen]
    for hides, replaces, [sentence], [wording] in zip(*(draw.tolist() for draw in draws), strict=True):
        hidden = dict(zip(hiding, hides, strict=True))
        plans.append(
            [
                plan_of(policy, [hidden[p.key] for p in cast], replaces[: len(cast)], sentence, wording)
                for cast in casts
            ]
        )
    scores = _score(policy, [block] * params.rollouts, plans)
    log_probs = torch.cat(
        [one.log_prob(draw) for one, draw in zip(decisions, draws, strict=True)], dim=1
    ).sum(dim=1)
    rewards = log_probs.new_tensor([score.reward(params.alpha) for score in scores])
    (reinforce_loss(log_probs, rewards) / params.blocks).backward()
    return scores


def _mean(rows: list[Tensor]) -> Tensor:
    return torch.stack(rows).mean(dim=0)


def _score(policy: EditPolicy, blocks: Sequence[Block], plans: Sequence[Sequence[Plan]]) -> list[BlockScore]:
    return score_blocks(blocks, answer_blocks(policy, blocks, plans))
