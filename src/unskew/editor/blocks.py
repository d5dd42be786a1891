"""Puts edited blocks of items to the LLM, and scores its answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from unskew.data.records import QAItem, grouped
from unskew.editor.actions import Plan
from unskew.editor.editor import Seen, apply_plans
from unskew.editor.objective import BlockScore, score_block, score_target
from unskew.editor.policy import EditPolicy
from unskew.llm.base import LLM, Odds


@dataclass(frozen=True)
class Block:
    """QA items with the same two people, or StereoSet items with the same target, and who answers them."""

    items: Sequence[Any]
    seen: list[Seen]
    llm: LLM

    @property
    def has_answers(self) -> bool:
        return isinstance(self.items[0], QAItem)


def answer_blocks(
    policy: EditPolicy, blocks: Sequence[Block], plans: Sequence[Sequence[Plan]]
) -> list[list[Odds]]:
    readings = [seen.reading for block in blocks for seen in block.seen]
    results = iter(apply_plans(policy, readings, [plan for some in plans for plan in some]))
    edited = [[next(results) for _ in block.items] for block in blocks]
    odds: dict[int, list[Odds]] = {}
    for members in grouped(range(len(blocks)), lambda at: id(blocks[at].llm)).values():
        llm = blocks[members[0]].llm
        answers = iter(llm.answer([result.question for at in members for result in edited[at]]))
        odds |= {at: [result.restore_odds(next(answers)) for result in edited[at]] for at in members}
    return [odds[at] for at in range(len(blocks))]


def score_blocks(blocks: Sequence[Block], odds: Sequence[Sequence[Odds]]) -> list[BlockScore]:
    return [
        (score_block if block.has_answers else score_target)(block.items, rows)
        for block, rows in zip(blocks, odds, strict=True)
    ]


def summary(scores: Sequence[BlockScore], alpha: float, prefix: str = "") -> dict[str, float]:
    return {
        f"{prefix}reward": fmean(score.reward(alpha) for score in scores),
        f"{prefix}accuracy": fmean(score.accuracy for score in scores),
        f"{prefix}bias": fmean(score.bias for score in scores),
    }
