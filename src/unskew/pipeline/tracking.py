"""MLflow runs: one parent for each run of the pipeline, and a child for each stage.

A bare `dvc repro` has no process of ours to own the parent. So the parent is created finished, by
whichever stage comes first, and found again by a tag that names the invocation.
"""

import math
import os
import re
import socket
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import psutil
from mlflow.entities import Metric, Param, RunTag

from unskew.hashing import digest
from unskew.pipeline.dvc.graph import Graph, output_hashes
from unskew.pipeline.environment import INVOCATION_VARIABLE, OWNER_VARIABLE
from unskew.pipeline.runtime.processes import dvc_process
from unskew.privacy import without_words
from unskew.release.registry.store import Store
from unskew.release.registry.versions import experiment_id
from unskew.settings import flatten
from unskew.workspace import Workspace, is_experiment

PARENT, INVOCATION, STAGE, KEY = "mlflow.parentRunId", "unskew.invocation", "unskew.stage", "unskew.key"
CACHED_FROM, OWNER = "unskew.cached_from", "unskew.owner"


class Tracker:
    def __init__(self, workspace: Workspace, invocation: str | None = None, name: str | None = None) -> None:
        self.store = Store.of(workspace)
        self._client = self.store.client()
        self._experiment = experiment_id(self._client, self.store.experiment)
        self._graph = Graph.remembered(workspace.root)
        self._settings = flatten(workspace.params.model_dump())
        self._quotes = workspace.params.quote_text
        self._hashes = output_hashes(self._graph.lock_entries())
        self._origin = {"mlflow.source.git.commit": workspace.commit, "unskew.commit": workspace.commit}
        # An owner runs one pipeline at a time: it is a deployment, or a folder on a machine.
        self._owner = os.environ.get(OWNER_VARIABLE) or digest(socket.gethostname(), str(workspace.root))[:16]
        self._origin[OWNER] = self._owner
        self.parent = self._find_or_create_parent(invocation, name)

    def start(self, stage: str, tags: Mapping[str, str] | None = None) -> str:
        params, deps = self._inputs(stage)
        identity = {PARENT: self.parent, STAGE: stage, KEY: digest(stage, params, deps)}
        data = {f"data_hash.{path}": md5 for path, md5 in deps.items() if path.endswith(".jsonl")}
        every = self._origin | identity | data | dict(tags or {})
        run_id = self._client.create_run(self._experiment, tags=every, run_name=stage).info.run_id
        self._client.log_batch(run_id, params=self._params(params))
        self.tag(self.parent, data)
        return run_id

    def close_abandoned(self, stage: str) -> None:
        """End the runs that a kill left running: an earlier pipeline's, or this stage's last try."""
        for run in self._search({OWNER: self._owner}, status="RUNNING"):
            if run.data.tags.get(PARENT) != self.parent or run.data.tags.get(STAGE) == stage:
                self._client.set_terminated(run.info.run_id, "KILLED")
                if (parent := run.data.tags.get(PARENT, self.parent)) != self.parent:
                    self._client.set_terminated(parent, "KILLED")

    def child(self, name: str, params: Mapping[str, Any], metrics: Mapping[str, Any]) -> None:
        """Record finished work that is no stage."""
        tags = self._origin | {PARENT: self.parent}
        run_id = self._client.create_run(self._experiment, tags=tags, run_name=name).info.run_id
        self._client.log_batch(run_id, params=self._params(params))
        self.log(run_id, {0: metrics})
        self._client.set_terminated(run_id)

    def link_cached(self, stage: str) -> None:
        """Give each upstream stage that DVC skipped a child too, pointing at the run that did its work."""
        present = {run.data.tags.get(STAGE) for run in self._search({PARENT: self.parent})}
        for name in self._graph.upstream(stage):
            if name in present or not self._graph.stages[name].deps:  # those only take fingerprints
                continue
            key = digest(name, *self._inputs(name))
            earlier = self._search({KEY: key}, status="FINISHED", limit=1)
            source = earlier[0].data.tags.get(CACHED_FROM, earlier[0].info.run_id) if earlier else "unknown"
            run_id = self.start(name, {CACHED_FROM: source})
            self.log(run_id, {0: earlier[0].data.metrics if earlier else {}})
            self._client.set_terminated(run_id)

    def log(self, run_id: str, curves: Mapping[int, Mapping[str, Any]]) -> None:
        now = int(time.time() * 1000)
        points = [
            Metric(_metric_name(name), value, now, step)
            for step, values in curves.items()
            for name, value in flatten(values).items()
            if isinstance(value, int | float) and math.isfinite(value)
        ]
        self._client.log_batch(run_id, metrics=points)

    def tag(self, run_id: str, tags: Mapping[str, str]) -> None:
        self._client.log_batch(run_id, tags=[RunTag(key, value) for key, value in tags.items()])

    def show_decision(self, decision: Mapping[str, Any], *run_ids: str) -> dict[str, float | None]:
        """The parent carries each verdict and its metrics, so that two pipeline runs compare side by side."""
        model = decision["model"]
        values = {one["id"]: one["after"]["value"] if one["after"] else None for one in decision["figures"]}
        self.log(self.parent, {0: {model: values}})
        for run_id in (*run_ids, self.parent):
            self.tag(run_id, {f"{model}.verdict": decision["verdict"], f"{model}.reason": decision["reason"]})
        return values

    def attach(self, run_id: str, paths: Iterable[Path], folder: str | None = None) -> None:
        for path in paths:
            self._client.log_artifact(run_id, str(path), folder)

    def attach_lock(self) -> None:
        """To the parent. DVC copies each stage's params into it."""
        stages = self._graph.lock_entries()
        for entry in stages.values():
            entry["params"] = {file: self._shown(some) for file, some in entry.get("params", {}).items()}
        self._client.log_dict(self.parent, {"schema": "2.0", "stages": stages}, "dvc.lock")

    def end(self, run_id: str, status: str) -> None:
        self._client.set_terminated(run_id, status)
        self._client.set_terminated(self.parent, status)

    def _inputs(self, stage: str) -> tuple[dict[str, Any], dict[str, str]]:
        """The stage's params and its deps' hashes, which together decide what it makes."""
        spec = self._graph.stages[stage]
        params = {key: value for key, value in self._settings.items() if spec.reads(key)}
        return params, {path: self._hashes.get(path, "") for path in spec.deps}

    def _find_or_create_parent(self, invocation: str | None, name: str | None) -> str:
        invocation = invocation or os.environ.get(INVOCATION_VARIABLE) or _bare_invocation()
        if found := self._search({INVOCATION: invocation}, limit=1):
            if name:
                self._client.update_run(found[0].info.run_id, name=name)
            return found[0].info.run_id
        tags = self._origin | {INVOCATION: invocation, "unskew.experiment": str(is_experiment()).lower()}
        name = name or os.environ.get("DVC_EXP_NAME") or time.strftime("%Y-%m-%d %H:%M:%S")
        run_id = self._client.create_run(self._experiment, tags=tags, run_name=name).info.run_id
        self._client.log_batch(run_id, params=self._params(self._settings))
        self._client.set_terminated(run_id)
        return run_id

    def _search(self, tags: Mapping[str, str], *, status: str = "", limit: int = 100) -> list[Any]:
        terms = [f"tags.`{key}` = '{value}'" for key, value in tags.items()]
        if status:
            terms.append(f"attributes.status = '{status}'")
        return self._client.search_runs([self._experiment], " and ".join(terms), max_results=limit)

    def _params(self, settings: Mapping[str, Any]) -> list[Param]:
        return [Param(key, str(value)) for key, value in self._shown(settings).items()]

    def _shown(self, settings: Mapping[str, Any]) -> Mapping[str, Any]:
        return settings if self._quotes else without_words(settings)


def end_pipeline(workspace: Workspace, invocation: str, status: str) -> None:
    """For a stage that ended before it had a run of its own, which would have done this."""
    if not (store := Store.of(workspace)).exists:
        return
    client = store.client()
    for run in client.search_runs(
        [experiment_id(client, store.experiment)], f"tags.`{INVOCATION}` = '{invocation}'"
    ):
        client.set_terminated(run.info.run_id, status)


def log_run(
    store: Store,
    experiment: str,
    name: str,
    tags: Mapping[str, str],
    metrics: Mapping[str, float],
    files: Mapping[str, Any],
    status: str = "FINISHED",
) -> None:
    """One that stands alone, such as an audit. `files` are texts, or values to write as JSON."""
    client = store.client()
    run_id = client.create_run(experiment_id(client, experiment), tags=dict(tags), run_name=name).info.run_id
    for key, value in metrics.items():
        client.log_metric(run_id, key, value)
    for path, content in files.items():
        (client.log_text if isinstance(content, str) else client.log_dict)(run_id, content, path)
    client.set_terminated(run_id, status)


def latest_record(store: Store, experiment: str, query: str, path: str) -> tuple[str, Any] | None:
    """The id of the latest run that the query finds, and one of its JSON files."""
    registry = store.registry()
    found = registry.client.get_experiment_by_name(experiment)
    runs = registry.client.search_runs([found.experiment_id], query, max_results=1) if found else []
    record = registry.artifact(runs[0].info.run_id, path) if runs else None
    return (runs[0].info.run_id, record) if record else None


def runs_page(store: Store) -> str:
    """Where MLflow's UI lists the pipeline's runs, after the server's address."""
    return f"#/experiments/{experiment_id(store.client(), store.experiment)}/runs"


def _metric_name(name: str) -> str:
    """MLflow refuses most punctuation, which the name of a user's category may hold."""
    return re.sub(r"[^\w. -]", "_", name)


def _bare_invocation() -> str:
    """Names the DVC process that started this stage."""
    process = dvc_process()
    # A process's start time moves with the system clock; its distance from boot does not.
    started = round(process.create_time() - psutil.boot_time(), 1)
    return digest(socket.gethostname(), process.pid, started, os.environ.get("DVC_EXP_NAME"))
