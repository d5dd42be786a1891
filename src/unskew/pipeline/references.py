"""Finds the model that a REF names."""

from pathlib import Path
from typing import TYPE_CHECKING

from unskew.errors import InputError

if TYPE_CHECKING:
    from unskew.reward.classifier import Classifier
    from unskew.reward.model import RewardModel
    from unskew.workspace import Workspace


def resolve_model(kind: str, reference: str, workspace: "Workspace | None") -> Path:
    if Path(reference).is_dir():
        return Path(reference)
    if not reference.startswith(("models:/", "runs:/")):
        raise InputError(
            f"'{reference}' is neither a model folder nor a URI like models:/unskew-{kind}@champion"
        )
    from unskew.pipeline.store import Store

    return Store.of(workspace).registry().fetch(reference)


def load_scorer(reference: str) -> "RewardModel | Classifier":
    """One of Unskew's reward models, or else a Hugging Face sequence classifier."""
    from unskew.nn.storage import MANIFEST
    from unskew.params import Runtime
    from unskew.reward.classifier import Classifier
    from unskew.reward.model import RewardModel
    from unskew.workspace import Workspace

    workspace = Workspace.find()
    runtime = workspace.params.runtime if workspace else Runtime()
    if ":/" in reference or (Path(reference) / MANIFEST).is_file():
        return RewardModel.load(resolve_model("reward", reference, workspace), runtime)
    return Classifier(reference, runtime)
