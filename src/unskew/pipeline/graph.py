"""Reads the stage graph from `dvc.yaml`, its only definition, and what ran from `dvc.lock`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from unskew.settings import write_yaml

LockEntries = Mapping[str, Any]


@dataclass(frozen=True)
class StageSpec:
    name: str
    command: str
    deps: list[str]
    outs: list[str]
    params: list[str]
    branch: str
    pool: str
    always: bool
    model: str | None

    @property
    def script(self) -> str:
        return next(word for word in self.command.split() if word.endswith(".py"))

    @property
    def decisions(self) -> list[str]:
        return [out for out in self.outs if out.endswith("decision.json")]

    def reads(self, key: str) -> bool:
        """Whether the stage lists this dotted parameter, or a section that holds it."""
        return any(f"{key}.".startswith(f"{listed}.") for listed in self.params)


class Graph:
    def __init__(self, root: Path) -> None:
        self._lock = root / "dvc.lock"
        stages = YAML(typ="safe").load(root / "dvc.yaml")["stages"]
        self.stages = {name: _spec(name, stage) for name, stage in stages.items()}
        producers = {out: spec.name for spec in self.stages.values() for out in spec.outs}
        self._parents = {
            s.name: {producers[dep] for dep in s.deps if dep in producers} for s in self.stages.values()
        }

    def order(self) -> list[StageSpec]:
        """The stages as listed, except that none comes before what it needs."""
        TopologicalSorter(self._parents).prepare()
        names: dict[str, None] = {}
        for name in self.stages:
            names |= dict.fromkeys([*self.upstream(name), name])
        return [self.stages[name] for name in names]

    def upstream(self, name: str) -> list[str]:
        """Every stage that this one rests on, each after those that it rests on itself."""
        chains = ([*self.upstream(parent), parent] for parent in sorted(self._parents[name]))
        return list(dict.fromkeys(stage for chain in chains for stage in chain))

    def lock_entries(self) -> dict[str, Any]:
        return YAML(typ="safe").load(self._lock).get("stages", {}) if self._lock.is_file() else {}

    def merge_lock(self, entries: LockEntries) -> None:
        write_yaml(self._lock, {"schema": "2.0", "stages": self.lock_entries() | dict(entries)})


def output_hashes(entries: LockEntries) -> dict[str, str]:
    return {out["path"]: out["md5"] for entry in entries.values() for out in entry.get("outs", [])}


def _spec(name: str, stage: Mapping[str, Any]) -> StageSpec:
    outs = [path for kind in ("outs", "metrics", "plots") for path in _paths(stage.get(kind, []))]
    meta = stage.get("meta", {})
    deps, params = stage.get("deps", []), stage.get("params", [])
    branch, pool = meta.get("branch", ""), meta.get("pool", "cpu")
    always = stage.get("always_changed", False)
    return StageSpec(name, stage["cmd"], deps, outs, params, branch, pool, always, meta.get("model"))


def _paths(entries: Iterable[str | Mapping[str, Any]]) -> list[str]:
    """An out is a path, or a mapping from its path to its options."""
    return [entry if isinstance(entry, str) else next(iter(entry)) for entry in entries]
