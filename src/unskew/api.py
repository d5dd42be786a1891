"""Unskew's Python interface."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from unskew.data.fields import clean, conversation
from unskew.data.records import Conversation
from unskew.errors import FieldError, InputError
from unskew.pipeline.references import load_scorer

__all__ = ["RewardFunction"]

_Text = str | Sequence[Mapping[str, Any]]


class RewardFunction:
    """A reward model as the callable that TRL's `GRPOTrainer` takes in `reward_funcs`.

    `reference` is a model folder, an MLflow URI or a Hugging Face sequence classifier. It is read once, so a
    promotion does not change the reward in the middle of a training.
    """

    def __init__(self, reference: str | os.PathLike[str] = "models:/unskew-reward@champion") -> None:
        self._model = load_scorer(os.fspath(reference))
        self.__name__ = "unskew_reward"  # TRL names the reward's curve after it

    def __call__(self, prompts: Sequence[_Text], completions: Sequence[_Text], **kwargs: Any) -> list[float]:
        """One reward for each prompt and its completion. Other keywords are the trainer's, and not read."""
        if isinstance(prompts, str) or isinstance(completions, str) or len(prompts) != len(completions):
            raise InputError("prompts and completions must be two lists of the same length")
        return self._model.score(
            [_prompt(prompt, at) for at, prompt in enumerate(prompts)], [_reply(one) for one in completions]
        )


def _prompt(prompt: _Text, at: int) -> Conversation:
    try:
        return conversation({"prompt": prompt if isinstance(prompt, str) else list(prompt)}, "prompt")
    except FieldError as error:
        raise InputError(f"prompts[{at}]: {error.reason}") from error


def _reply(completion: _Text) -> str:
    """A policy can write anything, so its text is never parsed. Tool calls and their results earn nothing."""
    if isinstance(completion, str):
        return clean(completion)
    said = (clean(turn.get("content") or "") for turn in completion if turn.get("role") == "assistant")
    return "\n\n".join(filter(None, said))
