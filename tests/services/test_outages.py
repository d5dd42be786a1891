"""A tracking server that goes away, and a full disk, cost no finished training."""

import os
import signal
import subprocess
import time

import psutil
import pytest
from servers import mlflow_server
from workspaces import Project, tiny_settings

from unskew.pipeline.environment import path_with_this_python


def started(project, *command):
    """The process, once the reward model has begun to train."""
    environment = os.environ | project.environment | {"PATH": path_with_this_python()}
    process = subprocess.Popen(command, cwd=project.root, env=environment, stderr=subprocess.PIPE, text=True)
    while not list(project.root.glob(".unskew/resume/reward/[!.]*")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    return process


def test_training_outlasts_a_kill_and_the_tracking_server(tiny, tmp_path):
    project = Project.create(tmp_path / "workspace", tiny_settings(tiny, tmp_path) | {"data.qa": []})
    with mlflow_server(tmp_path) as url:
        project.environment |= {"MLFLOW_TRACKING_URI": url, "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
        with started(project, "dvc", "repro", "reward") as dvc:
            stages = psutil.Process(dvc.pid).children(recursive=True)
            dvc.send_signal(signal.SIGKILL)
            dvc.stderr.read()  # which ends when the stage does
        assert stages and not (project.root / "models" / "reward").exists()
        for file in project.root.glob(".unskew/resume/reward/*"):
            file.unlink()
        second = started(project, "dvc", "repro", "--single-item", "reward")
    error = second.communicate()[1]
    assert f"error: the MLflow server at {url} does not answer" in error
    assert "Traceback" not in error

    states = {file: file.stat().st_mtime_ns for file in project.root.glob(".unskew/resume/reward/*")}
    with mlflow_server(tmp_path) as project.environment["MLFLOW_TRACKING_URI"]:
        assert project.repro("--single-item", "reward") == {"reward"}
        runs = project.client.search_runs(["1"], "tags.`unskew.stage` = 'reward'")
        assert [run.info.status for run in runs] == ["FINISHED", "KILLED", "KILLED"]
        assert len(project.client.get_metric_history(runs[0].info.run_id, "loss")) == len(
            project.read("reports/curves/reward.json")
        )
    assert len(states) == 2
    assert {file: file.stat().st_mtime_ns for file in states} == states  # so no step was taken


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_training_outlasts_a_full_disk(tiny, tmp_path):
    """The models' folder is the small disk, so it fills as the trained model is saved."""
    project = Project.create(tmp_path / "workspace", tiny_settings(tiny, tmp_path) | {"data.qa": []})
    (models := project.root / "models").mkdir()
    project.run("mount", "--types", "tmpfs", "--options", "size=64k", "tmpfs", models)
    try:
        error = project.run("unskew", "run", code=1).stderr
    finally:
        project.run("umount", models)
    assert ("error: the disk is full" in error, error.count("error:"), "Traceback" in error) == (
        True,
        1,
        False,
    )
    [state] = project.root.glob(".unskew/resume/reward/*")
    saved = state.stat().st_mtime_ns
    assert project.repro("reward") == {"reward"}
    assert state.stat().st_mtime_ns == saved
