"""Every kind of training goes on after a stop as if it had not stopped."""

import pytest
import torch
from trainings import Stopping, stopped_and_resumed, train


@pytest.mark.parametrize(
    "name", ["reward", "reward/frozen", "reward/fsdp-lora", "ppo", "ppo/lora", "ppo/grpo", "imitate", "cmor"]
)
def test_a_resumed_run_repeats_an_unbroken_one(tiny, tmp_path, monkeypatch, name):
    monkeypatch.setattr("unskew.nn.resuming.WORK_PER_SAVE", 0)
    weights, curves = train(tiny, name, tmp_path, unbroken := Stopping())
    (again, same_curves), steps = stopped_and_resumed(tiny, name, tmp_path, 3)
    torch.testing.assert_close(again, weights, rtol=0, atol=0)
    assert (same_curves, steps) == (curves, unbroken.steps - 3)

    finished, _ = train(tiny, name, tmp_path, idle := Stopping(), next(tmp_path.glob("*.state")))
    torch.testing.assert_close(finished, weights, rtol=0, atol=0)
    assert idle.steps == 0
