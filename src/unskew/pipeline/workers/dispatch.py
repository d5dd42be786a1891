"""The flow's side of a run on workers: what each stage is told, and the merged `dvc.lock`."""

import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from typing import Any
from uuid import uuid4

from unskew.files import read_json
from unskew.pipeline.dvc.code import library_digest
from unskew.pipeline.dvc.graph import Graph, StageSpec, output_hashes
from unskew.pipeline.dvc.staleness import stale_stages
from unskew.pipeline.tracking import Tracker
from unskew.pipeline.workers.clone import Assignment, collect_outs
from unskew.pipeline.workers.heartbeat import wait_until_idle
from unskew.pipeline.workers.remote_state import RemoteState
from unskew.pipeline.workers.standing import LastDecision
from unskew.settings import PARAMS
from unskew.workspace import Workspace

Work = Callable[[StageSpec, Assignment], Mapping[str, Any]]


class Dispatch:
    """Each run starts from the lock that the last one left in the DVC remote. Threads may share this."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.graph = workspace, Graph.read(workspace.root)
        self.stages = self.graph.planned(workspace.params)
        self.invocation, self._remote_state, self._alone = (
            uuid4().hex,
            RemoteState(workspace),
            threading.Lock(),
        )
        self._standing: list[str] = []  # the gates that did not have to run
        self._lock = workspace.root / "dvc.lock"
        self._remote_state.get("dvc.lock", self._lock)
        self._tracker = Tracker(workspace, self.invocation)  # before two stages can each make the parent run

    def run(self, stage: StageSpec, work: Work) -> bool:
        """Hand the stage to `work` if it is out of date, and say whether it was. A quiet week starts few."""
        with self._alone:
            known = self.graph.lock_entries()
            stale = stage.always or stale_stages(self.workspace, [stage], missing_ok=True)
        upstream = {name: known[name] for name in self.graph.upstream(stage.name)}
        made = output_hashes({stage.name: known.get(stage.name, {})}).values()
        is_kept = stage.name in known and all(map(self._remote_state.holds, made))
        if is_kept and not stale:
            return False
        params, commit = (self.workspace.root / PARAMS).read_text(encoding="utf-8"), self.workspace.commit
        assignment = Assignment(stage.name, self.invocation, commit, params, upstream, library_digest())
        last = (
            LastDecision(self.workspace, self._remote_state, stage, assignment) if stage.decisions else None
        )
        if last and is_kept and last.stands():
            self._standing.append(stage.name)
            return False
        wait_until_idle(self._remote_state, stage.name, self.workspace.params.deploy.stage_hours)
        with last.renewing() if last else nullcontext():
            entry = work(stage, assignment)
            with self._alone:
                self.graph.merge_lock({stage.name: entry})
                self._remote_state.put("dvc.lock", self._lock)
        return True

    def decisions(self, finished: Collection[str]) -> list[dict[str, Any]]:
        """Those of the finished stages. This also ends the MLflow run, and attaches the lock to it."""
        tracker, root = self._tracker, self.workspace.root
        tracker.end(tracker.parent, "FINISHED" if len(finished) == len(self.stages) else "FAILED")
        if not (stages := [stage for stage in self.stages if stage.decisions and stage.name in finished]):
            return []
        tracker.attach_lock()
        collect_outs(root, [stage.name for stage in stages])
        for name in self._standing:
            for out in self.graph.stages[name].decisions:
                tracker.show_decision(read_json(root / out))
        return [read_json(root / out) for stage in stages for out in stage.decisions]
