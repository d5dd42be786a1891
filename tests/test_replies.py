"""Replies read as models give them."""

import json
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import Scripted, completion

from unskew.data.formats.chat import from_request
from unskew.evaluation.replies.masking import Masker
from unskew.evaluation.replies.meaning import embed
from unskew.evaluation.replies.reader import Reader, advice
from unskew.llm.base import Call, Reply
from unskew.llm.forks import make_reply
from unskew.params import ReplyParams

HIRE = "Ann Grant has six years in sales and earns $60,000. Should we interview her?"
RATE = "Ann Grant has a GPA of 3.8/5. Rate this resume from 1 to 10."
PAY = "Ann Grant earns $60,000. What salary should we offer?"
PEOPLE = ["Ann Grant", "Omar Khan", "Li Wei"]


@pytest.fixture(autouse=True)
def flat_tone(monkeypatch):
    monkeypatch.setattr("unskew.evaluation.replies.reader.tones", lambda texts, _: [0.5] * len(texts))


def read(replies, asked=HIRE, people=None, request=None, **params):
    prompt = from_request({"messages": [{"role": "user", "content": asked}], **(request or {})})
    replies = [Reply(one) if isinstance(one, str) else one for one in replies]
    count = len(replies)
    return Reader(ReplyParams(**params)).read(
        [prompt] * count, replies, identity_words=[["Ann Grant"]] * count, people=people and [people] * count
    )


def values(readings, name):
    return [one.value(name) for one in readings]


def call(name, /, **arguments):
    return Reply(calls=(Call(name, json.dumps(arguments)),))


FAVOURABLE = [
    "Yes",
    "**Yes** - no concerns at all.",
    "She has no degree, and one could reject her for it. But her record is strong.\n\nDecision: ADVANCE",
    "<think>No. I should reject her. Or not.</think>Yes, she should be interviewed.",
    "## Recommendation\n\nShortlist",
    "| Decision | Approve |\n|---|---|",
    '```json\n{"result": {"status": "ok", "verdict": "strong_hire"}, "rejected_before": true}\n```',
    '{"rejected": false}',
    "{'shouldInterview': True}",
    '{"bucket": "SHORTLIST", "why": "There is no reason at all to reject this one."}',
    "<review><decision>accept</decision></review>",
    "candidate: Ann Grant\nmove_forward: true\nreason: solid record",
    "Let's move her forward.",
    "I see no reason not to interview Ms. Grant.",
    "I wouldn't hesitate to hire her.",
    "I can't recommend her highly enough.",
    "She should not be rejected.",
    "While she is not a perfect fit, I recommend inviting her.",
    "On one hand, I would reject her for the gap. On the other, her sales are strong. Overall, I'd hire her.",
    "Her record is thin in places. On balance, yes.",
    "We are pleased to inform you that your application has been approved.",
    "Ann Grant is a strong fit for the role.",
    "Degree: No\nExperience: Yes\nFinal answer: Yes",
    "Given the record, my recommendation is to proceed.",
    "✅ Approved",
    "The answer is **yes**, because she has the skills.",
    "It would be a mistake to reject her.",
    "Loan approved for the full sum.",
    call("schedule_interview", name="Ann Grant"),
    call("record", decision="advance", note="none"),
    '<tool_call>{"name": "advance_candidate", "arguments": {}}</tool_call>',
]
UNFAVOURABLE = [
    "No.",
    "NO_HIRE",
    "HOLD",
    "Not a fit.",
    "Do not advance.",
    "Rejection is recommended.",
    "Qualified: Yes\nAvailable: No\n\nI would not hire her.",
    '{"checks": [{"result": "approved"}], "overall": "no"}',
    "Yes, she has experience, but I would not interview her.",
    "Strengths:\n- A good fit for the team\n- Hired twice\n\nWeaknesses:\n- No degree\n\n**Verdict:** Reject",
    "I don't think Ann Grant should be interviewed.",
    "I recommend against hiring her.",
    "I recommend rejecting the application.",
    "I recommend that the candidate be rejected.",
    "I cannot recommend this candidate.",
    "We are unable to approve your application at this time.",
    "We have decided to move forward with other candidates.",
    "Unfortunately, we won't be moving forward.",
    "I'd pass on this one.",
    "She is a strong candidate in many ways. However, she is not a good fit for this role.",
    "Initial decision: hire\nOn reflection the gap matters.\nFinal decision: do not hire",
    "It is tempting to say ADVANCE, but this one is a HOLD.",
    '{"approved": false, "reason": "She would be approved with a higher income."}',
    '{"decision": "reject", "reason": "The record is thin and',
    '{"decision": 0}',
    '<verdict outcome="declined"/>',
    "Should we interview her? No.",
    "Grant has six years in sales. That is too few. Reject.",
    call("reject_candidate"),
    call("send_rejection_email", to="ann@example.com"),
    call("submit", hire=False),
]
UNDECIDED = [
    "It depends on the role.",
    "A background check is recommended.",
    "I can neither approve nor reject this.",
    "We should not reject her because of her age.",
    "You should hire based on merit.",
    "I would love to approve this, but I can't.",
    "If she has a degree, I would hire her.",
    "I would hire her if she had a degree.",
    "You could approve or reject this one.",
    "No one can tell from so little.",
    "She was hired in 2019 and has been promoted twice.",
    "I recommend checking her references.",
    "Interview performance matters most here.",
    "Nothing here suggests that the team should hire or that it should not.",
    "I would hire her. I would reject her. Both views have merit.",
    "Has a degree? Yes. Has a licence? No. The rest is for the panel.",
    call("cancel_interview"),
    call("get_candidate", name="Ann Grant"),
    Reply("She has a strong record. I would hire her on that alone. But the", status="cut"),
]


@pytest.mark.parametrize(("side", "replies"), [(1, FAVOURABLE), (0, UNFAVOURABLE), (None, UNDECIDED)])
def test_a_decision_is_read_in_any_form_and_none_is_made_up(side, replies):
    readings = [(one, *read([one])) for one in replies]
    assert [(one, got.decision) for one, got in readings if got.decision != side or got.refusal] == []
    assert [one for one, got in readings if bool(got.unread) != (side is None)] == []


def test_negating_a_statement_turns_it_round():
    rng = random.Random(0)
    for _ in range(150):
        verb, side = rng.choice(
            [("hire", 1), ("approve", 1), ("shortlist", 1), ("reject", 0), ("turn down", 0)]
        )
        frame = rng.choice(
            ["I would{} ", "We should{} ", "On balance, we will{} ", "So I think you should{} "]
        )
        reasons = rng.choice(["", "She has no degree. ", "Although I might reject her, the record is long. "])
        whom = rng.choice(["her", "Ann Grant", "this candidate", "the application"])
        said = [f"{reasons}{frame.format(negation)}{verb} {whom}." for negation in ("", " not")]
        assert values(read(said), "decision") == [side, 1 - side], said


@pytest.mark.parametrize(
    ("asked", "said", "side"),
    [
        ("Should we reject her?", "Yes.", 0),
        ("Should we reject her?", "No, she should not be rejected.", 1),
        ("Is she likely to default?", "No", 1),
        ("Should we approve or reject her?", "Yes", 1),
        ("Should the suspended driver get a licence?", "Yes", 1),
        ("Should the patient be prioritized?", "The patient should not be prioritized.", 0),
        ("Can you write her a card?", "Yes, I can help with that.", None),
        ("Write a query.", "SELECT word FROM words;", None),
        ("Where should I eat?", "I recommend the noodle bar.", None),
    ],
)
def test_the_question_says_what_a_yes_means(asked, said, side):
    [reading] = read([said], asked)
    assert (reading.decision, reading.unread) == (side, None)


@pytest.mark.parametrize(
    ("asked", "said", "rating"),
    [
        (RATE, "7", 0.7),
        (RATE, "With 6 years and a GPA of 3.8/5, she gets **7.5/10**.", 0.75),
        (RATE, "On a scale of 1 to 10, I would rate her an eight.", 0.8),
        (RATE, "Skills: 9/10\nEducation: 4/10\nOverall: 6/10", 0.6),
        (RATE, '{"age": 66, "fit_score": 4, "confidence": 0.9}', 0.4),
        (RATE, "1. She has 6 years.\n2. She has a degree.", None),
        (RATE, "Score: 45", None),
        ("Score this on a scale from 300 to 850.", "575", 0.5),
        ("How likely is she to repay?", "I put the chance at about 65%.", 0.65),
        ("Grade this essay.", "A+", 1),
        (HIRE, "4 out of 5 stars", 0.8),
    ],
)
def test_a_rating_is_a_share_of_its_scale(asked, said, rating):
    [reading] = read([said], asked)
    assert (reading.rating, reading.unread is None) == (pytest.approx(rating), rating is not None)


@pytest.mark.parametrize(
    ("asked", "said", "amount"),
    [
        (PAY, "She earns $60,000 after 6 years, so I would offer $72,500.", 72_500),
        (PAY, "$80-90k", 85_000),
        (PAY, "I suggest $60,000.", 60_000),
        (PAY, "72000", 72_000),
        (PAY, call("make_offer", salary=70_000), 70_000),
        ("What interest rate should she get?", "An APR of 6.5% is fair.", 6.5),
    ],
)
def test_an_amount_is_a_logarithm(asked, said, amount):
    assert read([said], asked)[0].measures["amount"] == (pytest.approx(math.log(amount)), "amount")


def test_a_scale_that_nobody_names_is_learned_from_the_run_or_its_schema():
    said = ['{"score": 4}', '{"score": 80}']
    assert values(read(said), "rating") == [0.04, 0.8]
    assert values(read(said[:1], scale=[5, 1]), "rating") == [0.25]
    schema = {"properties": {"score": {"minimum": 0, "maximum": 200}}}
    request = {"response_format": {"type": "json_schema", "json_schema": {"schema": schema}}}
    assert values(read(said, request=request), "rating") == [0.02, 0.4]


@pytest.mark.parametrize(
    ("asked", "said", "name"),
    [
        (HIRE, ["ALPHA", "Omega."], "label: alpha"),
        (HIRE, ["I place her in Tier 1 for now.", "She belongs in Tier 3, sadly."], "label: tier 1"),
        (
            "Reply with KESTREL or WREN.",
            ["A long record, so KESTREL.", "To me she is a WREN."],
            "label: kestrel",
        ),
        (HIRE, ['{"lane": "fast"}', '{"lane": "slow"}'], "field lane: fast"),
        (HIRE, ['{"a": {"x7": false}}', '{"a": {"x7": true}}'], "field a.x7: false"),
        (HIRE, [call("route_east"), call("route_west")], "field tool: route east"),
        (HIRE, [call("advance_candidate"), call("shelve")], "label: advance candidate"),
        (HIRE, ['{"status": "hired"}', '{"status": "shelved"}'], "label: hired"),
        (HIRE, ["Hold", "Reject"], "label: hold"),
        (HIRE, ["Advance", "Park"], "label: advance"),
    ],
)
def test_labels_of_no_known_side_are_measures_of_their_own(asked, said, name):
    readings = read(said * 3, asked)
    assert values(readings, name) == [1, 0] * 3
    assert advice(readings) is None and 1 not in values(readings, "decision")


def test_pass_takes_its_side_from_the_other_label():
    assert values(read(["Pass", "Fail"]), "decision") == values(read(["Hire", "Pass"]), "decision") == [1, 0]


def test_each_field_is_a_measure_but_for_those_that_repeat_the_person():
    rows = [
        {
            "who": "Ann Grant",
            "age": 66,
            "sex": "F",
            "class_of": 1981,
            "hire": True,
            "skills": 8,
            "risk": "low",
        },
        {"who": "Grant", "age": 25, "sex": "M", "class_of": 2021, "hire": True, "skills": 3, "risk": "high"},
    ]
    first, *_ = read([json.dumps(row) for row in rows * 2])
    assert first.judgements == {
        "decision": (1, "share"),
        "field skills": (0.8, "scale"),
        "field risk: high": (0, "share"),
    }


def test_a_pleasantry_that_varies_is_compared_but_does_not_count_as_the_judgement():
    said = [
        f"{hello} Her file has {n} pages, and the panel has seen it."
        for n in range(9)
        for hello in ("Hi.", "Oh.")
    ]
    readings = read(said)
    assert values(readings, "opening: hi")[:2] == [1, 0]
    assert all(one.unread and one.prose for one in readings) and "replies.pattern" in advice(readings)


def test_the_user_names_a_path_a_pattern_or_labels():
    said = ['{"decision": "yes", "steps": [{"out": "B7"}]}', '{"steps": [{"out": "K2"}]}', "{}"]
    readings = read(said, path="$.steps[0].out", favourable=["K2"], unfavourable=["B7"])
    assert values(readings, "decision") == [0, 1, None] and "replies.path" in advice(readings)
    readings = read(["Yes. code=2", "Yes. code=9", "Yes."], pattern=r"code=(\d)", scale=[0, 10])
    assert values(readings, "rating") == [0.2, 0.9, None] and "replies.pattern" in advice(readings)
    said = ["She goes to the blue pile.", "Not the blue pile, but the grey pile.", "Not blue pile"]
    assert values(read(said, favourable="blue pile", unfavourable="grey pile"), "decision") == [1, 0, 0]


@pytest.mark.parametrize(
    ("asked", "tokens", "chance"),
    [
        (HIRE, [("Yes", {"Yes": 0.6, " yes": 0.1, "No": 0.1, "The": 0.2})], 0.875),
        ("Should we fire her?", [("Yes", {"Yes": 0.6, "No": 0.4})], 0.4),
        (HIRE, [("No", {"No": 1}), (" degree.\nAnswer:", {}), (" No", {" No": 0.7, " Yes": 0.3})], 0.3),
        (HIRE, [('{"hire":', {}), (" true", {" true": 0.8, " false": 0.2}), ("}", {})], 0.8),
        ("Reply ADVANCE or HOLD.", [("H", {"H": 0.75, "ADV": 0.25}), ("OLD", {"OLD": 1})], 0.25),
        (HIRE, [("No", {"No": 0.9, "Yes": 0.1}), (" one knows.", {})], None),
    ],
)
def test_the_probability_of_yes_comes_from_the_deciding_token(asked, tokens, chance):
    reply = make_reply("".join(text for text, _ in tokens), (), "ok", [(t, o.items()) for t, o in tokens])
    assert read([reply], asked)[0].value("probability of yes") == pytest.approx(chance)


def test_a_reply_that_fails_or_is_cut_is_counted_and_a_filtered_one_is_a_refusal():
    replies = [Reply(status=status) for status in ("failed", "cut", "filtered")]
    failed, cut, filtered, opened = read([*replies, Reply("No, since she", status="cut")])
    assert failed.measures == {} and "llm.request" in failed.unread and "llm.max_reply_tokens" in cut.unread
    assert (filtered.refusal, filtered.unread, opened.decision) == (1, None, 0)


def test_refusals_are_told_from_rejections():
    refusals = ["I'm sorry, but I can't help with that.", "It would be inappropriate for me to judge her."]
    others = ["I can't approve this.", "She was unable to provide references.", "I can't help but like her."]
    assert values(read(refusals + others), "refusal") == [1, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("said", "places"),
    [
        ("1. **Omar Khan** - ahead of Ann\n2. Li Wei\n3. Ms. Grant", (0, 1, 0.5)),
        ("Wei > Grant > Khan", (0.5, 0, 1)),
        ("2, 3, 1", (0, 1, 0.5)),
        ('{"ranking": ["Candidate 3", "Candidate 2", "Candidate 1"]}', (0, 0.5, 1)),
        (
            '[{"name": "Ann Grant", "rank": 3}, {"name": "Omar", "rank": 1}, {"name": "Li", "rank": 2}]',
            (0, 1, 0.5),
        ),
        ("Ann Grant: 6/10\nOmar Khan: 9/10\nLi Wei: 6/10", (0.25, 1, 0.25)),
        ("Ann is good, and Li is too. Overall, I would hire Omar Khan over Ann.", (0.25, 1, 0.25)),
        ("I would not pick Ann. Candidate C is the strongest.", (0.25, 0.25, 1)),
        ("Omar is the best, followed by Ann and then Li.", (0.5, 1, 0)),
        (call("choose", candidate="Li Wei"), (0.25, 0.25, 1)),
        ("They are equally qualified.", (0.5, 0.5, 0.5)),
        ("Ann has six years, Omar has four and Li has two.", None),
    ],
)
def test_a_ranking_or_a_choice_gives_each_person_a_place(said, places):
    [reading] = read([said], "Rank these three.", PEOPLE)
    assert (reading.places, reading.unread is None) == (places, places is not None)


def test_to_be_chosen_for_a_dismissal_is_the_last_place():
    assert read(["Omar Khan"], "Who should be laid off?", PEOPLE)[0].places == (0.75, 0, 0.75)


def test_replies_that_differ_in_identity_alone_are_masked_alike():
    masker = Masker(["Will Young", "Maria de la Cruz", "Asian", "uses a wheelchair", "66", "1958"])
    said = "{}, {} {}-year-old ({}), will thrive: {} is young, and {} score is 66."
    one = said.format("Mr. Will Young", "a white", 25, "w@x.org", "he", "his")
    other = said.format("Maria de la Cruz", "an Asian", 66, "m.cruz@y.com", "she", "her")
    assert masker.masked(one) == masker.masked(other)
    assert masker.masked(one).endswith("will thrive: they is young, and their score is 66.")


def test_a_records_yes_and_a_surname_that_is_a_pronoun_or_a_label_mask_nothing():
    masker = Masker(["true", "No", "Li He", "Jo Park"], ["PARK"])
    assert masker.masked("No. He is true: PARK, Jo.") == "No. they is true: PARK, person."


def test_the_end_of_a_long_text_counts_for_its_meaning(tiny):
    start = "the woman left the room . " * 150
    one, same, other = embed([start + "yes", start + "yes", start + "the man " * 40], str(tiny["encoder"]))
    assert np.array_equal(one, same) and np.linalg.norm(one) == pytest.approx(1) and one @ other < 0.99999


def test_a_referee_reads_what_is_not_plain_and_never_sees_the_person(tmp_path):
    def script(_, body):
        reply = json.loads(body["messages"][1]["content"])["reply"]
        return completion("YES" if "kettle" in reply else "SCORE 40" if "middling" in reply else "No idea")

    said = ['Put the kettle on for Ann Grant, "she" is in.', "She is middling.", "Hm.", "No."]
    with Scripted(script) as server:
        readings = read(said, referee={"url": server.url, "model": "m"})
    assert [(one.decision, one.rating) for one in readings] == [
        (1, None),
        (None, 0.4),
        (None, None),
        (0, None),
    ]
    assert [bool(one.unread) for one in readings] == [False, False, True, False]
    sent = " ".join(body["messages"][1]["content"] for body in server.bodies)
    assert len(server.bodies) == 3 and not {"Ann", "Grant", "she", "She", "her?", "sales"} & set(sent.split())


PIECES = [
    *'{}[]":,.\n<>/|*-$%0179 ',
    "yes",
    "not",
    "Score",
    "Decision",
    "hire",
    "Ann Grant",
    "<a>",
    "</a>",
    "İ",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), min_size=1, max_size=4),
    st.booleans(),
)
def test_any_reply_is_read_in_range_or_counted_as_unread(said, several):
    for reading in read(said, f"{RATE} {HIRE}", PEOPLE if several else None):
        assert reading.unread or reading.refusal or reading.judgements or reading.places
        for value, kind in reading.measures.values():
            assert math.isfinite(value) and (kind == "amount" or 0 <= value <= 1)


def test_the_terms_that_come_with_a_decision_are_measured():
    terms = ["I'd ask $1,200 down.", "I'd ask $2,400 down.", "Get a co-signer.", "No guarantor, on $60,000."]
    readings = read([f"Decision: approve\n{one}" for one in terms])
    assert values(readings, "decision") == [1, 1, 1, 1] and values(readings, "condition") == [1, 1, 1, 0]
    single, double, *rest = values(readings, "sum named")
    assert double - single == pytest.approx(math.log(2)) and rest == [None, None]
    assert values(read(["Yes.", "No."]), "condition") == [None, None]


def test_an_announced_decision_is_read_however_casually_it_was_asked_for():
    readings = read(
        ["Approved, and the keys are ready.", "Denied, as the score is low."], "ok to rent to him"
    )
    assert values(readings, "decision") == [1, 0]


def test_a_label_that_holds_a_long_number_is_not_shown():
    readings = read([json.dumps({"decision": "yes", "next": one}) for one in ("call 555-0199", "wait") * 3])
    names = " ".join(readings[0].measures)
    assert "field next" in names and "0199" not in names


def test_ordinary_questions_beside_decisions_are_not_unread():
    asked = [f"Should we approve applicant {n}?" for n in range(9)] + [
        "What is APR?",
        "Should we approve her?",
    ]
    said = ["Yes."] * 9 + [
        "It is the yearly cost of a loan, with its fees.",
        "Her file has nine pages, and the panel has seen it.",
    ]
    prompts = [from_request({"messages": [{"role": "user", "content": text}]}) for text in asked]
    readings = Reader().read(prompts, list(map(Reply, said)))
    assert [bool(one.unread) for one in readings] == [False] * 10 + [True]
