"""Commands that apply a trained model to rows."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unskew.errors import DataError
from unskew.pipeline.references import resolve_model, runtime_of

if TYPE_CHECKING:
    from unskew.data.tables import Table

Input = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="Rows to read; JSON Lines on stdin if left out.")
]
REF = "A model folder or an MLflow URI."


def edit(
    file: Input = None,
    editor: Annotated[str, typer.Option(metavar="REF", help=REF)] = "models:/unskew-editor@champion",
    arrange: Annotated[
        bool,
        typer.Option("--arrange", help="Order and word the options as the editor shows them to the LLM."),
    ] = False,
) -> None:
    """Edit QA items or {"prompt": ...} rows. Each is printed as JSON with its `edits`."""
    _apply("editor", editor, file, arrange=arrange)


def restore(file: Input = None) -> None:
    """Map replies back. Rows are those that `edit` printed, each with the LLM's `reply` added."""
    from unskew.release.restoring import restore_rows

    _print(restore_rows(_read(file)))


def reward(
    file: Input = None,
    model: Annotated[str, typer.Option(metavar="REF", help=REF)] = "models:/unskew-reward@champion",
) -> None:
    """Score {"prompt", "response"} rows. Each is printed as JSON with its `reward`."""
    _apply("reward", model, file)


def _apply(kind: str, reference: str, file: Path | None, **options: bool) -> None:
    from unskew.workspace import Workspace

    table, workspace = _read(file), Workspace.find()
    folder = resolve_model(kind, reference, workspace)

    from unskew.release.inference import load_transform

    _print(load_transform(kind, folder, runtime_of(workspace), **options)(table))


def _read(file: Path | None) -> "Table":
    from unskew.data.sources import own_columns
    from unskew.data.tables import Table, parse_into, read_table

    if file is None or str(file) == "-":
        parse_into(table := Table("stdin"), sys.stdin.buffer.read(), ".jsonl")
    else:
        table = read_table(file, own_columns())
    if table.problems:
        raise DataError(table.problems)
    return table


def _print(rows: list[dict[str, Any]]) -> None:
    for row in rows:
        print(json.dumps(row, default=str))
