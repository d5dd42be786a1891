"""The policy, its frozen reference and the value model, which share their frozen layers."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from unskew.data.records import Conversation
from unskew.nn.device import autocast
from unskew.nn.distributed import SINGLE_PROCESS, Distributed
from unskew.nn.layers import SplitModel
from unskew.nn.sharding import Shards
from unskew.ppo.policy import Policy, reply_states, token_log_probs
from unskew.ppo.sampling import Episode


class Networks:
    """Each method gives one number for each token of the replies, one episode after another [tokens].

    Under GRPO the critic is empty.
    """

    def __init__(self, policy: Policy, distributed: Distributed = SINGLE_PROCESS) -> None:
        self.policy = policy
        # With LoRA the three share one frozen copy, which rollouts need whole, so sharding would only add.
        self.distributed = replace(
            distributed, shards=distributed.shards and not policy.params.tuning.lora_rank
        )
        self.split = SplitModel(policy.model, policy.params.tuning)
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
        with self._replaying(episodes), autocast(self.policy.runtime):
            return token_log_probs(self.actor, episodes, self.policy.params.temperature)

    def reference_log_probs(self, episodes: Sequence[Episode]) -> Tensor:
        with self._replaying(episodes), autocast(self.policy.runtime):
            return token_log_probs(self.reference, episodes, self.policy.params.temperature)

    def values(self, episodes: Sequence[Episode]) -> Tensor:
        with self._replaying(episodes), autocast(self.policy.runtime):
            states = reply_states(self.critic["body"], episodes)
        return self.critic["head"](states.float()).squeeze(-1)

    def _critic(self) -> nn.ModuleDict:
        model = self.policy.model
        head = nn.Linear(model.config.get_text_config().hidden_size, 1, device=model.device)
        nn.init.zeros_(head.weight)
        nn.init.zeros_(head.bias)
        body = self.split.trainable(model.base_model, own_weights=True)
        self._shard(body)
        return nn.ModuleDict({"body": body, "head": head})

    def _shard(self, trainable: nn.Module) -> Shards | None:
        return Shards(trainable) if self.distributed.shards else None

    def _replaying(self, episodes: Sequence[Episode]) -> AbstractContextManager[None]:
        device = self.policy.model.device
        frozen_states = [episode.frozen.to(device) for episode in episodes if episode.frozen is not None]
        return self.split.replaying(pad_sequence(frozen_states, batch_first=True) if frozen_states else None)
