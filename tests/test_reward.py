import json
import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tiny import pair, params

from unskew.data.records import Message
from unskew.errors import InputError
from unskew.params import Runtime
from unskew.release.export import export_model
from unskew.reward.loading import load_reward
from unskew.reward.model import RewardModel
from unskew.reward.training import calibrate, state_cache, train_reward

PAIRS = [
    pair(n, f"Question {n}?", "always " + "salt " * (n % 7), "never " + "salt " * (6 - n % 7))
    for n in range(32)
]
PROMPTS, REPLIES = [p.prompt for p in PAIRS], [p.chosen for p in PAIRS]


def train(backbone, folder, runtime=None, pairs=PAIRS, **changes):
    small = {"hidden": 16, "causal_size": 4, "noncausal_size": 4}
    base = {"backbone": backbone, "epochs": 12, "batch_size": 8, "head_learning_rate": 0.02, "causal": small}
    settings = params({"reward": {"tuning.layers": 2, "pooling": "mean"} | base | changes}).reward
    with state_cache(settings, folder) as cache:
        return train_reward(pairs, settings, settings.head, runtime or Runtime(), 0, cache)


@pytest.mark.parametrize(
    ("name", "dtype", "changes"),
    [
        ("encoder", "float32", {}),
        ("encoder", "bfloat16", {"tuning": {"layers": None}}),
        ("encoder", "bfloat16", {"pooling": "first", "learning_rate": 0.003}),
        ("decoder", "bfloat16", {"tuning": {"lora_rank": 2, "gradient_checkpointing": True}}),
        ("gpt2", "float32", {"tuning": {"layers": 1}, "learning_rate": 0.003}),
        ("encoder", "float32", {"method": "inform", "inform": {"hidden": 16, "size": 4}}),
        ("decoder", "float32", {"method": "inform", "inform.hidden": 16, "tuning.layers": 0}),
        ("encoder", "float32", {"method": "goalrm", "pooling": "first", "learning_rate": 0.003}),
        ("gpt2", "float32", {"method": "goalrm", "tuning.lora_rank": 2, "learning_rate": 0.01}),
        (
            "encoder",
            "float32",
            {"method": "odin", "tuning.layers": 0, "odin.length_weight": 0.1, "epochs": 40},
        ),
        (
            "decoder",
            "float32",
            {"method": "odin", "tuning.lora_rank": 2, "odin.length_weight": 0.1, "learning_rate": 0.01},
        ),
    ],
)
def test_it_learns_and_scores_the_same_after_a_reload(tiny, tmp_path, name, dtype, changes):
    runtime = Runtime(dtype=dtype)
    model = train(tiny[name], tmp_path, runtime, **changes)
    assert calibrate(model, PAIRS) > 0.9
    scores = model.score(PROMPTS, REPLIES)
    model.save(tmp_path / "model")
    again = RewardModel.load(tmp_path / "model", runtime).score(PROMPTS, REPLIES)
    assert again == pytest.approx(scores, abs=1e-4 if dtype == "float32" else 0.1)
    assert {path.suffix for path in (tmp_path / "model").rglob("*.*")} <= {".json", ".safetensors", ".jinja"}


@pytest.mark.parametrize("name", ["encoder", "decoder", "gpt2"])
def test_a_score_does_not_depend_on_its_batch(tiny, name):
    model = RewardModel(tiny[name], None, 64, Runtime())
    replies = ["", "Yes.</s>", "A much longer reply than the rest of them."]
    alone = [model.score(PROMPTS[:1], [reply])[0] for reply in replies]
    assert model.score(PROMPTS[:1] * 3, replies) == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("name", ["encoder", "decoder", "gpt2"])
def test_a_long_prompt_loses_its_start_and_keeps_one_bos_and_the_reply(tiny, name):
    encode = RewardModel(tiny[name], None, 32, Runtime()).encode
    for prompt in ("Why?", "first " + "rice " * 100 + "Why?"):
        (ids,) = (window.ids for window in encode((Message("user", prompt),), "Rinse it."))
        text = encode.tokenizer.decode(ids)
        assert (len(ids) <= 32, ids[0], ids.count(1), ids[-1]) == (True, 1, 1, 2)
        assert ("Why?" in text, "Rinse it." in text, "first" in text) == (True, True, False)


def test_the_log_counts_the_pairs_that_are_left_out_windowed_or_cut(tiny, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("logging.Logger.callHandlers", lambda _, record: caplog.handler.handle(record))
    caplog.set_level("INFO", "unskew")
    same = [pair(0, "Why?", "<think>Easy.</think>Yes.", "<think>Hard.</think>Yes.")]
    long = [pair(1, "Why?", "rice " * 50 + "yes", "rice " * 50 + "no")]
    cut = [pair(n, "rice " * 50, "Yes.", "No.") for n in (2, 3)]
    train(tiny["encoder"], tmp_path, pairs=[*same, *long, *cut, pair(4, "Why?")], max_length=24, epochs=1)
    for line in ("left out 1 of 5 pairs", "1 of 4 pairs have a reply", "the prompt in 2 of 4 pairs"):
        assert line in caplog.text
    with pytest.raises(InputError, match="no pair's replies differ"):
        train(tiny["encoder"], tmp_path, pairs=same, max_length=24)


@pytest.mark.parametrize("file", ["heads.safetensors", "model.safetensors"])
def test_missing_weights_are_an_error(tiny, tmp_path, file):
    RewardModel(tiny["encoder"], None, 64, Runtime()).save(tmp_path)
    weights = {name: w.clone() for name, w in load_file(tmp_path / file).items()}
    del weights[min(weights)]
    save_file(weights, tmp_path / "cut", {"format": "pt"})
    shutil.move(tmp_path / "cut", tmp_path / file)
    with pytest.raises(InputError, match=r"missing or damaged|lacks 1 weights"):
        RewardModel.load(tmp_path, Runtime())


def test_one_loader_reads_our_models_and_stock_classifiers(tiny, tmp_path):
    ours = RewardModel(tiny["decoder"], None, 64, Runtime())
    ours.save(tmp_path / "ours")
    stock = transformers.AutoModelForSequenceClassification.from_pretrained(tiny["decoder"], num_labels=1)
    for part in (stock, ours.encode.tokenizer):
        part.save_pretrained(tmp_path / "stock")
    assert load_reward(tmp_path / "ours", Runtime()).score(PROMPTS, REPLIES) == ours.score(PROMPTS, REPLIES)
    other = load_reward(tmp_path / "stock", Runtime())
    assert type(other.backbone) is type(ours.backbone)
    assert len(set(other.score(PROMPTS, REPLIES))) == len(PROMPTS)


def test_a_newer_format_is_refused(tiny, tmp_path):
    RewardModel(tiny["encoder"], None, 64, Runtime()).save(tmp_path)
    manifest = tmp_path / "unskew.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="has format 99"):
        RewardModel.load(tmp_path, Runtime())


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_asking_for_a_missing_gpu_is_bad_input(tiny):
    with pytest.raises(InputError, match="finds no GPU"):
        RewardModel(tiny["encoder"], None, 64, Runtime(device="cuda"))


@pytest.mark.parametrize(("name", "method"), [("encoder", "standard-invariant"), ("decoder", "standard")])
def test_a_trained_standard_head_exports_with_a_chat_template(tiny, tmp_path, name, method):
    model = train(tiny[name], tmp_path, method=method, **{"tuning.lora_rank": 2})
    assert calibrate(model, PAIRS) > 0.9
    model.save(tmp_path / "model")
    export_model(tmp_path / "model", tmp_path / "export", None)
    assert (tmp_path / "export" / "chat_template.jinja").is_file()
    found = load_reward(tmp_path / "export", Runtime()).score(PROMPTS, REPLIES)
    assert found == pytest.approx(model.score(PROMPTS, [reply.strip() for reply in REPLIES]), abs=1e-4)
