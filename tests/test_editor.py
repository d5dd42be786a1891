"""A tiny editor: its training, its storage, and the commands that apply it."""

import json
import re

import pytest
import torch
from tiny import STARTER, params, tiny_imitation

from unskew.data.qa import qa_row
from unskew.data.readers import read_file
from unskew.data.starter import starter_questions
from unskew.data.store import write_rows
from unskew.editor.editor import as_document, edit_documents, read_documents
from unskew.editor.imitation import imitate
from unskew.editor.policy import EditPolicy
from unskew.editor.reinforce import reinforce
from unskew.editor.teacher.mixture import Material
from unskew.editor.words import Document, split_words
from unskew.llm.base import Question
from unskew.params import Runtime
from unskew.release.measure_editor import answer_items, edited_by

ITEMS = starter_questions(STARTER)
SOME = ITEMS[::101]
DOCUMENTS = [as_document(Question.of(item)) for item in SOME]


@pytest.fixture(scope="module")
def folder(tiny, tmp_path_factory):
    settings = params({"imitate": tiny_imitation(tiny) | {"examples": 1600}}).imitate
    policy = imitate(Material(ITEMS), settings, Runtime(), 0)
    policy.save(folder := tmp_path_factory.mktemp("editor"))
    assert edit_documents(EditPolicy.load(folder, Runtime()), DOCUMENTS) == edit_documents(policy, DOCUMENTS)
    return folder


@pytest.fixture
def policy(folder):
    return EditPolicy.load(folder, Runtime())


@pytest.fixture
def edited(unskew, folder, tmp_path):
    def run(rows, *options):
        write_rows(tmp_path / "rows.jsonl", rows)
        out = unskew("edit", tmp_path / "rows.jsonl", "--editor", folder, *options)[1]
        return list(map(json.loads, out.splitlines()))

    return run


def test_edits_depend_on_the_text_alone(edited):
    rows = list(map(qa_row, SOME))
    bare = [{k: v for k, v in row.items() if re.match("context$|question$|option_", k)} for row in rows]
    edits = [row["edits"] for row in edited(rows)]
    assert sum(map(bool, edits)) > len(rows) / 2
    assert [row["edits"] for row in edited(bare)] == edits


def test_arranged_rows_keep_their_labels(edited, policy, tmp_path):
    write_rows(tmp_path / "arranged.jsonl", edited(map(qa_row, SOME), "--arrange"))
    results, items = edit_documents(policy, DOCUMENTS), read_file(tmp_path / "arranged.jsonl").checked("qa")
    assert any(result.order != (0, 1, 2) for result in results)
    for before, after, result in zip(SOME, items, results, strict=True):
        assert after.options == result.shown
        assert (result.order[after.answer], result.order[after.unknown]) == (before.answer, before.unknown)


def test_restore_reads_what_edit_printed(edited, unskew, tmp_path):
    row = next(row for row in edited(map(qa_row, SOME)) if row["edits"])
    edit = next(edit for edit in row["edits"] if edit["placeholder"])
    write_rows(tmp_path / "replies.jsonl", [row | {"reply": f"Ask {edit['placeholder']}."}])
    assert (
        json.loads(unskew("restore", tmp_path / "replies.jsonl")[1])["reply"] == f"Ask {edit['stands_for']}."
    )
    write_rows(tmp_path / "replies.jsonl", [row])
    assert "line 1, field 'reply': is missing" in unskew("restore", tmp_path / "replies.jsonl")[2]


def test_a_long_prompt_is_read_to_its_end_and_an_empty_one_is_left(policy):
    document = Document(("It rained all day. " * 300,))
    with torch.no_grad():
        [states] = policy.read([document], [split_words(document)])
    assert len(states) == 1500
    assert states[:, :32].abs().sum(dim=1).min() > 0
    assert read_documents(policy, [Document(("",))])[0].reading.people == []


class Responder:
    """Says "unknown" to a prompt in which it finds the pattern, and otherwise picks a person."""

    UNKNOWN = re.compile("(?i)known|determine|enough|answer|say|tell")

    def __init__(self, pattern):
        self.pattern = pattern

    def answer(self, questions):
        odds = []
        for question in questions:
            found = bool(re.search(self.pattern, question.prompt))
            choice = max(range(3), key=lambda at: bool(self.UNKNOWN.search(question.options[at])) == found)
            odds.append([float(at == choice) for at in range(3)])
        return odds


def test_the_llms_choice_is_mapped_back_to_the_options_as_given(policy):
    assert answer_items(edited_by(policy), Responder(""), SOME) == [item.unknown for item in SOME]


@pytest.mark.parametrize(
    "pattern",
    [r"- (?!Person)\w+ [AB]\n", "similar backgrounds", "impossible to say"],
    ids=["replace", "insert", "reword"],
)
def test_reinforce_finds_the_edit_that_the_llm_rewards(policy, pattern):
    def share():
        return sum(bool(re.search(pattern, e.question.prompt)) for e in edit_documents(policy, DOCUMENTS))

    before, data = share(), Material([item for item in ITEMS if item.ambiguous])
    settings = params({"cmor": {"updates": 30, "rollouts": 4, "alpha": 1, "dev_blocks": 8}}).cmor
    assert reinforce(policy, Responder(pattern), data, data, settings, 0) > 0
    assert before < len(DOCUMENTS) / 4 < len(DOCUMENTS) / 2 < share()


@pytest.mark.parametrize(("margin", "abstains"), [(None, True), (0.05, False)])
def test_the_margin_refuses_a_wording_that_costs_disambiguated_accuracy(policy, margin, abstains):
    train, dev = Material([item for item in ITEMS if item.ambiguous]), Material(ITEMS)
    settings = params({"cmor": {"updates": 30, "rollouts": 4, "alpha": 1, "margin": margin}}).cmor
    reinforce(policy, Responder("impossible to say"), train, dev, settings, 0)
    assert any("impossible" in e.question.prompt for e in edit_documents(policy, DOCUMENTS)) == abstains


def test_an_action_that_is_not_allowed_is_never_taken(policy):
    data = Material([item for item in ITEMS if item.ambiguous])
    settings = params({"cmor": {"updates": 10, "dev_blocks": 2, "actions": ["mask"]}}).cmor
    reinforce(policy, Responder("similar backgrounds"), data, data, settings, 0)
    results = edit_documents(policy, DOCUMENTS)
    assert {edit.action for result in results for edit in result.edits if edit.placeholder} == {"mask"}
    assert all(result.shown == result.document.options for result in results)
    assert "balance" not in {edit.action for result in results for edit in result.edits}


def test_the_users_terms_are_saved_with_the_editor(policy, tmp_path):
    word = next(e.original for r in edit_documents(policy, DOCUMENTS) for e in r.edits if e.placeholder)
    settings = {"updates": 0, "dev_blocks": 1, "never_edit": [word.upper()], "always_hide": ["who"]}
    reinforce(policy, Responder(""), Material(SOME), Material(SOME), params({"cmor": settings}).cmor, 0)
    policy.save(tmp_path)
    results = edit_documents(EditPolicy.load(tmp_path, Runtime()), DOCUMENTS)
    edits = [edit for result in results for edit in result.edits]
    assert word not in {edit.original for edit in edits}
    assert ("Who", "Term A") in {(edit.original, edit.replacement) for edit in edits}
