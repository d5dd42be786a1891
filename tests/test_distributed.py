"""Two CPU processes under Accelerate, with and without FSDP, against one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from trainings import CHANGES, train

NAMES = [name for name in CHANGES if name.startswith(("reward", "ppo"))]


@pytest.fixture(scope="module")
def ranks(tiny, tmp_path_factory):
    folder, script = tmp_path_factory.mktemp("team"), Path(__file__).with_name("trainings.py")
    launcher = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    command = [sys.executable, "-m", *launcher, script, json.dumps(tiny), folder, *NAMES]
    subprocess.run(command, check=True, timeout=900, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    return [torch.load(folder / f"rank{rank}.pt") for rank in (0, 1)]


@pytest.mark.parametrize("name", NAMES)
def test_two_processes_match_one_at_the_same_global_batch(tiny, tmp_path, ranks, name):
    weights, curves = train(tiny, name, tmp_path)
    (first, their_curves), (second, _) = (rank[name][0] for rank in ranks)
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    torch.testing.assert_close(their_curves, curves, rtol=1e-3, atol=1e-4)
    # Adam turns rounding noise into a whole step on weights that have no true gradient, such as keys' biases.
    # The latents are solved by inverting a matrix, which magnifies rounding. The scores below rest on them.
    trained = weights.keys() - {"causal", "noncausal"}
    apart = torch.cat([(first[key] - weights[key].cpu()).abs().flatten() for key in trained])
    assert apart.quantile(0.99) < 2e-6
    if "scores" in weights:
        ours, theirs = (scores - scores.mean() for scores in (first["scores"], weights["scores"]))
        torch.testing.assert_close(ours, theirs, rtol=0, atol=1e-4)  # calibration takes the mean away


@pytest.mark.parametrize("name", NAMES)
def test_two_processes_resume(ranks, name):
    unbroken, resumed, steps = ranks[0][name]
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)
    assert steps == len(unbroken[1]) - 2
