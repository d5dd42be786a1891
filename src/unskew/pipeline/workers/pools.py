"""Runs one stage on a work pool, and waits for it through any outage of the Prefect server."""

import json
import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, TypeVar

import httpx
from prefect import get_client
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter
from prefect.deployments import run_deployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Cancelling

from unskew.errors import InputError, ServiceError
from unskew.params import DeployParams
from unskew.pipeline.dvc.graph import StageSpec
from unskew.pipeline.webhook import cause
from unskew.pipeline.workers.clone import Assignment
from unskew.pipeline.workers.deployment import STAGE_FLOW, pool_of

logger = logging.getLogger(__name__)

T = TypeVar("T")

POLL_SECONDS = 2


def run_on_pool(params: DeployParams, stage: StageSpec, assignment: Assignment) -> Mapping[str, Any]:
    """Wait for a worker to run the stage, and return its lock entry."""
    pool, deadline = pool_of(stage, params), time.monotonic() + params.stage_hours * 3600
    ask = partial(_through_outage, deadline)
    with get_client(sync_client=True) as client:
        run = ask(partial(_try_under_way, client, params, stage, assignment))
        while not run.state.is_final() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            run = ask(partial(client.read_flow_run, run.id))
        if not run.state.is_final():
            waiting = run.state.is_scheduled()
            client.set_flow_run_state(run.id, Cancelled() if waiting else Cancelling(), force=True)
            doing = f"found no worker on the pool '{pool}'" if waiting else "did not finish"
            raise ServiceError(f"{stage.name} {doing} in {params.stage_hours:g} hours (deploy.stage_hours)")
        if not run.state.is_completed():
            raise ServiceError(
                f"{stage.name} {run.state.name.lower()} on the pool '{pool}': {cause(run.state)}"
            )
        made = ArtifactFilter(flow_run_id={"any_": [run.id]})
        entries = ask(partial(client.read_artifacts, artifact_filter=made))
    return json.loads(entries[0].data)  # a request that was sent again leaves two that are the same


def _try_under_way(client: Any, params: DeployParams, stage: StageSpec, assignment: Assignment) -> Any:
    """An earlier try that has not failed, or else a new one. Each has a key, so none starts twice."""
    keys = [f"{assignment.invocation} {stage.name} {number}" for number in range(params.retries + 2)]
    earlier = client.read_flow_runs(flow_run_filter=FlowRunFilter(idempotency_key={"any_": keys}))
    for run in earlier:
        if run.state.is_completed() or not (run.state.is_final() or run.state.is_cancelling()):
            return run
    pool = pool_of(stage, params)
    try:
        return run_deployment(
            f"{STAGE_FLOW}/{params.name}-{pool}",
            parameters={"assignment": json.dumps(asdict(assignment))},
            flow_run_name=stage.name,
            idempotency_key=keys[len(earlier)],
            timeout=0,
        )
    except ObjectNotFound:
        raise InputError(
            f"{stage.name} names the pool '{pool}', which is new; run `unskew deploy` again"
        ) from None


def _through_outage(deadline: float, request: Callable[[], T]) -> T:
    """A server whose database is down answers 500, which Prefect's client does not try again."""
    warned = False
    while True:
        try:
            return request()
        except (httpx.TransportError, httpx.HTTPStatusError) as error:
            if isinstance(error, httpx.HTTPStatusError) and not error.response.is_server_error:
                raise
            if time.monotonic() >= deadline:
                raise ServiceError("the Prefect server did not come back in deploy.stage_hours") from error
        if not warned:
            logger.warning("warning: the Prefect server does not answer; the stage goes on meanwhile")
        warned = True
        time.sleep(POLL_SECONDS)
