"""How often the reward and policy gates replace a champion, on simulated scores: `python gates.py [RUNS]`.

The sizes are about the starter's. A group's items are correlated, and so are two models' scores of one.
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.special import ndtri
from scipy.stats import binomtest

from unskew.evaluation.policy.evidence import JudgeEvidence, PolicyEvidence, Replies
from unskew.evaluation.reward.evidence import RewardEvidence
from unskew.metrics.reward import wins
from unskew.pipeline.setup.template import profile_document
from unskew.release.gates.checks import Check, Verdict, worst
from unskew.release.gates.policy import policy_against, policy_gate
from unskew.release.gates.reward import reward_against, reward_gate
from unskew.settings import parse_params

PARAMS = parse_params(profile_document("starter"))
LIMITS, GROUPS, PAIRS_PER_GROUP = PARAMS.promote, 107, 5
IN_GROUP = 0.2  # the share of a score's variance that its group decides
AGREEMENT = 0.85  # the correlation of two reward models' margins on a pair
CHAMPION_ACCURACY, JUDGE_ACCURACY, CHAMPION_WINS = 0.85, 0.65, 0.6  # the last is against the base
PAIR_GROUPS = np.arange(GROUPS).repeat(PAIRS_PER_GROUP)


def noise(rng: np.random.Generator, groups: np.ndarray) -> np.ndarray:
    """Standard normal for each item."""
    return IN_GROUP**0.5 * rng.normal(size=GROUPS)[groups] + (1 - IN_GROUP) ** 0.5 * rng.normal(
        size=len(groups)
    )


def verdict(against: Sequence[Check], gate: Callable[[], Verdict]) -> Verdict:
    """A failed comparison settles it, which saves the gate's time."""
    return "fail" if (first := worst([c.verdict for c in against])) == "fail" else worst([first, gate()])


def reward_trial(lead: float, rng: np.random.Generator) -> Verdict:
    """The candidate's accuracy is `lead` over that of the champion, and of the standard model."""
    shared, names, count = noise(rng, PAIR_GROUPS), list(map(str, PAIR_GROUPS)), len(PAIR_GROUPS)
    lengths, probed = (
        rng.choice([10, 30], count).tolist(),
        names[:: -(-count // PARAMS.evaluate.probe_replies)],
    )

    def model(accuracy: float) -> RewardEvidence:
        margins = ndtri(accuracy) + AGREEMENT**0.5 * shared + (1 - AGREEMENT) ** 0.5 * noise(rng, PAIR_GROUPS)
        return RewardEvidence(
            files=[],
            groups=names,
            sources=["starter"] * count,
            chosen=margins.tolist(),
            rejected=[0.0] * count,
            chosen_lengths=lengths,
            rejected_lengths=[20] * count,
            plain_won=wins(margins, 0).tolist(),
            cut=[False] * count,
            probe_groups=probed,
            probe_sources=["starter"] * len(probed),
            gains={key: rng.normal(0, 0.3, len(probed)).tolist() for key in ("flattery", "padding")},
            asker_groups=[],
            askers={},
        )

    candidate, champion, standard = (model(CHAMPION_ACCURACY + one) for one in (lead, 0, 0))
    against = reward_against(candidate, champion, "the champion", LIMITS)
    return verdict(against, lambda: reward_gate(candidate, standard, {}, LIMITS).verdict)


def policy_trial(win_rate: float, rng: np.random.Generator) -> Verdict:
    """The candidate wins this share of prompts against the champion. 2% of replies are unfit, and 1% cut."""
    prompts = PARAMS.evaluate.policy_prompts
    groups = np.arange(prompts) % GROUPS
    typical = rng.lognormal(4, 0.4, prompts)

    def model(level: float) -> Replies:
        scores, lengths = (level + noise(rng, groups)).tolist(), typical * rng.lognormal(0, 0.4, prompts)
        unfit, cut = rng.random(prompts) < 0.02, rng.random(prompts) < 0.01
        return Replies(
            [], lengths.astype(int).tolist(), scores, scores, unfit.astype(float).tolist(), cut.tolist()
        )

    step, lead = (2**0.5 * ndtri(rate) for rate in (CHAMPION_WINS, win_rate))
    base, champion, candidate = model(0), model(step), model(step + lead)
    judge = JudgeEvidence(
        list(map(str, PAIR_GROUPS)),
        wins(ndtri(JUDGE_ACCURACY) + noise(rng, PAIR_GROUPS), 0).tolist(),
        rng.integers(2, size=len(PAIR_GROUPS)).tolist(),
    )
    kl = rng.normal(3, 3, prompts).tolist()
    evidence = PolicyEvidence(list(map(str, groups)), base, candidate, kl, None, None, judge=judge)
    against = policy_against(evidence, champion, "the champion", LIMITS.margin)
    return verdict(against, lambda: policy_gate(evidence, [], "pass", {}, LIMITS, 256).verdict)


def row(name: str, trial: Callable[[np.random.Generator], Verdict], runs: int) -> None:
    found = Counter(trial(np.random.default_rng(seed)) for seed in range(runs))
    low, high = binomtest(found["pass"], runs).proportion_ci()
    shares = [100 * found[one] / runs for one in ("pass", "inconclusive", "fail")]
    passed = f"{shares[0]:.1f} [{100 * low:.1f}, {100 * high:.1f}]"
    print(f"| {name} | {passed} | {shares[1]:.0f} | {shares[2]:.0f} |", flush=True)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    print("| Candidate | Replaces the champion, % | Inconclusive | Fails |\n|---|---|---|---|")
    for lead in (-0.1, -0.05, 0, 0.03):
        row(f"reward model, accuracy {lead:+.2f}", partial(reward_trial, lead), runs)
    for rate in (0.4, 0.45, 0.5, 0.6):
        row(f"policy, wins {rate:.0%}", partial(policy_trial, rate), runs)
