"""The pipeline as a Prefect flow: each stage of `dvc.yaml` is a task."""

import logging
import time
from pathlib import Path
from typing import Any
from uuid import uuid4

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from unskew.data.store import read_json
from unskew.pipeline.graph import Graph
from unskew.pipeline.runner import Assignment, collect_outs, planned_stages, run_here, run_in_clone
from unskew.workspace import PARAMS, Workspace

logger = logging.getLogger("unskew.flow")

# DVC decides what is out of date, so Prefect caches nothing.
local_stage = task(run_here, name="stage", task_run_name="{stage}", cache_policy=NO_CACHE)
worker_stage = task(
    run_in_clone, name="worker stage", task_run_name="{assignment.stage}", cache_policy=NO_CACHE
)


@flow(name="unskew")
def pipeline(root: Path, workers: dict[str, Path] | None = None) -> list[dict[str, Any]]:
    """Run the workspace's stages and return its decisions.

    `workers` maps each pool named in `dvc.yaml` to a clone of the workspace. Stages then run there, at the
    workspace's commit, and their outs travel through the DVC remote.
    """
    workspace, graph, invocation = Workspace(root.resolve()), Graph(root), uuid4().hex
    stages = planned_stages(workspace)
    for number, stage in enumerate(stages, 1):
        logger.info("[%d/%d] %s", number, len(stages), stage.name)
        started = time.monotonic()
        if workers:
            needed = [*graph.upstream(stage.name), stage.name]
            entries = {name: entry for name, entry in graph.lock_entries().items() if name in needed}
            params = (root / PARAMS).read_text(encoding="utf-8")
            assignment = Assignment(stage.name, invocation, workspace.commit, params, entries)
            graph.merge_lock({stage.name: worker_stage(workers[stage.pool], assignment)})
        elif not local_stage(workspace.root, stage.name, invocation):
            logger.info("        up to date")
            continue
        logger.info("        done in %.0f s", time.monotonic() - started)
    if workers:
        collect_outs(workspace.root, [stage.name for stage in stages])
    return [read_json(root / out) for stage in stages for out in stage.outs if out.endswith("decision.json")]
