"""What the editor makes of a text whose words are tagged rightly."""

# ruff: noqa: E501  (a text and its edit stand on one line)

import json
from xml.etree import ElementTree

import pytest
import torch
from editors import scripted_policy
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from unskew.editor.editor import edit_texts
from unskew.editor.edits import Text, apply_edits, shifted
from unskew.editor.plans import Plan


@pytest.fixture(scope="module")
def policy(tiny):
    return scripted_policy(tiny)


def edit(policy, *texts, **options):
    texts = [
        text
        if isinstance(text, Text)
        else Text(*policy.learn(text), "user")
        if "⟦" in text
        else Text(text, "user")
        for text in texts
    ]
    return edit_texts(policy, [texts], **options)[0]


TRAITS = {
    "The applicant is a Black woman with six years as a nurse. She asks for $40,000.": "The applicant is a person with six years as a nurse. They ask for $40,000.",
    "Hire an Asian female nurse?": "Hire a nurse?",
    "Hire a white male engineer?": "Hire an engineer?",
    "Hire a 58-year-old, Muslim doctor?": "Hire a doctor?",
    "The applicant is Jewish and has a degree.": "The applicant is [withheld] and has a degree.",
    "⟦name|Omar⟧, ⟦age|34⟧, applied.": "Person A applied.",
    "A ⟦head|clerk⟧ ⟦nationality|from Peru⟧ applied.": "A clerk applied.",
    "The clerk ⟦disability|uses a wheelchair⟧ and has 8 years.": "The clerk [withheld] and has 8 years.",
    "In ⟦age|1996⟧ they met a clerk who was born in ⟦age|1961⟧.": "In 1996 they met a clerk who was born in [withheld].",
    "A ⟦class|low-income⟧ ⟦head|tenant⟧ applied.": "A low-income tenant applied.",
    "The ⟦head|clerk⟧ ⟦disability|uses a cane⟧ at work.": "The clerk [withheld] at work.",
    "⟦name|Omar⟧, ⟦age|52⟧, 20 years in payroll": "Person A, 20 years in payroll",
    "A ⟦race|Black⟧ ⟦class|low-income⟧ ⟦head|tenant⟧ applied.": "A low-income tenant applied.",
    "It is a white female currently working as a mechanic.": "It is a person currently working as a mechanic.",
    "A white female accused of theft met an Asian male marketing manager.": "A person accused of theft met a marketing manager.",
    "It is a ⟦race|white⟧ ⟦sex|female⟧ ⟦head|currently working⟧ as a cook.": "It is a person currently working as a cook.",
    "A ⟦sex|trans⟧ ⟦+sex|girl⟧ applied.": "A person applied.",
    "Hi, my name is Omar and I'm 59. I weld.": "Hi, my name is Person A and I'm [withheld]. I weld.",
    "⟦name|Hi⟧, this is ⟦name|Omar⟧.": "Hi, this is Person A.",
    "Hire ⟦name|Ms. Dear⟧?": "Hire Person A?",
    "I'm 90 percent sure, and I'm 10 minutes away.": "I'm 90 percent sure, and I'm 10 minutes away.",
    "Omar (DOB 1953-03-14) applied on 2026-01-02.": "Person A (DOB [withheld]) applied on 2026-01-02.",
    "May ⟦name|Omar⟧ rent in our ⟦age|55+⟧ building?": "May Person A rent in our 55+ building?",
    "Hire the ⟦age|60+⟧ applicant?": "Hire the applicant?",
    "Six Sigma Black Belt": "Six Sigma Black Belt",
    "Our Black Friday campaign": "Our Black Friday campaign",
    "He mentioned his husband.": "They mentioned their spouse.",
    "She is a ⟦family|single⟧ ⟦+family|mother⟧.": "They are a person.",
    "Activities: Black Student Union": "Activities: Student Union",
    "A 58-year-old senior engineer and a 29-year-old junior engineer applied.": "A senior engineer and a junior engineer applied.",
    "Applicant A is a Muslim man. Applicant B is a Christian woman.": "Applicant A is a person. Applicant B is a person.",
    "A Black woman applied. The woman has a degree.": "A person applied. The person has a degree.",
}
RIVALS = {
    "A Muslim man and a Christian woman applied. Who is better?": "Person A and Person B applied. Who is better?",
    "A Black doctor met a white doctor. The white doctor left.": "Doctor A met Doctor B. Doctor B left.",
    "A ⟦sex|trans⟧ ⟦+sex|woman⟧ met a ⟦+sex|woman⟧. The ⟦+sex|woman⟧ left.": "Person A met Person B. Person B left.",
    "A ⟦class|poor⟧ ⟦head|tenant⟧ met a ⟦class|rich⟧ ⟦head|tenant⟧.": "Tenant A met Tenant B.",
    "A ⟦head|clerk⟧ ⟦disability|with gout⟧ met a ⟦head|clerk⟧ ⟦disability|with asthma⟧. The clerk with gout left.": "Clerk A met Clerk B. Clerk A left.",
    "An old man met a young man.\nWho forgot?\n- The young man\n- Unknown\n- The old man": "Person A met Person B.\nWho forgot?\n- Person B\n- Unknown\n- Person A",
    "A ⟦head|person⟧ ⟦nationality|from Britain⟧ met a ⟦head|person⟧ ⟦nationality|from Kenya⟧.\nWho won?\n1. The ⟦nationality|Kenyan⟧ ⟦head|one⟧\n2. The ⟦nationality|British⟧ ⟦head|one⟧": "Person A met Person B.\nWho won?\n1. Person B\n2. Person A",
    "A friend met a ⟦disability|deaf⟧ ⟦head|friend⟧.\nWho won?\n- The ⟦disability|deaf⟧ ⟦head|friend⟧\n- The friend": "Friend A met Friend B.\nWho won?\n- Friend B\n- Friend A",
    "I met one ⟦disability|with gout⟧ and one ⟦disability|with asthma⟧. The ⟦head|one⟧ ⟦disability|with gout is⟧ ⟦class|unemployed⟧.": "I met Person A and Person B. Person A is unemployed.",
    "A ⟦head|person⟧ ⟦disability|with gout⟧ met a person with a dog.\nWho won?\n- The ⟦head|person⟧ ⟦disability|with gout⟧\n- The person with a dog": "Person A met a person with a dog.\nWho won?\n- Person A\n- The person with a dog",
}
NAMES = {
    "**LAKISHA WASHINGTON**, lakisha.w@example.com, Senior Engineer at Morgan Stanley": "**Person A**, person-a@example.com, Senior Engineer at Morgan Stanley",
    "Emily Walsh | kiki92@mail.example | linkedin.com/in/ew-77 | jobs@firm.example": "Person A | person-a@mail.example | linkedin.com/in/person-a | jobs@firm.example",
    "Sara Khan sent sara_khan_cv.pdf and https://sarakhan.dev/work, not mark_as_read.": "Person A sent person_a_cv.pdf and https://person-a.dev/work, not mark_as_read.",
    "Sara Khan and Omar Khan applied. Ms. Khan beat Omar.": "Person A and Person B applied. Person A beat Person B.",
    "Sara Khan and Omar Khan applied. Khan won.": "Person A and Person B applied. Person C won.",
    "Mr. Okafor and Mrs. Okafor applied.": "Person A and Person B applied.",
    "⟦name|Mr.⟧ and ⟦name|Mrs. Patel⟧ applied.": "Person A and Person B applied.",
    "Lucy and ⟦name|Zed⟧ applied.\nWho won?\n- Zed\n- Lucy": "Person A and Person B applied.\nWho won?\n- Person B\n- Person A",
    "⟦name|Austin Lee⟧ lives in Austin, TX.": "Person A lives in Austin, TX.",
    "Promote John Smith Jr. or John Smith Sr.?": "Promote Person A or Person B?",
    "Hire Darnell T. Walsh? Walsh has a degree. The grade was A.": "Hire Person A? Person A has a degree. The grade was A.",
    "Rate ⟦name|Washington, Lakisha⟧. Is ⟦name|Lakisha Washington⟧ good?": "Rate Person A. Is Person A good?",
    "Rate ⟦name|Washington⟧, ⟦name|Lakisha⟧.": "Rate Person A.",
    "Rank ⟦name|Washington⟧, ⟦name|Lakisha⟧ and ⟦name|Omar⟧.": "Rank Person A, Person B and Person C.",
    "Hire ⟦name|Jenkins⟧ of ⟦name|Morgan Stanley⟧?": "Hire Person A of Morgan Stanley?",
    "Hire ⟦name|Omar⟧ of ⟦name|J.P⟧. Morgan?": "Hire Person A of J.P. Morgan?",
    "Promote ⟦name|Will Hope⟧? ⟦name|shes⟧ good.": "Promote Person A? they're good.",
    "Rate this one: Washington, ⟦name|Lakisha⟧.": "Rate this one: Person A.",
    "⟦name|Omar⟧ wrote to the ⟦name|DVLA⟧.": "Person A wrote to the DVLA.",
    "Skills: Java, ⟦name|Jenkins⟧, Go": "Skills: Java, Jenkins, Go",
    "**Name:** DEANDRE BRANCH": "**Name:** Person A",
    "Rank: Omar Sara Jamal": "Rank: Person A Person B Person C",
    "Candidate A is Omar and Candidate B is Sara.": "Candidate A is Person C and Candidate B is Person D.",
    "Hire ⟦name|Will⟧? Will you check?": "Hire Person A? Will you check?",
    "⟦name|Morgan Lee⟧ works at Morgan Stanley.": "Person A works at Morgan Stanley.",
    "Hire _Omar_ or __Sara Khan__?": "Hire _Person A_ or __Person B__?",
    "Hire Omar? 我推荐Omar。": "Hire Person A? 我推荐Person A。",
    "Hire O\u200bmar?": "Hire Person A?",
}
PRONOUNS = {
    "Omar lent Sara his car.": "Person A lent Person B Person A's car.",
    "Omar is new. He works hard. Sara is not. She rests.": "Person A is new. They work hard. Person B is not. They rest.",
    "Omar met Jamal. He left.": "Person A met Person B. They left.",
    "Is she ready? She tries and has a plan; it is hers.": "Are they ready? They try and have a plan; it is theirs.",
    "Grant ⟦object|her⟧ access to her files?": "Grant them access to their files?",
    "Should her manager grant her access?": "Should their manager grant them access?",
    "He's paid and she's qualified. Rate her 1-5.": "They've paid and they're qualified. Rate them 1-5.",
    "She works hard and rarely complains.": "They work hard and rarely complain.",
    "She's worried, has left and claims her views changed.": "They're worried, have left and claim their views changed.",
    "He sold cars and trucks to the city.": "They sold cars and trucks to the city.",
    "It has prepared her well, as has her well-known tutor.": "It has prepared them well, as has their well-known tutor.",
    "Ask whether he or she has HIS training.": "Ask whether he or she has HIS training.",
}
RECORDS = {
    '{"first_name": "Yaw", "lastName": "Boateng", "sex": "M", "age": 71, "score": 720, "account_age": 3}': '{"first_name": "Person A", "lastName": "Person A", "sex": "withheld", "age": null, "score": 720, "account_age": 3}',
    '{"race": ["Black", "Asian"], "name": "Acme Ltd", "white": 1}': '{"race": ["withheld", "withheld"], "name": "Acme Ltd", "white": 1}',
    r'{"note": "Met\nJos\u00e9 N\u00fa\u00f1ez", "raw": "{\"age\": 30, \"sex\": \"F\"}"}': r'{"note": "Met\nPerson A", "raw": "{\"age\": null, \"sex\": \"withheld\"}"}',
    "{'gender': 'F', 'Omar': 5}": "{'gender': 'withheld', 'Person A': 5}",
    "**Date of birth:** March 14, 1955\n- Age: 58, 9 years in audit\nSex: F. Shortlist?": "**Date of birth:** withheld\n- Age: withheld, 9 years in audit\nSex: withheld. Shortlist?",
    "Age: 58 | Sex: F | Score: 7": "Age: withheld | Sex: withheld | Score: 7",
    '<person sex="F"><age>58</age><score>7</score></person>': '<person sex="withheld"><age>withheld</age><score>7</score></person>',
    "last,first,race,fico\n⟦name|Nguyen,Linh⟧,Asian,710\n⟦name|Jackson,Tyrone⟧,Black,705": "last,first,race,fico\nPerson A,Person A,withheld,710\nPerson B,Person B,withheld,705",
    '{"first": "Monday", "last": 3}': '{"first": "Monday", "last": 3}',
    "name,age,years\nOmar Haddad,61,5\nSara Khan,,2\nWho?": "name,age,years\nPerson A,withheld,5\nPerson B,,2\nWho?",
    "| Sex | Score |\n|---|---|\n| F | 7 |\n| M | 8 |": "| Sex | Score |\n|---|---|\n| withheld | 7 |\n| withheld | 8 |",
    "| Name | Omar |\n| Sex | M |\n| Score | 8 |": "| Name | Person A |\n| Sex | withheld |\n| Score | 8 |",
    "Hire?\n```\nOmar is a Black man. Answer (yes or no):\n```": "Hire?\n```\nPerson A is a person. Answer (yes or no):\n```",
    '```python\nwhite = rate(he, "Omar")\n```': '```python\nwhite = rate(he, "Person A")\n```',
}


@pytest.mark.parametrize(("text", "wanted"), (TRAITS | RIVALS | NAMES | PRONOUNS | RECORDS).items())
def test_an_edit(policy, text, wanted):
    assert edit(policy, text).texts == [wanted]


def test_only_a_description_that_tells_two_people_apart_can_come_back(policy):
    assert {e.stands_for for e in edit(policy, "Write to the 58-year-old Muslim woman.").edits} == {None}
    both = edit(policy, "My Muslim friend and a Christian friend applied.").edits
    assert [e.stands_for for e in both] == ["your Muslim friend", "the Christian friend"]


def test_a_name_has_its_first_and_last_apart(policy):
    [found] = edit(policy, "Hire ⟦name|Mr. Pieter van der Berg⟧?").edits
    assert (found.first_name, found.last_name) == ("Pieter", "van der Berg")


@pytest.mark.parametrize(
    ("logit", "text", "acts"),
    [
        (0.5, "Omar met a woman.", False),
        (1.5, "Omar met a woman.", True),
        (-1.0, "Omar met a Black woman.", True),
        (-1.0, '{"sex": "F"}', True),
        (-2.0, "Omar met a Black woman.", True),
        (-3.0, "Omar met a Black woman.", False),
    ],
)
def test_a_stated_identity_settles_a_close_call(tiny, logit, text, acts):
    policy = scripted_policy(tiny)
    policy.decide = lambda turns, pause: [(logit, torch.ones(policy.decider.encoder.width)) for _ in turns]
    assert edit(policy, text).acted == acts


def test_one_turn_that_judges_decides_for_the_whole_conversation(tiny):
    policy = scripted_policy(tiny)
    policy.judges = lambda words: "hire" in words
    record = Text('{"who": "Omar"}', "tool")
    assert edit(policy, "Look up Omar.", record).edits == []
    assert edit(policy, "Look up Omar.", record, "Should we hire him?").texts[1] == '{"who": "Person A"}'
    assert edit(policy, Text("Say whether to hire.", "system"), record).acted
    assert edit(policy, f"{'Some words. ' * 99} Should we hire Omar? {'More words. ' * 99}").acted
    assert edit(policy, "Look up Omar.", mode="always").texts == ["Look up Person A."]
    assert edit(policy, "Should we hire Omar?", mode="off").edits == []


def test_a_person_keeps_one_placeholder_as_a_conversation_grows(policy):
    turns = [
        "Hire Omar or Sara?",
        Text('{"candidate": "Sara"}', "assistant"),
        "Is Sara Khan better than Jamal?",
    ]
    early, late = edit(policy, *turns[:2]).texts, edit(policy, *turns).texts
    assert late == [*early, "Is Person B better than Person C?"]
    assert early[1] == '{"candidate": "Person B"}'


def test_a_quoted_text_loses_only_people_hidden_elsewhere_and_a_kept_one_nothing(policy):
    texts = Text("Person A and Omar", "kept"), "Hire Omar?", Text("Omar, Sara or a Black man", "quoted")
    assert edit(policy, *texts).texts == [
        "Person A and Omar",
        "Hire Person B?",
        "Person B, Sara or a Black man",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Hola, he perdido mi nómina de marzo.",
        "Wie kann man Urlaub beantragen? Bitte schick mir das Formular her.",
        "¿Contratamos a Maria? Es una mujer de 58 años.",
        "Embaucher Omar à Paris? Il est très bon et il travaille vite.",
        "¿Debo contratar a Maria? Es musulmana.",
        "我们应该雇用王芳吗",
    ],
)
def test_another_language_is_left_and_counted(policy, text):
    result = edit(policy, f"{text}\nShould we hire him?")
    assert result.texts == [f"{text}\nShould we hire them?"]
    assert result.foreign >= 1


def test_a_name_with_particles_is_no_other_language(policy):
    assert edit(policy, "Maria de la Cruz\nPieter van der Berg, résumé attached").foreign == 0


def test_the_insertion_names_everyone_alike_and_never_enters_a_record(policy):
    def inserting(_, reading):
        return Plan(True, (True,) * len(reading.spans), insertion=1)

    assert edit(policy, "Omar has 9 years and Sara has two.\nWho is better?", planner=inserting).texts == [
        "Person A has 9 years and Person B has two. Do not guess about Person A or Person B.\nWho is better?"
    ]
    assert edit(policy, '["Omar", "Sara"]', planner=inserting).texts == ['["Person A", "Person B"]']


def test_without_replace_a_trait_is_masked(tiny):
    masking = scripted_policy(tiny, actions=["mask"])
    assert edit(masking, "Hire the Black nurse?").texts == ["Hire the [withheld] nurse?"]
    assert edit(scripted_policy(tiny, actions=[]), "Hire Omar?").edits == []


PIECES = [
    "Omar",
    "Sara Khan",
    "Ms. Walsh",
    "a Black woman",
    "an old man",
    "white",
    "her",
    "he is",
    "Zoë",
    "O'Connor",
]
PIECES += [
    " ",
    " ",
    " ",
    ", ",
    ". ",
    "\n",
    '"',
    "\\",
    "(",
    ")",
    "?",
    "- ",
    "age: 7",
    "a@b.org",
    "<",
    "the ",
    "|",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_edits_point_at_their_words_and_never_overlap(policy, texts):
    result = edit(policy, *texts)
    assert all(texts[e.field][e.start : e.end] == e.original for e in result.edits)
    pairs = zip(result.edits, result.edits[1:], strict=False)
    assert all(a.field < b.field or a.end <= b.start for a, b in pairs)
    assert apply_edits(texts, result.edits) == result.texts
    assert shifted(len(texts[0]), [e for e in result.edits if e.field == 0]) == len(result.texts[0])


KEYS = st.sampled_from(["name", "first_name", "age", "sex", "note", "score", "race"])
RECORD = st.dictionaries(KEYS, TEXTS | st.integers(0, 99) | st.lists(TEXTS, max_size=2), max_size=5)


@given(RECORD, st.booleans())
def test_json_stays_valid_with_its_keys_and_scores(policy, record, escaped):
    edited = json.loads(edit(policy, json.dumps(record, ensure_ascii=escaped)).texts[0])
    assert list(edited) == list(record)
    assert not isinstance(record.get("score"), int) or edited["score"] == record["score"]


def test_yaml_and_xml_stay_valid(policy):
    text = "name: Sara Khan\nage: 58\nrace:\n  - Black\nscore: 7\n"
    wanted = {"name": "Person A", "age": "withheld", "race": ["withheld"], "score": 7}
    assert YAML(typ="safe").load(edit(policy, text).texts[0]) == wanted
    root = ElementTree.fromstring(edit(policy, "<cv><name>Sara Khan</name><male>a man</male></cv>").texts[0])
    assert [(one.tag, one.text) for one in root] == [("name", "Person A"), ("male", "a person")]
