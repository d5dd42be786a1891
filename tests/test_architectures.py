"""Tiny models of today's architectures, each against stock transformers."""

import copy

import pytest
import torch
import transformers
from tiny import GAE, pair, params
from torch.testing import assert_close

from unskew.errors import InputError
from unskew.nn.agreement import mismatch, own_output
from unskew.nn.layers import SplitModel
from unskew.nn.pretrained import load_tokenizer
from unskew.params import Runtime, Tuning
from unskew.ppo.decoding import CachedDecoder, Decoder
from unskew.ppo.loop import backward, collect
from unskew.ppo.networks import Networks
from unskew.ppo.policy import Policy
from unskew.ppo.shared_cache import SharedCacheDecoder
from unskew.reward.learner import Learner
from unskew.reward.model import RewardModel

WITHIN = {"atol": 1e-4, "rtol": 0}
RUNTIME = Runtime(device="cpu", batch_tokens=96)
PROMPTS = [pair(0, text).prompt for text in ("How do I cook rice?", "Why?")]
SIZE = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 4, "num_attention_heads": 4}
SIZE |= {
    "vocab_size": 900,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
    "initializer_range": 0.15,
}
GROUPED = SIZE | {"num_key_value_heads": 2, "head_dim": 8}
# A window that the texts outgrow, and that the probes at load do not.
WINDOWED = GROUPED | {"sliding_window": 10, "layer_types": ["sliding_attention", "full_attention"] * 2}
VISION = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2}
GEMMA4 = WINDOWED | {"global_head_dim": 8, "num_kv_shared_layers": 2, "final_logit_softcapping": 3.0}
GEMMA4 |= {"vocab_size_per_layer_input": 900, "hidden_size_per_layer_input": 4}
QWEN35 = GROUPED | {"layer_types": ["linear_attention", "full_attention"] * 2, "head_dim": 32}
QWEN35 |= {"linear_key_head_dim": 8, "linear_value_head_dim": 8}
QWEN35 |= {"linear_num_key_heads": 2, "linear_num_value_heads": 4}
DECODERS = {
    "llama": GROUPED,
    "qwen2": GROUPED,
    "qwen3": GROUPED,
    "mistral": GROUPED | {"sliding_window": 10},
    "granite": GROUPED | {"logits_scaling": 4.0, "attention_multiplier": 0.2},
    "cohere": GROUPED | {"logit_scale": 0.25},
    "opt": SIZE | {"ffn_dim": 48, "word_embed_proj_dim": 16, "dropout": 0.5, "init_std": 0.15},
    "gemma2": WINDOWED | {"attn_logit_softcapping": 2.0, "final_logit_softcapping": 3.0},
    "gemma3": {
        "text_config": WINDOWED,
        "vision_config": VISION | {"image_size": 28},
        "mm_tokens_per_image": 4,
    },
    "gemma4": {"text_config": GEMMA4},
    "qwen3_5": {
        "text_config": QWEN35,
        "vision_config": {
            "depth": 4,
            "hidden_size": 16,
            "intermediate_size": 16,
            "num_heads": 2,
            "out_hidden_size": 32,
        },
    },
    "lfm2": GROUPED | {"layer_types": ["conv", "full_attention"] * 2, "block_multiple_of": 8},
}
ENCODERS = {
    "modernbert": SIZE | {"local_attention": 8, "cls_token_id": 1, "sep_token_id": 2},
    "albert": SIZE | {"embedding_size": 16},
}
SHARE_A_CACHE = ("llama", "qwen2", "qwen3", "granite", "cohere", "opt")
TUNINGS = {
    "top": {"layers": 2, "lora_rank": None, "gradient_checkpointing": False},
    "checkpointed-lora": {"layers": 3, "lora_rank": 2, "gradient_checkpointing": True},
}


@pytest.fixture(scope="module")
def build(tiny, tmp_path_factory):
    root, tokenizers = tmp_path_factory.mktemp("architectures"), {}

    def folder_of(kind, settings=None):
        if not (folder := root / kind).exists():
            torch.manual_seed(0)
            settings = copy.deepcopy(settings or (DECODERS | ENCODERS)[kind])
            auto = transformers.AutoModel if kind in ENCODERS else transformers.AutoModelForCausalLM
            auto = transformers.AutoModelForImageTextToText if "text_config" in settings else auto
            auto.from_config(transformers.AutoConfig.for_model(kind, **settings)).save_pretrained(folder)
            name = "seq2seq" if kind in ENCODERS else "decoder"
            tokenizers[name] = tokenizers.get(name) or load_tokenizer(tiny[name])
            tokenizers[name].save_pretrained(folder)
        return str(folder)

    return folder_of


def policy_of(folder, **changes):
    settings = {"estimator": "grpo", "group_size": 2, "max_new_tokens": 5, "temperature": 0.8}
    policy = Policy(folder, params({"ppo": GAE | settings | changes}).ppo, RUNTIME)
    policy.model.generation_config.eos_token_id = list(range(0, 900, 4))
    return policy


def disturb(model):
    """As training would. Returns the weights that train."""
    torch.manual_seed(1)
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    for weight in trained:
        weight.data = weight.data + 0.05 * torch.randn_like(weight)
    return trained


@torch.no_grad()
def stock_log_probs(folder, episodes):
    model, found = transformers.AutoModelForCausalLM.from_pretrained(folder), []
    for episode in episodes:
        logits = model(torch.tensor([episode.inputs])).logits[0, len(episode.prompt) - 1 :]
        found.append((logits / 0.8).log_softmax(dim=1)[range(len(logits)), episode.reply])
    return torch.cat(found)


def rolled_out(networks):
    prompts, generator = [prompt for prompt in PROMPTS for _ in range(2)], torch.Generator().manual_seed(0)
    return collect(networks, prompts, lambda *_: [0.0, 1.0, 3.0, 2.0], generator)


@pytest.mark.parametrize("tuned", TUNINGS)
@pytest.mark.parametrize("kind", DECODERS)
def test_a_policy_samples_and_trains_on_the_stock_models_log_probabilities(build, tmp_path, kind, tuned):
    policy = policy_of(build(kind), tuning=TUNINGS[tuned], estimator="gae" if tuned == "top" else "grpo")
    networks = Networks(policy)
    assert policy.decoder is (SharedCacheDecoder if kind in SHARE_A_CACHE else CachedDecoder)
    assert (policy.scorer.shares_prompts, policy.scorer.skips_prompt_logits) == (kind in SHARE_A_CACHE, True)
    assert networks.split.runs_frozen_layers == (kind == "gemma4")
    trained = disturb(policy.model)

    rollout = rolled_out(networks)
    training = networks.log_probs(rollout.episodes).detach()
    backward(networks, rollout, range(4))
    assert all(weight.grad.isfinite().all() for weight in trained)
    policy.model = networks.finished().finish()
    policy.save(tmp_path, "")

    before, after = (stock_log_probs(folder, rollout.episodes) for folder in (build(kind), tmp_path))
    assert (before - after).abs().max() > 0.01
    assert len({len(episode.reply) for episode in rollout.episodes}) > 1
    assert_close(rollout.reference[rollout.mask], before, **WITHIN)
    assert_close((rollout.log_probs[rollout.mask], training), (after, after), **WITHIN)


@pytest.mark.parametrize("tuned", TUNINGS)
@pytest.mark.parametrize("kind", DECODERS | ENCODERS)
def test_a_reward_model_trains_on_the_stock_models_rewards(build, tmp_path, kind, tuned):
    torch.manual_seed(0)
    model, replies = RewardModel(build(kind), None, 64, RUNTIME), ["Rinse it, then simmer it.", "No."]
    texts = [model.encode(prompt, reply) for prompt, reply in zip(PROMPTS, replies, strict=True)]

    @torch.no_grad()
    def stock_rewards(folder):
        stock = transformers.AutoModel.from_pretrained(folder)
        states = [stock(torch.tensor([window.ids])).last_hidden_state[0] for (window,) in texts]
        return model.head(torch.stack([row.mean(dim=0) if kind in ENCODERS else row[-1] for row in states]))

    before = stock_rewards(build(kind))
    assert_close(torch.tensor(model.logits(PROMPTS, replies)), before, **WITHIN)
    learner = Learner(model, SplitModel(model.backbone, Tuning(**TUNINGS[tuned])), None)
    trained = disturb(model.backbone)
    loss = learner.backward([pair(0, PROMPTS[0][0].content, *replies)])["loss"]
    assert sum(weight.grad.abs().sum() for weight in trained) > 0
    training = model.head(learner.states(texts)).detach()
    model.backbone = learner.finish()
    model.save(tmp_path)

    after = stock_rewards(tmp_path)
    assert (before - after).abs().max() > 1e-3
    assert_close(training, after, **WITHIN)
    chosen, rejected = RewardModel.load(tmp_path, RUNTIME).logits([PROMPTS[0]] * 2, replies)
    assert chosen == pytest.approx(after[0].item(), abs=1e-4)
    assert loss == pytest.approx(-torch.tensor(chosen - rejected).sigmoid().log().item(), abs=1e-4)


def test_every_fast_path_gives_way_where_it_is_wrong(build, monkeypatch, caplog):
    """This model scales its logits by no setting, and counts positions anew in each pass."""
    stock = transformers.LlamaForCausalLM.forward

    def forward(self, *args, position_ids=None, **kwargs):
        ids = args[0] if args else kwargs["input_ids"]
        output = stock(self, *args, position_ids=torch.arange(ids.shape[1])[None], **kwargs)
        output.logits = 2 * output.logits
        return output

    monkeypatch.setattr(transformers.LlamaForCausalLM, "forward", forward)
    networks = Networks(policy := policy_of(build("llama")))
    assert (policy.decoder, policy.scorer.shares_prompts, policy.scorer.skips_prompt_logits) == (
        Decoder,
        False,
        False,
    )
    assert "llama runs without its key-value cache" in caplog.text
    rollout = rolled_out(networks)
    expected = stock_log_probs(build("llama"), rollout.episodes)
    assert_close(
        (rollout.log_probs[rollout.mask], rollout.reference[rollout.mask]), (expected,) * 2, **WITHIN
    )


@pytest.mark.parametrize("kind", ["granite", "gemma4", "qwen3_5"])
def test_bfloat16_is_checked_as_closely_as_float32(build, kind):
    settings = params({"ppo": GAE | {"estimator": "grpo", "group_size": 2, "max_new_tokens": 2}}).ppo
    policy = Policy(build(kind), settings, Runtime(device="cpu", dtype="bfloat16"))
    assert policy.decoder is (SharedCacheDecoder if kind in SHARE_A_CACHE else CachedDecoder)

    def logits():
        return policy.model(torch.arange(100, 108)[None]).logits

    assert mismatch(policy.model, lambda: 1.001 * logits(), own_output(policy.model, logits))
    networks = Networks(policy)
    assert backward(networks, rolled_out(networks), range(4))["clipped"] == 0


def test_what_cannot_be_a_policy_is_refused_at_load(build, tiny):
    with pytest.raises(InputError, match="a causal language model"):
        policy_of(build("bert", SIZE))
    with pytest.raises(InputError, match="not a causal language model"):
        policy_of(tiny["seq2seq"])
    with pytest.raises(InputError, match="reads at most 1024 tokens"):
        policy_of(tiny["gpt2"], max_new_tokens=1024)


def test_a_prompt_that_outgrows_the_models_positions_counts_as_cut(tiny):
    policy, prompts = (
        policy_of(tiny["gpt2"], max_prompt_tokens=4096),
        [pair(0, "7 " * 1100).prompt, PROMPTS[0]],
    )
    assert policy.cut_prompts(prompts) == [True, False]
    assert len(policy.reply(prompts[:1], torch.Generator())[0].prompt) == 1024 - 5
