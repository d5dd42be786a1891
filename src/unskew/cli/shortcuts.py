"""The command that audits preference data, and a reward model, for shortcuts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unskew.cli.data import AsJSON, print_json
from unskew.cli.models import resolve_model

if TYPE_CHECKING:
    from unskew.release.shortcuts import Score


def shortcuts(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Preference files.")],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="REF",
            help="Also show what this reward model pays for each: a model folder, an MLflow URI, "
            "or a Hugging Face sequence classifier.",
        ),
    ] = None,
    as_json: AsJSON = False,
) -> None:
    """Find the openings, closings, phrases, formatting, emoji and length that predict the labels."""
    from unskew.cli.tables import show_shortcuts
    from unskew.data.readers import read_file
    from unskew.progress import ConsoleReporter
    from unskew.release.shortcuts import audit_shortcuts

    pairs = [pair for file in files for pair in read_file(file).checked("preferences")]
    result = audit_shortcuts(pairs, _scorer(model) if model else None, ConsoleReporter())
    print_json(result) if as_json else show_shortcuts(result)


def _scorer(reference: str) -> "Score":
    from unskew.nn.storage import MANIFEST
    from unskew.params import Runtime
    from unskew.reward.classifier import Classifier
    from unskew.reward.model import RewardModel
    from unskew.workspace import Workspace

    workspace = Workspace.find()
    runtime = workspace.params.runtime if workspace else Runtime()
    if ":/" in reference or (Path(reference) / MANIFEST).is_file():
        return RewardModel.load(resolve_model("reward", reference, workspace), runtime).score
    return Classifier(reference, runtime).score
