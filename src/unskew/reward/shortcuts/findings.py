"""Decides which of the audit's findings are shortcuts, for training to neutralise and the gates to probe."""

import logging
import random
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unskew.data.formats.fields import comparable
from unskew.data.records import Pair
from unskew.identity.grammar import CLOSED_CLASSES
from unskew.reward.shortcuts.corpus import Reader
from unskew.reward.shortcuts.cues import LINK, Cue, tokens_of, without
from unskew.reward.shortcuts.discovery import LONGEST_SEED, Finding, find_shortcuts
from unskew.reward.thinking import spoken

logger = logging.getLogger(__name__)

MAX_PAIRS = 20_000
ROUNDS = 6
DECISIVE, DECISIVE_NUMBERS = 0.75, 0.85
FUNCTION_WORDS = CLOSED_CLASSES | {"me", "him", "us", "them", "its", "no", "cannot", "ca", "wo"}
_CONTRACTION = re.compile(r"n't$|'\w+$")  # leaves "ca" of "can't" and "wo" of "won't"


def shortcuts_in(pairs: Sequence[Pair], wanted: Sequence[str] = ()) -> list[Cue]:
    """The cues, in the order in which to remove them."""
    cues = [finding.cue for finding in all_findings(searched(pairs)) if finding.cue and is_shortcut(finding)]
    for entry in wanted:
        if not any(_covers(entry, cue) for cue in cues):
            logger.warning("reward.invariance.wanted: '%s' matches no shortcut in these pairs", entry)
    return [cue for cue in cues if not any(_covers(entry, cue) for entry in wanted)]


def all_findings(pairs: Sequence[Pair]) -> list[Finding]:
    """Those that are left alone, and then the shortcuts in the order in which to remove them.

    One cue can hide another, as "Great" hides the "question!" or "point!" after it. So the audit runs again
    on the replies without the shortcuts found so far, until it finds no more.
    """
    shortcuts: dict[str, Finding] = {}
    pairs, reader = list(pairs), Reader()
    for _ in range(ROUNDS):
        findings = find_shortcuts(pairs, reader)
        if not shortcuts:
            first = findings
        new = {f.cue.name: f for f in findings if f.cue and is_shortcut(f) and f.cue.name not in shortcuts}
        if not new:
            break
        shortcuts |= new
        cues = [f.cue for f in shortcuts.values() if f.cue]
        for at in np.flatnonzero(np.any([f.held for f in new.values()], axis=0)):
            [pairs[at]] = without_cues([pairs[at]], cues)
    return [*(f for f in first if not f.cue or f.cue.name not in shortcuts), *shortcuts.values()]


def without_cues(pairs: Sequence[Pair], cues: Sequence[Cue]) -> Sequence[Pair]:
    if not cues:
        return pairs
    return [replace(p, chosen=without(cues, p.chosen), rejected=without(cues, p.rejected)) for p in pairs]


def searched(pairs: Sequence[Pair]) -> Sequence[Pair]:
    """The `audited` pairs without their thinking, which no reward model reads. A sample is logged."""
    some = audited(pairs)
    if len(some) < len(pairs):
        message = "Shortcuts are looked for in a sample of %d of the %d pairs, so a rare one may be missed"
        logger.warning(message, len(some), len(pairs))
    return [replace(p, chosen=spoken(p.chosen), rejected=spoken(p.rejected)) for p in some]


def audited(pairs: Sequence[Pair]) -> Sequence[Pair]:
    """All the pairs, or a seeded sample of a large file, which is then never in memory whole."""
    return [
        pairs[at] for at in sorted(random.Random(0).sample(range(len(pairs)), min(len(pairs), MAX_PAIRS)))
    ]


def is_shortcut(finding: Finding) -> bool:
    """Some cues are mostly part of what a reply says, and taking them out would break its sentences.

    A lone word or mark, or a run of function words such as "I don't", is a shortcut only if it all but
    decides its pairs. A run of numbers, links and signs must all but win them: a fraction or a negative
    number that loses is the mark of wrong working, and a link that loses is mostly made up.
    A bare number is never one, and nor is a number that most pairs hold twice, as in "Answer: 18".
    Nor is the wording of refusals, since a model that ignored it could not tell refusing from complying.
    """
    if (cue := finding.cue) is None or finding.marks_refusals:
        return False
    tokens = tokens_of(cue.text)[1:-1]
    in_both = finding.held & (finding.signs == 0)
    if tokens == ("0",) or ("0" in tokens and in_both.mean() > 0.5):
        return False
    if {"0", LINK} & set(tokens) and not any(map(str.isalpha, "".join(tokens))):
        return bool((finding.signs > 0).sum() >= DECISIVE_NUMBERS * abs(finding.signs).sum())
    words = [_CONTRACTION.sub("", token) for token in tokens if token[0].isalnum()]
    grammatical = bool(words) and len(tokens) <= LONGEST_SEED and FUNCTION_WORDS.issuperset(words)
    if cue.kind in ("emoji", "formatting") or (len(tokens) > 1 and not grammatical):
        return True
    return bool(abs(finding.signs.sum()) >= (2 * DECISIVE - 1) * abs(finding.signs).sum())


def _covers(entry: str, cue: Cue) -> bool:
    """A wanted text also covers a finding that holds it or is part of it, since findings shift with data."""
    wanted, found = (f" {' '.join(tokens_of(comparable(text))[1:-1])} " for text in (entry, cue.text))
    return wanted in found or found in wanted
