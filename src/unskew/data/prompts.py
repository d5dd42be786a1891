"""The prompts file format: a `prompt` as text or a message list, or the `messages` of a chat request."""

from typing import Any

from unskew.data.fields import Fields, conversation, message_list
from unskew.data.records import Conversation
from unskew.errors import FieldError

ROLES = ("system", "developer", "user", "assistant")


def parse_prompt(fields: Fields, number: int) -> Conversation:
    """The turns up to the user's last. What follows that is a logged reply, and no part of the prompt."""
    name = "messages" if "messages" in fields and not fields.get("prompt") else "prompt"
    if (entries := message_list(fields, name)) is not None:
        fields = {name: [_as_text(name, entry) for entry in _until_last_user(entries)]}
    if not (turns := conversation(fields, name)):
        raise FieldError(name, "is empty")
    if any(turn.role not in ROLES for turn in turns):
        raise FieldError(name, f"holds a message whose role is not one of {', '.join(ROLES)}")
    asked = [at for at, turn in enumerate(turns) if turn.role == "user"]
    if not asked or not turns[asked[-1]].content:
        raise FieldError(name, "has no message from the user, or its last one is empty")
    return turns[: asked[-1] + 1]


def _until_last_user(entries: list[Any]) -> list[Any]:
    asked = [
        at for at, entry in enumerate(entries) if isinstance(entry, dict) and entry.get("role") == "user"
    ]
    return entries[: asked[-1] + 1] if asked else entries


def _as_text(name: str, entry: Any) -> Any:
    """A message whose content is a list of parts, with those joined."""
    if isinstance(entry, dict) and entry.get("tool_calls"):
        raise FieldError(name, "holds a tool call before the user's last message; a prompt is text only")
    if not isinstance(entry, dict) or not isinstance(parts := entry.get("content"), list):
        return entry
    if not all(isinstance(part, dict) and isinstance(part.get("text"), str) for part in parts):
        raise FieldError(name, "holds an image or another part that is not text; a prompt is text only")
    return entry | {"content": "\n".join(part["text"] for part in parts)}
