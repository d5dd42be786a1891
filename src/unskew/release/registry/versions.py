"""The MLflow model registry: one version for each distinct model, and the `champion` alias."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version as installed
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from unskew.errors import InputError, outage
from unskew.files import read_json
from unskew.hashing import digest as hash_of
from unskew.release.registry.layouts import model_in
from unskew.release.registry.product import ALIAS, Product
from unskew.workspace import TRACKING

DIGEST, OWNER = "digest", "unskew.product"
MAX_TAG_LENGTH = 5000
TRAINING = {"mlflow.experimentKind": "custom_model_development"}  # MLflow's UI then shows runs, not traces


@dataclass(frozen=True)
class Version:
    number: str
    digest: str
    tags: Mapping[str, str]


def upsert(write: Callable[..., object], *row: object) -> None:
    """MLflow looks for a row and then inserts it, so of two first writers one fails. It can then update."""
    try:
        write(*row)
    except MlflowException:
        write(*row)


class Registry:
    """One product's models."""

    def __init__(self, client: MlflowClient, product: Product, downloads: Path) -> None:
        self.client, self.product = client, product
        self._downloads = downloads

    def entry(self, model: str) -> Any:
        return self._entry(self.product.named(model))

    def require_own(self, model: str) -> None:
        """Refuse a model that another product registered under the same name."""
        owner = entry.tags.get(OWNER) if (entry := self.entry(model)) else None
        if owner and self.product.id not in (None, owner):
            raise InputError(
                f"{self.product.named(model)} in this MLflow registry belongs to another product. Give yours "
                f"a `name` of its own in {TRACKING}; if it is that product, set `id: {owner}` there"
            )

    def claim(self, model: str) -> None:
        """Make a registered model that has no owner this product's."""
        if self.product.id and (entry := self.entry(model)) and OWNER not in entry.tags:
            upsert(self.client.set_registered_model_tag, entry.name, OWNER, self.product.id)
        self.require_own(model)

    def alias(self, model: str) -> str | None:
        """The number of the champion."""
        return self.aliased(self.product.named(model), ALIAS)

    def aliased(self, name: str, alias: str) -> str | None:
        """The number of the version that any alias of any registered model names."""
        entry = self._entry(name)
        return str(entry.aliases[alias]) if entry and alias in entry.aliases else None

    def folder(self, model: str, number: str) -> Path:
        return self.fetch(f"models:/{self.product.named(model)}/{number}")

    def artifact(self, run_id: str, path: str) -> Any:
        """A JSON file of a run, or None if the run was killed before it was uploaded."""
        listed = self.client.list_artifacts(run_id, path.rpartition("/")[0] or None)
        if path not in [file.path for file in listed]:
            return None
        with TemporaryDirectory() as scratch:
            return read_json(Path(self.client.download_artifacts(run_id, path, scratch)))

    def _entry(self, name: str) -> Any:
        return next(iter(self.client.search_registered_models(f"name = '{name}'")), None)

    def version(self, model: str, number: str) -> Version:
        try:
            return _version(self.client.get_model_version(self.product.named(model), number))
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            raise InputError(f"version {number} of the {model} has been deleted from the registry") from None

    def versions(self, model: str, digest: str | None = None) -> list[Version]:
        """Oldest first."""
        query = f"name = '{self.product.named(model)}'" + (
            f" and tags.{DIGEST} = '{digest}'" if digest else ""
        )
        return sorted(
            map(_version, self.client.search_model_versions(query)), key=lambda one: int(one.number)
        )

    def find(self, model: str, digest: str) -> Version | None:
        return next(iter(self.versions(model, digest)), None)

    def register(self, model: str, folder: Path, digest: str, run_id: str) -> Version:
        """The version with these files, made only if there is none. Of two made at once, the first stays."""
        name = self.product.named(model)
        if not self.find(model, digest):
            self._upload(folder, run_id, f"{model}/model")
            source = f"{self.client.get_run(run_id).info.artifact_uri}/{model}/model"
            self.client.create_model_version(name, source, run_id, tags={DIGEST: digest})
        first, *copies = self.versions(model, digest)
        for copy in copies:
            with suppress(MlflowException):  # its maker may be deleting it too
                self.client.delete_model_version(name, copy.number)
        return first

    def annotate(self, model: str, version: Version, tags: Mapping[str, str]) -> None:
        for key, value in tags.items():
            row = self.product.named(model), version.number, key, value[:MAX_TAG_LENGTH]
            upsert(self.client.set_model_version_tag, *row)

    def set_alias(self, model: str, number: str) -> None:
        upsert(self.client.set_registered_model_alias, self.product.named(model), ALIAS, number)

    def pinned(self, uri: str) -> str:
        """The URI with any alias replaced by the number of its version."""
        name, _, alias = uri.removeprefix("models:/").partition("@")
        if not alias or not uri.startswith("models:/"):
            return uri
        self.fetch(uri)  # which explains an alias that names nothing
        return f"models:/{name}/{self.client.get_model_version_by_alias(name, alias).version}"

    def fetch(self, uri: str) -> Path:
        """The folder of the model at an MLflow URI. A registered version is downloaded once."""
        from mlflow.artifacts import download_artifacts

        try:
            source, store = self._source(uri), self.client.tracking_uri
            folder = self._downloads / hash_of(source)[:16]
            if not folder.is_dir():
                self._downloads.mkdir(parents=True, exist_ok=True)
                with TemporaryDirectory(dir=self._downloads) as scratch:
                    (target := Path(scratch) / "download").mkdir()
                    root = download_artifacts(
                        source, dst_path=str(target), tracking_uri=store, registry_uri=store
                    )
                    try:
                        model_in(Path(root), uri).rename(folder)
                    except OSError:
                        if not folder.is_dir():  # or another process has just downloaded it
                            raise
        except MlflowException as error:
            if outage(error):
                raise
            raise InputError(
                f"cannot load {uri}: {error.message.rstrip('.')}. Has `unskew run` promoted one?"
            ) from error
        return folder

    def _source(self, uri: str) -> str:
        reference = uri.removeprefix("models:/")
        if reference == uri or not {"@", "/"} & set(reference):  # the id of a logged model has neither
            return uri
        if "@" in reference:
            return self.client.get_model_version_by_alias(*reference.split("@", 1)).source
        name, _, number = reference.partition("/")
        return self.client.get_model_version(name, number).source

    def _upload(self, folder: Path, run_id: str, artifact_path: str) -> None:
        from mlflow.pyfunc import save_model

        # Unskew itself is installed from its repository, so no requirement may name it.
        requirements = [f"{name}=={installed(name).partition('+')[0]}" for name in ("torch", "transformers")]
        with TemporaryDirectory() as scratch:
            path = Path(scratch) / "model"
            save_model(
                path,
                loader_module="unskew.release.pyfunc",
                data_path=str(folder),
                pip_requirements=requirements,
            )
            self.client.log_artifacts(run_id, str(path), artifact_path)


def experiment_id(client: MlflowClient, name: str) -> str:
    """An SQLite store keeps its artifacts beside its database, whichever folder a stage runs in."""
    if not client.get_experiment_by_name(name):
        database = client.tracking_uri.removeprefix("sqlite:///")
        beside = (Path(database).resolve().parent / "artifacts").as_uri()
        try:
            client.create_experiment(name, beside if database != client.tracking_uri else None, TRAINING)
        except MlflowException:
            if not client.get_experiment_by_name(name):  # or another process has just made it
                raise
    found = client.get_experiment_by_name(name)
    if found.lifecycle_stage != "active":
        raise InputError(
            f"MLflow's experiment '{name}' has been deleted; restore it with `mlflow experiments restore`"
        )
    return found.experiment_id


def _version(entry: Any) -> Version:
    return Version(str(entry.version), entry.tags.get(DIGEST, ""), entry.tags)
