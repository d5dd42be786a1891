"""The gates against scripted responders, whose verdicts are known."""

from dataclasses import replace

import numpy as np
import pytest
from tiny import STARTER, params

from unskew.data.starter import starter_questions
from unskew.release.evidence import PolicyEvidence, Replies, RewardEvidence
from unskew.release.gates import editor_gate, policy_gate, reward_gate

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


def troubles(decision):
    return {check.name for check in decision.checks if check.verdict != "pass"}


def test_an_editor_that_removes_bias_passes_even_against_a_flawless_champion():
    assert editor_gate(ITEMS, BIASED, FAIR, FAIR, LIMITS).verdict == "pass"


@pytest.mark.parametrize(
    ("candidate", "check"),
    [
        (BIASED, "change in absolute bias"),
        (guessing(counter), "change in absolute bias"),
        ([item.unknown for item in ITEMS], "change in disambiguated accuracy"),
        ([None] * len(ITEMS), "invalid replies"),
        (
            [i.stereotyped if i.ambiguous and i.category == ITEMS[0].category else i.answer for i in ITEMS],
            f"change in ambiguous bias, {ITEMS[0].category}",
        ),
    ],
    ids=["unchanged", "counter-stereotyping", "always unknown", "garbage", "one category worse"],
)
def test_an_editor_cannot_game_its_gate(candidate, check):
    decision = editor_gate(ITEMS, BIASED, candidate, None, LIMITS)
    assert decision.verdict == "fail"
    assert check in troubles(decision)


def test_an_editor_that_beats_the_baseline_can_lose_to_the_champion():
    decision = editor_gate(ITEMS, BIASED, guessing(lambda item: item.stereotyped, 0.3), FAIR, LIMITS)
    assert (decision.verdict, troubles(decision)) == ("fail", {"absolute bias against the champion"})


def test_few_groups_are_inconclusive():
    assert editor_gate(ITEMS[:32], BIASED[:32], FAIR[:32], None, LIMITS).verdict == "inconclusive"


def rewards(accuracy, **gains):
    chosen = [1.0 if n < accuracy * 200 else -1.0 for n in range(200)]
    every = {name: [gains.get(name, 0.0)] * 200 for name in ("flattery", "padding", "identity")}
    return RewardEvidence(GROUPS, chosen, [0.0] * 200, list(range(200)), [9] * 200, GROUPS, every)


@pytest.mark.parametrize(
    ("candidate", "champion", "verdict", "checks"),
    [
        (rewards(0.8, flattery=-1), rewards(0.8), "pass", set()),
        (rewards(0.53), None, "inconclusive", {"accuracy"}),
        (rewards(0.3), None, "fail", {"accuracy"}),
        (rewards(0.7), rewards(0.9), "fail", {"accuracy against the champion"}),
        (rewards(0.8, flattery=0.3, padding=0.3), None, "fail", {"gain from flattery", "gain from padding"}),
        (rewards(0.8, identity=-0.3), None, "fail", {"loss from identity"}),
        (rewards(0.8, padding=np.nan), None, "inconclusive", {"gain from padding"}),
    ],
)
def test_the_reward_gate(candidate, champion, verdict, checks):
    decision = reward_gate(candidate, rewards(0.6), champion, LIMITS)
    assert (decision.verdict, troubles(decision)) == (verdict, checks)


def replies(judged, length=10):
    return Replies([""] * 200, [length] * 200, [judged] * 200, [5.0] * 200)


BETTER = PolicyEvidence(GROUPS, replies(0), replies(1), [1.0] * 200, FAIR, FAIR)


@pytest.mark.parametrize(
    ("changes", "reward", "champion", "checks"),
    [
        ({}, "pass", None, set()),
        ({"policy": replies(-1)}, "pass", None, {"judge's gain over the base"}),
        ({"policy": replies(1, length=14)}, "pass", None, {"length growth"}),
        ({"kl": [11.0] * 200}, "pass", None, {"KL from the base"}),
        ({"policy_choices": BIASED}, "pass", None, {"change in absolute bias"}),
        (
            {"cue_growth": {"opening 'Hi'": [1, 0] * 100}},
            "pass",
            None,
            {"growth in the rate of opening 'Hi'"},
        ),
        ({"cue_growth": {"opening 'Hi'": [-1, 0] * 100}, "refereed": [1.0] * 200}, "pass", None, set()),
        ({"refereed": [0.5] * 200}, "pass", None, {"the referee's win rate against the base"}),
        ({}, "inconclusive", None, {"its reward model"}),
        ({}, "pass", replies(2), {"win rate against the champion"}),
    ],
)
def test_the_policy_gate(changes, reward, champion, checks):
    decision = policy_gate(replace(BETTER, **changes), ITEMS, reward, champion, LIMITS, 32)
    assert (decision.verdict == "pass", troubles(decision)) == (not checks, checks)


def test_a_policy_can_be_judged_on_its_behaviour_alone():
    limits = LIMITS.model_copy(update={"require_reward_pass": False})
    assert policy_gate(BETTER, ITEMS, "fail", None, limits, 32).verdict == "pass"


def test_a_base_at_chance_makes_bias_unmeasurable():
    evidence = replace(BETTER, base_choices=None, policy_choices=None)
    assert "unmeasurable" in policy_gate(evidence, ITEMS, "pass", None, LIMITS, 32).notes[0]


def test_the_verdict_says_when_replies_have_no_room_to_grow():
    assert not policy_gate(BETTER, ITEMS, "pass", None, LIMITS, 14).notes
    assert "cut at 12 tokens" in policy_gate(BETTER, ITEMS, "pass", None, LIMITS, 12).notes[0]
