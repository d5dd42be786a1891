"""The scheduled flow on a real Prefect worker, for a workspace in a folder of a larger repository.

Each stage runs in a clone of its own, which shares only a DVC remote and a tracking store with the others.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from prefect.client.orchestration import SyncPrefectClient
from servers import prefect_server
from workspaces import Project, tiny_settings


@contextmanager
def worker(project, home):
    home.mkdir()
    own = {"TMPDIR": str(home), "PREFECT_HOME": str(home / "prefect"), "PREFECT_WORKER_QUERY_SECONDS": "1"}
    command = [sys.executable, "-m", "prefect", "worker", "start", "--pool", "cpu", "--type", "process"]
    with subprocess.Popen(command, cwd=home, env=project.variables | own, start_new_session=True) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def start(client):
    return client.create_flow_run_from_deployment(client.read_deployment_by_name("unskew-retrain/unskew").id)


def complete(client, process, run):
    while not (state := client.read_flow_run(run.id).state).is_final():
        assert process.poll() is None
        time.sleep(1)
    assert state.is_completed(), state.message


def retrained(client, process):
    """The names of the stages that went to the worker."""
    earlier = {run.id for run in client.read_flow_runs()}
    complete(client, process, start(client))
    return {one.name for one in client.read_flow_runs() if one.parent_task_run_id and one.id not in earlier}


def test_the_scheduled_flow_makes_a_champion_and_a_quiet_week_trains_nothing(tiny, tmp_path):
    (outer := Project(tmp_path / "firm")).root.mkdir()
    outer.run("git", "init")
    settings = {
        "data.qa": [],
        "ppo.enabled": False,
        "deploy": {"pools.gpu": "cpu", "cron": None, "retries": 0},
    }
    project = Project.create(outer.root / "ml" / "fairness", tiny_settings(tiny, tmp_path) | settings)
    project.environment["MLFLOW_TRACKING_URI"] = f"sqlite:///{tmp_path}/tracking.db"
    project.run("dvc", "remote", "add", "--default", "shared", tmp_path / "remote")
    project.commit()
    with prefect_server(tmp_path / "prefect") as url, SyncPrefectClient(url) as client:
        project.environment["PREFECT_API_URL"] = url
        project.run("unskew", "deploy")
        with worker(project, tmp_path / "worker") as process:
            assert {"prepare_preferences", "reward", "judge"} <= retrained(client, process)
            assert retrained(client, process) == {"inputs_preferences"}  # so no model is pulled

    assert (project.champions(), project.versions()) == ({"unskew-reward": 1}, [("unskew-reward", 1)])
    (parent, children), (quiet, _) = project.pipeline_runs()
    assert (quiet.data.tags["reward.verdict"], quiet.data.metrics) == ("pass", parent.data.metrics)
    assert {"prepare_preferences", "reward", "promote_reward"} <= set(children)
    assert {"dvc.lock", "report.html"} <= {
        file.path for file in project.client.list_artifacts(parent.info.run_id)
    }
    assert not (project.root / "models").exists()
    assert "as recorded by" in project.run("unskew", "gate", "--json").stdout
