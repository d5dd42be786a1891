"""The policy, its frozen reference and the value model, as three tops on one trunk."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from unskew.data.records import Conversation
from unskew.nn.device import autocast
from unskew.nn.layers import SplitModel
from unskew.ppo.policy import Policy, reply_states, token_log_probs
from unskew.ppo.sampling import Episode


class Networks:
    """Each method gives one number for each token of the replies, one episode after another [tokens]."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.split = SplitModel(policy.model, policy.params.tuning)
        self.actor = self.split.top()
        self.reference = self.split.top(own_weights=True).requires_grad_(False)
        head = nn.Linear(policy.model.config.hidden_size, 1, device=policy.model.device)
        nn.init.zeros_(head.weight)
        nn.init.zeros_(head.bias)
        self.critic = nn.ModuleDict(
            {"body": self.split.top(policy.model.base_model, own_weights=True), "head": head}
        )

    def roll_out(self, prompts: Sequence[Conversation], generator: torch.Generator) -> list[Episode]:
        """Sample replies, keeping the trunk's states, so that it never runs on these tokens again."""
        with self.split.recording() as states:
            return self.policy.reply(prompts, generator, states)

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

    def _replaying(self, episodes: Sequence[Episode]) -> AbstractContextManager[None]:
        trunks = [episode.trunk for episode in episodes if episode.trunk is not None]
        return self.split.replaying(pad_sequence(trunks, batch_first=True) if trunks else None)
