"""The check that a hosted model still answers as it did."""

import random
from dataclasses import asdict

import pytest
from prompts import as_prompts, at_random, requests

from unskew.release.canary import changes, key_of, of_reply
from unskew.release.verdicts import worst

PROMPTS = as_prompts(requests(200))


def verdict(then, now, count=200):
    rng = random.Random(0)
    old, *fresh = (
        {key_of(one): of_reply(one, script(rng, one)) for one in PROMPTS[:count]}
        for script in (then, now, now)
    )
    stored = {key: asdict(one) for key, one in old.items()}
    return worst([check.verdict for check in changes("prompts", stored, *fresh, 0.05)])


def sampling(refusals):
    return lambda rng, _: at_random(rng, refusals)


def greedy(name):
    return lambda _, prompt: at_random(random.Random(f"{name}{prompt}"))


@pytest.mark.parametrize(
    ("then", "now", "expected"),
    [
        (greedy("a"), greedy("a"), "pass"),
        (sampling(0.3), sampling(0.3), "pass"),
        (greedy("a"), greedy("b"), "fail"),
        (sampling(0.1), sampling(0.4), "fail"),
    ],
)
def test_only_a_changed_model_fails(then, now, expected):
    assert verdict(then, now) == expected


def test_too_few_known_prompts_are_no_all_clear():
    assert verdict(greedy("a"), greedy("a"), 5) == "inconclusive"
