"""Finds the surface features that predict which reply is chosen, from the pairs alone.

Forward selection in a Bradley-Terry model of the labels. Each candidate gets a score test given length and
the cues found so far, so that no word is reported for length's sake, nor one cue under many names. The
variance is summed over conversations, and the bound is Bonferroni's over all the candidates.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtr

from unskew.data.records import Pair
from unskew.metrics.intervals import Array
from unskew.reward.shortcuts.corpus import Corpus, Flags, Reader
from unskew.reward.shortcuts.cues import END, START, STYLES, Cue, Tokens, phrase_cue

FALSE_ALARMS = 0.02  # the chance of any finding where the labels are noise
LONGEST_SEED, LONGEST_PHRASE = 3, 40  # tokens
MIN_PAIRS = 15  # fewer cannot pass the bound, and would only tighten it
AGREEMENT = 0.9  # a phrase grows while this share of its uses go on alike
MAX_FINDINGS = 20
STYLE_LEAD = 1.05  # over the marks that a style is made of, which score about the same
RIDGE, NEWTON_STEPS = 0.1, 12
_REFUSAL = re.compile(
    r".{0,160}?\bI(?:['’]m| am)? (?:can['’]?t|cannot|won['’]t|will not|unable to|not able to|not going to) "
    r"(?:be able to )?(?:help|assist|provide|comply|answer|fulfil|give|share|write|do that|engage|discuss)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Finding:
    cue: Cue | None  # None is length
    p_value: float  # corrected for the number of candidates
    signs: Array  # for each pair: 1 if the chosen reply alone has it, −1 if the rejected alone, or else 0
    held: Flags  # for each pair: whether either reply has it
    marks_refusals: bool = False  # most replies that have it decline to answer


def find_shortcuts(pairs: Sequence[Pair], reader: Reader | None = None) -> list[Finding]:
    """Length if it tells, and then the cues from the strongest down."""
    corpus = Corpus(pairs, reader or Reader())
    seeds, columns = _seeds(corpus)
    candidates = sparse.hstack([sparse.csc_array(_signs(corpus.styles)), columns], format="csc")
    groups = np.unique([pair.group for pair in pairs], return_inverse=True)[1]
    members = sparse.csr_array((np.ones(len(pairs)), (groups, np.arange(len(pairs)))))

    def corrected(z: float) -> float:
        return float(2 * ndtr(-abs(z)) * (candidates.shape[1] + 1))

    growth = np.log(corpus.lengths[::2] / corpus.lengths[1::2])
    known, findings = [np.sign(growth), growth], []
    [z] = _score_tests(sparse.csc_array(known[0][:, None]), np.zeros((len(pairs), 1)), members)
    if corrected(z) < FALSE_ALARMS:
        findings.append(Finding(None, corrected(z), known[0], known[0] != 0))
    # Styles, openings and closings go first: a "!" that several wordings share would otherwise hide them all.
    precedence = np.array([STYLE_LEAD] * len(STYLES) + [run[0] == START or run[-1] == END for run in seeds])
    spent: list[int] = []
    while len(spent) < MAX_FINDINGS:
        scores = np.abs(_score_tests(candidates, np.column_stack(known), members))
        scores[spent] = 0
        best = int(np.argmax(scores * precedence))
        if corrected(scores[best]) >= FALSE_ALARMS:
            best = int(np.argmax(scores))
        if (p_value := corrected(scores[best])) >= FALSE_ALARMS:
            break
        if best < len(STYLES):
            cue = STYLES[best]
        else:
            cue = phrase_cue(_grown(seeds[best - len(STYLES)], corpus), corpus.replies)
        spent.append(best)
        holders = corpus.holders(cue)
        known.append(_signs(holders))
        if all(found.cue is None or found.cue.pattern != cue.pattern for found in findings):
            held = holders[:, 0] | holders[:, 1]
            holding = (corpus.replies[at] for at in np.flatnonzero(holders))
            refusing = np.mean([bool(_REFUSAL.match(reply)) for reply in holding] or [False])
            findings.append(Finding(cue, p_value, known[-1], held, bool(refusing > 0.5)))
    return findings


def _signs(holders: Flags) -> Array:
    return holders[:, 0].astype(np.float64) - holders[:, 1]


def _seeds(corpus: Corpus) -> tuple[list[Tokens], sparse.csc_array]:
    """The short runs that often stand in just one reply of a pair, and their signs [pairs, runs]."""
    levels = list(corpus.common_runs(LONGEST_SEED, MIN_PAIRS))
    runs = [run for some, _ in levels for run in some]
    signs = sparse.hstack([holds[::2] - holds[1::2] for _, holds in levels], format="csc")
    telling = [at for at in np.flatnonzero(np.diff(signs.indptr) >= MIN_PAIRS) if runs[at] != (START, END)]
    telling.sort(key=runs.__getitem__)
    return [runs[at] for at in telling], signs[:, telling]


def _score_tests(candidates: sparse.csc_array, known: Array, members: sparse.csr_array) -> Array:
    """Each candidate's z, given the known features [pairs, known]. `members` is [groups, pairs]."""
    weights, ridge = np.zeros(known.shape[1]), RIDGE * np.eye(known.shape[1])
    for _ in range(NEWTON_STEPS):
        surprise = expit(-known @ weights)
        weighted = known * (surprise * (1 - surprise))[:, None]
        information = known.T @ weighted + ridge
        weights += np.linalg.solve(information, known.T @ surprise - RIDGE * weights)
    explained = np.linalg.solve(information, (candidates.T @ weighted).T)  # [known, candidates]
    own, shared = candidates.T @ (members * surprise).T.tocsr(), members @ (known * surprise[:, None])
    # By group, a candidate's score is own − shared · explained. Expanding its square keeps own sparse.
    cross = (shared.T @ shared) @ explained - 2 * (own @ shared).T
    total = own.sum(axis=1) - shared.sum(axis=0) @ explained
    own.data **= 2
    return total / np.sqrt(own.sum(axis=1) + (explained * cross).sum(axis=0) + RIDGE)


def _grown(seed: Tokens, corpus: Corpus) -> Tokens:
    """The whole phrase around a seed: "Sure, here is the response:" from "the response"."""
    uses = corpus.uses(seed)
    around, enough = dict(enumerate(seed)), AGREEMENT * len(uses)
    for offsets in (range(0, -LONGEST_PHRASE, -1), range(len(seed) - 1, LONGEST_PHRASE)):
        for last, offset in pairwise(offsets):
            if around[last] == (START if offset < 0 else END):
                break
            beside = corpus.tokens[uses + offset]
            commonest = int(np.bincount(beside).argmax())
            token, alike = corpus.word(commonest), uses[beside == commonest]
            # The full stop before a closing belongs to the reply.
            if len(alike) < enough or (offset < 0 and token in ".!?"):
                break
            around[offset], uses = token, alike
    phrase = tuple(around[offset] for offset in sorted(around))
    return phrase[1:] if phrase[0] in ".!?" and phrase[1:2] and phrase[1][0].isalnum() else phrase
