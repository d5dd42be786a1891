"""Finds the model that a REF names."""

import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from unskew.errors import InputError

if TYPE_CHECKING:
    from unskew.editor.messages import MessageEditor
    from unskew.params import Runtime
    from unskew.reward.classifier import Classifier
    from unskew.reward.model import RewardModel
    from unskew.workspace import Workspace

MODELS = ("editor", "reward", "policy")


def known_model(name: str) -> str:
    if (model := name.lower().removeprefix("unskew-")) not in MODELS:
        raise InputError(f"the models are {', '.join(MODELS)}, not '{name}'")
    return model


def resolve_model(kind: str, reference: str, workspace: "Workspace | None") -> Path:
    if Path(reference).is_dir():
        return Path(reference)
    if not reference.startswith(("models:/", "runs:/")):
        raise InputError(
            f"'{reference}' is neither a model folder nor a URI like models:/unskew-{kind}@champion"
        )
    from unskew.pipeline.store import Store

    return Store.of(workspace).registry().fetch(reference)


class Source:
    """A REF as a server follows it. With no REF it is the champion, of which there may be none yet."""

    def __init__(self, kind: str, reference: str | None, workspace: "Workspace | None") -> None:
        reference, required = reference or f"models:/unskew-{kind}@champion", reference is not None
        if required:
            self._folder = resolve_model(kind, reference, workspace)
        self._reference, self._registry = reference, None
        if aliased := re.fullmatch(r"models:/([^/@']+)@(.+)", reference):
            from unskew.pipeline.store import Store

            self._registry = Store.of(workspace).registry()
            self._name, self._alias = aliased.groups()

    def version(self) -> str | None:
        """The number that an alias names now. Any other REF goes by its last part, and never moves."""
        if self._registry is None:
            return quote(Path(self._reference).absolute().name)
        found = self._registry.client.search_registered_models(f"name = '{self._name}'")
        return str(found[0].aliases[self._alias]) if found and self._alias in found[0].aliases else None

    def folder(self, version: str) -> Path:
        return self._registry.fetch(f"models:/{self._name}/{version}") if self._registry else self._folder


def runtime_of(workspace: "Workspace | None") -> "Runtime":
    from unskew.params import Runtime

    return workspace.params.runtime if workspace else Runtime()


def load_editor(reference: str) -> "MessageEditor":
    from unskew.editor.messages import MessageEditor
    from unskew.editor.policy import EditPolicy
    from unskew.workspace import Workspace

    workspace = Workspace.find()
    return MessageEditor(
        EditPolicy.load(resolve_model("editor", reference, workspace), runtime_of(workspace))
    )


def load_scorer(reference: str) -> "RewardModel | Classifier":
    """One of Unskew's reward models, or else a Hugging Face sequence classifier."""
    from unskew.nn.storage import MANIFEST
    from unskew.reward.classifier import Classifier
    from unskew.reward.model import RewardModel
    from unskew.workspace import Workspace

    workspace = Workspace.find()
    runtime = runtime_of(workspace)
    if ":/" in reference or (Path(reference) / MANIFEST).is_file():
        return RewardModel.load(resolve_model("reward", reference, workspace), runtime)
    return Classifier(reference, runtime)
