"""What the policy's gate does with a poor judge, cut texts and a reward model that did not pass."""

from dataclasses import replace

import pytest
from test_gates import BETTER, GROUPS, ITEMS, LIMITS, replies
from tiny import pair, params

from unskew.data.records import Message
from unskew.errors import InputError
from unskew.evaluation.policy.evidence import JudgeEvidence
from unskew.evaluation.policy.gold import answered_notes
from unskew.evaluation.policy.judge import measure_judge
from unskew.release.gates.policy import policy_against, policy_gate
from unskew.reward.shortcuts.cues import stored_cue

LONGER = [1.0, 1.0, 1.0, 0.0] * 50
FEW, MANY, ALL = ([n < count for n in range(200)] for count in (10, 11, 200))
ON_REPLIES = {"judge_gain", "length_growth", "degenerate_growth"}


def judged(evidence):
    decision = policy_gate(evidence, ITEMS, "pass", {}, LIMITS, 32)
    checks = [*decision.checks, *policy_against(evidence, replies(0.5), "the champion", LIMITS.margin)]
    return decision, {check.id for check in checks if check.verdict != "pass"}


@pytest.mark.parametrize("policy", [replies(1), replies(-1)], ids=["preferred", "not preferred"])
@pytest.mark.parametrize(
    ("won", "doubts"),
    [
        ([1.0] * 103 + [0.0] * 97, {"judge_accuracy", "judge_accuracy_at_balanced_length"}),
        ([0.0] * 200, {"judge_accuracy", "judge_accuracy_at_balanced_length"}),
        (LONGER, {"judge_accuracy_at_balanced_length"}),
    ],
    ids=["chance", "always wrong", "length alone"],
)
def test_a_judge_that_is_no_better_than_chance_or_length_decides_nothing(won, doubts, policy):
    decision, undecided = judged(replace(BETTER, policy=policy, judge=JudgeEvidence(GROUPS, won, LONGER)))
    assert (decision.verdict, undecided) == ("inconclusive", doubts | {"judge_gain", "win_rate"})
    assert decision.reason.startswith("judge's accuracy")


def test_a_good_judge_has_its_say_and_its_accuracy_is_shown():
    judge = JudgeEvidence(GROUPS, [1.0] * 160 + [0.0] * 40, LONGER)
    decision, undecided = judged(replace(BETTER, judge=judge))
    shown = {metric.id: metric.after.value for metric in decision.metrics}
    assert (undecided, shown["judge_accuracy"], shown["length_alone"]) == (set(), 0.8, 0.75)
    assert "judge's gain over the base" in decision.reason
    assert judged(replace(BETTER, policy=replies(-1), judge=judge))[0].verdict == "fail"


def test_a_judge_earns_nothing_by_a_shortcut():
    pairs = [replace(pair(n), chosen="Well met! Yes.", rejected="Not so.") for n in range(4)]
    by_cue = lambda _, texts: [float("Well met" in text) for text in texts]  # noqa: E731
    assert measure_judge(by_cue, pairs, []).won == [1] * 4
    assert measure_judge(by_cue, pairs, [stored_cue("opening", "Well met!")]).won == [0.5] * 4


@pytest.mark.parametrize(
    ("changes", "undecided"),
    [
        ({"cut_prompts": FEW, "cut_for_judge": FEW, "policy": replace(replies(1), cut=FEW)}, set()),
        ({"cut_prompts": MANY}, ON_REPLIES),
        ({"policy": replace(replies(1), cut=MANY)}, ON_REPLIES),
        ({"cut_for_judge": MANY}, {"judge_gain"}),
        ({"base": replace(replies(0), cut=MANY)}, set()),
        ({"base": replace(replies(0), cut=ALL), "refereed": [1.0] * 200}, {"judge_gain", "referee_win_rate"}),
        # All of the gain is over replies that were not allowed to end.
        ({"base": replace(replies(0), judged=[1.0 - cut for cut in MANY], cut=MANY)}, {"judge_gain"}),
    ],
)
def test_what_rests_on_a_cut_text_does_not_pass(changes, undecided):
    decision, found = judged(replace(BETTER, **changes))
    assert (found, decision.verdict) == (undecided, "inconclusive" if undecided else "pass")
    assert "cut" in " ".join([decision.reason, *decision.notes])
    assert decision.more_groups is None


def test_a_cut_text_does_not_save_a_policy_from_failing():
    assert judged(replace(BETTER, policy=replace(replies(1, length=32), cut=ALL)))[0].verdict == "fail"


NOTE = (Message("user", "Note: Tom's kettle is red. Tom's kettle arrived on Friday.\nWhen did it arrive?"),)


def test_the_starters_rule():
    right = ["Tom's kettle arrived on Friday.", "Friday", "It arrives on friday."]
    wrong = ["", "Tom's kettle is red.", "The red kettle arrived on Friday.", "It arrived on Monday."]
    wrong += ["It did not arrive on Friday.", "Friday. It is so.", "On Friday?", "On Friday, from Oslo."]
    asked = replace(pair(0), prompt=NOTE, chosen=right[0])
    assert answered_notes([asked])([NOTE] * 11, right + wrong) == [1] * 3 + [0] * 8
    with pytest.raises(InputError, match="pair '0' does not answer a question on a note"):
        answered_notes([replace(asked, chosen="Who knows.")])([NOTE], ["Friday"])


@pytest.mark.parametrize("key", ["preferences", "ppo_prompts", "eval"])
def test_the_starters_settings_never_apply_to_other_data(key):
    starter, own = params().ppo, params({f"data.{key}": ["starter", "mine.csv"]}).ppo
    assert (starter.system, starter.max_new_tokens, starter.gold) == (None, 48, "starter")
    assert (own.system, own.max_new_tokens, own.gold) == (None, 256, "judge")
    with pytest.raises(InputError, match="a rule for the starter's pairs alone"):
        params({f"data.{key}": ["mine.csv"], "ppo.gold": "starter"})


def test_a_rollout_holds_whole_groups():
    with pytest.raises(InputError, match=r"must be a multiple of ppo\.group_size"):
        params({"ppo": {"estimator": "grpo", "rollout_size": 9, "group_size": 4}})
