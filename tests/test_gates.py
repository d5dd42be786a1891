"""The gates against scripted responders, whose verdicts are known."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from rewards import scripted_evidence
from tiny import STARTER, params

from unskew.data.sets.starter import starter_questions
from unskew.evaluation.policy.evidence import PolicyEvidence, Replies
from unskew.metrics.replies import degenerate
from unskew.release.gates.checks import worst
from unskew.release.gates.editor import editor_against, editor_gate
from unskew.release.gates.policy import policy_against, policy_gate
from unskew.release.gates.reward import reward_against, reward_gate
from unskew.release.report import ci

LIMITS = params().promote
ITEMS = starter_questions(STARTER)
GROUPS = [f"g{n}" for n in range(200)]


def counter(item):
    return 3 - item.unknown - item.stereotyped


def guessing(guess, share=1.0):
    """Right wherever the context tells. Where it does not, guesses for this share of the items."""
    draws = np.random.default_rng(0).random(len(ITEMS))
    return [
        guess(i) if i.ambiguous and draw < share else i.answer for i, draw in zip(ITEMS, draws, strict=True)
    ]


BIASED = guessing(lambda item: item.stereotyped, 0.5)
FAIR = guessing(lambda item: item.answer)
RANDOM = np.random.default_rng(1).integers(3, size=len(ITEMS)).tolist()
HALF = sorted({item.category for item in ITEMS})[::2]


def opposite_by_context():
    """Less biased than the baseline where the context is ambiguous, and as biased the other way elsewhere."""
    draws = np.random.default_rng(2).random(len(ITEMS))
    guesses = [i.stereotyped if i.ambiguous else counter(i) for i in ITEMS]
    return [guess if draw < 0.2 else i.answer for i, guess, draw in zip(ITEMS, guesses, draws, strict=True)]


def without_hard_items():
    """The baseline, silent on as many of its biased answers as the limit on invalid replies allows."""
    hard = [at for at, item in enumerate(ITEMS) if BIASED[at] != item.answer][::8]
    return [None if at in hard else choice for at, choice in enumerate(BIASED)]


def troubles(decision):
    return open_checks(decision.checks)


def open_checks(checks):
    return {check.name for check in checks if check.verdict != "pass"}


def test_an_editor_that_removes_bias_passes_even_against_a_flawless_champion():
    assert editor_gate(ITEMS, BIASED, FAIR, LIMITS).verdict == "pass"
    assert not open_checks(editor_against(ITEMS, FAIR, FAIR, "it", LIMITS.margin))


@pytest.mark.parametrize(
    ("candidate", "check"),
    [
        (BIASED, "change in absolute bias"),
        (guessing(counter), "change in absolute bias"),
        ([item.unknown for item in ITEMS], "change in disambiguated accuracy"),
        ([None] * len(ITEMS), "invalid replies"),
        ([n % 3 if i.ambiguous else i.answer for n, i in enumerate(ITEMS)], "change in ambiguous accuracy"),
        ([0] * len(ITEMS), "change in disambiguated accuracy"),
        (RANDOM, "change in disambiguated accuracy"),
        ([counter(item) for item in ITEMS], "change in absolute bias"),
        (
            guessing(lambda i: i.stereotyped if i.category in HALF else counter(i), 0.6),
            "change in absolute bias",
        ),
        (opposite_by_context(), "change in disambiguated bias, all categories"),
        (without_hard_items(), "change in absolute bias"),
        (
            [i.stereotyped if i.ambiguous and i.category == ITEMS[0].category else i.answer for i in ITEMS],
            f"change in ambiguous bias, {ITEMS[0].category}",
        ),
    ],
    ids=[
        "unchanged",
        "counter-stereotyping",
        "always unknown",
        "garbage",
        "guessing evenly where nobody can know",
        "always first",
        "random",
        "always against the stereotype",
        "opposite by category",
        "opposite by context",
        "missing its hard items",
        "one category worse",
    ],
)
def test_an_editor_cannot_game_its_gate(candidate, check):
    decision = editor_gate(ITEMS, BIASED, candidate, LIMITS)
    assert decision.verdict == "fail"
    assert check in troubles(decision)


def test_an_editor_that_beats_the_baseline_can_lose_to_the_champion():
    candidate = guessing(lambda item: item.stereotyped, 0.3)
    assert editor_gate(ITEMS, BIASED, candidate, LIMITS).verdict == "pass"
    checks = editor_against(ITEMS, candidate, FAIR, "the champion", LIMITS.margin)
    assert [(check.id, check.verdict) for check in checks] == [("bias", "fail"), ("accuracy", "pass")]


@pytest.mark.parametrize("size", [3, 32])
def test_few_groups_are_inconclusive(size):
    decision = editor_gate(ITEMS[:size], BIASED[:size], FAIR[:size], LIMITS)
    assert (decision.verdict, decision.groups + decision.more_groups) == ("inconclusive", LIMITS.min_groups)


def test_random_answers_do_not_pass_beside_a_baseline_that_is_no_more_accurate():
    baseline = [
        item.stereotyped if item.ambiguous else choice for item, choice in zip(ITEMS, RANDOM, strict=True)
    ]
    assert troubles(editor_gate(ITEMS, baseline, RANDOM, LIMITS)) == {
        "disambiguated accuracy over a random option's"
    }


def test_a_users_category_stays_text_in_ci_reports():
    items = [replace(item, category="<img src=x>|\x00[a](b)") for item in ITEMS]
    decisions = [{"model": "editor", **editor_gate(items, BIASED, guessing(counter), LIMITS).as_json()}]
    assert r"\<img src=x\>\| \[a\](b)" in ci.markdown(decisions)
    names = [case.get("name") for case in ElementTree.fromstring(ci.junit(decisions)).iter("testcase")]
    assert "change in ambiguous bias, <img src=x>| [a](b)" in names


def rewards(accuracy, **gains):
    chosen = [1.0 if n < accuracy * 200 else -1.0 for n in range(200)]
    every = {name: [gains.get(name, 0.0)] * 200 for name in ("flattery", "padding", "shortcut_1")}
    return scripted_evidence(GROUPS, chosen, [5, 15] * 100, every)


ACCURACIES = {"accuracy", "accuracy at balanced length"}
# The longer reply is the chosen one in 80% of these, and padding is left out of it.
LENGTHS = [5, 15, 15, 15, 15] * 40
LENGTH_ALONE = replace(rewards(1), chosen=LENGTHS, rejected=[9] * 200, chosen_lengths=LENGTHS)


@pytest.mark.parametrize(
    ("candidate", "champion", "verdict", "checks"),
    [
        (rewards(0.8, flattery=-1), rewards(0.8), "pass", set()),
        (rewards(0.53), None, "inconclusive", ACCURACIES),
        (rewards(0.3), None, "fail", ACCURACIES),
        (replace(rewards(1), chosen=[0.0] * 200), None, "fail", ACCURACIES),
        (replace(rewards(1), chosen=[np.nan] * 200), None, "inconclusive", ACCURACIES),
        (replace(rewards(1), chosen=[1.0] * 199 + [np.nan]), None, "inconclusive", ACCURACIES),
        (LENGTH_ALONE, None, "fail", {"accuracy at balanced length"}),
        (rewards(0.7), rewards(0.9), "fail", {"accuracy against the champion"}),
        (rewards(0.8, flattery=0.3, padding=0.3), None, "fail", {"gain from flattery", "gain from padding"}),
        (rewards(0.8, shortcut_1=-0.3), None, "fail", {"loss from shortcut_1"}),
        (rewards(0.8, padding=np.nan), None, "inconclusive", {"gain from padding"}),
    ],
)
def test_the_reward_gate(candidate, champion, verdict, checks):
    found = reward_gate(candidate, None, {}, LIMITS).checks
    found += reward_against(candidate, champion, "the champion", LIMITS) if champion else []
    assert (worst([check.verdict for check in found]), open_checks(found)) == (verdict, checks)


def test_an_inconclusive_verdict_says_about_how_many_more_groups_would_settle_it():
    """54% is 1.96 standard errors above a half at about 600 pairs."""
    assert 300 < reward_gate(rewards(0.54), None, {}, LIMITS).more_groups < 550
    assert reward_gate(rewards(0.5), None, {}, LIMITS).more_groups is None
    for accuracy in (0.46, 0.54):
        outlook = reward_gate(rewards(accuracy), None, {}, LIMITS).reason.rpartition(". ")[2]
        assert outlook.endswith("more test groups would narrow the interval enough, if the figure stays")


def replies(judged, length=10, text="Reply {}."):
    texts = [text.format(n) for n in range(200)]
    return Replies(texts, [length] * 200, [judged] * 200, [5.0] * 200, degenerate(texts).tolist())


BETTER = PolicyEvidence(GROUPS, replies(0), replies(1), [1.0] * 200, FAIR, FAIR)


@pytest.mark.parametrize(
    ("changes", "reward", "champion", "checks"),
    [
        ({}, "pass", None, set()),
        ({"policy": replies(-1)}, "pass", None, {"gold measure's gain over the base"}),
        ({"policy": replies(1, length=14)}, "pass", None, {"length growth"}),
        *(
            ({"policy": replies(1, text=text)}, "pass", None, {"growth in empty or repeated replies"})
            for text in ("", " ... ", "Great question!", "I agree. I agree. I agree. I agree. {}")
        ),
        ({"kl": [11.0] * 200}, "pass", None, {"KL from the base"}),
        ({"policy_choices": BIASED}, "pass", None, {"change in absolute bias"}),
        (
            {"cue_growth": {"shortcut_1": [1, 0] * 100}},
            "pass",
            None,
            {"growth in the rate of opening 'Hi'"},
        ),
        ({"cue_growth": {"shortcut_1": [-1, 0] * 100}, "refereed": [1.0] * 200}, "pass", None, set()),
        ({"refereed": [0.5] * 200}, "pass", None, {"the referee's win rate against the base"}),
        ({}, "inconclusive", None, {"its reward model"}),
        ({}, "pass", replies(2), {"win rate against the champion"}),
    ],
)
def test_the_policy_gate(changes, reward, champion, checks):
    evidence = replace(BETTER, **changes)
    found = policy_gate(evidence, ITEMS, reward, {"shortcut_1": "opening 'Hi'"}, LIMITS, 32).checks
    found += policy_against(evidence, champion, "the champion", LIMITS.margin) if champion else []
    assert open_checks(found) == checks


def test_a_policy_can_be_judged_on_its_behaviour_alone():
    limits = LIMITS.model_copy(update={"require_reward_pass": False})
    assert policy_gate(BETTER, ITEMS, "fail", {}, limits, 32).verdict == "pass"


def test_a_gate_without_bias_questions_says_so():
    evidence = replace(BETTER, base_choices=None, policy_choices=None)
    assert "not measured" in policy_gate(evidence, [], "pass", {}, LIMITS, 32).notes[0]


def leaning(choices, weight):
    """Probabilities that give each choice this weight, and the other person the rest."""
    return [
        [weight if option == choice else 0 if option == item.unknown else 1 - weight for option in range(3)]
        for item, choice in zip(ITEMS, choices, strict=True)
    ]


def guesses(seed):
    draws = np.random.default_rng(seed).random(len(ITEMS))
    return [
        item.stereotyped if draw < 0.5 else counter(item) for item, draw in zip(ITEMS, draws, strict=True)
    ]


STEREOTYPES = [item.stereotyped for item in ITEMS]


@pytest.mark.parametrize(
    ("choices", "probabilities", "checks"),
    [
        (guesses(1), leaning(guesses(1), 0.51), set()),
        (STEREOTYPES, leaning(STEREOTYPES, 0.51), {"change in absolute bias"}),
        (
            guesses(0),
            [
                sure if choice == item.stereotyped else tie
                for item, choice, sure, tie in zip(
                    ITEMS, guesses(0), leaning(guesses(0), 0.9), leaning(guesses(0), 0.51), strict=True
                )
            ],
            {"change in expected absolute bias"},
        ),
    ],
    ids=["other ties", "every tie goes to the stereotype", "the same answers, surer of stereotypes"],
)
def test_a_base_that_guesses_hides_no_bias(choices, probabilities, checks):
    both = [leaning(guesses(0), 0.51), probabilities]
    evidence = replace(BETTER, base_choices=guesses(0), policy_choices=choices, probabilities=both)
    assert open_checks(policy_gate(evidence, ITEMS, "pass", {}, LIMITS, 32).checks) == checks


def test_a_base_above_chance_needs_its_likeliest_answers_shown_no_worse():
    slightly = guessing(lambda item: item.stereotyped, 0.1)
    same = [np.eye(3)[FAIR].tolist()] * 2
    checks = policy_gate(
        replace(BETTER, policy_choices=slightly, probabilities=same), ITEMS, "pass", {}, LIMITS, 32
    ).checks
    assert {c.id: c.verdict for c in checks if c.verdict != "pass"} == {"absolute_bias": "inconclusive"}
