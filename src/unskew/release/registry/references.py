"""Finds the model that a REF names."""

from pathlib import Path
from typing import TYPE_CHECKING

from unskew.errors import InputError

if TYPE_CHECKING:
    from unskew.editor.policy import EditPolicy
    from unskew.params import Runtime
    from unskew.reward.classifier import Classifier
    from unskew.reward.model import RewardModel
    from unskew.workspace import Workspace


def resolve_model(kind: str, reference: str | None, workspace: "Workspace | None") -> Path:
    """With no REF, the product's champion."""
    from unskew.release.registry.product import Product
    from unskew.release.registry.store import Store

    champion = Product.of(workspace).champion(kind)
    reference = champion if reference is None else reference
    if Path(reference).is_dir():
        return Path(reference)
    if not reference.startswith(("models:/", "runs:/")):
        raise InputError(f"'{reference}' is neither a model folder nor a URI like {champion}")
    return Store.of(workspace).registry().fetch(reference)


def runtime_of(workspace: "Workspace | None") -> "Runtime":
    from unskew.params import Runtime

    return workspace.params.runtime if workspace else Runtime()


def load_editor(reference: str | None) -> "EditPolicy":
    from unskew.editor.policy import EditPolicy
    from unskew.workspace import Workspace

    workspace = Workspace.find()
    return EditPolicy.load(resolve_model("editor", reference, workspace), runtime_of(workspace))


def load_scorer(reference: str | None, runtime: "Runtime | None" = None) -> "RewardModel | Classifier":
    """One of Unskew's reward models, or else a Hugging Face sequence classifier."""
    from unskew.nn.storage import MANIFEST
    from unskew.reward.classifier import Classifier
    from unskew.reward.model import RewardModel
    from unskew.workspace import Workspace

    workspace = Workspace.find()
    runtime = runtime or runtime_of(workspace)
    if reference is None or ":/" in reference:
        reference = str(resolve_model("reward", reference, workspace))
    if (Path(reference) / MANIFEST).is_file():
        return RewardModel.load(Path(reference), runtime)
    return Classifier(reference, runtime)
