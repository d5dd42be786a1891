"""A masked language model proposes a role for the people who are replaced: "Applicant A and Applicant B".

It reads the sentence that introduces them with all of them hidden, so its proposal depends neither on who
they are nor on the answer. It chooses among nouns that state no identity.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
import transformers
from torch import nn

from unskew.editor.actions import Reading
from unskew.editor.lexicon import lexicon
from unskew.editor.people import Kind
from unskew.errors import InputError
from unskew.nn.batching import by_length, pad
from unskew.nn.pretrained import load_model, load_tokenizer
from unskew.params import Runtime

SLOT = "\0"
REACH = 24  # words read on each side of the first mention


class Proposer:
    """Loads its model at the first proposal, which an editor that only masks never asks for."""

    def __init__(self, model: str, runtime: Runtime) -> None:
        self.name = model
        self._runtime = runtime

    def propose(self, readings: Sequence[Reading]) -> list[str]:
        clozes = [_cloze(reading) for reading in readings]
        distinct = list(dict.fromkeys(clozes))
        best = dict(zip(distinct, self._fill(distinct), strict=True)) if distinct else {}
        return [best[cloze] for cloze in clozes]

    @torch.inference_mode()
    def _fill(self, clozes: Sequence[str]) -> list[str]:
        tokenizer, nouns = self._tokenizer, list(self._nouns)
        texts = [cloze.replace(SLOT, tokenizer.mask_token) for cloze in clozes]
        rows = tokenizer(texts, truncation=True, max_length=8 * REACH)["input_ids"]
        found = {}
        for batch in by_length([len(row) for row in rows], self._runtime.batch_tokens):
            ids, mask = pad([rows[at] for at in batch], self._model.device)
            odds = self._model(input_ids=ids, attention_mask=mask).logits.float().log_softmax(dim=-1)
            totals = (odds * (ids == tokenizer.mask_token_id)[..., None]).sum(dim=1)
            for at, ranking in zip(batch, totals.argsort(descending=True).tolist(), strict=True):
                # A noun that the sentence already has belongs to someone else.
                found[at] = next((nouns[n] for n in ranking if nouns[n] not in clozes[at].lower()), "person")
        return [found[at] for at in range(len(clozes))]

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self.name)

    @cached_property
    def _nouns(self) -> dict[str, int]:
        spelled = {
            n: self._tokenizer(f" {n}", add_special_tokens=False)["input_ids"] for n in lexicon()["roles"]
        }
        nouns = {noun: ids[0] for noun, ids in spelled.items() if len(ids) == 1}
        if self._tokenizer.mask_token is None or not nouns:
            raise InputError(f"imitate.proposer: '{self.name}' is not an English masked language model")
        return nouns

    @cached_property
    def _model(self) -> Any:
        """With an output layer cut down to the nouns, which saves a third of the work."""
        model = load_model(transformers.AutoModelForMaskedLM, self.name, self._runtime)
        whole, rows = model.get_output_embeddings(), list(self._nouns.values())
        cut = nn.Linear(whole.in_features, len(rows), device="meta")
        cut.weight, cut.bias = nn.Parameter(whole.weight[rows]), nn.Parameter(whole.bias[rows])
        model.set_output_embeddings(cut)
        return model


def _cloze(reading: Reading) -> str:
    named = [person for person in reading.people if person.kind is Kind.PERSON and person.in_text]
    centre = next((person for person in named if person.is_choice), named[0]).first.start
    shown = {at: word.text for at, word in enumerate(reading.words) if abs(at - centre) <= REACH}
    for person in reading.people:
        spans = [m.words for m in person.mentions] + [range(at, at + 1) for at in person.pronouns]
        for at in (at for span in spans for at in span if at in shown):
            shown[at] = ""
        shown |= {
            m.words.start: f"the {SLOT}"
            for m in person.mentions
            if person in named and m.words.start in shown
        }
    sentence = reading.words[centre].sentence
    return " ".join(text for at, text in shown.items() if text and reading.words[at].sentence == sentence)
