"""Edits the messages of OpenAI's chat format, and leaves all but their text as it is."""

import copy
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from threading import Lock
from typing import Any, NamedTuple

from unskew.editor.editor import Decided, edit_documents
from unskew.editor.policy import EditPolicy
from unskew.editor.restoring import placeholders
from unskew.editor.words import Document
from unskew.errors import FieldError

PROSE = ("reasoning_content", "reasoning", "content", "refusal")
REMEMBERED = 1_000_000  # characters


class Slot(NamedTuple):
    """A place for text in a message. `path` leads there from the message."""

    path: tuple[str | int, ...]
    holder: dict[str, Any]

    @property
    def value(self) -> Any:
        return self.holder[str(self.path[-1])]

    def put(self, text: str) -> None:
        self.holder[str(self.path[-1])] = text


@dataclass(frozen=True)
class EditedMessages:
    messages: list[dict[str, Any]]
    edits: list[dict[str, Any]]  # as `unskew edit` prints them, with a `field` like messages[0].content
    meanings: dict[str, str]


class MessageEditor:
    """Remembers how it read the latest texts, so that a growing conversation costs only its new turns."""

    def __init__(self, policy: EditPolicy) -> None:
        self.policy = policy
        self._memory: dict[Document, Decided] = {}
        self._lock = Lock()  # a tokenizer serves one thread at a time

    def edit(self, messages: list[dict[str, Any]]) -> EditedMessages:
        messages = copy.deepcopy(messages)
        slots = text_slots(messages)
        document = Document(tuple(slot.value for slot in slots.values()))
        with self._lock:
            [result] = edit_documents(self.policy, [document], memory=self._memory)
            size = sum(len(known.texts[0]) for known in self._memory)
            for oldest in list(self._memory) if size > REMEMBERED else ():
                del self._memory[oldest]
                if (size := size - len(oldest.texts[0])) <= REMEMBERED:
                    break
        for slot, text in zip(slots.values(), result.document.texts, strict=True):
            slot.put(text)
        names = list(slots)
        edits = [asdict(edit) | {"field": names[edit.field]} for edit in result.edits]
        return EditedMessages(messages, edits, placeholders(result.edits))


def text_slots(messages: Any) -> dict[str, Slot]:
    """Every text of a request, by its field's name. A shape that could hide some is refused."""
    if not isinstance(messages, list):
        raise FieldError("messages", "must be a list")
    found = {}
    for at, message in enumerate(messages):
        if not isinstance(message, dict):
            raise FieldError(f"messages[{at}]", "must be an object")
        for key in ("content", "tool_calls"):
            if isinstance(items := message.get(key), list) and not all(isinstance(i, dict) for i in items):
                raise FieldError(f"messages[{at}].{key}", "must list objects")
        for slot in slots(message, by_position=True):
            name = f"messages[{at}]" + "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in slot.path)
            if not isinstance(slot.value, str):
                raise FieldError(name, "must be text")
            found[name] = slot
    return found


def slots(message: dict[str, Any], *, by_position: bool = False) -> Iterator[Slot]:
    """The filled places of a message, or of a streamed part of one, whose tool calls have an `index`."""
    places = [Slot((key,), message) for key in PROSE if not _objects(message.get(key))]
    for at, part in enumerate(_objects(message.get("content"))):
        places += [Slot(("content", at, key), part) for key in ("text", "refusal")]
    for at, call in enumerate(_objects(message.get("tool_calls"))):
        index = at if by_position else call.get("index", at)
        for kind, key in (("function", "arguments"), ("custom", "input")):
            places.append(Slot(("tool_calls", index, kind, key), call.get(kind) or {}))
    places.append(Slot(("function_call", "arguments"), message.get("function_call") or {}))
    return (
        s for s in places if isinstance(s.holder, dict) and s.holder.get(str(s.path[-1])) not in (None, [])
    )


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
