"""PPO and GRPO: roll out, estimate advantages, update.

With `gae`, the KL penalty is part of each token's reward, and a value model is the baseline. With `grpo`, the
baseline is the other replies to the same prompt, and KL is a term of the loss. Both average the loss over a
batch's tokens. The GRPO paper averages within each reply first, which lets a long bad reply off lightly.
"""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unskew.data.records import Conversation
from unskew.nn.device import optimizer_for, step
from unskew.nn.distributed import Distributed
from unskew.nn.memory import release_memory
from unskew.nn.resuming import Run
from unskew.params import PPOParams
from unskew.ppo.advantages import gae, group_advantages, token_rewards, whiten
from unskew.ppo.losses import kl_loss, policy_loss, value_loss
from unskew.ppo.networks import Networks
from unskew.ppo.policy import Policy
from unskew.ppo.sampling import Episode
from unskew.progress import SILENT, Reporter

# Takes text, since the reward model's tokenizer may differ from the policy's.
Reward = Callable[[Sequence[Conversation], Sequence[str]], Sequence[float]]


@dataclass(frozen=True)
class Rollout:
    """Episodes and what was known of them when they were sampled. Tensors are [episodes, tokens]."""

    episodes: list[Episode]
    mask: Tensor
    log_probs: Tensor
    reference: Tensor
    advantages: Tensor
    metrics: dict[str, float]
    values: Tensor | None = None  # these two with a value model only
    returns: Tensor | None = None


def train_policy(
    policy: Policy,
    pool: Sequence[Conversation],
    reward: Reward,
    seed: int,
    reporter: Reporter = SILENT,
    watched: Mapping[str, Reward] | None = None,
    resume: Path | None = None,
) -> None:
    """Train in place on the pool's prompts, none twice before all have been used.

    `watched` are measures of the replies that are reported and not trained on. `resume` is a file that keeps
    the run's state; its name must change with whatever the run depends on.
    """
    params, distributed = policy.params, Distributed.join(policy.runtime)
    torch.manual_seed(seed)
    networks = Networks(policy, distributed)
    optimizer = optimizer_for((networks.actor, params.learning_rate), (networks.critic, params.learning_rate))
    run = Run(resume, optimizer, reporter, distributed=distributed)
    rows = random.Random(seed).sample(range(len(pool)), min(params.episodes, len(pool)))
    size = group_size(params)
    groups = -(-params.rollout_size // size)
    label = "GRPO" if params.estimator == "grpo" else "PPO"
    for number in run.steps(-(-params.episodes // params.rollout_size), label):
        done, end = number * params.rollout_size, min((number + 1) * params.rollout_size, params.episodes)
        prompts = [pool[rows[(number * groups + at // size) % len(rows)]] for at in range(end - done)]
        rng = random.Random(f"{seed}/{done}")
        rollout = collect(networks, prompts, reward, torch.Generator().manual_seed(rng.getrandbits(63)))
        measured = {
            name: fmean(_scores(networks, measure, prompts, rollout.episodes))
            for name, measure in (watched or {}).items()
        }
        run.log(end, rollout.metrics | measured | update(networks, optimizer, rollout, rng))
    split = networks.finished()
    del networks, optimizer, run  # unpacking the frozen layers needs their memory
    policy.model = split.finish()


def group_size(params: PPOParams) -> int:
    """How many episodes in a row have the same prompt."""
    return params.group_size if params.estimator == "grpo" else 1


@torch.no_grad()
def collect(
    networks: Networks, prompts: Sequence[Conversation], reward: Reward, generator: torch.Generator
) -> Rollout:
    params = networks.policy.params
    episodes = networks.roll_out(prompts, generator)
    release_memory()
    reference = _per_token(networks, networks.reference_log_probs, episodes)
    log_probs = _sampled_log_probs(networks, episodes)
    lengths = log_probs.new_tensor([len(episode.reply) for episode in episodes])
    mask = torch.arange(log_probs.shape[1], device=log_probs.device) < lengths[:, None]
    scores = log_probs.new_tensor(_scores(networks, reward, prompts, episodes))
    cut_off = log_probs.new_tensor([not episode.finished for episode in episodes])
    final = scores.clamp(-params.reward_clip, params.reward_clip) - params.missing_eos_penalty * cut_off
    metrics = {
        "reward": scores.mean().item(),
        "kl": (log_probs - reference).sum(dim=1).mean().item(),
        "length": lengths.mean().item(),
        "finished": 1 - cut_off.mean().item(),
        "cut_prompts": fmean(networks.policy.cut_prompts(prompts)),
        "entropy": -log_probs[mask].mean().item(),
    }
    if params.estimator == "grpo":
        metrics["tied_groups"] = fmean(bool((g == g[0]).all()) for g in final.split(params.group_size))
        advantages = group_advantages(final, params.group_size)[:, None] * mask
        return Rollout(episodes, mask, log_probs, reference, advantages, metrics)
    values = _per_token(networks, networks.values, episodes)
    rewards = token_rewards(log_probs, reference, final, mask, params.kl_weight)
    targets = gae(rewards, values, mask, params.gamma, params.gae_lambda)
    advantages = whiten(targets.advantages, mask)
    return Rollout(episodes, mask, log_probs, reference, advantages, metrics, values, targets.returns)


def update(
    networks: Networks, optimizer: torch.optim.Optimizer, rollout: Rollout, rng: random.Random
) -> dict[str, float]:
    """A group stays together in the shuffle, so that its replies are weighed against each other."""
    params, steps = networks.policy.params, []
    rows, size = range(len(rollout.episodes)), group_size(params)
    groups = [rows[start : start + size] for start in rows[::size]]
    for _ in range(params.epochs):
        order = [row for group in rng.sample(groups, len(groups)) for row in group]
        for start in range(0, len(order), params.batch_size):
            release_memory()
            steps.append(backward(networks, rollout, order[start : start + params.batch_size]))
            networks.distributed.sum_gradients(optimizer)
            step(optimizer)
    return {name: fmean(metrics[name] for metrics in steps) for name in steps[0]}


def backward(networks: Networks, rollout: Rollout, rows: Sequence[int]) -> dict[str, float]:
    """Gather this process's share of the gradient of the mean loss over these episodes' tokens."""
    params, mine = networks.policy.params, networks.distributed.share(rows)
    tokens = int(rollout.mask[list(rows)].sum())
    totals: Counter[str] = Counter()
    batches = networks.policy.scorer.passes([rollout.episodes[row] for row in mine])
    for part, counts in networks.distributed.in_step(
        [[mine[at] for at in batch] for batch in batches], [rows[0]]
    ):
        episodes, mask, share = [rollout.episodes[row] for row in part], rollout.mask[part], counts / tokens
        log_probs, old_log_probs = networks.log_probs(episodes), rollout.log_probs[part][mask]
        acting = policy_loss(
            log_probs, old_log_probs, rollout.advantages[part][mask], params.ratio_clip
        ).sum()
        clipped = ((log_probs.detach() - old_log_probs).exp() - 1).abs() > params.ratio_clip
        totals.update({"policy_loss": acting.item() * share, "clipped": int(clipped.sum()) * share})
        if rollout.values is None or rollout.returns is None:
            kl = kl_loss(log_probs, rollout.reference[part][mask]).sum()
            ((acting + params.kl_weight * kl) * share).backward()
            continue
        # One backward pass each, so that the two networks' activations are never in memory together.
        (acting * share).backward()
        old_values, returns = rollout.values[part][mask], rollout.returns[part][mask]
        valuing = value_loss(networks.values(episodes), old_values, returns, params.value_clip).sum()
        (params.value_weight * valuing * share).backward()
        totals.update({"value_loss": valuing.item() * share})
    return networks.distributed.total(totals)


def _sampled_log_probs(networks: Networks, episodes: Sequence[Episode]) -> Tensor:
    """The sampler's own, except in bfloat16, where its rounding is not the training pass's."""
    known = [episode.log_probs for episode in episodes if episode.log_probs is not None]
    if networks.policy.runtime.dtype != "float32":
        return _per_token(networks, networks.log_probs, episodes)
    return pad_sequence(known, batch_first=True).to(networks.policy.model.device)


def _scores(
    networks: Networks, reward: Reward, prompts: Sequence[Conversation], episodes: Sequence[Episode]
) -> list[float]:
    return networks.distributed.map(
        lambda rows: reward(
            [prompts[at] for at in rows], [networks.policy.text(episodes[at]) for at in rows]
        ),
        range(len(prompts)),
    )


def _per_token(
    networks: Networks, measure: Callable[[Sequence[Episode]], Tensor], episodes: Sequence[Episode]
) -> Tensor:
    def measured(some: Sequence[Episode]) -> list[Tensor]:
        rows: dict[int, Tensor] = {}
        batches = networks.policy.scorer.passes(some)
        for batch, _ in networks.distributed.in_step(batches, batches[-1]):
            members = [some[at] for at in batch]
            rows |= zip(batch, measure(members).cpu().split([len(e.reply) for e in members]), strict=True)
        return [rows[at] for at in range(len(some))]

    return pad_sequence(networks.distributed.map(measured, episodes), batch_first=True).to(
        networks.policy.model.device
    )
