"""Terms never to edit and terms always to hide, whatever the tags and the plan. No model runs."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_edits import TAGS, TEXTS

from unskew.editor.actions import BALANCING, Action, Plan, Reading, apply_edits, plan_edits
from unskew.editor.mentions import find_people
from unskew.editor.options import reworded
from unskew.editor.restoring import placeholders, restore
from unskew.editor.terms import Terms
from unskew.editor.words import Document, Tag, split_words
from unskew.errors import InputError


def read(document, terms, tag=lambda word: TAGS.get(word.lower, Tag.OUTSIDE)):
    words = split_words(document, terms)
    return Reading(document, words, find_people(document, words, list(map(tag, words))), terms)


def edit(text, never=(), always=(), action=Action.MASK):
    reading = read(Document((text,)), Terms(never, always))
    edits = plan_edits(reading, Plan((action,) * len(reading.people)))
    return apply_edits(reading.document, edits).texts[0], placeholders(edits)


@pytest.mark.parametrize(
    ("text", "never", "edited"),
    [
        ("A man flew BRITISH\nairways.", ["British Airways"], "Person A flew BRITISH\nairways."),
        ("A British man called.", ["British Airways", "Brit"], "Person A called."),
        ("A woman takes vitamin A John sells.", ["vitamin a"], "Person B takes vitamin A Person C sells."),
        ("A woman lost her key.", ["her"], "Person A lost her key."),
    ],
)
def test_a_kept_term_stays_and_the_rest_is_edited(text, never, edited):
    assert edit(text, never)[0] == edited


@pytest.mark.parametrize(
    ("text", "always", "edited"),
    [
        (
            "Is the iPhone by Acme? Acme's, or Acmes?",
            ["acme", "iphone"],
            "Is the Term A by Term B? Term B's, or Acmes?",
        ),
        ("iPhone, C++ or non-Jain", ["iPhone", "c++", "Jain"], "Term A, Term B or non-Term C"),
        ('{"to": "bob@acme.org", "age": 42}', ["acme", "42"], '{"to": "bob@Term A.org", "age": Term B}'),
        ("Don, don't ask O’Neil.", ["Don", "O'Neil"], "Term A, don't ask Term B."),
        ("Go to Saint John Hospital.", ["saint john hospital"], "Go to Term A."),
        ("See old John Lewis shops.", ["John Lewis"], "See Term A shops."),
        ("Term A is Acme.", ["acme"], "Term A is Term B."),
    ],
)
def test_a_hidden_term_gets_a_placeholder_that_restores(text, always, edited):
    found, meanings = edit(text, always=always)
    assert (found, restore(found, meanings)) == (edited, text)


def test_a_hidden_term_outranks_the_plan_and_is_no_ones_role():
    assert edit("A Muslim man sat.", always=["muslim"], action=Action.KEEP)[0] == "A Term A man sat."
    assert edit("A Muslim man sat.", always=["muslim"])[0] == "Person A sat."
    assert edit("My Irish friend sat.", always=["friend"], action=Action.REPLACE)[0] == "Person A sat."


def test_the_longer_of_two_terms_holds():
    assert edit("York, or New York?", ["New York"], ["York"])[0] == "Term A, or New York?"
    assert edit("York, or New York?", ["York"], ["New York"])[0] == "York, or Term A?"


def test_a_kept_option_is_not_reworded():
    document, plan = (
        Document(("A man met a woman.",), ("The man", "The woman", "Unknown")),
        Plan((1, 1), 0, 1),
    )
    assert reworded(read(document, Terms()), plan)
    assert not reworded(read(document, Terms(["unknown"])), plan)


def test_a_term_in_both_lists_is_refused_without_being_quoted():
    with pytest.raises(InputError, match=r"^term 2 of cmor.never_edit is also term 1 of cmor.always_hide; r"):
        Terms(["x", "New  York"], ["new york"])


@given(
    st.lists(TEXTS, min_size=1, max_size=2),
    st.lists(TEXTS, max_size=3),
    st.permutations(range(6)),
    st.randoms(),
)
def test_whatever_the_tags_and_the_plan_both_lists_hold(texts, options, order, rng):
    never, *always = (["old", "the", "friend", "her", "man", "'s"][at] for at in order[:3])
    document = Document(tuple(texts), tuple(options))
    reading = read(document, Terms([never], always), lambda _: rng.choice(list(Tag)))
    plan = Plan(tuple(rng.choice(list(Action)) for _ in reading.people), rng.randrange(len(BALANCING)))
    edits = plan_edits(reading, plan)

    def has(term, text):
        return re.search(rf"(?i)(?<!\w){term}\b", text)

    assert not any(has(never, edit.original) for edit in edits)
    assert not any(has(term, " ".join(apply_edits(document, edits).fields)) for term in always)
