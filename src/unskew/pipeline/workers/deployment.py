"""Registers a workspace's flows with a Prefect server."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from prefect import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, WorkPoolCreate
from prefect.client.schemas.schedules import CronSchedule
from prefect.events.actions import ChangeFlowRunState
from prefect.events.schemas.automations import AutomationCore, EventTrigger, Posture
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings
from pydantic import ValidationError

from unskew.errors import InputError, ServiceError
from unskew.params import DeployParams
from unskew.pipeline.dvc.graph import Graph, StageSpec
from unskew.pipeline.runtime.inputs_stage import require_gates
from unskew.pipeline.setup.versions import require_current
from unskew.pipeline.workers.published import published
from unskew.pipeline.workers.remote_state import RemoteState
from unskew.release.registry.store import Store
from unskew.workspace import Workspace

FLOW, STAGE_FLOW, SCRIPT = "unskew-retrain", "unskew-stage", "flows/retrain.py"
REAUDIT_FLOW, REAUDIT_SCRIPT = "unskew-reaudit", "flows/reaudit.py"
AUDIT_FLOW, AUDIT_SCRIPT = "unskew-audit", "flows/audit.py"
CLONE = "prefect.deployments.steps.git_clone"
# A run that has reached the server tries again after 2, 4, 8... seconds, for two hours in all. So a stage
# that ends during an outage still reports its result.
PATIENCE = {"PREFECT_CLIENT_MAX_RETRIES": "12"}
SILENCE = timedelta(minutes=10)  # a running flow sends a heartbeat every three


@dataclass(frozen=True)
class Deployed:
    name: str
    repository: str
    branch: str
    tracking: str
    pools: dict[str, list[str]]  # the stages on each
    created_pools: list[str]
    reaudit_cron: str | None
    audit_cron: str | None
    trains: bool


def pool_of(stage: StageSpec, params: DeployParams) -> str:
    return params.pools.get(stage.name) or params.pools.get(stage.pool, stage.pool)


def deploy(workspace: Workspace) -> Deployed:
    """One scheduled deployment for the flow, and one for the stages of each pool. A repeat updates them."""
    require_current(workspace.root)
    params, graph = workspace.params.deploy, Graph.read(workspace.root)
    if unknown := set(params.pools) - {"cpu", "gpu", *graph.stages}:
        raise InputError(f"deploy.pools takes cpu, gpu and the names of stages, not '{unknown.pop()}'")
    hosted = bool(workspace.params.llm.url) and "editor" in workspace.params.models
    audits = bool(workspace.params.data.prompts)
    trains = bool(workspace.params.models) or not audits  # with no data at all, planning the stages says so
    wanted = {"cron": trains, "reaudit_cron": hosted, "audit_cron": audits}
    weekly, daily, audited = (_schedules(params, key) if on else [] for key, on in wanted.items())
    if not (server := get_current_settings().api.url):
        raise InputError("set PREFECT_API_URL to your Prefect server, such as http://127.0.0.1:4200/api")
    stages = graph.planned(workspace.params) if trains else []
    if trains:
        RemoteState(workspace)
        require_gates(workspace, graph)
    repository, branch = published(workspace)
    folder = workspace.git("rev-parse", "--show-prefix")  # of a workspace within a larger repository
    home = params.pools.get("cpu", "cpu")
    pools: dict[str, list[str]] = {home: []}
    asking = (
        pool_of(graph.stages["evaluate_editor"], params) if trains or not workspace.params.llm.url else home
    )
    for stage in graph.order() if trains else ():
        pools.setdefault(pool_of(stage, params), []).extend([stage.name] if stage in stages else [])
    pools.setdefault(asking, [])

    common = {
        "pull_steps": [{CLONE: {"repository": repository, "branch": branch}}],
        "job_variables": {"env": Store.of(workspace).for_workers() | PATIENCE},
        "enforce_parameter_schema": False,
        "tags": ["unskew"],
    }
    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise ServiceError(f"the Prefect server at {server} does not answer. Does its URL end in /api?")
        _refuse_takeover(client, params.name, repository, folder)
        created = sorted(set(pools) - {pool.name for pool in client.read_work_pools()})
        for pool in created:
            client.create_work_pool(_process_pool(pool))
        stage_flow = client.create_flow_from_name(STAGE_FLOW)
        for pool in pools:
            name = f"{params.name}-{pool}"
            client.create_deployment(
                stage_flow, name, work_pool_name=pool, entrypoint=f"{folder}{SCRIPT}:stage", **common
            )
        queue = f"{params.name}-flow"
        client.create_deployment(
            client.create_flow_from_name(FLOW),
            params.name,
            schedules=weekly,
            work_pool_name=home,
            work_queue_name=queue,
            entrypoint=f"{folder}{SCRIPT}:retrain",
            **common,
        )
        _one_at_a_time(home, queue)
        for flow, schedules, entrypoint in (
            (REAUDIT_FLOW, daily, f"{folder}{REAUDIT_SCRIPT}:reaudit"),
            (AUDIT_FLOW, audited, f"{folder}{AUDIT_SCRIPT}:audit"),
        ):
            client.create_deployment(
                client.create_flow_from_name(flow),
                params.name,
                schedules=schedules,
                work_pool_name=asking,
                entrypoint=entrypoint,
                **common,
            )
        if not client.read_automations_by_name((automation := _crash_the_silent()).name):
            client.create_automation(automation)
    tracking, reaudit = Store.of(workspace).shown, params.reaudit_cron if daily else None
    name, audit = f"{FLOW if trains else AUDIT_FLOW}/{params.name}", params.audit_cron if audited else None
    return Deployed(name, repository, branch, tracking, pools, created, reaudit, audit, trains)


def _schedules(params: DeployParams, key: str) -> list[DeploymentScheduleCreate]:
    if not (cron := getattr(params, key)):
        return []
    try:
        return [DeploymentScheduleCreate(schedule=CronSchedule(cron=cron, timezone=params.timezone))]
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"deploy.{key if problem['loc'][0] == 'cron' else 'timezone'}: {problem['msg']}"
        ) from None


def _refuse_takeover(client: Any, name: str, repository: str, folder: str) -> None:
    with suppress(ObjectNotFound):
        found = client.read_deployment_by_name(f"{FLOW}/{name}")
        place = found.pull_steps[0][CLONE]["repository"], found.entrypoint.rpartition(SCRIPT)[0]
        if place != (repository, folder):
            theirs = ", folder ".join(filter(None, place))
            raise InputError(
                f"the deployment '{name}' is that of {theirs}; choose another deploy.name, "
                f"or replace it after `prefect deployment delete {FLOW}/{name}`"
            )


def _process_pool(name: str) -> WorkPoolCreate:
    from prefect.workers.process import ProcessWorker

    return WorkPoolCreate(
        name=name, type="process", base_job_template=ProcessWorker.get_default_base_job_template()
    )


def _one_at_a_time(pool: str, queue: str) -> None:
    """A queue's limit holds no lease, whose loss would end a long run."""
    from prefect.utilities.asyncutils import run_coro_as_sync

    async def limit() -> None:
        async with get_client() as client:
            found = await client.read_work_queue_by_name(queue, pool)
            await client.update_work_queue(found.id, concurrency_limit=1)

    run_coro_as_sync(limit())


def _crash_the_silent() -> AutomationCore:
    """Without this, a run whose machine is lost would stay running, and block its retry or the next week."""
    trigger = EventTrigger(
        after={"prefect.flow-run.heartbeat"},
        expect={"prefect.flow-run.*"},
        match={"prefect.resource.id": ["prefect.flow-run.*"]},
        match_related={"prefect.resource.id": ["prefect.tag.unskew"], "prefect.resource.role": ["tag"]},
        for_each={"prefect.resource.id"},
        posture=Posture.Proactive,
        threshold=1,
        within=SILENCE,
    )
    action = ChangeFlowRunState(state="CRASHED", message="its worker has gone silent")
    return AutomationCore(name="unskew: crash silent runs", trigger=trigger, actions=[action])
