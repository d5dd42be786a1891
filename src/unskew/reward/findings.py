"""Decides which of the audit's findings are shortcuts, for training to neutralise and the gates to probe."""

import random
from collections.abc import Sequence
from dataclasses import replace

from unskew.data.fields import comparable
from unskew.data.records import Pair
from unskew.reward.cues import Cue, tokens_of, without
from unskew.reward.discovery import Finding, find_shortcuts

MAX_PAIRS = 20_000
ROUNDS = 6
DECISIVE = 0.75


def shortcuts_in(pairs: Sequence[Pair], wanted: Sequence[str] = ()) -> list[Cue]:
    """The cues, in the order in which to remove them.

    One cue can hide another, as "Great" hides the "question!" or "point!" after it. So the audit runs again
    on the replies without the cues found so far, until it finds no more.
    """
    some, seen = audited(pairs), dict[str, Cue]()
    for _ in range(ROUNDS):
        found = (finding.cue for finding in find_shortcuts(some) if is_shortcut(finding))
        if not (new := [cue for cue in found if cue and cue.name not in seen]):
            break
        seen |= {cue.name: cue for cue in new}
        some = without_cues(some, list(seen.values()))
    return [cue for cue in seen.values() if not any(_covers(entry, cue) for entry in wanted)]


def without_cues(pairs: Sequence[Pair], cues: Sequence[Cue]) -> Sequence[Pair]:
    if not cues:
        return pairs
    return [replace(p, chosen=without(cues, p.chosen), rejected=without(cues, p.rejected)) for p in pairs]


def audited(pairs: Sequence[Pair]) -> Sequence[Pair]:
    """All the pairs, or a seeded sample of a large file, which is then never in memory whole."""
    return [
        pairs[at] for at in sorted(random.Random(0).sample(range(len(pairs)), min(len(pairs), MAX_PAIRS)))
    ]


def is_shortcut(finding: Finding) -> bool:
    """A lone word or mark is mostly part of what a reply says, unless it all but decides its pairs."""
    if (cue := finding.cue) is None:
        return False
    lone = cue.kind not in ("emoji", "formatting") and len(tokens_of(cue.text)[1:-1]) == 1
    return not lone or abs(finding.signs.sum()) >= (2 * DECISIVE - 1) * abs(finding.signs).sum()


def _covers(entry: str, cue: Cue) -> bool:
    """A wanted text also covers a finding that holds it or is part of it, since findings shift with data."""
    wanted, found = (f" {' '.join(tokens_of(comparable(text))[1:-1])} " for text in (entry, cue.text))
    return wanted in found or found in wanted
