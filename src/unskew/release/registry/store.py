"""Connects to a workspace's MLflow tracking store and registry. MLflow is imported when it is asked for."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from unskew.errors import InputError
from unskew.release.registry import local_store
from unskew.release.registry.product import Product, read_tracking
from unskew.workspace import Workspace

if TYPE_CHECKING:
    from mlflow import MlflowClient

    from unskew.release.registry.versions import Registry

SQLITE = "sqlite:///"
# What `unskew deploy` tells the workers of the deployer's store: its address there, and what identifies it.
DEPLOYED_URI, DEPLOYED_MARK = "UNSKEW_DEPLOYED_TRACKING_URI", "UNSKEW_DEPLOYED_TRACKING_MARK"


@dataclass(frozen=True)
class Store:
    uri: str
    experiment: str
    product: Product
    cache: Path
    is_shared: bool  # with other workspaces, as any store is but the one in this workspace's folder

    @classmethod
    def of(cls, workspace: Workspace | None) -> Self:
        """MLFLOW_TRACKING_URI, or a deployment's, or `mlflow/tracking.yaml`'s, or SQLite beside that file."""
        given = os.environ.get("MLFLOW_TRACKING_URI") or os.environ.get(DEPLOYED_URI)
        product = Product.of(workspace)
        if workspace is None:
            if not given:
                raise InputError("no registry to read: run this in a workspace, or set MLFLOW_TRACKING_URI")
            return cls(given, product.name, product, Path.home() / ".cache" / "unskew", True)
        config, local = read_tracking(workspace.root), f"{SQLITE}{workspace.home / 'mlflow' / 'mlflow.db'}"
        uri, experiment = given or config.get("uri") or local, config.get("experiment") or product.name
        return cls(uri, experiment, product, workspace.cache, uri != local)

    @property
    def shown(self) -> str:
        """The URI without any password."""
        return re.sub(r"//[^/]*@", "//", self.uri)

    @property
    def file(self) -> Path | None:
        """Of an SQLite store."""
        return Path(self.uri.removeprefix(SQLITE)) if self.uri.startswith(SQLITE) else None

    @property
    def exists(self) -> bool:
        """Opening an SQLite store would make it."""
        return self.file is None or self.file.exists()

    def client(self) -> "MlflowClient":
        from mlflow import MlflowClient

        if self.file:
            local_store.prepare(self.file)
        client = MlflowClient(self.uri, self.uri)
        if (mark := os.environ.get(DEPLOYED_MARK)) and _mark(client, mark.partition(" ")[0]) != mark:
            raise InputError(
                f"{self.shown} is not the MLflow store that `unskew deploy` used. Set this worker's "
                "MLFLOW_TRACKING_URI to its own address for that store, or deploy again"
            )
        return client

    def for_workers(self) -> dict[str, str]:
        """A worker may know the server by another address, so its own comes first. No password is passed on.

        A worker's clone does not last, so an SQLite store is named by its place on this machine.
        """
        from unskew.release.registry.versions import experiment_id

        client = self.client()
        mark = {DEPLOYED_MARK: _mark(client, experiment_id(client, self.experiment))}
        return mark | ({DEPLOYED_URI: self.uri} if self.shown == self.uri else {})

    def registry(self) -> "Registry":
        from unskew.release.registry.versions import Registry

        return Registry(self.client(), self.product, self.cache / "models")

    def ping(self) -> None:
        self.client().search_experiments(max_results=1)


def _mark(client: "MlflowClient", experiment: str) -> str:
    """An experiment's id and the millisecond of its making, which no other store shares."""
    from mlflow.exceptions import MlflowException

    try:
        return f"{experiment} {client.get_experiment(experiment).creation_time}"
    except MlflowException as error:
        if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            raise
        return ""
