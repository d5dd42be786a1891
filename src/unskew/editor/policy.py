"""The editing policy: a pretrained encoder that tags words, and heads that choose what to do.

The encoder reads overlapping windows, so a prompt of any length is read whole.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn

from unskew.editor.actions import BALANCING
from unskew.editor.heads import WORD_FEATURES, Heads
from unskew.editor.options import WORDINGS
from unskew.editor.proposals import Proposer
from unskew.editor.terms import NO_TERMS, Terms
from unskew.editor.words import Document, Word, contrast_words
from unskew.nn.batching import by_length, pad
from unskew.nn.device import autocast
from unskew.nn.pretrained import load_model, load_tokenizer
from unskew.nn.storage import load_heads, read_settings, save_model
from unskew.params import EDIT_ACTIONS, EditAction, Runtime

WINDOW, OVERLAP = 256, 32


class EditPolicy(nn.Module):
    def __init__(self, backbone: str, proposer: str, runtime: Runtime) -> None:
        super().__init__()
        self.runtime = runtime
        self.tokenizer = load_tokenizer(backbone)
        self.encoder: Any = load_model(transformers.AutoModel, backbone, runtime)
        self.heads = Heads(self.encoder.config.hidden_size).to(self.encoder.device)
        self.proposer = Proposer(
            str(Path(proposer).resolve()) if Path(proposer).is_dir() else proposer, runtime
        )
        self.actions: Sequence[EditAction] = EDIT_ACTIONS
        self.terms = NO_TERMS

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        settings = read_settings(folder, "editor")
        policy = cls(str(folder), settings["proposer"], runtime)
        policy.actions = settings["actions"]
        policy.terms = Terms(settings.get("never_edit", ()), settings.get("always_hide", ()))
        load_heads(folder, policy.heads)
        return policy

    def save(self, folder: Path) -> None:
        settings = {
            "actions": list(self.actions),
            "balancing": BALANCING,
            "wordings": WORDINGS,
            "proposer": self.proposer.name,
            "never_edit": list(self.terms.never_edit),
            "always_hide": list(self.terms.always_hide),
        }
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
                sums[index].index_add_(0, torch.tensor(owners, device=device), states[: len(owners)])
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


def _word_features(document: Document, words: Sequence[Word]) -> Tensor:
    """What an uncased encoder cannot see, scaled to stand out among its states."""
    contrast = contrast_words(document, words)
    rows = [[w.text[0].isupper(), w.lower in contrast, w.field >= len(document.texts)] for w in words]
    return torch.tensor(rows, dtype=torch.float32).view(-1, WORD_FEATURES) * 2
