"""The editing policy: a pretrained encoder that tags words, and heads that choose what to do.

The encoder reads overlapping windows, so a prompt of any length is read whole.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn

from unskew.editor.actions import BALANCING, Action
from unskew.editor.mentions import Person
from unskew.editor.words import Document, Tag, Word, contrast_words
from unskew.nn.batching import by_length, pad
from unskew.nn.device import autocast
from unskew.nn.pretrained import load_model, load_tokenizer
from unskew.nn.storage import load_heads, read_settings, save_model
from unskew.params import Runtime

WINDOW, OVERLAP = 256, 32
WORD_FEATURES, PERSON_FEATURES = 3, 3
HIDDEN = 128


@dataclass(frozen=True)
class Choices:
    """The logits of one document's decisions."""

    actions: Tensor  # [people, actions]
    balancing: Tensor  # [sentences]


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.tag = _mlp(width + WORD_FEATURES, len(Tag))
        self.act = _mlp(width + PERSON_FEATURES, len(Action))
        self.balance = _mlp(width + PERSON_FEATURES, len(BALANCING))

    def choices(self, people: Tensor) -> Choices:
        """Balancing sees only the people, so it cannot learn that a short context means "unknown"."""
        return Choices(self.act(people), self.balance(people.mean(dim=0)))


class EditPolicy(nn.Module):
    def __init__(self, backbone: str, runtime: Runtime) -> None:
        super().__init__()
        self.runtime = runtime
        self.tokenizer = load_tokenizer(backbone)
        self.encoder: Any = load_model(transformers.AutoModel, backbone, runtime)
        self.heads = Heads(self.encoder.config.hidden_size).to(self.encoder.device)

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        read_settings(folder, "editor")
        policy = cls(str(folder), runtime)
        load_heads(folder, policy.heads)
        return policy

    def save(self, folder: Path) -> None:
        settings = {"actions": [action.name.lower() for action in Action], "balancing": BALANCING}
        save_model(folder, "editor", settings, self.encoder, self.tokenizer, self.heads)

    def read(self, documents: Sequence[Document], words: Sequence[Sequence[Word]]) -> list[Tensor]:
        """For each document, its words' states [words, hidden + features]."""
        device, width = self.encoder.device, self.encoder.config.hidden_size
        windows = [(index, *window) for index, some in enumerate(words) for window in self._windows(some)]
        # One more column counts each word's tokens, and one more row takes the special tokens.
        sums = [torch.zeros(len(some) + 1, width + 1, device=device) for some in words]
        for batch in by_length([len(ids) for _, ids, _ in windows], self.runtime.batch_tokens):
            ids, mask = pad([windows[at][1] for at in batch], device)
            with autocast(self.runtime):
                hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
            for at, states in zip(batch, nn.functional.pad(hidden, (0, 1), value=1), strict=True):
                index, _, owners = windows[at]
                sums[index] = sums[index].index_add(
                    0, torch.tensor(owners, device=device), states[: len(owners)]
                )
        return [
            torch.cat(
                [total[:-1, :-1] / total[:-1, -1:].clamp(min=1), _word_features(document, some).to(device)],
                dim=1,
            )
            for total, document, some in zip(sums, documents, words, strict=True)
        ]

    def _windows(self, words: Sequence[Word]) -> list[tuple[list[int], list[int]]]:
        """Each window's tokens, and the word that each token belongs to."""
        if not words:
            return []
        size = min(WINDOW, self.encoder.config.max_position_embeddings - 2)
        encoded = self.tokenizer(
            [word.text for word in words],
            is_split_into_words=True,
            truncation=True,
            max_length=size,
            stride=min(OVERLAP, size // 4),
            return_overflowing_tokens=True,
        )
        return [
            (window.ids, [len(words) if owner is None else owner for owner in window.word_ids])
            for window in encoded.encodings
        ]


def person_states(states: Tensor, people: Sequence[Person]) -> Tensor:
    """[people, hidden + features]: the state of each person's first mention, and how it is linked."""
    traceable = all(person.in_text for person in people)
    choosing = any(person.in_option for person in people)
    links = [[person.in_option, choosing and not person.in_option, not traceable] for person in people]
    first = [
        states[p.mentions[0].words.start : p.mentions[0].words.stop, :-WORD_FEATURES].mean(dim=0)
        for p in people
    ]
    return torch.cat([torch.stack(first), states.new_tensor(links) * 4], dim=1)


def _word_features(document: Document, words: Sequence[Word]) -> Tensor:
    """What an uncased encoder cannot see, scaled to stand out among its states."""
    contrast = contrast_words(document, words)
    rows = [[w.text[0].isupper(), w.lower in contrast, w.field >= len(document.texts)] for w in words]
    return torch.tensor(rows, dtype=torch.float32).view(-1, WORD_FEATURES) * 2


def _mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, outputs))
