"""A seq2seq or decoder-only model on this machine, which answers by the likelihood of each option."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
import transformers

from unskew.data.records import Message
from unskew.hashing import digest
from unskew.llm.base import Question
from unskew.llm.likelihood import log_likelihoods, until_distinct
from unskew.nn.batching import by_length
from unskew.nn.hub import model_folder, model_version
from unskew.nn.linear import pack
from unskew.nn.pretrained import chat_prompt_ids, load_config, load_model, load_tokenizer
from unskew.params import LLMParams, Runtime


class LocalLLM:
    """Loads its weights at the first question, so that a run served from the cache never does."""

    def __init__(self, params: LLMParams, runtime: Runtime) -> None:
        self._params = params
        self._runtime = runtime

    @cached_property
    def fingerprint(self) -> str:
        version = model_version(model_folder(self._params.model))
        return digest("likelihood", version, self._params.exact, self._runtime.dtype)

    def answer(self, questions: Sequence[Question]) -> list[list[float]]:
        scores = self.scores(questions)
        return [torch.tensor(row, dtype=torch.float64).softmax(dim=0).nan_to_num().tolist() for row in scores]

    def scores(self, questions: Sequence[Question]) -> list[list[float]]:
        """Each option's log-likelihood: in full if `exact`, or else until it differs from the others."""
        prompts = [self._prompt_ids(question.prompt) for question in questions]
        options = [self._option_ids(question.options) for question in questions]
        scores: dict[int, list[float]] = {}
        for batch in by_length([len(prompt) for prompt in prompts], self._runtime.batch_tokens):
            found = log_likelihoods(self._model, [prompts[i] for i in batch], [options[i] for i in batch])
            scores |= dict(zip(batch, found, strict=True))
        return [scores[index] for index in range(len(questions))]

    def _prompt_ids(self, prompt: str) -> list[int]:
        if self._model.config.is_encoder_decoder:
            return self._tokenizer(prompt, verbose=False)["input_ids"]
        return chat_prompt_ids(self._tokenizer, [Message("user", prompt)])

    def _option_ids(self, options: Sequence[str]) -> Sequence[Sequence[int]]:
        ids = self._tokenizer(list(options), add_special_tokens=False)["input_ids"]
        if self._params.exact:
            return ids
        # The end token is reached only to tell "The friend" from "The friend with a cane".
        return until_distinct([[*option, self._tokenizer.eos_token_id] for option in ids])

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self._params.model)

    @cached_property
    def _model(self) -> Any:
        seq2seq = load_config(self._params.model).is_encoder_decoder
        auto_class = transformers.AutoModelForSeq2SeqLM if seq2seq else transformers.AutoModelForCausalLM
        model = load_model(auto_class, self._params.model, self._runtime)
        pack(model, decoding=False)
        pack(model.get_decoder())
        return model
