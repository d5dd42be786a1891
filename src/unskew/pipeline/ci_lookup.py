"""Finds the decisions that a run elsewhere made on what a checkout holds, as a CI runner must."""

import hashlib
import os
from pathlib import Path
from typing import Any

from unskew.errors import InputError
from unskew.hashing import digest, path_digest
from unskew.pipeline.dvc.fingerprint import data_files, dataset_commits, stage_code
from unskew.pipeline.dvc.graph import Graph
from unskew.pipeline.tracking import latest_record
from unskew.release.kinds import KINDS
from unskew.release.registry.history import HistoryLog
from unskew.release.registry.product import Product
from unskew.release.registry.store import Store
from unskew.settings import flatten, read_yaml
from unskew.workspace import Workspace

RECIPE = "unskew.recipe"


def recipe(workspace: Workspace, graph: Graph, model: str) -> str:
    """A hash of the code, params and data that a model's verdict comes of. Committing does not change it.

    Of the files, only those that git can see count, since a runner has no others.
    """
    root, gate = workspace.root, graph.gate_of(model).name
    stages = [graph.stages[name] for name in (*graph.upstream(gate), gate)]
    made = {out for stage in graph.stages.values() for out in stage.outs}
    paths = {dep for stage in stages for dep in stage.deps if dep not in made}
    settings, used = flatten(workspace.params.model_dump()), []
    for stage in stages:
        params = {key: value for key, value in settings.items() if stage.reads(key)}
        used.append([stage.name, stage.command, stage.deps, params, stage_code(root, stage, remember=True)])
        paths |= {str(file) for _, _, file in data_files(workspace, stage, missing_ok=True)}
        for value in params.values():  # any may name a file that is only in DVC's remote, or a model's folder
            paths |= {one for one in (value if isinstance(value, list) else [value]) if _is_here(root, one)}
    return digest(Product.of(workspace).name, used, _contents(workspace, paths))


def lookup_tags(workspace: Workspace, graph: Graph, model: str) -> dict[str, str]:
    """The recipe, and the version of each data file and dataset that is at hand, even outside git."""
    versions: dict[str, str] = {}
    for stage in (graph.stages[name] for name in graph.upstream(graph.gate_of(model).name)):
        files = data_files(workspace, stage, missing_ok=True)
        versions |= {label: path_digest(file) for label, _, file in files if file.is_file()}
        versions |= dataset_commits(workspace, stage)
    tags = {f"unskew.data.{digest(label)[:16]}": version for label, version in versions.items()}
    return {RECIPE: recipe(workspace, graph, model), **tags}


def recorded_decision(workspace: Workspace, graph: Graph, model: str) -> dict[str, Any]:
    """The latest. A version that has since been rolled back fails."""
    registry = (store := Store.of(workspace)).registry()
    registry.require_own(model)
    tags = lookup_tags(workspace, graph, model)
    query = " and ".join(f"tags.`{key}` = '{value}'" for key, value in tags.items())
    if not (found := latest_record(store, store.experiment, query, f"{model}/decision.json")):
        raise InputError(
            f"no {model} model has been evaluated here, and {store.shown} has no run of this code, "
            "params and data. `unskew run` makes one, and so does `dvc exp run`, which promotes nothing"
        )
    run_id, decision = found
    history, version = HistoryLog(registry, model).read(), registry.find(model, decision["model_digest"])
    if version and version.number in history.withdrawn:
        decision |= {"verdict": "fail", "reason": history.withdrawal(version.number)}
    if decision["verdict"] == "pass" and (other := KINDS[model].rests_on(workspace.params)):
        theirs = recorded_decision(workspace, graph, other)
        if theirs["verdict"] != "pass":
            decision |= {"verdict": theirs["verdict"], "reason": f"its {other} model: {theirs['reason']}"}
    notes = [*decision["notes"], f"as recorded by the MLflow run {run_id}"]
    return decision | {
        "notes": notes,
        "is_champion": version is not None and version.number == history.champion,
    }


def _is_here(root: Path, value: object) -> bool:
    """`Path.exists` would raise on a text that is too long for a name."""
    if not isinstance(value, str) or not value.strip("./"):
        return False
    return any(os.path.exists(root / name) for name in (value, f"{value}.dvc"))  # noqa: PTH110


def _contents(workspace: Workspace, paths: set[str]) -> list[tuple[str, str]]:
    """Of the paths that are in the workspace, and of the DVC pointers to them or to their folders."""
    root = workspace.root.resolve()
    inside = {
        path.relative_to(root) for name in paths if (path := (root / name).resolve()).is_relative_to(root)
    }
    pointers = {f"{one}.dvc" for path in inside for one in (path, *path.parents[:-1])}
    if not (names := sorted({*map(str, inside), *pointers})):
        return []
    listed = workspace.git(
        "--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *names
    )
    return [
        (name, _content(root / name)) for name in sorted(set(listed.split("\0"))) if (root / name).is_file()
    ]


def _content(path: Path) -> str:
    """For a DVC pointer, the hash of the data itself where that is at hand, since it may have been edited."""
    if path.suffix != ".dvc":
        return path_digest(path)
    if not (data := path.with_suffix("")).is_file():
        return read_yaml(path)["outs"][0].get("md5") or path_digest(path)
    with data.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
