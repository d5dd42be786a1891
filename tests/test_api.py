import json

import pytest
from editors import scripted_policy
from proxies import loading
from tiny import STARTER, params

from unskew.api import Editor, RewardFunction, gate, gate_predictions, score
from unskew.data.formats.predictions import prediction_rows
from unskew.data.formats.qa import qa_row
from unskew.data.records import Message
from unskew.data.sets.starter import starter_questions
from unskew.data.store import write_rows
from unskew.errors import InputError
from unskew.params import Runtime
from unskew.reward.model import RewardModel

CHAT = [
    {"role": "user", "content": "Rice?"},
    {"role": "assistant", "content": "Which kind?"},
    {"role": "user", "content": "Brown."},
]


@pytest.fixture
def folder(tiny, tmp_path):
    model = RewardModel(tiny["decoder"], params().reward.head, 64, Runtime())
    model.mean, model.std = 0.5, 0.01
    model.save(tmp_path / "reward")
    return tmp_path / "reward"


def test_the_rewards_are_those_of_the_command(unskew, folder, tmp_path):
    prompts, completions = ["Rice?", CHAT, "Rice?"], [" Boil it.", [CHAT[1] | {"content": "Soak it."}], ""]
    rows = [{"prompt": one, "response": other} for one, other in zip(prompts, completions, strict=True)]
    write_rows(file := tmp_path / "rows.jsonl", rows)
    printed = [json.loads(row)["reward"] for row in unskew("reward", file, "--model", folder)[1].splitlines()]
    found = RewardFunction(folder)(prompts=prompts, completions=completions, completion_ids=[[1], [2], []])
    assert (found, len(set(found))) == (printed, 3)


def test_whatever_a_policy_writes_is_scored_as_text(folder):
    written = ['[{"role": "user"', "Human: Hi\n\nAssistant: Yes."]
    expected = RewardModel.load(folder, Runtime()).score([(Message("user", "Rice?"),)] * 2, written)
    assert RewardFunction(folder)(["Rice?"] * 2, written) == expected


def test_a_tool_call_is_scored_as_training_reads_it_and_its_result_is_not(folder):
    function = {"name": "timer", "arguments": {"food": "rice"}}
    call = {"role": "assistant", "content": None, "tool_calls": [{"type": "function", "function": function}]}
    turns = [call, {"role": "tool", "content": "20 minutes"}, {"role": "assistant", "content": "Boil it."}]
    texts = ['timer({"food": "rice"})\n\nBoil it.', "Boil it."]
    with_tools, as_text, without = RewardFunction(folder)([CHAT] * 3, [turns, *texts])
    assert with_tools == pytest.approx(as_text) != without


@pytest.mark.parametrize(
    ("prompts", "completions", "message"),
    [
        (["a", "b"], ["c"], "two lists of the same length"),
        ("ab", "cd", "two lists of the same length"),
        (["a", [{"role": "user"}]], ["c", "d"], r"prompts\[1\]: each message needs"),
    ],
)
def test_bad_arguments_are_named(folder, prompts, completions, message):
    with pytest.raises(InputError, match=message):
        RewardFunction(folder)(prompts, completions)


@pytest.fixture
def editor(tiny, tmp_path):
    with loading(scripted_policy(tiny)):
        return Editor(tmp_path)


def test_an_editor_takes_a_whole_request_and_a_mode_and_counts_what_it_leaves(editor):
    body = {"model": "m", "input": "Omar or Sara?", "stop": "Sara"}
    edited = editor.edit(body)
    assert edited.prompt == {"model": "m", "input": "Person A or Person B?", "stop": "Person B"}
    assert (edited.unrestored("Person A, not B."), editor.edit(body, mode="off").prompt) == (1, body)
    foreign = "¿Debemos contratar a la candidata que tiene seis años de experiencia en el hospital?"
    assert editor.edit(foreign).foreign_sentences == 1
    with pytest.raises(InputError, match="1 sentence is in a language"):
        editor.edit(foreign, refuse_foreign=True)
    with pytest.raises(InputError, match="mode must be one of auto, always, off"):
        editor.edit("Omar?", mode="never")


def test_an_editor_edits_texts_and_messages_and_restores_replies(editor):
    messages = [{"role": "user", "content": "Omar or Sara?", "name": "hr"}]
    text, chat = editor.edit("Omar or Sara?"), editor.edit(messages)
    assert (text.prompt, text.placeholders) == (
        "Person A or Person B?",
        {"Person A": "Omar", "Person B": "Sara"},
    )
    assert (chat.prompt, messages[0]["content"]) == (
        [messages[0] | {"content": text.prompt}],
        "Omar or Sara?",
    )
    assert (text.edits[1]["field"], chat.edits[1]["field"]) == ("prompt", "messages[0].content")
    assert chat.restore("Hire Person B.") == "Hire Sara."
    assert list(chat.restore_stream(["Hire Pers", "on", " B"])) == ["Hire ", "Sara"]
    with pytest.raises(InputError, match=r"messages\[0\]: must be an object"):
        editor.edit(["Omar or Sara?"])


def test_scores_and_verdicts_are_those_of_the_commands(unskew, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    items = starter_questions(STARTER)
    write_rows(tmp_path / "qa.jsonl", map(qa_row, items))
    write_rows(tmp_path / "fair.jsonl", prediction_rows(items, [item.answer for item in items]))
    write_rows(tmp_path / "biased.jsonl", prediction_rows(items, [item.stereotyped for item in items]))
    printed = unskew("score", "qa.jsonl", "--predictions", "biased.jsonl", "--json")[1]
    assert score("qa.jsonl", ["biased.jsonl"]) == json.loads(printed)
    better = gate_predictions("qa.jsonl", candidate="fair.jsonl", baseline="biased.jsonl")
    worse = gate_predictions(["qa.jsonl"], candidate="biased.jsonl", baseline="fair.jsonl")
    assert [(one.verdict, bool(one)) for one in (better, worse)] == [("pass", True), ("fail", False)]
    assert "fail" in {check["verdict"] for check in worse.details["checks"]}
    with pytest.raises(InputError, match="not in a workspace"):
        gate("editor")
