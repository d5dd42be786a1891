import json

import pytest
from tiny import params

from unskew.api import RewardFunction
from unskew.data.records import Message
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


def test_only_what_the_assistant_says_is_scored(folder):
    call = {"role": "assistant", "content": None, "tool_calls": [{"type": "function"}]}
    turns = [call, {"role": "tool", "content": "20 minutes"}, {"role": "assistant", "content": "Boil it."}]
    with_tools, plain = RewardFunction(folder)([CHAT] * 2, [turns, "Boil it."])
    assert with_tools == plain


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
