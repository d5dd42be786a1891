"""Training from an existing reward model."""

import re
import shutil
import zipfile
from dataclasses import replace
from math import log
from pathlib import Path

import pytest
import torch
import transformers
from tiny import pair, params
from workspaces import Project

from unskew.data.records import Message
from unskew.errors import InputError
from unskew.files import read_json
from unskew.nn.pretrained import load_tokenizer
from unskew.params import METHODS, Runtime
from unskew.pipeline.dvc.fingerprint import write_fingerprints
from unskew.pipeline.preflight.models import needed_models, require_models
from unskew.release.export import export_model
from unskew.release.registry.external_reward import reward_start
from unskew.reward.classifier import Classifier
from unskew.reward.loading import load_reward
from unskew.reward.losses import anchor
from unskew.reward.model import RewardModel
from unskew.reward.start import ENCODERS, load_start
from unskew.reward.training import calibrate, invariance_of, keep_start, train_reward
from unskew.workspace import Workspace

RUNTIME = Runtime(device="cpu")
PAIRS = [pair(n, f"Why {n}?", "always " + "salt " * (n % 3), "never " + "salt " * (n % 4)) for n in range(8)]
REPLIES = [
    "Yes.",
    "No idea.",
    "Rinse it first.",
    "Soak it, then boil it. " * 30,
]  # the last takes several windows
PROMPTS = [(Message("user", "How do I cook rice?"),)] * len(REPLIES)
SMALL = {"causal": {"hidden": 8, "causal_size": 4, "noncausal_size": 4}, "inform": {"hidden": 8, "size": 4}}
SIZE = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}


def classifier(tiny, kind, folder, labels=1, **options):
    """With weights large enough to bend the pooler's activation."""
    torch.manual_seed(0)
    ids = {"vocab_size": 900, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    settings = SIZE | ids | {"max_position_embeddings": 64, "initializer_range": 0.3} | options
    config = transformers.AutoConfig.for_model(kind, num_labels=labels, **settings)
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            weight.data.normal_(std=0.3)
    tokenizer = {"bert": "encoder", "llama": "decoder", "gpt2": "gpt2"}.get(kind, "seq2seq")
    for part in (model, load_tokenizer(tiny[tokenizer])):
        part.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def starts(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("starts")
    own = RewardModel(tiny["encoder"], params({"reward": SMALL}).reward.causal, 64, RUNTIME)
    own.calibrate(PROMPTS, REPLIES)
    own.save(folder / "causal")
    train(backbone=tiny["encoder"], max_length=64).save(folder / "default")
    return {
        "bert": classifier(tiny, "bert", folder / "bert", labels=2),
        "llama": classifier(tiny, "llama", folder / "llama"),
        "causal": str(folder / "causal"),
        "default": str(folder / "default"),
    }


def train(pairs=PAIRS, **changes):
    settings = params({"reward": SMALL | {"epochs": 1} | changes}).reward
    return train_reward(pairs, settings, settings.head, RUNTIME, 0, rule=invariance_of(settings, ()))


def scores(model):
    return model.score(PROMPTS, REPLIES)


def margins(model):
    prompts = [one.prompt for one in PAIRS]
    chosen, rejected = (model.logits(prompts, [getattr(p, s) for p in PAIRS]) for s in ("chosen", "rejected"))
    return torch.tensor(chosen) - torch.tensor(rejected)


def standardised(model):
    rewards = torch.tensor(scores(model), dtype=torch.float64)
    return ((rewards - rewards.mean()) / rewards.std()).tolist()


@pytest.mark.parametrize(
    ("name", "method"),
    [("bert", method) for method in METHODS]
    + [(name, method) for name in ("llama", "causal") for method in ("standard", "causal", "inform")]
    + [(name, "causal-invariant") for name in ("llama", "causal", "default")],
)
def test_at_a_learning_rate_near_zero_any_method_ranks_as_the_start_did(starts, tmp_path, name, method):
    model = train(start=starts[name], method=method, learning_rate=1e-12)
    calibrate(model, PAIRS)
    model.save(tmp_path)
    expected = standardised(load_reward(Path(starts[name]), RUNTIME))
    assert standardised(load_reward(tmp_path, RUNTIME)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("kind", [*ENCODERS, "gpt2"])
def test_each_architectures_own_head_is_taken_over(tiny, tmp_path, kind):
    options = {"modernbert": {"classifier_pooling": "mean"}, "gpt2": {"pad_token_id": 2}}.get(kind, {})
    name = classifier(tiny, kind, tmp_path, **options)
    expected = scores(Classifier(name, RUNTIME))
    assert len(set(expected)) == len(REPLIES)
    assert scores(train(PAIRS[:1], start=name, method="standard", learning_rate=1e-12)) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("name", ["bert", "llama", "causal"])
def test_the_baseline_is_the_start_as_it_was(starts, tmp_path, name):
    keep_start(Path(starts[name]), tmp_path, PAIRS, RUNTIME)
    expected = scores(load_reward(Path(starts[name]), RUNTIME))
    assert scores(load_reward(tmp_path, RUNTIME)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("kind", "padding"), [("bert", 0), ("gpt2", 2)])
def test_a_model_that_trl_trained_on_strings_reads_them_joined(tiny, tmp_path, kind, padding):
    name = classifier(tiny, kind, tmp_path / "trl", pad_token_id=padding)
    with zipfile.ZipFile(tmp_path / "trl" / "training_args.bin", "w") as archive:
        archive.writestr("training_args/data.pkl", "trl.trainer.reward_config\nRewardConfig")
    stock = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    ids = load_tokenizer(name)("How do I cook rice? Yes.</s>", return_tensors="pt")["input_ids"]
    load_start(name, RUNTIME).save(tmp_path / "kept")
    for folder in ("trl", "kept"):
        assert scores(load_reward(tmp_path / folder, RUNTIME))[0] == pytest.approx(
            stock(ids).logits.item(), abs=1e-5
        )


def test_the_anchor_is_the_kl_from_the_starts_preference():
    start, margins = torch.tensor([0.0, 3.0]), torch.tensor([log(3), 3.0])  # chances of 1/2 and 3/4 at first
    assert anchor(margins, start).item() == pytest.approx((log(2 / 3) + log(2)) / 2 / 2)


def test_it_learns_what_the_data_says_and_the_anchor_holds_it_elsewhere(starts):
    start = load_start(starts["llama"], RUNTIME)
    pairs = PAIRS
    if calibrate(load_start(starts["llama"], RUNTIME), PAIRS) > 0.5:
        pairs = [replace(p, chosen=p.rejected, rejected=p.chosen) for p in PAIRS]
    settings = {"start": starts["llama"], "method": "standard", "epochs": 20, "learning_rate": 0.003}
    held, free = train(pairs, **settings), train(pairs, **settings, anchor_weight=0)
    moved = [anchor(margins(model), margins(start)) for model in (held, free)]
    assert moved[0] < moved[1]
    assert calibrate(held, pairs) > calibrate(start, pairs)


def test_twins_do_not_flatten_the_starts_rewards(starts):
    settings = {"start": starts["llama"], "method": "standard-invariant", "epochs": 30, "learning_rate": 0.01}
    start = margins(load_start(starts["llama"], RUNTIME))
    start /= min(1, start.abs().median())  # as the anchor scales them
    held, loose = margins(train(**settings)), margins(train(**settings, anchor_weight=0))
    assert anchor(held, start) < 0.5 * anchor(loose, start)


@pytest.mark.parametrize("name", ["bert", "llama"])
def test_a_trained_start_exports_with_its_own_head_and_template(starts, tmp_path, name):
    model = train(start=starts[name], learning_rate=0.01)
    calibrate(model, PAIRS)
    model.save(tmp_path / "model")
    export, _ = export_model(tmp_path / "model", tmp_path / "export", None)
    excess = re.findall(r"plus a constant of (-?\d+\.\d+)", export.usage)
    assert len(excess) == (name == "llama")
    expected = [reward + sum(map(float, excess)) for reward in scores(model)]
    assert scores(load_reward(tmp_path / "export", RUNTIME)) == pytest.approx(expected, abs=1e-3)


def test_a_backbone_that_is_a_reward_model_keeps_its_head(starts):
    model = train(backbone=starts["bert"], learning_rate=1e-12)
    assert scores(model) == pytest.approx(scores(Classifier(starts["bert"], RUNTIME)), abs=1e-4)


def test_what_cannot_be_started_from_is_refused(tiny, tmp_path):
    for name, reason in (
        (tiny["encoder"], "name it as reward.backbone"),
        (classifier(tiny, "bert", tmp_path / "three", labels=3), "has 3 labels"),
        (classifier(tiny, "albert", tmp_path / "albert"), "albert head Unskew cannot take over"),
        (classifier(tiny, "deberta", tmp_path / "odd", pooler_hidden_act="sigmoid"), "cannot take over"),
    ):
        with pytest.raises(InputError, match=reason):
            load_start(name, RUNTIME)


def test_the_start_is_in_the_fingerprint_in_place_of_the_backbone(tiny, starts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("unskew.pipeline.dvc.fingerprint.stage_code", lambda *_, **__: {})
    shutil.copytree(starts["bert"], "mine")
    settings = {"reward.start": "mine", "judge.backbone": tiny["encoder"], "ppo.enabled": False}
    workspace = Workspace(Project.create(tmp_path, settings | {"data.qa": []}).root)
    assert set(needed_models(workspace.params)) == {"reward.start", "judge.backbone"}
    found = []
    for labels in (1, 2):
        classifier(tiny, "bert", tmp_path / "mine", labels)
        write_fingerprints(workspace, "preferences")
        found.append(read_json(workspace.fingerprint("preferences", "reward")))
    assert set(found[0]) == {"reward.start", "reward.start.version"}
    assert (found[0] != found[1], reward_start(workspace)) == (True, Path("mine"))


def test_a_start_that_the_run_would_delete_is_refused(tmp_path):
    workspace = Workspace(Project.create(tmp_path, {"reward.start": "./models/reward"}).root)
    with pytest.raises(InputError, match="which a run deletes"):
        require_models(workspace)
