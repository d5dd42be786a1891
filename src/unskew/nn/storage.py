"""A trained model's folder: a stock transformers model, any heads and LoRA adapter, and `unskew.json`."""

import shutil
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from unskew.errors import InputError
from unskew.files import read_json, write_json
from unskew.nn import adapters
from unskew.nn.hub import INDEX, SINGLE_FILE
from unskew.nn.linear import unpack

FORMAT_VERSIONS = {"editor": 2, "reward": 2, "policy": 2}
MANIFEST = "unskew.json"
HEADS = "heads.safetensors"
POOLER = "pooler.safetensors"
SHARD_SIZE = "1GB"  # so that no file's upload outlasts MLflow's time-out of 120 s


def save_model(
    folder: Path,
    kind: str,
    settings: dict[str, Any],
    model: Any,
    tokenizer: Any,
    heads: nn.Module | None = None,
    pooler: nn.Module | None = None,
) -> None:
    """The manifest goes last, so that a folder left half written is no model."""
    for stale in (MANIFEST, SINGLE_FILE, INDEX):  # an earlier single file would be loaded in place of shards
        (folder / stale).unlink(missing_ok=True)
    shutil.rmtree(folder / adapters.FOLDER, ignore_errors=True)
    unpack(model)
    merged = adapters.merged_weights(model)
    model.save_pretrained(
        folder, state_dict=model.state_dict() | merged if merged else None, max_shard_size=SHARD_SIZE
    )
    adapters.save_adapter(model, folder)
    tokenizer.save_pretrained(folder)
    if heads is not None:
        save_file(heads.state_dict(), folder / HEADS)
    if pooler is not None and (weights := pooler.state_dict()):
        save_file(weights, folder / POOLER)
    write_json(folder / MANIFEST, {"format_version": FORMAT_VERSIONS[kind], "kind": kind, **settings})


def format_version(folder: Path) -> int:
    return read_json(folder / MANIFEST)["format_version"]


def read_settings(folder: Path, kind: str) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} is not an Unskew model: it has no {MANIFEST}")
    settings = read_json(folder / MANIFEST)
    if (version := settings.pop("format_version")) > (newest := FORMAT_VERSIONS.get(settings["kind"], 1)):
        raise InputError(f"{folder} has format {version}, and this Unskew reads up to {newest}; upgrade it")
    if (found := settings.pop("kind")) != kind:
        raise InputError(f"{folder} holds a model of kind '{found}', not '{kind}'")
    return settings


def load_heads(folder: Path, heads: nn.Module, file: str = HEADS) -> None:
    try:
        heads.load_state_dict(load_file(folder / file))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{folder / file} is missing or damaged: {' '.join(str(error).split())}") from error
