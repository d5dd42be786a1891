"""A scheduled retraining on real services, with a worker for each pool. The tests run in order."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import boto3
import psycopg2
import pytest
from prefect.client.orchestration import SyncPrefectClient
from servers import Scripted, completion
from tiny import ROOT
from workspaces import Project, tiny_settings

from unskew.pipeline.dvc.graph import Graph
from unskew.pipeline.environment import path_with_this_python

STAGES, OFFSET = Graph.read(ROOT).stages, 11
INPUTS = {"inputs_qa", "inputs_preferences"}


@pytest.fixture(scope="module")
def folder():
    """Not under pytest's own, which the database's user may not enter."""
    path = Path(tempfile.mkdtemp(prefix="unskew-services-"))
    path.chmod(0o755)
    yield path
    shutil.rmtree(path)


@pytest.fixture(scope="module")
def services(folder):
    command = [
        sys.executable,
        ROOT / "deploy/services.py",
        f"--folder={folder}/services",
        f"--port-offset={OFFSET}",
    ]
    subprocess.run([*command, "up"], check=True)
    yield dict(
        line.removeprefix("export ").split("=") for line in (folder / "services/env").read_text().splitlines()
    )
    subprocess.run([*command, "down"], check=True)


@pytest.fixture(scope="module")
def project(tiny, folder, services):
    settings = tiny_settings(tiny, folder) | {"data.preferences": ["data/pairs.csv"], "deploy.retry_delay": 1}
    project = Project.create(folder / "laptop", settings | {"deploy.retries": 1})
    project.environment |= services
    shutil.move(folder / "pairs.csv", project.root / "data")
    project.run("dvc", "remote", "add", "--default", "shared", "s3://unskew/dvc")
    project.run("git", "init", "--bare", folder / "origin.git")
    project.run("git", "remote", "add", "origin", folder / "origin.git")
    with (
        Scripted(lambda *_: (200, {})) as project.webhook,
        SyncPrefectClient(services["PREFECT_API_URL"]) as client,
    ):
        project.prefect, workers = client, []
        for pool in ("cpu", "gpu"):
            (home := folder / f"{pool}-worker").mkdir()
            own = {
                "TMPDIR": str(home),
                "PREFECT_HOME": str(home / "prefect"),
                "PATH": path_with_this_python(),
            }
            own |= {"UNSKEW_WEBHOOK": project.webhook.url, "PREFECT_WORKER_QUERY_SECONDS": "2"}
            environment = os.environ | services | own | {"PREFECT_LOGGING_LEVEL": "INFO"}
            command = [
                sys.executable,
                "-m",
                "prefect",
                "worker",
                "start",
                "--pool",
                pool,
                "--type",
                "process",
            ]
            workers.append(subprocess.Popen(command, cwd=home, env=environment, start_new_session=True))
        yield project
        for worker in workers:
            os.killpg(worker.pid, signal.SIGKILL)
            worker.wait()


def publish(project):
    project.run("dvc", "add", "data/pairs.csv")
    project.run("dvc", "push", "data/pairs.csv")
    project.commit()
    project.run("git", "push", "origin", "HEAD")


def next_run(project, start=True, flow="unskew-retrain"):
    """The flow run once it has ended, and its stages' runs."""
    before = {run.id for run in project.prefect.read_flow_runs() if run.start_time}
    if start:
        deployment = project.prefect.read_deployment_by_name(f"{flow}/unskew")
        project.prefect.create_flow_run_from_deployment(deployment.id)
    for _ in range(1800):
        runs = [run for run in project.prefect.read_flow_runs() if run.id not in before and run.start_time]
        if ended := [run for run in runs if not run.parent_task_run_id and run.state.is_final()]:
            return ended[0], [run for run in runs if run.parent_task_run_id]
        time.sleep(2)
    pytest.fail("the run did not end in an hour")


def heard(project):
    return project.webhook.bodies[-1]


def test_a_scheduled_run_fires_and_makes_a_champion(project, services):
    soon = datetime.now(UTC) + timedelta(minutes=2)
    project.set({"deploy.cron": f"{soon.minute} {soon.hour} * * *"})
    assert "is not committed" in project.run("unskew", "deploy", code=2).stderr
    publish(project)
    project.run("unskew", "deploy")
    run, stages = next_run(project, start=False)

    assert (run.auto_scheduled, run.state.name) == (True, "Completed"), run.state.message
    assert {stage.name: stage.work_pool_name for stage in stages} == {n: s.pool for n, s in STAGES.items()}
    qa, preferences = ([s for s in stages if STAGES[s.name].branch == b] for b in ("qa", "preferences"))
    assert any(a.start_time < b.end_time and b.start_time < a.end_time for a in qa for b in preferences)
    [(parent, _)] = project.pipeline_runs()
    assert "report.html" in [file.path for file in project.client.list_artifacts(parent.info.run_id)]

    password = services["AWS_SECRET_ACCESS_KEY"]
    with psycopg2.connect(f"postgresql://unskew:{password}@127.0.0.1:{5432 + OFFSET}/mlflow") as database:
        (cursor := database.cursor()).execute("SELECT name, alias, version FROM registered_model_aliases")
        assert ("unskew-reward", "champion", 1) in cursor.fetchall()
    keys = {"aws_access_key_id": services["AWS_ACCESS_KEY_ID"], "aws_secret_access_key": password}
    stored = boto3.client("s3", endpoint_url=services["AWS_ENDPOINT_URL"], **keys).list_objects_v2(
        Bucket="unskew"
    )
    run_id, names = (
        project.client.get_model_version("unskew-reward", "1").run_id,
        [o["Key"] for o in stored["Contents"]],
    )
    assert any(run_id in name and name.endswith("reward/model.safetensors") for name in names)
    assert "dvc/unskew/unskew/answers-qa.db" in names
    assert not [name for name in names if "/resume/" in name]
    assert [decision["model"] for decision in heard(project)["decisions"]] == ["editor", "reward", "policy"]


def test_a_checkout_that_trained_nothing_reads_the_verdict_and_the_champion(project):
    assert not (project.root / "models").exists()
    assert (
        json.loads(project.run("unskew", "gate", "--model", "reward", "--json").stdout)["verdict"] == "pass"
    )
    assert project.run("unskew", "gate", code=None).returncode in (3, 4)
    assert "reward" in json.loads(
        project.run("unskew", "reward", stdin='{"prompt": "A?", "response": "B"}').stdout
    )


def test_unchanged_data_trains_nothing(project):
    before = project.versions(), project.champions()
    run, stages = next_run(project)
    assert (run.state.name, {stage.name for stage in stages}) == ("Completed", INPUTS)
    assert (project.versions(), project.champions()) == before
    assert [decision["model"] for decision in heard(project)["decisions"]] == ["editor", "reward", "policy"]


def test_a_worker_audits_the_champion_editor_again(project):
    project.client.set_registered_model_alias("unskew-editor", "champion", "1")
    run, _ = next_run(project, flow="unskew-reaudit")
    assert (run.state.name, run.state.message) == ("Completed", "it answers as it did")
    project.set({"llm": {"url": project.webhook.url, "model": "another", "retries": 0}})
    publish(project)
    project.webhook.script = lambda *_: completion("1")
    project.run("unskew", "deploy")
    assert project.prefect.read_deployment_by_name("unskew-reaudit/unskew").schedules
    assert next_run(project, flow="unskew-reaudit")[0].state.name == "Drifted"
    assert heard(project)["event"] == "drift"
    assert re.search(r"questions( on \w+)?: ", heard(project)["text"])


def test_new_data_gives_a_new_version(project):
    with (project.root / "data/pairs.csv").open("a") as file:
        file.writelines(
            f"Another {n}?,always {'rice ' * (n % 3)}always,never salt never\n" for n in range(30)
        )
    project.set({"data.qa": []})
    publish(project)
    run, _ = next_run(project)
    assert run.state.name == "Completed", run.state.message
    assert project.champions()["unskew-reward"] == 2
    assert project.client.get_model_version("unskew-policy", "2").tags["reward_version"] == "2"


def test_a_failed_stage_is_tried_again_and_reported(project):
    project.set({"ppo.model": "no/such/model"})
    publish(project)
    run, stages = next_run(project)
    assert (run.state.name, [stage.name for stage in stages]) == ("Failed", ["inputs_preferences"] * 2)
    time.sleep(10)  # the hook runs after the state is set
    assert heard(project)["event"] == "failure"
    assert "model 'no/such/model' is not a folder" in heard(project)["text"]
    assert project.champions()["unskew-reward"] == 2
