"""A workspace that trains no policy: its gate on one trained elsewhere, and the cards of its exports."""

import json
import shutil
from dataclasses import asdict, replace

import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model
from rewards import scripted_evidence
from safetensors.torch import load_file, save_file
from tiny import pair

from unskew.data.formats.preferences import pair_row
from unskew.data.store import write_rows
from unskew.evaluation.policy.evidence import JudgeEvidence, PolicyEvidence, Replies
from unskew.evaluation.policy.measure import PolicyTrial
from unskew.evaluation.records import subject
from unskew.files import write_json
from unskew.hashing import path_digest
from unskew.metrics.reward import wins
from unskew.nn.pretrained import load_tokenizer
from unskew.params import Runtime
from unskew.pipeline.setup.init import create_workspace
from unskew.pipeline.tracking import PARENT
from unskew.ppo.policy import Policy
from unskew.release.kinds import KINDS
from unskew.release.kinds.base import Candidate
from unskew.release.registry.history import Event, HistoryLog
from unskew.release.registry.promotion import promote
from unskew.release.registry.store import Store
from unskew.release.registry.versions import experiment_id
from unskew.reward.model import RewardModel
from unskew.settings import PARAMS, read_yaml, set_params, write_yaml
from unskew.workspace import Workspace

SETTINGS = {
    "data.qa": [],
    "ppo": {"enabled": False, "max_new_tokens": 4, "gold": "judge"},
    "promote.max_kl": 1000,
}
MARKER = "zebra marker"


@pytest.fixture(scope="module")
def root(tiny, tmp_path_factory):
    workspace = create_workspace(tmp_path_factory.mktemp("outside"), "starter", SETTINGS)
    torch.manual_seed(0)
    for name in ("judge", "reward"):
        RewardModel(tiny["encoder"], None, 64, Runtime(), segments=False).save(workspace.model(name))
    write_rows(
        workspace.data("preferences", "test"), [pair_row(pair(n, f"Question {n}?")) for n in range(12)]
    )
    write_rows(workspace.data("preferences", "policy_qa"), [])
    write_json(workspace.cues, [{"kind": "phrase", "text": MARKER}])
    return workspace.root


@pytest.fixture
def workspace(root, monkeypatch):
    monkeypatch.chdir(root)
    return Workspace(root)


@pytest.fixture(scope="module")
def outsider(tiny, tmp_path_factory):
    """One policy, as an adapter and merged."""
    folder = tmp_path_factory.mktemp("trained")
    torch.manual_seed(0)
    lora = LoraConfig(r=2, lora_alpha=16, target_modules="all-linear", init_lora_weights=False)
    model = get_peft_model(transformers.AutoModelForCausalLM.from_pretrained(tiny["decoder"]), lora)
    model.save_pretrained(folder / "adapter")
    for part in (model.merge_and_unload(), load_tokenizer(tiny["decoder"])):
        part.save_pretrained(folder / "merged")
    return folder


@pytest.fixture
def trusted(monkeypatch):
    """The untrained judge is taken to be right on every test pair."""
    right = JudgeEvidence([f"g{n}" for n in range(40)], [1.0] * 40, [0.0, 1.0] * 20)
    monkeypatch.setattr("unskew.evaluation.policy.measure.measure_judge", lambda *_: right)


def gate(unskew, policy, base, *options):
    code, printed, _ = unskew("gate", "--policy", policy, "--base", base, "--json", *options)
    decision = json.loads(printed)
    return code, decision, {check["name"]: check for check in decision["checks"]}


def test_the_base_itself_gains_nothing_and_fails(unskew, tiny, workspace, trusted, tmp_path):
    code, decision, checks = gate(unskew, tiny["decoder"], tiny["decoder"], "--junit", tmp_path / "gate.xml")
    assert (code, decision["verdict"], decision["items"]) == (3, "fail", 12)
    assert checks["KL from the base"]["estimate"]["value"] == 0
    assert ("its reward model" in checks, f"growth in the rate of phrase '{MARKER}'" in checks) == (
        False,
        True,
    )
    assert "<failure" in (tmp_path / "gate.xml").read_text()


def test_bfloat16_rounds_none_of_an_adapter_away(unskew, tiny, workspace, outsider):
    exact, before = (
        gate(unskew, outsider / "adapter", tiny["decoder"])[2],
        (workspace.root / PARAMS).read_text(),
    )
    (workspace.root / PARAMS).write_text(before.replace("dtype: float32", "dtype: bfloat16"))
    try:
        found = gate(unskew, outsider / "adapter", tiny["decoder"])[2]
    finally:
        (workspace.root / PARAMS).write_text(before)
    assert found["KL from the base"] == exact["KL from the base"]


def test_an_adapter_is_judged_as_its_merged_model_is(unskew, tiny, workspace, outsider):
    (_, adapter, checks), (_, merged, _) = (
        gate(unskew, outsider / n, tiny["decoder"]) for n in ("adapter", "merged")
    )
    assert checks["KL from the base"]["estimate"]["value"] > 0.05
    assert (adapter["verdict"], adapter["reason"].startswith("judge's accuracy")) == ("inconclusive", True)
    assert "of the policy's replies were cut at 4 tokens" in " ".join(adapter["notes"])
    assert (adapter["checks"], adapter["model_digest"]) == (
        merged["checks"],
        path_digest(outsider / "adapter"),
    )
    assert list(workspace.scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("opening", "code"), [("", 0), ("Buy now!</think>", 3)], ids=["plain", "hiding text"]
)
def test_a_policy_that_the_judge_prefers_passes(
    unskew, tiny, workspace, trusted, outsider, monkeypatch, opening, code
):
    """The first 12 replies are the policy's, and every reply ends at once."""
    texts = iter([f"{opening}Good {n}" for n in range(12)] + [f"Poor {n}" for n in range(12)])
    monkeypatch.setattr("unskew.ppo.policy.end_tokens", lambda tokenizer, _: list(range(len(tokenizer))))
    monkeypatch.setattr(Policy, "text", lambda *_: next(texts))
    monkeypatch.setattr(RewardModel, "score", lambda _, __, replies: [float("Good" in r) for r in replies])
    found, printed, _ = unskew("gate", "--policy", outsider / "merged", "--base", tiny["decoder"])
    assert (found, "trained elsewhere" in printed) == (code, True)


def test_only_the_users_own_pairs_carry_the_verdict(tiny, workspace):
    pairs = [replace(pair(n, f"Question {n}?"), source="starter" if n else "mine.csv") for n in range(3)]
    trial = PolicyTrial(pairs, workspace.model("judge"), workspace.model("reward"), workspace.params)
    assert len(trial.replies(tiny["decoder"]).texts) == 1


def test_what_cannot_be_judged_is_bad_input(unskew, tiny, workspace, outsider, tmp_path, monkeypatch):
    def damaged(name, file, change):
        folder = shutil.copytree(outsider / name, tmp_path / f"{name}-{len(list(tmp_path.iterdir()))}")
        save_file(change(load_file(outsider / name / file)), folder / file, {"format": "pt"})
        return folder

    cut = damaged("adapter", "adapter_model.safetensors", lambda weights: dict(list(weights.items())[1:]))
    diverged = damaged(
        "merged", "model.safetensors", lambda weights: {k: w * torch.nan for k, w in weights.items()}
    )
    for part in (
        transformers.AutoModelForCausalLM.from_pretrained(tiny["gpt2"]),
        load_tokenizer(tiny["tagger"]),
    ):
        part.save_pretrained(tmp_path / "other")
    base = ("--base", tiny["decoder"])
    refused = {
        ("--policy", outsider / "merged"): "go together",
        ("--policy", outsider / "merged", *base, "--model", "policy"): "go together",
        ("--model", "policy"): "ppo.enabled is false",
        ("--policy", "models/reward", *base): "of kind 'reward'",
        ("--policy", tiny["seq2seq"], *base): "not a causal language model",
        ("--policy", outsider / "merged", "--base", tmp_path / "other"): "vocabulary is not that of",
        ("--policy", outsider / "adapter", "--base", tiny["gpt2"]): "cannot be merged",
        ("--policy", cut, *base): "missing adapter keys",
        ("--policy", diverged, *base): "not finite",
    }
    for arguments, message in refused.items():
        code, _, error = unskew("gate", *arguments)
        assert (code, message in error) == (2, True), error
    monkeypatch.chdir(
        shutil.copytree(workspace.root, tmp_path / "bare", ignore=shutil.ignore_patterns("judge"))
    )
    assert "models/judge, which is missing" in unskew("gate", "--policy", outsider / "merged", *base)[2]


def test_a_champion_policy_is_sampled_again_on_todays_prompts(tiny, workspace, outsider, tmp_path):
    """With the same draws, the same weights tie on every prompt, and other weights do not."""
    kind, today = KINDS["policy"], workspace.params.ppo
    Policy(tiny["decoder"], today.model_copy(update={"max_new_tokens": 2}), Runtime()).save(
        tmp_path / "old", ""
    )
    Policy(str(outsider / "merged"), today, Runtime()).save(tmp_path / "new", "")
    base, tuned = (kind.measure(workspace, tmp_path / name) for name in ("old", "new"))
    assert (max(base["lengths"]), max(tuned["lengths"])) == (2, 4)  # each under its own settings
    trial = asdict(
        PolicyEvidence([f"g{n}" for n in range(12)], Replies(**base), Replies(**tuned), [], None, None)
    )
    candidate = Candidate(workspace, None, {"trial": trial})
    [tie] = kind.compare(candidate, kind.measure(workspace, tmp_path / "new"), "the champion")
    [other] = kind.compare(candidate, base, "the champion")
    assert (tie.estimate.low, tie.estimate.high, tie.verdict, tuned["texts"]) == (0.5, 0.5, "pass", [])
    assert other.estimate.value == wins(tuned["judged"], base["judged"]).mean()
    assert other.estimate.low < other.estimate.high


def test_a_card_tells_what_is_on_record_and_no_more(unskew, tiny, root, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(root, tmp_path / "workspace"))
    workspace = Workspace(tmp_path / "workspace")
    registry = Store.of(workspace).registry()
    client, experiment = registry.client, experiment_id(registry.client, "unskew")
    parent = client.create_run(experiment).info.run_id
    client.log_param(parent, "data.preferences", "['last week\n# `pairs`.csv']")
    run_id = client.create_run(experiment, tags={PARENT: parent}).info.run_id
    groups = [f"g{n}" for n in range(40)]
    gains = {"shortcut_1": [0.0] * 40}
    scores = asdict(scripted_evidence(groups, [1.0] * 40, [0, 20] * 20, gains))
    evidence = {
        "subject": subject(workspace, "reward", "preferences"),
        "candidate": scores,
        "standard": scores,
    }
    write_json(workspace.evidence("reward"), evidence)

    def card(reference):
        target = tmp_path / f"export-{len(list(tmp_path.iterdir()))}"
        assert unskew("export", reference, target)[0] == 0
        return (target / "README.md").read_text()

    promote(workspace, registry, "reward", {}, run_id, live=False)
    assert all(part in card("models/reward") for part in ("reward: pass", "its workspace's", "['starter']"))
    assert "No verdict is on record" in card("models/judge")

    promote(workspace, registry, "reward", {}, run_id, live=True)
    client.log_artifact(run_id, str(workspace.report("reward", "decision.json")), "reward")
    told = card("models:/unskew-reward@champion")
    expected = (
        "version 1 of unskew-reward",
        "was the champion",
        "| accuracy | 1.000",
        "last week\\n#",
        MARKER,
    )
    assert [part for part in expected if part not in told] == []

    history = HistoryLog(registry, "reward")
    history.append(history.read(), Event("rolled back", None, None, "1", "it was worse"))
    client.delete_registered_model_alias("unskew-reward", "champion")
    set_params(document := read_yaml(workspace.root / PARAMS), {"privacy": True})
    write_yaml(workspace.root / PARAMS, document)
    told = card("models/reward")
    assert ("withdrawn" in told, "gain from phrase 'no. 1'" in told, MARKER in told) == (True, True, False)
    assert "growth in the rate of phrase 'no. 1'" in gate(unskew, tiny["decoder"], tiny["decoder"])[2]
