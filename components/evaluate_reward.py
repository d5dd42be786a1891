"""Scores the test pairs and the probes, with the reward model and with the standard head."""

from unskew.data.store import open_pairs
from unskew.pipeline.stage import running_stage
from unskew.release.evaluation import report_reward
from unskew.release.measure_reward import measure_reward

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    pairs = list(open_pairs(workspace.data("preferences", "test")))
    candidate, standard = (
        measure_reward(workspace.model(name), pairs, params.evaluate.probe_replies, params.runtime, stage)
        for name in ("reward", "reward_standard")
    )
    stage.record(report_reward(workspace, candidate, standard))
