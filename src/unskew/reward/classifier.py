"""A reward model that was trained elsewhere: a Hugging Face sequence classifier."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch
import transformers

from unskew.data.records import Conversation
from unskew.errors import InputError
from unskew.nn.batching import by_length, pad
from unskew.nn.hub import TRAINER_SETTINGS, model_folder
from unskew.nn.pretrained import load_model, load_tokenizer
from unskew.nn.templates import joined_template
from unskew.params import Runtime
from unskew.reward.encoding import Reading, TextEncoder
from unskew.reward.windows import Encoded

MAX_LENGTH = 2048


class Classifier:
    """With two labels, the reward is the second one's log-odds. A long reply gets the mean of its windows."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self._runtime = runtime
        self.stock: Any = load_model(transformers.AutoModelForSequenceClassification, name, runtime)
        self.backbone, config = self.stock.base_model, self.stock.config
        if config.num_labels > 2:
            raise InputError(f"model '{name}' has {config.num_labels} labels; a reward model has one or two")
        self.encode = classifier_encoder(name, self.stock)

    def score(self, prompts: Sequence[Conversation], replies: Sequence[str]) -> list[float]:
        texts = [self.encode(prompt, reply) for prompt, reply in zip(prompts, replies, strict=True)]
        rewards = self._rewards(list(dict.fromkeys(window for text in texts for window in text)))
        return [fmean(rewards[window] for window in text) for text in texts]

    def cut_prompts(self, prompts: Sequence[Conversation], replies: Sequence[str]) -> list[bool]:
        """Whether each prompt loses its start beside its reply."""
        return [self.encode.cuts_prompt(*one) for one in zip(prompts, replies, strict=True)]

    @torch.inference_mode()
    def _rewards(self, windows: Sequence[Encoded]) -> dict[Encoded, float]:
        # A decoder finds its last token by a padding id that many leave unset, so it reads each text alone.
        budget = 1 if self.encode.decoder else self._runtime.batch_tokens
        rewards: dict[Encoded, float] = {}
        for batch in by_length([len(window.ids) for window in windows], budget):
            members = [windows[at] for at in batch]
            ids, mask = pad([window.ids for window in members], self.stock.device)
            inputs = {"input_ids": ids, "attention_mask": mask}
            if self.encode.segments:
                inputs["token_type_ids"] = pad([window.types or () for window in members], ids.device)[0]
            logits = self.stock(**inputs).logits.float()
            rewards |= zip(members, (logits[:, -1] - logits[:, :-1].sum(dim=1)).tolist(), strict=True)
        return rewards


def classifier_encoder(name: str, stock: Any) -> TextEncoder:
    """How the classifier reads a text. `stock` needs no weights."""
    tokenizer = load_tokenizer(name)
    if not tokenizer.chat_template and tokenizer.eos_token and _trained_by_trl(name):
        tokenizer.chat_template = joined_template(tokenizer)
    decoder = hasattr(stock, "score")
    reading = Reading(
        templated=bool(tokenizer.chat_template),
        padding_id=getattr(stock.config.get_text_config(), "pad_token_id", None) if decoder else None,
    )
    max_length = min(tokenizer.model_max_length, _positions(stock.base_model), MAX_LENGTH)
    return TextEncoder(tokenizer, max_length, decoder, reading=reading)


def _trained_by_trl(name: str) -> bool:
    """The file is a pickle, so it is searched and never loaded."""
    file = model_folder(name) / TRAINER_SETTINGS
    return file.is_file() and b"RewardConfig" in file.read_bytes()


def _positions(backbone: Any) -> int:
    """RoBERTa and its kin count them from after the padding id."""
    table = getattr(getattr(backbone, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    limit = getattr(backbone.config, "max_position_embeddings", MAX_LENGTH)
    return limit if padding is None else limit - padding - 1
