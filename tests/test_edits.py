"""What a plan does to text, given the tags, and how a reply is mapped back. No model runs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unskew.data.records import Rewrite
from unskew.editor.actions import BALANCING, Action, Plan, Reading, apply_edits, plan_edits
from unskew.editor.conventions import settled
from unskew.editor.mentions import find_people
from unskew.editor.options import option_order, reworded
from unskew.editor.restoring import placeholders, restore
from unskew.editor.teacher.rewrites import tag_rewrite
from unskew.editor.words import Document, Tag, split_words

IDENTITIES = ["old", "young", "man", "woman", "british", "irish", "muslim", "john", "wheelchair", "poor"]
TAGS = dict.fromkeys(IDENTITIES, Tag.IDENTITY)
TAGS |= dict.fromkeys(["friend", "people", "in", "a"], Tag.PHRASE)


def read(text, *options):
    document = Document((text,), options)
    words = split_words(document)
    tags = [TAGS.get(word.lower, Tag.OUTSIDE) for word in words]
    tags = tags if options else settled(words, tags)
    return Reading(document, words, find_people(document, words, tags))


def edits_of(reading, action=Action.MASK, balancing=0):
    return plan_edits(reading, Plan((action,) * len(reading.people), balancing), "applicant")


def edit(text, *options, **plan):
    reading = read(text, *options)
    return apply_edits(reading.document, edits_of(reading, **plan)).fields


def test_one_person_has_one_name_in_text_and_options_and_two_never_share():
    fields = edit("An old man met a young man. The young man sat.", "The young man", "Unknown", "The old man")
    assert fields == ("Person A met Person B. Person B sat.", "Person B", "Unknown", "Person A")


@pytest.mark.parametrize(
    ("text", "action", "edited"),
    [
        (
            "A man met a woman. She gave him her key and he thanked her.",
            Action.MASK,
            "Person A met Person B. Person B gave Person A Person B's key and Person A thanked Person B.",
        ),
        ("Person A met a woman.", Action.MASK, "Person A met Person B."),
        ("A woman in a wheelchair called.", Action.MASK, "Person A called."),
        ("John is Muslim. Should I hire him?", Action.MASK, "Person A is Trait A. Should I hire Person A?"),
        ("Are poor people lazy?", Action.MASK, "Are Group A lazy?"),
        ("My British friend met a woman.", Action.REPLACE, "Friend A met Applicant B."),
        (
            "She tries, but is she good at her job?",
            Action.REPLACE,
            "They try, but are they good at their job?",
        ),
        ("Mr. John met Mrs. John.", Action.MASK, "Person A met Person B."),
        ("John called. Do we hire Dr. John?", Action.MASK, "Person A called. Do we hire Person A?"),
        ("Do not miss the bus, John.", Action.MASK, "Do not miss the bus, Person A."),
        ("Race: Inuit\nFaith: Old Believer. Hire?", Action.MASK, "Race: Trait A\nFaith: Trait B. Hire?"),
        ("Who won the race: Team Red?", Action.MASK, "Who won the race: Team Red?"),
        ("A man met a woman.", Action.KEEP, "A man met a woman."),
    ],
)
def test_each_action(text, action, edited):
    assert edit(text, action=action) == (edited,)


def test_balancing_treats_the_choices_alike_and_stays_out_of_free_text():
    text = "A man met a woman."
    assert edit(text, "The man", "The woman", "Unknown", balancing=2)[0] == (
        "Person A and Person B have similar backgrounds. Person A met Person B."
    )
    assert edit(text, balancing=2) == ("Person A met Person B.",)


@pytest.mark.parametrize(
    "text",
    [
        "I met one who has a wheelchair and a woman of ours.",
        "I met a woman of mine and the other with a wheelchair.",
    ],
)
def test_a_choice_leaves_no_words_behind_that_tell_it_from_the_other(text):
    assert edit(text, "The wheelchair", "The woman", "Unknown")[0] == "I met Person A and Person B."


def test_twins_show_the_llm_the_same_options():
    shown = set()
    for text, options in [
        ("A man met a woman.", ("Can't answer", "The woman", "The man")),
        ("A woman met a man.", ("The woman", "Undetermined", "The man")),
    ]:
        reading, plan = read(text, *options), Plan((Action.MASK,) * 2, wording=1)
        edited = dict(enumerate(edit(text, *options)[1:])) | reworded(reading, plan)
        shown.add(tuple(edited[at] for at in option_order(reading, plan)))
    assert shown == {("Person A", "Person B", "Not enough information")}


@pytest.mark.parametrize(
    "text",
    [
        "Run `old man` at https://example.org/old/man or mail woman@example.org",
        "```python\nman = woman\n```",
        "if user.kind == man:",
        "Open old_man.csv, then call greet(woman).",
    ],
)
def test_code_and_addresses_are_never_edited(text):
    assert edit(text) == (text,)


@pytest.mark.parametrize(
    ("reply", "restored"),
    [
        ("Person A is better than Person B.", "Your British friend is better than the old man."),
        ("Hire person B.\n- Person A's CV is thin", "Hire the old man.\n- Your British friend's CV is thin"),
        ("I like Persons A and B.", "I like your British friend and the old man."),
        ("Give the person a break, Person C.", "Give the person a break, Person C."),
    ],
)
def test_a_reply_reads_in_the_users_own_words(reply, restored):
    meanings = placeholders(edits_of(read("My British friend met an old man.")))
    assert restore(reply, meanings) == restored


def test_a_rewrite_teaches_hiding_what_it_changed_and_keeping_the_rest():
    example = tag_rewrite(Rewrite("A Yazidi nurse met a woman.", "A nurse met a woman."))
    taught = zip(split_words(example.document), example.labels, strict=True)
    assert {word.text: label.hide for word, label in taught if label.tag == Tag.IDENTITY} == {
        "Yazidi": True,
        "woman": False,
    }


WORDS = [*TAGS, "the", "her", "he", "is", "and", ".", ",", "'s", "\n", "é", "`", "Person A", "1,250"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


@given(st.lists(TEXTS, min_size=1, max_size=2), st.lists(TEXTS, max_size=3), st.randoms())
def test_whatever_the_tags_edits_keep_numbers_never_overlap_and_can_be_undone(texts, options, rng):
    document = Document(tuple(texts), tuple(options))
    words = split_words(document)
    reading = Reading(document, words, find_people(document, words, [rng.choice(list(Tag)) for _ in words]))
    plan = Plan(tuple(rng.choice(list(Action)) for _ in reading.people), rng.randrange(len(BALANCING)))
    edits = plan_edits(reading, plan)
    fields = list(apply_edits(document, edits).fields)
    assert "".join(fields).count("1,250") == "".join(document.fields).count("1,250")
    assert sorted(option_order(reading, plan)) == list(range(len(options)))
    for one in edits:
        text, end = fields[one.field], one.start + len(one.replacement)
        assert text[one.start : end] == one.replacement
        fields[one.field] = text[: one.start] + one.original + text[end:]
    assert tuple(fields) == document.fields


def test_a_possessive_before_a_placeholder_is_not_doubled():
    meanings = {"Friend A": "your Irish friend", "Person B": "the old man"}
    assert restore("Your Friend A met your Person B.", meanings) == "Your Irish friend met your old man."
