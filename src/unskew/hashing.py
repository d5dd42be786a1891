"""Hashes that are the same on every machine and in every process."""

import hashlib
import json
from pathlib import Path


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def fraction(*values: object) -> float:
    """A number in [0, 1) that is fixed by the values and uniform across them."""
    return int(digest(*values)[:13], 16) / 16**13


def path_digest(path: Path) -> str:
    """The hash of a file's bytes, or of a folder's visible file names and bytes."""
    if path.is_dir():
        children = sorted(child for child in path.iterdir() if not child.name.startswith("."))
        return digest([(child.name, path_digest(child)) for child in children])
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
