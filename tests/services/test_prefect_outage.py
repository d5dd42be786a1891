"""A scheduled run through an outage of Prefect, on a worker that has its own address for MLflow."""

import time
from contextlib import ExitStack
from urllib.parse import urlsplit

from prefect.client.orchestration import SyncPrefectClient
from prefect.states import Crashed
from servers import mlflow_server, prefect_server
from test_workers import complete, start, worker
from workspaces import Project, edit, tiny_settings

OUTAGE = 90  # seconds; by default Prefect's client gives up after about 62
HOLD = """with running_stage() as stage:
    import pathlib, time
    with open("{folder}/starts", "a") as starts:
        starts.write("reward\\n")
    while not pathlib.Path("{folder}/go").exists():
        time.sleep(0.2)
"""


def test_a_stage_runs_once_through_an_outage_and_a_false_crash(tiny, tmp_path):
    deploy = {"pools.gpu": "cpu", "cron": None, "retries": 1, "retry_delay": 0}
    settings = {"data.qa": [], "ppo.enabled": False, "deploy": deploy}
    project = Project.create(tmp_path / "laptop", tiny_settings(tiny, tmp_path) | settings)
    edit(
        project.root / "components/reward.py",
        "with running_stage() as stage:\n",
        HOLD.format(folder=tmp_path),
    )
    project.run("dvc", "remote", "add", "--default", "shared", tmp_path / "remote")
    project.commit()
    environment, home, starts = project.environment, tmp_path / "prefect", tmp_path / "starts"

    with prefect_server(home) as environment["PREFECT_API_URL"], mlflow_server(tmp_path) as deployers:
        environment["MLFLOW_TRACKING_URI"] = deployers
        project.run("unskew", "deploy", code=None)  # which gives the product its id
        project.commit()
        project.run("unskew", "deploy")
    url = environment["PREFECT_API_URL"]
    with (
        mlflow_server(tmp_path) as environment["MLFLOW_TRACKING_URI"],  # the first address is now dead
        SyncPrefectClient(url) as client,
        ExitStack() as working,
    ):
        assert environment["MLFLOW_TRACKING_URI"] != deployers
        with prefect_server(home, urlsplit(url).port):
            process, run = working.enter_context(worker(project, tmp_path / "worker")), start(client)
            while not starts.exists():
                assert not client.read_flow_run(run.id).state.is_final()
                time.sleep(1)
        time.sleep(OUTAGE)
        with prefect_server(home, urlsplit(url).port):
            # As the automation does after a longer outage, in which it heard no heartbeat.
            [stage] = [one for one in client.read_flow_runs() if one.name == "reward"]
            client.set_flow_run_state(stage.id, Crashed(message="its worker has gone silent"), force=True)
            time.sleep(OUTAGE)  # in which the flow finds the server again, and retries
            (tmp_path / "go").touch()
            complete(client, process, run)
            tries = [one.state.name for one in client.read_flow_runs() if one.name == "reward"]
        assert (starts.read_text(), tries) == ("reward\n", ["Completed"])
        assert project.champions() == {"unskew-reward": 1}
