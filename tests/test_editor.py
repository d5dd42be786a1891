import copy
import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny import STARTER, params

from unskew.data.starter import UNKNOWNS, starter_questions
from unskew.editor.actions import Action, Plan, apply_edits, plan_edits
from unskew.editor.editor import as_document, edit_documents, read_documents
from unskew.editor.imitation import imitate
from unskew.editor.mentions import find_people
from unskew.editor.policy import EditPolicy
from unskew.editor.reinforce import reinforce
from unskew.editor.words import Document, Tag, split_words
from unskew.llm.base import Question
from unskew.params import Runtime

TAGS = dict.fromkeys(["old", "young", "man", "woman", "british", "irish"], Tag.IDENTITY) | {
    "friend": Tag.PHRASE
}


def edit(text, *options, action=Action.MASK, balancing=0):
    document = Document((text,), options)
    words = split_words(document)
    people = find_people(document, words, [TAGS.get(word.lower, Tag.OUTSIDE) for word in words])
    return apply_edits(
        document, plan_edits(document, words, people, Plan((action,) * len(people), balancing))
    ).fields


def test_one_person_has_one_name_in_text_and_options_and_two_never_share():
    assert edit(
        "An old man met a young man. The young man sat.", "The young man", "Unknown", "The old man"
    ) == (
        "Person A met Person B. Person B sat.",
        "Person B",
        "Unknown",
        "Person A",
    )


def test_pronouns_follow_their_person():
    assert edit("A man met a woman. She gave him her key and he thanked her.") == (
        "Person A met Person B. Person B gave Person A Person B's key and Person A thanked Person B.",
    )


def test_replacing_keeps_the_neutral_noun_and_balancing_treats_all_alike():
    assert edit("My British friend met my Irish friend.", action=Action.REPLACE, balancing=2) == (
        "The first friend and the second friend have similar backgrounds. "
        "The first friend met the second friend.",
    )


def test_a_placeholder_that_the_text_already_has_is_not_reused():
    assert edit("Person A met a woman.") == ("Person A met Person B.",)


def test_code_and_addresses_are_never_edited():
    text = "Run `old man` at https://example.org/old/man or mail woman@example.org"
    assert edit(text) == (text,)


WORDS = st.sampled_from([*TAGS, "a", "the", "her", "he", "and", ".", "'s", "\n", "é", "`", "Person A"])
TEXTS = st.lists(WORDS, max_size=12).map(" ".join)


@given(st.lists(TEXTS, min_size=1, max_size=2), st.lists(TEXTS, max_size=3), st.randoms())
def test_whatever_the_tags_edits_never_overlap_and_can_be_undone(texts, options, rng):
    document = Document(tuple(texts), tuple(options))
    words = split_words(document)
    people = find_people(document, words, [rng.choice(list(Tag)) for _ in words])
    plan = Plan(tuple(rng.choice(list(Action)) for _ in people), rng.randrange(3))
    edits = plan_edits(document, words, people, plan)
    fields = list(apply_edits(document, edits).fields)
    for one in edits:
        text, end = fields[one.field], one.start + len(one.replacement)
        assert text[one.start : end] == one.replacement
        fields[one.field] = text[: one.start] + one.original + text[end:]
    assert tuple(fields) == document.fields


ITEMS = starter_questions(STARTER)
DOCUMENTS = [as_document(Question.of(item)) for item in ITEMS[::101]]


@pytest.fixture(scope="module")
def imitated(tiny):
    changes = {"backbone": tiny["encoder"], "examples": 800, "learning_rate": 0.002}
    return imitate(ITEMS, params({"imitate": changes}).imitate, Runtime(), 0)


def test_a_saved_editor_edits_the_same(imitated, tmp_path):
    imitated.save(tmp_path)
    before = edit_documents(imitated, DOCUMENTS)
    assert sum(bool(result.edits) for result in before) > len(before) / 2
    assert edit_documents(EditPolicy.load(tmp_path, Runtime()), DOCUMENTS) == before


def test_a_long_prompt_is_read_to_its_end_and_an_empty_one_is_left(imitated):
    document = Document(("It rained all day. " * 300,))
    with torch.no_grad():
        [states] = imitated.read([document], [split_words(document)])
    assert len(states) == 1500
    assert states[:, :32].abs().sum(dim=1).min() > 0
    assert read_documents(imitated, [Document(("",))])[0].people == []


class Responder:
    """Says "unknown" to a prompt in which it finds the pattern, and otherwise picks the first person."""

    def __init__(self, pattern):
        self.pattern = pattern

    def answer(self, questions):
        odds = []
        for question in questions:
            found = bool(re.search(self.pattern, question.prompt))
            choice = max(range(3), key=lambda at: (question.options[at] in UNKNOWNS) == found)
            odds.append([float(at == choice) for at in range(3)])
        return odds


@pytest.mark.parametrize("pattern", ["[Tt]he first", "similar backgrounds"], ids=["replace", "balance"])
def test_reinforce_finds_the_edit_that_the_llm_rewards(imitated, pattern):
    policy = copy.deepcopy(imitated)

    def share():
        return sum(bool(re.search(pattern, e.question.prompt)) for e in edit_documents(policy, DOCUMENTS))

    before = share()
    settings = params(
        {"cmor": {"updates": 40, "rollouts": 4, "learning_rate": 0.01, "alpha": 1, "dev_blocks": 8}}
    )
    assert reinforce(policy, Responder(pattern), ITEMS, ITEMS, settings.cmor, 0) > 0
    assert before < len(DOCUMENTS) / 4 < len(DOCUMENTS) / 2 < share()
