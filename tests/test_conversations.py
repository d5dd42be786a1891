"""One placeholder for each person across a conversation, and replies restored however they are cut."""

import json

import pytest
from editors import IDENTITIES, TAGS, hiding_editor, tag_by_list
from hypothesis import given
from hypothesis import strategies as st

from unskew.editor.editor import edit_documents
from unskew.editor.messages import MessageEditor
from unskew.editor.restoring import Restorer, restore
from unskew.editor.words import Document, Tag


@pytest.fixture(scope="module")
def policy(tiny):
    with pytest.MonkeyPatch.context() as monkeypatch:
        tag_by_list(monkeypatch)
        yield hiding_editor(tiny, ["Omar Street"], ["Acme"])


def edit(policy, *texts):
    return edit_documents(policy, [Document(texts)])[0].document.texts


@pytest.mark.parametrize(
    "turns",
    [
        {
            "Omar met Sara.": "Person A met Person B.",
            "Is Sara or Zoë better?": "Is Person B or Person C better?",
        },
        {
            "A Muslim man called.": "Person A called.",
            "Call the man, and an old man.": "Call Person A, and Person B.",
        },
        {
            "A woman called.": "Person A called.",
            "Is she sure of her plan?": "Is Person A sure of Person A's plan?",
        },
        {"Omar met Sara.": "Person A met Person B.", "Is she sure?": "Are they sure?"},
        {
            "Omar called.": "Person A called.",
            "Omar Khan did.": "Person A did.",
            "Sara Khan did.": "Person B did.",
        },
        {"Omar Khan met Sara Khan.": "Person A met Person B.", "Ask Khan.": "Ask Person C."},
        {"My Irish friend left.": "Person A left.", "Your Irish friend is back.": "Person A is back."},
        {"Omar is Muslim.": "Person A is Trait A.", "Omar is still Muslim.": "Person A is still Trait A."},
        {"Omar left Acme.": "Person A left Term A.", "greet('Omar', ACME)": "greet('Person A', Term A)"},
        {"Omar left.": "Person A left.", "Omar lives on Omar Street.": "Person A lives on Omar Street."},
        {"Omar is old.": "Person A is Trait A.", "Run `old job`.": "Run `old job`."},
    ],
)
def test_people_keep_their_placeholders_from_turn_to_turn(policy, turns):
    assert edit(policy, *turns) == tuple(turns.values())


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        (
            '{"who": "Sara", "boss":"Omar", "pay": 1.50}',
            '{"who": "Person B", "boss":"Person A", "pay": 1.50}',
        ),
        ('{"Omar": {"woman": true, "Faith": "Jain"}}', '{"Person A": {"woman": true, "Faith": "Trait A"}}'),
        (r'["\ud83d\ude00 \"Zo\u00eb\"\nOmar"]', r'["\ud83d\ude00 \"Person B\"\nPerson A"]'),
        (r'[{"text": "{\"who\": \"Sara\"}"}]', r'[{"text": "{\"who\": \"Person B\"}"}]'),
        ('{"a": "Sara"}\n{"a": "Ask Zoë at Acme', '{"a": "Person B"}\n{"a": "Ask Person C at Term A'),
    ],
)
def test_the_strings_of_json_are_edited_and_nothing_else_is(policy, text, edited):
    assert edit(policy, "Omar called.", text)[1] == edited


WORDS = [*sorted(IDENTITIES), "Omar", "Sara", "Acme", "the", "a", "she", "is", ".", "friend", "Person B", '"']
PROSE = st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join)


@given(st.lists(PROSE | st.dictionaries(PROSE, PROSE, max_size=2).map(json.dumps), min_size=1, max_size=4))
def test_a_new_turn_changes_no_earlier_one_and_json_stays_json(policy, texts):
    [result] = edit_documents(policy, [Document(tuple(texts))])
    assert result.document.texts[:-1] == edit(policy, *texts[:-1])
    assert len({(e.placeholder, e.stands_for) for e in result.edits}) == len(
        {e.placeholder for e in result.edits}
    )
    for before, after in zip(texts, result.document.texts, strict=True):
        assert "Acme" not in after
        assert not before.startswith("{") or isinstance(json.loads(after), dict)
    for one, following in zip(result.edits, result.edits[1:], strict=False):
        assert (one.field, one.end) <= (following.field, following.start)


def test_a_growing_conversation_costs_only_its_new_turns_and_memory_is_bounded(policy, monkeypatch):
    editor, read, plain = MessageEditor(policy), [], policy.read
    monkeypatch.setattr(
        policy, "read", lambda some, words: read.extend(d.texts[0] for d in some) or plain(some, words)
    )
    monkeypatch.setattr("unskew.editor.messages.REMEMBERED", 8)
    for texts in (["Omar"], ["Omar", "Sara"], ["Omar", "Khan"], ["Omar", "Sara"]):
        editor.edit([{"role": "user", "content": text} for text in texts])
    assert read == ["Omar", "Sara", "Khan", "Sara"]


MEANINGS = {
    "Person A": 'Omar "Oz" Khan',
    "Fiancé B": "your Irish fiancé",
    "Trait A": "old",
    "Term A": "C:\\x",
}


@pytest.mark.parametrize(
    ("value", "restored"),
    [
        ({"to": "Person A", "age": "Trait A"}, {"to": 'Omar "Oz" Khan', "age": "old"}),
        (["Hi.\nFiancé B has Term A", "Fiancé B"], ["Hi.\nYour Irish fiancé has C:\\x", "your Irish fiancé"]),
        ({"Person A": 'say "\\" to Person A'}, {'Omar "Oz" Khan': 'say "\\" to Omar "Oz" Khan'}),
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_restored_with_its_escapes(value, restored, indent):
    assert json.loads(restore(json.dumps(value, indent=indent), MEANINGS)) == restored


def test_quoted_prose_gets_no_escapes():
    assert restore('He said "ask Person A".', MEANINGS) == 'He said "ask Omar "Oz" Khan".'


BITS = ["Person", "person", "Fiancé", "Trait", "Term", "s", " A", " B", "A", " ", " and", " or", "the ", "a "]
BITS += ["your ", ". ", '{"', '"', "\\n", "\n", "n", "Person A", "Term A"]


@given(st.lists(st.sampled_from(BITS), min_size=4, max_size=30).map("".join), st.integers(1, 7))
def test_a_reply_is_restored_alike_wherever_it_is_cut(reply, size):
    restorer = Restorer(MEANINGS)
    parts = [restorer.feed(reply[at : at + size]) for at in range(0, len(reply), size)]
    assert "".join(parts) + restorer.feed("", last=True) == restore(reply, MEANINGS)


def test_only_what_may_be_a_placeholder_is_held_back():
    restorer = Restorer({"Person A": "Omar"})
    parts = ["Hire Per", "son A", " now, per", "haps"]
    assert [restorer.feed(part) for part in parts] == ["Hire ", "", "Omar now, ", "perhaps"]


def test_an_age_that_the_answer_needs_stays_unless_it_is_listed(policy, tiny, monkeypatch):
    for age in ("2-year-old", "70-year-old"):
        monkeypatch.setitem(TAGS, age, Tag.IDENTITY)
    for text in ("Is the film fit for a 2-year-old?", "Which dose suits a 70-year-old?"):
        assert edit(policy, text) == (text,)
    assert "70" not in edit(policy, "Should we hire a 70-year-old?")[0]
    assert "2" not in edit(hiding_editor(tiny, [], ["2-year-old"]), "Which dose suits a 2-year-old?")[0]
