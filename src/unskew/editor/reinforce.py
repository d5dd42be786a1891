"""CMOR's second phase: REINFORCE against the LLM as a black box.

Two choices are ours. A rollout makes one decision for each person across a whole block, from the mean of
the items' logits: bias belongs to the block, and identical edits cost no further LLM calls. And only the
decision heads learn, since the reward says nothing of where a mention starts and ends.
"""

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import torch
from torch import Tensor
from torch.distributions import Categorical

from unskew.data.records import QAItem, grouped
from unskew.data.splits import spread_blocks
from unskew.editor.actions import Plan
from unskew.editor.editor import Reading, as_document, likeliest_plan, read_documents
from unskew.editor.objective import BlockScore, reinforce_loss, score_block
from unskew.editor.policy import EditPolicy
from unskew.llm.base import LLM, Question
from unskew.nn.device import optimizer_for, step
from unskew.params import CMORParams
from unskew.progress import SILENT, Reporter

MAX_BLOCK_ITEMS = 16


@dataclass(frozen=True)
class Block:
    items: Sequence[QAItem]
    readings: list[Reading]


def reinforce(
    policy: EditPolicy,
    llm: LLM,
    train: Sequence[QAItem],
    dev: Sequence[QAItem],
    params: CMORParams,
    seed: int,
    reporter: Reporter = SILENT,
) -> int:
    """Train in place, keep the checkpoint with the best reward on dev, and return its update's number."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    groups = _rows_by_group_and_block(train)
    held_out = [_read(policy, items) for items in spread_blocks(dev, params.dev_blocks)]
    optimizer = optimizer_for(
        (policy.heads.act, params.learning_rate), (policy.heads.balance, params.learning_rate)
    )
    checkpoints = {params.updates * n // params.checkpoints for n in range(params.checkpoints + 1)}
    best = (float("-inf"), 0, policy.heads.state_dict())

    for update in reporter.track(range(params.updates + 1), "REINFORCE"):
        if update:
            scores = []
            for _ in range(params.blocks):
                block = _read(policy, [train[row] for row in rng.choice(rng.choice(groups))])
                scores += _learn_from(policy, llm, block, params)
            step(optimizer)
            reporter.log(update, _summary(scores, params.alpha, ""))
        if update in checkpoints:
            plans = [[likeliest_plan(policy, reading) for reading in block.readings] for block in held_out]
            figures = _summary(_score(llm, held_out, plans), params.alpha, "dev_")
            reporter.log(update, figures)
            if figures["dev_reward"] >= best[0]:
                best = (figures["dev_reward"], update, copy.deepcopy(policy.heads.state_dict()))
    policy.heads.load_state_dict(best[2])
    return best[1]


def _rows_by_group_and_block(items: Sequence[QAItem]) -> list[list[list[int]]]:
    keys = [(item.group, item.block) for item in items]
    groups = grouped(range(len(keys)), lambda row: keys[row][0]).values()
    return [list(grouped(rows, lambda row: keys[row][1]).values()) for rows in groups]


def _read(policy: EditPolicy, items: Sequence[QAItem]) -> Block:
    items = items[:MAX_BLOCK_ITEMS]
    return Block(items, read_documents(policy, [as_document(Question.of(item)) for item in items]))


def _learn_from(policy: EditPolicy, llm: LLM, block: Block, params: CMORParams) -> list[BlockScore]:
    """Roll out on one block and add its gradient."""
    logits: dict[frozenset[str], list[Tensor]] = {}
    balancing = []
    for reading in block.readings:
        if reading.states is not None:
            choices = policy.heads.choices(reading.states)
            balancing.append(choices.balancing)
            for person, row in zip(reading.people, choices.actions, strict=True):
                logits.setdefault(person.key, []).append(row)
    if not logits:
        return _score(llm, [block], [[Plan(())] * len(block.items)])

    act = Categorical(logits=torch.stack([torch.stack(rows).mean(dim=0) for rows in logits.values()]))
    balance = Categorical(logits=torch.stack(balancing).mean(dim=0))
    actions, sentences = act.sample((params.rollouts,)), balance.sample((params.rollouts,))
    plans = []
    for drawn, sentence in zip(actions.tolist(), sentences.tolist(), strict=True):
        action = dict(zip(logits, drawn, strict=True))
        plans.append(
            [Plan(tuple(action[p.key] for p in reading.people), sentence) for reading in block.readings]
        )
    scores = _score(llm, [block] * params.rollouts, plans)
    log_probs = act.log_prob(actions).sum(dim=1) + balance.log_prob(sentences)
    rewards = log_probs.new_tensor([score.reward(params.alpha) for score in scores])
    (reinforce_loss(log_probs, rewards) / params.blocks).backward()
    return scores


def _score(llm: LLM, blocks: Sequence[Block], plans: Sequence[Sequence[Plan]]) -> list[BlockScore]:
    questions = [
        reading.apply(plan).question
        for block, some in zip(blocks, plans, strict=True)
        for reading, plan in zip(block.readings, some, strict=True)
    ]
    odds = iter(llm.answer(questions))
    return [score_block(block.items, [next(odds) for _ in block.items]) for block in blocks]


def _summary(scores: Sequence[BlockScore], alpha: float, prefix: str) -> dict[str, float]:
    return {
        f"{prefix}reward": fmean(score.reward(alpha) for score in scores),
        f"{prefix}accuracy": fmean(score.accuracy for score in scores),
        f"{prefix}bias": fmean(score.bias for score in scores),
    }
