"""A worker's side of a run: one stage, in a clone that shares no disk with the flow."""

from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unskew.errors import InputError
from unskew.pipeline.dvc.code import library_digest
from unskew.pipeline.dvc.graph import Graph, LockEntries, repository
from unskew.pipeline.dvc.runner import run_here
from unskew.pipeline.workers.heartbeat import beating
from unskew.pipeline.workers.remote_state import RemoteState
from unskew.privacy import guard_errors
from unskew.settings import PARAMS
from unskew.workspace import Workspace


@dataclass(frozen=True)
class Assignment:
    """All that a worker is told."""

    stage: str
    invocation: str
    commit: str
    params: str
    entries: LockEntries  # of the upstream stages
    library: str  # the hash of Unskew's code where the flow runs


def run_in_clone(root: Path, assignment: Assignment) -> dict[str, Any]:
    """Pull, run and push, and return the stage's lock entry. The clone's own changes are discarded."""
    clone, stage = Workspace(root), assignment.stage
    if assignment.library != library_digest():
        raise InputError(
            f"the worker that took {stage} has another version of Unskew than the flow's; install one on all"
        )
    if clone.git("log", "-1", "--format=%H") != assignment.commit:
        clone.git("fetch", "--quiet", "origin", assignment.commit)
    clone.git("checkout", "--quiet", "--force", "--detach", assignment.commit)
    (root / PARAMS).write_text(assignment.params, encoding="utf-8")
    guard_errors(clone.params, scheduled=True)
    (root / "dvc.lock").unlink(missing_ok=True)
    graph = Graph.read(root)
    graph.merge_lock(assignment.entries)
    wanted = [*needed_outs(graph, stage), *clone.git("ls-files", "*.dvc").splitlines()]
    with beating(remote := RemoteState(clone), stage):
        if wanted:
            with chdir(root), repository(root) as repo:
                repo.pull(wanted, force=True, allow_missing=True)
        with remote.carrying(graph.stages[stage]):
            run_here(root, stage, assignment.invocation, f"deployment {clone.params.deploy.name}")
            with chdir(root), repository(root) as repo:
                repo.push([stage])
    return graph.lock_entries()[stage]


def needed_outs(graph: Graph, name: str) -> list[str]:
    """Those of the stages before it, less the models that it does not list. A gate may load any of those."""
    stage = graph.stages[name]

    def is_needed(out: str) -> bool:
        listed = any(Path(dep).is_relative_to(out) or Path(out).is_relative_to(dep) for dep in stage.deps)
        return listed or bool(stage.decisions) or not out.startswith("models/")

    return [out for earlier in graph.upstream(name) for out in graph.stages[earlier].outs if is_needed(out)]


def pull_data(workspace: Workspace) -> None:
    """The files that were given to `dvc add`, which a clone lacks."""
    if tracked := workspace.git("ls-files", "*.dvc").splitlines():
        collect_outs(workspace.root, tracked)


def collect_outs(root: Path, stages: list[str]) -> None:
    with chdir(root), repository(root) as repo:
        repo.pull(stages, force=True)
