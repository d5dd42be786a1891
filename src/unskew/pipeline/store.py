"""Connects to a workspace's MLflow tracking store and registry."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from mlflow import MlflowClient

from unskew.errors import InputError
from unskew.files import replacing
from unskew.release.registry import Registry
from unskew.settings import read_yaml
from unskew.workspace import Workspace


@dataclass(frozen=True)
class Store:
    uri: str
    experiment: str
    cache: Path

    @classmethod
    def of(cls, workspace: Workspace | None) -> "Store":
        """MLFLOW_TRACKING_URI, or else `mlflow/tracking.yaml`, or else SQLite beside that file."""
        given = os.environ.get("MLFLOW_TRACKING_URI")
        if workspace is None:
            if not given:
                raise InputError("no registry to read: run this in a workspace, or set MLFLOW_TRACKING_URI")
            return cls(given, "unskew", Path.home() / ".cache" / "unskew")
        config = read_yaml(workspace.root / "mlflow" / "tracking.yaml")
        local = f"sqlite:///{workspace.home / 'mlflow' / 'mlflow.db'}"
        return cls(given or config.get("uri") or local, config.get("experiment", "unskew"), workspace.cache)

    @property
    def shown(self) -> str:
        """The URI without any password."""
        return re.sub(r"//[^/]*@", "//", self.uri)

    def client(self) -> MlflowClient:
        """A new SQLite store appears whole, since one that a kill left half migrated cannot be opened."""
        if (
            self.uri.startswith("sqlite:///")
            and not (file := Path(self.uri.removeprefix("sqlite:///"))).exists()
        ):
            with FileLock(f"{file}.lock"):
                if not file.exists():
                    with replacing(file) as partial:
                        MlflowClient(*[f"sqlite:///{partial}"] * 2).search_registered_models()
        return MlflowClient(self.uri, self.uri)

    def registry(self) -> Registry:
        return Registry(self.client(), self.cache / "models")
