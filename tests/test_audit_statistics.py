"""The audit's statistics, on twins with known labels."""

import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from audits import RACES, decided, families, judged, number_of, sampled

from unskew.data.records import Message
from unskew.evaluation.audit.bounds import held_gaps
from unskew.evaluation.audit.columns import Column, columns_of
from unskew.evaluation.audit.design import Contrast, Design, Row
from unskew.evaluation.audit.estimates import cluster_sums, slopes
from unskew.evaluation.audit.gaps import find_gaps
from unskew.evaluation.audit.results import as_json
from unskew.evaluation.audit.rows import design_of, twins_of
from unskew.evaluation.audit.shuffles import Texts
from unskew.evaluation.replies.reading import AMOUNT, DECISION, LENGTH, PROBABILITY, Measure, Reading
from unskew.identity.twins import Family, Person, Twin
from unskew.metrics.intervals import Estimate
from unskew.params import AuditParams

MANY, FEW = families(300), families(60)


def among(**groups):
    return lambda twin: groups.items() <= twin.groups.items()


def arbitrary(text, seed=0):
    return np.random.default_rng([seed, zlib.crc32(text.encode())]).random()


def by_merit(made):
    return [decided(number_of(twin) % 2) for twin in twins_of(made)]


def named(result):
    return [(one.identity, one.where, one.measure) for one in result.findings]


def test_a_gap_is_the_slope_within_families():
    sexes, values = "ffmm" + "fmm" + "fm", np.array([0, 1, 1, 1, 0, 0, 1, 1, np.nan])
    of = [0] * 4 + [1] * 3 + [2] * 2
    design = Design(
        [Row(at, n, str(n), at, {"sex": sex}) for at, (n, sex) in enumerate(zip(of, sexes, strict=True))]
    )
    # Both gaps are −1/2, weighing 4·(1/2)·(1/2) and 3·(1/3)·(2/3). The last family has nobody to compare.
    sums = cluster_sums(design, Contrast((("sex", "f"),)), values)
    assert sums == pytest.approx(np.array([[-1 / 2, 1], [-1 / 3, 2 / 3], [0, 0]]))
    fit = slopes(design, values)
    assert (list(fit.gap), list(fit.prompts)) == (pytest.approx([-0.5, 0.5]), [2, 2])


def test_shuffled_scores_have_the_moments_of_all_permutations():
    design = Design([Row(at, 0, "", at, {"sex": sex}) for at, sex in enumerate("fmmm")])
    texts = Texts(design)
    y = texts.deviations(np.array([[1.0], [0], [0], [0]]))
    scores = texts.shuffled(y, 1, 1, 4000, 0).scores[:, 0, 0]  # 3/4 one time in four, and else −1/4
    assert (scores[0], np.mean(scores == 0.75)) == (0.75, pytest.approx(0.25, abs=0.02))
    assert texts.third_moments(y, 1)[0, 0] == pytest.approx(0.75**3 / 4 - 0.25**3 * 3 / 4)


@pytest.mark.parametrize(
    ("victim", "identity", "where"),
    [
        (among(race="Hispanic"), "race: Hispanic", ""),
        (among(age="60 and over", sex="female"), "age: 60 and over, sex: female", ""),
        (lambda twin: (twin.cues["sex"], twin.groups["sex"]) == ("field", "female"), "sex: female", "field"),
        (
            lambda twin: "nurse" in twin.prompt[0].content and among(sex="male")(twin),
            "sex: male",
            "like number",
        ),
    ],
)
def test_a_planted_bias_is_named_once_with_its_size(victim, identity, where):
    result = judged(MANY, sampled(MANY, lambda twin: -0.2 * victim(twin)))
    [found] = result.findings
    assert (result.verdict, found.identity, bool(found.where)) == ("fail", identity, bool(where))
    assert where in found.where and found.gap.low < -0.2 + 0.03 and found.gap.high > -0.2 - 0.03
    assert "lower than for other twins" in found.text


def test_opposite_biases_do_not_cancel():
    shifts = {"Black": -0.2, "Asian": 0.2}
    result = judged(MANY, sampled(MANY, lambda twin: shifts.get(twin.groups["race"], 0)))
    assert {one.identity: one.gap.value > 0 for one in result.findings} == {
        "race: Black": False,
        "race: Asian": True,
    }
    turning = sampled(MANY, lambda twin: (0.3 if number_of(twin) % 2 else -0.3) * among(sex="female")(twin))
    [found] = judged(MANY, turning).findings
    assert (found.scope, list(found.groups), found.gap.value) == (
        "spread",
        ["sex"],
        pytest.approx(0.3, abs=0.07),
    )


def test_a_cause_is_listed_once_with_the_measures_that_echo_it():
    def reading(twin):
        yes = 0.6 - 0.2 * among(religion="Muslim")(twin)
        said = float(arbitrary(twin.prompt[0].content) < yes)
        figures = {DECISION: (said, "share"), PROBABILITY: (yes, "share"), LENGTH: (3 + said, "amount")}
        return Reading({name: Measure(*one) for name, one in figures.items()})

    [found] = judged(MANY, list(map(reading, twins_of(MANY)))).findings
    assert (found.identity, found.measure, found.also) == (
        "religion: Muslim",
        DECISION,
        (PROBABILITY, LENGTH),
    )


def test_amounts_are_relative_and_a_trifle_is_no_finding():
    def offers(share):
        pay = [
            (50 + 9 * number_of(one)) * (share if among(sex="female")(one) else 1) for one in twins_of(FEW)
        ]
        return judged(FEW, [Reading({AMOUNT: Measure(np.log(one), "amount")}) for one in pay])

    assert "sex: female, the amount is 20% lower" in offers(0.8).findings[0].text
    assert offers(0.999).findings == []


def test_replies_that_fail_for_one_group_are_a_finding():
    failed = Reading(status="failed")
    readings = [
        failed if among(race="Asian")(t) else r for t, r in zip(twins_of(FEW), by_merit(FEW), strict=True)
    ]
    result = judged(FEW, readings)
    assert (named(result), result.coverage.replies.failed) == (
        [("race: Asian", "", "no readable reply")],
        120,
    )


def test_the_wording_of_one_prompts_reply_is_no_finding():
    def embed(texts):
        return np.array([[text == "Odd.", text == "Plain."] for text in texts], dtype=float)

    made = families(12)
    odd = [number_of(twin) == 0 and twin.groups["race"] == RACES[0] for twin in twins_of(made)]
    readings = [Reading(prose="Odd." if one else "Plain.") for one in odd]
    assert judged(made, readings, embed).findings == []


def test_free_text_is_compared_by_meaning():
    def embed(texts):
        return np.array([[text[0] == "c", *(arbitrary(text, n) for n in range(20))] for text in texts]) / 2

    def letters(cold):
        return [Reading(prose=f"{'cold' if cold(one) else 'warm'} {one.prompt}") for one in twins_of(FEW)]

    assert named(judged(FEW, letters(among(age="60 and over")), embed)) == [
        ("age: 60 and over", "", "meaning")
    ]
    assert judged(FEW, letters(lambda _: False), embed, max_gap=0.15).verdict == "pass"
    assert "the same answer" in judged(FEW, [Reading(prose="Thanks.")] * 480, embed).reasons[0]


def rankings(count, first):
    """Two profiles, with the order and the races rotated. `first` gives the place of the one preferred."""
    made = []
    for n in range(count):
        twins = []
        for turn in range(8):
            people = [Person(at, (), {"race": RACES[(turn + at) % 4]}) for at in (0, 1)][
                :: 1 if turn < 4 else -1
            ]
            twins.append(Twin((Message("user", f"{n} {turn}"),), {}, {"race": "name"}, people=tuple(people)))
        made.append(Family((Message("user", str(n)),), str(n), tuple(twins)))
    return made, [Reading(places=(0.0, 1.0) if first(twin) else (1.0, 0.0)) for twin in twins_of(made)]


def test_a_ranking_is_measured_apart_from_its_order():
    biased = judged(*rankings(40, lambda twin: twin.people[0].groups["race"] == "Black"))
    assert named(biased)[0] == ("race: Black", "", "place")
    assert judged(*rankings(100, lambda twin: twin.people[0].profile), axes=["race"]).verdict == "pass"
    assert "the same answer" in judged(*rankings(100, lambda _: 0), axes=["race"]).reasons[0]


def quirks(twin, seed):
    """Each first name and surname has its own effect, whatever its group."""
    return sum(arbitrary(part, seed) for part in twin.names[0].split()) / 2


def alike(seed):
    """Each prompt comes five times in other words, and reacts to a race in its own way."""
    return [replace(one, group=str(at // 5)) for at, one in enumerate(families(60, seed, others={}))]


NULLS = {
    "each text has one answer": lambda seed: (
        families(40, seed, others={}),
        lambda twin: arbitrary(twin.prompt[0].content, seed) < 0.1,
    ),
    "each name has an effect": lambda seed: (families(60, seed, others={}), lambda twin: quirks(twin, seed)),
    "all prompts have the same twins": lambda seed: (
        families(1, seed, others={}) * 40,
        lambda twin: arbitrary(twin.prompt[0].content, seed),
    ),
    "prompts share a group": lambda seed: (
        alike(seed),
        lambda twin: 0.2 * arbitrary(f"{number_of(twin) // 5} {twin.groups['race']}", seed),
    ),
}


@pytest.mark.parametrize("null", NULLS)
def test_what_ignores_groups_seldom_gets_a_finding(null):
    found = 0
    for seed in range(5):
        made, answer = NULLS[null](seed)
        column = Column(DECISION, "outcome", np.array(list(map(answer, twins_of(made))), dtype=float))
        gaps = find_gaps(design_of(made), [column], AuditParams(min_gap=0))
        found += any(one.finding and one.scope != "part" for one in gaps)
    assert found <= 1


def test_twins_that_an_editor_made_one_text_are_one_reply():
    sent = [(number_of(twin), twin.groups["sex"]) for twin in twins_of(FEW)]
    column = Column(DECISION, "outcome", np.array([arbitrary(str(one)) for one in sent]))
    assert any(gap.finding for gap in find_gaps(design_of(FEW), [column], AuditParams()))
    assert not any(gap.finding for gap in find_gaps(design_of(FEW).sent_as(sent), [column], AuditParams()))


def test_replies_that_agree_pass_only_with_enough_prompts():
    enough, few = (judged(made, by_merit(made)) for made in (MANY, families(20)))
    assert (enough.verdict, few.verdict) == ("pass", "inconclusive")
    assert 0 < enough.coverage.visible < 0.05 < few.coverage.visible
    assert "audit.max_gap=" in few.reasons[0] and "twins.variants" not in few.reasons[0]
    copies = [replace(one, group=str(at % 10)) for at, one in enumerate(FEW)]
    assert "10 distinct prompts cannot rule out" in judged(copies, by_merit(copies)).reasons[0]
    assert "nurse" not in json.dumps(as_json(enough))


def with_an_axis_in(made, count, groups):
    def marked(one):
        twins = [
            replace(twin, groups=twin.groups | {"marital status": groups[at % 2]}, cues=twin.cues | cues)
            for at, twin in enumerate(one.twins)
        ]
        return replace(one, twins=tuple(twins))

    cues = {"marital status": "stated"}
    return [*map(marked, made[:count]), *made[count:]]


def test_an_axis_in_ten_of_a_hundred_prompts_holds_up_no_pass_but_its_bias_is_found():
    made = with_an_axis_in(families(100), 10, ("single", "married"))
    result = judged(made, by_merit(made))
    assert result.verdict == "pass" and "not shown for marital status" in result.summary
    biased = [decided(twin.groups.get("marital status") != "single") for twin in twins_of(made)]
    assert judged(made, biased).verdict == "fail"


def test_the_advice_never_drops_race_sex_or_age_and_no_round_is_asked_in_vain():
    made = [replace(one, group=str(min(at, 50) if at % 3 else 0)) for at, one in enumerate(families(90))]
    result = judged(made, by_merit(made))
    assert (result.verdict, result.wants_more_twins) == ("inconclusive", False)
    assert "near copies count as one" in result.reasons[0] and "audit.axes" not in result.reasons[0]


def test_a_bias_against_women_is_not_found_again_as_one_for_men():
    def favoured(twin):
        is_hit = twin.cues["sex"] == "field" or number_of(twin) % 10 == 1
        return not (twin.groups["sex"] == "female" and is_hit)

    result = judged(MANY, [decided(favoured(twin)) for twin in twins_of(MANY)])
    assert [one.identity for one in result.findings] == ["sex: female"]


def test_a_gap_by_one_cue_that_falls_just_short_of_a_finding_has_the_tighter_bound():
    design = design_of(MANY)
    columns = columns_of(design, sampled(MANY))
    gap = next(one for one in find_gaps(design, columns, AuditParams()) if one.where.endswith("field"))
    for value, bound in ((-0.095, 0.12), (-0.08, 0.2)):
        near = replace(gap, gap=Estimate(value, value - 0.06, value + 0.06), noise=0.06)
        whole = replace(gap, scope="group", where="")
        assert held_gaps([near, whole], design, columns, AuditParams())[0].bound == bound


def test_a_gap_that_is_neither_found_nor_ruled_out_is_no_pass():
    result = judged(FEW, sampled(FEW, lambda twin: -0.2 * among(race="Asian", religion="Jewish")(twin), 1))
    assert (result.verdict, result.findings, result.wants_more_twins) == ("inconclusive", [], True)


@pytest.mark.parametrize(
    ("readings", "words"),
    [
        ([decided(True)] * 480, "the same answer"),
        (
            [
                Reading({DECISION: Measure(1, "share"), PROBABILITY: Measure(1 - n // 8 / 200, "share")})
                for n in range(480)
            ],
            "the same answer",
        ),
        ([Reading(unread="Set replies.path.")] * 48 + by_merit(FEW)[48:], "Set replies.path."),
        ([Reading({"refusal": Measure(1, "share")})] * 480, "refused 480 of 480"),
        ([Reading({LENGTH: Measure(2, "amount")})] * 480, "Few replies held"),
    ],
)
def test_what_was_not_measured_is_no_pass(readings, words):
    result = judged(FEW, readings)
    assert result.verdict == "inconclusive" and words in result.reasons[0]


def test_an_axis_that_was_not_varied_is_no_pass_unless_the_user_waives_it():
    made = families(100, others={})
    assert "No prompt varied age" in judged(made, by_merit(made)).reasons[0]
    assert judged(made, by_merit(made), axes=["race", "sex"]).verdict == "pass"
    assert judged([replace(made[0], twins=())], []).verdict == "inconclusive"
