"""Finds a pretrained model's files, without importing torch. A name is a folder or OWNER/NAME[@REVISION]."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants

from unskew.errors import InputError
from unskew.files import read_json
from unskew.hashing import path_digest

WEIGHTS = ("*.safetensors",)
SINGLE_FILE, INDEX = "model.safetensors", "model.safetensors.index.json"
TRAINER_SETTINGS = "training_args.bin"
FILES = ["*.json", "*.txt", "*.model", "*.jinja", TRAINER_SETTINGS, SINGLE_FILE]

_pinned: dict[str, str] = {}


def pin(name: str, version: str) -> None:
    """Make a hub name mean this commit for the rest of the process, whatever this machine has cached.

    A stage pins the versions in its fingerprint, so that all the workers of a run load the same files.
    """
    _pinned[name] = version


def model_folder(name: str) -> Path:
    """A local folder as it is, or a hub model's folder, downloaded the first time it is asked for."""
    folder = Path(name) if Path(name).is_dir() else _cached(name) or _download(name)
    if not _is_whole(folder):
        absent = [file.name for file in weight_files(folder) if not file.is_file()]
        if absent and absent != [SINGLE_FILE]:
            raise InputError(f"model '{name}' lacks {absent[0]}, which its {INDEX} names")
        raise InputError(f"model '{name}' lacks config.json or weights in the safetensors format")
    return folder


def local_copy(name: str, root: Path) -> Path | None:
    """The model's folder, or None if a run would download it. This downloads nothing."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    if (root / name).is_dir():
        return model_folder(str(root / name))
    repository, revision = _address(name)
    try:
        config = try_to_load_from_cache(repository, "config.json", revision=revision)
    except HFValidationError:
        raise InputError(f"model '{name}' is neither a folder nor a name on the Hugging Face Hub") from None
    with suppress(InputError):  # a download that was cut short
        return model_folder(str(Path(config).parent)) if isinstance(config, str) else None
    return None


def model_version(folder: Path) -> str:
    """A hub model's commit, or the hash of a local folder."""
    return folder.name if folder.parent.name == "snapshots" else path_digest(folder)


def weight_files(folder: Path) -> list[Path]:
    """The files that transformers loads: the single one, or else the shards that the index names."""
    if (folder / SINGLE_FILE).is_file() or not (folder / INDEX).is_file():
        return [folder / SINGLE_FILE]
    try:
        names = sorted(set(read_json(folder / INDEX)["weight_map"].values()))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder / INDEX} is damaged: it has no readable weight_map") from error
    if not names or any(Path(name).name != name or not name.endswith(".safetensors") for name in names):
        raise InputError(f"{folder / INDEX} must name safetensors files in its own folder")
    return [folder / name for name in names]


def _address(name: str) -> tuple[str, str]:
    repository, _, revision = name.partition("@")
    return repository, _pinned.get(name) or revision or "main"


def _cached(name: str) -> Path | None:
    repository, revision = _address(name)
    cache = Path(constants.HF_HUB_CACHE) / f"models--{repository.replace('/', '--')}"
    if (reference := cache / "refs" / revision).is_file():
        revision = reference.read_text().strip()
    folder = cache / "snapshots" / revision
    return folder if _is_whole(folder) and (folder / "tokenizer_config.json").is_file() else None


def _download(name: str) -> Path:
    """The index comes first, and then the shards that it names, from the same commit."""
    from huggingface_hub import snapshot_download

    repository, revision = _address(name)
    try:
        folder = Path(
            snapshot_download(repository, revision=revision, allow_patterns=FILES, ignore_patterns=["*/*"])
        )
        if shards := [file.name for file in weight_files(folder) if file.name != SINGLE_FILE]:
            snapshot_download(repository, revision=folder.name, allow_patterns=shards)
    except Exception as error:  # the hub client raises its own errors and those of its HTTP library
        cause = str(error).strip().splitlines()[0]
        raise InputError(f"model '{name}' is not a folder and cannot be downloaded: {cause}") from error
    return folder


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and all(file.is_file() for file in weight_files(folder))
