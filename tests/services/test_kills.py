"""SIGKILL at random points of `unskew run`, each followed by a rerun, on each branch in turn."""

import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from servers import prefect_server
from workspaces import Project, tiny_settings

from unskew.hashing import path_digest
from unskew.pipeline.environment import path_with_this_python
from unskew.pipeline.store import Store
from unskew.release.history import History
from unskew.workspace import Workspace

MODELS = {"qa": ["editor"], "preferences": ["reward", "policy"]}
POINTS = 20


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with prefect_server(tmp_path_factory.mktemp("server") / "prefect") as url:
        yield {"PREFECT_API_URL": url}


@pytest.fixture(scope="module")
def unbroken(tiny, server, tmp_path_factory):
    """For a branch: a workspace that has not run, the outcome of a run, and each stage's seconds."""
    known = {}

    def get(branch):
        if branch not in known:
            folder = tmp_path_factory.mktemp(branch)
            other = {f"data.{name}": [] for name in MODELS if name != branch}
            blank = Project.create(folder / "blank", tiny_settings(tiny, folder) | other).root
            project = Project(shutil.copytree(blank, folder / "unbroken"), server)
            with start(project) as run:
                marks = [(line.split()[1], time.monotonic()) for line in run.stderr if line.startswith("[")]
            ends = [*(moment for _, moment in marks[1:]), time.monotonic()]
            assert run.returncode == 0
            known[branch] = (
                blank,
                outcome(project, branch),
                {n: end - t for (n, t), end in zip(marks, ends, strict=True)},
            )
        return known[branch]

    return get


def start(project):
    environment = os.environ | project.environment | {"PATH": path_with_this_python()}
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        ["unskew", "run"], cwd=project.root, env=environment, start_new_session=True, **streams
    )


def outcome(project, branch):
    registry, client = Store.of(Workspace(project.root)).registry(), project.client
    experiments = [experiment.experiment_id for experiment in client.search_experiments()]
    return {
        "weights": {folder.name: path_digest(folder) for folder in (project.root / "models").iterdir()},
        "verdicts": [project.read(f"reports/{model}/decision.json")["verdict"] for model in MODELS[branch]],
        "history": [
            [(e.action, e.version) for e in History(registry, m).read().events] for m in MODELS[branch]
        ],
        "versions": project.versions(),
        "champions": project.champions(),
        "running": [
            run.info.run_name for run in client.search_runs(experiments, "attributes.status = 'RUNNING'")
        ],
    }


@pytest.mark.parametrize("point", range(POINTS))
def test_a_rerun_ends_as_an_unbroken_run_does(unbroken, server, tmp_path, point):
    """A stage's first half is mostly imports, so most points fall later. A third are in a promotion."""
    branch, rng = list(MODELS)[point % 2], random.Random(point)
    blank, expected, seconds = unbroken(branch)
    stage = f"promote_{branch}" if point % 3 == 0 else rng.choices(list(seconds), list(seconds.values()))[0]
    delay = seconds[stage] * rng.triangular(0, 0.95, 0.9)
    project = Project(shutil.copytree(blank, tmp_path / "killed"), server)
    with start(project) as run:
        next(line for line in run.stderr if line.startswith("[") and line.split()[1] == stage)
        time.sleep(delay)
        # Killing only the command leaves its stage an orphan.
        (os.kill if point % 4 == 1 else os.killpg)(run.pid, signal.SIGKILL)
    print(f"killed: {run.returncode == -signal.SIGKILL}, {delay:.1f} of {seconds[stage]:.1f} s into {stage}")
    project.run("unskew", "run")
    assert outcome(project, branch) == expected
    assert expected["running"] == []
