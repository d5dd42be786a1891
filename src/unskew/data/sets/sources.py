"""Resolves the entries of `data.qa`, `data.preferences` and the like to records."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from unskew.data.formats.pair_files import Keep
from unskew.data.formats.readers import Dataset, read_file, read_rows, whole
from unskew.data.io.columns import Columns
from unskew.data.io.hub import DatasetName, dataset_rows
from unskew.data.sets.public import mirrored_files, public_kind, read_public
from unskew.data.sets.starter import PAIRS, starter_pairs, starter_questions
from unskew.errors import InputError
from unskew.workspace import Workspace

PREPARED = ("data/qa", "data/preferences")


@dataclass(frozen=True)
class Sources:
    root: Path
    mirror: str | None
    downloads: Path
    columns: Columns = field(default_factory=dict)

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        data = workspace.params.data
        return cls(workspace.root, data.mirror, workspace.cache / "downloads", data.columns)

    def files(self, source: str, kind: str) -> list[Path]:
        """The local files behind a source, whose bytes decide whether `prepare` reruns."""
        if source == "starter":
            return [self._starter / ("questions" if kind == "qa" else PAIRS)]
        if public_kind(source):
            return mirrored_files(source, self.root / self.mirror) if self.mirror else []
        if self._remote(source):
            return []
        if not (self.root / source).is_file():
            raise InputError(f"{self.root / source}: no such file, and no public set is named '{source}'")
        if (self.root / source).resolve().parent in [(self.root / name).resolve() for name in PREPARED]:
            raise InputError(
                f"{source} is in a folder that each run writes its splits to; move it up to data/"
            )
        return [self.root / source]

    def commit(self, source: str) -> str | None:
        """The commit of a Hugging Face dataset, which decides the same for it."""
        name = None if public_kind(source) else self._remote(source)
        return name.commit() if name else None

    def read(self, source: str, kind: str | None, keep: Keep = whole, *, training: bool = False) -> Dataset:
        """Read a source, holding what `keep` returns of each pair.

        `kind` chooses between the starter set's two halves, and between a file's prompts and its preferences.
        With `training`, a Hugging Face dataset's test and validation splits are left out.
        """
        if source == "starter":
            if not self._starter.is_dir():
                raise InputError("the starter set belongs to a workspace; make one with `unskew init DIR`")
            if kind == "qa":
                return Dataset(source, kind, starter_questions(self._starter), [])
            return Dataset(source, kind, list(map(keep, starter_pairs(self._starter))), [])
        if found := public_kind(source):
            records = read_public(source, self.root / self.mirror if self.mirror else None, self.downloads)
            return Dataset(source, found, list(map(keep, records)) if found == "preferences" else records, [])
        if name := self._remote(source):
            rows = partial(dataset_rows, name=name, training=training)
            return read_rows(source, rows, self.columns, kind, keep)
        return read_file(self.root / source, self.columns, kind, keep)

    @property
    def _starter(self) -> Path:
        return self.root / "data" / "starter"

    def _remote(self, source: str) -> DatasetName | None:
        return None if (self.root / source).exists() else DatasetName.parse(source)


def read_files(paths: Sequence[Path]) -> list[Dataset]:
    return [read_file(path, own_columns()) for path in paths]


def own_columns() -> dict[str, str]:
    """The `data.columns` of the workspace that holds the current folder, if there is one."""
    workspace = Workspace.find()
    return workspace.params.data.columns if workspace else {}
