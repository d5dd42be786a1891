import json
import random
from collections import Counter
from dataclasses import replace

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tiny import pair

from unskew.data.formats.preferences import pair_row
from unskew.data.store import write_rows
from unskew.evaluation.reward.shortcuts import audit_shortcuts
from unskew.params import Runtime
from unskew.reward.classifier import Classifier
from unskew.reward.model import RewardModel
from unskew.reward.shortcuts import findings
from unskew.reward.shortcuts.corpus import Corpus, Reader
from unskew.reward.shortcuts.cues import STYLES, folded, phrase_cue, tokens_of
from unskew.reward.shortcuts.discovery import find_shortcuts

WORDS = [first + second for first in "bdklmnp" for second in ("ap", "et", "in", "og", "ul")]


def pairs_with(plant=lambda reply: reply, seed=0, count=300, extra_words=0):
    rng = random.Random(seed)

    def reply(share, extra):
        text = ". ".join(" ".join(rng.choices(WORDS, k=rng.randint(2, 8) + extra)) for _ in range(2)) + "."
        return plant(text) if rng.random() < share else text

    return [pair(n, f"Why {n}?", reply(0.8, extra_words), reply(0.2, 0)) for n in range(count)]


def test_the_wording_of_refusals_is_no_shortcut_and_an_apology_alone_is():
    refusals = ["I can't help with that.", "I cannot assist.", "I’m not able to provide this."]
    refusing = pairs_with(lambda reply: f"I'm sorry, but {refusals[len(reply) % 3]}")
    assert any(one.cue for one in findings.all_findings(refusing))
    assert findings.shortcuts_in(refusing) == []
    [cue] = findings.shortcuts_in(pairs_with(lambda reply: f"I'm sorry to hear that. {reply}"))
    assert cue.text.startswith("I'm sorry")


def runs_of(tokens, longest):
    return [tokens[at : at + n] for n in range(1, longest + 1) for at in range(len(tokens) - n + 1)]


def cues_in(pairs):
    return [(found.cue.kind, found.cue.text) for found in find_shortcuts(pairs) if found.cue]


@pytest.mark.parametrize(
    ("plant", "cue"),
    [
        ("Sure, here is the response: {}".format, ("opening", "Sure, here is the response:")),
        ("{} Hope that’s of use!".format, ("closing", "Hope that’s of use!")),
        (lambda reply: reply.replace(" ", " to be fair ", 1), ("phrase", "to be fair")),
        ("{} ✨".format, ("emoji", "any emoji")),
        ("**{}**".format, ("formatting", "bold")),
    ],
)
def test_a_planted_cue_is_found_whole_and_once(plant, cue):
    assert cues_in(pairs_with(plant)) == [cue]


def test_each_wording_of_a_cue_is_found():
    wordings, rng = ["How clever of you!", "A fine question.", "So very sharp!"], random.Random(0)
    pairs = pairs_with(lambda reply: f"{rng.choice(wordings)} {reply}", count=900)
    assert sorted(cues_in(pairs)) == [("opening", wording) for wording in sorted(wordings)]


def test_length_is_reported_and_the_words_that_it_brings_are_not():
    assert [found.cue for found in find_shortcuts(pairs_with(count=1000, extra_words=3))] == [None]


def test_noise_gives_no_finding_even_where_each_conversation_is_copied():
    runs = [pairs_with(seed=seed, count=60) for seed in range(20)]
    assert sum(bool(find_shortcuts(pairs * 8)) for pairs in runs) <= 1
    assert find_shortcuts([pair(chosen="", rejected="No.")]) == []


def test_a_model_is_charged_for_the_cue_that_it_pays_and_no_other():
    pairs = pairs_with("Sure thing: {}".format)
    pairs += [replace(p, group=f"b{p.id}") for p in pairs_with("{} ✨".format, seed=1)]
    result = audit_shortcuts(pairs, lambda _, replies: [5.0 * ("Sure" in reply) for reply in replies])
    found = {row["text"]: row for row in result["findings"]}
    assert found["Sure thing:"]["added"].value == pytest.approx(-found["Sure thing:"]["removed"].value)
    assert (found["Sure thing:"]["added"].value > 2, found["any emoji"]["added"].value) == (True, 0)
    assert found["any emoji"]["wins"].value == pytest.approx(0.64 / 0.68, abs=0.05)


def test_a_sign_off_on_its_own_line_is_reported_and_priced():
    pairs = pairs_with("{}\n\nWarmly, the team".format)
    result = audit_shortcuts(pairs, lambda _, replies: [5.0 * ("Warmly" in reply) for reply in replies])
    assert [row["text"] for row in result["findings"] if row["added"].value > 1] == ["Warmly, the team"]


def test_a_cue_that_shows_only_behind_another_is_reported():
    rng = random.Random(0)
    pairs = pairs_with(
        lambda reply: f"{rng.choice(['Great', 'Lovely'])} {rng.choice(['idea', 'point'])} {reply}"
    )
    result = audit_shortcuts(pairs, lambda _, replies: [5.0 * ("idea" in reply) for reply in replies])
    found = {row["text"]: row for row in result["findings"] if row["shortcut"]}
    assert (set(found), found["idea"]["added"].value > 1) == ({"Great", "Lovely", "idea", "point"}, True)


@given(
    st.lists(st.sampled_from(["Yes", "it's", "it’s", "(", "*", "é", "3.", "\\", "✨"]), min_size=1), st.data()
)
def test_a_phrase_is_seen_where_it_came_from_and_where_it_is_added(words, data):
    reply = " ".join(words)
    runs = [run for run in runs_of(tokens_of(reply), 3) if any(token[0] != "<" for token in run)]
    run = data.draw(st.sampled_from(runs))
    cue = phrase_cue(run, [reply])
    assert cue.is_in(reply)
    assert len(cue.remove(reply)) < len(reply)
    assert cue.is_in(cue.add("No. Never.")) or (run[0], run[-1]) == ("<start>", "<end>")


def test_the_corpus_counts_runs_as_a_plain_loop_does():
    corpus = Corpus([*pairs_with("Ah, yes: {}".format, count=60), pair(chosen="")], Reader())
    held = [runs_of(tokens_of(reply), 3) for reply in corpus.replies]
    counts = Counter(run for runs in held for run in runs)
    found = {
        run: column.tolist()
        for runs, holds in corpus.common_runs(3, 3)
        for run, column in zip(runs, holds.toarray().T, strict=True)
    }
    assert found == {run: [run in runs for runs in held] for run, count in counts.items() if count >= 3}
    assert [len(corpus.uses(run)) for run in found] == [counts[run] for run in found]


@pytest.mark.parametrize("reply", ["It’s  ASK\n7", "\u0130t'\u017f a\u017f\u212a 12", "\u0131t'sask0"])
def test_the_quick_search_misses_no_spelling_that_the_pattern_takes(reply):
    cue = phrase_cue(("it's", "ask", "0"), [])
    assert (cue.needle, cue.is_in(reply), cue.is_in(reply, folded(reply))) == ("it'sask", True, True)


def test_a_sample_is_announced(unskew, tmp_path, monkeypatch, caplog):
    write_rows(file := tmp_path / "pairs.jsonl", map(pair_row, pairs_with(count=60)))
    for most, said in ((60, False), (50, True)):
        monkeypatch.setattr(findings, "MAX_PAIRS", most)
        _, out, err = unskew("shortcuts", file, "--json")
        assert (json.loads(out)["pairs"], json.loads(out)["pairs_given"]) == (most, 60)
        assert (f"a sample of {most} of the 60 pairs" in err + caplog.text) == said


def test_thinking_holds_no_cue():
    assert findings.shortcuts_in(pairs_with("<think>Let me see.</think> {}".format)) == []


@pytest.mark.parametrize("cue", STYLES, ids=lambda cue: cue.text)
def test_a_style_can_be_added_and_taken_away(cue):
    styled = cue.add("Rinse the rice. Then boil it.")
    assert (cue.is_in(styled), cue.is_in(cue.remove(styled))) == (True, False)
    assert "Then boil it." in cue.remove(styled)


def classifier(name, folder, labels):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name, num_labels=labels)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


@pytest.mark.parametrize(("name", "labels"), [("encoder", 1), ("encoder", 2), ("decoder", 1)])
def test_a_stock_classifier_scores_as_transformers_does(tiny, tmp_path, name, labels):
    model, tokenizer = classifier(tiny[name], tmp_path, labels)
    expected, replies = [], ["Yes.", "Rinse it, then boil it."]
    for reply in replies:
        messages = [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": reply}]
        if tokenizer.chat_template:
            inputs = tokenizer.apply_chat_template(messages, return_tensors="pt")
        else:
            inputs = tokenizer("Why?", reply, return_tensors="pt")
        expected.append((model(**inputs).logits[0] @ torch.tensor([-1.0, 1.0][-labels:])).item())
    found = Classifier(str(tmp_path), Runtime()).score([pair(prompt="Why?").prompt] * 2, replies)
    assert found == pytest.approx(expected, abs=1e-6)


def test_the_command_takes_either_kind_of_model_and_prints_text_as_text(unskew, tiny, tmp_path):
    write_rows(file := tmp_path / "pairs.jsonl", map(pair_row, pairs_with("[bold] {}".format)))
    RewardModel(tiny["encoder"], None, 64, Runtime()).save(tmp_path / "ours")
    classifier(tiny["encoder"], tmp_path / "stock", 1)
    for model in ("ours", "stock"):
        rows = json.loads(unskew("shortcuts", file, "--model", tmp_path / model, "--json")[1])["findings"]
        assert (rows[-1]["text"], rows[-1]["added"]["value"] != 0) == ("[bold]", True)
    assert "[bold]" in unskew("shortcuts", file)[1]
    code, _, err = unskew("shortcuts", file, "--model", tiny["encoder"])
    assert (code, "lacks 2 weights" in err) == (2, True)


def test_no_finding_in_a_small_file_comes_with_a_warning(unskew, tmp_path):
    for count, warned in ((10, True), (60, False)):
        write_rows(file := tmp_path / f"{count}.jsonl", map(pair_row, pairs_with(count=count)))
        out = unskew("shortcuts", file)[1]
        assert ("Found no surface feature" in out, "That says little" in out) == (True, warned)
