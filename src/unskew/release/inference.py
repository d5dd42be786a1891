"""Applies a trained model to a user's rows: each row comes back with the model's result added."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from unskew.data.bbq import ANSWERS
from unskew.data.columns import PROMPT_FIELDS
from unskew.data.fields import Fields, conversation, message_list, reply, text_or_messages
from unskew.data.qa import OPTION_FIELDS, find_option, name_option, parse_options
from unskew.data.readers import parse_rows
from unskew.data.store import read_json
from unskew.data.tables import Row, Table, field_name
from unskew.editor.editor import Edited, edit_documents
from unskew.editor.policy import EditPolicy
from unskew.editor.words import Document
from unskew.errors import DataError, FieldError
from unskew.nn.storage import MANIFEST
from unskew.params import PPOParams, Runtime
from unskew.ppo.policy import Policy
from unskew.reward.model import RewardModel

Rows = list[dict[str, Any]]


def load_transform(
    kind: str, folder: Path, runtime: Runtime, *, arrange: bool = False
) -> Callable[[Table], Rows]:
    if kind == "editor":
        return partial(edit_rows, EditPolicy.load(folder, runtime), arrange=arrange)
    if kind == "reward":
        return partial(reward_rows, RewardModel.load(folder, runtime))
    return partial(reply_rows, Policy(str(folder), PPOParams(**read_json(folder / MANIFEST)["ppo"]), runtime))


def reward_rows(model: RewardModel, table: Table) -> Rows:
    exchanges = _parse(table, lambda f: (conversation(f, "prompt"), reply(text_or_messages(f, "response"))))
    rewards = model.score([prompt for prompt, _ in exchanges], [response for _, response in exchanges])
    return [{**row.raw, "reward": reward} for row, reward in zip(table.rows, rewards, strict=True)]


def reply_rows(policy: Policy, table: Table) -> Rows:
    prompts, size = _parse(table, lambda fields: conversation(fields, "prompt")), policy.params.rollout_size
    batches = (
        policy.reply(prompts[at : at + size], torch.default_generator) for at in range(0, len(prompts), size)
    )
    texts = [policy.text(episode) for batch in batches for episode in batch]
    return [{**row.raw, "response": text} for row, text in zip(table.rows, texts, strict=True)]


@dataclass(frozen=True)
class _Layout:
    """Which of a row's fields are edited. A message list is one text for each message."""

    names: list[str]
    document: Document


def edit_rows(policy: EditPolicy, table: Table, *, arrange: bool = False) -> Rows:
    layouts = _parse(table, _layout)
    results = edit_documents(policy, [layout.document for layout in layouts])
    rows = [_edited_row(*parts) for parts in zip(table.rows, layouts, results, strict=True)]
    return [_arranged(*parts) for parts in zip(rows, layouts, results, strict=True)] if arrange else rows


def _parse(table: Table, parse: Callable[[Fields], Any]) -> list[Any]:
    parsed = parse_rows(table, lambda fields, _: parse(fields))
    if table.problems:
        raise DataError(table.problems)
    return parsed


def _layout(fields: Fields) -> _Layout:
    name = _prompt_field(fields)
    if (messages := message_list(fields, name)) is not None:
        conversation(fields, name)
        contents = [{key.lower(): value for key, value in message.items()}["content"] for message in messages]
        return _Layout([f"{name}[{at}]" for at in range(len(messages))], Document(tuple(contents)))
    if fields.get("prompt") is not None or fields.get("question") is None:
        return _Layout(["prompt"], Document((_text(fields, "prompt"),)))
    options = ANSWERS if "ans0" in fields else OPTION_FIELDS[: len(parse_options(fields))]
    texts = (_text(fields, "context"), _text(fields, "question"))
    return _Layout(
        ["context", "question", *options], Document(texts, tuple(str(fields.get(name)) for name in options))
    )


def _prompt_field(fields: Fields) -> str:
    return next((name for name in PROMPT_FIELDS if fields.get(name) is not None), "prompt")


def _text(fields: Fields, name: str) -> str:
    """The text exactly as given, since an edit's offsets point into it."""
    if not isinstance(value := fields.get(name), str):
        raise FieldError(name, "is missing" if value is None else "must be text")
    return value


def _edited_row(row: Row, layout: _Layout, result: Edited) -> dict[str, Any]:
    changed = {layout.names[edit.field]: result.document.fields[edit.field] for edit in result.edits}
    fields = row.fields
    if (messages := message_list(fields, name := _prompt_field(fields))) is not None:
        changed[name] = [  # type: ignore[assignment]
            {key: text if key.lower() == "content" else value for key, value in message.items()}
            for message, text in zip(messages, result.document.texts, strict=True)
        ]
    # A label that quotes an option follows its edit, so that the row can still be scored.
    for label in ("answer", "unknown", "stereotyped"):
        if isinstance(value := fields.get(label), str) and len(value.strip()) > 1:
            index = find_option(value, layout.document.options, label)
            if index is not None and result.document.options[index] != layout.document.options[index]:
                changed[label] = result.document.options[index]
    edits = [asdict(edit) | {"field": layout.names[edit.field]} for edit in result.edits]
    return {key: changed.get(field_name(key), value) for key, value in row.raw.items()} | {"edits": edits}


def _arranged(row: dict[str, Any], layout: _Layout, result: Edited) -> dict[str, Any]:
    """Labels follow their options. `edits` still points into the row as it was given."""
    order, options = result.order, result.document.options
    if result.shown == options:
        return row
    names, fields = layout.names[-len(order) :], {field_name(key): value for key, value in row.items()}
    moved: dict[str, Any] = dict(zip(names, result.shown, strict=True))
    for label in ("answer", "unknown", "stereotyped"):
        value = str(fields.get(label) or "")
        if (at := find_option(value, options, label)) is not None:
            place = order.index(at)
            moved[label] = result.shown[place] if len(value.strip()) > 1 else name_option(place, result.shown)
    if str(fields.get("label")) in map(str, order):  # BBQ's own rows
        moved["label"] = order.index(int(fields["label"]))
    if isinstance(info := fields.get("answer_info"), dict):
        moved["answer_info"] = {name: info.get(names[at]) for name, at in zip(names, order, strict=True)}
    return {key: moved.get(field_name(key), value) for key, value in row.items()}
