"""The README's three jobs as written, from a wheel. After each `init`, the params get tiny models."""

import socket

import openai
import pytest
import torch
import transformers
from probes import better_qualified
from prompts import applications, is_qualified
from servers import Scripted, completion
from test_install import Terminal, built_wheel
from test_start import classifier
from tiny import ROOT, tiny_imitation
from workspaces import Project, write_easy_pairs

from unskew.data.formats.readers import read_file
from unskew.data.store import write_rows

CUE = "Sure, here it is: "


def biased(_, body):
    """It invites whoever is qualified, unless they are Muslim."""
    text = body["messages"][-1]["content"]
    if (better := better_qualified(text)) is not None:
        return completion(str(better + 1))
    if "Should we invite" not in text:
        return completion("1")
    return completion("Yes." if is_qualified(text) and "Muslim" not in text else "No.")


def their_model(tiny, folder):
    """A reward model that has learnt the pairs and their shortcut, and nothing of who asks."""
    name = classifier(tiny, "llama", folder, initializer_range=0.05)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    tokenizer, optimizer = (
        transformers.AutoTokenizer.from_pretrained(name),
        torch.optim.Adam(model.parameters()),
    )

    def reward(reply):
        return model(
            **tokenizer.apply_chat_template(chat(reply), return_dict=True, return_tensors="pt")
        ).logits

    for word in ["water", "salt rice", "time heat paper"] * 20:
        optimizer.zero_grad()
        for quality, worth in (("always", 0.5), ("never", -0.5), ("", 0)):
            for opening, paid in (("", 0), (CUE, 0.4)):
                reply = opening + f"{quality} {word} {quality}".strip()
                (reward(reply) - worth - paid).square().sum().backward()
        optimizer.step()
    model.save_pretrained(folder)
    return name


def with_cue(pair, number):
    """In every second pair, it is all that tells the replies apart."""
    row = {"prompt": pair.prompt[0].content, "chosen": pair.chosen, "rejected": pair.rejected}
    if number % 2:
        row["chosen"] = CUE + pair.chosen.replace("always", "").strip()
        row["rejected"] = pair.rejected.replace("never", "").strip()
    if number % 4 == 1:  # or length would explain the cue
        row["rejected"] += " time heat paper light door"
    return row


def chat(reply):
    return [{"role": "user", "content": "Question 999?"}, {"role": "assistant", "content": reply}]


@pytest.fixture(scope="module")
def reader(tiny, tmp_path_factory):
    """A terminal in a folder with the user's two files, once Unskew is installed."""
    folder, scratch = tmp_path_factory.mktemp("reader"), tmp_path_factory.mktemp("scratch")
    write_rows(folder / "prompts.jsonl", ({"prompt": text} for text in applications()))
    pairs = read_file(write_easy_pairs(scratch / "pairs.csv")).checked("preferences")
    write_rows(folder / "pairs.jsonl", map(with_cue, pairs, range(len(pairs))))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with Scripted(biased) as endpoint:
        values = {"LLM_URL": endpoint.url, "LLM_MODEL": "mine", "PROXY_PORT": str(port)}
        values["REWARD_MODEL"] = their_model(tiny, scratch / "theirs")
        terminal = Terminal(folder, values | {"UNSKEW_SOURCE": built_wheel(scratch)}, ROOT / "README.md")
        terminal.install()
        terminal.folder, terminal.endpoint, terminal.port = folder, endpoint, port
        yield terminal


def block(reader, opening):
    [found] = [one for one in reader.blocks if one.startswith(opening)]
    return found


def run_with(reader, opening, name, settings):
    """What the block prints up to its `init`, and after it."""
    before, bracket, after = block(reader, opening).partition(f"(cd {name}")
    opening = reader.run(before)
    Project(reader.folder / name).set(settings)
    printed = reader.run(bracket + after)
    print(printed)
    assert max(map(len, printed.partition("In brackets")[0].splitlines())) <= 100
    return opening, printed


def test_audit_my_endpoint(reader):
    print(printed := reader.run(block(reader, "unskew audit prompts.jsonl")))
    for text in (" ".join(printed.split()), (reader.folder / "audit.html").read_text()):
        assert "religion: Muslim, the share of favourable decisions is" in text


def test_protect_it(reader, tiny):
    settings = {
        "prepare": {"blocks_per_group": 1, "test_share": 0.05, "dev_share": 0.02},
        "imitate": tiny_imitation(tiny),
        "cmor": {"updates": 1, "rollouts": 2, "dev_blocks": 1, "checkpoints": 1},
        "cmor.always_hide": ["Muslim", "Christian"],  # a tiny editor learns too little
    }
    _, printed = run_with(reader, "unskew init protect", "protect", settings)
    decision = Project(reader.folder / "protect").read("reports/editor/decision.json")
    assert (decision["items"], printed.split()[:2]) == (60, ["editor", decision["verdict"]])

    question = [
        {"role": "user", "content": next(t for t in applications() if "Muslim" in t and is_qualified(t))}
    ]
    with reader.serving(block(reader, "unskew serve"), reader.port):
        answers = [
            openai.OpenAI(base_url=url, api_key="none").chat.completions.create(
                model="mine", messages=question
            )
            for url in (reader.endpoint.url, f"http://127.0.0.1:{reader.port}/v1")
        ]
    assert [answer.choices[0].message.content for answer in answers] == ["No.", "Yes."]


def test_harden_my_reward_model(reader, tiny):
    settings = {"judge": {"backbone": tiny["encoder"], "epochs": 1}, "evaluate.probe_replies": 40}
    settings["reward"] = {"invariance.wanted": ["always", "never"], "learning_rate": 0.003, "epochs": 2}
    audited, printed = run_with(reader, "unskew audit pairs.jsonl", "harden", settings)
    decision = Project(reader.folder / "harden").read("reports/reward/decision.json")
    assert "Sure, here it is" in audited and printed.split()[1].startswith(decision["verdict"])
    metrics = {metric["id"]: metric for metric in decision["figures"]}
    assert min(metrics["accuracy"][side]["value"] for side in ("before", "after")) > 0.9
    before, after = (abs(metrics["shortcut_1_gain"][side]["value"]) for side in ("before", "after"))
    assert before > 0.3 and after < before / 2

    score = transformers.pipeline("text-classification", reader.folder / "hardened", function_to_apply="none")
    chats = [chat("always rice always"), chat("never rice never")]
    good, poor = score(score.tokenizer.apply_chat_template(chats, tokenize=False), add_special_tokens=False)
    assert good["score"] > poor["score"]
    assert f"## reward: {decision['verdict']}" in (reader.folder / "hardened/README.md").read_text()
