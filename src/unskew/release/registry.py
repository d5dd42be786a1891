"""The MLflow model registry: one version for each distinct model, and the `champion` alias."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version as installed
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from unskew.errors import InputError
from unskew.hashing import digest as hash_of

ALIAS = "champion"
DIGEST = "digest"
MAX_TAG_LENGTH = 5000


@dataclass(frozen=True)
class Version:
    number: str
    digest: str


class Registry:
    def __init__(self, client: MlflowClient, downloads: Path) -> None:
        self._client = client
        self._downloads = downloads

    def champion(self, model: str) -> Version | None:
        found = self._client.search_registered_models(f"name = '{registered_name(model)}'")
        if not found or ALIAS not in found[0].aliases:
            return None
        entry = self._client.get_model_version(registered_name(model), found[0].aliases[ALIAS])
        return Version(str(entry.version), entry.tags.get(DIGEST, ""))

    def register(self, model: str, folder: Path, digest: str, run_id: str) -> Version:
        """The version that holds these files, made only if there is none."""
        name = registered_name(model)
        if found := self._client.search_model_versions(f"name = '{name}' and tags.{DIGEST} = '{digest}'"):
            return Version(str(found[0].version), digest)
        if not self._client.search_registered_models(f"name = '{name}'"):
            self._client.create_registered_model(name)
        self._upload(folder, run_id, f"{model}/model")
        source = f"{self._client.get_run(run_id).info.artifact_uri}/{model}/model"
        return Version(
            str(self._client.create_model_version(name, source, run_id, tags={DIGEST: digest}).version),
            digest,
        )

    def annotate(self, model: str, version: Version, tags: Mapping[str, str]) -> None:
        for key, value in tags.items():
            self._client.set_model_version_tag(
                registered_name(model), version.number, key, value[:MAX_TAG_LENGTH]
            )

    def crown(self, model: str, version: Version) -> None:
        self._client.set_registered_model_alias(registered_name(model), ALIAS, version.number)

    def fetch(self, uri: str) -> Path:
        """The folder of the model at an MLflow URI. A registered version is downloaded once."""
        from mlflow.artifacts import download_artifacts

        try:
            source = self._source(uri)
            folder = self._downloads / hash_of(source)[:16]
            if not folder.is_dir():
                self._downloads.mkdir(parents=True, exist_ok=True)
                with TemporaryDirectory(dir=self._downloads) as scratch:
                    root = download_artifacts(
                        source, dst_path=scratch, tracking_uri=self._client.tracking_uri
                    )
                    next(Path(root).glob("data/*/unskew.json")).parent.rename(folder)
        except MlflowException as error:
            raise InputError(f"cannot load {uri}: {error.message}. Has `unskew run` promoted one?") from error
        except StopIteration:
            raise InputError(f"{uri} is not an Unskew model") from None
        return folder

    def _source(self, uri: str) -> str:
        reference = uri.removeprefix("models:/")
        if reference == uri:
            return uri
        if "@" in reference:
            return self._client.get_model_version_by_alias(*reference.split("@", 1)).source
        name, _, number = reference.partition("/")
        return self._client.get_model_version(name, number).source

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
            self._client.log_artifacts(run_id, str(path), artifact_path)


def registered_name(model: str) -> str:
    return f"unskew-{model}"
