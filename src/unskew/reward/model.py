"""A reward model: a backbone, a head, and the scale of its rewards."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any, Self

import torch
import transformers
from torch import Tensor

from unskew.data.records import Conversation
from unskew.errors import InputError
from unskew.nn.batching import by_length, pad
from unskew.nn.device import autocast
from unskew.nn.pretrained import is_decoder, load_model, load_tokenizer
from unskew.nn.storage import POOLER, load_heads, read_settings, save_model
from unskew.params import HeadParams, Pooling, Runtime
from unskew.reward.encoding import WHOLE, Reading, TextEncoder
from unskew.reward.heads import HEADS, StandardHead, build_head, head_name
from unskew.reward.pooler import Pooler
from unskew.reward.windows import Encoded, Windows


class RewardModel:
    """The type of `head` chooses the method."""

    def __init__(
        self,
        backbone: str,
        head: HeadParams,
        max_length: int,
        runtime: Runtime,
        pooling: Pooling = "mean",
        segments: bool = True,
        reading: Reading = WHOLE,
        pooler: Pooler | None = None,
    ) -> None:
        self.runtime = runtime
        self.head_params = head
        self.backbone: Any = load_model(transformers.AutoModel, backbone, runtime)
        config = self.backbone.config
        if max_length > (limit := getattr(config, "max_position_embeddings", max_length)):
            raise InputError(f"max_length is {max_length}, but '{backbone}' reads at most {limit} tokens")
        self.encode = TextEncoder(load_tokenizer(backbone), max_length, is_decoder(config), segments, reading)
        self.pooling = "last" if self.encode.decoder else pooling
        self.pooler = (pooler or Pooler()).to(self.backbone.device).requires_grad_()
        self.head = build_head(self.pooler.width(config.hidden_size), head).to(self.backbone.device)
        self.mean, self.std = 0.0, 1.0
        self.started = False  # from another reward model, head included

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        settings = read_settings(folder, "reward")
        name = settings["method"]
        head = HEADS[name][0](**settings[name]) if name != "standard" else None
        model = cls(
            str(folder),
            head,
            settings["max_length"],
            runtime,
            settings["pooling"],
            settings.get("segments", True),
            Reading(**settings.get("reading", {"whole": False})),
            Pooler.build(settings.get("pooler", {})),
        )
        load_heads(folder, model.head)
        if model.pooler.state_dict():
            load_heads(folder, model.pooler, POOLER)
        model.started = settings.get("started", False)
        model.mean, model.std = settings["mean"], settings["std"]
        return model

    def save(self, folder: Path) -> None:
        name = head_name(self.head_params)
        settings = {
            "method": name,
            name: self.head_params and self.head_params.model_dump(),
            "max_length": self.encode.max_length,
            "pooling": self.pooling,
            "segments": self.encode.segments,
            "reading": asdict(self.encode.reading),
            "pooler": self.pooler.layout,
            "started": self.started,
            "mean": self.mean,
            "std": self.std,
        }
        save_model(folder, "reward", settings, self.backbone, self.encode.tokenizer, self.head, self.pooler)

    def score(self, prompts: Sequence[Conversation], replies: Sequence[str]) -> list[float]:
        """Rewards in standard deviations from the mean of those on the dev split."""
        return [(reward - self.mean) / self.std for reward in self.logits(prompts, replies)]

    @torch.no_grad()
    def logits(self, prompts: Sequence[Conversation], replies: Sequence[str]) -> list[float]:
        """Rewards on the head's own scale, which is the one that the losses see."""
        if not prompts and not replies:
            return []
        states, rows = self._distinct_states(prompts, replies)
        return self.head(states)[rows].tolist()

    def cut_prompts(self, prompts: Sequence[Conversation], replies: Sequence[str]) -> list[bool]:
        """Whether each prompt loses its start beside its reply."""
        return [self.encode.cuts_prompt(*one) for one in zip(prompts, replies, strict=True)]

    @torch.no_grad()
    def calibrate(self, prompts: Sequence[Conversation], replies: Sequence[str]) -> list[float]:
        """Give the rewards of these texts a mean of 0 and a deviation of 1, and return them.

        A stock decoder has no bias to hold a mean, so there a linear head's own weights take it up.
        That moves a few ranks, so a model that must stay close to its start is spared it.
        """
        states, rows = self._distinct_states(prompts, replies)
        centred = False
        if isinstance(self.head, StandardHead) and (centred := self.encode.decoder and not self.started):
            self.head.centre(states[rows])
        rewards = self.head(states)[rows].tolist()
        self.mean, self.std = 0.0 if centred else fmean(rewards), pstdev(rewards) or 1.0
        return [(reward - self.mean) / self.std for reward in rewards]

    def _distinct_states(
        self, prompts: Sequence[Conversation], replies: Sequence[str]
    ) -> tuple[Tensor, list[int]]:
        """h of each distinct text, and each text's row in it. Equal texts then get exactly equal rewards."""
        rows: dict[Windows, int] = {}
        places = [rows.setdefault(self.encode(*one), len(rows)) for one in zip(prompts, replies, strict=True)]
        return self.states(list(rows)), places

    @torch.no_grad()
    def states(self, texts: Sequence[Windows]) -> Tensor:
        """h [texts, width]."""
        windows = [window for text in texts for window in text]
        return self.pooler(self.window_states(windows), [len(text) for text in texts])

    @torch.no_grad()
    def window_states(self, texts: Sequence[Encoded]) -> Tensor:
        """[windows, hidden]."""
        batches = by_length([len(text.ids) for text in texts], self.runtime.batch_tokens)
        parts = [self.pooled(self.backbone, self.inputs([texts[at] for at in batch])) for batch in batches]
        return torch.cat(parts)[torch.tensor([at for batch in batches for at in batch]).argsort()]

    def inputs(self, texts: Sequence[Encoded]) -> dict[str, Tensor]:
        ids, mask = pad([text.ids for text in texts], self.backbone.device)
        inputs = {"input_ids": ids, "attention_mask": mask}
        if texts[0].types is not None:
            inputs["token_type_ids"] = pad([text.types or () for text in texts], self.backbone.device)[0]
        return inputs

    def token_states(self, backbone: Any, inputs: dict[str, Tensor]) -> list[Tensor]:
        """Each text's [tokens, hidden], without its padding."""
        with autocast(self.runtime):
            states = backbone(**inputs, use_cache=False).last_hidden_state.float()
        lengths = inputs["attention_mask"].sum(dim=1).tolist()
        return [row[:length] for row, length in zip(states, lengths, strict=True)]

    def pool(self, texts: Sequence[Tensor]) -> Tensor:
        """[windows, hidden]: a decoder's last token, or an encoder's first or mean."""
        if self.pooling == "mean":
            return torch.stack([states.mean(dim=0) for states in texts])
        return torch.stack([states[0 if self.pooling == "first" else -1] for states in texts])

    def pooled(self, backbone: Any, inputs: dict[str, Tensor]) -> Tensor:
        return self.pool(self.token_states(backbone, inputs))
