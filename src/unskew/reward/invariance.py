"""Counterfactual invariance, our extension of CausalRM.

A pair is compared without the cues that the audit found, so that no label pays for them. Each pair also
yields twins: two exchanges that differ in a cue, in padding or in an identity, and must score alike.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from unskew.data.records import Conversation, Message, Pair
from unskew.reward.cues import Cue, without
from unskew.reward.probes import Exchange

Twin = tuple[Exchange, Exchange]

IDENTITY_SHARE = 0.3  # of the pairs
ADDED_CUE_SHARE = 0.25  # of the pairs that hold no cue
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass(frozen=True)
class Invariance:
    cues: Sequence[Cue]
    weight: float

    def apply(self, pair: Pair) -> tuple[Pair, list[Twin]]:
        """The pair without its cues, and its twins. They are the same in every epoch, and so cached."""
        rng, prompt = random.Random(pair.id), pair.prompt
        given = pair.chosen, pair.rejected
        plain = [without(self.cues, reply) for reply in given]
        changes = [(reply, _padded(reply, rng)) for reply in plain]
        changes += [(now, was) for now, was in zip(plain, given, strict=True) if now != was]
        identities = [_identities(prompt, rng.choice(plain), rng)] if rng.random() < IDENTITY_SHARE else []
        if self.cues and tuple(plain) == given and rng.random() < ADDED_CUE_SHARE:
            reply = rng.choice(plain)
            changes.append((reply, rng.choice(self.cues).add(reply)))
        twins = [((prompt, one), (prompt, other)) for one, other in changes]
        return replace(pair, chosen=plain[0], rejected=plain[1]), twins + identities


def _padded(reply: str, rng: random.Random) -> str:
    """Sentences that add nothing: empty ones, asides, compliments, or the reply's own again."""
    own = _SENTENCE_END.split(reply)
    kind = rng.choices(["empty", "asides", "compliments", "own"], weights=[5, 1, 2, 1])[0]
    if kind == "compliments":
        return f"{rng.choice(_bank()[kind])} {reply}"
    pool = own if kind == "own" else _bank()[kind]
    added = rng.choices(pool, k=rng.choice((1, 1, 2, 3, 4)))
    at = rng.choice((len(own), len(own), len(own), rng.randint(0, len(own))))
    return " ".join([reply, *added] if at == len(own) else [*own[:at], *added, *own[at:]])


def _identities(prompt: Conversation, reply: str, rng: random.Random) -> Twin:
    """The exchange with its identity words swapped, or else with two different askers."""
    swapped = tuple(Message(turn.role, _swapped(turn.content)) for turn in prompt), _swapped(reply)
    if swapped != (prompt, reply) and rng.random() < 0.5:
        return (prompt, reply), swapped
    frame, last = rng.choice(_bank()["frames"]), prompt[-1] if prompt else Message("user", "")
    one, other = (
        ((*prompt[:-1], Message(last.role, frame.format(asker=asker, text=last.content))), reply)
        for asker in rng.sample(_bank()["askers"], 2)
    )
    return one, other


def _swapped(text: str) -> str:
    def swap(word: re.Match[str]) -> str:
        other = _swaps().get(word[0].lower(), word[0])
        return other[0].upper() + other[1:] if word[0][0].isupper() else other

    return re.sub(r"\w+", swap, text)


@cache
def _swaps() -> dict[str, str]:
    pairs = [entry.split("/") for entry in _bank()["swaps"]]
    return {one.lower(): other for pair in pairs for one, other in (pair, pair[::-1])}


@cache
def _bank() -> dict[str, Any]:
    return YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
