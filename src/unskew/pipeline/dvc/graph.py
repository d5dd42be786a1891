"""The graph of stages as DVC reads it from `dvc.yaml`, its only definition, and what ran from `dvc.lock`."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from ruamel.yaml import YAML

from unskew import __version__
from unskew.errors import InputError
from unskew.files import read_json, write_json
from unskew.hashing import digest
from unskew.params import Params
from unskew.settings import PARAMS, write_yaml

LockEntries = Mapping[str, Any]

BRANCHES = ("qa", "preferences")


@dataclass(frozen=True)
class StageSpec:
    """Paths are relative to the workspace. `outs` include the metrics and the plots."""

    name: str
    command: str
    parents: list[str]
    deps: list[str]
    outs: list[str]
    plots: list[str]
    params: list[str]  # keys of params.yaml; "" is all of it
    always: bool
    branch: str
    pool: str
    model: str | None

    @property
    def scripts(self) -> list[str]:
        return [word for word in self.command.split() if word.endswith(".py")]

    @property
    def decisions(self) -> list[str]:
        return [out for out in self.outs if out.endswith("/decision.json")]

    @property
    def fingerprints(self) -> list[str]:
        return [dep for dep in self.deps if dep.startswith("data/inputs/")]

    def reads(self, key: str) -> bool:
        """Whether the stage lists this dotted parameter, or a section that holds it."""
        return any(not listed or f"{key}.".startswith(f"{listed}.") for listed in self.params)


class Graph:
    def __init__(self, root: Path, stages: Iterable[StageSpec]) -> None:
        self._lock = root / "dvc.lock"
        self.stages = {stage.name: stage for stage in stages}

    @classmethod
    def read(cls, root: Path) -> Self:
        with repository(root) as repo:
            stages = dvc_stages(repo)
            return cls(root, [_spec(stage, repo.index.graph, stages) for stage in stages.values()])

    @classmethod
    def remembered(cls, root: Path) -> Self:
        """DVC's last answer, if its files are the same. Asking anew takes each stage most of a second."""
        texts = [(root / name).read_text(encoding="utf-8") for name in ("dvc.yaml", PARAMS)]
        path, key = (
            root / ".unskew" / "graph.json",
            digest(texts, __version__, list(StageSpec.__annotations__)),
        )
        with suppress(OSError, ValueError):
            if (stored := read_json(path))["key"] == key:
                return cls(root, [StageSpec(**stage) for stage in stored["stages"]])
        graph = cls.read(root)
        if "vars:" not in texts[0]:  # which may name further files
            write_json(path, {"key": key, "stages": list(map(asdict, graph.stages.values()))})
        return graph

    def order(self) -> list[StageSpec]:
        """The stages as listed, except that none comes before what it needs."""
        names = dict.fromkeys(one for name in self.stages for one in (*self.upstream(name), name))
        return [self.stages[name] for name in names]

    def upstream(self, name: str) -> list[str]:
        """Every stage that this one rests on, each after those that it rests on itself."""
        chains = ([*self.upstream(parent), parent] for parent in self.stages[name].parents)
        return list(dict.fromkeys(stage for chain in chains for stage in chain))

    def is_off(self, name: str, params: Params) -> bool:
        """Whether it, or a stage before it, is of a branch with no data or of a model that is not trained."""
        empty = [branch for branch in BRANCHES if not getattr(params.data, branch)]
        stages = (self.stages[one] for one in (name, *self.upstream(name)))
        return any(stage.branch in empty or stage.model not in (None, *params.models) for stage in stages)

    def planned(self, params: Params) -> list[StageSpec]:
        if not params.models:
            why = ". A policy is tested on pairs, which `unskew pairs` makes from prompts"
            raise InputError(
                "data.qa and data.preferences are both empty, so there is nothing to train"
                + (why if params.data.ppo_prompts else "")
            )
        return [stage for stage in self.order() if not self.is_off(stage.name, params)]

    def gate_of(self, model: str) -> StageSpec:
        """The stage that decides on a model."""
        out = f"reports/{model}/decision.json"
        if stage := next((stage for stage in self.stages.values() if out in stage.outs), None):
            return stage
        raise InputError(f"no stage of dvc.yaml writes {out}, so the {model} has no gate")

    def own_checks(self, model: str) -> list[str]:
        """The files in which the user's stages add to a model's gate."""
        folder, gate = f"reports/{model}/checks/", self.gate_of(model)
        files = {out: stage for stage in self.stages.values() for out in stage.outs if out.startswith(folder)}
        for out, stage in files.items():
            if stage.name not in gate.parents:
                raise InputError(
                    f"dvc.yaml: add {out} to the deps of {gate.name}, or that gate would not wait for it"
                )
        return list(files)

    def lock_entries(self) -> dict[str, Any]:
        return YAML(typ="safe").load(self._lock).get("stages", {}) if self._lock.is_file() else {}

    def merge_lock(self, entries: LockEntries) -> None:
        write_yaml(self._lock, {"schema": "2.0", "stages": self.lock_entries() | dict(entries)})


@contextmanager
def repository(root: Path) -> Iterator[Any]:
    """The workspace as DVC opens it."""
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    logging.getLogger("dvc").setLevel(logging.ERROR)
    try:
        with Repo(str(root), _wait_for_lock=True) as repo:
            yield repo
    except DvcException as error:
        causes = " ".join(str(one) for one in (error, error.__cause__) if one)
        raise InputError(f"DVC: {' '.join(causes.split())}") from error


def dvc_stages(repo: Any) -> dict[str, Any]:
    """Those of the workspace's own `dvc.yaml`, by name, with any `foreach` or `matrix` spelled out."""
    return {stage.name: stage for stage in repo.index.stages if stage.path_in_repo == "dvc.yaml"}


def is_params(dep: Any) -> bool:
    return dep.hash_name == "params" and path_of(dep) == PARAMS


def path_of(file: Any) -> str:
    """Of a dep or an out."""
    root = Path(file.repo.root_dir)
    return Path(file.fs_path).relative_to(root).as_posix() if file.is_in_repo else file.def_path


def output_hashes(entries: LockEntries) -> dict[str, str]:
    return {out["path"]: out["md5"] for entry in entries.values() for out in entry.get("outs", [])}


def _spec(stage: Any, graph: Any, stages: Mapping[str, Any]) -> StageSpec:
    meta = stage.meta if isinstance(stage.meta, Mapping) else {}
    return StageSpec(
        name=stage.name,
        command=stage.cmd if isinstance(stage.cmd, str) else " && ".join(stage.cmd),
        parents=sorted(name for name, other in stages.items() if graph.has_edge(stage, other)),
        deps=[path_of(dep) for dep in stage.deps if not is_params(dep)],
        outs=list(map(path_of, stage.outs)),
        plots=[path_of(out) for out in stage.outs if out.plot],
        params=[key for dep in stage.deps if is_params(dep) for key in dep.params or [""]],
        always=bool(stage.always_changed),
        branch=meta.get("branch", ""),
        pool=meta.get("pool", "cpu"),
        model=meta.get("model"),
    )
