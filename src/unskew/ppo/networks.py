"""The policy, its frozen reference and the value model, which share their frozen layers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import torch
from torch import Tensor, nn

from unskew.data.records import Conversation
from unskew.nn.device import autocast
from unskew.nn.distributed import SINGLE_PROCESS, Distributed
from unskew.nn.layers import SplitModel
from unskew.nn.pretrained import state_width
from unskew.nn.sharding import Shards
from unskew.ppo.policy import Policy
from unskew.ppo.sampling import Episode
from unskew.ppo.scoring import Batch, reply_states


class Networks:
    """Each method gives one number for each token of the replies, one episode after another [tokens].

    Under GRPO the critic is empty.
    """

    def __init__(self, policy: Policy, distributed: Distributed = SINGLE_PROCESS) -> None:
        self.policy = policy
        self.split = SplitModel(policy.model, policy.params.tuning)
        # Where the three run one copy of frozen weights, which rollouts need whole, sharding would only add.
        shared = policy.params.tuning.lora_rank or self.split.runs_frozen_layers
        self.distributed = replace(distributed, shards=distributed.shards and not shared)
        self.reference = self.split.trainable(own_weights=True).requires_grad_(False)
        self._shard(self.reference)
        self.critic = self._critic() if policy.params.estimator == "gae" else nn.ModuleDict()
        self.actor = self.split.trainable()
        self._shards = self._shard(self.actor)

    def roll_out(self, prompts: Sequence[Conversation], generator: torch.Generator) -> list[Episode]:
        """Sample replies, and keep the frozen layers' states, so that those read each token once."""

        def reply(rows: Sequence[int]) -> list[Episode]:
            torch.rand(rows[0], self.policy.params.max_new_tokens, generator=generator)  # the earlier rows'
            with self.split.recording() as states:
                episodes = self.policy.reply([prompts[row] for row in rows], generator, states)
            sent = self.distributed.size > 1
            return [
                replace(e, frozen=e.frozen.cpu()) if sent and e.frozen is not None else e for e in episodes
            ]

        if self._shards:
            self._shards.fill()
        episodes = self.distributed.map(reply, range(len(prompts)))
        if self._shards:
            self._shards.empty()
        return episodes

    def finished(self) -> SplitModel:
        if self._shards:
            self._shards.fill()
        return self.split

    def log_probs(self, episodes: Sequence[Episode]) -> Tensor:
        with self._replaying(episodes) as batch:
            return self.policy.scorer.log_probs(self.actor, batch, self.policy.params.temperature)

    def reference_log_probs(self, episodes: Sequence[Episode]) -> Tensor:
        with self._replaying(episodes) as batch:
            return self.policy.scorer.log_probs(self.reference, batch, self.policy.params.temperature)

    def values(self, episodes: Sequence[Episode]) -> Tensor:
        with self._replaying(episodes) as batch:
            states = reply_states(self.critic["body"], batch)
        return self.critic["head"](states.float()).squeeze(-1)

    def _critic(self) -> nn.ModuleDict:
        model = self.policy.model
        head = nn.Linear(state_width(model.config), 1, device=model.device)
        nn.init.zeros_(head.weight)
        nn.init.zeros_(head.bias)
        body = self.split.trainable(model.base_model, own_weights=True)
        self._shard(body)
        return nn.ModuleDict({"body": body, "head": head})

    def _shard(self, trainable: nn.Module) -> Shards | None:
        return Shards(trainable) if self.distributed.shards else None

    @contextmanager
    def _replaying(self, episodes: Sequence[Episode]) -> Iterator[Batch]:
        batch = self.policy.scorer.lay_out(episodes, self.policy.model)
        with autocast(self.policy.runtime):
            frozen = self.split.frozen(**batch.inputs) if batch.frozen is None else batch.frozen
            with self.split.replaying(frozen):
                yield batch
