"""The pipeline as a Prefect flow: each stage of `dvc.yaml` is a task."""

import logging
import time
from pathlib import Path
from typing import Any
from uuid import uuid4

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from unskew.data.store import read_json
from unskew.pipeline.dispatch import Dispatch
from unskew.pipeline.reporting import publish_report
from unskew.pipeline.runner import collect_outs, planned_stages, run_here, run_in_clone
from unskew.pipeline.webhook import notify_verdicts, report_failure
from unskew.workspace import Workspace

logger = logging.getLogger("unskew.flow")

# DVC decides what is out of date, so Prefect caches nothing.
local_stage = task(run_here, name="stage", task_run_name="{stage}", cache_policy=NO_CACHE)
worker_stage = task(
    run_in_clone, name="worker stage", task_run_name="{assignment.stage}", cache_policy=NO_CACHE
)


@flow(name="unskew", on_failure=[report_failure])
def pipeline(root: Path, workers: dict[str, Path] | None = None) -> list[dict[str, Any]]:
    """Run the workspace's stages, one after another, write its report, and return its decisions.

    `workers` maps each pool named in `dvc.yaml` to a clone of the workspace. Stages then run there, at the
    workspace's commit, and their outs travel through the DVC remote.
    """
    workspace, invocation = Workspace(root.resolve()), uuid4().hex
    stages, dispatch = planned_stages(workspace), Dispatch(workspace) if workers else None
    for number, stage in enumerate(stages, 1):
        logger.info("[%d/%d] %s", number, len(stages), stage.name)
        started = time.monotonic()
        if workers and dispatch:
            worked = dispatch.run(
                stage, lambda spec, assignment: worker_stage(workers[spec.pool], assignment)
            )
        else:
            worked = local_stage(workspace.root, stage.name, invocation)
        logger.info("        %s", f"done in {time.monotonic() - started:.0f} s" if worked else "up to date")
    if workers:
        collect_outs(workspace.root, [stage.name for stage in stages])
    notify_verdicts(decisions := [read_json(root / out) for stage in stages for out in stage.decisions])
    publish_report(workspace, dispatch.invocation if dispatch else invocation)
    return decisions
