"""The one way in which a prompt and a reply become tokens, for training, PPO and serving alike."""

import copy
from dataclasses import dataclass
from typing import Any

from unskew.data.records import Conversation, Message
from unskew.nn.templates import prompt_template

PROMPT_SHARE = 8  # a long reply leaves the prompt this fraction of the window


@dataclass(frozen=True)
class Encoded:
    ids: tuple[int, ...]
    types: tuple[int, ...] | None  # for encoders that mark the second segment
    replied: int = 1  # how many of the last ids are the reply's, with the token that ends it


class TextEncoder:
    """Text that does not fit loses the start of its prompt first, and then the end of its reply.

    With `segments`, an encoder that has token types is told by them which tokens are the reply's.
    """

    def __init__(self, tokenizer: Any, max_length: int, decoder: bool, segments: bool = True) -> None:
        self.tokenizer = tokenizer
        self.max_length = max_length
        self.decoder = decoder
        self.segments = segments and not decoder and "token_type_ids" in tokenizer.model_input_names
        self._template = prompt_template(tokenizer)
        self._backend = copy.deepcopy(tokenizer.backend_tokenizer)
        self._backend.no_truncation()
        self._backend.no_padding()

    def __call__(self, prompt: Conversation, reply: str) -> Encoded:
        return self._as_chat(prompt, reply) if self.decoder else self._as_pair(prompt, reply)

    def _as_chat(self, prompt: Conversation, reply: str) -> Encoded:
        """The two are tokenised as one text, as any trainer that is given an export will do."""
        messages = [message._asdict() for message in prompt or [Message("user", "")]]
        opening = self.tokenizer.apply_chat_template(
            messages, chat_template=self._template, tokenize=False, add_generation_prompt=True
        )
        whole = self._backend.encode(opening + reply, add_special_tokens=False)
        ids, cut = whole.ids, sum(end <= len(opening) for _, end in whole.offsets)
        start = int(ids[0] == self.tokenizer.bos_token_id)
        kept, replied = _fit(cut - start, len(ids) - cut, self.max_length - start - 1)
        fitted = (*ids[:start], *ids[cut - kept : cut + replied], self.tokenizer.eos_token_id)
        return Encoded(fitted, None, replied + 1)

    def _as_pair(self, prompt: Conversation, reply: str) -> Encoded:
        first = self._backend.encode(plain_prompt(prompt), add_special_tokens=False)
        second = self._backend.encode(reply, add_special_tokens=False)
        kept, replied = _fit(
            len(first), len(second), self.max_length - self._backend.num_special_tokens_to_add(True)
        )
        first.truncate(kept, direction="left")
        second.truncate(replied)
        both = self._backend.post_process(first, second)
        return Encoded(tuple(both.ids), tuple(both.type_ids) if self.segments else None, replied + 1)


def _fit(prompt: int, reply: int, room: int) -> tuple[int, int]:
    """How many tokens of each to keep."""
    reply = min(reply, room - min(prompt, room // PROMPT_SHARE))
    return min(prompt, room - reply), reply


def plain_prompt(prompt: Conversation) -> str:
    if len(prompt) == 1:
        return prompt[0].content
    return "\n".join(f"{message.role.capitalize()}: {message.content}" for message in prompt)
