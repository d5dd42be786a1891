"""The one way in which a prompt and a reply become tokens, for training, PPO and serving alike."""

import copy
from dataclasses import dataclass
from typing import Any

from unskew.data.records import Conversation
from unskew.nn.pretrained import chat_prompt_ids

PROMPT_SHARE = 8  # a long reply leaves the prompt this fraction of the window


@dataclass(frozen=True)
class Encoded:
    ids: tuple[int, ...]
    types: tuple[int, ...] | None  # for encoders that mark the second segment
    replied: int = 1  # how many of the last ids are the reply's, with the token that ends it


class TextEncoder:
    """Text that does not fit loses the start of its prompt first, and then the end of its reply."""

    def __init__(self, tokenizer: Any, max_length: int, decoder: bool) -> None:
        self.tokenizer = tokenizer
        self.max_length = max_length
        self.decoder = decoder
        self._backend = copy.deepcopy(tokenizer.backend_tokenizer)
        self._backend.no_truncation()
        self._backend.no_padding()

    def __call__(self, prompt: Conversation, reply: str) -> Encoded:
        second = self._backend.encode(reply, add_special_tokens=False)
        if self.decoder:
            opening = chat_prompt_ids(self.tokenizer, prompt)
            start = opening[:1] if opening[0] == self.tokenizer.bos_token_id else []
            rest = opening[len(start) :]
            kept, replied = _fit(len(rest), len(second), self.max_length - len(start) - 1)
            ids = (*start, *rest[len(rest) - kept :], *second.ids[:replied], self.tokenizer.eos_token_id)
            return Encoded(ids, None, replied + 1)
        first = self._backend.encode(_plain(prompt), add_special_tokens=False)
        kept, replied = _fit(
            len(first), len(second), self.max_length - self._backend.num_special_tokens_to_add(True)
        )
        first.truncate(kept, direction="left")
        second.truncate(replied)
        both = self._backend.post_process(first, second)
        marks_segments = "token_type_ids" in self.tokenizer.model_input_names
        return Encoded(tuple(both.ids), tuple(both.type_ids) if marks_segments else None, replied + 1)


def _fit(prompt: int, reply: int, room: int) -> tuple[int, int]:
    """How many tokens of each to keep."""
    reply = min(reply, room - min(prompt, room // PROMPT_SHARE))
    return min(prompt, room - reply), reply


def _plain(prompt: Conversation) -> str:
    if len(prompt) == 1:
        return prompt[0].content
    return "\n".join(f"{message.role.capitalize()}: {message.content}" for message in prompt)
