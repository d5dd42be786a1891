"""Restores the placeholders in a chat completion, whole or streamed."""

import json
from collections.abc import AsyncIterator, Mapping
from typing import Any

from unskew.editor.messages import PROSE, slots
from unskew.editor.restoring import Restorer, restore

Json = dict[str, Any]
SlotPath = tuple[str | int, ...]


def restore_completion(body: bytes, meanings: Mapping[str, str]) -> bytes:
    if not (choices := _choices(completion := _parsed(body))):
        return body
    for choice in choices:
        for slot in slots(choice.get("message") or {}, by_position=True):
            if isinstance(slot.value, str):
                slot.put(restore(slot.value, meanings))
    return json.dumps(completion).encode()


async def restore_stream(parts: AsyncIterator[bytes], meanings: Mapping[str, str]) -> AsyncIterator[bytes]:
    """Server-sent events in and out. Any event but a chunk with choices passes as it came."""
    chunks = _Chunks(meanings)
    async for lines in _events(parts):
        data = b"\n".join(line[5:] for line in lines if line.startswith(b"data:")).strip()
        if meanings and _choices(chunk := _parsed(data)):
            lines = [
                *(line for line in lines if not line.startswith(b"data:")),
                _data(chunks.restored(chunk)),
            ]
        elif data == b"[DONE]" and (rest := chunks.rest()):
            yield _data(rest) + b"\n\n"
        yield b"\n".join(lines) + b"\n\n"
    if rest := chunks.rest():
        yield _data(rest) + b"\n\n"


class _Chunks:
    """One restorer for each text of each choice."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._meanings = meanings
        self._open: dict[int, dict[SlotPath, Restorer]] = {}
        self._latest: Json = {}

    def restored(self, chunk: Json) -> Json:
        self._latest = chunk
        for choice in _choices(chunk):
            restorers = self._open.setdefault(choice.get("index", 0), {})
            delta = choice["delta"] = choice.get("delta") or {}
            going = [slot for slot in slots(delta) if isinstance(slot.value, str) and slot.value]
            paths = [slot.path for slot in going]
            for slot in going:
                if slot.path not in restorers:
                    restorers[slot.path] = Restorer(self._meanings)
                slot.put(restorers[slot.path].feed(slot.value))
            # Tool calls may take turns, but prose has ended once something else follows it.
            for path in list(restorers):
                if choice.get("finish_reason") or (paths and path not in paths and path[0] in PROSE):
                    _append(delta, path, restorers.pop(path).feed("", last=True))
        return chunk

    def rest(self) -> Json | None:
        """A chunk with what is still held back, if the stream has ended with no `finish_reason`."""
        choices = []
        for index, restorers in self._open.items():
            delta: Json = {}
            for path in list(restorers):
                _append(delta, path, restorers.pop(path).feed("", last=True))
            choices += [{"index": index, "delta": delta, "finish_reason": None}] * bool(delta)
        head = {key: self._latest[key] for key in ("id", "object", "created", "model") if key in self._latest}
        return head | {"choices": choices} if choices else None


def _append(delta: Json, path: SlotPath, text: str) -> None:
    if not text:
        return
    if slot := next((slot for slot in slots(delta) if slot.path == path), None):
        slot.put(slot.value + text)
        return
    match path:
        case ("tool_calls", index, kind, key):
            delta["tool_calls"] = [*(delta.get("tool_calls") or []), {"index": index, kind: {key: text}}]
        case ("content", _, key):
            delta["content"] = [*(delta.get("content") or []), {"type": key, key: text}]
        case ("function_call", key):
            delta["function_call"] = {key: text}
        case (str(key),):
            delta[key] = text


async def _events(parts: AsyncIterator[bytes]) -> AsyncIterator[list[bytes]]:
    """Each event's lines. They are split as bytes, since Unicode's other line breaks may stand in JSON."""
    lines: list[bytes] = []
    rest = b""
    async for part in parts:
        *whole, rest = (rest + part).split(b"\n")
        for line in (line.removesuffix(b"\r") for line in whole):
            if line:
                lines.append(line)
            elif lines:
                yield lines
                lines = []
    if lines or rest:
        yield [*lines, rest] if rest else lines


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError:
        return None


def _choices(completion: Any) -> list[Json]:
    return (completion.get("choices") or []) if isinstance(completion, dict) else []


def _data(chunk: Json) -> bytes:
    return b"data: " + json.dumps(chunk).encode()
