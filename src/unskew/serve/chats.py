"""Edits a chat request on its way upstream."""

import asyncio
import json
from contextlib import suppress
from typing import Any, Literal

from fastapi import Request, Response

from unskew.editor.messages import EditedMessages, MessageEditor, text_slots
from unskew.errors import InputError
from unskew.serve.live import Live
from unskew.serve.metrics import Metrics
from unskew.serve.refusals import Refusal, check_length, log_failure, parse_body
from unskew.serve.upstream import Upstream

VERSION_HEADER = "X-Unskew-Editor"
SHADOW_BACKLOG = 100  # chats that wait to be counted; any more are skipped

Mode = Literal["enforce", "fail-open", "shadow"]


class Chats:
    def __init__(self, editor: Live[MessageEditor], mode: Mode, metrics: Metrics) -> None:
        self._editor, self._mode, self._metrics = editor, mode, metrics
        self._counting: set[asyncio.Task[None]] = set()

    async def complete(self, upstream: Upstream, request: Request, body: bytes) -> Response:
        if self._mode == "shadow":
            self._count_later(body)
            return await upstream.relay(request, body, {})
        chat = _checked(body)
        try:
            edited, version = await self._edit(chat)
        except Refusal:
            if self._mode != "fail-open":
                raise
            return await upstream.relay(request, body, {})
        if edited.edits:
            body = json.dumps(chat | {"messages": edited.messages}, ensure_ascii=False).encode()
        response = await upstream.relay(request, body, edited.meanings)
        response.headers[VERSION_HEADER] = version
        return response

    async def _edit(self, chat: dict[str, Any]) -> tuple[EditedMessages, str]:
        try:
            with self._metrics.edit_seconds.time():
                edited, version = await self._editor.run(lambda editor: editor.edit(chat["messages"]))
        except Exception as error:
            self._metrics.chats.labels("failed").inc()
            if isinstance(error, Refusal):
                raise
            log_failure("the editor", error)
            raise Refusal(503, "editor_failed", "the editor failed, so the request was not sent on") from None
        self._metrics.chats.labels("edited" if edited.edits else "unchanged").inc()
        for edit in edited.edits:
            self._metrics.edits.labels(edit["action"]).inc()
        return edited, version

    def _count_later(self, body: bytes) -> None:
        """No request waits for the editor, and none is refused on its account."""

        async def count(chat: dict[str, Any]) -> None:
            with suppress(Refusal):
                await self._edit(chat)

        with suppress(Refusal, InputError):
            if len(self._counting) < SHADOW_BACKLOG:
                self._counting.add(task := asyncio.create_task(count(_checked(body))))
                task.add_done_callback(self._counting.discard)
                return
        self._metrics.chats.labels("skipped").inc()


def _checked(body: bytes) -> dict[str, Any]:
    if not isinstance(chat := parse_body(body), dict):
        raise InputError("the body must be an object with `messages`")
    check_length(sum(len(slot.value) for slot in text_slots(chat.get("messages")).values()))
    return chat
