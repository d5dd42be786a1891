"""A reward model: a backbone, a head, and the scale of its rewards."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from torch import Tensor

from unskew.data.records import Conversation
from unskew.errors import InputError
from unskew.nn.batching import by_length, pad
from unskew.nn.device import autocast
from unskew.nn.pretrained import is_decoder, load_model, load_tokenizer
from unskew.nn.storage import load_heads, read_settings, save_model
from unskew.params import CausalParams, Pooling, Runtime
from unskew.reward.encoding import Encoded, TextEncoder
from unskew.reward.heads import CausalHead, StandardHead


class RewardModel:
    """CausalRM if `causal` is given, or else the standard linear head."""

    def __init__(
        self,
        backbone: str,
        causal: CausalParams | None,
        max_length: int,
        runtime: Runtime,
        pooling: Pooling = "mean",
    ) -> None:
        self.runtime = runtime
        self.causal = causal
        self.backbone: Any = load_model(transformers.AutoModel, backbone, runtime)
        config = self.backbone.config
        if max_length > (limit := getattr(config, "max_position_embeddings", max_length)):
            raise InputError(f"max_length is {max_length}, but '{backbone}' reads at most {limit} tokens")
        self.encode = TextEncoder(load_tokenizer(backbone), max_length, is_decoder(config))
        self.pooling = "last" if self.encode.decoder else pooling
        head = CausalHead(config.hidden_size, causal) if causal else StandardHead(config.hidden_size)
        self.head = head.to(self.backbone.device)
        self.mean, self.std = 0.0, 1.0

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        settings = read_settings(folder, "reward")
        causal = CausalParams(**settings["causal"]) if settings["method"] == "causal" else None
        model = cls(str(folder), causal, settings["max_length"], runtime, settings["pooling"])
        load_heads(folder, model.head)
        model.mean, model.std = settings["mean"], settings["std"]
        return model

    def save(self, folder: Path) -> None:
        settings = {
            "method": "causal" if self.causal else "standard",
            "causal": self.causal and self.causal.model_dump(),
            "max_length": self.encode.max_length,
            "pooling": self.pooling,
            "mean": self.mean,
            "std": self.std,
        }
        save_model(folder, "reward", settings, self.backbone, self.encode.tokenizer, self.head)

    @torch.no_grad()
    def score(self, prompts: Sequence[Conversation], replies: Sequence[str]) -> list[float]:
        """Rewards in standard deviations from the mean of those on the dev split."""
        texts = [self.encode(prompt, reply) for prompt, reply in zip(prompts, replies, strict=True)]
        distinct = list(dict.fromkeys(texts))
        rewards: dict[Encoded, float] = {}
        for batch in by_length([len(text.ids) for text in distinct], self.runtime.batch_tokens):
            members = [distinct[at] for at in batch]
            states = self.pooled(self.backbone, self.inputs(members))
            rewards |= dict(zip(members, self.head(states).tolist(), strict=True))
        return [(rewards[text] - self.mean) / self.std for text in texts]

    def inputs(self, texts: Sequence[Encoded]) -> dict[str, Tensor]:
        ids, mask = pad([text.ids for text in texts], self.backbone.device)
        inputs = {"input_ids": ids, "attention_mask": mask}
        if texts[0].types is not None:
            inputs["token_type_ids"] = pad([text.types or () for text in texts], self.backbone.device)[0]
        return inputs

    def pooled(self, backbone: Any, inputs: dict[str, Tensor]) -> Tensor:
        """h [batch, hidden]: a decoder's last token, or an encoder's first or mean. Padding is left out."""
        with autocast(self.runtime):
            states = backbone(**inputs, use_cache=False).last_hidden_state.float()
        mask = inputs["attention_mask"]
        if self.pooling == "first":
            return states[:, 0]
        if self.pooling == "last":
            return states[torch.arange(len(states)), mask.sum(dim=1) - 1]
        return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
