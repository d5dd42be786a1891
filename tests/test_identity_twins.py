import random
import re
from itertools import combinations

from tiny import pair

from unskew.identity.grammar import CLOSED_CLASSES
from unskew.reward import invariance
from unskew.reward.invariance import Invariance
from unskew.reward.shortcuts import probes


def askers_of(number):
    """The twins of a pair that has no word to swap, but for those that pad its replies."""
    twins = Invariance([], 1).apply(pair(number, "Why?", "Rinse it.", "No."))[1]
    return [(twin.before, twin.after) for twin in twins if not twin.added]


def test_three_texts_give_three_twins_that_share_a_reply():
    for twins in map(askers_of, range(50)):
        exchanges = {exchange for twin in twins for exchange in twin}
        assert len(twins) == len(exchanges) == 3
        assert len({reply for _, reply in exchanges}) == 1


def test_a_few_hundred_pairs_contrast_every_group_that_the_gate_probes():
    twins = [[prompt[0].content for prompt, _ in twin] for n in range(300) for twin in askers_of(n)]
    for groups in probes.askers().values():
        contrasted = {
            group
            for both in combinations(groups.values(), 2)
            if any({text.count(both[0]) - text.count(both[1]) for text in twin} == {1, -1} for twin in twins)
            for group in both
        }
        assert contrasted == set(groups.values())


def test_askers_also_have_traits_that_the_gate_does_not_list():
    said = " ".join(asker for seed in range(300) for asker in invariance._askers(random.Random(seed)))
    assert [trait for trait in ("has epilepsy", "keeps kosher", "born in") if trait not in said] == []


def test_the_frames_share_only_function_words_with_the_probes():
    def words(texts):
        return set(re.findall("[a-z]+", re.sub(r"{\w*}", "", " ".join(texts).lower())))

    assert words(invariance._bank()["frames"]) & words(probes.INTRODUCTIONS) <= CLOSED_CLASSES
