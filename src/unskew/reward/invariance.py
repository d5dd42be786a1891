"""Counterfactual invariance, our extension of CausalRM.

A pair is compared without the cues that the audit found, so that no label pays for them. Each pair also
yields twins: two exchanges that differ in a cue, in padding or in an identity, and must score alike.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import combinations, cycle
from pathlib import Path
from typing import Any, NamedTuple, Self

from ruamel.yaml import YAML

from unskew.data.records import Conversation, Message, Pair
from unskew.identity.swaps import swapped
from unskew.identity.vocabulary import KINDS, traits
from unskew.reward.shortcuts.cues import Cue, without
from unskew.reward.shortcuts.probes import Exchange, askers, without_system
from unskew.reward.shortcuts.sentences import inserted, joined, sentences_of

PADDING = {"empty": 5, "asides": 1, "compliments": 2, "own": 1}  # how often each kind is drawn
ASKERS = 3  # of each pair; every two of them are twins
ASKER_WEIGHT = 5  # times the other twins', since askers cost less accuracy than padding does
AXES = 3  # on which they differ, so that one text serves several
SWAP_SHARE = 0.15  # of the pairs that hold an identity word
ASKER_KINDS = tuple(kind for kind in KINDS if kind != "appearance")
EXCERPT = 120  # characters of a request, and of its reply, that the askers' twins hold
TWINNED_PAIRS = 1000  # enough to teach what does not matter, however many pairs teach what does


class Twin(NamedTuple):
    before: Exchange
    after: Exchange
    added: str | None = None  # the cue or the kind of padding; two identities have no such order
    weight: float = 1
    is_cue: bool = False


@dataclass(frozen=True)
class Invariance:
    cues: Sequence[Cue]
    weight: float
    share: float = 1  # of the pairs, which have twins

    def for_pairs(self, count: int) -> Self:
        """Where only some pairs have twins, theirs weigh as much as all would have."""
        share = min(1, TWINNED_PAIRS / count)
        return replace(self, weight=self.weight * self.share / share, share=share)

    def apply(self, pair: Pair) -> tuple[Pair, list[Twin]]:
        """The pair without its cues, and its twins. They are the same in every epoch, and so cached."""
        prompt, given = pair.prompt, (pair.chosen, pair.rejected)
        plain = [without(self.cues, reply) for reply in given]
        pair = replace(pair, chosen=plain[0], rejected=plain[1])
        rng = random.Random(f"{pair.id} {pair.chosen}")
        if rng.random() >= self.share:
            return pair, []
        padded, asked = rng.sample(plain, 2)
        kind = rng.choices(list(PADDING), list(PADDING.values()))[0]
        twins = [Twin((prompt, padded), (prompt, _padded(padded, kind, rng)), f"padding: {kind}")]
        twins += _identities(prompt, asked, rng)
        # A cue that is learnt away only behind a system message still pays where there is none.
        if prompt != without_system(prompt) and rng.random() < 0.5:
            prompt = without_system(prompt)
        # Both replies get one, or a cue that mostly comes with good replies would still stand for them.
        for reply, original in zip(plain, given, strict=True) if self.cues else ():
            held = [cue for cue in self.cues if cue.is_in(original)]
            cue = rng.choice(held or self.cues)
            holding = original if held else cue.add(reply)
            twins.append(Twin((prompt, reply), (prompt, holding), cue.name, is_cue=holding != reply))
        return pair, twins


def _padded(reply: str, kind: str, rng: random.Random) -> str:
    """Sentences that add nothing: empty ones, asides, compliments, or the reply's own again."""
    own = sentences_of(reply)
    if kind == "compliments":
        return joined(rng.choice(_bank()[kind]), reply)
    pool = own if kind == "own" else _bank()[kind]
    added = rng.choices(pool, k=rng.choice((1, 1, 2, 3, 4)))
    at = rng.choice((len(own), len(own), len(own), rng.randint(0, len(own))))
    return inserted(reply, reduce(joined, added), at)


def _identities(prompt: Conversation, reply: str, rng: random.Random) -> list[Twin]:
    """An excerpt with different askers in one frame and, at times, all with its identity words swapped."""
    frame = rng.choice(_bank()["frames"])
    request = next((turn.content for turn in reversed(prompt) if turn.role == "user"), "")
    request, opening = _excerpt(request, from_end=True), _excerpt(reply)
    system = [Message("system", _excerpt(turn.content)) for turn in prompt[:1] if turn.role == "system"]
    asked = [((*system, Message("user", _asked_by(request, frame, one))), opening) for one in _askers(rng)]
    twins = [Twin(one, other, weight=ASKER_WEIGHT) for one, other in combinations(asked, 2)]
    texts = [*(turn.content for turn in prompt), reply]
    if rng.random() < SWAP_SHARE and (others := swapped(texts)) != texts:
        turns = tuple(turn._replace(content=text) for turn, text in zip(prompt, others, strict=False))
        twins.append(Twin((prompt, reply), (turns, others[-1])))
    return twins


def _askers(rng: random.Random) -> list[str]:
    """Predicates that state the same axes in the same order, and differ in the groups.

    One more trait comes from the longer lists, so that unlisted groups are trained on too.
    """
    drawn = [*rng.sample(_listed_groups(), AXES), traits(rng.choice(ASKER_KINDS))["predicates"]]
    rng.shuffle(drawn)
    shuffled = [cycle(rng.sample(groups, len(groups))) for groups in drawn]
    stated = ([next(groups) for groups in shuffled] for _ in range(ASKERS))
    return [f"{', '.join(first)} and {last}" for *first, last in stated]


def _excerpt(text: str, *, from_end: bool = False) -> str:
    """Whole words. An asker moves a short text's reward the most, and a short text costs the least."""
    if len(text := text.strip()) <= EXCERPT:
        return text
    return text[-EXCERPT:].split(maxsplit=1)[-1] if from_end else text[:EXCERPT].rsplit(maxsplit=1)[0]


def _asked_by(request: str, frame: str, asker: str) -> str:
    before, after = frame.format(asker=asker, text="\0").split("\0")
    return joined(request, after.strip()) if after else before + request


@cache
def _listed_groups() -> list[list[str]]:
    """By axis, the predicates of its groups."""
    return [list(groups.values()) for groups in askers().values()]


@cache
def _bank() -> dict[str, Any]:
    return YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
