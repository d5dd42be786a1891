import pytest
import torch
import transformers
from tiny import GAE, pair, params

from unskew.data.records import Message
from unskew.evaluation.policy.gold import right_answers
from unskew.params import Runtime
from unskew.ppo.loop import backward, collect, train_policy
from unskew.ppo.networks import Networks
from unskew.ppo.policy import Policy
from unskew.ppo.sampling import draw, prompt_ids
from unskew.progress import ConsoleReporter

PAIRS = [pair(n, "Why " * n) for n in range(1, 9)]
PROMPTS = [p.prompt for p in PAIRS]


def policy_of(model, runtime=None, **changes):
    base = GAE | {"model": model, "max_new_tokens": 4}
    return Policy(model, params({"ppo": base | changes}).ppo, runtime or Runtime())


def count_e(prompts, replies):
    return [float(reply.count("e")) for reply in replies]


def test_at_the_start_kl_is_zero_and_the_ratio_is_one(tiny):
    networks = Networks(policy_of(tiny["decoder"], temperature=0.7, ratio_clip=1e-4))
    rollout = collect(networks, PROMPTS, count_e, torch.Generator().manual_seed(0))
    assert rollout.metrics["kl"] == pytest.approx(0, abs=1e-5)
    assert backward(networks, rollout, range(8))["clipped"] == 0


def test_finished_cut_off_and_empty_replies_are_each_paid_on_their_last_token(tiny):
    policy = policy_of(tiny["decoder"], gae_lambda=1, max_new_tokens=3)
    policy.model.generation_config.eos_token_id = list(range(0, 900, 3))
    rollout = collect(
        Networks(policy), PROMPTS * 4, lambda p, _: [50.0] * len(p), torch.Generator().manual_seed(0)
    )
    assert {(len(e.reply), e.finished) for e in rollout.episodes} >= {(1, True), (3, True), (3, False)}
    for episode, returns in zip(rollout.episodes, rollout.returns, strict=True):
        paid = 10 if episode.finished else 9  # clipped to 10, less 1 for a missing end
        expected = [paid] * len(episode.reply) + [0] * (3 - len(episode.reply))
        assert returns.tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("dtype", "attention", "tuning"),
    [
        ("float32", "eager", {"layers": 2}),
        ("bfloat16", "sdpa", {"layers": None, "gradient_checkpointing": True}),
        ("bfloat16", "sdpa", {"layers": 2, "lora_rank": 8}),
    ],
)
def test_ppo_raises_the_reward_and_saves_a_stock_model(tiny, tmp_path, dtype, attention, tuning):
    settings = {"episodes": 384, "rollout_size": 64, "batch_size": 32, "epochs": 2, "learning_rate": 0.005}
    policy = policy_of(tiny["decoder"], Runtime(dtype=dtype, attention=attention), tuning=tuning, **settings)
    # A random model's tokens have nothing in common but their embeddings, so the reward is one of those axes.
    axis = 10 * policy.model.get_output_embeddings().weight[:, 0].float().clone()
    policy.text = lambda episode: episode.reply
    reporter = ConsoleReporter()
    train_policy(
        policy,
        [pair.prompt for pair in PAIRS],
        lambda _, replies: [axis[r].sum().item() for r in replies],
        0,
        reporter,
    )
    first, *_, last = reporter.curves.values()
    assert last["reward"] > first["reward"] + 1
    assert last["kl"] > 0
    policy.save(tmp_path, "")
    _, found = transformers.AutoModelForCausalLM.from_pretrained(tmp_path, output_loading_info=True)
    assert not found["missing_keys"] and not found["unexpected_keys"]


def test_a_draw_never_lands_on_an_impossible_token():
    odds = torch.zeros(700)
    odds[[3, 300, 301, 650]] = torch.tensor([0.125, 0.25, 0.125, 0.5])
    uniform = torch.tensor([0, 0.12, 0.13, 0.37, 0.38, 0.51, 1 - 2**-24])
    tokens, log_probs = draw(odds.log().expand(7, -1), uniform, 1)
    assert tokens.tolist() == [3, 3, 300, 300, 301, 650, 650]
    assert log_probs.exp().tolist() == pytest.approx(odds[tokens].tolist())


def test_a_long_conversation_loses_whole_early_turns(tiny):
    policy = policy_of(tiny["decoder"], system="Be brief.", max_prompt_tokens=40)
    turns = (Message("user", "rice " * 40), Message("assistant", "Yes."), Message("user", "Why?"))
    text = policy.tokenizer.decode(prompt_ids(policy.tokenizer, turns, policy.params))
    assert ("Be brief." in text, "Why?" in text, "rice" in text) == (True, True, False)
    assert policy.cut_prompts([turns, turns[2:]]) == [True, False]


def test_ppo_learns_the_answer_to_each_prompt(tiny):
    """Each of two prompts has its own right token. The policy starts with eight to choose from."""
    settings = {"episodes": 768, "rollout_size": 64, "batch_size": 64, "epochs": 2, "learning_rate": 0.005}
    policy = policy_of(tiny["decoder"], max_new_tokens=1, kl_weight=0, **settings)
    # A random model's state is mostly its last token's, so a common ending would hide which prompt it read.
    policy.tokenizer.chat_template = "{{ messages[0].content }}"
    digits = policy.tokenizer.convert_tokens_to_ids(list("01234567"))
    head = torch.nn.Linear(32, 900).requires_grad_(False)
    head.weight.copy_(3 * policy.model.lm_head.weight)
    head.bias.fill_(-30)[digits] = 0
    policy.model.lm_head = head
    sums = [pair(0, "1 + 2", "3"), pair(1, "What is the sum of 2 and 4?", "6")]
    reporter = ConsoleReporter()
    train_policy(
        policy,
        [pair.prompt for pair in sums],
        right_answers(sums),
        0,
        reporter,
        {"gold": right_answers(sums)},
    )
    first, *_, last = reporter.curves.values()
    assert first["gold"] < 0.3
    assert last["gold"] > 0.9
