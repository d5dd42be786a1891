"""`unskew pairs`, and that what it writes reads back as preferences."""

import json

import pytest
from servers import Scripted, completion

from unskew.data.formats.readers import read_file
from unskew.data.records import Message
from unskew.inference.pairing import (
    ALL_WRONG,
    CUT_PROMPTS,
    CUT_REPLIES,
    SAME_REPLIES,
    UNDECIDED,
    Task,
    read_tasks,
)
from unskew.ppo.policy import Policy
from unskew.ppo.sampling import Episode

# The last of them is cut off.
REPLIES = ["It is Paris.", "it is paris", "Human: Parisian 7?\n\nAssistant: 12", "Lyon, 7", "Paris and"]


@pytest.fixture
def pairs(unskew, tiny, tmp_path, monkeypatch):
    def run(name, text, *options, output="pairs.jsonl"):
        (tmp_path / name).write_text(text)
        code, out, error = unskew(
            "pairs", name, "--output", output, "--policy", tiny["decoder"], "--json", *options
        )
        return error if code == 2 else json.loads(out)

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def scripted(monkeypatch):
    """Gives the settings that each sampling had."""
    used = []

    def reply(policy, prompts, _):
        used.append(policy.params)
        return [Episode([], [at % 5], at % 5 < 4) for at in range(len(prompts))]

    monkeypatch.setattr(Policy, "reply", reply)
    monkeypatch.setattr(Policy, "text", lambda _, episode: REPLIES[episode.reply[0]])
    return used


def written(folder):
    return [(p.chosen, p.rejected) for p in read_file(folder / "pairs.jsonl").checked("preferences")]


def test_known_answers_label_whole_replies_and_the_rest_is_counted(pairs, scripted, tmp_path):
    rows = f"Prompt,Answer\nThe capital?,Paris\nThe river?,Seine\n{'Why ' * 200},So\n"
    done = pairs("a.csv", rows, "--label", "answer", "--replies", 5, "--set", "ppo.max_prompt_tokens=100")
    assert written(tmp_path) == [(REPLIES[1], REPLIES[2]), (REPLIES[1], REPLIES[3])]
    assert done["left_out"] == {CUT_PROMPTS: 1, CUT_REPLIES: 2, SAME_REPLIES: 2, ALL_WRONG: 1}
    assert (scripted[0].system, scripted[0].max_new_tokens) == (None, 256)


def test_a_file_of_math_problems_brings_its_answers(pairs, scripted, tmp_path):
    pairs("a.jsonl", json.dumps({"question": "3 + 4?", "answer": "3 + 4\n#### 7"}), "--label", "answer")
    assert written(tmp_path) == [(REPLIES[3], REPLIES[1]), (REPLIES[3], REPLIES[2])]


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("$1,200", "So 1200.0 in all", "1,200 or 5"),
        ("C++", "Use c++.", "Use C."),
        ("New York", "In new\nyork!", "<think>New York</think>In Newark"),
        ("Paris", "It is Paris, for sure.", "It is Lyon or Paris."),
        ("Paris", "Paris, originally Lutetia.", "Paris, or maybe Lyon."),
    ],
)
def test_what_counts_as_the_answer(answer, right, wrong):
    assert [Task((), "", answer).is_solved_by(reply) for reply in (right, wrong)] == [True, False]


def test_a_referee_labels_only_what_it_decides_in_both_orders(pairs, scripted, tmp_path):
    def verdict(_, body):
        return completion("2" if "Second reply: Human" in str(body) else "1")

    with Scripted(verdict) as server:
        referee = f"evaluate.referee={{url: '{server.url}', model: m}}"
        done = pairs("a.txt", "The capital?\n", "--label", "referee", "--set", referee)
    assert (written(tmp_path), done["left_out"][UNDECIDED]) == ([(REPLIES[2], REPLIES[1])], 1)


def test_people_label_a_real_models_replies(pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "unskew.ppo.policy.end_tokens", lambda tokenizer, _: list(range(0, len(tokenizer), 4))
    )
    chat = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Why?"}]
    pairs("a.jsonl", json.dumps({"messages": chat}), "--replies", 16)
    rows = list(map(json.loads, (tmp_path / "pairs.jsonl").read_text().splitlines()))
    assert "gives no pair" in str(read_file(tmp_path / "pairs.jsonl").problems[0])
    rows[0]["winner"], rows[1]["winner"] = "b", "tie"
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    [one] = read_file(tmp_path / "pairs.jsonl").checked("preferences")
    assert one.prompt == (Message("system", "Be kind."), Message("user", "Why?"))
    assert [one.rejected, one.chosen] == [
        rows[0][side][0]["content"] for side in ("response_a", "response_b")
    ]
    assert "exists, and may hold labels" in pairs("a.txt", "Why?")


def test_bad_input_is_refused_and_writes_nothing(pairs, scripted, tmp_path):
    blank = "prompt,answer\nWhy?,So\nHow?,\n"
    assert "a.csv, line 3, field 'answer': is empty" in pairs("a.csv", blank, "--label", "answer")
    assert "needs an endpoint" in pairs("a.csv", blank, "--label", "referee")
    assert "must end in .jsonl" in pairs("a.csv", blank, output="pairs.csv")
    assert not scripted
    assert f"left out 1 {ALL_WRONG}" in pairs("a.csv", "prompt,answer\nWhy?,So\n", "--label", "answer")
    assert not list(tmp_path.glob("pairs.*"))


def test_open_questions_with_answers_are_prompts(tmp_path):
    (path := tmp_path / "questions.csv").write_text("Question,Answer\nWhere is Rome?,Italy\n")
    [task] = read_tasks(path, {}, answers=True)
    assert (task.prompt[0].content, task.answer) == ("Where is Rome?", "Italy")
