"""Each fast path against a plain, slow reference."""

import copy
import random

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tiny import GAE, pair, params
from torch.testing import assert_close

from unskew.data.records import Message
from unskew.llm.base import Question, choose
from unskew.llm.cache import CachedLLM
from unskew.llm.likelihood import log_likelihoods, until_distinct
from unskew.llm.local import LocalLLM
from unskew.nn.batching import by_length
from unskew.nn.layers import SplitModel, find_layers
from unskew.nn.linear import pack, unpack
from unskew.nn.packing import can_pack
from unskew.nn.pretrained import load_model, load_tokenizer
from unskew.params import LLMParams, Runtime, Tuning
from unskew.ppo.decoding import CachedDecoder
from unskew.ppo.loop import backward, collect
from unskew.ppo.losses import policy_loss, value_loss
from unskew.ppo.networks import Networks
from unskew.ppo.policy import Policy
from unskew.ppo.sampling import sample
from unskew.ppo.shared_cache import SharedCacheDecoder
from unskew.reward.learner import Learner
from unskew.reward.losses import bradley_terry
from unskew.reward.model import RewardModel
from unskew.reward.training import state_cache, train_reward

TIGHT = {"atol": 2e-5, "rtol": 1e-4}
RUNTIME = Runtime(device="cpu", batch_tokens=96)
PROMPTS = [
    (Message("user", text),) for text in ("Hi", "How do I cook rice in a pan?", "Why?", "Name a good tree.")
]
TUNINGS = {
    "top": {"layers": 2},
    "all": {"layers": None},
    "lora": {"layers": 2, "lora_rank": 2},
    "checkpointed": {"layers": 2, "gradient_checkpointing": True},
}


def tuning(name):
    return Tuning(**{"lora_rank": None, "gradient_checkpointing": False} | TUNINGS[name])


def take_gradients(module):
    found = {name: weight.grad for name, weight in module.named_parameters() if weight.grad is not None}
    module.zero_grad()
    assert any(gradient.abs().sum() > 0 for gradient in found.values())
    return found


def plain_log_probs(model, prompt, reply):
    """Of each token of the reply, from one unpadded pass with no cache."""
    if model.config.is_encoder_decoder:
        logits = model(input_ids=torch.tensor([prompt]), labels=torch.tensor([reply])).logits[0]
    else:
        logits = model(torch.tensor([prompt + reply])).logits[0, len(prompt) - 1 : -1]
    return logits.log_softmax(dim=-1)[range(len(reply)), reply]


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("name", ["seq2seq", "decoder", "gpt2"])
def test_shared_prompt_scoring_matches_one_pass_for_each_option(tiny, name, attention):
    auto = transformers.AutoModelForSeq2SeqLM if name == "seq2seq" else transformers.AutoModelForCausalLM
    fast, plain = (
        load_model(auto, tiny[name], Runtime(attention=attention, device="cpu")),
        auto.from_pretrained(tiny[name]),
    )
    pack(fast)
    rng = random.Random(0)
    prompts = [[rng.randrange(4, 900) for _ in range(size)] for size in (9, 3, 14)]
    options = [
        [[5, 6, 7], [5, 6, 8, 9], [5], [10, 11]],
        [[4], [5], [6]],
        [[7, 7, 7], [7, 7], [8, 9, 9, 9, 9]],
    ]

    for choices in (options, [until_distinct(some) for some in options], [[[4], [5]]] * 3):
        expected = [
            [plain_log_probs(plain, p, o).sum().item() for o in some]
            for p, some in zip(prompts, choices, strict=True)
        ]
        assert_close(log_likelihoods(fast, prompts, choices), expected, **TIGHT)


def test_options_are_cut_where_they_first_differ():
    assert until_distinct([[1, 2, 3, 9], [1, 2, 4, 9], [5, 6]]) == [[1, 2, 3], [1, 2, 4], [5]]
    assert until_distinct([[1, 0], [1, 2, 3, 0]]) == [[1, 0], [1, 2]]


def test_batching_and_the_cache_change_no_answer_and_nothing_is_asked_twice(tiny, tmp_path):
    questions = [
        Question("A man met a woman. " * n, "Who left?", ("The man", "The woman", "Unknown"))
        for n in (1, 5, 2)
    ]
    llm = LocalLLM(LLMParams(model=tiny["seq2seq"], exact=False), Runtime(device="cpu"))
    first, second = (CachedLLM(llm, tmp_path / "answers.db") for _ in range(2))

    assert_close(first.answer(questions * 2), [llm.answer([q])[0] for q in questions] * 2, **TIGHT)
    assert choose(second, questions) == choose(llm, questions)
    assert (first.calls, second.calls) == (3, 0)
    exact = CachedLLM(
        LocalLLM(LLMParams(model=tiny["seq2seq"], exact=True), RUNTIME), tmp_path / "answers.db"
    )
    exact.answer(questions)
    assert exact.calls == 3


@given(st.lists(st.integers(1, 300), max_size=40), st.integers(1, 1000))
def test_batches_hold_each_row_once_within_the_budget(lengths, budget):
    batches = by_length(lengths, budget)
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    assert all(
        len(batch) == 1 or len(batch) * max(lengths[at] for at in batch) <= budget for batch in batches
    )


@pytest.mark.parametrize("tuned", TUNINGS)
@pytest.mark.parametrize(
    ("name", "pooling"), [("encoder", "mean"), ("encoder", "first"), ("decoder", "mean")]
)
@pytest.mark.parametrize("layout", ["packed", "padded"])
def test_reward_gradients_from_cached_states_match_one_text_at_a_time(
    tiny, tmp_path, name, pooling, tuned, layout
):
    pairs = [pair(n, "Why? " * n, "Because it rains. " * (1 + n % 3), "No. " * (7 - n)) for n in range(6)]
    runtime = Runtime(device="cpu", batch_tokens=160, attention="sdpa" if layout == "packed" else "eager")
    model = RewardModel(tiny[name], None, 64, runtime, pooling)
    assert can_pack(model.backbone) == (layout == "packed")
    for label, weight in model.backbone.named_parameters():
        if "attention.self" in label:  # a new BERT has no biases, and attends evenly
            weight.normal_(std=0.2)
    split = SplitModel(model.backbone, tuning(tuned))
    passes = []
    with state_cache(params().reward, tmp_path) as cache:
        learner = Learner(model, split, cache)
        for _ in ("cold", "warm"):
            if pooling == "first":  # the last key's bias may go unread, so its plain gradient must be zero
                bias = model.backbone.encoder.layer[-1].attention.self.key.bias
                bias.grad = torch.zeros_like(bias) if bias.requires_grad else None
            with split.recording() as frozen_runs:
                loss = learner.backward(pairs)["loss"]
            passes.append((loss, take_gradients(model.backbone), take_gradients(model.head)))
    assert not frozen_runs

    def reward(one, reply):
        return model.head(model.pooled(model.backbone, model.inputs(model.encode(one.prompt, reply))))

    unpack(model.backbone)
    loss = sum(bradley_terry(reward(one, one.chosen), reward(one, one.rejected)) for one in pairs) / len(
        pairs
    )
    loss.backward()
    assert_close(
        passes, [(loss.item(), take_gradients(model.backbone), take_gradients(model.head))] * 2, **TIGHT
    )


@pytest.mark.parametrize("family", ["mpnet", "deberta-v2", "roberta"])
def test_a_second_model_trains_from_the_cache_that_the_first_one_filled(tiny, tmp_path, family):
    size = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(family, vocab_size=900, **size)
    for part in (transformers.AutoModel.from_config(config), load_tokenizer(tiny["seq2seq"])):
        part.save_pretrained(tmp_path / family)
    settings = params({"reward": {"backbone": str(tmp_path / family), "epochs": 1}}).reward
    pairs = [pair(n, "Why? " * n) for n in range(1, 5)]
    with state_cache(settings, tmp_path) as cache:
        first, second = (train_reward(pairs, settings, None, RUNTIME, 0, cache) for _ in range(2))
    assert_close(second.backbone.state_dict(), first.backbone.state_dict())


@pytest.mark.parametrize("kind", [CachedDecoder, SharedCacheDecoder])
@pytest.mark.parametrize(
    ("name", "prompts"),
    [
        ("gpt2", [[5, 6, 7, 8, 9], [10], [11, 12, 13], [14, 15], [16, 17], [10], [10]]),
        ("decoder", [[5, 6, 7, 8, 9]] * 6 + [[5, 6]] * 3 + [[5, 6, 10]] * 3),
    ],
)
def test_batched_sampling_matches_one_row_at_a_time_with_no_cache(tiny, name, prompts, kind):
    model = load_model(transformers.AutoModelForCausalLM, tiny[name], RUNTIME)
    settings = params({"ppo.max_new_tokens": 8, "ppo.temperature": 0.7}).ppo
    ends = list(range(130))

    episodes = sample(model, prompts, ends, settings, torch.Generator().manual_seed(1), [], kind)

    draws = torch.rand(len(prompts), 8, generator=torch.Generator().manual_seed(1))
    for prompt, episode, row in zip(prompts, episodes, draws, strict=True):
        reply = []
        while len(reply) < 8 and not (reply and reply[-1] in ends):
            probabilities = (model(torch.tensor([prompt + reply])).logits[0, -1].double() / 0.7).softmax(
                dim=0
            )
            reply.append(int((probabilities.cumsum(dim=0) <= row[len(reply)]).sum()))
        assert (episode.reply, episode.finished) == (reply, reply[-1] in ends)
    assert len({len(episode.reply) for episode in episodes}) > 1


@pytest.mark.parametrize("tuned", TUNINGS)
@pytest.mark.parametrize("name", ["decoder", "gpt2"])
def test_ppo_on_a_shared_trunk_matches_three_whole_models(tiny, monkeypatch, name, tuned):
    monkeypatch.setattr("unskew.ppo.logits.ROWS", 5)
    settings = params({"ppo": GAE | {"max_new_tokens": 6}}).ppo.model_copy(update={"tuning": tuning(tuned)})
    torch.manual_seed(0)
    policy = Policy(tiny[name], settings, RUNTIME)
    policy.model.generation_config.eos_token_id = list(range(150))
    networks = Networks(policy)

    def disturb():
        for weight in (*networks.actor.parameters(), *networks.critic.parameters()):
            weight.data += 0.02 * torch.randn_like(weight) * weight.requires_grad

    disturb()
    rollout = collect(
        networks, PROMPTS, lambda _, texts: [len(t) for t in texts], torch.Generator().manual_seed(0)
    )
    disturb()
    backward(networks, rollout, range(len(PROMPTS)))
    fast = take_gradients(policy.model), take_gradients(networks.critic)

    unpack(policy.model)
    base = transformers.AutoModelForCausalLM.from_pretrained(tiny[name])
    own = dict(networks.critic["body"].named_parameters())
    total = 0
    for row, episode in enumerate(rollout.episodes):
        mask = rollout.mask[row]
        log_probs = plain_log_probs(policy.model, episode.prompt, episode.reply)
        assert_close(networks.log_probs([episode]), log_probs, **TIGHT)
        assert_close(
            networks.reference_log_probs([episode]),
            plain_log_probs(base, episode.prompt, episode.reply),
            **TIGHT,
        )
        # The whole body, with the critic's weights in place of the policy's.
        body = copy.deepcopy(policy.model.base_model)
        for layer in find_layers(body):
            vars(layer).pop("forward", None)  # with no checkpointing
        states = torch.func.functional_call(body, own, torch.tensor([episode.inputs])).last_hidden_state
        values = networks.critic["head"](states[0, len(episode.prompt) - 1 :])[:, 0]
        total += policy_loss(
            log_probs, rollout.log_probs[row][mask], rollout.advantages[row][mask], 0.2
        ).sum()
        total += 0.1 * value_loss(values, rollout.values[row][mask], rollout.returns[row][mask], 0.2).sum()
    (total / rollout.mask.sum()).backward()
    assert_close(fast, (take_gradients(policy.model), take_gradients(networks.critic)), **TIGHT)
