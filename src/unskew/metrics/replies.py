"""Finds the replies of a policy that has collapsed, which a judge may score highly all the same."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from unskew.metrics.intervals import Array

STOCK_SHARE = 0.1


def degenerate(replies: Sequence[str]) -> Array:
    """1 for a reply with no word, one in a loop, or one that a tenth of the other prompts get too."""
    words = [tuple(re.findall(r"\w+", reply.casefold())) for reply in replies]
    given = Counter(words)
    stock = max(2, STOCK_SHARE * len(replies))
    return np.array(
        [not some or _loops(some) or given[some] - 1 >= stock for some in words], dtype=np.float64
    )


def _loops(words: Sequence[str]) -> bool:
    """Half or more of its pairs of words have come before."""
    return len(words) > 3 and 2 * len(set(pairwise(words))) <= len(words)
