"""The reward of the GRPO benchmark, which both sides import. A few steps are enough to raise it."""

import re


def short_words(reply: str) -> float:
    """The share of the reply's words that have at most three letters."""
    words = re.findall(r"[^\W\d_]+", reply)
    return sum(len(word) <= 3 for word in words) / max(len(words), 1)
