"""Two torchrun launchers on loopback, each in a clone of its own, as two machines would be."""

import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from workspaces import Project, edit, tiny_settings

JOIN = (sys.executable, "-m", "unskew.launch", "--join", "reward")
REPRO = ("dvc", "repro", "--force", "--single-item", "reward")
STOP = """with running_stage() as stage:
    import os
    def log(step, values, log=stage.log):
        if "STOP" in os.environ and step > 2:
            raise SystemExit(7)
        log(step, values)
    stage.log = log
"""


@pytest.fixture(scope="module")
def machines(tiny, tmp_path_factory):
    """The first has trained once on its own. The second has what git and the DVC remote give it."""
    folder = tmp_path_factory.mktemp("machines")
    settings = tiny_settings(tiny, folder) | {"data.qa": [], "runtime.device": "cpu", "reward.epochs": 2}
    first, second = Project.create(folder / "first", settings), Project(folder / "second")
    edit(first.root / "components/reward.py", "with running_stage() as stage:\n", STOP)
    first.run("dvc", "remote", "add", "--default", "shared", folder / "remote")
    first.repro("validate_preferences")
    first.run("dvc", "push")
    first.commit()
    first.run("git", "clone", first.root, second.root)
    second.run("dvc", "pull", "--allow-missing")
    first.run(*REPRO)
    return first, second, trained(first)


def trained(project):
    """The weights of the reward model but for its solved latents, and the loss at each step."""
    files = sorted((project.root / "models/reward").glob("*.safetensors"))
    named = [one for file in files for one in sorted(load_file(file).items())]
    weights = torch.cat([one.flatten() for name, one in named if name not in ("causal", "noncausal")])
    return weights, [point["loss"] for point in project.read("reports/curves/reward.json")]


def together(first, second, **more):
    """What the first machine printed, and the second's exit code."""
    for state in [] if "RESUME" in more else list(first.root.glob(".unskew/resume/reward/*")):
        state.unlink()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    shared = {"PET_NNODES": "2", "PET_MASTER_ADDR": "127.0.0.1", "PET_MASTER_PORT": port}
    shared |= {"GLOO_SOCKET_IFNAME": "lo", **more}
    environment = second.variables | shared | {"PET_NODE_RANK": "1"}
    with subprocess.Popen(JOIN, cwd=second.root, env=environment) as joined:
        try:
            done = Project(first.root, shared | {"PET_NODE_RANK": "0"}).run(*REPRO, code=None)
            return done, joined.wait(300)
        finally:
            joined.terminate()


def test_two_launchers_give_the_weights_of_one_and_resume_from_the_first_ones_state(machines):
    first, second, (alone, losses) = machines
    done, code = together(first, second)
    assert (done.returncode, code) == (0, 0), done.stderr
    weights, their_losses = trained(first)
    apart = (weights - alone).abs()
    print(f"{len(apart)} weights: 99% within {apart.quantile(0.99):.1e}, all within {apart.max():.1e}")
    # Adam turns rounding noise into a whole step on weights that have no true gradient, such as keys' biases.
    assert 0 < apart.max() < 1e-3 and apart.quantile(0.99) < 1e-6
    assert their_losses == pytest.approx(losses, abs=1e-4)
    assert not (second.root / "models/reward").exists() and not (second.root / "mlflow/mlflow.db").exists()

    assert together(first, second, STOP="1")[0].returncode
    assert list(first.root.glob(".unskew/resume/reward/*")) and not list(
        second.root.glob(".unskew/resume/*/*")
    )
    done, code = together(first, second, RESUME="1")
    assert (done.returncode, code) == (0, 0), done.stderr
    assert trained(first)[0].equal(weights)


def test_a_machine_with_other_params_stops_the_stage(machines):
    first, second, _ = machines
    second.set({"reward.learning_rate": 0.5})
    done, code = together(first, second)
    second.run("git", "checkout", "params.yaml")
    assert (done.returncode != 0, code != 0) == (True, True)
    assert "process 1 of reward has other data or params" in done.stderr


def test_a_machine_that_cannot_take_part_is_told_why(machines):
    _, second, _ = machines
    told = Project(second.root, {"PET_NNODES": "2", "PET_NODE_RANK": "1", "PET_MASTER_ADDR": "127.0.0.1"})
    assert "set PET_NNODES" in second.run(*JOIN, code=2).stderr
    assert "ppo needs models/reward" in told.run(*JOIN[:-1], "ppo", code=2).stderr
    assert "and the others run" in told.run(*REPRO, code=255).stderr
