"""Group-relative advantages, from the formulas to the loop."""

import math

import pytest
import torch
import transformers
from tiny import GAE, pair, params
from torch.testing import assert_close

from unskew.nn.linear import unpack
from unskew.params import Runtime
from unskew.ppo.advantages import group_advantages
from unskew.ppo.loop import backward, collect, train_policy
from unskew.ppo.losses import kl_loss
from unskew.ppo.networks import Networks
from unskew.ppo.policy import Policy
from unskew.progress import ConsoleReporter

PROMPTS = [pair(n, "Why " * n).prompt for n in range(1, 9)]


def policy_of(tiny, **changes):
    settings = GAE | {"estimator": "grpo", "group_size": 4, "max_new_tokens": 4} | changes
    return Policy(tiny["decoder"], params({"ppo": settings}).ppo, Runtime(device="cpu", batch_tokens=64))


def test_advantages_are_relative_to_the_group_and_a_tie_has_none():
    scores = torch.tensor([1.0, 2, 3, 110, 130, 120, 7, 7, 7, 5])  # deviations of 1, 10 and 0
    assert group_advantages(scores, 3).tolist() == pytest.approx([-1, 0, 1, -1, 1, 0, 0, 0, 0, 0], abs=2e-4)


def test_the_kl_term():
    log_probs, reference = torch.tensor([[0.5, 0.25, 0.5], [0.25, 0.5, 0.5]]).log()
    assert kl_loss(log_probs, reference).tolist() == pytest.approx([math.log(2) - 0.5, 1 - math.log(2), 0])


def test_the_gradient_is_that_of_the_plain_objective_on_whole_models(tiny):
    policy = policy_of(tiny, temperature=0.7, kl_weight=0.3, missing_eos_penalty=0)
    policy.model.generation_config.eos_token_id = list(range(200))
    networks = Networks(policy)
    trained = [weight for weight in policy.model.parameters() if weight.requires_grad]
    torch.manual_seed(0)
    for weight in trained:
        weight.data += 0.02 * torch.randn_like(weight)
    scores = torch.tensor([[0.0, 1, 2, 5], [9, 8, 8, 3]])
    prompts, generator = [PROMPTS[0]] * 4 + [PROMPTS[5]] * 4, torch.Generator().manual_seed(0)
    rollout = collect(networks, prompts, lambda *_: scores.flatten().tolist(), generator)
    backward(networks, rollout, range(8))
    assert not list(networks.critic.parameters())

    unpack(policy.model)
    base, total = transformers.AutoModelForCausalLM.from_pretrained(tiny["decoder"]), 0
    advantages = (scores - scores.mean(dim=1, keepdim=True)) / (scores.std(dim=1, keepdim=True) + 1e-4)
    for episode, advantage in zip(rollout.episodes, advantages.flatten(), strict=True):
        ours, theirs = (
            (model(torch.tensor([episode.inputs])).logits[0, len(episode.prompt) - 1 :] / 0.7).log_softmax(1)[
                range(len(episode.reply)), episode.reply
            ]
            for model in (policy.model, base)
        )
        total += (-advantage * ours + 0.3 * ((theirs - ours).exp() - (theirs - ours) - 1)).sum()
    expected = torch.autograd.grad(total / rollout.mask.sum(), trained)
    assert_close(tuple(weight.grad for weight in trained), expected, atol=2e-5, rtol=1e-4)


def test_grpo_raises_a_reward_that_is_mostly_the_prompts_and_visits_each_prompt_once(tiny):
    policy = policy_of(tiny, episodes=256, rollout_size=32, batch_size=32, epochs=1, learning_rate=0.005)
    axis = 3 * policy.model.get_output_embeddings().weight[:, 0].clone()
    policy.text = lambda episode: episode.reply
    asked = []

    def reward(prompts, replies):
        asked.append([PROMPTS.index(prompt) for prompt in prompts])
        return [at - 4 + axis[reply].sum().item() for at, reply in zip(asked[-1], replies, strict=True)]

    train_policy(policy, PROMPTS, reward, 0, reporter := ConsoleReporter())
    first, *_, last = reporter.curves.values()
    assert last["reward"] > first["reward"] + 0.3
    assert all(sorted(rows[::4]) == list(range(8)) and rows[::4] == rows[3::4] for rows in asked)


def test_groups_are_the_replies_to_repeated_prompts_whatever_the_batch(tiny):
    policy = policy_of(tiny, rollout_size=8)
    groups = policy.sample_groups(PROMPTS[:5], 3, torch.Generator().manual_seed(0))
    alone = torch.Generator().manual_seed(0)
    assert [[e.reply for e in group] for group in groups] == [
        [policy.reply([prompt], alone)[0].reply for _ in range(3)] for prompt in PROMPTS[:5]
    ]
