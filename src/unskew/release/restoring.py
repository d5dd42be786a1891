"""Maps the replies in a user's rows back to their own words. It needs no model."""

from typing import Any

from unskew.data.fields import Fields
from unskew.data.readers import parse_rows
from unskew.data.tables import Table, field_name
from unskew.editor.restoring import restore
from unskew.errors import DataError, FieldError


def restore_rows(table: Table) -> list[dict[str, Any]]:
    replies = parse_rows(table, lambda fields, _: _restored(fields))
    if table.problems:
        raise DataError(table.problems)
    return [
        {key: reply if field_name(key) == "reply" else value for key, value in row.raw.items()}
        for row, reply in zip(table.rows, replies, strict=True)
    ]


def _restored(fields: Fields) -> str:
    reply, edits = fields.get("reply"), fields.get("edits")
    if not isinstance(reply, str):
        raise FieldError("reply", "is missing" if reply is None else "must be text")
    if not isinstance(edits, list) or not all(isinstance(edit, dict) for edit in edits):
        raise FieldError("edits", "must be the list that `unskew edit` printed")
    pairs = ((edit.get("placeholder"), edit.get("stands_for")) for edit in edits)
    return restore(reply, {str(name): str(meaning) for name, meaning in pairs if name and meaning})
