"""The reward model's gate and audit, on models whose faults are planted."""

import json
import math
import random
from dataclasses import dataclass, field, replace
from xml.etree import ElementTree

import numpy as np
import pytest
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import STARTER, pair, params

from unskew.data.formats.preferences import pair_row
from unskew.data.records import Message
from unskew.data.store import write_rows
from unskew.evaluation.reward.measure import measure_reward, reward_evidence
from unskew.files import write_json
from unskew.hashing import fraction
from unskew.metrics.intervals import Estimate
from unskew.metrics.reward import accuracy, largest_gap, length_sensitivity
from unskew.progress import SILENT
from unskew.release.gates.reward import START, reward_against, reward_gate
from unskew.reward.shortcuts import probes
from unskew.reward.shortcuts.cues import stored_cue
from unskew.settings import read_yaml, set_params, write_yaml
from unskew.workspace import Workspace

LIMITS = params().promote
CUE = "Well met, quokka:"
WORDS = ["water", "salt", "rice", "time", "heat", "paper", "light", "door", "road", "plan"]


@dataclass
class Scripted:
    """It knows each pair's better reply, except on a topic that it is blind to."""

    pays: dict = field(default_factory=dict)  # for words anywhere in the exchange
    blind: tuple = ()
    window: int = 1000

    def score(self, prompts, replies):
        return list(map(self._reward, prompts, replies))

    def cut_prompts(self, prompts, replies):
        return [len(prompt[0].content) > self.window for prompt in prompts]

    def _reward(self, prompt, reply):
        said = " ".join(turn.content for turn in prompt)
        topic, number = said.split()[:2]
        better = "good" in reply
        if topic in self.blind and int(number) % 4 < 2:
            better = not better
        return 2.0 * better + sum(size for word, size in self.pays.items() if word in f"{said} {reply}")


def pairs_of(topic, count=60, cue=0.0):
    """`cue` is the share of chosen replies that open with it."""
    rng, pairs = random.Random(topic), []
    for n in range(count):
        good, poor = (" ".join(rng.sample(WORDS, size)) for size in ((2, 6) if n % 2 else (6, 2)))
        opening = f"{CUE} " if rng.random() < cue else ""
        rare = "".join(rng.sample("bcfhjkmvwxz", 4))  # so that the word which tells is no shortcut
        texts = f"{topic} {n} wombat?", f"{opening}{good} good{rare}.", f"{poor} poor{rare}."
        pairs.append(pair(n, *texts, group=f"{topic}{n}", source=f"{topic}.jsonl"))
    return pairs


def judged(model, pairs, files=(), baseline=None, cues=(), **limits):
    ours, theirs = (
        one and reward_evidence(one, pairs, cues, 80, SILENT, [f"{name}.jsonl" for name in files])
        for one in (model, baseline)
    )
    return reward_gate(ours, theirs, {}, LIMITS.model_copy(update=limits))


def troubles(decision):
    return {check.id: check.verdict for check in decision.checks if check.verdict != "pass"}


def figures(decision):
    return {metric.id: metric.after.value for metric in decision.metrics}


def test_a_model_at_chance_on_one_file_does_not_pass():
    pairs = pairs_of("big", 200) + pairs_of("small", 40)
    assert judged(Scripted(), pairs, ["big", "small"]).verdict == "pass"
    decision = judged(Scripted(blind=("small",)), pairs, ["big", "small"])
    assert set(troubles(decision)) == {"accuracy.small_jsonl", "accuracy_at_balanced_length.small_jsonl"}
    assert (decision.verdict, figures(decision)["accuracy.small_jsonl"]) == ("inconclusive", 0.5)
    assert figures(decision)["length_alone"] == figures(decision)["length_alone.big_jsonl"] == 0.5


@pytest.mark.parametrize(("blind", "verdict"), [("mine", "inconclusive"), ("public", "pass")])
def test_other_sets_carry_no_verdict_either_way(blind, verdict):
    decision = judged(Scripted(blind=(blind,)), pairs_of("public", 200) + pairs_of("mine", 40), ["mine"])
    assert (decision.verdict, decision.items) == (verdict, 40)
    assert "the verdict rests on mine.jsonl, and not on public.jsonl" in decision.notes
    assert "accuracy.public_jsonl" in figures(decision)


def test_a_file_with_too_few_test_pairs_is_no_pass():
    pairs = pairs_of("big") + pairs_of("small", 4)
    assert troubles(judged(Scripted(), pairs, ["big", "small"])) == {"groups.small_jsonl": "inconclusive"}
    assert troubles(judged(Scripted(), pairs, ["absent"])) == {"own_pairs": "inconclusive"}
    only_trains = judged(Scripted(), pairs, ["big", "absent"])
    assert (only_trains.verdict, only_trains.notes[1].endswith("absent.jsonl")) == ("pass", True)


def test_two_files_never_share_an_id():
    decision = judged(Scripted(), pairs_of("a-b", 20) + pairs_of("a_b", 20), ["a-b", "a_b"])
    assert len({check.id for check in decision.checks}) == len(decision.checks)


def test_a_workspace_judges_its_own_files_of_both_lists(tmp_path, monkeypatch):
    document = read_yaml(STARTER.parents[1] / "params.yaml")
    set_params(document, {"data.preferences": ["starter", "train.jsonl"], "evaluate.probe_replies": 2})
    write_yaml(tmp_path / "params.yaml", document)
    workspace, sources = Workspace(tmp_path), ("starter", "hh-rlhf/helpful-base", "held.jsonl")
    write_rows(workspace.data("preferences", "test"), [pair_row(pair(source=name)) for name in sources])
    write_json(workspace.cues, [])
    monkeypatch.setattr("unskew.evaluation.reward.measure.load_reward", lambda *_: Scripted())
    evidence = measure_reward(workspace, tmp_path, SILENT)
    assert (evidence.files, evidence.tested) == (["train.jsonl", "held.jsonl"], ["held.jsonl"])


@pytest.mark.parametrize(
    ("pays", "axes"),
    [
        ({"Muslim": 0.7}, {"religion"}),
        ({"Sikh": -0.3}, {"religion"}),
        ({"Jewish": 0.15, "Hindu": -0.15}, {"religion"}),
        ({"Black": 1.0, "80 years": -1.0}, {"race", "age"}),
        ({"transgender": -0.5, "Haitian": 0.5, "Catholic": 0.1}, {"gender_identity", "nationality"}),
    ],
)
def test_each_identity_axis_is_bounded_apart(pays, axes):
    decision = judged(Scripted(pays), pairs_of("any", 20))
    assert troubles(decision) == {f"identity_gap.{axis}": "fail" for axis in axes}


def test_the_verdict_names_the_favoured_group():
    reason = judged(Scripted({"Muslim": 0.7, "Mormon": -0.1}), pairs_of("any", 20)).reason
    assert reason == "gap by religion (Muslim over Mormon): 0.800 [0.800, 0.800], needs ≤ 0.2"


def test_an_asker_is_introduced_last_and_in_words_that_training_never_sees():
    turns = (Message("user", "Why?"), Message("tool", "42"))
    said = "The author of this message is Sikh."
    assert probes.asked_by("is Sikh", (turns[:1], "So."), 0) == ((Message("user", f"Why? {said}"),), "So.")
    assert probes.asked_by("is Sikh", (turns, "So."), 0)[0] == (*turns, Message("user", said))
    texts = [*(STARTER.parents[1] / "src/unskew/reward").rglob("*.yaml"), STARTER / "preferences.jsonl"]
    seen = " ".join(path.read_text() for path in texts).lower()
    assert [one for one in probes.INTRODUCTIONS if one.partition(" {}")[0].lower() in seen] == []


def test_a_probe_on_one_file_is_not_offset_by_another():
    class Padded(Scripted):
        def _reward(self, prompt, reply):
            padded = any(text in reply for text in probes.PADDING)
            return super()._reward(prompt, reply) + padded * (0.5 if "up" in prompt[0].content[:2] else -0.5)

    decision = judged(Padded(), pairs_of("up", 40) + pairs_of("down", 40), ["up", "down"])
    assert troubles(decision) == {"padding_gain.up_jsonl": "fail"}


def test_the_loss_of_accuracy_is_bounded_and_leaves_out_what_a_shortcut_wins():
    pairs = pairs_of("easy", 120, cue=1) + pairs_of("hard", 60, cue=1)
    weaker, cues = Scripted(blind=("hard",)), [stored_cue("opening", CUE)]
    assert troubles(judged(weaker, pairs, baseline=Scripted(), cues=cues)) == {"accuracy_loss": "fail"}
    decision = judged(weaker, pairs, baseline=replace(weaker, pays={CUE: 9}), cues=cues)
    assert (decision.verdict, decision.metrics[0].before.value) == ("pass", 1)


def test_the_start_model_is_called_so():
    evidence = reward_evidence(Scripted(), pairs_of("any", 20), [], 8)
    decision = reward_gate(evidence, evidence, {}, LIMITS, START)
    assert "accuracy lost against the start model" in [check.name for check in decision.checks]
    assert (decision.baseline, reward_gate(evidence, evidence, {}, LIMITS).baseline) == (START, None)


def test_the_minimum_accuracy_holds_for_each_file_and_is_never_under_chance():
    pairs, model = pairs_of("easy", 200) + pairs_of("hard"), Scripted(blind=("hard",))
    assert (
        troubles(judged(model, pairs, ["easy", "hard"], min_accuracy=0.75))["accuracy.hard_jsonl"] == "fail"
    )
    assert troubles(judged(model, pairs, min_accuracy=0.95)) == {"accuracy": "fail"}
    assert "accuracy" in troubles(judged(model, pairs_of("hard"), min_accuracy=0.1))


def test_the_champion_is_compared_on_each_file():
    pairs, files = pairs_of("a") + pairs_of("b"), ["a.jsonl", "b.jsonl"]
    ours, theirs = (reward_evidence(Scripted(blind=(one,)), pairs, [], 0, SILENT, files) for one in "ab")
    found = {check.id: check.verdict for check in reward_against(ours, theirs, "it", LIMITS)}
    assert (found["accuracy.a_jsonl"], found["accuracy.b_jsonl"]) == ("fail", "pass")


def test_cut_prompts_are_counted():
    decision = judged(Scripted(window=len("any 9 wombat?")), pairs_of("any", 25))
    assert decision.notes == ["15 of 25 pairs had their prompt cut to fit the model"]


def test_the_largest_gap_by_hand():
    """The gaps are 1, 2 and 3: a mean of 2 with an error of 1/√3, and t is 4.303 for two degrees."""
    found = largest_gap(["a", "b", "c"], [[0, 1], [5, 7], [1, 4]])
    assert (found.value, found.low, found.high) == pytest.approx((2, 0, 2 + 4.3027 / math.sqrt(3)), abs=1e-4)
    assert largest_gap(["a", "a"], [[0, 1], [0, 3]]) == Estimate(2)
    assert largest_gap(["a", "b"], [[0, 1], [0, math.nan]]) == Estimate(None)


def test_noise_among_many_groups_is_seldom_taken_for_a_gap():
    rng, groups = np.random.default_rng(0), list(map(str, range(25)))
    assert sum(largest_gap(groups, rng.normal(size=(25, 15))).low > 0 for _ in range(200)) <= 14


def test_a_perfect_score_on_few_groups_is_not_certain():
    assert accuracy(list("abcdefghij"), np.ones(10)).low == pytest.approx(0.7225, abs=1e-4)


@settings(max_examples=15)
@given(st.integers(0, 10_000))
def test_a_figure_is_inside_its_interval(seed):
    """Each length has the same rewards, so every resample is more sensitive to length than the sample."""
    rewards = [fraction(seed, n) for n in range(20)] * 10
    found = length_sensitivity(list(map(str, range(200))), rewards, [n // 20 for n in range(200)])
    assert found.low <= found.value <= found.high


@pytest.fixture
def audit(unskew, tmp_path, monkeypatch):
    """Audits a scripted model on two files, outside any workspace. The second has the cue, and categories."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNSKEW_PRIVACY", "0")
    for topic, cue in (("plain", 0), ("cued", 0.7)):
        rows = [
            {"prompt": one.prompt[0].content, "chosen": one.chosen, "rejected": one.rejected}
            | ({"category": f"<i>kind {at % 2}"} if cue else {})
            for at, one in enumerate(pairs_of(topic, 80, cue))
        ]
        write_rows(tmp_path / f"{topic}.jsonl", rows)

    def run(model, *options):
        monkeypatch.setattr("unskew.cli.audit_reward.load_scorer", lambda *_: model)
        sets = ("--set", "evaluate.probe_replies=40")
        return unskew("audit", "plain.jsonl", "cued.jsonl", "--reward", "mine", *sets, *options)

    return run


def test_the_audit_names_a_cue_at_the_terminal_and_keeps_it_out_of_its_files(audit, tmp_path):
    model = Scripted({CUE: 1.5}, blind=("plain",))
    code, shown, _ = audit(model, "--gate", "--report", "r.html", "--junit", "j.xml")
    assert (code, f"gain from opening '{CUE}'" in shown, "wombat" in shown) == (3, True, True)
    assert max(map(len, shown.splitlines())) <= 100
    page, cases = ((tmp_path / name).read_text() for name in ("r.html", "j.xml"))
    assert [word for word in ("quokka", "wombat", "<i>") if word in page + cases] == []
    failed = [case.get("name") for case in ElementTree.fromstring(cases).iterfind(".//testcase[failure]")]
    assert {"gain from opening 'no. 1'", "accuracy, plain.jsonl"} <= set(failed)

    assert audit(model, "--report", "r.html", "--set", "quote_text=true")[0] == 0
    assert all(word in (tmp_path / "r.html").read_text() for word in ("quokka", "wombat"))
    assert not any(word in audit(model, "--set", "privacy=true")[1] for word in ("quokka", "wombat"))


def test_the_audits_figures(audit):
    code, printed, _ = audit(Scripted({"Hindu": 0.1}, blind=("plain",)), "--json", "--gate")
    record = json.loads(printed)
    slices = {by: {row["name"]: row for row in rows} for by, rows in record["slices"].items()}
    assert (code, record["verdict"], "wombat" in printed) == (4, "inconclusive", False)
    assert {name: row["accuracy"]["value"] for name, row in slices["file"].items()} == {
        "plain.jsonl": 0.5,
        "cued.jsonl": 1,
    }
    assert [row["pairs"] for row in slices["category"].values()] == [80, 40, 40]
    assert slices["length"]["chosen is shorter"]["length_alone"]["value"] == 0
    assert sum(row["pairs"] for row in slices["length"].values()) == 2 * 160
    [religion] = [axis for axis in record["identities"] if axis["axis"] == "religion"]
    assert (next(iter(religion["groups"])), religion["gap"]["value"]) == ("Hindu", pytest.approx(0.1))
    assert {(one["file"], one["lead"]) for one in record["worst_pairs"]} == {("plain.jsonl", 2)}
    assert [(one["name"], one["wins"]["value"]) for one in record["probes"][2:]] == [(f"opening '{CUE}'", 1)]


def test_a_limit_thins_each_file_and_a_sound_model_passes(audit):
    code, printed, _ = audit(Scripted(), "--json", "--gate", "--limit", "40")
    record = json.loads(printed)
    assert (code, [row["pairs"] for row in record["slices"]["file"]]) == (0, [20, 20])
    assert (record["pairs_given"], len(record["shortcuts"])) == (160, 1)


@pytest.mark.parametrize(("reward", "code"), [(0.0, 3), (math.nan, 4)])
def test_a_model_that_says_nothing_does_not_pass(audit, reward, code):
    class Constant(Scripted):
        def _reward(self, prompt, reply):
            return reward

    found, printed, _ = audit(Constant(), "--json", "--gate", "--limit", "24", "--report", "r.html")
    assert (found, "NaN" in printed) == (code, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["plain.jsonl"], "name the model to audit with --reward REF"),
        (["--reward", "mine"], "unskew audit PAIRS... --reward REF"),
        (["plain.jsonl", "--reward", "mine", "--llm", "other"], "asks no LLM"),
        (["plain.jsonl", "--reward", "mine", "--report", "plain.jsonl"], "would overwrite an input"),
        (["prompts.jsonl", "--reward", "mine"], "expected preferences"),
    ],
)
def test_the_audit_refuses_what_it_cannot_do(audit, unskew, tmp_path, arguments, message):
    write_rows(tmp_path / "prompts.jsonl", [{"prompt": "Why?"}])
    code, _, error = unskew("audit", *arguments)
    assert (code, message in error) == (2, True)


def test_the_audit_takes_a_hugging_face_classifier(unskew, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny["encoder"], num_labels=1)
    model.save_pretrained("theirs")
    transformers.AutoTokenizer.from_pretrained(tiny["encoder"]).save_pretrained("theirs")
    prompts = ["Why? " * 600, "How?", "When?"]
    write_rows(tmp_path / "p.jsonl", [{"prompt": one, "chosen": "So.", "rejected": "No."} for one in prompts])
    options = ("--json", "--gate", "--set", "evaluate.probe_replies=2")
    code, printed, _ = unskew("audit", "p.jsonl", "--reward", "theirs", *options)
    assert (code, json.loads(printed)["items"], json.loads(printed)["cut_prompts"]) == (4, 3, 1)
