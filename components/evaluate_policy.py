"""Has the judge compare the policy's replies with its base's."""

from unskew.data.store import open_pairs
from unskew.pipeline.stage import running_stage
from unskew.release.evaluation import policy_questions, report_policy
from unskew.release.measure_policy import PolicyTrial
from unskew.release.rewards import policy_reward

with running_stage() as stage:
    workspace = stage.workspace
    pairs = open_pairs(workspace.data("preferences", "test"))
    reward = policy_reward(workspace, stage.tracker.store.registry())
    trial = PolicyTrial(pairs, workspace.model("judge"), reward, stage.params, stage)
    evidence = trial.measure(workspace.model("policy"), policy_questions(workspace), workspace.answers)
    stage.record(report_policy(workspace, evidence))
