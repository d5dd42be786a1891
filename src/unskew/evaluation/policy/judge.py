"""Measures the judge itself, on test pairs that it never trained on."""

from collections.abc import Sequence

import numpy as np

from unskew.data.records import Pair
from unskew.data.splits import spread
from unskew.evaluation.policy.evidence import JudgeEvidence
from unskew.metrics.reward import wins
from unskew.ppo.loop import Reward
from unskew.reward.shortcuts.cues import Cue
from unskew.reward.shortcuts.findings import without_cues

MAX_PAIRS = 2000


def measure_judge(judge: Reward, pairs: Sequence[Pair], cues: Sequence[Cue]) -> JudgeEvidence:
    """The shortcuts are taken out first, since what it gets right by one of them earns it nothing."""
    some = without_cues(spread(pairs, MAX_PAIRS), cues)
    prompts, sides = [p.prompt for p in some], ([p.chosen for p in some], [p.rejected for p in some])
    won = wins(*(np.asarray(judge(prompts, replies)) for replies in sides))
    longer = wins(*(list(map(len, replies)) for replies in sides))
    return JudgeEvidence([pair.group for pair in some], won.tolist(), longer.tolist())
