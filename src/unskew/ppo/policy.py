"""A causal language model that replies to prompts and scores replies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from unskew.data.records import Conversation
from unskew.nn.batching import by_length, pad
from unskew.nn.device import autocast
from unskew.nn.pretrained import load_model, load_tokenizer
from unskew.nn.storage import format_version, read_settings, save_model
from unskew.params import PPOParams, Runtime
from unskew.ppo.logits import chosen_log_probs
from unskew.ppo.sampling import Episode, prompt_ids, sample
from unskew.progress import SILENT, Reporter


class Policy:
    def __init__(self, name: str, params: PPOParams, runtime: Runtime) -> None:
        self.params = params
        self.runtime = runtime
        self.tokenizer = load_tokenizer(name)
        self.model: Any = load_model(transformers.AutoModelForCausalLM, name, runtime)

    def save(self, folder: Path, reward_digest: str) -> None:
        settings = {"ppo": self.params.model_dump(), "reward_digest": reward_digest}
        save_model(folder, "policy", settings, self.model, self.tokenizer)

    def reply(
        self,
        prompts: Sequence[Conversation],
        generator: torch.Generator,
        frozen_states: list[Tensor] | None = None,
    ) -> list[Episode]:
        known = {
            prompt: prompt_ids(self.tokenizer, prompt, self.params) for prompt in set(map(tuple, prompts))
        }
        ids = [known[tuple(prompt)] for prompt in prompts]
        with autocast(self.runtime):
            return sample(
                self.model,
                ids,
                end_tokens(self.tokenizer, self.model.generation_config),
                self.params,
                generator,
                [] if frozen_states is None else frozen_states,
            )

    def sample_groups(
        self,
        prompts: Sequence[Conversation],
        count: int,
        generator: torch.Generator,
        reporter: Reporter = SILENT,
    ) -> list[list[Episode]]:
        """`count` replies to each prompt, about `rollout_size` at a time. `text` gives a reply's words."""
        size = max(1, self.params.rollout_size // count)
        episodes: list[Episode] = []
        for start in reporter.track(range(0, len(prompts), size), "sampling replies"):
            episodes += self.reply(
                [p for p in prompts[start : start + size] for _ in range(count)], generator
            )
        return [episodes[start : start + count] for start in range(0, len(episodes), count)]

    def text(self, episode: Episode) -> str:
        return self.tokenizer.decode(episode.reply, skip_special_tokens=True).strip()

    def batches(self, episodes: Sequence[Episode]) -> list[list[int]]:
        """The episodes' indices, in passes that fit `runtime.batch_tokens`."""
        return by_length([len(episode.inputs) for episode in episodes], self.runtime.batch_tokens)

    @torch.no_grad()
    def reply_log_probs(self, episodes: Sequence[Episode]) -> list[float]:
        """The log-probability of each whole reply."""
        totals: dict[int, float] = {}
        for batch in self.batches(episodes):
            members = [episodes[at] for at in batch]
            with autocast(self.runtime):
                tokens = token_log_probs(self.model, members, self.params.temperature)
            parts = tokens.split([len(episode.reply) for episode in members])
            totals |= {at: part.sum().item() for at, part in zip(batch, parts, strict=True)}
        return [totals[at] for at in range(len(episodes))]


def stored_params(folder: Path) -> PPOParams:
    """Those that a saved policy was trained with."""
    settings = read_settings(folder, "policy")["ppo"]
    if format_version(folder) == 1:
        settings["batch_size"] = settings.pop("step_size")
    return PPOParams(**settings)


def end_tokens(tokenizer: Any, generation: Any) -> list[int]:
    listed = generation.eos_token_id
    return sorted({tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])} - {None})


def reply_states(backbone: Any, episodes: Sequence[Episode]) -> Tensor:
    """The final states that predict the replies' tokens, one episode after another [tokens, hidden]."""
    ids, mask = pad([episode.inputs for episode in episodes], backbone.device)
    states = backbone(input_ids=ids, attention_mask=mask, use_cache=False).last_hidden_state
    first = torch.tensor([len(episode.prompt) - 1 for episode in episodes], device=ids.device)
    return states[mask & (torch.arange(ids.shape[1], device=ids.device) >= first[:, None])]


def token_log_probs(model: Any, episodes: Sequence[Episode], temperature: float) -> Tensor:
    """log π of the replies' tokens [tokens]. No logits are computed for a prompt."""
    states = reply_states(model.base_model, episodes)
    tokens = torch.tensor([token for episode in episodes for token in episode.reply], device=states.device)
    cap = getattr(model.config, "final_logit_softcapping", None)
    return chosen_log_probs(model.get_output_embeddings(), states, tokens, temperature, cap)
