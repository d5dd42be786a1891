"""What the scheduled flow spares a worker, and what it refuses one."""

import threading
from dataclasses import replace

import pytest
from tiny import ROOT
from workspaces import Project

from unskew.errors import InputError
from unskew.files import write_json
from unskew.nn import hub
from unskew.pipeline.dvc.graph import Graph, repository
from unskew.pipeline.runtime.stage import Stage
from unskew.pipeline.tracking import Tracker
from unskew.pipeline.workers import heartbeat
from unskew.pipeline.workers.clone import Assignment, needed_outs
from unskew.pipeline.workers.remote_state import RemoteState
from unskew.pipeline.workers.standing import LastDecision
from unskew.release.registry.history import Event, HistoryLog
from unskew.release.registry.store import DEPLOYED_URI, Store
from unskew.workspace import Workspace

GRAPH = Graph.read(ROOT)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    root = Project.create(tmp_path_factory.mktemp("flow"), {}).root
    with repository(root) as repo, repo.config.edit() as config:
        config["remote"]["shared"] = {"url": str(tmp_path_factory.mktemp("remote"))}
        config["core"]["remote"] = "shared"
    return Workspace(root)


def test_a_stage_pulls_only_the_models_that_it_loads():
    def models(stage):
        return {out.removeprefix("models/") for out in needed_outs(GRAPH, stage) if out.startswith("models/")}

    assert (models("judge"), models("ppo")) == (set(), {"reward", "judge"})
    assert {"policy", "reward", "judge"} <= models("promote_policy")
    assert set(GRAPH.stages["judge"].deps) <= set(needed_outs(GRAPH, "judge"))


def test_a_decision_stands_until_its_inputs_or_the_registry_change(workspace):
    def last(**changes):
        return LastDecision(workspace, remote, GRAPH.stages["promote_reward"], replace(told, **changes))

    def happens(action):
        assert log.append(log.read(), Event(action, None, None, None, "for a reason"))

    def made(md5):
        return {"reward": {"outs": [{"path": "models/reward", "md5": md5}]}}

    remote, log = RemoteState(workspace), HistoryLog(Store.of(workspace).registry(), "reward")
    told = Assignment("promote_reward", "week 1", "commit", "params", made("a"), "library")
    assert not last().stands()
    with last().renewing():
        happens("refused")
    assert last(invocation="week 2", commit="later").stands()
    changes = [{"params": "other"}, {"library": "other"}, {"entries": made("b")}]
    assert not any(last(**change).stands() for change in changes)
    happens("rolled back")
    assert not last().stands()
    with last().renewing():
        happens("approved")  # by a person, after the gate had read the history
    assert not last().stands()


def test_a_retry_waits_for_a_try_that_lives_and_not_for_one_that_was_lost(workspace, monkeypatch):
    def sleep(_):
        if beats:
            remote.write("running/reward", beats.pop())
        waits.append(len(beats))

    remote, beats, waits = RemoteState(workspace), list("abcdef"), []
    monkeypatch.setattr(heartbeat.time, "sleep", sleep)
    with heartbeat.beating(remote, "reward"):
        assert remote.read("running/reward")
    heartbeat.wait_until_idle(remote, "reward", hours=1)
    assert waits == []
    remote.write("running/reward", "first")
    heartbeat.wait_until_idle(remote, "reward", hours=1)
    assert waits == [5, 4, 3, 2, 1, 0] + [0] * (1 + heartbeat.BEATS_MISSED)


def test_a_worker_uses_its_own_address_for_the_deployers_store_and_no_other_store(
    workspace, tmp_path, monkeypatch
):
    deployer = Store.of(workspace)
    for name, value in deployer.for_workers().items():
        monkeypatch.setenv(name, value)
    clone = Workspace(Project.create(tmp_path / "clone", {}).root)
    assert Store.of(clone).uri == deployer.uri
    (tmp_path / "mounted").symlink_to(deployer.file.parent)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", own := f"sqlite:///{tmp_path}/mounted/mlflow.db")
    assert Store.of(clone).client().tracking_uri == own

    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    monkeypatch.delenv(DEPLOYED_URI)  # as where it holds a password
    with pytest.raises(InputError, match="is not the MLflow store that `unskew deploy` used"):
        Store.of(clone).client()


def test_training_goes_on_while_the_tracking_server_hangs_and_loses_no_point(workspace, monkeypatch):
    def hanging(*arguments):
        entered.set()
        assert answers.wait(120), "training waited for the server"
        log(*arguments)

    entered, answers, log = threading.Event(), threading.Event(), Tracker.log
    monkeypatch.setenv("UNSKEW_INVOCATION", "hung")
    monkeypatch.setattr(Tracker, "log", hanging)
    stage = Stage("reward", workspace)
    for step in range(50):
        stage.log(step, {"loss": step / 2})
        stage.tag({"step": step})
        entered.wait()
    answers.set()
    stage.end("FINISHED")
    client, run_id = Store.of(workspace).client(), stage.mlflow_run()[1]
    assert [point.value for point in client.get_metric_history(run_id, "loss")] == [n / 2 for n in range(50)]
    assert client.get_run(run_id).data.tags["step"] == "49"


def test_a_stage_loads_the_commit_in_its_fingerprint_and_not_the_one_that_its_worker_has_cached(
    workspace, tmp_path, monkeypatch
):
    name = workspace.params.judge.backbone
    cache = tmp_path / f"models--{name.replace('/', '--')}"
    for commit in ("recorded", "newer"):
        for file in ("config.json", "tokenizer_config.json", "model.safetensors"):
            write_json(cache / "snapshots" / commit / file, {})
    (cache / "refs").mkdir()
    (cache / "refs/main").write_text("newer")
    write_json(workspace.fingerprint("preferences", "judge"), {"judge.backbone": "recorded"})
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "_pinned", {})
    monkeypatch.setenv("RANK", "1")  # which opens no MLflow run
    assert hub.model_folder(name).name == "newer"
    Stage("judge", workspace)
    assert hub.model_folder(name).name == "recorded"
