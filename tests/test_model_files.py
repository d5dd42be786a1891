"""What a model's folder holds: shards, a pinned revision, a LoRA adapter and a chat template."""

import shutil
from pathlib import Path

import pytest
import torch
import transformers
from peft import PeftModel
from tiny import GAE, pair, params
from torch.testing import assert_close

from unskew.data.records import Message
from unskew.errors import InputError
from unskew.files import read_json, write_json
from unskew.nn import hub
from unskew.nn.layers import SplitModel, share_frozen_layers
from unskew.nn.pretrained import chat_prompt_ids, load_tokenizer
from unskew.params import Runtime, Tuning
from unskew.ppo.policy import Policy
from unskew.ppo.stock import write_causal_lm
from unskew.reward.model import RewardModel

IDS = torch.arange(100, 124)[None]
LORA = {"layers": 2, "lora_rank": 4, "gradient_checkpointing": False}
STRICT = (  # by Gemma 2's rules
    "{% for m in messages %}{% if m.role != ['user', 'assistant'][loop.index0 % 2] %}"
    "{{ raise_exception('roles must alternate') }}{% endif %}[{{ m.role }}]{{ m.content }}{% endfor %}"
)
THINKING = (  # by Qwen3's
    "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}"
    "{% if enable_thinking is defined and enable_thinking is false %}<think></think>{% endif %}"
)


def policy_of(name, dtype="float32", **changes):
    return Policy(str(name), params({"ppo": GAE | changes}).ppo, Runtime(device="cpu", dtype=dtype))


def stock(folder, **options):
    return transformers.AutoModelForCausalLM.from_pretrained(folder, **options).requires_grad_(False)


@pytest.fixture
def sharded(tiny, tmp_path, monkeypatch):
    """A policy that was saved as one file, and then again in shards."""
    policy = policy_of(tiny["decoder"])
    policy.save(tmp_path / "sharded", "")
    monkeypatch.setattr("unskew.nn.storage.SHARD_SIZE", "120KB")
    policy.model.model.norm.weight.data = torch.full((32,), 2.0)
    policy.save(tmp_path / "sharded", "")
    return tmp_path / "sharded"


def test_a_large_model_is_saved_and_exported_in_shards(sharded, tmp_path):
    (export := tmp_path / "export").mkdir()
    write_causal_lm(sharded, export)
    for folder in (sharded, export):
        assert len(hub.weight_files(folder)) == 2
        assert policy_of(folder).model.model.norm.weight.tolist() == [2] * 32


def test_shards_are_downloaded_by_the_index_and_a_pin_outranks_the_cache(sharded, tmp_path, monkeypatch):
    index = read_json(sharded / hub.INDEX)
    for shard in hub.weight_files(sharded):  # as Qwen3.5 names them
        shard.rename(shard.with_name(shard.name.replace("model-", "model.safetensors-")))
    names = {key: name.replace("model-", "model.safetensors-") for key, name in index["weight_map"].items()}
    write_json(sharded / hub.INDEX, index | {"weight_map": names})
    (sharded / "consolidated.safetensors").write_bytes(b"")
    cache, commits = tmp_path / "hub" / "models--a--b", {"main": "1" * 40, "v2": "2" * 40}

    def download(repository, revision, allow_patterns, ignore_patterns=None):
        (folder := cache / "snapshots" / commits.get(revision, revision)).mkdir(parents=True, exist_ok=True)
        for file in (file for pattern in allow_patterns for file in sharded.glob(pattern)):
            shutil.copy(file, folder)
        (cache / "refs").mkdir(exist_ok=True)
        (cache / "refs" / revision).write_text(folder.name)
        return str(folder)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cache.parent))
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr(hub, "_pinned", {})
    folder = hub.model_folder("a/b")
    assert {file.name for file in folder.glob("*.safetensors")} == set(names.values())
    assert hub.model_version(hub.model_folder("a/b@v2")) == "2" * 40
    assert (hub.local_copy("a/b", tmp_path), hub.local_copy("a/b@v3", tmp_path)) == (folder, None)
    hub.pin("a/b", "3" * 40)
    assert hub.model_version(hub.model_folder("a/b")) == "3" * 40

    hub.weight_files(folder)[1].unlink()
    with pytest.raises(InputError, match=r"lacks model\.safetensors-00002-of-00002"):
        hub.model_folder(str(folder))
    write_json(folder / hub.INDEX, {"weight_map": {"a": "../other.safetensors"}})
    with pytest.raises(InputError, match="in its own folder"):
        hub.model_folder(str(folder))


@pytest.mark.parametrize("name", ["decoder", "gpt2"])
def test_lora_in_bfloat16_keeps_its_whole_update(tiny, tmp_path, name):
    policy = policy_of(tiny[name], "bfloat16", tuning=LORA)
    split = SplitModel(policy.model, policy.params.tuning)
    torch.manual_seed(0)
    for label, weight in policy.model.named_parameters():
        if "lora_B" in label:
            weight.data.normal_(std=2e-4)  # merged into bfloat16, most of this would round away
    policy.model = split.finish()
    policy.save(folder := tmp_path / "policy", "")

    base = stock(tiny[name], dtype=torch.bfloat16).float()
    untrained = base(IDS).logits
    adapted = PeftModel.from_pretrained(base, folder / "adapter")(IDS).logits
    change = (adapted - untrained).abs().max()
    assert change > 1e-4
    assert_close(policy_of(folder).model(IDS).logits, adapted, atol=0.01 * change, rtol=0)
    assert read_json(folder / "adapter" / "adapter_config.json")["base_model_name_or_path"] == tiny[name]
    again = policy_of(folder, "bfloat16")
    assert torch.equal(again.model(IDS).logits, policy.model(IDS).logits)

    again.model = SplitModel(again.model, params({"ppo": GAE}).ppo.tuning).finish()
    again.save(folder, "")
    assert not (folder / "adapter").exists()  # it would no longer lead from the base to these weights


def test_a_reward_model_keeps_its_adapter_beside_a_policy_with_the_same_weights(tiny):
    reward = RewardModel(tiny["decoder"], None, 64, Runtime(device="cpu", dtype="bfloat16"))
    split = SplitModel(reward.backbone, Tuning(**LORA))
    for weight in reward.backbone.parameters():
        if weight.requires_grad:
            weight.data.fill_(0.1)
    reward.backbone = split.finish()
    before = reward.score([pair().prompt], ["Boil it."])
    policy = policy_of(tiny["decoder"], "bfloat16")
    share_frozen_layers(policy.model, Tuning(**LORA | {"layers": 1}), reward.backbone)
    assert reward.backbone.layers[0] is policy.model.model.layers[0]
    assert reward.score([pair().prompt], ["Boil it."]) == before


def with_template(tiny, folder, template):
    shutil.copytree(tiny["decoder"], folder)
    Path(folder, "chat_template.jinja").write_text(template)
    return str(folder)


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ("user assistant user", "[user]0[assistant]1[user]2"),
        ("system user", "[user]0\n\n1"),
        ("system user user assistant assistant user", "[user]0\n\n1\n\n2[assistant]3\n\n4[user]5"),
        ("assistant user", "[user][assistant]0[user]1"),
    ],
)
def test_a_strict_template_takes_any_conversation_and_loses_no_turn(tiny, tmp_path, roles, expected):
    folder = with_template(tiny, tmp_path / "strict", STRICT)
    prompt = tuple(Message(role, str(at)) for at, role in enumerate(roles.split()))
    tokenizer = load_tokenizer(folder)
    assert tokenizer.decode(chat_prompt_ids(tokenizer, prompt)) == expected
    (window,) = RewardModel(folder, None, 64, Runtime()).encode(prompt, "Yes")
    assert tokenizer.decode(window.ids) == f"{expected}Yes</s>"
    with pytest.raises(InputError, match="refuses a prompt with the turns tool"):
        chat_prompt_ids(tokenizer, [Message("tool", "7")])


@pytest.mark.parametrize(
    ("template", "expected"),
    [(STRICT, "[user]Be brief.\n\nWhy?"), (THINKING, "[system]Be brief.[user]Why?<think></think>")],
    ids=["strict", "thinking"],
)
def test_an_export_prompts_as_the_training_did(tiny, tmp_path, template, expected):
    policy = policy_of(with_template(tiny, tmp_path / "base", template), system="Be brief.", max_new_tokens=1)
    (episode,) = policy.reply([pair(0, "Why?").prompt], torch.Generator())
    policy.save(tmp_path / "policy", "")
    (export := tmp_path / "export").mkdir()
    write_causal_lm(tmp_path / "policy", export)
    tokenizer = transformers.AutoTokenizer.from_pretrained(export)
    text = tokenizer.apply_chat_template([{"role": "user", "content": "Why?"}], tokenize=False)
    assert text == tokenizer.decode(episode.prompt) == expected


def test_a_model_that_was_trained_with_thinking_on_keeps_it(tiny, tmp_path):
    folder = with_template(tiny, tmp_path / "earlier", THINKING)
    write_json(Path(folder, "unskew.json"), {"format_version": 2, "kind": "reward"})
    assert load_tokenizer(folder).chat_template == THINKING
