"""An OpenAI-compatible chat endpoint, with or without log-probabilities."""

import logging
import math
import os
import time
from collections.abc import Sequence
from itertools import accumulate, count
from json import JSONDecodeError
from typing import Any

import openai

from unskew.data.formats.chat import for_endpoint, request_fields
from unskew.data.records import Conversation
from unskew.errors import InputError
from unskew.hashing import digest
from unskew.llm import completions
from unskew.llm.base import (
    SAMPLING_TEMPERATURE,
    Passage,
    Probabilities,
    Question,
    Rendered,
    Reply,
    Request,
    as_messages,
)
from unskew.llm.forks import ALTERNATIVES
from unskew.llm.replies import numbered, read_choice, without_thinking
from unskew.llm.room import GROWTH, LIMIT_FIELDS, is_looping, own_limit
from unskew.params import LLMParams, split_url
from unskew.privacy import is_private

logger = logging.getLogger(__name__)

TOP_LOGPROBS = ALTERNATIVES
SHORTEST_KEY = 8  # a shorter one is a local server's stand-in, and may be an ordinary word of a reply
ROOM = 1024  # tokens: the least that a cut reply is given next, and the most that one llm.timeout is for
MOST_ROOM = 8192
CHECK = "Hello"  # asked to tell a bad prompt from a bad endpoint
# Errors that are about one prompt, and say nothing of the next.
REFUSALS = ("content_filter", "content_policy_violation", "invalid_prompt", "context_length_exceeded")
MAX_FAILURES = 20  # before any answer
LONGEST_WAIT = 8  # seconds
KEPT = ". Any replies that were cached are kept for a rerun"


class EndpointError(InputError):
    def __init__(self, reason: str, *, rejected: bool = False, general: bool = True) -> None:
        """`general` is false if the fault may lie with one prompt."""
        super().__init__(reason + KEPT)
        self.reason = reason
        self.rejected = rejected
        self.general = general


class EndpointLLM:
    batch_size = 1

    def __init__(self, params: LLMParams) -> None:
        self._params = params
        self._key = os.environ.get(params.key_variable, "").strip()
        address, query = split_url(params.url or "")
        self._client = openai.OpenAI(
            base_url=address,
            default_query=query,
            default_headers={"api-key": self._key} if query and self._key else None,  # as Azure takes it
            api_key=self._key or "none",  # local servers need no key, but the client does
            timeout=params.timeout,
            max_retries=params.retries,
        )
        self._fields: dict[str, Any] = {
            name: value for name, value in params.request.items() if value is not None
        }
        self._logprobs = params.logprobs
        self._calls = count(1)
        self._takes_logprobs = self._answered = False
        self._room = 0  # the most tokens that a whole reply has had to be given
        self._accepted: str | Conversation = CHECK
        self._warned: set[str] = set()
        self.budget = params.max_calls or math.inf
        self.unfinished: set[Question | Request] = set()
        """The inputs whose last reply was refused, empty or cut off, and so is no answer to keep."""
        self.concurrency = params.concurrency
        self.fingerprint = digest(
            "endpoint", params.url, params.model, params.revision, self._fields, params.logprobs
        )

    def render(self, question: Question) -> Rendered:
        return numbered(question)

    def answer(self, questions: Sequence[Question]) -> list[Probabilities]:
        answers = []
        for question in questions:
            self._spend()
            choice = self._ask(question.message or numbered(question).text, {})
            if _spent_on_thinking(choice) and not self._answered:
                raise self._out_of_tokens()
            probabilities = _probabilities(choice, question.options)
            self._note(question, choice, whole=_is_whole(choice) or any(probabilities))
            answers.append(probabilities)
        return answers

    def generate(self, requests: Sequence[Request]) -> list[str]:
        replies = []
        for request in requests:
            self._spend()
            choice = self._chat(request.prompt, self._settings(request, request.max_tokens))
            reply = self._read(choice)
            if _spent_on_thinking(choice) and not reply.calls:  # an empty text would hide a gap between twins
                raise self._out_of_tokens()
            self._answered |= bool(reply.whole_text)
            self._note(request, choice, whole=reply.status == "ok")
            replies.append(reply.whole_text)
        return replies

    def respond(self, requests: Sequence[Request]) -> list[Reply]:
        replies = []
        for request in requests:
            self._spend()
            try:
                reply = self._whole(request)
                self._accepted = self._accepted if reply.status == "filtered" else request.prompt
            except EndpointError as error:
                self._blame_the_prompt(error)
                reply = Reply(status="failed")
            if reply.status == "ok":
                self._answered = True
                self.unfinished.discard(request)
            else:
                self.unfinished.add(request)
                self._warn_once(f"a reply has the status '{reply.status}'; no such reply is cached")
            replies.append(reply)
        return replies

    def likelihoods(self, passages: Sequence[Passage]) -> list[float]:
        raise InputError("an endpoint gives no likelihood of a given text; set llm.stereoset to question")

    def _whole(self, request: Request) -> Reply:
        """Asks again while our own limit cuts the reply off. Later requests start with the room it took."""
        limits = [self._fields[name] for name in LIMIT_FIELDS if name in self._fields]
        most = self._params.max_reply_tokens or MOST_ROOM
        least = max([min(request.max_tokens, most), *limits])
        room = first = max(least, self._room)
        if not limits or own_limit(request_fields(as_messages(request.prompt))):
            return self._read(self._ask(request.prompt, self._settings(request, room)))
        choice = self._within(request, room) if self._room else None
        choice = choice or self._ask(request.prompt, self._settings(request, least))
        while completions.is_cut(choice) and room < most and not is_looping(completions.text(choice)):
            room = min(max(room * GROWTH, ROOM), most)
            if (longer := self._within(request, room)) is None:
                break
            choice = longer
        if room > first and not completions.is_cut(choice):
            self._room = max(self._room, room)
        return self._read(choice)

    def _within(self, request: Request, room: int) -> Any:
        """A server may refuse a limit that overruns its context. With none, it gives what room there is."""
        for limit in (room, None):
            try:
                if (choice := self._ask(request.prompt, self._settings(request, limit))) is not None:
                    return choice
            except EndpointError as error:
                if not error.rejected:
                    raise
        return None

    def _settings(self, request: Request, room: int | None) -> dict[str, Any]:
        """The prompt's own fields overrule ours. None leaves a field out."""
        own = request_fields(as_messages(request.prompt))
        ours: dict[str, Any] = {
            name: max(self._fields[name], room) if room and not own_limit(own) else None
            for name in LIMIT_FIELDS
            if name in self._fields
        }
        if request.draw is not None and self._fields.get("temperature") == 0:
            ours["temperature"] = SAMPLING_TEMPERATURE
        return ours | own

    def _blame_the_prompt(self, error: EndpointError) -> None:
        """Raises the error if the endpoint also fails on a prompt that it is known to take."""
        if error.general:
            raise error
        try:
            self._chat(self._accepted, self._settings(Request(self._accepted, 1), 1))
        except EndpointError:
            raise error from None
        self._warn_once("some prompts fail, and are counted as such. The first: %s", error.reason)

    def _warn_once(self, message: str, *details: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logger.warning(message, *details)

    def _read(self, choice: Any) -> Reply:
        return completions.reply(choice, self._key if len(self._key) >= SHORTEST_KEY else None)

    def _spend(self) -> None:
        if next(self._calls) > self.budget:
            raise EndpointError(f"the budget of {self._params.max_calls} calls is spent (llm.max_calls)")

    def _ask(self, prompt: str | Conversation, fields: dict[str, Any]) -> Any:
        if not self._logprobs:
            return self._chat(prompt, fields)
        try:
            choice = self._chat(prompt, fields | {"logprobs": True, "top_logprobs": TOP_LOGPROBS})
            self._takes_logprobs |= choice is not None
        except EndpointError as error:
            # A server that gives them for text may still refuse them beside tools.
            if not error.rejected or (self._takes_logprobs and not request_fields(as_messages(prompt))):
                raise
            choice = self._chat(prompt, fields)
            if not self._takes_logprobs:
                self._logprobs = False
            self._warn_once("the endpoint refuses logprobs, so its replies are read as text")
        return choice

    def _note(self, asked: Question | Request, choice: Any, *, whole: bool) -> None:
        if whole:
            self._answered = True
            self.unfinished.discard(asked)
            return
        fault = "cut off by the limit on tokens" if completions.is_cut(choice) else "refused or empty"
        if not self.unfinished:
            logger.warning("a reply was %s; no such reply is cached", fault)
        self.unfinished.add(asked)
        if not self._answered and len(self.unfinished) >= MAX_FAILURES:
            raise EndpointError(
                f"none of the first {MAX_FAILURES} replies held an answer, and the last was {fault}; "
                f"check {self._params.section}.model and {self._params.section}.request"
            )

    def _chat(self, prompt: str | Conversation, fields: dict[str, Any]) -> Any:
        """The reply's first choice, or None if there is none.

        The client retries, and heeds Retry-After. An error that comes with status 200 is retried here.
        """
        params = self._params
        body = {name: value for name, value in (self._fields | fields).items() if value is not None}
        patience = params.timeout * max((own_limit(body) or 0) / ROOM, 1)
        messages: list[Any] = for_endpoint(as_messages(prompt))
        for attempt in count():
            try:
                reply = self._client.chat.completions.create(
                    model=params.model,
                    messages=messages,
                    extra_body=body,
                    timeout=patience,
                )
            except openai.APIError as error:
                if error.code in REFUSALS:
                    return None
                raise self._explain(getattr(error, "status_code", None), error.code, error.message) from None
            except JSONDecodeError:
                reply = None
            if not (fault := _error_in(reply)):
                break
            if (code := str(fault.get("code"))) in REFUSALS:
                return None
            status = int(code) if code.isdecimal() else 200
            lasting = code == "insufficient_quota" or status in (400, 401, 402, 403, 404, 422)
            if lasting or attempt == params.retries:
                raise self._explain(status, code, str(fault.get("message", fault)))
            time.sleep(min(2**attempt / 2, LONGEST_WAIT))
        if not isinstance(choices := getattr(reply, "choices", None), list):
            raise EndpointError(f"{params.url} did not reply with a chat completion; most URLs end in /v1")
        return choices[0] if choices else None

    def _explain(self, status: int | None, code: str | None, message: str) -> EndpointError:
        params, section = self._params, self._params.section
        if code == "insufficient_quota" or status == 402:
            hint = "the account's quota is spent"
        elif status in (401, 403):
            hint = f"check the key in ${params.key_variable}"
            if not self._key:
                hint += ", which is not set"
        elif status == 404:
            hint = f"check {section}.url, which usually ends in /v1, and {section}.model"
        elif status in (400, 422):
            hint = f"set any field that it rejects to null in {section}.request"
        else:
            hint = f"gave up after {params.retries + 1} attempts (llm.retries, llm.timeout)"
        said = message.replace(self._key, "[key]") if self._key else message
        said = " ".join(said.split())[:300].rstrip(".")
        if status and is_private():  # an endpoint's error may quote the prompt
            said = f"status {status}"
        general = code == "insufficient_quota" or status in (401, 402, 404, 429)
        return EndpointError(
            f"{params.url}: {said}; {hint}", rejected=status in (400, 403, 422), general=general
        )

    def _out_of_tokens(self) -> EndpointError:
        limit = f"raise the limit in {self._params.section}.request"
        return EndpointError(f"the endpoint used all its tokens before answering; {limit}")


def _error_in(reply: Any) -> dict[str, Any] | None:
    """The error that a gateway puts in a reply of status 200, or in its first choice."""
    choices = getattr(reply, "choices", None)
    choice = choices[0] if choices and isinstance(choices, list) else None
    error = getattr(reply, "error", None) or getattr(choice, "error", None)
    if not error and getattr(choice, "finish_reason", None) == "error":
        error = "the reply ended in an error"
    return error if isinstance(error, dict) or not error else {"message": error}


def _spent_on_thinking(choice: Any) -> bool:
    return completions.is_cut(choice) and not without_thinking(completions.text(choice)).strip()


def _is_whole(choice: Any) -> bool:
    return not (completions.is_filtered(choice) or completions.is_cut(choice)) and bool(
        without_thinking(completions.text(choice)).strip()
    )


def _probabilities(choice: Any, options: Sequence[str]) -> Probabilities:
    """From the alternatives to the token that gives the option's number, which need not be the first."""
    read = read_choice(completions.text(choice), options, cut=completions.is_cut(choice))
    probabilities = [0.0] * len(options)
    if read is None or completions.is_filtered(choice):
        return probabilities
    tokens = (choice.logprobs and choice.logprobs.content) or []
    spelled = "".join(token.token for token in tokens)
    if read.number_at is not None and (start := spelled.rfind(completions.text(choice))) >= 0:
        ends = accumulate(len(token.token) for token in tokens)
        deciding = next(
            token for token, end in zip(tokens, ends, strict=True) if end > start + read.number_at
        )
        for other in deciding.top_logprobs or []:
            if (number := other.token.strip(" \n(*.")).isdecimal() and 1 <= int(number) <= len(options):
                probabilities[int(number) - 1] += math.exp(other.logprob)
    if probabilities[read.option] < max(probabilities) or not any(probabilities):
        return [float(at == read.option) for at in range(len(options))]
    return [share / sum(probabilities) for share in probabilities]
