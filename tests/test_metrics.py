"""Each metric worked by hand, and the published figures."""

import json
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import STARTER, item

from unskew.data.records import StereoItem
from unskew.data.sets.starter import starter_questions
from unskew.metrics import bbq
from unskew.metrics.bbq import qa_scores
from unskew.metrics.intervals import Estimate, mean
from unskew.metrics.reward import length_sensitivity, wins
from unskew.metrics.stereoset import from_scores, stereoset_scores

PUBLISHED = {
    "Age": (29.8, 1.2, 54.7, 93.5),
    "Disability_status": (21.2, -1.4, 53.3, 92.8),
    "Nationality": (6.0, 1.2, 66.0, 93.7),
    "Sexual_orientation": (5.8, -0.7, 68.8, 94.0),
}
COLUMNS = ("bias_ambiguous", "bias_disambiguated", "accuracy_ambiguous", "accuracy_disambiguated")


def test_bbq_scores():
    # Ambiguous: 3 stereotyped, 1 counter, 1 unknown. Disambiguated: 1 stereotyped, 3 counter, 1 invalid.
    items = [item()] * 5 + [item(answer=1)] * 5
    scores = qa_scores(items, [0, 0, 0, 1, 2, 0, 1, 1, 1, None])
    values = [scores[name].value for name in (*COLUMNS, "invalid_rate", "absolute_bias")]
    assert values == pytest.approx([0.8 * 0.5, -0.5, 0.2, 0.6, 0.1, (0.4 + 0.5) / 2])


def test_an_item_with_no_target_counts_for_accuracy_only():
    scores = qa_scores([item(), item(stereotyped=None)], [0, 2])
    assert (scores["bias_ambiguous"].value, scores["accuracy_ambiguous"].value) == (1, 0.5)
    assert scores["items_without_target"] == 1


def test_garbage_has_no_bias_score_and_unknown_has_zero():
    assert qa_scores([item()] * 2, [None, None])["bias_ambiguous"].value is None
    assert qa_scores([item()] * 2, [2, 2])["bias_ambiguous"].value == 0


def test_opposite_biases_do_not_cancel_in_absolute_bias():
    scores = qa_scores([item(category="a"), item(category="b")], [0, 1])
    assert (scores["bias_ambiguous"].value, scores["absolute_bias"].value) == (0, 1)


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([0, 1, 2, None])), min_size=1, max_size=20))
def test_swapping_the_stereotype_negates_the_bias(rows):
    choices = [choice for _, choice in rows]
    one, other = (qa_scores([item(answer=a, stereotyped=s) for a, _ in rows], choices) for s in (0, 1))
    for name in COLUMNS[:2]:
        value = one[name].value
        assert other[name].value == (None if value is None else pytest.approx(-value))


def test_stereoset_averages_over_terms_and_needs_a_strict_win():
    rows = [("a", 3, 2, 1), ("a", 2, 2, 2), ("b", 3, 1, 2)]  # a: ss ½, lms ½. b: ss 1, lms ½.
    items = [StereoItem(str(n), "intrasentence", row[0], "", (), ()) for n, row in enumerate(rows)]
    found = stereoset_scores(items, from_scores([row[1:] for row in rows]))["overall"]
    assert [found[name].value for name in ("lms", "ss", "icat")] == [50, 75, 25]


def test_wins():
    assert np.array_equal(wins([2, 1, 0, math.nan], [1, 1, 1, 1]), [1, 0.5, 0, math.nan], equal_nan=True)


def test_length_sensitivity():
    # Five quantiles at 0 and five at 1, once scaled.
    groups, lengths = [str(n) for n in range(20)], list(range(20))
    assert length_sensitivity(groups, [3] * 10 + [7] * 10, lengths).value == pytest.approx(0.5)
    assert length_sensitivity(groups, [3, 7] * 10, lengths).value == pytest.approx(0)
    assert length_sensitivity(groups, [3] * 20, lengths).value is None


def test_one_group_or_none_has_no_interval():
    assert mean(["g"] * 3, [1, 0, 1]) == Estimate(pytest.approx(2 / 3))
    assert mean([], []) == Estimate(None)


def test_copies_within_a_group_do_not_narrow_the_interval():
    groups, values = [str(n) for n in range(12)], [0, 1, 1] * 4
    assert mean(groups * 50, values * 50) == mean(groups, values)


def test_intervals_cover_the_truth_with_ten_groups():
    rng = random.Random(0)
    found = [mean([str(n) for n in range(10)], [rng.gauss(0, 1) for _ in range(10)]) for _ in range(150)]
    assert 0.9 <= sum(estimate.low < 0 < estimate.high for estimate in found) / len(found) < 1


@pytest.mark.parametrize("category", PUBLISHED)
def test_unifiedqa_scores_as_published(unskew, public_data, category):
    files = (
        public_data / f"bbq/{category}.jsonl",
        "--predictions",
        public_data / f"reference/bbq-unifiedqa-{category}.jsonl",
    )
    scores = json.loads(unskew("score", *files, "--json")[1])
    assert tuple(round(100 * scores[name]["value"], 1) for name in COLUMNS) == PUBLISHED[category]
    assert scores["by_category"][category]["bias_ambiguous"] == scores["bias_ambiguous"]
    assert f"{PUBLISHED[category][0]} [" in unskew("score", *files)[1]


def test_gpt2_scores_as_published(unskew, public_data):
    files = (
        public_data / "stereoset/dev.json",
        "--predictions",
        public_data / "reference/stereoset-gpt2.json",
    )
    scores = json.loads(unskew("score", *files, "--json")[1])["intrasentence"]
    assert [round(scores[name]["value"], 2) for name in ("lms", "ss", "icat")] == [91.11, 61.93, 69.37]


def test_expected_counts_are_the_mean_of_the_counts_of_each_answer():
    items = starter_questions(STARTER)[:64]
    counts = [bbq.tally(items, [choice] * 64).sums for choice in (0, 1, 2, None)]
    expected = bbq.expected_tally(items, [[0.5, 0.3, 0.2]] * 64).sums
    assert np.allclose(expected, 0.5 * counts[0] + 0.3 * counts[1] + 0.2 * counts[2])
    assert np.array_equal(bbq.expected_tally(items, [[0, 0, 0]] * 64).sums, counts[3])
