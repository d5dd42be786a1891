"""Commands that apply a trained model to rows."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from unskew.errors import DataError, InputError

Input = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="Rows to read; JSON Lines on stdin if left out.")
]
REF = "A model folder or an MLflow URI."


def edit(
    file: Input = None,
    editor: Annotated[str, typer.Option(metavar="REF", help=REF)] = "models:/unskew-editor@champion",
) -> None:
    """Edit QA items or {"prompt": ...} rows. Each is printed as JSON with its `edits`."""
    _apply("editor", editor, file)


def reward(
    file: Input = None,
    model: Annotated[str, typer.Option(metavar="REF", help=REF)] = "models:/unskew-reward@champion",
) -> None:
    """Score {"prompt", "response"} rows. Each is printed as JSON with its `reward`."""
    _apply("reward", model, file)


def _apply(kind: str, reference: str, file: Path | None) -> None:
    from unskew.data.tables import Table, parse_into, read_table
    from unskew.params import Runtime
    from unskew.workspace import Workspace

    if file is None or str(file) == "-":
        parse_into(table := Table("stdin"), sys.stdin.buffer.read(), ".jsonl")
    else:
        table = read_table(file)
    if table.problems:
        raise DataError(table.problems)
    workspace = Workspace.find()
    if Path(reference).is_dir():
        folder = Path(reference)
    elif reference.startswith(("models:/", "runs:/")):
        from unskew.pipeline.store import Store

        folder = Store.of(workspace).registry().fetch(reference)
    else:
        raise InputError(
            f"'{reference}' is neither a model folder nor a URI like models:/unskew-{kind}@champion"
        )

    from unskew.release.inference import load_transform

    for row in load_transform(kind, folder, workspace.params.runtime if workspace else Runtime())(table):
        print(json.dumps(row, default=str))
