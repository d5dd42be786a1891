"""A causal language model that replies to prompts and scores replies."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import torch
import transformers
from torch import Tensor

from unskew.data.records import Conversation
from unskew.errors import InputError
from unskew.nn.device import autocast
from unskew.nn.hub import model_folder
from unskew.nn.layers import pack_where_exact
from unskew.nn.pretrained import is_decoder, load_config, load_model, load_tokenizer
from unskew.nn.storage import MANIFEST, format_version, read_settings, save_model
from unskew.params import PPOParams, Runtime
from unskew.ppo.fast_paths import choose_paths
from unskew.ppo.sampling import Episode, is_cut, prompt_ids, sample
from unskew.progress import SILENT, Reporter


class Policy:
    def __init__(self, name: str, params: PPOParams, runtime: Runtime) -> None:
        require_language_model(name)
        self.runtime = runtime
        self.tokenizer = load_tokenizer(name)
        self.model: Any = load_model(transformers.AutoModelForCausalLM, name, runtime)
        self.params = _within_positions(params, self.model)
        longest = self.params.max_prompt_tokens + params.max_new_tokens
        self.decoder, self.scorer = choose_paths(self.model, longest, runtime.batch_tokens)
        self._busy = Lock()  # sampling swaps the model's attention function

    def pack(self) -> None:
        """Makes sampling faster on a CPU, for a policy that will not be trained."""
        pack_where_exact(self.model, self.model)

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
        with self._busy, autocast(self.runtime):
            return sample(
                self.model,
                ids,
                end_tokens(self.tokenizer, self.model.generation_config),
                self.params,
                generator,
                [] if frozen_states is None else frozen_states,
                self.decoder,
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

    def cut_prompts(self, prompts: Sequence[Conversation]) -> list[bool]:
        """Whether each prompt loses its start, to `max_prompt_tokens` or to the model's own limit."""
        return [is_cut(self.tokenizer, prompt, self.params) for prompt in prompts]

    @torch.no_grad()
    def reply_log_probs(self, episodes: Sequence[Episode]) -> list[float]:
        """The log-probability of each whole reply."""
        totals: dict[int, float] = {}
        for batch in self.scorer.passes(episodes):
            members = [episodes[at] for at in batch]
            with self._busy, autocast(self.runtime):
                tokens = self.scorer.log_probs(
                    self.model, self.scorer.lay_out(members, self.model), self.params.temperature
                )
            parts = tokens.split([len(episode.reply) for episode in members])
            totals |= {at: part.sum().item() for at, part in zip(batch, parts, strict=True)}
        return [totals[at] for at in range(len(episodes))]


def require_language_model(name: str) -> None:
    """With tied embeddings, a reward model would load as one without complaint."""
    if (model_folder(name) / MANIFEST).is_file():
        read_settings(model_folder(name), "policy")
    config = load_config(name)
    kinds = config.architectures or []
    if (
        type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        or not is_decoder(config)
        or any(kind.endswith("Classification") for kind in kinds)
    ):
        raise InputError(f"model '{name}' is not a causal language model")


def _within_positions(params: PPOParams, model: Any) -> PPOParams:
    """A prompt gets no more tokens than the model has positions for, beside a whole reply."""
    limit = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 0
    if limit <= 0:  # it has no limit
        return params
    if limit <= params.max_new_tokens:
        raise InputError(
            f"ppo.max_new_tokens is {params.max_new_tokens}, but '{model.name_or_path}' reads at most "
            f"{limit} tokens, the prompt's included"
        )
    room = min(params.max_prompt_tokens, limit - params.max_new_tokens)
    return params.model_copy(update={"max_prompt_tokens": room})


def stored_params(folder: Path) -> PPOParams:
    """Those that a saved policy was trained with."""
    settings = read_settings(folder, "policy")["ppo"]
    if format_version(folder) == 1:
        settings["batch_size"] = settings.pop("step_size")
    return PPOParams(**settings)


def end_tokens(tokenizer: Any, generation: Any) -> list[int]:
    listed = generation.eos_token_id
    return sorted({tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])} - {None})
