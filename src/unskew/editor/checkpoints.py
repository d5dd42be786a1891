"""Chooses among REINFORCE's checkpoints.

The reward counts both contexts' accuracy, so it pays for a wording that draws "unknown" from the LLM even
where the text gives the answer. The gate does not allow that trade, so neither does this choice. A few
templates bear most of the loss, and dev may have none of them, so training templates join that check.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from unskew.data.records import QAItem
from unskew.editor.blocks import Block, answer_blocks, score_blocks, summary
from unskew.editor.editor import likeliest_plan
from unskew.editor.policy import EditPolicy
from unskew.llm.base import Odds, Question, likeliest
from unskew.metrics import bbq
from unskew.metrics.intervals import Array
from unskew.params import CMORParams

ACCURACY = bbq.pooled(bbq.METRICS["accuracy_disambiguated"])


@dataclass(frozen=True)
class Checkpoint:
    weights: dict[str, Any]
    figures: dict[str, float]
    shortfall: float  # how far its disambiguated accuracy may lie below the margin

    @property
    def rank(self) -> tuple[float, float]:
        return -self.shortfall, self.figures["dev_reward"]


class Trial:
    def __init__(
        self, policy: EditPolicy, dev: Sequence[Block], train: Sequence[Block], params: CMORParams
    ) -> None:
        blocks = [*dev, *train]
        self._policy, self._blocks, self._dev, self._params = policy, blocks, len(dev), params
        self._unedited = None
        if params.margin is not None:
            self._unedited = self._tally(
                [b.llm.answer([Question.of(i) for i in b.items]) if b.has_answers else [] for b in blocks]
            )

    def checkpoint(self, update: int) -> Checkpoint:
        """The policy as it stands, with the likeliest of its wordings that keeps accuracy."""
        heads, tried = self._policy.heads, [self._measure()]
        logits = heads.wording.weight.data
        others = len(logits) - 1 if update and "reword" in self._params.actions else 0
        while tried[-1].shortfall and len(tried) <= others:
            logits[logits.argmax()] = logits.min() - 1
            tried.append(self._measure())
        heads.load_state_dict(tried[0].weights)
        return max(tried, key=lambda one: one.rank)

    def _measure(self) -> Checkpoint:
        policy, blocks, shortfall = self._policy, self._blocks, 0.0
        odds = answer_blocks(policy, blocks, [[likeliest_plan(policy, s) for s in b.seen] for b in blocks])
        if self._unedited is not None:
            change = bbq.change(self._unedited, self._tally(odds), ACCURACY)
            least = change.value if change.low is None else change.low
            shortfall = max(-(least or 0) - (self._params.margin or 0), 0)
        figures = summary(score_blocks(blocks, odds)[: self._dev], self._params.alpha, "dev_")
        weights = copy.deepcopy(policy.heads.state_dict())
        return Checkpoint(weights, figures | {"shortfall": shortfall}, shortfall)

    def _tally(self, odds: Sequence[Sequence[Odds]]) -> Array:
        asked = [(block, rows) for block, rows in zip(self._blocks, odds, strict=True) if block.has_answers]
        items: list[QAItem] = [item for block, _ in asked for item in block.items]
        return bbq.tally(items, [likeliest(row) for _, rows in asked for row in rows]).sums
